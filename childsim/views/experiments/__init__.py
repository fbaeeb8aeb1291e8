"""Tables and figures for sweeps, searches and the looking experiment."""
