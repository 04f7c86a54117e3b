"""Principal components of a matrix's standardised columns."""

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import InputError
from oddsfit.matrices import Matrix

# Up to this width the correlation matrix is formed; beyond it, only multiplied by vectors.
MAX_GRAM_WIDTH = 2_000
NEGLIGIBLE = 1e-10  # A component with less of the variance than this is rounding error.


def principal_axes(matrix: Matrix, weights: Floats, count: int) -> tuple[Floats, float]:
    """The leading axes, a row each, and the share of the variance that they hold."""
    width, share = matrix.shape[1], weights / weights.sum()
    if count > width:
        raise InputError(f"--pca is {count}, but the model has only {width} terms. Lower it.")
    mean, variance = matrix.moments(weights)
    sd = np.sqrt(variance)
    if width <= max(MAX_GRAM_WIDTH, count + 1):
        gram = matrix.centred().gram(share)
        covariance = gram[1:, 1:] - np.outer(gram[0, 1:], gram[0, 1:])
        values, vectors = np.linalg.eigh(covariance / np.outer(sd, sd))
    else:
        from scipy.sparse.linalg import LinearOperator, eigsh

        def correlate(vector: Floats) -> Floats:
            slopes = vector.ravel() / sd
            scores = matrix.scores(np.append(-slopes @ mean, slopes)[None])
            sums = matrix.transposed(scores * share)[0]
            return np.asarray((sums[1:] - sums[0] * mean) / sd)

        operator = LinearOperator((width, width), correlate, dtype=float)
        values, vectors = eigsh(operator, count, v0=np.random.default_rng(0).normal(size=width))
    if (rank := int((values > NEGLIGIBLE * width).sum())) < count:
        raise InputError(f"--pca is {count}, but the terms span only {rank} dimensions. Lower it.")
    return vectors[:, ::-1][:, :count].T, float(values[-count:].sum() / width)
