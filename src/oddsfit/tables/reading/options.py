"""What a user can say about a file, and what a saved model remembers about its training file."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["number", "text", "date"]


@dataclass(frozen=True)
class ReadOptions:
    """Settles what a file leaves open. Each field is also an option of the shell.

    Attributes:
        sheet: The name of a workbook's sheet, or its number, counted from 1.
        encoding: The text encoding, such as "cp1251".
        na: More spellings of a missing value.
        separator: The character between cells.
        decimal: The decimal mark, "." or ",".
        date_order: How to read 01/02/03: "dmy", "mdy" or "ymd".
        header_row: The row that names the columns, counted from 1; 0 if none does.
        text: Columns to read as labels, whatever they look like.
    """

    sheet: str | int | None = None
    encoding: str | None = None
    na: tuple[str, ...] = ()
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    header_row: int | None = None
    text: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for field in ("na", "text"):
            given = getattr(self, field)
            items = [given] if isinstance(given, str | int | float) else given or ()
            object.__setattr__(self, field, tuple(str(item) for item in items))


@dataclass(frozen=True)
class Conventions:
    """How a file wrote numbers and dates, where it showed that. Plain data, for a model file."""

    decimal: str | None = None
    date_order: str | None = None
