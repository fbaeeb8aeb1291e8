"""Searches for the filters, and the amounts of input, with which a learner succeeds."""
