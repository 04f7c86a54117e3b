"""Lists and counts in messages, kept to one line however many there are."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

SHOWN = 20  # Enough to name everything in an ordinary table.


def listed(items: Iterable[object]) -> str:
    """Items with commas between, and past the first twenty only their number.

    >>> listed(range(22)).endswith("18, 19 and 2 more")
    True
    """
    words = [str(item) for item in items]
    more = f" and {len(words) - SHOWN:,} more" if len(words) > SHOWN else ""
    return ", ".join(words[:SHOWN]) + more


def quoted(items: Iterable[object]) -> str:
    """The same, each in quotes."""
    return listed(f'"{item}"' for item in items)


def counts_by_name(counts: Mapping[str, int]) -> str:
    """The counts above zero, largest first.

    >>> counts_by_name({"age": 2, "sex": 0, "income": 1500})
    'income 1,500, age 2'
    """
    ranked = sorted(counts.items(), key=lambda item: -item[1])
    return listed(f"{name} {count:,}" for name, count in ranked if count)


def plural(count: float, noun: str) -> str:
    """A count with its noun.

    >>> plural(1, "row"), plural(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """Text from a table on one line, with no control character that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def feature_names(given: Any, count: int) -> list[str]:
    """The names given, or x0, x1, ... as scikit-learn numbers them."""
    return [f"x{j}" for j in range(count)] if given is None else [str(name) for name in given]
