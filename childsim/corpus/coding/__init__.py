"""Running a coder over files: which coder, and in which processes or from the cache."""
