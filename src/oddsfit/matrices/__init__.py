"""Dense, sparse, categorical and stacked storage behind one interface."""

from typing import Any

import numpy as np

from oddsfit.matrices.base import Evaluation, Matrix, Moments
from oddsfit.matrices.dense import Dense
from oddsfit.matrices.sparse import Sparse
from oddsfit.matrices.stacked import Categorical, Stacked

__all__ = [
    "Categorical",
    "Dense",
    "Evaluation",
    "Matrix",
    "Moments",
    "Sparse",
    "Stacked",
    "as_matrix",
]


def as_matrix(X: Any) -> Matrix:
    """A NumPy array or a SciPy sparse matrix as a `Matrix`."""
    return Dense(X) if isinstance(X, np.ndarray) else Sparse(X)
