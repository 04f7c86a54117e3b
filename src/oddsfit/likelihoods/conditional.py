"""The exact conditional likelihood of matched sets, by the recursion of Gail et al. (1981)."""

import math

import numpy as np

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.compiled import allocating_kernel


@allocating_kernel
def subset_moments(
    X: Floats, scores: Floats, starts: Indices, cases: Indices, means: Floats, spread: Floats
) -> float:
    """Draw `cases` rows of each stratum with chance proportional to exp(their total score).

    Returns the sum of the log normalisers, sets `means` to each stratum's expected total of X, and
    adds the totals' covariances to `spread`, unless that is empty. Each new row is either in the
    subset or not, so the moments are those of a mixture, and nothing overflows or cancels.
    """
    p, order, total = X.shape[1], len(spread), 0.0
    most = cases.max() + 1
    logs, mean, gap = np.empty(most), np.empty((most, p)), np.empty(p)
    second = np.empty((most, order, order))
    for stratum in range(len(cases)):
        m, first, size = cases[stratum], starts[stratum], starts[stratum + 1] - starts[stratum]
        logs[0], logs[1 : m + 1], mean[: m + 1], second[: m + 1] = 0.0, -np.inf, 0.0, 0.0
        for seen in range(size):
            row = first + seen
            for k in range(min(seen + 1, m), max(0, m - size + seen), -1):
                taken = logs[k - 1] + scores[row]
                lesser = math.exp(-abs(taken - logs[k]))
                share = (1.0 if taken > logs[k] else lesser) / (1 + lesser)
                both = lesser / (1 + lesser) ** 2
                logs[k] = max(taken, logs[k]) + math.log1p(lesser)
                for a in range(p):
                    gap[a] = mean[k - 1, a] + X[row, a] - mean[k, a]
                    mean[k, a] += share * gap[a]
                for a in range(order):
                    for b in range(order):
                        mixed = share * (second[k - 1, a, b] - second[k, a, b])
                        second[k, a, b] += mixed + both * gap[a] * gap[b]
        total += logs[m]
        for a in range(p):
            means[stratum, a] = mean[m, a]
        for a in range(order):
            for b in range(order):
                spread[a, b] += second[m, a, b]
    return total
