"""Writing a table to standard output or to a file."""

import os
import sys

import polars as pl

from oddsfit.core.files import atomic_path


def write_table(frame: pl.DataFrame, path: str | os.PathLike[str] | None = None) -> None:
    """Write CSV to standard output, or the format that the suffix of `path` names."""
    if path is None:
        sys.stdout.write(frame.write_csv())
        return
    with atomic_path(path) as temporary:
        if temporary.suffix == ".parquet":
            frame.write_parquet(temporary)
        elif temporary.suffix == ".xlsx":
            frame.write_excel(temporary)
        else:
            frame.write_csv(temporary, separator="\t" if temporary.suffix == ".tsv" else ",")
