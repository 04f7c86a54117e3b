"""Keeps single rows' cells out of the text that the page takes from a model."""

import re
from collections.abc import Callable, Set

MASK = "(one case)"


def masking(levels: Set[str]) -> Callable[[str], str]:
    """A function that takes out these levels where a term or a note names them.

    >>> masking({"Ann"})('doctor[T.Ann], doctor[T.Anna], "Ann", Bo vs Ann')
    'doctor[T.(one case)], doctor[T.Anna], "(one case)", Bo vs (one case)'
    """
    names = "|".join(map(re.escape, sorted(levels, key=len, reverse=True))) or "(?!)"
    named = re.compile(rf'(\[T\.|\[|"|: | vs |^(?=.* vs ))(?:{names})(?=[\]"]| vs |$)')
    return lambda text: named.sub(rf"\1{MASK}", text)
