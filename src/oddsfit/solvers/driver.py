"""From a Problem to its Solution: coordinates, a start, and the accuracy to ask for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.core.threads import workers
from oddsfit.matrices import MatrixLoss
from oddsfit.solvers.choice import hessian_is_cheap
from oddsfit.solvers.newton import Newton
from oddsfit.solvers.problem import Accuracy, Penalty, Problem, Solution
from oddsfit.solvers.terms import Terms
from oddsfit.solvers.working_set import WorkingSet

# Up to this many entries times scores, full precision costs a millisecond or so more.
_SMALL = 2**19
# Coefficients are good to the root of the gap.
_FULL_PRECISION = 1e-20
# A first fit on this share of the rows takes the steps far from the optimum at little cost,
_PILOT_SHARE = 1 / 16
# provided that it has this many rows for each parameter, and that a pass takes this long.
_PILOT_ROWS, _PILOT_SECONDS = 25, 5e-4
# A class with no weight starts so improbable that it has no say in the fit.
_ABSENT_CLASS = 1e-60
_DEFAULT = Accuracy()


def _null_start(problem: Problem) -> Floats:
    """Zero slopes, and intercepts that give each class its share."""
    likelihood = problem.likelihood
    coef = np.zeros((likelihood.n_scores, 1 + problem.matrix.shape[1]))
    if problem.intercept:
        totals = likelihood.class_totals()
        logs = np.log(np.maximum(totals, _ABSENT_CLASS * totals.sum()))
        coef[:, 0] = logs[1] - logs[0] if len(coef) == 1 else logs
        if likelihood.offset is not None:
            coef[:, 0] -= np.average(likelihood.offset, axis=-1, weights=likelihood.weight)
    return coef


def _pilot_start(loss: MatrixLoss, terms: Terms, start: Floats) -> Floats:
    """A fit to a sample, taken no further than the sample's own noise."""
    rows = _PILOT_SHARE * loss.rows
    if loss.pass_seconds < _PILOT_SECONDS or rows < _PILOT_ROWS * len(start):
        return start
    sample = loss.sample(_PILOT_SHARE)
    noise = Accuracy(gap=len(start) / rows, max_iter=8)
    solution = Newton(sample, start).run(terms, noise, certify=False)
    loss.passes += (1 + sample.passes) * _PILOT_SHARE
    return solution.coef if solution.converged else start


class _Fitter:
    """Solves one problem under one penalty after another, each from the last one's answer."""

    def __init__(self, problem: Problem, accuracy: Accuracy, start: Floats | None) -> None:
        matrix = problem.matrix.centred() if problem.intercept else problem.matrix
        self._problem = problem
        self._shift = matrix.centre - problem.matrix.centre
        self._loss = MatrixLoss(matrix, problem.likelihood)
        if matrix.entries * problem.likelihood.n_scores <= _SMALL:
            accuracy = Accuracy(_FULL_PRECISION, accuracy.standard_errors, accuracy.max_iter)
        self._accuracy, self._start = accuracy, start
        self._solver: Newton | WorkingSet | None = None

    def fit(self, penalty: Penalty) -> Solution:
        terms = Terms.spell_out(penalty, self._loss.shape, self._problem.intercept)
        # Overflow and NaN are found by what they do to the loss, and reported once.
        with workers, np.errstate(all="ignore"):
            self._solver = self._solver or self._begin(terms)
            solution = self._solver.run(terms, self._accuracy)
        coef = terms.balanced(solution.coef).reshape(terms.shape).copy()
        intercept = coef[:, 0] - coef[:, 1:] @ self._shift
        coef[:, 0] = intercept - intercept.mean() if len(coef) > 1 else intercept
        return replace(solution, coef=coef)

    def _begin(self, terms: Terms) -> Newton | WorkingSet:
        if self._start is None:
            start = _null_start(self._problem)
        else:
            start = np.array(self._start, np.float64)
            start[:, 0] += start[:, 1:] @ self._shift
        start = terms.balanced(start.ravel().clip(terms.lower, terms.upper))
        if not terms.smooth and terms.l1.any() and not hessian_is_cheap(self._loss):
            return WorkingSet(self._loss, start)
        if self._start is None:
            start = _pilot_start(self._loss, terms, start)
        return Newton(self._loss, start)


def solve(problem: Problem, accuracy: Accuracy = _DEFAULT, start: Floats | None = None) -> Solution:
    """Minimise a problem, from the coefficients `start` if they are given.

    >>> from oddsfit.likelihoods import Binomial
    >>> from oddsfit.matrices import Dense
    >>> X = np.array([[0.0], [0], [0], [1], [1], [1]])
    >>> np.exp(solve(Problem(Dense(X), Binomial([0, 0, 1, 0, 1, 1]))).coef).round(6)
    array([[0.5, 4. ]])
    """
    return _Fitter(problem, accuracy, start).fit(problem.penalty)


def solve_path(
    problem: Problem,
    strengths: Iterable[float],
    accuracy: Accuracy = _DEFAULT,
    start: Floats | None = None,
) -> Iterator[Solution]:
    """Solve with the penalty scaled by each strength in turn. Strongest first is fastest."""
    fitter = _Fitter(problem, accuracy, start)
    return (fitter.fit(problem.penalty.scaled(strength)) for strength in strengths)
