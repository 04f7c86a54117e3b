"""The one rule by which two spellings are the same label.

`SPACES` are trimmed from both ends and letters are lower-cased: `LOWER(TRIM(x, SPACES))` in SQL.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import overload

import polars as pl

from oddsfit.core.records.results import Label

# Space, tab, the line ends, and the no-break and ideographic spaces that pasting and Chinese
# keyboards leave. Listed, because Python, Polars and each database mean different sets by "space".
SPACES = " \t\r\n\u00a0\u3000"

# Databases and spreadsheets turn yes and no into true and false, or 1 and 0, when they load them.
YES, NO = ("yes", "true", "1", "1.0"), ("no", "false", "0", "0.0")
# They also drop a code's leading zeros, and store it as a decimal where its column has gaps.
_WHOLE = re.compile(r"0*([0-9]{1,15})(?:\.0)?")
# A target with more is nearly always a measurement or an ID, chosen by mistake.
MAX_CLASSES = 200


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


def spellings(levels: Sequence[Label]) -> dict[Label, int]:
    """Each level's position, by every form (folded, for text) that stands for it."""
    known: dict[Label, int] = {
        fold(level) if isinstance(level, str) else level: code for code, level in enumerate(levels)
    }
    if known.keys() <= {"yes", "no"} or known.keys() <= {"true", "false"}:
        return {word: code for key, code in known.items() for word in (YES if key in YES else NO)}
    wholes = [(m[1], code) for key, code in known.items() if (m := _WHOLE.fullmatch(str(key)))]
    if not wholes or not isinstance(levels[0], str):
        return known
    uses = Counter(whole for whole, _ in wholes)
    return known | {w + end: code for w, code in wholes if uses[w] == 1 for end in ("", ".0")}


def find_level(levels: Sequence[Label], wanted: object) -> int | None:
    """The position of the level that a user means by `wanted`, if there is one.

    >>> find_level(["No", "Yes"], "yes"), find_level([1, 2], "2"), find_level([1, 2], "x")
    (1, 1, None)
    """
    text = fold(str(wanted))
    if all(isinstance(level, str) for level in levels):
        return spellings(levels).get(text)
    try:
        return spellings(levels).get(float({"true": "1", "false": "0"}.get(text, text)))
    except ValueError:
        return None


def usual_event(classes: Sequence[Label]) -> int:
    """Which of two classes is the event, unless the user says: yes, true or 1, else the second.

    >>> usual_event(["yes", "no"]), usual_event(["bad", "good"])
    (0, 1)
    """
    return next((code for word in YES if (code := find_level(classes, word)) is not None), 1)


def is_measurement(values: pl.Series) -> bool:
    """Whether a column's distinct values are too many, or too fine, to be classes."""
    fine = values.dtype.is_float() and len(values) > 2 and (values != values.round()).any()
    return fine or len(values) > MAX_CLASSES
