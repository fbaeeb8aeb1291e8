"""English anaphoric *one*."""
