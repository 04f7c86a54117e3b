"""Summaries of a column in partitions. Each asks for one pass or more, and many share a pass."""

import math
from collections.abc import Callable, Generator
from functools import partial
from operator import add
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import polars as pl

from oddsfit.core.arrays import Floats

# Counts of distinct values are exact up to this, and beyond it good to about 0.3%.
MOST_DISTINCT = 2**17
# A window around a sample's quantile reaches this many standard errors each way. One in 2,000
# misses, which costs a pass and no accuracy.
_REACH = 3.5
_LEAST_SAMPLE = 256


class Probe(NamedTuple):
    """Asks for `task` of each partition's values that are present and their weights, merged."""

    values: pl.Expr
    task: Callable[[pl.Series, Floats | None], Any]
    merge: Callable[[Any, Any], Any]


# It yields probes, is sent their answers, and returns its value.
Summary: TypeAlias = Generator[Probe, Any, Any]


def _sums(weighted: bool, values: pl.Series, weights: Floats | None) -> Floats:
    if weights is None or not weighted:
        return np.array([len(values), values.sum()], np.float64)
    return np.array([weights.sum(), weights @ values.to_numpy()])


def total(values: pl.Expr, weighted: bool = True) -> Summary:
    """The sum."""
    return float((yield Probe(values, partial(_sums, weighted), add))[1])


def _mass(values: pl.Series, weights: Floats | None) -> float:
    return len(values) if weights is None else float(weights.sum())


def count(values: pl.Expr) -> Summary:
    """The weight of the rows that have a value."""
    return (yield Probe(values, _mass, add))


def rows_where(condition: pl.Expr) -> Summary:
    """The number of rows, whatever their weight."""
    return int((yield from total(condition, weighted=False)))


def mean(values: pl.Expr) -> Summary:
    """None if there are no values."""
    mass, summed = yield Probe(values.cast(pl.Float64), partial(_sums, True), add)
    return float(summed / mass) if mass else None


def std(values: pl.Expr) -> Summary:
    """With divisor n - 1, in two passes, so that an offset costs no digits."""
    if (centre := (yield from mean(values))) is None:
        return None
    mass, squares = yield Probe((values - centre) ** 2, partial(_sums, True), add)
    return math.sqrt(squares / (mass - 1)) if mass > 1 else None


def _ends(values: pl.Series, _: Floats | None) -> list[Any]:
    return [values.min(), values.max()] if len(values) else []


def _wider(one: list[Any], other: list[Any]) -> list[Any]:
    return [min(both), max(both)] if (both := one + other) else []


def extreme(values: pl.Expr, greatest: bool) -> Summary:
    """The least value, or the greatest."""
    ends = yield Probe(values, _ends, _wider)
    return ends[greatest] if ends else None


def _smallest(values: pl.Series, _: Floats | None = None) -> pl.Series:
    return values.unique().bottom_k(MOST_DISTINCT)


def _smallest_of_both(one: pl.Series, other: pl.Series) -> pl.Series:
    return _smallest(pl.concat([one, other]))


def _smallest_hashes(values: pl.Series, _: Floats | None) -> pl.Series:
    return _smallest(values.to_physical().hash())


def distinct(values: pl.Expr) -> Summary:
    """How many different values there are, from their smallest hashes (Bar-Yossef et al., 2002)."""
    hashes = yield Probe(values, _smallest_hashes, _smallest_of_both)
    if len(hashes) < MOST_DISTINCT:
        return len(hashes)
    return round((MOST_DISTINCT - 1) * 2**64 / hashes.max())


def distinct_values(values: pl.Expr) -> Summary:
    """Each different value, or None if there are too many."""
    found = yield Probe(values, _smallest, _smallest_of_both)
    return found if len(found) < MOST_DISTINCT else None


class _Window(NamedTuple):
    """What lies about an interval.

    Attributes:
        masses: The weight below it, at its low end, inside it, at its high end, and in all.
        inside: The number of values inside.
        drawn: Some of those, or all, each with the weight that it stands for.
        complete: Whether they are all.
    """

    masses: Floats
    inside: int
    drawn: list[tuple[Floats, Floats | float]]
    complete: bool = True

    def merged(self, other: "_Window") -> "_Window":
        inside, drawn = self.inside + other.inside, self.drawn + other.drawn
        return _Window(self.masses + other.masses, inside, drawn, self.complete and other.complete)

    def ordered(self) -> tuple[Floats, Floats]:
        """The drawn values, rising, and the weight up to and with each."""
        values = np.concatenate([values for values, _ in self.drawn])
        weights = np.concatenate([np.broadcast_to(w, len(values)) for values, w in self.drawn])
        order = values.argsort()
        return values[order], weights[order].cumsum()


def _look(
    low: float, high: float, share: float, column: pl.Series, weights: Floats | None
) -> _Window:
    values, masses = column.to_numpy(), np.zeros(5)
    masses[4] = _mass(column, weights)

    def mass(chosen: Any) -> float:
        return float(np.count_nonzero(chosen) if weights is None else weights @ chosen)

    if low > -np.inf or high < np.inf:
        reached = values >= low
        masses[0] = masses[4] - mass(reached)
        near = np.flatnonzero(reached & (values <= high))
        values, weights = values[near], None if weights is None else weights[near]
        masses[1], masses[3] = mass(values == low), mass(values == high) * (low < high)
        near = np.flatnonzero((values > low) & (values < high))
        values, weights = values[near], None if weights is None else weights[near]
    inside = len(values)
    masses[2] = inside if weights is None else weights.sum()
    if share >= 1 or not inside:
        return _Window(
            masses, inside, [(values.copy(), 1.0 if weights is None else weights.copy())]
        )
    size, random = math.ceil(share * inside), np.random.default_rng(inside)
    if weights is None:
        picks = random.integers(inside, size=size)
    else:
        picks = random.choice(inside, size, p=weights / masses[2])
    return _Window(masses, inside, [(values[picks], masses[2] / size)], complete=False)


def quantile(values: pl.Expr, share: float, height: int, room: Callable[[], int]) -> Summary:
    """The exact quantile, by Floyd and Rivest's (1975) selection: nearly always in two passes.

    One pass draws a sample, which brackets the quantile; the next gathers what is in the bracket.
    `room` gives the number of values that may be gathered at a time.
    """
    if share in (0, 1):
        return (yield from extreme(values, greatest=bool(share)))
    most = max(room(), _LEAST_SAMPLE)
    values = values.cast(pl.Float64)

    def look(low: float, high: float, expected: float) -> Probe:
        # No larger a sample than leaves a bracket that can be gathered.
        size = min(max((1.5 * _REACH * expected / most) ** 2, _LEAST_SAMPLE), most)
        kept = 1.0 if expected <= most else size / expected
        return Probe(values, partial(_look, low, high, kept), _Window.merged)

    low, high = -np.inf, np.inf
    window: _Window = yield look(low, high, height)
    if not (whole := window.masses[4]):
        return None
    position, found = max(whole - 1, 0) * share, []
    for rank in (math.floor(position), math.ceil(position)):
        rank = min(rank, whole * (1 - 1e-12))
        least, greatest, count = -np.inf, np.inf, height  # What is certain.
        while True:
            place = np.searchsorted(bounds := window.masses[:4].cumsum(), rank, side="right")
            expected: float = count
            if place in (1, 3):
                found.append(low if place == 1 else high)
                break
            if place == 0:
                low, high = least, greatest = least, low
            elif place == 4:
                low, high = least, greatest = high, greatest
            else:
                least, greatest, count = low, high, window.inside
                drawn, reached = window.ordered()
                at = min(int(reached.searchsorted(rank - bounds[1], side="right")), len(drawn) - 1)
                if window.complete:
                    found.append(drawn[at])
                    break
                reach = math.ceil(_REACH * math.sqrt(len(drawn)) / 2)
                low, high = drawn[max(at - reach, 0)], drawn[min(at + reach, len(drawn) - 1)]
                expected = count * min(2 * reach / len(drawn), 1)
                del drawn, reached
            del window
            window = yield look(low, high, expected)
    return float(found[0] + (found[1] - found[0]) * (position % 1))
