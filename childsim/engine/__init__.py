"""Infants' input, their random numbers and their beliefs, as arrays."""
