"""Apply a design and its coefficients to rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.errors import InputError
from oddsfit.likelihoods import probabilities
from oddsfit.matrices import Matrix
from oddsfit.tables.design import Design
from oddsfit.tables.outcome import Outcome
from oddsfit.tables.sample import ROW, Sample
from oddsfit.validation.metrics import Predictions


@dataclass(frozen=True)
class Scorer:
    """Rows replayed once, to be scored with any coefficients."""

    sample: Sample
    outcome: Outcome
    matrix: Matrix
    offsets: Floats | None

    @classmethod
    def of(cls, design: Design, outcome: Outcome, sample: Sample) -> "Scorer":
        """Replay the design on the sample."""
        matrix = design.matrix(sample.rows, sample.height)
        return cls(sample, outcome, matrix, outcome.offsets(sample.rows))

    def probabilities(self, coef: Floats) -> Floats:
        """Each row's probability of each class, from an estimate's coefficients."""
        scores = self.matrix.scores(coef)
        if self.offsets is not None:
            scores += self.offsets
        for place in np.flatnonzero(~np.isfinite(scores).all(axis=0))[:1]:
            row = self.sample.rows.select(ROW).collect().item(int(place), 0)
            raise InputError(f"{self.sample.table.where(row)}: a value is too large to score.")
        if not self.outcome.binary:
            scores = np.vstack([np.zeros(self.sample.height), scores])
        return probabilities(scores)

    def predictions(self, coef: Floats) -> Predictions:
        """The same beside the true classes, for rows that have them."""
        codes, weights = self._truth
        return Predictions(codes, self.probabilities(coef), weights)

    @cached_property
    def _truth(self) -> tuple[Indices, Floats]:
        weights = self.outcome.row_weights(self.sample.rows)
        weights = np.ones(self.sample.height) if weights is None else weights
        return self.outcome.codes(self.sample.rows), weights
