"""The pass over X, written once for every storage and likelihood."""

from typing import Protocol

import numpy as np

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.compiled import compiled_methods, kernel, subroutine
from oddsfit.core.simd import WIDTH, load, splat, store, total
from oddsfit.likelihoods.kernels import Rows


@compiled_methods
class Storage(Protocol):
    """A matrix as a kernel sees it: a block of `count` rows from row `first` at a time."""

    def forward(self, coef: Floats, scores: Floats, first: int, count: int) -> None:
        """Add X coef to the scores (K, block). The intercept, coef[:, 0], is in them already."""

    def backward(self, residual: Floats, gradient: Floats, first: int, count: int) -> None:
        """Add X' residual to gradient[:, 1:]."""


@subroutine
def _score_block(storage: Storage, coef: Floats, scores: Floats, first: int, count: int) -> None:
    classes, block = scores.shape
    for k in range(classes):
        for at in range(0, count, WIDTH):
            store(scores, k * block + at, WIDTH, splat(coef[k, 0]))
    storage.forward(coef, scores, first, count)


@subroutine
def _gather_block(
    storage: Storage, residual: Floats, gradient: Floats, first: int, count: int
) -> None:
    classes, block = residual.shape
    for k in range(classes):
        intercept = splat(0.0)
        for at in range(0, count, WIDTH):
            intercept += load(residual, k * block + at, WIDTH)
        gradient[k, 0] += total(intercept)
    storage.backward(residual, gradient, first, count)


@kernel
def sweep(
    storage: Storage,
    rows: Rows,
    coef: Floats,
    start: int,
    stop: int,
    scores: Floats,
    gradient: Floats,
) -> tuple[float, float]:
    """Add X' rows.respond(X coef) over rows start to stop to `gradient`; give loss and drift.

    `scores` is scratch space. A block is read from memory once, and used again from cache.
    """
    block = scores.shape[1]
    loss = drift = 0.0
    for first in range(start, stop, block):
        count = block if first + block < stop else stop - first
        _score_block(storage, coef, scores, first, count)
        block_loss, block_drift = rows.respond(scores, first, count)
        _gather_block(storage, scores, gradient, first, count)
        loss += block_loss
        drift = block_drift if block_drift > drift else drift
    return loss, drift


@kernel
def multiply(
    storage: Storage, coef: Floats, start: int, stop: int, scores: Floats, out: Floats
) -> None:
    """out[:, start:stop] = (X coef)'."""
    classes, block = scores.shape
    for first in range(start, stop, block):
        count = block if first + block < stop else stop - first
        _score_block(storage, coef, scores, first, count)
        for k in range(classes):
            for at in range(0, count, WIDTH):
                score = load(scores, k * block + at, WIDTH)
                store(out, k * out.shape[1] + first + at, count - at, score)


@kernel
def multiply_transposed(
    storage: Storage, residual: Floats, start: int, stop: int, scores: Floats, out: Floats
) -> None:
    """out += residual[:, start:stop] X."""
    classes, block = scores.shape
    for first in range(start, stop, block):
        count = block if first + block < stop else stop - first
        for k in range(classes):
            for at in range(0, count, WIDTH):
                value = load(residual, k * residual.shape[1] + first + at, count - at)
                store(scores, k * block + at, WIDTH, value)
        _gather_block(storage, scores, out, first, count)


@kernel
def draw_rows(
    importance: Floats, rate: float, least: float, start: int, stop: int, rows: Indices
) -> int:
    """Draw rows with the chance rate * importance, or `least` if more; say how many were drawn.

    The draw is a fixed hash of the row number: the same input gives the same answer.
    """
    drawn = np.uint64(0)
    for row in range(np.uint64(start), np.uint64(stop)):
        mixed = (row + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
        uniform = np.int64(mixed >> np.uint64(11)) * 2.0**-53
        rows[drawn] = row
        drawn += np.uint64(
            ((uniform < rate * importance[row]) | (uniform < least)) & (importance[row] > 0)
        )
    return int(drawn)
