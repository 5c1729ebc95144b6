"""From a trace to instructions, and from those to the cost of each access site."""
