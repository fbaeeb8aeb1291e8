"""Tables and figures for sweeps and searches."""
