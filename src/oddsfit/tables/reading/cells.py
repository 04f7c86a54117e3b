"""What every kind of input is turned into before its columns are typed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from oddsfit.core.words import plural
from oddsfit.tables.reading.options import ReadOptions


@dataclass(frozen=True)
class Cells:
    """Columns as the input stores them: text, or types that the format knows.

    Attributes:
        columns: The columns that were asked for.
        row_label: From a position in `columns` to the row as the user sees it.
        original: Reads every column, unchanged, for the same rows.
        decimal: The decimal mark of the numbers that were already parsed, if they showed one.
        empty: The rows of a text file or a sheet that hold nothing, in any column.
        blank_lines: Finds the rows that do not even hold a separator.
        faults: By column, the error that using it must raise.
    """

    columns: list[pl.Series]
    row_label: Callable[[int], object]
    original: Callable[[], pl.DataFrame]
    decimal: str | None = None
    empty: pl.Series | None = None
    blank_lines: Callable[[], pl.Series] | None = None
    faults: Mapping[str, str] = field(default_factory=dict)

    def without_empty_rows(self, *, keep_inner: bool) -> tuple["Cells", tuple[str, ...]]:
        """Drop the empty rows, with a note if any stood among the data.

        With `keep_inner`, empty cells among the data stay as a row of missing values.
        """
        if self.empty is None or not self.empty.any():
            return self, ()
        dropped, trailing = self.empty, self.empty.reverse().cum_min().reverse()
        if keep_inner and dropped.sum() > trailing.sum():
            dropped = trailing | self.blank_lines() if self.blank_lines else trailing
        kept, inner = ~dropped, int((dropped & ~trailing).sum())
        # The table keeps the last two, so they must not hold on to the columns.
        row_label, original = self.row_label, self.original
        cells = Cells(
            [column.filter(kept) for column in self.columns],
            lambda row: row_label(kept.arg_true()[row]),
            lambda: original().filter(kept),
            self.decimal,
            faults=self.faults,
        )
        note = f"Skipped {plural(inner, 'empty row')} among the data."
        return cells, (note,) if inner else ()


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


class Excerpt(ABC):
    """Some rows of a larger input, which `read_table` takes as it would a file."""

    @abstractmethod
    def open(self, options: ReadOptions) -> tuple[str, Source]:
        """The name by which messages call the input, and the rows."""
