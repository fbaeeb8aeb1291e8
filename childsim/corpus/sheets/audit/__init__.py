"""Which rows a person checks, and what they say about the rest."""
