"""The names that a report or a table may be written under, so that a slip overwrites no data."""

import os
from pathlib import Path

from oddsfit.core.errors import InputError

SUFFIXES = {"report": (".html", ".htm"), "coefficients": (".csv", ".md", ".tex")}


def suffix_of(path: str | os.PathLike[str], output: str) -> str:
    """The suffix of `path`, if it is one for this kind of output."""
    *others, last = allowed = SUFFIXES[output]
    if (suffix := Path(path).suffix.lower()) not in allowed:
        raise InputError(f"Cannot write {path}: end its name in {', '.join(others)} or {last}.")
    return suffix
