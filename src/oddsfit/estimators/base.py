"""Prediction from fitted coefficients, shared by every classifier."""

import copy
import math
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_expit, log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from oddsfit.core.arrays import Floats
from oddsfit.estimators.arguments.blocks import accuracy, by_blocks, is_partitioned
from oddsfit.estimators.arguments.inputs import new_features, non_finite, offsets
from oddsfit.likelihoods import probabilities
from oddsfit.matrices import as_matrix

# Up to this many entries, NumPy's product is done before threads could start.
_FEW = 2**17
# Brings any finite X down to where its products cannot overflow.
_SHRINK = 2.0**-600


class LinearClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Scores X @ coef_.T + intercept_, through the sigmoid or the softmax.

    A frame's columns are matched by name. `offset` is added to the scores, and is zero if left out.
    For a Dask array or frame, predictions are a lazy Dask array.
    """

    coef_: Any
    intercept_: NDArray[Any]
    classes_: NDArray[Any]

    def decision_function(self, X: Any, offset: Any = None) -> Any:
        """The log-odds of `classes_[1]`, or with more classes a score for each."""
        if is_partitioned(X):
            return by_blocks(self._frozen().decision_function, X, offset)
        scores, dtype = self._scores(X, offset)
        return (scores[0] if len(scores) == 1 else scores.T).astype(dtype, copy=False)

    def predict(self, X: Any, offset: Any = None) -> Any:
        """The likeliest class."""
        if is_partitioned(X):
            return by_blocks(self._frozen().predict, X, offset)
        scores, _ = self._scores(X, offset)
        return self.classes_.take(
            self._is_event(scores[0]) if len(scores) == 1 else scores.argmax(0)
        )

    def predict_proba(self, X: Any, offset: Any = None) -> Any:
        """Each class's probability, in the order of `classes_`."""
        if is_partitioned(X):
            return by_blocks(self._frozen().predict_proba, X, offset)
        scores, dtype = self._scores(X, offset)
        return probabilities(scores).astype(dtype, copy=False)

    def predict_log_proba(self, X: Any, offset: Any = None) -> Any:
        """The logarithm of each class's probability, exact even where that underflows."""
        if is_partitioned(X):
            return by_blocks(self._frozen().predict_log_proba, X, offset)
        scores, dtype = self._scores(X, offset)
        logs = log_expit([-scores[0], scores[0]]) if len(scores) == 1 else log_softmax(scores, 0)
        return np.asarray(logs.T, dtype)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows that are predicted rightly."""
        if is_partitioned(X):
            return accuracy(self.predict, X, y, sample_weight)
        return float(super().score(X, y, sample_weight))

    def sparsify(self) -> Self:
        """Store `coef_` as a sparse matrix."""
        check_is_fitted(self)
        self.coef_ = sparse.csr_matrix(self.coef_)
        return self

    def densify(self) -> Self:
        """Store `coef_` as an array."""
        check_is_fitted(self)
        self.coef_ = self._slopes()
        return self

    def _frozen(self) -> Self:
        """A lazy prediction must not follow a later fit."""
        return copy.copy(self)

    def _is_event(self, score: Floats) -> NDArray[np.bool_]:
        return score > 0

    def _slopes(self) -> NDArray[Any]:
        coef = self.coef_
        if type(coef) is np.ndarray:
            return coef
        return np.asarray(coef.toarray() if sparse.issparse(coef) else coef)

    def _scores(self, X: Any, offset: Any) -> tuple[Floats, np.dtype[Any]]:
        """Scores (K, n) in double precision, and the precision in which to answer."""
        if not hasattr(self, "coef_"):
            check_is_fitted(self, "coef_")
        X, slopes = new_features(self, X), self._slopes()
        with np.errstate(all="ignore"):
            scores = _product(X, slopes, self.intercept_)
            if not math.isfinite(scores[0, 0] if scores.size == 1 else scores.sum()):
                if error := non_finite(X, getattr(self, "feature_names_in_", None)):
                    raise error
                small = _product(X.astype(np.float64) * _SHRINK, slopes, 0.0)
                small -= small.max(axis=0) if len(small) > 1 else 0
                scores = np.where(np.isfinite(scores).all(axis=0), scores, small / _SHRINK)
        if (shift := offsets(offset, X.shape[0], len(scores))) is not None:
            scores += shift
        return scores, X.dtype if X.dtype == slopes.dtype else scores.dtype

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _product(X: Any, slopes: NDArray[Any], intercept: Any) -> Floats:
    if X.size <= _FEW:
        return np.asarray(X @ slopes.T.astype(np.float64, copy=False) + intercept).T
    if X.shape[1] != slopes.shape[1]:
        raise ValueError(f"X has {X.shape[1]} columns, but coef_ has {slopes.shape[1]}.")
    coef = np.empty((len(slopes), 1 + slopes.shape[1]))
    coef[:, 0], coef[:, 1:] = intercept, slopes
    return as_matrix(X).scores(coef)
