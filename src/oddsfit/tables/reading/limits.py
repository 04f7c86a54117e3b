"""Sizes past which input is refused at once. docs/files.md lists them."""

from oddsfit.core.errors import InputError

# Three times the width of an Excel sheet.
MAX_COLUMNS = 50_000
# Characters. Four times what an Excel cell holds, and the limit of Python's own CSV reader.
MAX_CELL = 131_072
# Bytes: the widest table, with 160 to a cell.
MAX_LINE = 8_000_000
# Bytes that gzip, a workbook or a pipe may unpack into memory. Plain files have no limit.
MAX_UNPACKED = 4_000_000_000
# Tables pack about 5 to 1, and the most repetitive 100 to 1. Small files may pack as they like.
MAX_PACKING, SMALL_UNPACKED = 300, 100_000_000
# A sheet is held as a full rectangle, at 32 bytes a cell, however few cells are filled.
MAX_SHEET_CELLS = 100_000_000


def check_columns(name: str, count: int) -> None:
    """Refuse a table that is too wide."""
    if count > MAX_COLUMNS:
        raise InputError(
            f"{name} has {count:,} columns; the limit is {MAX_COLUMNS:,}. "
            "Give data this wide to oddsfit.LogisticRegression, as an array."
        )


def check_unpacked(name: str, unpacked: int, packed: int) -> None:
    """Refuse content that would swell past the limits."""
    limit = min(MAX_UNPACKED, max(SMALL_UNPACKED, MAX_PACKING * packed))
    if unpacked > limit:
        raise InputError(
            f"{name} comes to more than {limit // 10**6:,} MB, the limit for reading it this way. "
            "Save it as a plain CSV or Parquet file."
        )


def long_cell(where: str) -> InputError:
    """The error for a cell that is too long."""
    return InputError(
        f"{where}: a cell is longer than the limit of {MAX_CELL:,} characters. "
        "Shorten it, or look for a quotation mark that is never closed."
    )
