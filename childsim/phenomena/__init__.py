"""The built-in phenomena, one folder each."""
