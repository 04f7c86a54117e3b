"""Telling Dask's collections from others, with no import."""

from typing import Any


def is_dask(data: Any) -> bool:
    """Whether this is a Dask array, frame or series."""
    return hasattr(data, "__dask_graph__") and hasattr(data, "to_delayed")
