"""Wh-dependencies and islands (Pearl & Sprouse 2013)."""
