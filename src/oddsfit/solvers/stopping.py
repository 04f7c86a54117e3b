"""When a step is good enough, and when a run of Newton's method is over."""

import math

from oddsfit.solvers.curvature.steps import Point, Step
from oddsfit.solvers.problem import Accuracy

# Relative changes in the objective that are lost in its rounding.
ROUNDING = 1e-14
# A small gain proves a small gap only if curvature holds up along the step, which it does when no
# score moves further than this. Separated scores, and one wild row's, move by 1 every time.
_SETTLED = 0.5
# After more steps than this, a pass to check the last one adds little to the cost.
_SMOOTH_RUN = 10
# Rounding is blamed when so many steps fail to halve a relative gain that is below so much.
_PATIENCE, _NOISE = 4, 1e-11
# Steps that gain less than this, relatively, and still move scores, suggest separation.
_SUSPECT = 1e-9

# The share of the promised gain that a step must deliver.
ARMIJO = 1e-4


class Judge:
    """Watches the steps of one run."""

    def __init__(self, first_loss: float, ridged: bool) -> None:
        self.close_enough = False  # the default accuracy has been reached, if no more
        self.unbounded = False
        self._first_loss, self._ridged = first_loss, ridged
        self._last_gain = self._least_gain = math.inf
        self._idle = self._steps = 0
        self._stumbled = False

    def is_last(self, point: Point, step: Step, objective: float, goal: float) -> bool:
        """Whether this step promises to reach the goal."""
        self._steps += 1
        self._stumbled |= 0 < point.length < 1 and self._steps > 1
        shrinking, self._last_gain = step.gain <= self._last_gain, step.gain
        self._idle += 1
        if step.gain < self._least_gain / 2:
            self._least_gain, self._idle = step.gain, 0
        # Unless a penalty rules separation out, allow for steps that were far too short.
        if point.length != 1 or point.drift * (1 if self._ridged else step.doubt) > _SETTLED:
            return False
        self.close_enough |= step.remaining <= Accuracy.gap * objective
        stalled = self._idle >= _PATIENCE and step.gain <= _NOISE * objective
        return (shrinking and step.remaining <= goal) or (stalled and self.close_enough)

    @property
    def wants_a_look(self) -> bool:
        """Whether the run was too rough for its last step to be taken on trust.

        Rows that are fitted almost surely have no curvature, so no model sees a step undo them.
        """
        return self._stumbled or self._steps > _SMOOTH_RUN

    @staticmethod
    def has_settled(point: Point) -> bool:
        """Whether the step that led here was whole, and moved no score far."""
        return point.length == 1 and point.drift <= _SETTLED

    def is_diverging(self, point: Point, step: Step) -> bool:
        """Whether scores are running off to infinity with nothing left to gain."""
        if self._ridged or point.length < 1 or not _SETTLED < point.drift < math.inf:
            return False
        self.unbounded |= step.gain <= _SUSPECT * self._first_loss
        return step.gain <= ROUNDING * self._first_loss
