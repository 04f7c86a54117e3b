"""The one rule by which two spellings are the same label.

`SPACES` are trimmed from both ends and letters are lower-cased: `LOWER(TRIM(x, SPACES))` in SQL.
"""

from typing import overload

import polars as pl

# Space, tab, the line ends, and the no-break and ideographic spaces that pasting and Chinese
# keyboards leave. Listed, because Python, Polars and each database mean different sets by "space".
SPACES = " \t\r\n\u00a0\u3000"


@overload
def fold(label: str) -> str: ...
@overload
def fold(label: pl.Expr) -> pl.Expr: ...
@overload
def fold(label: pl.Series) -> pl.Series: ...
def fold(label: str | pl.Expr | pl.Series) -> str | pl.Expr | pl.Series:
    """The form in which labels are compared.

    >>> fold(" Yes ")
    'yes'
    """
    if isinstance(label, str):
        return label.strip(SPACES).lower()
    return label.cast(pl.String).str.strip_chars(SPACES).str.to_lowercase()
