"""The one rule by which two spellings are the same label.

Spaces at either end are trimmed and letters are lower-cased: `LOWER(TRIM(x))` in SQL.
"""

from typing import overload

import polars as pl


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
        return label.strip().lower()
    return label.cast(pl.String).str.strip_chars().str.to_lowercase()
