"""The Hessian's diagonal as a preconditioner, and the bound on the gap that a ridge gives."""

import math

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.losses import RowLoss
from oddsfit.solvers.curvature.lbfgs import MEMORY
from oddsfit.solvers.curvature.models import SmoothModel
from oddsfit.solvers.curvature.steps import Curvature, Point, Step
from oddsfit.solvers.factor import unit_scale
from oddsfit.solvers.terms import Terms

# The flattest direction allowed for where no ridge limits it, relative to the diagonal. An L1 term
# or a bound stops a flat direction at its first kink, so it can hide much less.
_FLATTEST, _FLATTEST_WITH_KINKS = 1e-10, 1e-4
# Where columns hold few entries, L-BFGS's pairs cost as much as a pass. It keeps one for each so
# many entries in a column, and no fewer than so many.
_ENTRIES_A_PAIR, _FEWEST_PAIRS = 12, 4


class Diagonal:
    """The diagonal once the columns are centred on their curvature-weighted means."""

    def __init__(self, loss: RowLoss, terms: Terms) -> None:
        mass, (mean, variance) = loss.diagonal()
        if len(terms.fixed) and terms.fixed[0] == 0:  # No intercept can absorb a mean.
            mean, variance = 0 * mean, variance + mean**2
        self.values = np.hstack([mass, mass * variance]).ravel() + terms.l2
        self.inverse = unit_scale(self.values) ** 2
        self.inverse[terms.fixed] = 0
        self._mean = np.hstack([0 * mass, mean])
        self._gauge = terms.gauge / terms.shape[0] if terms.shape[0] > 1 else None
        flattest = _FLATTEST if terms.smooth else _FLATTEST_WITH_KINKS
        floor = np.maximum(terms.l2, flattest * self.values)
        floor[:: terms.shape[1]] = self.values[:: terms.shape[1]]
        # No direction is flatter than the floor, so a slope r hides at most r' r / (2 floor).
        self.worst_case = unit_scale(2 * floor) ** 2 * (self.inverse > 0)

    def centred(self, slope: Floats) -> Floats:
        """The slope along the centred columns."""
        table = slope.reshape(self._mean.shape)
        return np.ravel(table - self._mean * table[:, :1])

    def solve(self, centred: Floats, inverse: Floats) -> Floats:
        """The preconditioned direction. Zeros in `inverse` hold parameters still."""
        table = (centred * inverse).reshape(self._mean.shape)
        table[:, 0] -= np.vecdot(self._mean, table)
        if self._gauge is not None:
            table -= table.sum(axis=0) * self._gauge
        return table.ravel()


class Scaled(Curvature):
    """L-BFGS on the diagonal: the fewest passes for a ridge on columns that are not much alike."""

    def __init__(self, loss: RowLoss, sparse: bool) -> None:
        self._loss, self._sparse = loss, sparse
        self._terms: Terms | None = None
        self._steps = 0
        pairs = loss.entries // loss.shape[1] // _ENTRIES_A_PAIR
        self._memory = min(max(pairs, _FEWEST_PAIRS), MEMORY)

    def sharpen(self) -> bool:
        return False

    def step(self, point: Point, terms: Terms, goal: float) -> Step:
        self._steps += 1
        # By the third step the scores have spread out. A sparse column's few rows may then have a
        # curvature of their own, which is worth a second look.
        again = self._sparse and self._steps == 3 and 1 < point.drift < math.inf
        if again or terms is not self._terms:
            self.iterations += 1
            self._terms = terms
            self._diagonal = diagonal = Diagonal(self._loss, terms)
            self._model = SmoothModel(
                lambda g: diagonal.solve(diagonal.centred(g), diagonal.inverse), self._memory
            )
        slope = self._diagonal.centred(terms.gradient(point.coef, point.gradient))
        hidden = float((slope * self._diagonal.worst_case) @ slope)
        return self._model.step(point, terms, goal)._replace(remaining=hidden)
