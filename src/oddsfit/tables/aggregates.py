"""Summaries of columns under row weights, as Polars aggregations.

A row of weight 3 counts exactly as three rows do.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl

from oddsfit.tables.variables import column


@dataclass(frozen=True)
class Aggregates:
    """Builds summaries of `rows`, which skip missing values, and computes them together."""

    rows: pl.LazyFrame
    weight: pl.Expr | None = None

    def compute(self, summaries: Iterable[pl.Expr]) -> list[Any]:
        """One value for each summary, in one query."""
        named = [summary.alias(str(place)) for place, summary in enumerate(summaries)]
        # The streaming engine takes quadratic time in the number of quantiles.
        return list(self.rows.select(named).collect(engine="in-memory").row(0)) if named else []

    def total(self, values: pl.Expr) -> pl.Expr:
        """The weighted sum."""
        return (values if self.weight is None else values * self.weight).sum()

    def count(self, values: pl.Expr) -> pl.Expr:
        """The weight of the rows that have a value."""
        return self.total(values.is_not_null().cast(pl.Float64))

    def mean(self, values: pl.Expr) -> pl.Expr:
        """The weighted mean."""
        return values.mean() if self.weight is None else self.total(values) / self.count(values)

    def std(self, values: pl.Expr) -> pl.Expr:
        """The standard deviation, with divisor n - 1."""
        if self.weight is None:
            return values.std()
        return (self.total((values - self.mean(values)) ** 2) / (self.count(values) - 1)).sqrt()

    def quantile(self, values: pl.Expr, share: float) -> pl.Expr:
        """The quantile by linear interpolation, as R and NumPy have it by default."""
        if self.weight is None:
            return values.quantile(share, "linear")
        # Missing values sort last and weigh nothing.
        weight = self.weight * values.is_not_null()
        ordered = values.sort(nulls_last=True)
        reached = weight.sort_by(values, nulls_last=True).cum_sum()
        position = (weight.sum() - 1).clip(lower_bound=0) * share
        below, above = (
            ordered.filter(reached > rank).first() for rank in (position.floor(), position.ceil())
        )
        return below + (above.fill_null(below) - below) * (position - position.floor())

    def level_weights(self, names: Iterable[str]) -> list[pl.DataFrame]:
        """For each column, its levels in order ("level") and the weight of each ("weight")."""
        weight = pl.len() if self.weight is None else self.weight.sum()
        return pl.collect_all(
            self.rows.group_by(column(name).alias("level"))
            .agg(weight.alias("weight"))
            .drop_nulls()
            .sort("level")
            for name in names
        )
