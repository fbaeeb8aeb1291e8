"""The Mesa model, and the compiled driver that gives the same bits."""
