"""How strongly one column goes with the classes. Larger is stronger, and no score has a unit.

Each score allows for the number of levels, so that a column of many does not win by chance.
"""

import numpy as np

from oddsfit.core.arrays import Floats, Indices

BINS = 10  # Deciles: fine enough to see a curve.
ROWS_A_BIN = 20  # In fewer, the counts are too small for a chi-squared test.


def quantile_bins(values: Floats, weights: Floats) -> Indices:
    """Bins of about equal weight. Equal values share one, and a few values each get their own."""
    distinct, place = np.unique(values, return_inverse=True)
    bins = int(np.clip(weights.sum() // ROWS_A_BIN, 2, BINS))
    if len(distinct) <= bins:
        return place
    mass = np.bincount(place, weights)
    middle = (mass.cumsum() - mass / 2) / mass.sum()
    return np.asarray(middle[place] * bins, dtype=np.intp)


def contingency(levels: Indices, codes: Indices, weights: Floats) -> Floats:
    """The weight of each level (a row) in each class (a column), without empty ones."""
    classes = int(codes.max()) + 1
    cells = np.bincount(levels * classes + codes, weights, (int(levels.max()) + 1) * classes)
    table = cells.reshape(-1, classes).astype(float)
    return table[table.any(axis=1)][:, table.any(axis=0)]


def _expected(table: Floats) -> tuple[Floats, int]:
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    return np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum(), freedom


def _pearson(table: Floats) -> tuple[float, int]:
    expected, freedom = _expected(table)
    return float(((table - expected) ** 2 / expected).sum()), freedom


def number_correlation(values: Floats, codes: Indices, weights: Floats) -> float:
    """The squared correlation with the class (beyond two, the correlation ratio), less chance."""
    centred, mass = values - np.average(values, weights=weights), np.bincount(codes, weights)
    if values.min() == values.max():
        return -np.inf
    between = (np.bincount(codes, weights * centred) ** 2 / np.where(mass, mass, 1)).sum()
    return float(between / (weights @ centred**2) - (len(mass) - 1) / mass.sum())


def level_correlation(table: Floats) -> float:
    """The same for levels: the squared phi coefficient, less chance (Bergsma, 2013)."""
    statistic, freedom = _pearson(table)
    return float((statistic - freedom) / table.sum()) if freedom else -np.inf


def chi2(table: Floats) -> float:
    """Minus the log of the p-value of Pearson's test of independence."""
    from scipy.special import chdtrc, gammaln

    statistic, freedom = _pearson(table)
    if not freedom:
        return -np.inf
    if (p := chdtrc(freedom, statistic)) > np.finfo(float).tiny:
        return float(-np.log(p))
    # Where p underflows, the first convergent of the tail's continued fraction keeps the order.
    a, x = freedom / 2, statistic / 2
    return float(x - a * np.log(x) + gammaln(a) + np.log(x + 1 - a))


def mutual_information(table: Floats) -> float:
    """In nats, less Akaike's allowance for chance: the degrees of freedom over the rows."""
    expected, freedom = _expected(table)
    seen = table > 0
    information = table[seen] @ np.log(table[seen] / expected[seen])
    return float((information - freedom) / table.sum()) if freedom else -np.inf
