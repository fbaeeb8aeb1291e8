"""Coding sheets: a row for each coded word, which people correct and which can then be counted."""
