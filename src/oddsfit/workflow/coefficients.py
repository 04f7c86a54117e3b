"""The coefficient table of a fitted model."""

import numpy as np
import polars as pl

from oddsfit.core.arrays import Floats
from oddsfit.inference.wald import wald
from oddsfit.workflow.fitted import Fitted
from oddsfit.workflow.setup import z_scores


def coefficient_table(fitted: Fitted) -> pl.DataFrame:
    """A row for each term (and class), in the formula's order. What is not valid is null."""
    design, outcome = fitted.design, fitted.outcome
    coef, covariance = _as_shown(fitted)
    shown = np.concatenate([[0] if design.intercept else [], 1 + design.order]).astype(np.intp)
    places = (np.arange(len(coef))[:, None] * coef.shape[1] + shown).ravel()
    values = coef.ravel()[places]
    se = z = p = low = high = np.full(len(values), np.nan)
    if covariance is not None:
        test = wald(values, covariance[np.ix_(places, places)], fitted.options.level)
        se, z, p, low, high = test.se, test.z, test.p, test.low, test.high

    names = ["Intercept", *design.names]
    table = pl.DataFrame(
        {"term": [names[column] for column in shown] * len(coef), "coef": values}
        | {"se": se, "z": z, "p": p, "ci_low": low, "ci_high": high},
        nan_to_null=True,
    ).with_columns(
        odds_ratio=pl.col("coef").exp(),
        or_low=pl.col("ci_low").exp(),
        or_high=pl.col("ci_high").exp(),
    )
    if not outcome.binary:
        classes = outcome.labels.gather(1 + places // coef.shape[1])
        table = table.insert_column(0, classes.alias("class"))
    return table


def _as_shown(fitted: Fitted) -> tuple[Floats, Floats | None]:
    """The estimate, per standard deviation if that was asked for."""
    estimate = fitted.estimate
    if not fitted.options.standardize:
        return estimate.coef, estimate.covariance
    centre, scale = z_scores(fitted.design, estimate.mean, estimate.sd, fitted.account.n)

    def standardized(rows: Floats) -> Floats:
        by_class = rows.reshape(-1, 1 + len(scale))
        intercept, slopes = by_class[:, 0], by_class[:, 1:]
        return np.column_stack([intercept + slopes @ centre, slopes * scale]).reshape(rows.shape)

    if estimate.covariance is None:
        return standardized(estimate.coef), None
    return standardized(estimate.coef), standardized(standardized(estimate.covariance).T)
