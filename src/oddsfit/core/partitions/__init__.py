"""Passes over data in parts: on threads or on Dask, with parts kept on disk between them."""
