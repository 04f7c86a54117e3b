"""`LogisticRegression`."""

import math
import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import InputError
from oddsfit.estimators.arguments import parameters
from oddsfit.estimators.arguments.blocks import empty_like, is_partitioned
from oddsfit.estimators.arguments.inputs import new_features
from oddsfit.estimators.arguments.partitioned import PartitionedTraining, check_training
from oddsfit.estimators.arguments.training import Training
from oddsfit.estimators.base import LinearClassifier
from oddsfit.estimators.coefficients import (
    MOST_COEFFICIENTS,
    NO_OPTIMUM,
    PENALISED,
    CoefficientTable,
    count_coefficients,
    obstacle_to_table,
)
from oddsfit.estimators.convergence import warn_unless_optimal
from oddsfit.solvers import Accuracy, AnyProblem, Solution, solve

# A fit ends within 1e-6 of the least loss, so the same data give a loss this close to it.
_SAME_LOSS = 1e-5
_RULES = parameters.SHARED_RULES | {
    "C": parameters.POSITIVE,
    "l1_ratio": parameters.SHARE,
    "warm_start": parameters.FLAG,
}


class LogisticRegression(LinearClassifier):
    """scikit-learn's `LogisticRegression`, solved to the optimum on its defaults.

    It minimises `C * sum(weight * log-loss) + l1_ratio * |w|_1 + (1 - l1_ratio) * |w|^2 / 2`,
    with the intercept unpenalised, for any number of classes and for dense or sparse X.
    X may also be a Dask array or frame, or a memory map, larger than memory.

    Parameters
    ----------
    penalty : "l1", "l2", "elasticnet" or None
        The older spelling of `l1_ratio`. None is `C=np.inf`.
    C : float
        The inverse of the penalty's strength; `np.inf` for no penalty.
    l1_ratio : float
        0 for a ridge, 1 for a lasso, and between them an elastic net.
    tol : float
        The fit ends within 1e-6 of the optimal objective, relatively. Each factor of 10 by which
        `tol` is below 1e-4 tightens that by 100. A larger `tol` changes nothing.
    fit_intercept : bool
    class_weight : dict or "balanced"
    max_iter : int
        The most Newton iterations. A fit that runs out of them warns.
    warm_start : bool
        Start from the last fit.
    penalty_factor : array of shape (n_features,)
        Multiplies each column's penalty; 0 leaves a column unpenalised.
    lower_bounds, upper_bounds : float or array of shape (n_features,)
        Limits on the coefficients.
    solver, dual, intercept_scaling, random_state, verbose, n_jobs
        Accepted, and without effect: oddsfit chooses the method, which is deterministic.

    Attributes
    ----------
    classes_, coef_, intercept_, n_iter_, n_features_in_, feature_names_in_
        As in scikit-learn.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> round(LogisticRegression().fit(X, y).score(X, y), 3)
    0.958
    """

    def __init__(
        self,
        penalty: str | None = "deprecated",
        *,
        C: float = 1.0,
        l1_ratio: float | None = 0.0,
        dual: bool = False,
        tol: float = 1e-4,
        fit_intercept: bool = True,
        intercept_scaling: float = 1,
        class_weight: Any = None,
        random_state: Any = None,
        solver: str = "lbfgs",
        max_iter: int = 100,
        verbose: int = 0,
        warm_start: bool = False,
        n_jobs: int | None = None,
        penalty_factor: Any = None,
        lower_bounds: Any = None,
        upper_bounds: Any = None,
    ) -> None:
        self.penalty = penalty
        self.C = C
        self.l1_ratio = l1_ratio
        self.dual = dual
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.class_weight = class_weight
        self.random_state = random_state
        self.solver = solver
        self.max_iter = max_iter
        self.verbose = verbose
        self.warm_start = warm_start
        self.n_jobs = n_jobs
        self.penalty_factor = penalty_factor
        self.lower_bounds = lower_bounds
        self.upper_bounds = upper_bounds

    def fit(self, X: Any, y: Any, sample_weight: Any = None, offset: Any = None) -> Self:
        """Fit. `offset` is added to the scores: one a row, or (n, n_classes) beyond two classes."""
        parameters.check_parameters(self, _RULES)
        if self.penalty is None and self.C not in (1, np.inf):
            warnings.warn("Setting penalty=None will ignore the C parameter.", stacklevel=2)
        data = check_training(self, X, y, sample_weight, offset)
        problem = self._problem(data)
        obstacle = obstacle_to_table(problem)
        accuracy = parameters.accuracy(self.tol, self.max_iter)
        with data.locating_faults():
            solution = solve(
                problem, replace(accuracy, standard_errors=not obstacle), self._start(data)
            )
        data.store(self, solution.coef)
        self.n_iter_ = np.array([solution.iterations], np.int32)
        if not warn_unless_optimal(problem, solution, data.names):
            obstacle = obstacle if obstacle is PENALISED else NO_OPTIMUM
        self._table = obstacle or self._table_of(data, problem, solution)
        self._loss, self._pandas = solution.loss, hasattr(X, "iloc")
        return self

    def coefficients(
        self,
        X: Any = None,
        y: Any = None,
        sample_weight: Any = None,
        offset: Any = None,
        *,
        level: float = 0.95,
    ) -> Any:
        """With no penalty: term, coef, se, z, p, ci_low, ci_high, odds_ratio, or_low and or_high.

        The frame is pandas if X was, otherwise Polars. Beyond two classes it has a `class` column,
        and compares each class with the first. Whole sample weights are counts; other weights and
        `class_weight` get sandwich errors. A large fit (past about 300,000 x 30) needs the
        arguments of `fit` again.

        >>> X, y = [[0], [0], [0], [1], [1], [1]], [0, 0, 1, 0, 1, 1]
        >>> table = LogisticRegression(C=np.inf).fit(X, y).coefficients()
        >>> table["odds_ratio"].round(6).to_list(), table["p"].round(3).to_list()
        ([0.5, 4.0], [0.571, 0.423])
        """
        check_is_fitted(self, "_table")
        found = self._table
        if X is not None and found not in (PENALISED, NO_OPTIMUM):
            found = self._table_from(X, y, sample_weight, offset)
        if isinstance(found, str):
            raise InputError(found)
        return found.frame(self, level, self._pandas)

    def _table_from(self, X: Any, *others: Any) -> CoefficientTable:
        if is_partitioned(X):
            new_features(self, empty_like(X))
            if hasattr(X, "columns") and hasattr(self, "feature_names_in_"):
                X = X[self.feature_names_in_.tolist()]
        else:
            X = new_features(self, X)
        data = check_training(clone(self), X, *others)
        problem = self._problem(data)
        if (count := count_coefficients(problem)) > MOST_COEFFICIENTS:
            raise InputError(
                f"There are {count:,} coefficients, and standard errors stop at "
                f"{MOST_COEFFICIENTS:,}."
            )
        with data.locating_faults():
            solution = solve(problem, Accuracy(standard_errors=True), self._coef(data))
        if not math.isclose(solution.loss, self._loss, rel_tol=_SAME_LOSS):
            raise InputError(
                "These are not the data of the fit. Pass the same arguments as to fit."
            )
        return self._table_of(data, problem, solution)

    def _table_of(
        self, data: Training | PartitionedTraining, problem: AnyProblem, solution: Solution
    ) -> CoefficientTable:
        fractional = isinstance(data, PartitionedTraining) and data.fractional
        return CoefficientTable.of(problem, solution, bool(self.class_weight) or fractional)

    def _problem(self, data: Training | PartitionedTraining) -> AnyProblem:
        share = parameters.l1_share(self.penalty, self.l1_ratio)
        return data.problem(self, share).scaled(0.0 if self.penalty is None else 1 / float(self.C))

    def _start(self, data: Training | PartitionedTraining) -> Floats | None:
        return self._coef(data) if self.warm_start and hasattr(self, "coef_") else None

    def _coef(self, data: Training | PartitionedTraining) -> Floats | None:
        slopes = self._slopes()
        n_scores = 1 if len(data.classes) == 2 else len(data.classes)
        if slopes.shape != (n_scores, data.matrix.shape[1]):
            return None
        return np.column_stack([np.broadcast_to(self.intercept_, len(slopes)), slopes])
