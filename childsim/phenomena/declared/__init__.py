"""Phenomena that a scenario declares by a table of likelihoods."""
