"""Two classes."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from oddsfit.core.arrays import Floats
from oddsfit.likelihoods.base import Likelihood
from oddsfit.likelihoods.kernels import BinomialCurvature, BinomialResiduals, binomial_curvature


class Binomial(Likelihood):
    """The log-loss of `y`: 0 or 1, or the share of events among a row's `weight` trials."""

    n_scores = 1

    def __init__(
        self, y: ArrayLike, weight: ArrayLike | None = None, offset: ArrayLike | None = None
    ) -> None:
        super().__init__(y, weight, offset)

    def class_totals(self) -> Floats:
        if self.weight is None:
            events = self.y.sum()
            return np.array([len(self.y) - events, events])
        return np.array([((1 - self.y) * self.weight).sum(), (self.y * self.weight).sum()])

    def residuals(self, memory: Floats) -> BinomialResiduals:
        return BinomialResiduals(self.y, self._weight, self._offset, memory)

    def curvature(self, scores: Floats) -> BinomialCurvature:
        return BinomialCurvature(self.variances(scores)[0])

    def variances(self, scores: Floats) -> Floats:
        out = np.empty((1, len(self.y)))
        binomial_curvature(np.ascontiguousarray(scores), self._weight, out[0])
        return out

    def contrasts(self, scores: Floats) -> Iterator[tuple[int, int | None, Floats]]:
        yield 0, None, self.variances(scores)[0]

    def coupling(self, scores: Floats) -> Floats:
        return np.asarray(self.variances(scores).sum(keepdims=True))
