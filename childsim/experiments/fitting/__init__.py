"""Fits learners to observed data. docs/fitting.md states the likelihood and the method."""
