"""New layouts for an array with bank conflicts: which is best, and how the source says it."""
