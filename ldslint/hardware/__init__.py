"""GPUs as data, and what follows from it: bank conflicts and occupancy."""
