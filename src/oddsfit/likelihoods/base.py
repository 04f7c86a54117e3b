"""What every likelihood that sums over rows offers."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.compiled import ABSENT, frozen
from oddsfit.core.simd import WIDTH
from oddsfit.likelihoods.kernels import respond, softmax


def probabilities(scores: Floats) -> Floats:
    """Each class's probability (n, classes) from scores (K, n). No score is too large.

    >>> probabilities(np.array([[0.0, 1e6]]))
    array([[0.5, 0.5],
           [0. , 1. ]])
    """
    out = np.empty((max(len(scores), 2), scores.shape[1]))
    softmax(frozen(np.ascontiguousarray(scores, np.float64)), out)
    return out.T


def _floats(values: ArrayLike) -> Floats:
    return frozen(np.ascontiguousarray(values, np.float64))


class Likelihood(ABC):
    """A response with its weights and offset, for a model with `n_scores` scores a row."""

    n_scores: int

    def __init__(self, y: ArrayLike, weight: ArrayLike | None, offset: ArrayLike | None) -> None:
        self.y = _floats(y)
        self.weight = None if weight is None else _floats(weight)
        self.offset = None if offset is None else _floats(offset)

    @property
    def weights(self) -> Floats:
        """Of the rows; ones if there are none."""
        return np.ones(len(self.y)) if self.weight is None else self.weight

    def reweighted(self, weight: ArrayLike | None) -> Self:
        """The same rows with these weights in place of their own. Zeros leave rows out."""
        other = copy.copy(self)
        Likelihood.__init__(other, self.y, weight, self.offset)
        return other

    def take(self, rows: Indices | slice) -> Self:
        """The chosen rows."""
        other = copy.copy(self)
        weight, offset = (None if a is None else a[..., rows] for a in (self.weight, self.offset))
        Likelihood.__init__(other, self.y[rows], weight, offset)
        return other

    def followed_by(self, others: Sequence["Likelihood"]) -> Self:
        """These rows and then those of the others, which are of the same kind."""
        whole = copy.copy(self)
        parts: list[Likelihood] = [self, *others]
        offsets = [part.offset for part in parts if part.offset is not None]
        Likelihood.__init__(
            whole,
            np.concatenate([part.y for part in parts]),
            np.concatenate([part.weights for part in parts]),
            np.concatenate(offsets, axis=-1) if offsets else None,
        )
        return whole

    def slopes(self, scores: Floats) -> Floats:
        """The derivative of each row's loss in each of its scores (K, n), before the offset."""
        classes, n = scores.shape
        padded = np.zeros((classes, n + WIDTH))
        padded[:, :n] = scores
        respond(self.residuals(np.empty((classes, 0))), padded, n)
        return padded[:, :n]

    @property
    def _weight(self) -> Floats:
        return ABSENT if self.weight is None else self.weight

    @property
    def _offset(self) -> Floats:
        return ABSENT if self.offset is None else self.offset.reshape(-1)

    @abstractmethod
    def class_totals(self) -> Floats:
        """The weight in each class."""

    @abstractmethod
    def residuals(self, memory: Floats) -> Any:
        """The record with which a pass finds the loss and gradient, keeping scores in `memory`."""

    @abstractmethod
    def curvature(self, scores: Floats) -> Any:
        """The record with which a pass multiplies by the Hessian at these scores (with offset)."""

    @abstractmethod
    def variances(self, scores: Floats) -> Floats:
        """The second derivative of each row's loss in each of its scores, (K, n)."""

    @abstractmethod
    def contrasts(self, scores: Floats) -> Iterator[tuple[int, int | None, Floats]]:
        """Each row's Hessian in its scores, as a sum of curvature * (e_k - e_l)(e_k - e_l)'.

        Yields k, l (None where there is no e_l) and the rows' curvatures, none of them negative.
        """

    @abstractmethod
    def coupling(self, scores: Floats) -> Floats:
        """The rows' Hessians in their scores, summed: (K, K)."""
