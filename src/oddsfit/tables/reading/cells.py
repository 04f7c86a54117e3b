"""What every kind of input is turned into before its columns are typed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import polars as pl


@dataclass(frozen=True)
class Cells:
    """Columns as the input stores them: text, or types that the format knows.

    Attributes:
        columns: The columns that were asked for, without empty rows.
        row_label: From a position in `columns` to the row as the user sees it.
        original: Reads every column, unchanged, for the same rows.
        decimal: The decimal mark of the numbers that were already parsed, if they showed one.
    """

    columns: list[pl.Series]
    row_label: Callable[[int], object]
    original: Callable[[], pl.DataFrame]
    decimal: str | None = None


@dataclass(frozen=True)
class Source:
    """An input whose columns are known, but which may not have been read yet.

    Attributes:
        names: The names of its columns.
        read: Given the columns to read, and those of them that must stay text, reads them.
        sample: The first cells of each column of text, which can settle another column's doubt.
        notes: What was done to find the table.
        separator: A text file's separator, which hints at its decimal mark.
        pandas: The caller's pandas frame, if the input is one.
    """

    names: tuple[str, ...]
    read: Callable[[Collection[str], Collection[str]], Cells]
    sample: Callable[[], list[pl.Series]]
    notes: tuple[str, ...] = ()
    separator: str | None = None
    pandas: Any = field(default=None, repr=False)


def row_labels(start: int, empty: pl.Series | None) -> Callable[[int], object]:
    """Row numbers, from 1, of data that follows `start` other rows and has lost its empty ones."""
    return lambda row: start + 1 + (row if empty is None else (~empty).arg_true()[row])


def without(frame: pl.DataFrame, empty: pl.Series | None) -> pl.DataFrame:
    """The frame less its empty rows, and less the rows after those that `empty` speaks of."""
    if empty is None or not frame.width:
        return frame
    frame = frame.head(len(empty))
    return frame.filter(~empty) if empty.any() else frame
