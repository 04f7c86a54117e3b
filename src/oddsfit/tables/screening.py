"""Which columns "all the others" should not include: mostly empty ones and IDs."""

import re
from collections.abc import Sequence

import polars as pl

from oddsfit.tables.aggregates import Aggregates

NEARLY_EVERY_ROW = 0.95
# In fewer rows, an honest predictor can be distinct in all of them by chance.
ROWS_TO_TELL = 10
# A row counter fills its range but for deleted rows. Distinct amounts or times are far sparser.
COUNTER_DENSITY = 0.5
# A sample of a table has a sparse counter, which only its name gives away: id, loan_id, LoanID.
ID_NAME = re.compile(r"(^|[^A-Za-z])(?i:id)$|[a-z]I[Dd]$")


def unusable_columns(rows: pl.LazyFrame, names: Sequence[str]) -> dict[str, str]:
    """The reason, by name, for each of these columns that cannot be a predictor."""
    schema, aggregates = rows.collect_schema(), Aggregates(rows)
    height, *counts = aggregates.compute([pl.len(), *(pl.col(name).count() for name in names)])
    count = dict(zip(names, counts, strict=True))
    reasons = {name: "more than half empty" for name in names if 2 * count[name] < height}
    names = [name for name in names if name not in reasons and count[name] >= ROWS_TO_TELL]

    # Counting distinct values is slow, so the levels or the range must first allow an ID.
    texts = [
        name
        for name in names
        if isinstance(dtype := schema[name], pl.Enum)
        and len(dtype.categories) >= NEARLY_EVERY_ROW * count[name]
    ]
    numbers = [name for name in names if schema[name].is_numeric()]
    whole = aggregates.compute(_is_whole(pl.col(name).head(ROWS_TO_TELL)) for name in numbers)
    numbers = [name for name, is_whole in zip(numbers, whole, strict=True) if is_whole]
    spans = aggregates.compute(
        pl.col(name).max().cast(pl.Float64) - pl.col(name).min().cast(pl.Float64) + 1
        for name in numbers
    )
    counters = [
        name
        for name, span in zip(numbers, spans, strict=True)
        if NEARLY_EVERY_ROW * count[name] <= span <= count[name] / COUNTER_DENSITY
        or ID_NAME.search(name)
    ]
    distinct = aggregates.compute(
        pl.col(name).drop_nulls().n_unique() * (name in texts or _is_whole(pl.col(name)))
        for name in texts + counters
    )
    for name, values in zip(texts + counters, distinct, strict=True):
        if values >= NEARLY_EVERY_ROW * count[name]:
            reasons[name] = "an ID"
    return reasons


def _is_whole(values: pl.Expr) -> pl.Expr:
    return (values == values.floor()).all()
