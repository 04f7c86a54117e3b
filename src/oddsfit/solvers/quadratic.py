"""Minimise a quadratic with an L1 term and bounds: the inner problem of proximal Newton.

Coordinate descent (Friedman, Hastie and Tibshirani, 2010) finds which parameters are zero or at a
bound. It crawls when columns are correlated, so a Newton step on the others finishes the job.
"""

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.core.compiled import kernel
from oddsfit.solvers.factor import cholesky, cholesky_solve
from oddsfit.solvers.terms import Terms

# Sweeps between Newton steps: together they cost about as much as a factorisation.
_SWEEPS = 10
# Each round changes the set of zeros; the outer iteration goes on from wherever this stops.
_MOST_ROUNDS = 50
# Added to the diagonal, relatively. A step in a flat direction then runs on to the nearest kink.
_DAMPING = 1e-13
# Shorter and shorter parts of a Newton step are tried, down to its first kink.
_SHRINK = 0.25


@kernel
def _descend(
    hessian: Floats,
    gradient: Floats,
    coef: Floats,
    l1: Floats,
    lower: Floats,
    upper: Floats,
    sweeps: int,
) -> float:
    """Update coef and gradient in place, and give the last sweep's gain."""
    gain = 0.0
    for _ in range(sweeps):
        gain = 0.0
        for j in range(len(coef)):
            curvature, old = hessian[j, j], coef[j]
            pull = curvature * old - gradient[j]
            if curvature > 0 and abs(pull) > l1[j]:
                new = old - (gradient[j] + (l1[j] if pull > 0 else -l1[j])) / curvature
            else:
                new = 0.0 if l1[j] > 0 else old
            new = lower[j] if new < lower[j] else upper[j] if new > upper[j] else new
            if new != old:
                change = new - old
                coef[j] = new
                gain += curvature * change * change / 2
                for i in range(len(coef)):
                    gradient[i] += change * hessian[j, i]
    return gain


def _newton_on_face(hessian: Floats, gradient: Floats, coef: Floats, terms: Terms) -> bool:
    """Move the parameters that are at no kink or bound, in place. True if none got in the way."""
    slope, low, high = terms.orthant(coef, gradient)
    (face,) = ((low < coef) & (coef < high) & (hessian.diagonal() > 0)).nonzero()
    if not len(face):
        return True
    rows = hessian[face]
    block = rows.take(face, axis=1)
    damping = _DAMPING
    while True:
        block.flat[:: len(face) + 1] *= 1 + damping
        if (factor := cholesky(block, 0)) is not None:
            break
        damping *= 100
    start, slope, low, high = coef[face], slope[face], low[face], high[face]
    direction = -cholesky_solve(factor, slope)
    edge = np.where(direction > 0, high, low)
    reach = np.divide(edge - start, direction, where=direction != 0, out=np.full(len(face), np.inf))
    first_kink = min(reach.min(), 1.0)
    length, best, lowest = 1.0, start, 0.0
    while True:
        trial = np.where(reach <= length, edge, start + length * direction)
        change = trial - start
        value = float(change @ (slope + block @ change / 2))
        if value < lowest:
            best, lowest = trial, value
        elif lowest < 0:
            break
        if length <= first_kink:
            break
        length = max(length * _SHRINK, first_kink)
    gradient += (best - start) @ rows
    coef[face] = best
    return bool(first_kink == 1)


def minimise_quadratic(
    hessian: Floats, gradient: Floats, start: Floats, terms: Terms, goal: float
) -> tuple[Floats, float]:
    """The minimiser of g'd + d'Hd / 2 + l1 |start + d| within bounds, and how much it gains."""
    coef, slope = start.copy(), gradient.copy()
    limits = terms.l1, terms.lower, terms.upper
    gain = 0.0
    for _ in range(_MOST_ROUNDS):
        _descend(hessian, slope, coef, *limits, _SWEEPS)
        unhindered = _newton_on_face(hessian, slope, coef, terms)
        last_gain = _descend(hessian, slope, coef, *limits, 1)
        # Summed by parameter: near the optimum the smooth part and the L1 term nearly cancel.
        changes = (coef - start) * (gradient + slope) / 2
        gain = -float((changes + terms.l1 * (np.abs(coef) - np.abs(start))).sum())
        if unhindered and last_gain <= 1e-6 * max(gain, goal):
            break
    return coef, max(gain, 0.0)
