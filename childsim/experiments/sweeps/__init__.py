"""Sweeps: a grid of cells, run on threads or on Dask, into a folder that can be resumed."""
