"""Gradient descent as the textbooks give it: from zero, at a fixed rate, in the data's own units.

theta -= learning_rate * X'(sigmoid(X theta) - y) / n
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import InputError, NonFiniteError
from oddsfit.core.records.history import History, kept_steps
from oddsfit.core.threads import workers
from oddsfit.solvers.problem import Problem
from oddsfit.solvers.textbook import walk

# A pass that takes less than this gains nothing from threads.
_SMALL_SECONDS = 3e-4
# Compiled code returns to Python about this often, so that Ctrl-C is heard.
_BURST_SECONDS = 0.05
# Enough to find the steepest direction to within the factor of 2 that a safe rate has to spare.
_POWER_STEPS = 15
# A batch's noise counts this many times in the safe rate, which keeps the loss's jitter near 0.02.
_NOISE_CAUTION = 10
# A step on all rows may raise the loss by rounding alone; an epoch of batches, by its noise.
_ROUNDING, _NOISE = 1e-10, 1.25


def is_rate(value: object) -> bool:
    """Whether this is a finite number above 0."""
    return isinstance(value, int | float | np.integer | np.floating) and bool(0 < value < np.inf)


def is_count(value: object) -> bool:
    """Whether this is a whole number above 0."""
    return isinstance(value, int | np.integer) and bool(value >= 1)


@dataclass(frozen=True)
class Schedule:
    """How to descend. With `batch_size`, `max_iter` and `tol` speak of passes over the rows."""

    learning_rate: float | Literal["auto"] = 0.01
    max_iter: int = 10_000
    tol: float = 1e-8  # stop when a step changes the mean loss by less
    batch_size: int | None = None

    def __post_init__(self) -> None:
        rate, batch = self.learning_rate, self.batch_size
        if rate != "auto" and not is_rate(rate):
            raise InputError(f'learning_rate must be a positive number or "auto", not {rate!r}.')
        if not is_count(self.max_iter):
            raise InputError(f"max_iter must be a whole number, 1 or more, not {self.max_iter!r}.")
        if self.tol != 0 and not is_rate(self.tol):
            raise InputError(f"tol must be a number, 0 or more, not {self.tol!r}.")
        if batch is not None and not is_count(batch):
            raise InputError(f"batch_size must be a whole number, 1 or more, not {batch!r}.")


@dataclass(frozen=True)
class Descent:
    """Where a descent ended, and how it got there."""

    coef: Floats  # (K, 1 + p), the intercept first
    loss: float  # summed over the rows, without the penalty
    iterations: int
    converged: bool  # stopped by `tol`, and not by `max_iter` or by overshooting
    learning_rate: float
    history: History
    complaint: str | None  # says that the rate is too large, and which to use


def descend(
    problem: Problem, schedule: Schedule = Schedule(), random: np.random.RandomState | None = None
) -> Descent:
    """Descend the mean loss of a problem. `random` shuffles the rows for batches.

    >>> from oddsfit.likelihoods import Binomial
    >>> from oddsfit.matrices import Dense
    >>> problem = Problem(Dense(np.array([[-1.0], [1.0]])), Binomial([0, 1]))
    >>> descend(problem, Schedule(learning_rate=0.1, max_iter=1)).coef
    array([[0.  , 0.05]])
    """
    matrix, likelihood, penalty = problem.matrix, problem.likelihood, problem.penalty
    if np.any(penalty.l1) or penalty.bounded:
        raise InputError("Gradient descent cannot keep to an L1 penalty or to bounds. Use L2.")
    n, p = matrix.shape
    batch = schedule.batch_size if schedule.batch_size and schedule.batch_size < n else None
    rate = schedule.learning_rate
    rate = safe_rate(problem, batch) if rate == "auto" else float(rate)
    total = float(likelihood.class_totals().sum())

    rates, l2 = np.zeros((2, likelihood.n_scores, 1 + p))
    rates[:, 0 if problem.intercept else 1 :] = rate
    l2[:, 1:] = penalty.l2 / total
    *_, order = matrix.workspace(likelihood.n_scores)
    walker = walk.at_zero(order, rates, l2, total, float(schedule.tol))
    kept = kept_steps(schedule.max_iter, rates.size)
    trail = walk.Trail(
        kept,
        np.empty(len(kept)),
        np.empty((len(kept), rates.size)),
        np.zeros(3, np.int64),
        np.full(3, np.nan),
        *((_NOISE, np.inf) if batch else (np.inf, _ROUNDING)),
    )
    state = _run(problem, walker, trail, batch, random)
    if np.isnan(trail.losses[0]):
        raise NonFiniteError

    slots, iterations, overshot = int(trail.marks[0]) + 1, *map(int, trail.marks[1:])
    weights = np.array(trail.theta[:slots].reshape((slots, *rates.shape), order=order))
    coef, loss = weights[-1].copy(), trail.loss[:slots].copy()
    step = np.minimum(kept[:slots], iterations)
    return Descent(
        coef,
        total * float(loss[-1] - np.sum(l2 * coef * coef) / 2),
        iterations,
        state == walk.SETTLED and not overshot,
        rate,
        History(step, loss, weights[:, 0] if len(coef) == 1 else weights),
        _complaint(rate, safe_rate(problem, batch), trail, batch) if overshot else None,
    )


def safe_rate(problem: Problem, batch: int | None = None) -> float:
    """1 / L, where L bounds the curvature of the mean loss: no step at this rate can raise it."""
    matrix, likelihood = problem.matrix, problem.likelihood
    total = likelihood.class_totals().sum()
    share = (1.0 if likelihood.weight is None else likelihood.weight) / total
    direction = np.random.default_rng(0).standard_normal((1, 1 + matrix.shape[1]))
    direction[:, 0] *= problem.intercept
    # The power method finds the largest eigenvalue of X'X / n.
    with np.errstate(all="ignore"):
        for _ in range(_POWER_STEPS):
            direction /= np.abs(direction).max() or 1
            direction /= np.linalg.norm(direction) or 1
            scores = matrix.scores(direction)
            direction = matrix.transposed(share * scores)
            direction[:, 0] *= problem.intercept
        steepest = np.sum(share * scores**2)
        if batch:
            mean, variance = matrix.moments(likelihood.weight)
            steepest += _NOISE_CAUTION * (problem.intercept + np.sum(mean**2 + variance)) / batch
    if not np.isfinite(steepest):
        raise NonFiniteError
    # A row's loss curves by at most 1/4 in its score, or by 1/2 in several (Böhning, 1992).
    bound = steepest / (4 if likelihood.n_scores == 1 else 2) + np.max(problem.penalty.l2) / total
    return float(1 / bound) if bound else 1.0


def _run(
    problem: Problem,
    walker: walk.Walker,
    trail: walk.Trail,
    batch: int | None,
    random: np.random.RandomState | None,
) -> int:
    data, steps = (problem.matrix, problem.likelihood), int(trail.kept[-1]) + 1
    seconds = problem.matrix.pass_seconds(problem.likelihood.n_scores)
    if batch or seconds > _SMALL_SECONDS:
        ground = (
            walk.ShuffledGround(*data, batch, random or np.random.RandomState(0))
            if batch
            else walk.LargeGround(*data)
        )
        with workers, np.errstate(all="ignore"):
            return walk.walk(ground, walker, trail, 0, steps)
    small, burst = walk.small_ground(*data), int(_BURST_SECONDS / seconds)
    for start in range(0, steps, burst):
        state = walk.compiled_walk(small, walker, trail, start, min(start + burst, steps))
        if state != walk.WALKING:
            break
    return state


def _complaint(rate: float, safe: float, trail: walk.Trail, batch: int | None) -> str:
    _, before, after = trail.losses
    return (
        f"The learning rate {rate:.3g} is too large for this data: "
        f"{'pass' if batch else 'step'} {trail.marks[2]} raised the loss from {before:.4g} to "
        f"{f'{after:.4g}' if np.isfinite(after) else 'infinity'}. "
        f"Use {min(safe, rate / 2):.2g} or less, or standardise the columns."
    )
