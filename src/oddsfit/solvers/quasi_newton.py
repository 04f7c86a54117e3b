"""BFGS from a known inverse Hessian, under linear constraints (Nocedal and Wright, 2006, ch. 6).

It serves the many small refits near an optimum that profiles and tests need, at a pass or two a
step. It also serves Firth's objective, which is not convex and has no cheap Hessian.
"""

import math

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.losses import Loss
from oddsfit.solvers.factor import root_of_inverse
from oddsfit.solvers.stopping import ARMIJO

# A row's curvature changes by a factor of at most exp(drift). Past this, look at it afresh.
_STALE = 1.0
# Relative noise in the value: more than a plain loss has, since Firth's adds a log-determinant.
_ROUNDING = 1e-13
_MOST_STEPS, _MOST_BACKTRACKS = 300, 60
# When rounding stops the descent, a gain this small is still a success.
_NEGLIGIBLE = 1e-7


class QuasiNewton:
    """A point, and an inverse Hessian that follows it. A shallow copy moves on independently."""

    def __init__(self, loss: Loss, start: Floats) -> None:
        self.loss, self.point = loss, start
        self.value, self.gradient, _ = loss.evaluate(start)
        self._look()

    def move(self, constraints: Floats, values: Floats) -> bool:
        """Go to where `constraints @ point == values`, by the path that the curvature suggests.

        False, without moving, if the loss is not finite there.
        """
        point = self.point + self._towards(constraints, values - constraints @ self.point)
        return self._try(point, math.inf)

    def minimise(self, goal: float, constraints: Floats | None = None) -> bool:
        """Descend, with `constraints @ point` fixed, until a step would gain less than `goal`."""
        for _ in range(_MOST_STEPS):
            step, gain = self.step(constraints)
            if gain <= goal:
                return True
            if not self._search(step, gain):
                self.loss.evaluate(self.point)
                if not self._staleness:
                    break
                self._look()
        return self.step(constraints)[1] <= _NEGLIGIBLE

    def step(self, constraints: Floats | None = None) -> tuple[Floats, float]:
        """The step to the quadratic model's minimum, and what it would gain."""
        gradient = self.gradient
        if constraints is not None:
            gradient = gradient - self.multipliers(constraints) @ constraints
        step = -self.inverse @ gradient
        return step, -float(gradient @ step) / 2

    def multipliers(self, constraints: Floats) -> Floats:
        """The slope of the constrained minimum in each constraint's value."""
        return np.asarray(self.gradient @ self._towards(constraints, np.eye(len(constraints))))

    def _towards(self, constraints: Floats, changes: Floats) -> Floats:
        spread = self.inverse @ constraints.T
        root = root_of_inverse(constraints @ spread)
        return np.asarray(spread @ (root @ (root.T @ changes)))

    def _search(self, step: Floats, gain: float) -> bool:
        length, slack = 1.0, _ROUNDING * abs(self.value)
        for _ in range(_MOST_BACKTRACKS):
            if self._try(self.point + length * step, self.value + slack - ARMIJO * length * gain):
                return True
            length /= 2 if length > 0.1 else 8
            if length * gain <= slack:
                break
        return False

    def _try(self, point: Floats, ceiling: float) -> bool:
        value, gradient, drift = self.loss.evaluate(point)
        if not value < ceiling:
            return False
        step, change = point - self.point, gradient - self.gradient
        self.point, self.value, self.gradient = point, value, gradient
        self._staleness += drift
        if self._staleness > _STALE:
            self._look()
        elif (bend := step @ change) > 0:
            miss = step - self.inverse @ change
            half = np.outer(miss - step * (miss @ change) / (2 * bend), step / bend)
            self.inverse: Floats = self.inverse + half + half.T
        return True

    def _look(self) -> None:
        root = root_of_inverse(self.loss.hessian().matrix)
        self.inverse, self._staleness = root @ root.T, 0.0
