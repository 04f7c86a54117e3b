"""`LogisticRegressionCV`."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.metrics import get_scorer

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import InputError
from oddsfit.core.partitions.lazy import is_dask
from oddsfit.estimators.arguments import parameters
from oddsfit.estimators.arguments.partitioned import PartitionedTraining
from oddsfit.estimators.arguments.training import Training
from oddsfit.estimators.base import LinearClassifier
from oddsfit.estimators.convergence import warn_unless_optimal
from oddsfit.estimators.folds import Fold, PartitionedFold, split, split_partitions
from oddsfit.estimators.path import grid, walk
from oddsfit.solvers import solve

_RULES = parameters.SHARED_RULES | {
    "penalty": parameters.one_of("l1", "l2", "elasticnet", "deprecated"),
    "refit": parameters.FLAG,
    "one_standard_error": parameters.FLAG,
}


class LogisticRegressionCV(LinearClassifier):
    """`LogisticRegression` with C, and perhaps `l1_ratio`, chosen by cross-validation.

    Parameters
    ----------
    Cs : int or list of floats
        A count gives a grid derived from the data, from nearly no fit to nearly no penalty.
    l1_ratios : list of floats
        The L1 shares to try. The default is a ridge alone.
    cv : int, splitter or iterable of (train, test)
        Five stratified folds by default.
    scoring : str or callable
        By default C is chosen by log-loss, and `score` gives accuracy. A scorer serves for both.
    one_standard_error : bool
        Take the strongest penalty whose mean score is within a standard error of the best.
    refit : bool
        Fit all the rows at the chosen C. If False, average each fold's best fit.
    use_legacy_attributes : bool
        True gives scikit-learn 1.9's shapes, with dicts by class. False gives plain arrays.

    The other parameters are those of `LogisticRegression`.

    Attributes
    ----------
    C_, l1_ratio_, Cs_, l1_ratios_, scores_, coefs_paths_, n_iter_, classes_, coef_, intercept_
        As in scikit-learn.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> LogisticRegressionCV().fit(X, y).score(X, y) > 0.98
    True
    """

    def __init__(
        self,
        *,
        Cs: Any = 10,
        l1_ratios: Any = None,
        fit_intercept: bool = True,
        cv: Any = None,
        dual: bool = False,
        penalty: str = "deprecated",
        scoring: Any = None,
        solver: str = "lbfgs",
        tol: float = 1e-4,
        max_iter: int = 100,
        class_weight: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        refit: bool = True,
        intercept_scaling: float = 1.0,
        random_state: Any = None,
        use_legacy_attributes: bool = True,
        one_standard_error: bool = False,
        penalty_factor: Any = None,
        lower_bounds: Any = None,
        upper_bounds: Any = None,
    ) -> None:
        self.Cs = Cs
        self.l1_ratios = l1_ratios
        self.fit_intercept = fit_intercept
        self.cv = cv
        self.dual = dual
        self.penalty = penalty
        self.scoring = scoring
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.class_weight = class_weight
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.refit = refit
        self.intercept_scaling = intercept_scaling
        self.random_state = random_state
        self.use_legacy_attributes = use_legacy_attributes
        self.one_standard_error = one_standard_error
        self.penalty_factor = penalty_factor
        self.lower_bounds = lower_bounds
        self.upper_bounds = upper_bounds

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, offset: Any = None, groups: Any = None
    ) -> Self:
        """Fit. `groups` go to the splitter."""
        parameters.check_parameters(self, _RULES)
        if offset is not None and self.scoring not in (None, "neg_log_loss"):
            raise InputError("A scorer cannot see the offset. With an offset, leave scoring unset.")
        if self.one_standard_error and not self.refit:
            raise InputError("one_standard_error chooses one C for all folds. It needs refit=True.")
        shares = self._shares()
        data, folds = self._split(X, y, sample_weight, offset, groups)
        problems = [data.problem(self, share) for share in shares]
        accuracy = parameters.accuracy(self.tol, self.max_iter)
        with data.locating_faults():
            self.Cs_ = grid(self.Cs, problems)
            walks = [
                [
                    walk(fold.problem(problem), self.Cs_, accuracy, data.names)
                    for problem in problems
                ]
                for fold in folds
            ]
        # Each is indexed by fold, L1 share and C.
        paths = np.array([[[step.coef for step in path] for path in fold] for fold in walks])
        steps = np.array([[[step.iterations for step in path] for path in fold] for fold in walks])
        scores = np.array(
            [
                [self._score(fold, path) for path in own]
                for fold, own in zip(folds, paths, strict=True)
            ]
        )
        if self.refit:
            share, step = self._choose(scores)
            problem = problems[share].scaled(1 / self.Cs_[step])
            solution = solve(problem, accuracy, paths[:, share, step].mean(axis=0))
            warn_unless_optimal(problem, solution, data.names)
            coef = solution.coef
        else:
            share, step = np.transpose([self._choose(own[None]) for own in scores])
            coef = paths[np.arange(len(folds)), share, step].mean(axis=0)
        data.store(self, coef)
        self.C_: Any = float(self.Cs_[step].mean())
        self.l1_ratio_: Any = float(shares[share].mean())
        self.l1_ratios_ = np.array([None] if self.l1_ratios is None else self.l1_ratios)
        self.coefs_paths_: Any = np.roll(paths, -1, -1) if self.fit_intercept else paths[..., 1:]
        self.scores_: Any = scores
        self.n_iter_: Any = steps.astype(np.int32)
        if self.use_legacy_attributes:
            self._shape_as_legacy()
        return self

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The score under `scoring`; accuracy by default."""
        if self.scoring is None:
            return super().score(X, y, sample_weight)
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return float(get_scorer(self.scoring)(self, X, y, **weights))

    def _split(
        self, X: Any, y: Any, weight: Any, offset: Any, groups: Any
    ) -> tuple[Training | PartitionedTraining, Sequence[Fold | PartitionedFold]]:
        # Folds copy nothing, so a memory map of any size can have them all.
        if not is_dask(X):
            whole = Training.check(self, X, y, weight, offset)
            return whole, split(whole, self.cv, groups)
        if self.scoring not in (None, "neg_log_loss"):
            raise InputError("A scorer needs all the rows at once. With Dask, leave scoring unset.")
        data = PartitionedTraining.check(self, X, y, weight, offset)
        return data, split_partitions(data, self.cv, groups)

    def _shares(self) -> Floats:
        ratios: Any = [None] if self.l1_ratios is None else self.l1_ratios
        if np.ndim(ratios) != 1 or not len(ratios) or not all(map(parameters.SHARE[0], ratios)):
            raise InputError(f"l1_ratios must be a list of numbers from 0 to 1. Got {ratios!r}.")
        return np.array([parameters.l1_share(self.penalty, ratio) for ratio in ratios], np.float64)

    def _score(self, fold: Fold | PartitionedFold, path: Floats) -> Floats:
        if isinstance(fold, PartitionedFold) or self.scoring in (None, "neg_log_loss"):
            return fold.log_likelihoods(path)
        return fold.scores(path, get_scorer(self.scoring))

    def _choose(self, scores: Floats) -> tuple[Any, Any]:
        """The L1 share and the C, as indices, from scores (folds, shares, Cs)."""
        mean = scores.mean(axis=0)
        if np.isnan(mean).all():
            raise InputError("No value of C has a score in every fold. Use other folds or scoring.")
        step, share = np.unravel_index(np.nanargmax(mean.T), mean.T.shape)
        if self.one_standard_error and len(scores) > 1:
            error = scores[:, share, step].std(ddof=1) / np.sqrt(len(scores))
            step = np.where(mean[share] >= mean[share, step] - error, self.Cs_, np.inf).argmin()
        return share, step

    def _shape_as_legacy(self) -> None:
        labels = self.classes_[-len(self.coef_) :]

        def by_c(values: Floats) -> Floats:
            return values[:, 0] if self.l1_ratios is None else values.swapaxes(1, 2)

        paths, scores = by_c(self.coefs_paths_), by_c(self.scores_)
        self.coefs_paths_ = {label: paths[..., k, :] for k, label in enumerate(labels)}
        self.scores_ = dict.fromkeys(labels, scores)
        self.n_iter_ = by_c(self.n_iter_)[None]
        self.C_ = np.full(len(labels), self.C_)
        self.l1_ratio_ = np.full(len(labels), None if self.l1_ratios is None else self.l1_ratio_)
