"""The loop of plain descent, written once: compiled for small data, and run by Python for large.

On small data a step takes less time than one call from Python. On large data Python's share is
nothing, and the pass needs the threads that only Python can hand out.
"""

from typing import Literal, NamedTuple, Protocol

import numpy as np

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.compiled import compiled_methods, frozen, kernel
from oddsfit.likelihoods import Likelihood
from oddsfit.likelihoods.kernels import Rows
from oddsfit.matrices import Matrix
from oddsfit.matrices.kernels.sweep import Storage, sweep

WALKING, SETTLED, BLOWN_UP = range(3)

# A loss this large is on its way to overflow, and is not coming back.
_HOPELESS = 1e100
# Shuffled rows are copied about this many entries at a time, so X is never copied whole.
_SHUFFLED_ENTRIES = 2**18


class Walker(NamedTuple):
    """The state of a descent. Flat arrays are in the memory order of `coef`."""

    coef: Floats  # (K, 1 + p), a read-only view of theta
    gradient: Floats  # (K, 1 + p), a view of pull
    theta: Floats
    pull: Floats  # X' residual, summed over rows; zero between steps
    rate: Floats  # zero for an intercept that is not fitted
    l2: Floats  # on the mean loss
    total: float  # the rows' weight
    tol: float


class Trail(NamedTuple):
    """What a descent remembers. Each step overwrites the current slot; a kept step moves on."""

    kept: Indices
    loss: Floats
    theta: Floats
    marks: Indices  # the current slot; the last good step; the first step that overshot, or 0
    losses: Floats  # at the last good step; before the overshoot; after it
    worst: float  # a step overshoots if it ends above this share of the first loss,
    rise: float  # or if it adds this share of the first loss


@compiled_methods
class Ground(Protocol):
    """The data as the loop sees it."""

    def survey(self, walker: Walker) -> float:
        """The summed loss where the walker stands."""

    def advance(self, walker: Walker) -> None:
        """Move on from the place just surveyed."""


@kernel
def _step(walker: Walker, weight: float) -> None:
    """theta -= rate * (X' residual / n + l2 * theta)"""
    theta, pull, share = walker.theta, walker.pull, 1 / weight
    for j in range(len(theta)):
        theta[j] -= walker.rate[j] * (pull[j] * share + walker.l2[j] * theta[j])
        pull[j] = 0.0


@kernel
def _record(walker: Walker, trail: Trail, step: int, summed: float) -> int:
    """Remember this step, and say whether the walk goes on."""
    theta, marks, losses = walker.theta, trail.marks, trail.losses
    loss, before = summed / walker.total, losses[0]
    for j in range(len(theta)):
        loss += walker.l2[j] * theta[j] * theta[j] / 2
    if step and not marks[2]:
        first = trail.loss[0]
        if not (loss <= trail.worst * first and loss - before <= trail.rise * first):
            marks[2], losses[1], losses[2] = step, before, loss
    if not loss < _HOPELESS:
        return BLOWN_UP
    if step > trail.kept[marks[0]]:
        marks[0] += 1
    slot = marks[0]
    marks[1], losses[0], trail.loss[slot] = step, loss, loss
    for j in range(len(theta)):
        trail.theta[slot, j] = theta[j]
    return SETTLED if step and abs(loss - before) < walker.tol else WALKING


def walk(ground: Ground, walker: Walker, trail: Trail, start: int, stop: int) -> int:
    """Take the steps from `start` to before `stop`, where step 0 only looks around."""
    for step in range(start, stop):
        if step:
            ground.advance(walker)
        state = _record(walker, trail, step, ground.survey(walker))
        if state != WALKING:
            return state
    return WALKING


compiled_walk = kernel(walk)


class SmallGround(NamedTuple):
    """All the rows at each step, without leaving compiled code."""

    storage: Storage
    rows: Rows
    n: int
    scratch: Floats

    def survey(self, walker: Walker) -> float:
        return sweep(
            self.storage, self.rows, walker.coef, 0, self.n, self.scratch, walker.gradient
        )[0]

    def advance(self, walker: Walker) -> None:
        _step(walker, walker.total)


def small_ground(matrix: Matrix, likelihood: Likelihood) -> SmallGround:
    """The arguments of a pass, gathered once."""
    storage, scratch, _ = matrix.workspace(likelihood.n_scores)
    return SmallGround(storage, _rows(likelihood), matrix.shape[0], scratch)


class LargeGround:
    """All the rows at each step, on all threads."""

    def __init__(self, matrix: Matrix, likelihood: Likelihood) -> None:
        self.matrix, self.likelihood, self._rows = matrix, likelihood, _rows(likelihood)

    def survey(self, walker: Walker) -> float:
        loss, walker.gradient[:], _ = self.matrix.sweep(self._rows, walker.coef)
        return loss

    def advance(self, walker: Walker) -> None:
        _step(walker, walker.total)


class ShuffledGround(LargeGround):
    """One advance is an epoch: the rows in a new order, and a step for each batch of them."""

    def __init__(
        self, matrix: Matrix, likelihood: Likelihood, batch: int, random: np.random.RandomState
    ) -> None:
        super().__init__(matrix, likelihood)
        self._batch, self._random = batch, random

    def advance(self, walker: Walker) -> None:
        n, batch = self.matrix.shape[0], self._batch
        order = self._random.permutation(n)
        run = batch * max(1, _SHUFFLED_ENTRIES * n // (n + self.matrix.entries) // batch)
        walker.pull[:] = 0
        for start in range(0, n, run):
            rows = order[start : start + run]
            part = small_ground(self.matrix.take_rows(rows), self.likelihood.take(rows))
            _step_by_batches(part, walker, batch, walker.total / n)


@kernel
def _step_by_batches(part: SmallGround, walker: Walker, batch: int, row_weight: float) -> None:
    for start in range(0, part.n, batch):
        stop = start + batch if start + batch < part.n else part.n
        sweep(part.storage, part.rows, walker.coef, start, stop, part.scratch, walker.gradient)
        _step(walker, row_weight * (stop - start))


def _rows(likelihood: Likelihood) -> Rows:
    rows: Rows = likelihood.residuals(np.empty((0, 0)))  # Descent has no use for past scores.
    return rows


def at_zero(order: Literal["C", "F"], rate: Floats, l2: Floats, total: float, tol: float) -> Walker:
    """A walker with all weights zero, from a rate and a penalty for each, (K, 1 + p)."""
    coef, gradient = np.zeros(rate.shape, order=order), np.zeros(rate.shape, order=order)
    theta, pull, rate, l2 = (array.ravel(order) for array in (coef, gradient, rate, l2))
    return Walker(frozen(coef), gradient, theta, pull, rate, l2, total, tol)
