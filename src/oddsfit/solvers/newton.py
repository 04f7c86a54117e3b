"""Newton's method with a line search (Boyd and Vandenberghe, 2004, section 9.5)."""

import math

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import NonFiniteError
from oddsfit.losses import Loss
from oddsfit.solvers.curvature.choice import choose_curvature
from oddsfit.solvers.curvature.steps import Curvature, Point, Step
from oddsfit.solvers.problem import Accuracy, Solution
from oddsfit.solvers.stopping import ARMIJO, ROUNDING, Judge
from oddsfit.solvers.terms import Terms

# A full step that leaves this share of its slope was too short.
_STEEP = 0.2
_MOST_BACKTRACKS = 40
# A step that promises more than this many times the objective is cut to that before it is tried.
_MOST_PROMISE = 1e3
# Steps on an old or a damped Hessian are not iterations, but they too must end.
_MOST_STEPS_AN_ITERATION = 20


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
        judge, coef, converged = Judge(self._first_loss, terms.ridged), self.point.coef, False
        for _ in range(accuracy.max_iter * _MOST_STEPS_AN_ITERATION):
            point, goal = self.point, accuracy.goal(objective)
            step = curvature.step(point, terms, goal)
            last = judge.is_last(point, step, objective, goal)
            if (last and not judge.wants_a_look) or (not certify and step.gain <= goal):
                coef, objective, converged = self._along(step, 1.0), objective - step.gain, True
                break
            spent = curvature.iterations - earlier > accuracy.max_iter
            if not last and (judge.is_diverging(point, step) or spent):
                converged = judge.close_enough and not judge.unbounded
                break
            if (reached := self._search(step, terms, objective)) is not None:
                coef, objective = self.point.coef, reached
            if last and (reached is None or judge.has_settled(self.point)):
                converged = True
                break
            if reached is None and not curvature.sharpen():  # Rounding hides any further gain.
                converged = step.gain * step.doubt <= Accuracy.gap * objective
                judge.unbounded = not terms.ridged
                break
        iterations = min(max(curvature.iterations - earlier, 1), accuracy.max_iter)
        loss, passes = objective - terms.value(coef), self._loss.passes
        return Solution(coef, objective, loss, converged, judge.unbounded, iterations, passes)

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
        # Along a column whose rows are all surely wrong the loss is a line, and a model of it
        # promises many times all that there is to lose.
        most = _MOST_PROMISE * max(abs(objective), abs(self._first_loss))
        length = most / step.gain if 0 < most < step.gain else 1.0
        for _ in range(_MOST_BACKTRACKS):
            coef = self._along(step, length)
            value, gradient, drift = self._loss.evaluate(coef)
            reached = value + terms.value(coef)
            if reached <= objective * (1 + ROUNDING) - ARMIJO * length * step.gain:
                point = Point(coef, value, gradient, drift, length)
                if step.costly and length == 1 and drift > 1:
                    point, reached = self._stretch(step, terms, point, reached)
                self.point = point
                return reached
            if length * step.gain <= ROUNDING * objective:
                break
            # The minimum of a parabola through what is known, kept to a sensible part of the step.
            fall = 2 * length * step.gain
            best = fall / (2 * (reached - objective + fall))
            length *= min(best, 0.5) if best > 0.05 else 0.05
        self._loss.evaluate(self.point.coef)
        return None
