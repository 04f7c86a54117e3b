"""Rows at either end of a table that are not data: totals, other summaries and footnotes.

A label alone is weak evidence, since "total" can be a level, and so is a sum alone, since 1, 2, 3
can be doses. A row is left out when two signs agree.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from oddsfit.tables.labels import fold
from oddsfit.tables.reading import numbers
from oddsfit.tables.reading.layout import (
    FOOT_ROWS,
    GLANCE,
    Layout,
    Row,
    cells_at,
    is_missing,
    is_value,
)

_TOTALS = (
    "(?:grand |sub-?)?totals?|totale|totaal|sum|summe|gesamt|insgesamt|итого|всего|合计|总计|合計"
)
_WHOLES = "all|overall|combined|pooled"
_STATISTICS = r"average|avg|mean|median|minimum|maximum|count|sd|std|stdev|std\.? ?dev|平均值?"
_LABEL = re.compile(
    rf"(?:(?P<total>{_TOTALS})|{_WHOLES}|{_STATISTICS}|(?P<name>min|max|n))\b(?P<more>.*)"
)
# What may follow a label and leave its meaning certain: "Total:", "Total (n=120)".
_ASIDE = re.compile(r"[.:*]? ?(?:\(.*\)|,? ?n ?= ?[0-9,]+)?:?")
_CAPTION = re.compile(r"(?i)(?:data )?(?:sources?|notes?|quelle|fuente|来源|注) ?[:\uff1a]")
_FOOTNOTE = re.compile(r"[*†#©]+ ?[^\W\d]|[^\W\d][\w .]*: \S")
# So many columns are enough to tell a sum, and so many rows are more than a scale has levels.
_COLUMNS, _SCALE = 40, 5
# Sums whose product is less agree by chance too often: in a row with a gap, and in a full one.
_UNLIKELY, _UNLIKELY_IF_FULL = 20, 1_000
# How far from the sum a figure may be: by rounding, or under "Total" by a slip of the pen.
_ROUNDING, _SLIP = 2e-3, 0.1


@dataclass(frozen=True)
class Body:
    """The rows below a header.

    Attributes:
        rows: All of them, or else some of the first and then the last, each once.
        every: Gives all of them, if `rows` does not. It is slow, so only a likely sum calls it.
        separator: A text file's separator, which hints at its decimal mark.
    """

    rows: Sequence[Row]
    every: Callable[[], Iterable[Row]] | None = None
    separator: str | None = None

    def trimmed(self, layout: Layout, top: bool = True, bottom: bool = True) -> tuple[Layout, int]:
        """The layout without a total at its top, and how many rows at the end are not data.

        A part of a file is looked at only where it holds the table's `top` or `bottom`.
        """
        footer, below = self._count_footer() if bottom else (0, ())
        head, above = self._count_head(footer) if top else (0, ())
        return Layout(layout.names, layout.start + head, (*layout.notes, *above, *below)), footer

    def _count_head(self, footer: int) -> tuple[int, tuple[str, ...]]:
        """How many of the first rows to skip for the sake of a total, and a note on it."""
        at = next((number for number, row in enumerate(self.rows) if any(row)), None)
        if at is None or not self._is_summary(at, range(at + 1, len(self.rows) - footer)):
            return 0, ()
        return at + 1, (f"{_named('first', self.rows[at])} holds totals and was left out.",)

    def _count_footer(self) -> tuple[int, tuple[str, ...]]:
        """How many of the last rows are summaries, footnotes or empty, and notes on them."""
        rows, end = self.rows, len(self.rows)
        if max((sum(map(bool, row)) for row in rows[:FOOT_ROWS]), default=0) < 2:
            return 0, ()
        start = self._reach(end, self._may_follow)
        # Below a row named Total, anything that is thinner than the data may follow.
        thin = self._reach(start, lambda row: self._may_follow(row) or self._is_thin(row))
        for at in range(max(thin - 1, 1), end):
            if not any(rows[at]) or (at < start - 1 and not _is_total(rows[at])):
                continue
            repeated = _is_total(rows[at]) and rows[at] == rows[0]
            if self._is_summary(at, range(int(repeated), at)):
                more = ", with what follows it" * any(map(any, rows[at + 1 :]))
                note = f"{_named('last', rows[at])} holds totals and was left out{more}."
                return end - at, (note,)
            if at >= start and self._is_note(at):
                said = any(any(row) and row[0] != "```" for row in rows[at:])
                return end - at, ("The note below the table was skipped.",) * said
        for row in rows[start:]:
            if _is_total(row) and sum(_is_total(other) for other in rows) == 1:
                return 0, (f"{_named('last', row)} was kept: it is not the others' sum.",)
        return 0, ()

    def _reach(self, start: int, holds: Callable[[Row], bool]) -> int:
        """How far up from `start` something holds for every row."""
        while start > max(len(self.rows) - FOOT_ROWS, 1) and holds(self.rows[start - 1]):
            start -= 1
        return start

    def _is_thin(self, row: Row) -> bool:
        """Whether it has fewer cells than any of the first rows, and none of their words."""
        first = [other for other in self.rows[:GLANCE] if any(other) and other is not row]
        first = list(takewhile(lambda other: not _is_total(other), first))
        if sum(map(bool, row)) >= min((sum(map(bool, other)) for other in first), default=0):
            return False
        return not any(word in cells_at(first, n) for n, word in _words(row).items())

    def _may_follow(self, row: Row) -> bool:
        """Whether the row looks like something below a table, as words in its first cell do."""
        cells = [cell for cell in row if cell]
        if not cells or _CAPTION.match(cells[0]):
            return True
        if len(cells) == 1 and not is_value(cells[0]):
            return not any(any(other[: row.index(cells[0])]) for other in self.rows[:GLANCE])
        return _label(row) is not None

    def _is_note(self, at: int) -> bool:
        row, before = self.rows[at], self.rows[:at]
        position, text = next((n, cell) for n, cell in enumerate(row) if cell)
        others = set(cells_at(before, position))
        if text == "```" or (_CAPTION.match(text) and not any(map(_CAPTION.match, others))):
            return True
        if text in others or any(map(_may_be_data, self.rows[at:])) or sum(map(bool, row)) > 1:
            return False
        if (" " in text and not any(before[-1])) or (_is_total(row) and at > _SCALE):
            return True
        if _FOOTNOTE.match(text):
            return not any(map(_FOOTNOTE.match, others))
        wide = max(sum(map(bool, other)) for other in before) > 2
        return wide and at > _SCALE and len(text) > 2 * max(map(len, others), default=0)

    def _is_summary(self, at: int, among: range) -> bool:
        row = self.rows[at][:_COLUMNS]
        others = [self.rows[number] for number in among if any(self.rows[number])]
        words, label = _words(row), _label(row)
        if len(others) < 2 or any(word in cells_at(others, n) for n, word in words.items()):
            return False
        # The rows next to it are the likeliest to be like it, since a table may be sorted.
        near = others[:GLANCE] if at < among.start else others[-GLANCE:]
        figures = {n: v for n, cell in enumerate(row) if (v := self._value(cell)) is not None}
        if not figures:
            return False
        filled = [n for n in range(min(len(near[0]), _COLUMNS)) if all(_column(near, n))]
        gaps = {n for n in filled if is_missing(_column([row], n)[0])}
        set_off = at >= among.stop and not any(self.rows[at - 1])
        if label and not label["name"] and _ASIDE.fullmatch(label["more"]):
            texts = {n for n in filled if not all(map(is_value, _column(near, n)))}
            rest = texts - words.keys()
            misplaced = any(all(map(is_value, set(cells_at(others, n)) - {""})) for n in words)
            if set_off or misplaced or (rest and rest <= gaps and len(words) == 1):
                return True
        beyond = {n for n, figure in figures.items() if not self._within(figure, near, n)}
        if _is_total(row) and len(words) == 1 and len(others) > _SCALE and (beyond or gaps):
            return True
        marked = bool(label or gaps or set_off)
        if not label and (not beyond or (not marked and 2 * len(beyond) < len(figures))):
            return False
        return self._agree(row, figures, among, marked)

    def _agree(self, row: Row, figures: dict[int, float], among: range, marked: bool) -> bool:
        """Whether the figures are the sums of the rows `among`, or under a label their means."""
        others, label = [self.rows[number] for number in among], _label(row)
        seen = {n: self._values(others, n) for n in figures}
        beyond = {n for n, figure in figures.items() if not self._within(figure, others, n)}
        large = [n for n in beyond if abs(figures[n]) > abs(sum(seen[n])) / 2 > 0]
        if not label and 3 * len(large) < len(figures):
            return False
        sums = {n: self._sum(n, among) for n in figures}
        height, slack = max(count for _, count in sums.values()), _SLIP * _is_total(row)
        means = (count and _rounds(sum_ / count, figures[n]) for n, (sum_, count) in sums.items())
        varied = any(len(set(values)) > 1 for values in seen.values())
        if label and not label["name"] and height > 2 and varied and all(means):
            return True
        summed = {
            n
            for n, figure in figures.items()
            if figure and sum(map(bool, seen[n])) > 1 and _equal(figure, sums[n][0], slack)
        }
        # Beside the sums there may be rates, which lie among the others, and a count of rows.
        if any(figures[n] != height for n in beyond - summed) or not beyond & summed:
            return False
        product, several = math.prod(abs(figures[n]) for n in summed), len(summed) > 1
        if marked:
            return _is_total(row) or (
                (several or height > 2) and (bool(label) or product >= _UNLIKELY)
            )
        return several and height > 2 and product >= _UNLIKELY_IF_FULL

    def _sum(self, position: int, among: range) -> tuple[float, int]:
        """Of a column's numbers in these rows and in any that are out of sight; and their count."""
        if self.every is None:
            values = self._values(self.rows[among.start : among.stop], position)
            return sum(values), len(values)
        totals, counts = self._whole
        less = self._values([*self.rows[: among.start], *self.rows[among.stop :]], position)
        return totals[position] - sum(less), counts[position] - len(less)

    @cached_property
    def _whole(self) -> tuple[dict[int, float], Counter[int]]:
        """Each column's sum, and how many numbers it has."""
        totals, counts = dict.fromkeys(range(_COLUMNS), 0.0), Counter[int]()
        for row in self.every() if self.every else ():
            for position, cell in enumerate(row[:_COLUMNS]):
                if (value := self._value(cell)) is not None:
                    totals[position] += value
                    counts[position] += 1
        return totals, counts

    @cached_property
    def _decimal(self) -> str:
        for row in (*self.rows[:GLANCE], *self.rows[-GLANCE:]):
            for cell in row[:_COLUMNS]:
                if "." in cell or "," in cell:
                    marks = [m for m in numbers.MARKS if numbers.value(cell, m) is not None]
                    if len(marks) == 1:
                        return marks[0]
        return "," if self.separator == ";" else "."

    def _value(self, cell: str) -> float | None:
        return numbers.value(cell, self._decimal)

    def _values(self, rows: Sequence[Row], position: int) -> list[float]:
        return [v for v in map(self._value, cells_at(rows, position)) if v is not None]

    def _within(self, figure: float, rows: Sequence[Row], position: int) -> bool:
        values = self._values(rows, position)
        return not values or min(values) <= figure <= max(values)


def _column(rows: Sequence[Row], position: int) -> list[str]:
    return [row[position] if position < len(row) else "" for row in rows]


def _words(row: Row) -> dict[int, str]:
    cells = enumerate(row[:_COLUMNS])
    return {n: cell for n, cell in cells if not is_missing(cell) and not is_value(cell)}


def _may_be_data(row: Row) -> bool:
    return any(map(is_value, row)) and not _is_total(row) and not _CAPTION.match("".join(row))


def _label(row: Row) -> re.Match[str] | None:
    return _LABEL.fullmatch(fold(next(iter(_words(row).values()), "")))


def _is_total(row: Row) -> bool:
    label = _label(row)
    return bool(label and label["total"] and _ASIDE.fullmatch(label["more"]))


def _equal(figure: float, total: float, slack: float) -> bool:
    whole = float(total).is_integer()
    return math.isclose(figure, total, rel_tol=slack or (1e-12 if whole else _ROUNDING))


def _rounds(mean: float, figure: float) -> bool:
    return any(math.isclose(round(mean, places), figure) for places in range(10))


def _named(end: str, row: Row) -> str:
    """A model saves its notes, so only a known label is quoted."""
    label = _label(row)
    known = label and _ASIDE.fullmatch(label["more"])
    return f"The {end} row" + (f' ("{next(iter(_words(row).values()))}")' if known else "")
