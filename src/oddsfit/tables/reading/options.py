"""What a user can say about a file, and what a saved model remembers about its training file."""

from dataclasses import dataclass
from typing import Literal

from oddsfit.core.errors import InputError

Kind = Literal["number", "text", "date"]

DATE_ORDERS = ("dmy", "mdy", "ymd")
# Characters that are awkward to type in a shell.
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_DECIMAL_NAMES = {".": ".", "point": ".", ",": ",", "comma": ","}


@dataclass(frozen=True)
class ReadOptions:
    """Settles what a file leaves open. Each field is also an option of the shell.

    Attributes:
        sheet: The name of a workbook's sheet, or its number, counted from 1.
        encoding: The text encoding, such as "cp1251".
        na: More spellings of a missing value.
        separator: The character between cells, or "tab" or "space".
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
        if self.separator is not None:
            separator = _SEPARATOR_NAMES.get(self.separator.lower(), self.separator)
            if len(separator) != 1 or separator in '"\r\n':
                raise _not_one_of("separator", separator, 'one character, "tab" or "space"')
            object.__setattr__(self, "separator", separator)
        if self.decimal is not None:
            if self.decimal not in _DECIMAL_NAMES:
                raise _not_one_of("decimal", self.decimal, '"." or ","')
            object.__setattr__(self, "decimal", _DECIMAL_NAMES[self.decimal])
        if self.date_order is not None:
            if self.date_order.lower() not in DATE_ORDERS:
                raise _not_one_of("date-order", self.date_order, "dmy, mdy or ymd")
            object.__setattr__(self, "date_order", self.date_order.lower())
        if self.header_row is not None and self.header_row < 0:
            raise _not_one_of("header-row", self.header_row, "a row counted from 1, or 0 for none")
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise _not_one_of("encoding", self.encoding, "a name like utf-8 or gbk") from None


@dataclass(frozen=True)
class Conventions:
    """How a file was read, so that a later file can be read alike. Plain data, for a model file.

    Attributes:
        decimal: The decimal mark that the file showed. It only breaks a later file's ties.
        date_order: The order of day and month that the file showed. It too only breaks ties.
        na: The spellings of missing that the user added.
        text: The columns that the user declared to be labels.
    """

    decimal: str | None = None
    date_order: str | None = None
    na: tuple[str, ...] = ()
    text: tuple[str, ...] = ()


def _not_one_of(option: str, given: object, expected: str) -> InputError:
    return InputError(f'--{option} is "{given}". Give {expected}.')
