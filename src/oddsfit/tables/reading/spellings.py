"""A column of text on its way to numbers or dates, and errors that point at its cells."""

import shlex
from collections.abc import Callable, Collection

import polars as pl

from oddsfit.core.errors import InputError
from oddsfit.tables.labels import fold
from oddsfit.tables.reading import numbers
from oddsfit.tables.reading.levels import tidy

# Rows that show whether a column repeats itself enough to be worth parsing by distinct cells.
_GLANCE = 20_000


class Spellings:
    """The cells that have to be parsed: trimmed, not missing, and once each if they repeat."""

    def __init__(
        self, column: pl.Series, missing: Collection[str], where: Callable[[int], str]
    ) -> None:
        self.column, self._where = column, where
        self._distinct = len(column) > _GLANCE and column.head(_GLANCE).n_unique() < 0.9 * _GLANCE
        self._raw = column.unique() if self._distinct else column
        tidied = tidy(self._raw)
        self._present = ~fold(tidied).is_in(list(missing)).fill_null(True)
        self.cells = numbers.plain(tidied.filter(self._present))

    def spread(self, values: pl.Series) -> pl.Series:
        """One value for each of `cells`, as one for each row."""
        if self._distinct:
            keys = pl.Enum(self._raw.filter(self._present))
            values = values.gather(self.column.cast(keys, strict=False).to_physical())
        elif len(values) < len(self.column):
            positions = self._present.cast(pl.Int64).cum_sum() - 1
            values = values.gather(positions.set(~self._present, None))
        return values.alias(self.column.name)

    def rows(self, among: pl.Series) -> int:
        """How many rows hold the marked cells."""
        return int((self.spread(among) if self._distinct else among).sum())

    def first(self, among: pl.Series) -> tuple[int, str]:
        """The first row that holds a marked cell, and that cell."""
        row = self.spread(among).arg_true()[0]
        return row, self.column[row].strip()

    def cite(self, among: pl.Series) -> str:
        """The first marked cell and its row, to set beside another."""
        row, cell = self.first(among)
        return f"{self._where(row).rpartition(', ')[2]} has {in_quotes(cell)}"

    def error(self, among: pl.Series, problem: str) -> InputError:
        """An error about the first marked cell. In `problem`, {na} stands for its --na option."""
        row, cell = self.first(among)
        problem = problem.replace("{na}", f"--na {argument(cell)}")
        return InputError(
            f'{self._where(row)}: "{self.column.name}" is {in_quotes(cell)}, {problem}'
        )


def in_quotes(cell: str) -> str:
    """A cell for a message: short, on one line, and with nothing that a terminal would obey."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in cell[:60])
    return f'"{shown}{"..." * (len(cell) > 60)}"'


def argument(text: str) -> str:
    """Text as it can be pasted into a shell."""
    shown = in_quotes(text)
    return shlex.quote(shown[1:-1]) if set(text) & set('$`!"\\') else shown
