"""Simulates whole populations. Runs and every kind of experiment go through `simulate`."""
