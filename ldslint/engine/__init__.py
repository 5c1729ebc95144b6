"""Runs one work-group of a kernel, all work-items at once, and records a trace."""
