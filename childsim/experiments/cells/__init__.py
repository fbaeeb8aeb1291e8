"""The one way to run many cells: on threads or on Dask, in a folder that survives a kill."""
