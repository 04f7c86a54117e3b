"""Tests and intervals from the normal approximation."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from oddsfit.core.arrays import Floats


@dataclass(frozen=True)
class Wald:
    """One entry for each estimate."""

    se: Floats
    z: Floats
    p: Floats
    low: Floats
    high: Floats


def wald(coef: Floats, variances: Floats, level: float = 0.95) -> Wald:
    """Two-sided tests of zero, and intervals, for flat estimates and their (co)variances.

    >>> wald(np.array([1.96]), np.ones(1)).p.round(3)
    array([0.05])
    """
    se = np.sqrt(variances if variances.ndim == 1 else variances.diagonal())
    z = np.divide(coef, se, where=se > 0, out=np.full(len(se), np.nan))
    margin = critical_value(level) * se
    return Wald(se, z, 2 * ndtr(-np.abs(z)), coef - margin, coef + margin)


def critical_value(level: float) -> float:
    """The standard errors that a two-sided interval reaches each way.

    >>> round(critical_value(0.95), 2)
    1.96
    """
    return float(ndtri((1 + level) / 2))
