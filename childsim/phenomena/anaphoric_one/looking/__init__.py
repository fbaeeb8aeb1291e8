"""Lidz, Waxman & Freedman's (2003) looking experiment, run on simulated infants."""
