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


@allocating_kernel
def inclusion(scores: Floats, starts: Indices, cases: Indices, out: Floats) -> None:
    """Each row's chance of being among the `cases` drawn from its stratum.

    Going back through the same recursion, `left[k]` is the chance that k are still to be drawn.
    """
    for stratum in range(len(cases)):
        m, first, size = cases[stratum], starts[stratum], starts[stratum + 1] - starts[stratum]
        logs = np.full((size + 1, m + 1), -np.inf)
        logs[:, 0] = 0.0
        for seen in range(size):
            for k in range(1, min(seen + 1, m) + 1):
                taken = logs[seen, k - 1] + scores[first + seen]
                logs[seen + 1, k] = np.logaddexp(logs[seen, k], taken)
        left = np.zeros(m + 1)
        left[m] = 1.0
        for seen in range(size - 1, -1, -1):
            out[first + seen] = 0.0
            for k in range(1, min(seen + 1, m) + 1):
                taken = logs[seen, k - 1] + scores[first + seen]
                drawn = left[k] * math.exp(taken - logs[seen + 1, k])
                left[k] -= drawn
                left[k - 1] += drawn
                out[first + seen] += drawn


def within_strata(scores: Floats, strata: Indices, events: Indices | None = None) -> Floats:
    """Each row's probability of being an event, given each stratum's number of them, or one.

    >>> within_strata(np.log([1.0, 5, 3]), np.array([0, 1, 0]))
    array([0.25, 1.  , 0.75])
    """
    sizes, order = np.bincount(strata), np.argsort(strata, kind="stable")
    cases = np.ones(len(sizes), np.int64) if events is None else events.astype(np.int64)
    chances, out = np.empty((2, len(scores)))
    inclusion(scores[order], np.append(0, np.cumsum(sizes)), cases, chances)
    out[order] = chances.clip(0, 1)
    return np.asarray(out)
