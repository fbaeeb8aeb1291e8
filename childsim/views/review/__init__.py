"""The page on which a person checks a coding sheet."""
