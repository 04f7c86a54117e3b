"""Firth's (1993) estimate: the maximum of loglik + log det(information) / 2.

It is finite whenever the columns are not collinear (Kosmidis and Firth, 2021).
"""

import math

import numpy as np
from scipy.linalg import lapack

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import InputError
from oddsfit.core.threads import workers
from oddsfit.likelihoods.links import BaselineLink
from oddsfit.losses import Hessian
from oddsfit.losses.identified import BaselineLoss
from oddsfit.matrices import Evaluation
from oddsfit.solvers.factor import cholesky
from oddsfit.solvers.quasi_newton import QuasiNewton

# No coefficient is then further than 1e-8 standard errors from the optimum.
_GOAL = 5e-17
# Restarts are from these multiples of the first optimum, up to so many rows x parameters squared.
_STRETCHES, _SMALL = (2.0, 4.0), 1e7
_BETTER = 1e-6  # than rounding could make the same optimum


class FirthLoss(BaselineLoss):
    """The penalised loss. Its `hessian` is the Fisher information, without the penalty's part.

    Attributes:
        penalty: Where it was last evaluated.
    """

    penalty: float

    def evaluate(self, coef: Floats) -> Evaluation:
        value, gradient, drift = super().evaluate(coef)
        self._information = super().hessian()
        factor = cholesky(self._information.matrix, 0)
        if factor is None:
            return Evaluation(math.inf, gradient, drift)
        self.penalty = -float(np.log(factor.diagonal()).sum())
        root = np.tril(lapack.dtrtri(factor, lower=True)[0])
        pull = self._log_det_slopes(self.scores(coef), self.score_variances(root.T @ root))
        return Evaluation(value + self.penalty, gradient - self.transposed(pull) / 2, drift)

    def hessian(self, share: float = 1.0, rough: bool = False) -> Hessian:
        return self._information

    def _log_det_slopes(self, scores: Floats, variances: Floats) -> Floats:
        """The derivatives of log det(information) in each row's scores."""
        chances = BaselineLink().probabilities(scores).T
        p, weight = chances[1:], 1.0 if self.likelihood.weight is None else self.likelihood.weight
        if len(p) == 1:
            return np.asarray(weight * variances[0] * chances[0] * p * (chances[0] - p))
        # Class c's distance is (e_c - p)' variances (e_c - p), less a part that all classes share.
        distance = np.einsum("aai->ai", variances) - 2 * np.einsum("abi,bi->ai", variances, p)
        return np.asarray(weight * p * (distance - (p * distance).sum(axis=0)))


def solve_firth(loss: FirthLoss, start: Floats | None = None) -> tuple[Floats, bool]:
    """The parameters, and whether they converged. A finite ordinary fit is the best `start`.

    Without one the data are taken to be separated. The objective can then have a second, better
    optimum further out, so a small problem is tried again from there.
    """
    with workers, np.errstate(all="ignore"):
        best = QuasiNewton(loss, loss.null() if start is None else start)
        if not math.isfinite(best.value):
            raise InputError("The terms are too nearly collinear for Firth's method. Drop some.")
        converged, first = best.minimise(_GOAL), best.point
        small = loss.matrix.shape[0] * len(first) ** 2 <= _SMALL
        for stretch in _STRETCHES if start is None and small else ():
            other = QuasiNewton(loss, stretch * first)
            if (
                math.isfinite(other.value)
                and other.minimise(_GOAL)
                and other.value < best.value - _BETTER
            ):
                best, converged = other, True
    return best.point, converged
