"""Splits and resamples that keep groups of rows whole. Groups are numbered from zero."""

import numpy as np

from oddsfit.core.arrays import Floats, Indices, Mask


def _ranked(totals: Floats, random: np.random.Generator) -> Indices:
    """The groups, those with most of the rarest class first. Equal ones come in random order."""
    commonest_first = np.argsort(-np.count_nonzero(totals, axis=0), kind="stable")
    return np.lexsort([random.random(len(totals)), *-totals.T[commonest_first]])


def group_folds(totals: Floats, folds: int, seed: int) -> Indices:
    """Each group's fold, from its cases of each class. Like groups are dealt one to a fold.

    >>> totals = np.array([[3, 0], [3, 0], [2, 1], [2, 1]])
    >>> np.bincount(group_folds(totals, 2, seed=0), totals[:, 1])
    array([1., 1.])
    """
    random, fold = np.random.default_rng(seed), np.empty(len(totals), np.intp)
    runs = np.tile(np.arange(folds), (-(-len(totals) // folds), 1))
    fold[_ranked(totals, random)] = random.permuted(runs, axis=1).ravel()[: len(totals)]
    return fold


def hold_out_groups(totals: Floats, share: float, seed: int) -> Mask:
    """Which groups to test on: `share` of them, evenly through like ones, never all or none."""
    random, count = np.random.default_rng(seed), len(totals)
    wanted, held = int(np.clip(round(share * count), 1, count - 1)), np.zeros(count, bool)
    places = (np.arange(wanted) * count + random.integers(count)) // wanted
    held[_ranked(totals, random)[places]] = True
    return held


def resample(groups: Indices, random: np.random.Generator) -> tuple[Indices, Indices]:
    """The rows of as many groups, drawn with replacement; and which copy of its group each is."""
    count = groups.max() + 1
    times = np.bincount(random.integers(count, size=count), minlength=count)[groups]
    rows = np.repeat(np.arange(len(groups)), times)
    return rows, np.arange(len(rows)) - np.repeat(np.cumsum(times) - times, times)
