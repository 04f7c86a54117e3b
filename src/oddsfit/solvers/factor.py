"""Solving with a symmetric matrix that may be singular, whatever the units of its columns."""

import numpy as np
from scipy.linalg import blas, eigh, lapack

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import NonFiniteError

# Below this share of its diagonal entry, a pivot may be nothing but rounding.
SMALL_PIVOT = 1e-12
# Rounding leaves eigenvalues of about this size, relative to the largest, in null directions.
_NULL = 2e-15


def cholesky(matrix: Floats, least_pivot: float) -> Floats | None:
    """The factor, or None if some column is that nearly a combination of those before it."""
    factor: Floats
    factor, failed = lapack.dpotrf(matrix.T, lower=True, clean=False)
    sound = factor.diagonal() ** 2 > least_pivot * matrix.diagonal()
    return None if failed or np.count_nonzero(sound) < len(sound) else factor


def cholesky_solve(factor: Floats, vector: Floats) -> Floats:
    """The solution of L L' x = vector."""
    half = blas.dtrsv(factor, vector, lower=True)
    return np.asarray(blas.dtrsv(factor, half, lower=True, trans=1, overwrite_x=True))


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
