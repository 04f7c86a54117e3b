"""Principal directions by gradient ascent: climb the variance, remove that direction, repeat.

The automatic step is the conjugate gradient method on the unit sphere (Edelman, Arias and Smith,
"The geometry of algorithms with orthogonality constraints", 1998).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.linalg import norm

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.records.history import Ascent
from oddsfit.core.threads import workers

# Rows reduced at a time: few enough to stay in cache, so that tall data is never copied whole.
_BLOCK = 1024
# Runs of blocks for the threads to share. The number is fixed, so the answer is too.
_CHUNKS = 8
# A spread this far below the data's own is what rounding left of the directions removed.
_ROUNDING = 4 * np.finfo(np.float64).eps


@dataclass(frozen=True)
class Climb:
    """How to climb. With no ``learning_rate``, each step goes as far as the variance rises."""

    learning_rate: float | None
    max_iter: int
    tol: float


def spread(X: Floats, mean: Floats) -> Floats:
    """A table R of at most p rows whose R'R is the covariance of X.

    The variance along a unit vector w is then |Rw|^2, and a step's cost does not grow with the
    rows. Forming the covariance itself would lose half the digits of the smallest components.
    """
    n, p = X.shape
    block = max(_BLOCK, 4 * p)
    count = min(_CHUNKS, -(-n // block))

    def reduce_chunk(index: int) -> Floats:
        R = np.empty((0, p))
        for start in range(index * block, n, count * block):
            R = _reduced([R, X[start : start + block] - mean])
        return R

    scaled: Floats = _reduced(workers.map(reduce_chunk, count)) / np.sqrt(n - 1)
    return scaled


def principal_directions(
    R: Floats, climb: Climb, kept: Indices, random: np.random.RandomState
) -> Iterator[tuple[Ascent, bool]]:
    """The climb to each direction, largest variance first, and whether it reached the top."""
    # Working at a size near 1 keeps the products of variances from overflow in any units.
    unit = float(np.abs(R).max()) or 1.0
    R = R / unit
    noise = _ROUNDING * norm(R)
    rate = climb.learning_rate and climb.learning_rate * unit**2
    # Wide data varies only within the span of its rows, so the climb can keep to that.
    basis = np.linalg.qr(R.T)[0] if len(R) < R.shape[1] else None
    R = R if basis is None else R @ basis
    found = np.empty((0, R.shape[1]))
    for _ in range(min(R.shape)):
        start = _unit(_without(found, random.standard_normal(size=(R.shape[1],))))
        way, wanted = [], iter(kept)
        due = next(wanted)
        for step, (w, variance, slope) in enumerate(_steps(R, found, start, rate)):
            arrived = slope <= climb.tol * variance
            if arrived or step == due:
                way.append((step, variance * unit**2, w))
                due = next(wanted, -1)
            if arrived or step == climb.max_iter:
                break
        steps, variances, directions = map(np.array, zip(*way, strict=True))
        directions = directions if basis is None else directions @ basis.T
        top = directions[-1]
        # A direction and its opposite are one axis; scikit-learn makes the largest entry positive.
        yield Ascent(steps, variances, directions * np.sign(top[np.abs(top).argmax()])), arrived
        found = np.vstack([found, w])
        R = _without(w[None], R)
        if norm(R) <= noise:
            R = np.zeros_like(R)


def _steps(
    R: Floats, found: Floats, w: Floats, rate: float | None
) -> Iterator[tuple[Floats, float, float]]:
    """Climb from w for ever, giving each direction, its variance and the slope there."""
    heading, last = np.zeros_like(w), w
    while True:
        projected = R @ w
        variance = float(projected @ projected)
        gradient = 2 * projected @ R
        # Only the part at right angles to w, and to the directions found, can turn a unit vector.
        uphill = gradient - 2 * variance * w
        uphill -= (found @ uphill) @ found
        yield w, variance, float(norm(uphill))
        if rate is not None:
            w = _unit(w + rate * (uphill + 2 * variance * w))
            continue
        # Polak and Ribière's share of the last heading stops the zigzag between close variances.
        heading = uphill + max(0.0, float(uphill @ (uphill - last) / (last @ last))) * heading
        heading -= (heading @ w) * w
        length = norm(heading)
        side = heading / (length or 1)
        # Along the circle through w and side, the variance is a sinusoid, with its top here.
        angle = np.arctan2(side @ uphill, variance - norm(R @ side) ** 2) / 2
        cos, sin = np.cos(angle), np.sin(angle)
        w, heading, last = _unit(cos * w + sin * side), length * (cos * side - sin * w), uphill


def _without(directions: Floats, rows: Floats) -> Floats:
    """The rows less their parts along orthonormal directions. Twice, to remove the rounding too."""
    for _ in range(2):
        rows = rows - (rows @ directions.T) @ directions
    return rows


def _unit(w: Floats) -> Floats:
    unit: Floats = w / norm(w)
    return unit


def _reduced(parts: list[Floats]) -> Floats:
    """At most p rows with the same sums of squares and products as all of these."""
    rows = np.vstack(parts)
    return np.asarray(np.linalg.qr(rows, mode="r")) if len(rows) > rows.shape[1] else rows
