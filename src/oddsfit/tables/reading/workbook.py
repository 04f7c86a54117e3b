"""A sheet of an Excel workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from typing import Any

import fastexcel
import polars as pl

from oddsfit.core.errors import InputError
from oddsfit.core.words import quoted
from oddsfit.tables.labels import SPACES, fold
from oddsfit.tables.reading import limits
from oddsfit.tables.reading.cells import Cells, Source
from oddsfit.tables.reading.dates import simplest
from oddsfit.tables.reading.layout import FOOT_ROWS, SAMPLE_ROWS, Layout, find_layout
from oddsfit.tables.reading.options import ReadOptions
from oddsfit.tables.reading.totals import Body

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]{1,9})"')
# How fastexcel prints a number among text: rounded to nine places.
_PRINTED = r"^-?(?:0|[1-9][0-9]*)(?:\.[0-9]{1,9})?$"
# And a time of day, which Excel keeps as a moment on the day before its calendar starts.
_DAY_ZERO = r"^1899-12-3[01] "


def open_workbook(data: bytes, name: str, options: ReadOptions) -> Source:
    """Choose the sheet and find the table on it."""
    try:
        if data.startswith(b"PK"):
            _check_size(data, name)
        return _open(fastexcel.read_excel(data), name, options)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise InputError(
            f"{name} is not a workbook, or is damaged or locked with a password. "
            "Unpack it if it is an archive, or save it again as xlsx or CSV."
        ) from None


def _open(book: fastexcel.ExcelReader, name: str, options: ReadOptions) -> Source:
    sheet, text, notes = _choose_sheet(book, name, options.sheet)
    limits.check_columns(name, text.width)
    head = _rows(text.head(SAMPLE_ROWS + (options.header_row or 0)))
    layout = find_layout(name, head, options.header_row)
    layout, text = _trimmed(layout, text.slice(layout.start))
    blank = pl.all().str.strip_chars(SPACES).fill_null("") == ""
    empty = text.select(pl.all_horizontal(blank)).to_series()

    def load(**how: Any) -> pl.DataFrame:
        how.update(header_row=None, skip_rows=layout.start, n_rows=text.height)
        return book.load_sheet_by_name(sheet, **how).to_polars()

    stored = load(schema_sample_rows=None)
    mixed = [column.dtype == pl.String and column.str.contains(_PRINTED).any() for column in stored]
    exact = load(dtypes="float") if any(mixed) else stored
    columns = [
        _restored(stored[:, at], text[:, at], exact[:, at] if mixed[at] else None).alias(column)
        for at, column in enumerate(layout.names)
        if column is not None
    ]
    frame = pl.DataFrame(columns)

    def read(wanted: Collection[str], as_text: Collection[str]) -> Cells:
        asked = [frame[column] for column in wanted]
        return Cells(asked, lambda row: layout.start + 1 + row, lambda: frame, empty=empty)

    def sample() -> list[pl.Series]:
        return [column for column in frame.head(SAMPLE_ROWS) if column.dtype == pl.String]

    return Source(tuple(frame.columns), read, sample, (*notes, *layout.notes))


def _trimmed(layout: Layout, text: pl.DataFrame) -> tuple[Layout, pl.DataFrame]:
    """Without the totals and footnotes at either end of the rows."""
    seen = _rows(pl.concat([text.head(SAMPLE_ROWS), text.slice(SAMPLE_ROWS).tail(FOOT_ROWS)]))

    def every() -> Iterator[list[str]]:
        return (row for part in text.iter_slices() for row in _rows(part))

    body = Body(seen, every if len(seen) < text.height else None)
    footer, below = body.count_footer()
    head, above = body.count_head(footer)
    layout = Layout(layout.names, layout.start + head, (*layout.notes, *above, *below))
    return layout, text[head : text.height - footer]


def _choose_sheet(
    book: fastexcel.ExcelReader, name: str, asked: str | int | None
) -> tuple[str, pl.DataFrame, tuple[str, ...]]:
    """The sheet's name, its cells as text, and a note if there was a choice."""
    names = book.sheet_names
    listed = quoted(names)
    candidates = names
    if asked is not None:
        by_name = [sheet for sheet in names if fold(sheet) == fold(str(asked))]
        by_number = [sheet for number, sheet in enumerate(names, 1) if str(number) == str(asked)]
        candidates = by_number or by_name if isinstance(asked, int) else by_name or by_number
        if not candidates:
            raise InputError(f'{name} has no sheet "{asked}". Its sheets are {listed}.')
    found = None
    for candidate in candidates:
        sheet = book.load_sheet(candidate, header_row=None, skip_rows=0, dtypes="string")
        if sheet.width and (asked is not None or sheet.visible == "visible"):
            # A single column is usually a page of remarks, so it is the last resort.
            found = sheet if found is None or sheet.width > 1 else found
            if sheet.width > 1:
                break
    if found is None:
        raise InputError(f"{name} is empty." if asked is None else f'{name}: "{asked}" is empty.')
    note = f'Sheet "{found.name}" was read. Choose among {listed} with --sheet.'
    return found.name, found.to_polars(), (note,) * (asked is None and len(names) > 1)


def _rows(text: pl.DataFrame) -> list[list[str]]:
    return [[(cell or "").strip(SPACES) for cell in row] for row in text.iter_rows()]


def _restored(stored: pl.Series, text: pl.Series, exact: pl.Series | None) -> pl.Series:
    """A column with what fastexcel's guess at its type has lost."""
    if stored.dtype.is_temporal():
        if stored.dtype == pl.Datetime and text.str.contains(_DAY_ZERO).all():
            return text.str.replace(_DAY_ZERO, "")
        return simplest(stored) if stored.dtype == pl.Datetime else stored
    if stored.dtype == pl.Float64:
        whole = stored.cast(pl.Int64, strict=False)
        return whole if whole.eq_missing(stored).all() else stored
    if stored.dtype == pl.Boolean:
        return stored
    if exact is None:
        return text
    rounded = text.str.contains(_PRINTED) & (text.cast(pl.Float64, strict=False) != exact)
    return exact.cast(pl.String).zip_with(rounded.fill_null(False), text)


def _check_size(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked(name, sum(part.file_size for part in archive.infolist()), len(data))
        for part in archive.namelist():
            if not part.startswith("xl/worksheets/"):
                continue
            with archive.open(part) as stream:
                corner = _DIMENSION.search(stream.read(4096))
            if corner is None:
                continue
            width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
            if width * int(corner[2]) > limits.MAX_SHEET_CELLS:
                raise InputError(
                    f"{name} has a sheet that reaches cell {(corner[1] + corner[2]).decode()}, "
                    f"past the limit of {limits.MAX_SHEET_CELLS:,} cells. "
                    "Delete the stray cells there, or save the table as CSV."
                )
