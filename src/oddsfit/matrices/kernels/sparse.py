"""Compressed rows and integer codes for the pass over X.

Indices are unsigned, which spares numba's test for negative ones.
"""

from typing import NamedTuple

import numpy as np

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.compiled import kernel, subroutine
from oddsfit.core.simd import WIDTH, load, splat, store
from oddsfit.matrices.kernels.dense import Copier
from oddsfit.matrices.kernels.sweep import Storage

_ONE, _TWO = np.uint64(1), np.uint64(2)


class CompressedRows(NamedTuple):
    """CSR, for one score a row."""

    starts: Indices
    columns: Indices
    values: Floats

    def forward(self, coef: Floats, scores: Floats, first: int, count: int) -> None:
        for i in range(count):
            at, stop = np.uint64(self.starts[first + i]), np.uint64(self.starts[first + i + 1])
            even = odd = 0.0  # Two sums, so that each need not wait for the other.
            while at + _ONE < stop:
                even += self.values[at] * coef[0, self.columns[at] + _ONE]
                odd += self.values[at + _ONE] * coef[0, self.columns[at + _ONE] + _ONE]
                at += _TWO
            if at < stop:
                even += self.values[at] * coef[0, self.columns[at] + _ONE]
            scores[0, i] += even + odd

    def backward(self, residual: Floats, gradient: Floats, first: int, count: int) -> None:
        for i in range(count):
            factor = residual[0, i]
            for at in range(self.starts[first + i], self.starts[first + i + 1]):
                gradient[0, self.columns[at] + _ONE] += factor * self.values[at]


class CompressedRowsByLanes(NamedTuple):
    """CSR, for several scores a row. A column's coefficients lie together, and load as lanes."""

    starts: Indices
    columns: Indices
    values: Floats
    lanes: Floats  # scratch space

    def forward(self, coef: Floats, scores: Floats, first: int, count: int) -> None:
        classes = len(coef)
        for i in range(count):
            for k in range(0, classes, WIDTH):
                left = classes - k
                score = splat(0.0)
                for at in range(self.starts[first + i], self.starts[first + i + 1]):
                    place = (np.int64(self.columns[at]) + 1) * classes + k
                    score += np.float64(self.values[at]) * load(coef, place, left)
                store(self.lanes, k, WIDTH, score)
            for k in range(classes):
                scores[k, i] += self.lanes[k]

    def backward(self, residual: Floats, gradient: Floats, first: int, count: int) -> None:
        classes = len(gradient)
        for i in range(count):
            for k in range(classes):
                self.lanes[k] = residual[k, i]
            for at in range(self.starts[first + i], self.starts[first + i + 1]):
                value = np.float64(self.values[at])
                start = (np.int64(self.columns[at]) + 1) * classes
                for k in range(0, classes, WIDTH):
                    change = value * load(self.lanes, k, WIDTH)
                    place, left = start + k, classes - k
                    store(gradient, place, left, load(gradient, place, left) + change)


@subroutine
def _is_level(code: int) -> float:
    """1 for a level and 0 for -1, by arithmetic: the processor could not predict a branch."""
    return float(1 + (code >> 31))


class Codes(NamedTuple):
    """For each row and factor, the one column that is 1, or -1 where none is."""

    codes: Indices  # (factors, n)
    base: int  # where the block's first column stands in the coefficients

    def forward(self, coef: Floats, scores: Floats, first: int, count: int) -> None:
        for k in range(len(coef)):
            for factor in range(len(self.codes)):
                for i in range(count):
                    code = self.codes[factor, np.uint64(first + i)]
                    scores[k, i] += coef[k, np.uint64(self.base + code)] * _is_level(code)

    def backward(self, residual: Floats, gradient: Floats, first: int, count: int) -> None:
        for k in range(len(gradient)):
            for i in range(count):
                for factor in range(len(self.codes)):
                    code = self.codes[factor, np.uint64(first + i)]
                    gradient[k, np.uint64(self.base + code)] += residual[k, i] * _is_level(code)


class SideBySide(NamedTuple):
    left: Storage
    right: Storage

    def forward(self, coef: Floats, scores: Floats, first: int, count: int) -> None:
        self.left.forward(coef, scores, first, count)
        self.right.forward(coef, scores, first, count)

    def backward(self, residual: Floats, gradient: Floats, first: int, count: int) -> None:
        self.left.backward(residual, gradient, first, count)
        self.right.backward(residual, gradient, first, count)


@kernel
def half_gram(storage: CompressedRows, rows: Indices, weights: Floats, out: Floats) -> None:
    """Add to `out` a matrix that, with its transpose, sums to the rows' weighted Gram matrix."""
    for i in range(len(rows)):
        start, stop = storage.starts[rows[i]], storage.starts[rows[i] + 1]
        out[0, 0] += weights[i] / 2
        for a in range(start, stop):
            column, weighted = storage.columns[a] + _ONE, weights[i] * storage.values[a]
            out[column, 0] += weighted
            out[column, column] += weighted * storage.values[a] / 2
            for b in range(start, a):
                out[column, storage.columns[b] + _ONE] += weighted * storage.values[b]


@kernel
def keep_columns(
    storage: CompressedRows, renumbered: Indices, starts: Indices, columns: Indices, values: Floats
) -> None:
    """Copy the entries whose columns have a new number, with no branch to mispredict."""
    kept = np.uint64(0)
    for row in range(len(starts) - 1):
        for at in range(storage.starts[row], storage.starts[row + 1]):
            column = renumbered[storage.columns[at]]
            columns[kept], values[kept] = column, storage.values[at]
            kept += np.uint64(column >= 0)
        starts[row + 1] = kept


@kernel
def power_sums(
    storage: CompressedRows, weights: Floats, start: int, stop: int, out: Floats
) -> None:
    """Add each column's sums of weight * x and weight * x^2 to `out` (p, K, 2)."""
    for row in range(start, stop):
        for at in range(storage.starts[row], storage.starts[row + 1]):
            column, value = storage.columns[at], np.float64(storage.values[at])
            for k in range(len(weights)):
                weighted = weights[k, np.uint64(row)] * value
                out[column, k, 0] += weighted
                out[column, k, 1] += weighted * value


@kernel
def coded_half_gram(
    dense: Copier, codes: Indices, rows: Indices, weights: Floats, tile: Floats, out: Floats
) -> None:
    """As `half_gram`, for the coded columns' products with each other and with the dense ones.

    `tile` is scratch space for rows [1, x] times their weight.
    """
    length, width = tile.shape
    for start in range(0, len(rows), length):
        stop = start + length if start + length < len(rows) else len(rows)
        dense.copy_columns(rows[start:stop], weights[start:stop], tile.T)
        for i in range(stop - start):
            row, weight = np.uint64(rows[start + i]), tile[i, 0]
            for factor in range(len(codes)):
                code = codes[factor, row]
                present = _is_level(code)
                line = width + code
                for at in range(0, width, WIDTH):
                    place, left = line * len(out) + at, width - at
                    change = present * load(tile, i * width + at, left)
                    store(out, place, left, load(out, place, left) + change)
                out[np.uint64(line), np.uint64(line)] += present * weight / 2
        for factor in range(len(codes)):
            for other in range(factor):
                for i in range(start, stop):
                    one, two = codes[factor, np.uint64(rows[i])], codes[other, np.uint64(rows[i])]
                    both = weights[i] * _is_level(one | two)
                    out[np.uint64(width + one), np.uint64(width + two)] += both
