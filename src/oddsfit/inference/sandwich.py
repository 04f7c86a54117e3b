"""Standard errors that do not trust the model's variance (Huber, 1967; White, 1980)."""

from itertools import combinations_with_replacement

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.likelihoods import probabilities
from oddsfit.solvers import Problem


def sandwich(problem: Problem, coef: Floats, bread: Floats) -> Floats:
    """The HC0 covariance, from the inverse information. Weights are sampling weights."""
    likelihood, size = problem.likelihood, coef.shape[1]
    scores = problem.matrix.scores(coef)
    fitted = probabilities(scores if likelihood.offset is None else scores + likelihood.offset).T
    observed = likelihood.y if len(coef) == 1 else likelihood.y == np.arange(1, len(coef))[:, None]
    residuals = (observed - fitted[1:]) * (1.0 if likelihood.weight is None else likelihood.weight)

    # Centred columns keep their digits, so the bread is moved to them, and the result back.
    matrix = problem.matrix.centred()
    shift = np.eye(size)
    shift[1:, 0] = matrix.centre - problem.matrix.centre
    bread = bread @ np.kron(np.eye(len(residuals)), shift)
    meat = np.empty((len(residuals), size) * 2)
    for j, k in combinations_with_replacement(range(len(residuals)), 2):
        product = residuals[j] * residuals[k]
        block = matrix.gram(product.clip(min=0))
        if j != k:  # A Gram matrix takes no negative weight.
            block -= matrix.gram((-product).clip(min=0))
        meat[j, :, k] = meat[k, :, j] = block
    return np.asarray(bread @ meat.reshape(bread.shape) @ bread.T)
