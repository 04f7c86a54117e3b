"""From a file or a frame, as people have it, to a typed table."""

import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from oddsfit.core.errors import InputError
from oddsfit.tables.labels import fold
from oddsfit.tables.reading.options import Conventions, Kind, ReadOptions
from oddsfit.tables.table import Origin, Table, unknown_column

__all__ = ["Conventions", "Kind", "ReadOptions", "read_table"]


def read_table(
    data: Any,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    *,
    columns: Collection[str] | None = None,
    kinds: Mapping[str, Kind] | None = None,
    conventions: Conventions = Conventions(),  # noqa: B008
) -> Table:
    """Read a path, "-" (standard input), a pandas frame or a Polars frame."""
    kinds, pandas, name = kinds or {}, None, "the table"
    if isinstance(data, str | Path):
        name = "standard input" if data == "-" else str(data)
        try:
            content = sys.stdin.buffer.read() if data == "-" else Path(data).read_bytes()
            raw = pl.read_csv(content, infer_schema=False)
        except (OSError, pl.exceptions.PolarsError) as error:
            raise InputError(f"{name} cannot be read: {error}") from None
    elif isinstance(data, pl.DataFrame):
        raw = data
    else:
        pandas, raw = data, pl.from_pandas(data)
    for column in columns or ():
        if column not in raw.columns:
            raise unknown_column(name, column, raw.columns)
    frame = pl.DataFrame(
        _typed(column, "text" if column.name in options.text else kinds.get(column.name), options)
        for column in raw
        if columns is None or column.name in columns
    )
    origin = Origin(tuple(raw.columns), lambda: raw, lambda row: row + 2, pandas)
    return Table(frame, name, (), conventions, origin)


def _typed(column: pl.Series, kind: Kind | None, options: ReadOptions) -> pl.Series:
    if column.dtype.is_temporal() or column.dtype == pl.Enum:
        return column
    if column.dtype.is_numeric() and kind != "text":
        return column.cast(pl.Float64).fill_nan(None) if column.dtype.is_float() else column
    column = column.cast(pl.String).str.strip_chars()
    column = column.set(fold(column).is_in(["", "na", "nan", *map(fold, options.na)]), None)
    for dtype in (pl.Int64, pl.Float64) if kind != "text" else ():
        if (numbers := column.cast(dtype, strict=False)).null_count() == column.null_count():
            return numbers
    return column.cast(pl.Enum(column.drop_nulls().unique().sort()))
