"""More than two classes."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from oddsfit.core.arrays import Floats
from oddsfit.likelihoods.base import Likelihood, probabilities
from oddsfit.likelihoods.kernels import MultinomialCurvature, MultinomialResiduals


class Multinomial(Likelihood):
    """The softmax log-loss of class numbers `y`, with a score for every class.

    An offset has the shape (n_classes, n).
    """

    def __init__(
        self,
        y: ArrayLike,
        n_classes: int,
        weight: ArrayLike | None = None,
        offset: ArrayLike | None = None,
    ) -> None:
        super().__init__(y, weight, offset)
        self.n_scores = n_classes

    def class_totals(self) -> Floats:
        return np.bincount(self.y.astype(np.intp), self.weight, self.n_scores).astype(np.float64)

    def residuals(self, memory: Floats) -> MultinomialResiduals:
        return MultinomialResiduals(self.y, self._weight, self._offset, memory)

    def curvature(self, scores: Floats) -> MultinomialCurvature:
        return MultinomialCurvature(probabilities(scores).T, self._weight)

    def variances(self, scores: Floats) -> Floats:
        probability, weighted = self._probabilities(scores)
        # 1 - p rounds to zero long before the other classes' probabilities do.
        return weighted * np.maximum(1 - probability, np.finfo(np.float64).eps)

    def contrasts(self, scores: Floats) -> Iterator[tuple[int, int | None, Floats]]:
        probability, weighted = self._probabilities(scores)
        for one, other in combinations(range(self.n_scores), 2):
            yield one, other, weighted[one] * probability[other]

    def coupling(self, scores: Floats) -> Floats:
        probability, weighted = self._probabilities(scores)
        pairs = weighted @ probability.T
        np.fill_diagonal(pairs, 0)
        return np.asarray(np.diag(pairs.sum(axis=1)) - pairs)

    def _probabilities(self, scores: Floats) -> tuple[Floats, Floats]:
        probability = probabilities(scores).T
        return probability, probability if self.weight is None else probability * self.weight
