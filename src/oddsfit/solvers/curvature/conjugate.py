"""Truncated Newton steps by conjugate gradients, for Hessians too large to write down.

Dembo and Steihaug (1983); with an L1 term or bounds, Bertsekas's (1982) two-metric projection.
"""

import math

import numpy as np

from oddsfit.core.arrays import Floats, Mask
from oddsfit.losses import RowLoss
from oddsfit.solvers.curvature.diagonal import Diagonal
from oddsfit.solvers.curvature.steps import Curvature, Point, Step
from oddsfit.solvers.problem import Accuracy
from oddsfit.solvers.terms import Terms

# Far from the optimum, a step that leaves this share of the preconditioned residual is enough.
_FORCING = 0.05
# The outer iteration starts conjugate gradients again from wherever this many have reached.
_MOST_PRODUCTS = 1000
# The share of the diagonal added to the Hessian after a step that went too far.
_DAMPING = 1e-3
# The preconditioner is rebuilt at steps 2, 4, 8 and so on, if some score has just moved this far.
_DIAGONAL_DRIFT = 1.5


class Conjugate(Curvature):
    """Each product with the Hessian is one pass, and nothing larger than a gradient is stored."""

    def __init__(self, loss: RowLoss) -> None:
        self._loss = loss
        self._damping = 0.0
        self._diagonal: Diagonal | None = None

    def sharpen(self) -> bool:
        self._damping = 10 * self._damping + _DAMPING
        return self._damping < 1

    def step(self, point: Point, terms: Terms, goal: float) -> Step:
        self.iterations += 1
        due = self.iterations.bit_count() == 1 and point.drift > _DIAGONAL_DRIFT
        if self._diagonal is None or due or point.drift == math.inf or point.length < 1:
            self._diagonal = Diagonal(self._loss, terms)
        diagonal = self._diagonal
        slope = terms.gradient(point.coef, point.gradient)
        free, box = terms.lower < terms.upper, None
        direction = np.zeros(len(slope))
        if not terms.smooth:
            slope, low, high = terms.orthant(point.coef, slope)
            box, inside = (low, high), (low < point.coef) & (point.coef < high)
            # A parameter that its own curvature would take to the edge goes there, and no further.
            alone = point.coef - slope * diagonal.inverse
            leaving = inside & ((alone <= low) | (alone >= high))
            direction = np.where(leaving, alone.clip(low, high) - point.coef, 0)
            free = (inside | (slope != 0)) & ~leaving
            # Columns that are copies of each other leave flat directions, which end only at a kink.
            eased = self._damping / 4 if point.length == 1 else max(4 * self._damping, _DAMPING)
            self._damping = min(eased, 1.0)
        elif point.length >= 1:
            self._damping = 0.0
        solved, remaining = self._solve(slope, free, diagonal, terms, point, goal)
        direction += solved
        gain = -float(slope @ direction) / 2
        if terms.smooth:
            remaining += gain * self._error(point, gain)
        else:  # The step may be cut short by kinks, so it is given no credit.
            centred = diagonal.centred(slope) * (slope != 0)
            remaining = max(gain, float((centred * diagonal.worst_case) @ centred))
        return Step(direction, gain, remaining, 2.0, box, True)

    def _error(self, point: Point, gain: float) -> float:
        """The share of a step's gain that the quadratic model may leave behind."""
        sure = point.length == 1 and gain <= Accuracy.gap * point.loss
        return math.expm1(min(point.drift, 1)) ** 2 if sure else 1.0

    def _solve(
        self,
        slope: Floats,
        free: Mask,
        diagonal: Diagonal,
        terms: Terms,
        point: Point,
        goal: float,
    ) -> tuple[Floats, float]:
        """A step for the free parameters, and a bound on what its residual could still gain."""
        multiply = self._loss.multiplier()
        ridge = terms.l2 + self._damping * diagonal.values
        inverse = diagonal.inverse * free
        worst_case = diagonal.worst_case * free
        solution, search = np.zeros(len(slope)), np.zeros(len(slope))
        residual = -slope * free
        gain, size, first_size, hidden = 0.0, math.inf, 0.0, 0.0
        for _ in range(_MOST_PRODUCTS):
            centred = diagonal.centred(residual)
            solved = diagonal.solve(centred, inverse)
            size, last_size = float(residual @ solved), size
            first_size = first_size or size
            hidden = float((centred * worst_case) @ centred)
            finishing = terms.smooth and gain * self._error(point, gain) < goal / 2
            forcing = (
                _FORCING * min(1, math.sqrt(gain / point.loss) * 10) if terms.smooth else _FORCING
            )
            if size <= 0 or (gain > 0 and hidden <= goal / 2):
                break
            if size <= forcing * first_size and gain > 0 and not finishing:
                break
            search *= size / last_size
            search += solved
            product = multiply(search)
            product += ridge * search
            product *= free
            curvature = float(search @ product)
            if curvature <= 0:
                break
            solution += size / curvature * search
            residual -= size / curvature * product
            gain += size**2 / curvature / 2
        return solution, hidden
