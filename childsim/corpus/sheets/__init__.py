"""Coding sheets: correcting, auditing and agreement."""
