"""Runs, replication, sweeps and searches, and their results on disk."""
