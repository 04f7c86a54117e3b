"""CSV and its relatives: plan from the first rows, then parse once, natively.

A column whose sample holds only plain numbers is parsed straight to numbers. That is a shortcut,
never a decision: if any later cell is something else, the column is read again as text and typed
like all the others.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import polars as pl

from oddsfit.core.errors import InputError, NoRowsError
from oddsfit.tables.labels import SPACES, fold
from oddsfit.tables.reading import dialect
from oddsfit.tables.reading.cells import Cells, Source
from oddsfit.tables.reading.content import Content, as_utf8
from oddsfit.tables.reading.layout import GLANCE, Layout, Row, find_layout
from oddsfit.tables.reading.missing import MISSING_VALUE
from oddsfit.tables.reading.options import ReadOptions
from oddsfit.tables.reading.totals import Body

# Whole numbers, or decimals with this mark.
Shortcut = Literal["whole", ".", ","]

_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]{0,17})")
_DECIMAL: dict[Shortcut, re.Pattern[str]] = {
    ".": re.compile(r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"),
    ",": re.compile(r"-?[0-9]+(?:,[0-9]+)?(?:[eE][+-]?[0-9]+)?"),
}
# These do not show which mark is the decimal one.
_UNTELLING = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}|[^.,]*")
# Stands for a cell that a shortcut could not take, as NaN does among decimals.
_NOT_WHOLE = -(2**63)
_EMPTY = "empty"


@dataclass(frozen=True)
class Plan:
    """How to parse a file's data rows, or any run of them.

    Attributes:
        separator: The character between cells.
        skip_lines: The lines before the first data row.
        names: The name at each position; None where there is no column.
        shortcuts: The columns that can go straight to numbers, and how.
        missing: How those columns spell a missing value, other than by an empty cell.
    """

    separator: str
    skip_lines: int
    names: tuple[str | None, ...]
    shortcuts: dict[str, Shortcut]
    missing: str | None


@dataclass(frozen=True)
class Run:
    """Whole rows from a file whose `layout` is known: `before` rows in, and perhaps the `last`."""

    layout: Layout
    before: int
    last: bool
    every_row: Callable[[], Iterable[Row]]  # of the whole file


def find_rows(
    content: Content, name: str, options: ReadOptions, before: int = 0
) -> tuple[list[str], str, list[list[str]]]:
    """The first lines of some text in UTF-8, its separator, and the rows that they make."""
    lines = dialect.first_lines(content, name, options.header_row or 0)
    separator = options.separator or dialect.find_separator(lines)
    rows: list[list[str]] = []
    try:
        rows.extend(dialect.split(lines, separator))
    except csv.Error as error:
        raise dialect.explained(error, f"{name}, row {before + len(rows) + 1}") from None
    return lines, separator, rows


def open_delimited(
    content: Content, name: str, options: ReadOptions, run: Run | None = None
) -> Source:
    """Work out the dialect, the layout and a plan from the two ends of the text."""
    content, notes = as_utf8(content, name, options.encoding)
    before = run.before if run else 0
    lines, separator, rows = find_rows(content, name, options, before)
    layout = run.layout if run else find_layout(name, rows, options.header_row)
    layout, footer = _trimmed(content, name, lines, separator, rows, layout, run)
    body = rows[layout.start :]
    samples = {
        column: [row[position] for row in body if position < len(row) and row[position]]
        for position, column in enumerate(layout.names)
        if column is not None
    }
    skip_lines = dialect.lines_before(lines, separator, layout.start)
    plan = Plan(separator, skip_lines, layout.names, *_shortcuts(samples, options))

    def read(wanted: Collection[str], as_text: Collection[str]) -> Cells:
        shortcuts = {c: how for c, how in plan.shortcuts.items() if c not in as_text}
        text, chosen, parsed = content, replace(plan, shortcuts=shortcuts), None
        if dialect.is_standard(lines, separator):
            parsed = parse(text, chosen, wanted, footer)
        if parsed is None:
            text = dialect.standardised(
                content, name, separator, layout.start, len(plan.names), before
            )
            chosen = replace(chosen, separator=",", skip_lines=0)
            parsed = parse(text, chosen, wanted, footer)
        if parsed is None:
            raise InputError(f"{name} cannot be read as a table. Save it again as CSV.")
        frame, empty = parsed
        if empty.all():
            raise NoRowsError(f"{name} has column names but no rows of data.")
        marks = set(plan.shortcuts.values()) - {"whole"}
        return Cells(
            frame.get_columns(),
            lambda row: before + layout.start + 1 + row,
            lambda: _text(text, chosen, samples).head(len(empty)),
            marks.pop() if len(marks) == 1 else None,
            empty,
            # In a single column, a blank line is how a missing value is written.
            (lambda: blank_lines(len(empty))) if len(plan.names) > 1 else None,
        )

    def blank_lines(count: int) -> pl.Series:
        rows = dialect.rows(content, name, separator, layout.start, before)
        return pl.Series([len(row) < 2 and not "".join(row).strip() for _, row in rows][:count])

    def sample() -> list[pl.Series]:
        return [pl.Series(c, samples[c], pl.String) for c in samples if c not in plan.shortcuts]

    return Source(tuple(samples), read, sample, (*notes, *layout.notes), separator)


def _trimmed(
    content: Content,
    name: str,
    lines: list[str],
    separator: str,
    rows: list[list[str]],
    layout: Layout,
    run: Run | None,
) -> tuple[Layout, int]:
    """The layout without a total at its top, and how many rows at the end are not data."""
    seen, every = rows[layout.start :], run.every_row if run else None
    if not dialect.are_all(lines, content):
        last = list(dialect.split(dialect.last_lines(content), separator))
        seen = seen[: max(len(seen) - len(last), GLANCE)] + last
        every = every or partial(dialect.every_row, content, name, separator, layout.start)
    top, bottom = (not run.before, run.last) if run else (True, True)
    return Body(seen, every, separator).trimmed(layout, top, bottom)


def parse(
    content: Content, plan: Plan, wanted: Collection[str], footer: int = 0
) -> tuple[pl.DataFrame, pl.Series] | None:
    """The wanted columns, as numbers or as text, and which rows are empty.

    The last `footer` rows are left off. Gives None if the text is not standard CSV.
    """
    frame = _parse(content, plan, wanted, trusting=True)
    if frame is None and "." in plan.shortcuts.values():
        frame = _parse(content, plan, wanted, trusting=False)
    if frame is None:
        return None
    *columns, empty = frame.head(frame.height - footer).get_columns()
    found = dict(zip(wanted, columns, strict=True))
    if failed := [name for name, column in found.items() if _failed(column)]:
        found.update(_text(content, plan, failed).head(len(empty)).to_dict())
    return pl.DataFrame([column.alias(name) for name, column in found.items()]), empty


def _shortcuts(
    samples: dict[str, list[str]], options: ReadOptions
) -> tuple[dict[str, Shortcut], str | None]:
    missing = MISSING_VALUE | {fold(spelling) for spelling in options.na}
    shortcuts: dict[str, Shortcut] = {}
    gaps = Counter[str]()
    for name, sample in samples.items():
        cells = set(sample)
        spellings = {cell for cell in cells if cell.lower() in missing}
        if how := _shortcut(cells - spellings, options.decimal):
            shortcuts[name] = how
            gaps.update(spellings)
    if gaps and len(shortcuts) == len(samples):
        # One column is kept as written, to tell a row of "NA" from an empty one.
        shortcuts.popitem()
    return shortcuts, max(sorted(gaps), key=gaps.__getitem__, default=None)


def _shortcut(cells: set[str], decimal: str | None) -> Shortcut | None:
    if not cells:
        return None
    if all(map(_WHOLE.fullmatch, cells)):
        return "whole"
    for mark, pattern in _DECIMAL.items():
        if decimal in (None, mark) and all(map(pattern.fullmatch, cells)):
            return None if all(map(_UNTELLING.fullmatch, cells)) else mark
    return None


def _parse(
    content: Content, plan: Plan, wanted: Collection[str], *, trusting: bool
) -> pl.DataFrame | None:
    """One streaming pass. Trusting is faster, but gives up at the first cell that is no decimal."""
    keys, asked = _keys(plan), set(wanted)
    shortcuts = {keys[name]: how for name, how in plan.shortcuts.items() if name in asked}
    native = {key for key, how in shortcuts.items() if how == "." and trusting}
    columns = [
        pl.col(key) if key in native else _converted(pl.col(key), shortcuts.get(key)).alias(key)
        for key in map(keys.__getitem__, wanted)
    ]
    # Looking at every position also makes Polars count each row's cells.
    empty = pl.all_horizontal(
        pl.col(key).is_null()
        if key in native
        else (pl.col(key).str.strip_chars_start(SPACES) == "").fill_null(True)
        for key in map(str, range(len(plan.names)))
    )
    missing = dict.fromkeys(shortcuts, plan.missing) if plan.missing else None
    try:
        rows = _scan(content, plan, native, missing)
        return rows.select(*columns, empty.alias(_EMPTY)).collect(engine="streaming")
    except (pl.exceptions.PolarsError, OSError):  # It takes text that starts "x^" for zlib.
        return None


def _converted(cell: pl.Expr, how: Shortcut | None) -> pl.Expr:
    if how is None:
        return cell
    if how == "whole":
        code = cell.str.starts_with("0") & (cell.str.len_bytes() > 1)
        value = pl.when(~code).then(cell.cast(pl.Int64, strict=False)).fill_null(_NOT_WHOLE)
    else:
        digits = cell
        if how == ",":
            pointless = pl.when(~cell.str.contains(".", literal=True)).then(cell)
            digits = pointless.str.replace(",", ".", literal=True)
        value = digits.cast(pl.Float64, strict=False).fill_null(float("nan"))
    return pl.when(cell != "").then(value)


def _failed(column: pl.Series) -> bool:
    if column.dtype == pl.Int64:
        return column.min() == _NOT_WHOLE
    # The sum is the quickest way to find a NaN or an infinity.
    return column.dtype == pl.Float64 and float(column.sum()) * 0 != 0


def _text(content: Content, plan: Plan, names: Iterable[str]) -> pl.DataFrame:
    keys = _keys(plan)
    cells = (pl.col(keys[name]).replace("", None).alias(name) for name in names)
    return _scan(content, plan, (), None).select(cells).collect(engine="streaming")


def _keys(plan: Plan) -> dict[str, str]:
    """The scan knows columns by position, since some positions have no name."""
    return {name: str(position) for position, name in enumerate(plan.names) if name is not None}


def _scan(
    content: Content, plan: Plan, decimals: Collection[str], missing: dict[str, str] | None
) -> pl.LazyFrame:
    keys = map(str, range(len(plan.names)))
    return pl.scan_csv(
        content if isinstance(content, bytes) else content.resolve(),
        has_header=False,
        separator=plan.separator,
        skip_lines=plan.skip_lines,
        schema={key: pl.Float64 if key in decimals else pl.String for key in keys},
        null_values=missing,
        glob=False,
        credential_provider=None,
    )
