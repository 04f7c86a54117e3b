"""Keeps single rows' cells out of the text that the page takes from a model."""

import re
from collections.abc import Callable, Set

MASK = "(one case)"
# The examples in notes on reading: `..., to keep codes like 007.` and `... (row 5 has "x").`
_EXAMPLE = re.compile(r'((?<=to keep codes) like .*| \(row .* has ".*\))\.$', re.DOTALL)


def masking(levels: Set[str]) -> Callable[[str], str]:
    """A function that takes out examples, and these levels where a term or a note names them.

    >>> masking({"Ann"})('doctor[T.Ann], doctor[T.Anna], "Ann", Bo vs Ann')
    'doctor[T.(one case)], doctor[T.Anna], "(one case)", Bo vs (one case)'
    """
    names = "|".join(map(re.escape, sorted(levels, key=len, reverse=True))) or "(?!)"
    named = re.compile(rf'(\[T\.|\[|"|: | vs |^(?=.* vs ))(?:{names})(?=[\]"]| vs |$)')
    return lambda text: named.sub(rf"\1{MASK}", _EXAMPLE.sub(".", text))
