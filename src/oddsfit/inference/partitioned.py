"""Standard errors from partitioned rows."""

from functools import partial
from operator import add

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.inference.covariance import invert, uncentre
from oddsfit.inference.maximum import Maximum
from oddsfit.inference.robust import outer_products
from oddsfit.losses import MatrixLoss
from oddsfit.losses.identified import BaselineLoss
from oddsfit.matrices.base import recentred
from oddsfit.solvers.problem import PartitionedProblem

# No row's curvature, and so no variance, changes by a greater share than its score moves.
_SAME_CURVATURE = 1e-6


def partitioned_covariance(problem: PartitionedProblem, coef: Floats, robust: bool) -> Floats:
    """The inverse information, or if `robust` the HC0 sandwich, with the first class as baseline.

    A fit's last pass often suffices.
    """
    loss, centre = problem.loss()
    centred = recentred(coef, centre)
    if loss.drift_to(centred.ravel()) > _SAME_CURVATURE:
        loss.evaluate(centred.ravel())
    classes, size = coef.shape
    baseline = size if classes > 1 else 0
    information = loss.hessian().matrix[baseline:, baseline:]
    free = np.ix_(*[(np.arange(len(information)) % size > 0) | problem.intercept] * 2)
    result = np.zeros_like(information)
    result[free] = invert(information[free])
    if robust:
        result = result @ loss.over(partial(_meat, centred), add) @ result
    return uncentre(result, centre)


def _meat(coef: Floats, part: MatrixLoss) -> Floats:
    """A partition's sum of squared gradients, in the coordinates that all partitions share."""
    own = BaselineLoss(part.matrix, part.likelihood)
    meat = outer_products(Maximum(own, own.parameters(coef), 0.0), np.ones(part.rows))
    shift = np.eye(coef.shape[1])
    shift[1:, 0] = own.matrix.centre - part.matrix.centre
    by_class = np.kron(np.eye(own.coef_shape[0]), shift)
    return np.asarray(by_class @ meat @ by_class.T)
