"""A table's matrix: dense columns, then indicator columns that stay integer codes."""

from typing import NamedTuple, Self

import numpy as np

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.compiled import frozen
from oddsfit.matrices import costs
from oddsfit.matrices.base import Matrix
from oddsfit.matrices.dense import Dense
from oddsfit.matrices.kernels.sparse import Codes, SideBySide, coded_half_gram
from oddsfit.matrices.kernels.sweep import Storage

# Few enough for their dense part to stay in the nearest cache.
_TILE_ROWS = 128


class Categorical(NamedTuple):
    """`width` indicator columns. For each row and factor, `codes` names the one that is 1.

    A code of -1, as for a reference level, names none. No two factors share a column.
    """

    codes: Indices  # (n, factors); column-major int32 is used where it lies
    width: int


class Stacked(Matrix):
    """Either part may have no columns."""

    def __init__(self, dense: Dense, categorical: Categorical) -> None:
        self.dense = dense
        self.categorical = Categorical(
            np.asfortranarray(categorical.codes, np.int32), categorical.width
        )
        n, numbers = dense.shape
        self.shape = n, numbers + categorical.width
        self.entries = dense.entries + categorical.codes.size
        self.centre = np.concatenate([dense.centre, np.zeros(categorical.width)])
        self._codes = Codes(frozen(self.categorical.codes.T), 1 + numbers)

    def centred(self) -> Self:
        return type(self)(self.dense.centred(), self.categorical)

    def block(self, rows: Indices | slice) -> Floats:
        codes, width = self.categorical.codes[rows], self.categorical.width
        indicators = np.zeros((len(codes), width + 1))  # -1 lands in the last column
        np.put_along_axis(indicators, codes, 1, axis=1)
        return np.hstack([self.dense.block(rows), indicators[:, :width]])

    def take_rows(self, rows: Indices | slice) -> Self:
        codes, width = self.categorical
        return type(self)(self.dense.take_rows(rows), Categorical(codes[rows], width))

    def take_columns(self, columns: Indices) -> Self:
        numbers = self.dense.shape[1]
        codes, width = self.categorical
        kept, levels = columns[columns < numbers], columns[columns >= numbers] - numbers
        renumbered = np.full(width + 1, -1, np.int32)
        renumbered[levels] = np.arange(len(levels))
        dense = self.dense if len(kept) == numbers else self.dense.take_columns(kept)
        return type(self)(dense, Categorical(renumbered[codes], len(levels)))

    def gram_seconds(self, rows: float, rough: bool) -> float:
        factors: int = self.categorical.codes.shape[1]
        scattered = factors * (1 + self.dense.shape[1] + factors / 2) * costs.SPARSE_ENTRY
        return self.dense.gram_seconds(rows, rough) + rows * scattered

    def _entry_seconds(self, n_scores: int) -> float:
        coded = self.categorical.codes.size * n_scores * costs.SPARSE_ENTRY
        return self.dense._entry_seconds(n_scores) + coded

    def _block(self) -> int:
        return self.dense._block()

    def _storage(self, n_scores: int) -> Storage:
        return SideBySide(self.dense._storage(n_scores), self._codes)

    def _gram(self, rows: Indices, weights: Floats, rough: bool) -> Floats:
        half = np.zeros((1 + self.shape[1],) * 2)
        size = 1 + self.dense.shape[1]
        tile = np.empty((_TILE_ROWS, size))
        coded_half_gram(self.dense._lines, self._codes.codes, rows, frozen(weights), tile, half)
        half[:size, :size] = self.dense._gram(rows, weights, rough) / 2
        return half + half.T

    def _power_sums(self, weights: Floats) -> Floats:
        counts = self.transposed(weights)[:, 1 + self.dense.shape[1] :]
        return np.concatenate([self.dense._power_sums(weights), [counts, counts]], axis=2)
