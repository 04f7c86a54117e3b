"""A SciPy sparse matrix, held as compressed rows and never made dense."""

from functools import reduce
from operator import iadd
from typing import Any, Self

import numpy as np

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.compiled import frozen
from oddsfit.core.simd import WIDTH
from oddsfit.matrices import costs
from oddsfit.matrices.base import Matrix, probe_rows
from oddsfit.matrices.kernels.sparse import (
    CompressedRows,
    CompressedRowsByLanes,
    half_gram,
    keep_columns,
    power_sums,
)
from oddsfit.matrices.kernels.sweep import Storage

# A column this many times further from zero than it is wide loses two digits of its variance.
_FAR = 10
# A solver spends on each column about what a pass spends on this many entries.
_ENTRIES_A_COLUMN = 10


def _unsigned(indices: Indices) -> Indices:
    return frozen(np.ascontiguousarray(indices).view(f"u{indices.itemsize}"))


class Sparse(Matrix):
    """CSR floats are used where they lie. `centre` has been taken off `X` already."""

    _order = "F"

    def __init__(self, X: Any, centre: Floats | None = None) -> None:
        X = X.tocsr()
        if X.dtype != np.float64 and X.dtype != np.float32:
            X = X.astype(np.float64)
        self.X = X
        self.shape = X.shape
        self.entries = X.nnz
        self.centre = np.zeros(X.shape[1]) if centre is None else centre
        values = frozen(np.ascontiguousarray(X.data))
        self._rows = CompressedRows(_unsigned(X.indptr), _unsigned(X.indices), values)

    def centred(self) -> Self:
        """Only a column with no zeros can be far from zero, and shifting it adds no entries."""
        n, p = self.shape
        if self.entries < n or not n:
            return self
        probes = self.X[probe_rows(n)].toarray()
        low, high = probes.min(axis=0), probes.max(axis=0)
        far = np.abs(low) > _FAR * np.where(high > low, high - low, 1)  # Flags and counts tie.
        if not far.any():
            return self
        X = self.X.astype(np.float64)
        X.sum_duplicates()
        shift = np.where(far & (np.bincount(X.indices, minlength=p) == n), low, 0.0)
        X.data -= shift[X.indices]
        return type(self)(X, self.centre + shift)

    def few_columns(self) -> Indices | None:
        """The columns that have entries, if most have none, as after feature hashing."""
        p = self.shape[1]
        if self.entries > _ENTRIES_A_COLUMN * p:
            return None
        used = np.zeros(p, bool)
        used[self.X.indices] = True
        return used.nonzero()[0] if np.count_nonzero(used) < p / 2 else None

    def block(self, rows: Indices | slice) -> Floats:
        return np.asarray(self.X[rows].toarray(), np.float64)

    def take_rows(self, rows: Indices | slice) -> Self:
        return type(self)(self.X[rows], self.centre)

    def take_columns(self, columns: Indices) -> Self:
        X = self.X
        renumbered = np.full(self.shape[1], -1, X.indices.dtype)
        renumbered[columns] = np.arange(len(columns))
        # Room for every entry, of which only the pages that are written take memory.
        values, places = (
            np.empty(self.entries + 1, X.dtype),
            np.empty(self.entries + 1, X.indices.dtype),
        )
        starts = np.zeros_like(X.indptr)
        keep_columns(self._rows, renumbered, starts, places, values)
        kept = type(X)((self.shape[0], len(columns)), dtype=X.dtype)
        kept.data, kept.indices, kept.indptr = values[: starts[-1]], places[: starts[-1]], starts
        return type(self)(kept, self.centre[columns])

    def gram_seconds(self, rows: float, rough: bool) -> float:
        in_row = 2 + self.entries / max(self.shape[0], 1)
        return rows * in_row**2 / 2 * costs.SPARSE_ENTRY

    def _entry_seconds(self, n_scores: int) -> float:
        loads = 1 if n_scores == 1 else 2 + 2 * n_scores / WIDTH
        return (self.entries + self.shape[1] * n_scores) * loads * costs.SPARSE_ENTRY

    def _block(self) -> int:
        return 32

    def _storage(self, n_scores: int) -> Storage:
        if n_scores == 1:
            return self._rows
        return CompressedRowsByLanes(*self._rows, np.zeros(n_scores + WIDTH))

    def _gram(self, rows: Indices, weights: Floats, rough: bool) -> Floats:
        half = np.zeros((1 + self.shape[1],) * 2)
        half_gram(self._rows, rows, frozen(weights), half)
        return half + half.T

    def _power_sums(self, weights: Floats) -> Floats:
        def task(_: Storage, start: int, stop: int, __: Floats) -> Floats:
            out = np.zeros((self.shape[1], len(weights), 2))
            power_sums(self._rows, weights, start, stop, out)
            return out

        return np.ascontiguousarray(reduce(iadd, self._over_rows(task, len(weights))).T)
