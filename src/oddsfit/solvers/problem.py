"""What goes into `solve`, and what comes out."""

from dataclasses import dataclass

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.likelihoods import Likelihood
from oddsfit.matrices import Matrix


@dataclass(frozen=True)
class Penalty:
    """l1 |b| + l2 b^2 / 2 on each slope b, kept within bounds. Each is one number or p."""

    l1: float | Floats = 0.0
    l2: float | Floats = 0.0
    lower: float | Floats = -np.inf
    upper: float | Floats = np.inf

    def scaled(self, strength: float) -> "Penalty":
        """The same penalty, `strength` times as strong."""
        return Penalty(strength * self.l1, strength * self.l2, self.lower, self.upper)


@dataclass(frozen=True)
class Problem:
    """Minimise sum(weight * loss) + penalty. The intercept is never penalised."""

    matrix: Matrix
    likelihood: Likelihood
    penalty: Penalty = Penalty()
    intercept: bool = True

    def scaled(self, strength: float) -> "Problem":
        """The same problem with its penalty `strength` times as strong."""
        return Problem(self.matrix, self.likelihood, self.penalty.scaled(strength), self.intercept)


@dataclass(frozen=True)
class Accuracy:
    """When to stop. Small problems go on to full precision whatever is asked."""

    gap: float = 1e-6  # from the optimal objective, relative to it
    standard_errors: bool = False  # go on until no coefficient would move by 1e-6 of its own
    max_iter: int = 100  # Newton iterations: fresh looks at the curvature

    def goal(self, objective: float) -> float:
        """The absolute gap at which to stop."""
        # A step that gains g moves no coefficient by more than sqrt(2 g) standard errors.
        return min(self.gap * objective, 1e-6**2 / 2 if self.standard_errors else np.inf)


@dataclass(frozen=True)
class Solution:
    """The minimiser, in the data's own units."""

    coef: Floats  # (K, 1 + p), the intercept first
    objective: float
    loss: float  # the objective less the penalty: minus the log-likelihood
    converged: bool
    unbounded: bool  # scores would not settle; if converged, False certifies no separation
    iterations: int
    passes: float
