"""Standard errors that do not trust the model's variance (Huber, 1967; White, 1980).

The small-sample factors are those of R's sandwich package (Zeileis, Köll and Graham, 2020).
"""

from typing import Literal

import numpy as np

from oddsfit.core.arrays import Floats, Indices
from oddsfit.inference.influence import influence
from oddsfit.inference.maximum import Maximum
from oddsfit.losses.identified import BaselineLoss

Kind = Literal["HC0", "HC1", "HC3"]

# Entries of the rows' gradients that are held at a time.
_RUN_ENTRIES = 2**19


def sandwich(
    maximum: Maximum,
    kind: Kind = "HC0",
    clusters: Indices | None = None,
    copies: Floats | None = None,
    *,
    rows: int,
) -> Floats:
    """The covariance of the flat coefficients, from a fit to so many `rows`.

    Args:
        kind: HC1 multiplies by n / (n - k), or with clusters (n - 1) / (n - k). HC3 divides each
            row's gradient by 1 - leverage; it needs two classes and no clusters.
        clusters: Each row's, numbered from zero. G of them multiply the variance by G / (G - 1).
        copies: The cases that each row stands for, if its weight is a count. Any other weight is
            taken as a sampling weight, or as the trials of one group.
    """
    n, k = rows if copies is None else copies.sum(), len(maximum.parameters)
    if clusters is None:
        scale = np.ones(rows) if copies is None else 1 / copies
        if kind == "HC3":
            scale /= (1 - influence(maximum, 1.0 if copies is None else copies).leverage) ** 2
        meat = outer_products(maximum, scale) * (n / (n - k) if kind == "HC1" else 1)
    else:
        count = clusters.max() + 1
        meat = _of_clusters(maximum, clusters) * count / (count - 1)
        meat *= (n - 1) / (n - k) if kind == "HC1" else 1
    return maximum.covariance(maximum.inverse @ meat @ maximum.inverse)


def _runs(rows: Indices, width: int) -> list[Indices]:
    run = 1 + _RUN_ENTRIES // width
    return np.split(rows, range(run, len(rows), run))


def outer_products(maximum: Maximum, scale: Floats) -> Floats:
    """The sum over the rows of each one's gradient times itself, times its scale."""
    loss, k = maximum.loss, len(maximum.parameters)
    if isinstance(loss, BaselineLoss) and loss.coef_shape[0] == 1:  # Indicators stay sparse.
        return loss.matrix.gram(loss.residuals(maximum.parameters)[0] ** 2 * scale)[-k:, -k:]
    gradients, meat = loss.row_gradients(maximum.parameters), np.zeros((k, k))
    for rows in _runs(np.arange(len(scale)), k):
        scaled = gradients(rows) * np.sqrt(scale[rows, None])
        meat += scaled.T @ scaled
    return meat


def _of_clusters(maximum: Maximum, clusters: Indices) -> Floats:
    gradients, k = maximum.loss.row_gradients(maximum.parameters), len(maximum.parameters)
    meat, unfinished, last = np.zeros((k, k)), np.zeros((1, k)), -1
    for rows in _runs(np.argsort(clusters, kind="stable"), k):
        # A cluster can span two runs, so each run's last total is carried into the next.
        starts = np.flatnonzero(np.diff(clusters[rows], prepend=[last - 1, last]))
        totals = np.add.reduceat(np.vstack([unfinished, gradients(rows)]), starts)
        meat += totals[:-1].T @ totals[:-1]
        unfinished, last = totals[-1:], clusters[rows[-1]]
    return meat + unfinished.T @ unfinished
