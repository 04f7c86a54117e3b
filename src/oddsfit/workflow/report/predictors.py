"""The values at which to show each predictor: round ones from the middle, never a row's own."""

import math
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np
import polars as pl

from oddsfit.core.arrays import Floats
from oddsfit.tables.aggregates import Aggregates
from oddsfit.tables.expressions import Cell
from oddsfit.tables.steps.design import Design
from oddsfit.tables.steps.variables import Category, Number, Replay
from oddsfit.workflow.report.records import Predictor

TAIL = 0.05  # Curves stop short of the extremes, which are single rows and poorly estimated.
POINTS = 41  # Enough for a spline to look smooth in a small chart.
MOST_LEVELS = 12
FEW_CASES = 10
CALENDAR_STEPS = {  # In days.
    1 / 1440: "1 minute", 1 / 144: "10 minutes", 1 / 24: "1 hour", 0.25: "6 hours", 1: "1 day",
    7: "1 week", 30: "30 days", 90: "90 days", 365: "1 year", 730: "2 years", 1825: "5 years",
    3650: "10 years",
}  # fmt: skip


def describe_predictors(
    design: Design, aggregates: Aggregates, names: Sequence[str], unnamed: Set[str]
) -> dict[str, Predictor]:
    """Each of these columns, from the training rows, less the levels in `unnamed`."""
    replay, found = design.replay(aggregates.rows), {}
    for name in names:
        if name in replay.categories:
            predictor = _levels(replay.categories[name], replay, aggregates, unnamed)
        else:
            predictor = _numbers(replay.numbers[name], replay, aggregates)
        found[name] = replace(predictor, partners=partners_of(design, name))
    return found


def partners_of(design: Design, name: str) -> tuple[str, ...]:
    """The other columns in the terms that use this one."""
    shared = (term.sources for term in design.terms if name in term.sources)
    return tuple(dict.fromkeys(other for each in shared for other in each if other != name))


def single_case_levels(design: Design, aggregates: Aggregates) -> frozenset[str]:
    """The labels that only one case has. To name one would publish that case's outcome."""
    replay, cases = design.replay(aggregates.rows), Counter[str]()
    for category in replay.categories.values():
        if category.is_text:
            sizes = _sizes(category, replay, aggregates).tolist()
            cases.update(dict(zip(map(str, category.levels), sizes, strict=True)))
    return frozenset(label for label, count in cases.items() if count <= 1)


def _sizes(category: Category, replay: Replay, aggregates: Aggregates) -> Floats:
    weight = pl.len() if aggregates.weight is None else aggregates.weight.sum()
    groups = aggregates.rows.group_by(replay.codes(category.name).alias("code"))
    codes, weights = groups.agg(weight.alias("weight")).collect()
    return np.bincount(codes, weights, len(category.levels)).astype(float)


def _levels(
    category: Category, replay: Replay, aggregates: Aggregates, unnamed: Set[str]
) -> Predictor:
    sizes, levels = _sizes(category, replay, aggregates), category.levels
    codes = [code for code, level in enumerate(levels) if level not in unnamed]
    commonest = sorted(codes[1:], key=lambda code: -sizes[code])[: MOST_LEVELS - 1]
    shown = tuple(levels[code] for code in codes[:1] + sorted(commonest))
    hidden, rare = len(levels) - len(shown), int((sizes < FEW_CASES).sum())
    return Predictor(category.name, "levels", shown, category.fill, hidden=hidden, rare=rare)


def _numbers(number: Number, replay: Replay, aggregates: Aggregates) -> Predictor:
    cells = replay.number(number.clipped() if number.clip else Cell(number.name))
    quantiles = [aggregates.quantile(cells, share) for share in (TAIL, 0.5, 1 - TAIL)]
    whole, least, most, sd, low, middle, high = aggregates.compute(
        [
            (cells == cells.round()).all(),
            cells.min(),
            cells.max(),
            aggregates.std(cells),
            *quantiles,
        ]
    )
    if whole and most - least == 1 and not number.date:
        return Predictor(number.name, "levels", (int(least), int(most)), round(middle))
    sd = sd if sd and math.isfinite(sd) else 1.0
    if low == high:  # Nearly every row has one value.
        low, high = max(least, low - 2 * sd), min(most, high + 2 * sd)
    span = high - low or sd
    if whole:
        low, high = math.floor(low), math.ceil(high)
    low, middle, high = (_rounded(each, span, whole) for each in (low, middle, high))
    high = high if high > low else low + round_step(span)
    values = np.linspace(low, high, POINTS)
    if whole and high - low < POINTS:
        values = np.arange(low, high + 1)
    step = max(1.0, round_step(sd)) if whole else round_step(sd)
    if number.date:
        step = min(CALENDAR_STEPS, key=lambda days: abs(math.log(days / sd)))
    kind = "date" if number.date else "number"
    return Predictor(number.name, kind, tuple(values.tolist()), middle, step)  # type: ignore[arg-type]


def round_step(size: float) -> float:
    """The nearest of 1, 2 and 5 times a power of ten.

    >>> round_step(30.6), round_step(5.3), round_step(0.08)
    (20.0, 5.0, 0.1)
    """
    power = math.floor(math.log10(size))
    steps = (float(f"{digit}e{power}") for digit in (1, 2, 5, 10))
    return min(steps, key=lambda step: abs(math.log(step / size)))


def _rounded(value: float, span: float, whole: bool) -> float:
    """To two digits of the span; or of the value, if smaller, so that its logarithm survives."""
    places = 1 - math.floor(math.log10(min(span, abs(value) or span)))
    return float(round(value, min(places, 0) if whole else places))
