"""A single run, and what it works out beside its means: logs, reversals and who differs."""
