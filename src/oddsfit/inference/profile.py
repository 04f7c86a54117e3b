"""Tests and intervals from the likelihood itself, by refitting under constraints.

For Firth's estimate the likelihood is the penalised one, and keeps the whole model's penalty
(Heinze and Schemper, 2002).
"""

import copy
import math
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from oddsfit.core.arrays import Floats
from oddsfit.core.threads import workers
from oddsfit.inference.maximum import Maximum
from oddsfit.inference.wald import critical_value
from oddsfit.solvers.quasi_newton import QuasiNewton

# In log-likelihood, to which the last step's promised gain is then added.
_GOAL = 1e-10
# Newton's method squares its error, so a step of this many standard errors is the last.
_CLOSE = 1e-4
_MOST_ROUNDS = 60


class RatioTest(NamedTuple):
    """Twice the log-likelihood gained, and its chi-squared test."""

    statistic: float
    df: int
    p: float

    @classmethod
    def of(cls, gain: float, df: int) -> "RatioTest":
        """From the gain in log-likelihood."""
        statistic = 2 * max(float(gain), 0.0)
        return cls(statistic, df, float(chdtrc(df, statistic)))


class Profile:
    """The likelihood about a maximum. A combination is a vector to multiply `coef.ravel()` by.

    A figure that cannot be found is NaN.
    """

    def __init__(self, maximum: Maximum) -> None:
        self._lift = maximum.loss.lifted(np.eye(len(maximum.parameters))).T
        with workers:
            self._top = QuasiNewton(maximum.loss, maximum.parameters)

    def test(self, combinations: Floats) -> RatioTest:
        """The test that these independent combinations are all zero."""
        rows, search = combinations @ self._lift, copy.copy(self._top)
        with workers, np.errstate(all="ignore"):
            rise = self._rise(search, rows, np.zeros(len(rows)))
        return RatioTest.of(rise, len(rows))

    def interval(self, combination: Floats, level: float = 0.95) -> tuple[float, float]:
        """The values of a combination that a test at this level would not reject."""
        row, z = combination[None] @ self._lift, critical_value(level)
        with workers, np.errstate(all="ignore"):
            return -self._upper(-row, z), self._upper(row, z)

    def _upper(self, row: Floats, z: float) -> float:
        """Newton's method on the root of the deviance, which is nearly straight, in a bracket."""
        top, search = self._top, copy.copy(self._top)
        estimate, se = (row @ top.point).item(), math.sqrt((row @ top.inverse @ row.T).item())
        inside, outside, distance = 0.0, math.inf, z * se
        for _ in range(_MOST_ROUNDS):
            rise = self._rise(search, row, np.array([estimate + distance]))
            if math.isnan(rise):
                search, outside, move = copy.copy(top), distance, math.nan
            else:
                root = math.sqrt(2 * max(rise, 0))
                inside, outside = (distance, outside) if root < z else (inside, distance)
                move = float((z - root) * root / search.multipliers(row)[0])
                if abs(move) <= _CLOSE * se and abs(z - root) <= 10 * _CLOSE:
                    return float(estimate + distance + move)
            if inside < distance + move < min(outside, 4 * distance):
                distance += move
            else:
                distance = min((inside + outside) / 2, 4 * distance)
        return math.nan

    def _rise(self, search: QuasiNewton, rows: Floats, values: Floats) -> float:
        """How far the constrained minimum is above the free one. `search` is left there."""
        share = 1.0
        for _ in range(_MOST_ROUNDS):
            # A long jump can land where the information is singular. Then go by stages.
            now = rows @ search.point
            if not search.move(rows, now + share * (values - now)):
                share /= 2
            elif not search.minimise(_GOAL, rows):
                break
            elif share < 1:
                share = min(2 * share, 1)
            else:
                return search.value - search.step(rows)[1] - self._top.value
        return math.nan
