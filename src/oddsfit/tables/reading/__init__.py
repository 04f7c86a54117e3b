"""From a file or a frame, as people have it, to a typed table.

Reading has three steps. A `Source` finds the table in the input and names its columns
(`delimited`, `workbook`, `frames`). It then reads the wanted ones as `Cells`. Last, a `Typist`
makes each column numbers, dates or labels, by the same rules whatever the input was.
"""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from oddsfit.core.errors import InputError
from oddsfit.core.options import flag
from oddsfit.tables.labels import find_name
from oddsfit.tables.reading import content
from oddsfit.tables.reading.cells import Excerpt, Source
from oddsfit.tables.reading.columns import Typist, is_binary
from oddsfit.tables.reading.delimited import open_delimited
from oddsfit.tables.reading.doubts import Clues
from oddsfit.tables.reading.frames import open_frame, open_parquet
from oddsfit.tables.reading.levels import with_plain_answers
from oddsfit.tables.reading.options import Conventions, Kind, ReadOptions
from oddsfit.tables.table import Origin, Table, unknown_column

__all__ = ["Conventions", "Kind", "ReadOptions", "is_parquet", "open_content", "read_table"]

_NO_OPTIONS, _NO_CONVENTIONS = ReadOptions(), Conventions()
_OF_TEXT = ("encoding", "separator")


def read_table(
    data: Any,
    options: ReadOptions = _NO_OPTIONS,
    *,
    columns: Collection[str] | Callable[[tuple[str, ...]], Collection[str]] | None = None,
    kinds: Mapping[str, Kind] | None = None,
    conventions: Conventions = _NO_CONVENTIONS,
    forgiving: bool = False,
) -> Table:
    """Read a path, "-" (standard input), a pandas frame or a Polars frame.

    Args:
        data: The input. A file's format is told by its content, not by its name.
        options: What the user said about it.
        columns: The columns to read, or a function that picks them from the input's names. Other
            columns cannot cause an error. A name may differ from the input's in letter case; the
            table uses the name that was asked for, and keeps the input's order.
        kinds: What some columns must be, as `Table.kinds` gave it for an earlier file. With
            these, a row of empty cells among the data is kept, as missing values.
        conventions: `Table.conventions` of that file.
        forgiving: Read a column that has a bad cell as labels, and make the error a note.

    >>> table = read_table(pl.DataFrame({"pay": ["$1,200.50", "n/a"], "zip": ["02139", "10001"]}))
    >>> table.frame.rows()
    [(1200.5, '02139'), (None, '10001')]
    """
    name, source = _open(data, options)
    if callable(columns):
        columns = columns(source.names)
    stored = _match(name, source.names if columns is None else columns, source.names)
    declared = set(_match(name, options.text, source.names).values())
    text = tuple(c for c in stored if stored[c] in declared or c in conventions.text)
    options = replace(options, na=tuple(dict.fromkeys(options.na + conventions.na)), text=text)
    scoring = kinds is not None
    kinds = {**dict.fromkeys(text, "text"), **(kinds or {})}

    as_text = {stored[column] for column in stored if kinds.get(column) in ("text", "date")}
    cells = source.read(list(dict.fromkeys(stored.values())), as_text)
    # Predictions must line up with the rows of their input; a fit has no use for empty ones.
    cells, skipped = cells.without_empty_rows(keep_inner=scoring or len(source.names) == 1)
    raw = {column.name: column for column in cells.columns}

    def texts() -> list[pl.Series]:
        return [*source.sample(), *(column for column in raw.values() if column.dtype == pl.String)]

    clues = Clues(texts, cells.decimal, source.separator, conventions)
    typist = Typist(options, clues, lambda row: f"{name}, row {cells.row_label(row)}")
    typed = []
    for column in (raw[stored[asked]].alias(asked) for asked in stored):
        try:
            if fault := cells.faults.get(stored[column.name]):
                raise InputError(fault)
            typed.append(typist.typed(column, kinds.get(column.name)))
        except InputError as error:
            if not forgiving:
                raise
            typist.notes.append(str(error))
            if not column.dtype.is_nested() and column.dtype not in (pl.Binary, pl.Object):
                typed.append(typist.typed(column, "text"))

    decimal = options.decimal or _only({cells.decimal, *typist.decimals})
    order = options.date_order or _only(typist.date_orders)
    binary = tuple(column.name for column in typed if is_binary(column))
    shown = Conventions(decimal, order, options.na, text, tuple(typist.units.items()), binary)
    origin = Origin(source.names, cells.original, cells.row_label, source.pandas)
    table = Table(
        pl.DataFrame(typed), name, (*source.notes, *skipped, *typist.notes), shown, origin
    )
    return table if scoring or isinstance(data, Excerpt) else with_plain_answers(table)


def _open(data: Any, options: ReadOptions) -> tuple[str, Source]:
    if isinstance(data, Excerpt):
        return data.open(options)
    if not isinstance(data, str | os.PathLike):
        _refuse(options, "The table is a frame", "sheet", "header_row", *_OF_TEXT)
        return "the table", open_frame(data, "the table")
    path = os.fsdecode(data)
    if not path:
        raise InputError("The file's name is empty.")
    name = "standard input" if path == "-" else path
    return name, open_content(content.load(path, name), name, options)


def is_parquet(start: bytes) -> bool:
    """By a file's first bytes. In text that starts with PAR1, a printable character follows."""
    return start.startswith(b"PAR1") and start[4:5] < b" " and start[4:5] not in b"\t\r\n"


def open_content(loaded: content.Content, name: str, options: ReadOptions) -> Source:
    """A file, in the format that its content shows."""
    start = content.first_bytes(loaded, 5)
    if start.startswith(content.WORKBOOK_STARTS):
        from oddsfit.tables.reading.workbook import open_workbook

        _refuse(options, f"{name} is a workbook", *_OF_TEXT)
        return open_workbook(content.first_bytes(loaded, -1), name, options)
    if options.sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    if is_parquet(start):
        _refuse(options, f"{name} is a Parquet file", "header_row", *_OF_TEXT)
        return open_parquet(loaded, name)
    if re.match(rb'\s*(\[\s*)?\{\s*"', content.first_bytes(loaded, 64)):
        raise InputError(f"{name} is JSON, not a table. Give a CSV, xlsx or Parquet file.")
    return open_delimited(loaded, name, options)


def _refuse(options: ReadOptions, kind: str, *idle: str) -> None:
    for name in idle:
        if getattr(options, name) is not None:
            raise InputError(f"{kind}, to which {flag(name)} does not apply. Leave it out.")


def _match(name: str, asked: Iterable[str], names: tuple[str, ...]) -> dict[str, str]:
    """The input's own name for each name asked for, in the input's order."""
    positions = {column: position for position, column in enumerate(names)}
    found = {}
    for column in asked:
        if (own := find_name(positions, column)) is None:
            raise unknown_column(name, column, names)
        found[column] = own
    return dict(sorted(found.items(), key=lambda pair: positions[pair[1]]))


def _only(found: Iterable[str | None]) -> str | None:
    values = {value for value in found if value}
    return values.pop() if len(values) == 1 else None
