"""Summaries of columns under row weights, as Polars aggregations.

A row of weight 3 counts exactly as three rows do.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import polars as pl

# What the methods build, for `compute` alone to use: here an expression, in partitions not.
Summary: TypeAlias = Any


def evaluated(rows: pl.LazyFrame, values: pl.Expr) -> pl.Series:
    """One column, or one figure. The streaming engine would take longer to start than to run."""
    return rows.select(values).collect(engine="in-memory").to_series()


@dataclass(frozen=True)
class Aggregates:
    """Builds summaries of `rows`, which skip missing values, and computes them together."""

    rows: pl.LazyFrame
    weight: pl.Expr | None = None

    def compute(self, summaries: Iterable[Summary]) -> list[Any]:
        """One value for each summary, in one query."""
        named = [summary.alias(str(place)) for place, summary in enumerate(summaries)]
        # The streaming engine takes quadratic time in the number of quantiles.
        return list(self.rows.select(named).collect(engine="in-memory").row(0)) if named else []

    def of_each(self, names: Sequence[str], summary: Callable[[pl.Expr], Summary]) -> list[Any]:
        """One summary of many columns. Polars repeats an expression far faster than Python can."""
        if self.weight is not None or not names:
            return self.compute(summary(pl.col(name)) for name in names)
        return list(self.rows.select(summary(pl.col(names))).collect(engine="in-memory").row(0))

    def gaps(self, names: Iterable[str]) -> dict[str, int]:
        """The rows in which each of these columns is missing."""
        unique = list(dict.fromkeys(names))
        counts = self.of_each(unique, lambda values: self.rows_where(values.is_null()))
        return dict(zip(unique, counts, strict=True))

    def total(self, values: pl.Expr) -> Summary:
        """The weighted sum."""
        return (values if self.weight is None else values * self.weight).sum()

    def count(self, values: pl.Expr) -> Summary:
        """The weight of the rows that have a value."""
        if self.weight is None:
            return values.count()
        return self.total(values.is_not_null().cast(pl.Float64))

    def rows_where(self, condition: pl.Expr) -> Summary:
        """The number of rows, whatever their weight."""
        return condition.sum()

    def extreme(self, values: pl.Expr, greatest: bool) -> Summary:
        """The least value, or the greatest."""
        return values.max() if greatest else values.min()

    def distinct(self, values: pl.Expr) -> Summary:
        """How many different values there are."""
        return values.drop_nulls().n_unique()

    def distinct_quantile(self, values: pl.Expr, share: float) -> Summary:
        """The quantile with each different value counted once."""
        return values.unique().quantile(share, "linear")

    def mean(self, values: pl.Expr) -> Summary:
        """The weighted mean."""
        return values.mean() if self.weight is None else self.total(values) / self.count(values)

    def std(self, values: pl.Expr) -> Summary:
        """The standard deviation, with divisor n - 1."""
        if self.weight is None:
            return values.std()
        return (self.total((values - self.mean(values)) ** 2) / (self.count(values) - 1)).sqrt()

    def quantile(self, values: pl.Expr, share: float) -> Summary:
        """The quantile by linear interpolation, as R and NumPy have it by default."""
        if self.weight is None:
            return values.quantile(share, "linear")
        compute = partial(_weighted_quantile, share)
        return pl.map_batches([values, self.weight], compute, pl.Float64, returns_scalar=True)

    def level_weights(self, names: Iterable[str]) -> list[pl.DataFrame]:
        """For each column, its levels in order ("level") and the weight of each ("weight")."""
        if self.weight is None:  # Counting is faster than grouping, by four times in a small table.
            columns = self.rows.select(pl.col(list(names))).collect(engine="in-memory")
            counts = (column.alias("level").value_counts(name="weight") for column in columns)
            return [each.drop_nulls().sort("level") for each in counts]
        return pl.collect_all(
            self.rows.group_by(pl.col(name).alias("level"))
            .agg(self.weight.sum().alias("weight"))
            .drop_nulls()
            .sort("level")
            for name in names
        )


def _weighted_quantile(share: float, columns: Sequence[pl.Series]) -> float | None:
    """In NumPy, which sorts once and several times faster."""
    present = columns[0].is_not_null()
    values, weights = (each.filter(present).to_numpy() for each in columns)
    if not len(values):
        return None
    order = np.argsort(values)
    reached = weights[order].cumsum()
    position = max(reached[-1] - 1, 0) * share
    places = reached.searchsorted([np.floor(position), np.ceil(position)], side="right")
    below, above = values[order[places.clip(max=len(values) - 1)]].tolist()
    return float(below + (above - below) * (position % 1))
