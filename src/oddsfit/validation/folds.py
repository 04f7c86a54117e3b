"""Stratified, seeded splits. They deal out cases, so a row that counts for many can be shared."""

from collections.abc import Iterator

import numpy as np

from oddsfit.core.arrays import Indices
from oddsfit.core.errors import InputError

MAX_CASES = 10**9  # Where NumPy's hypergeometric sampler loses its precision.


def hold_out(codes: Indices, counts: Indices, share: float, seed: int) -> Indices:
    """How many of each row's `counts` to test on: `share` of every class, but never all or none.

    >>> codes = np.array([0] * 8 + [1] * 4)
    >>> np.bincount(codes, hold_out(codes, np.ones(12, int), 0.25, seed=0))
    array([2., 1.])
    """
    sizes = np.bincount(codes, counts)
    wanted = np.clip(np.round(sizes * share), 1, sizes - 1)
    return _draw(codes, counts, wanted.astype(np.int64), np.random.default_rng(seed))


def deal_folds(codes: Indices, counts: Indices, folds: int, seed: int) -> Iterator[Indices]:
    """For each fold, how many of each row's `counts` it holds out. Each case is held out once."""
    random, left = np.random.default_rng(seed), counts
    for remaining in range(folds, 0, -1):
        # Rounding the running total keeps the folds' sizes even, as well as each class's.
        running = np.cumsum(np.bincount(codes, left)) // remaining
        held = _draw(codes, left, np.diff(running, prepend=0).astype(np.int64), random)
        left = left - held
        yield held


def _draw(codes: Indices, counts: Indices, wanted: Indices, random: np.random.Generator) -> Indices:
    if counts.sum() >= MAX_CASES:
        raise InputError(f"Counts that sum to {MAX_CASES:,} or more cannot be split into folds.")
    drawn = np.zeros_like(counts)
    for code, size in enumerate(wanted):
        rows = np.flatnonzero(codes == code)
        drawn[rows] = random.multivariate_hypergeometric(counts[rows], size)
    return drawn
