"""Solving with a symmetric matrix that may be singular, whatever the units of its columns."""

import numpy as np
from scipy.linalg import eigh, lapack

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import NonFiniteError

# Below this share of its diagonal entry, a pivot may be nothing but rounding.
SMALL_PIVOT = 1e-12
# Rounding leaves eigenvalues of about this size, relative to the largest, in null directions.
_NULL = 2e-15


def cholesky(matrix: Floats, least_pivot: float) -> Floats | None:
    """The factor, or None if some column is that nearly a combination of those before it."""
    factor, failed = lapack.dpotrf(matrix.T, lower=True, clean=False)
    if failed or not (factor.diagonal() ** 2 / matrix.diagonal()).min() > least_pivot:
        return None
    return np.asarray(factor)


def cholesky_solve(factor: Floats, vector: Floats) -> Floats:
    """The solution of L L' x = vector."""
    half, _ = lapack.dtrtrs(factor, vector, lower=True)
    return np.asarray(lapack.dtrtrs(factor, half, lower=True, trans=1)[0])


def unit_scale(diagonal: Floats) -> Floats:
    """What brings a matrix to a unit diagonal; zero for its empty rows."""
    if not np.isfinite(diagonal).all():
        raise NonFiniteError
    return np.asarray(np.divide(1, np.sqrt(diagonal), where=diagonal > 0, out=0 * diagonal))


def root_of_inverse(matrix: Floats) -> Floats:
    """R such that R R' is a pseudo-inverse: null directions get no step."""
    scale = unit_scale(matrix.diagonal())
    values, vectors = eigh(matrix * scale * scale[:, None], check_finite=False, driver="evd")
    kept = values > _NULL * values[-1]
    return np.asarray(scale[:, None] * vectors[:, kept] / np.sqrt(values[kept]))
