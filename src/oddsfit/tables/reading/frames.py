"""Input whose columns already have types: pandas and Polars frames, and Parquet."""

import sys
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from oddsfit.core.errors import InputError, NoRowsError
from oddsfit.tables.reading import limits
from oddsfit.tables.reading.cells import Cells, Source
from oddsfit.tables.reading.content import Content
from oddsfit.tables.reading.layout import SAMPLE_ROWS, unique_names


def open_frame(data: Any, name: str) -> Source:
    """A pandas or Polars frame. Its rows are named by its index, or by position from 0."""
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(data, pandas.Series):
        data = dict(data.items())
    data = _from_records(data)
    is_pandas = pandas is not None and isinstance(data, pandas.DataFrame)
    if not is_pandas and not isinstance(data, pl.DataFrame):
        raise InputError(
            f"The data is a {type(data).__name__}. Give a path, a pandas frame or a Polars frame; "
            "for arrays, use oddsfit.LogisticRegression."
        )
    _check_shape(name, *data.shape)
    names, notes = unique_names([str(column) for column in data.columns])
    positions = {column: position for position, column in enumerate(names)}

    def take(frame: Any, column: str) -> pl.Series:
        at = positions[column]
        return (_from_pandas(frame.iloc[:, at]) if is_pandas else frame.to_series(at)).alias(column)

    def read(wanted: Collection[str], as_text: Collection[str]) -> Cells:
        return Cells(
            [take(data, column) for column in wanted],
            lambda row: data.index[row] if is_pandas else row,
            lambda: pl.DataFrame([take(data, column) for column in names]),
        )

    def sample() -> list[pl.Series]:
        columns = (take(data.head(SAMPLE_ROWS), column) for column in names)
        return [column for column in columns if column.dtype == pl.String]

    return Source(tuple(names), read, sample, tuple(notes), pandas=data if is_pandas else None)


def _scan(content: Content) -> pl.LazyFrame:
    path = content if isinstance(content, bytes) else content.resolve()
    return pl.scan_parquet(path, glob=False, hive_partitioning=False, credential_provider=None)


def _collect(name: str, query: pl.LazyFrame) -> pl.DataFrame:
    try:
        return query.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InputError(f"{name} is a damaged or incomplete Parquet file.") from None


def parquet_shape(content: Content, name: str) -> tuple[int, int, float]:
    """The numbers of rows and of columns, and about how many bytes of text a row holds."""
    rows = _scan(content)
    text = _collect(name, rows.select(pl.col(pl.String, pl.Binary)).head(SAMPLE_ROWS))
    height, width = _collect(name, rows.select(pl.len())).item(), _collect(name, rows.head(0)).width
    return height, width, text.estimated_size() / max(text.height, 1)


def _from_records(data: Any) -> Any:
    """A frame from a dict of cells or of lists, or from a list of dicts. Anything else as it is."""
    if isinstance(data, list) and data and all(isinstance(each, Mapping) for each in data):
        keys = dict.fromkeys(key for each in data for key in each)
        data = {key: [each.get(key) for each in data] for key in keys}
    if not isinstance(data, Mapping):
        return data
    columns = {}
    for key, cells in data.items():
        several = isinstance(cells, Collection) and not isinstance(cells, str)
        given = list(cells) if several else [cells]
        columns[str(key)] = list(map(_plain, given))
    if len({len(cells) for cells in columns.values()}) > 1:
        raise InputError("The dict's columns differ in length. Give each as many values.")
    try:
        return pl.DataFrame(columns, strict=False)
    except (TypeError, ValueError, pl.exceptions.PolarsError):
        raise InputError("The dict holds values that are not numbers, dates or labels.") from None


def _plain(cell: Any) -> Any:
    """A NumPy scalar as Python's, and None for NaN, NaT and pandas' NA."""
    if isinstance(cell, np.datetime64):
        cell = cell.astype("M8[us]")
    if isinstance(cell, np.generic):
        cell = cell.item()
    pandas = sys.modules.get("pandas")
    if pandas is not None and (cell is pandas.NA or cell is pandas.NaT):
        return None
    return None if isinstance(cell, float) and cell != cell else cell


def open_parquet(
    content: Content, name: str, span: range | None = None, at_once: int = limits.MAX_COLUMNS
) -> Source:
    """A Parquet file, or a `span` of its rows, of which columns are read as wanted, `at_once`."""
    rows, collect, first = _scan(content), partial(_collect, name), span.start if span else 0
    stored = collect(rows.head(0)).columns
    _check_shape(name, len(span) if span else collect(rows.select(pl.len())).item(), len(stored))
    rows = rows.slice(first, len(span)) if span else rows
    names, notes = unique_names(stored)
    columns = {column: pl.nth(position).alias(column) for position, column in enumerate(names)}

    def take(wanted: Collection[str]) -> list[pl.Series]:
        chosen = [columns[column] for column in wanted]
        groups = (chosen[start : start + at_once] for start in range(0, len(chosen), at_once))
        return [column for group in groups for column in collect(rows.select(group))]

    def read(wanted: Collection[str], as_text: Collection[str]) -> Cells:
        return Cells(
            take(wanted),
            lambda row: first + row + 1,
            lambda: pl.DataFrame(take(names)),
        )

    def sample() -> list[pl.Series]:
        return collect(rows.head(SAMPLE_ROWS).select(pl.col(pl.String))).get_columns()

    return Source(tuple(names), read, sample, tuple(notes))


def _check_shape(name: str, height: int, width: int) -> None:
    limits.check_columns(name, width)
    if not height or not width:
        raise NoRowsError(f"There are no {'rows' if width else 'columns'} in {name}.")


def _from_pandas(column: Any) -> pl.Series:
    """One column, converted without pyarrow, which pandas does not require."""

    dtype = column.dtype
    if dtype.name == "category":
        labels = as_labels(_from_pandas(column.cat.categories.to_series()))
        codes = pl.Series(column.cat.codes.to_numpy()).replace(-1, None)
        return labels.cast(pl.Enum(labels.unique(maintain_order=True))).gather(codes)
    if getattr(dtype, "tz", None) is not None:
        return _from_pandas(column.dt.tz_convert(None))
    if isinstance(dtype, np.dtype) and dtype.kind in "biufmM":
        values = column.to_numpy()
        if dtype.kind in "mM":
            values = values.astype(f"{dtype.kind}8[us]")
        return pl.Series(values, nan_to_null=True)
    if getattr(dtype, "storage", None) == "pyarrow":
        return pl.Series(column.array.__arrow_array__())
    cells = column.to_numpy(dtype=object, na_value=None).tolist()
    try:
        series = pl.Series(cells)
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        series = None
    if series is None or series.dtype == pl.Object:
        return pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)
    return series


def as_labels(column: pl.Series) -> pl.Series:
    """Typed cells as the text that a person would write: 2, not 2.0."""
    if column.dtype == pl.Boolean:
        return pl.Series(column.name, ["False", "True"]).gather(column.cast(pl.UInt8))
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)
