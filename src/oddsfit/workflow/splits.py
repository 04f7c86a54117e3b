"""Split a sample into training and test rows, once or fold by fold."""

from collections.abc import Iterator

import numpy as np

from oddsfit.core.arrays import Indices
from oddsfit.core.errors import InputError
from oddsfit.core.options import DEFAULT_FOLDS, FitOptions
from oddsfit.core.progress import stage
from oddsfit.core.words import plural
from oddsfit.tables.outcome import Outcome
from oddsfit.tables.sample import Sample
from oddsfit.validation.folds import deal_folds, hold_out


class Splitter:
    """Stratified, seeded splits of one sample. `folds` is how many cross-validation will use."""

    def __init__(self, sample: Sample, outcome: Outcome, options: FitOptions) -> None:
        self._sample, self._options = sample, options
        self._codes = outcome.codes(sample.rows)
        counts = outcome.row_weights(sample.rows) if options.weights else None
        self._counts = (np.ones(sample.height) if counts is None else counts).astype(np.int64)
        sizes = np.bincount(self._codes, self._counts, len(outcome.classes))
        self._fewest, self._rarest = int(sizes.min()), outcome.classes[sizes.argmin()]
        self.folds = options.cv or max(2, min(DEFAULT_FOLDS, self._fewest))

    def test(self, share: float) -> tuple[Sample, Sample]:
        """The training rows and the test rows."""
        self._require(2, "a test set", "Leave out --test-size")
        return self._parts(hold_out(self._codes, self._counts, share, self._options.seed))

    def cross_validation(self, label: str) -> Iterator[tuple[Sample, Sample]]:
        """Each fold's training rows and held-out rows, under a progress bar."""
        remedy = "Lower --cv" if self._fewest > 1 else "Merge it with another class, or remove it"
        self._require(self.folds, f"{self.folds} folds", remedy)
        with stage(label, self.folds) as advance:
            for held in deal_folds(self._codes, self._counts, self.folds, self._options.seed):
                yield self._parts(held)
                advance()

    def _parts(self, held: Indices) -> tuple[Sample, Sample]:
        weights = self._options.weights
        return self._sample.part(self._counts - held, weights), self._sample.part(held, weights)

    def _require(self, least: int, purpose: str, remedy: str) -> None:
        if self._fewest < least:
            raise InputError(
                f'The class "{self._rarest}" has {plural(self._fewest, "training row")}, '
                f"too few for {purpose}. {remedy}."
            )
