"""Newton's method with a line search (Boyd and Vandenberghe, 2004, section 9.5)."""

import math

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import NonFiniteError
from oddsfit.matrices import Loss
from oddsfit.solvers.choice import choose_curvature
from oddsfit.solvers.problem import Accuracy, Solution
from oddsfit.solvers.steps import Curvature, Point, Step
from oddsfit.solvers.terms import Terms

# A small gain proves a small gap only if curvature holds up along the step, which it does when no
# score moves further than this. Separated scores, and one wild row's, move by 1 every time.
_SETTLED = 0.5
# The share of the promised gain that a step must deliver.
_ARMIJO = 1e-4
# Relative changes in the objective that are lost in its rounding.
_ROUNDING = 1e-14
# What "converged" promises, relative to the objective, when rounding stops a closer approach.
_PROMISE = 1e-6
# Steps that gain less than this, relatively, and still move scores, suggest separation.
_SUSPECT = 1e-9
# A full step that leaves this share of its slope was too short.
_STEEP = 0.2
# Steps that may fail to halve a gain that small before rounding is blamed.
_PATIENCE = 4
_MOST_BACKTRACKS = 40
_MOST_STEPS_AN_ITERATION = 100


class Newton:
    """Keeps its point and its curvature between runs, so the next penalty on a path is cheap."""

    def __init__(self, loss: Loss, start: Floats) -> None:
        self._loss = loss
        value, gradient, _ = loss.evaluate(start)
        if not (math.isfinite(value) and np.isfinite(gradient).all()):
            raise NonFiniteError
        self.point = Point(start, value, gradient, math.inf, 0.0)
        self._first_loss = value
        self._curvature: Curvature | None = None

    def run(self, terms: Terms, accuracy: Accuracy, certify: bool = True) -> Solution:
        """Minimise. Without `certify`, stop as soon as the next step promises little."""
        curvature = self._curvature = self._curvature or choose_curvature(self._loss, terms)
        earlier = curvature.iterations
        # How far the last penalty's steps moved says nothing of this one's.
        self.point = self.point._replace(drift=math.inf)
        objective = self.point.loss + terms.value(self.point.coef)
        converged = unbounded = False
        coef, least_gain, idle = self.point.coef, math.inf, 0
        for _ in range(accuracy.max_iter * _MOST_STEPS_AN_ITERATION):
            point, goal = self.point, accuracy.goal(objective)
            step = curvature.step(point, terms, goal)
            # Unless a penalty rules separation out, allow for steps that were far too short.
            drift = point.drift * (1 if terms.ridged else step.doubt)
            settled = point.length == 1 and drift <= _SETTLED
            least_gain, idle = (
                (step.gain, 0) if step.gain < least_gain / 2 else (least_gain, idle + 1)
            )
            stalled = idle >= _PATIENCE and step.gain <= _ROUNDING * objective
            if (settled and (step.remaining <= goal or stalled)) or (
                not certify and step.gain <= goal
            ):
                coef, objective, converged = self._along(step, 1.0), objective - step.gain, True
                break
            if not terms.ridged and point.length >= 1 and _SETTLED < point.drift < math.inf:
                unbounded |= step.gain <= _SUSPECT * self._first_loss
                if step.gain <= _ROUNDING * self._first_loss:
                    break
            if curvature.iterations - earlier > accuracy.max_iter:
                break
            reached = self._search(step, terms, objective)
            if reached is None and not curvature.sharpen():
                converged = step.gain * step.doubt <= _PROMISE * objective
                unbounded = not terms.ridged
                break
            coef, objective = self.point.coef, objective if reached is None else reached
        iterations = min(max(curvature.iterations - earlier, 1), accuracy.max_iter)
        loss = objective - terms.value(coef)
        return Solution(coef, objective, loss, converged, unbounded, iterations, self._loss.passes)

    def _along(self, step: Step, length: float) -> Floats:
        coef = self.point.coef + (step.direction if length == 1 else length * step.direction)
        return coef if step.box is None else coef.clip(*step.box, out=coef)

    def _stretch(
        self, step: Step, terms: Terms, point: Point, objective: float
    ) -> tuple[Point, float]:
        """Go further if the slope is still steep: curvature fades as scores grow."""
        steepness = (
            -float(terms.gradient(point.coef, point.gradient) @ step.direction) / step.gain / 2
        )
        if not _STEEP < steepness < 1 or not terms.smooth:
            return point, objective
        length = min(1 + 3 * steepness / (1 - steepness), 3)
        coef = self._along(step, length)
        value, gradient, _ = self._loss.evaluate(coef)
        if (reached := value + terms.value(coef)) < objective:
            return Point(coef, value, gradient, length * point.drift, length), reached
        self._loss.evaluate(point.coef)
        return point, objective

    def _search(self, step: Step, terms: Terms, objective: float) -> float | None:
        """Backtrack until the objective falls, and give it; None if it never does."""
        length = 1.0
        for _ in range(_MOST_BACKTRACKS):
            coef = self._along(step, length)
            value, gradient, drift = self._loss.evaluate(coef)
            reached = value + terms.value(coef)
            if reached <= objective * (1 + _ROUNDING) - _ARMIJO * length * step.gain:
                point = Point(coef, value, gradient, drift, length)
                if step.costly and length == 1 and drift > 1:
                    point, reached = self._stretch(step, terms, point, reached)
                self.point = point
                return reached
            if length * step.gain <= _ROUNDING * objective:
                break
            # The minimum of a parabola through what is known, kept to a sensible part of the step.
            fall = 2 * length * step.gain
            best = fall / (2 * (reached - objective + fall))
            length *= min(best, 0.5) if best > 0.05 else 0.05
        self._loss.evaluate(self.point.coef)
        return None
