"""Apply a design and its coefficients to rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions
from oddsfit.core.records.results import Estimate, Metrics
from oddsfit.inference.effects import Response
from oddsfit.likelihoods.conditional import within_strata
from oddsfit.matrices import Matrix
from oddsfit.tables.sample import Sample
from oddsfit.tables.steps.design import Design
from oddsfit.tables.steps.outcome import Outcome
from oddsfit.validation.calibration import calibrated
from oddsfit.validation.metrics import Predictions, measure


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

    def response(self, coef: Floats) -> Response:
        """The rows' scores, from an estimate's coefficients."""
        scores = self.matrix.scores(coef)
        if self.offsets is not None:
            scores += self.offsets
        for place in np.flatnonzero(~np.isfinite(scores).all(axis=0))[:1]:
            row = self.sample.places[int(place)]
            raise InputError(f"{self.sample.table.where(row)}: a value is too large to score.")
        return Response(self.outcome.link, coef, self.matrix, scores)

    def probabilities(self, coef: Floats) -> Floats:
        """Each row's probability of each class. In a stratum, of being its one event."""
        if not self.sample.height:
            return np.empty((0, len(self.outcome.classes)))
        scores = self.response(coef).scores
        if self.outcome.strata:
            return _both(within_strata(scores[0], self._strata))
        return self.outcome.link.probabilities(scores)

    def interval(self, estimate: Estimate, level: float) -> tuple[Floats, Floats]:
        """The lower and upper limits of `probabilities`."""
        if estimate.covariance is None or self.outcome.strata:
            raise InputError("--interval needs a model that has standard errors and no strata.")
        return self.response(estimate.coef).interval(estimate.covariance, level)

    def predictions(self, coef: Floats) -> Predictions:
        """Probabilities beside the true classes, for rows that have them.

        In strata they are given the true number of events, and strata of one class are left out.
        """
        positions, codes, weights = self._truth
        if not self.outcome.strata:
            return Predictions(codes, self.probabilities(coef)[positions], weights)
        events = np.bincount(self._strata, codes).astype(np.intp)
        mixed = ((events > 0) & (events < np.bincount(self._strata)))[self._strata]
        chances = within_strata(self.response(coef).scores[0], self._strata, events)
        return Predictions(codes[mixed], _both(chances[mixed]), weights[mixed])

    @cached_property
    def _truth(self) -> tuple[Indices | slice, Indices, Floats]:
        return self.outcome.cases(self.sample.rows)

    @cached_property
    def _strata(self) -> Indices:
        name = str(self.outcome.strata)
        if (row := self.sample.first(pl.col(name).is_null())) is not None:
            raise InputError(
                f'{self.sample.table.where(row)}: "{name}" is missing, and this model compares '
                "rows within it. Fill it in."
            )
        return self.sample.numbered(name)


def _both(event: Floats) -> Floats:
    return np.column_stack([1 - event, event])


def assess(
    predictions: Predictions, outcome: Outcome, options: FitOptions, threshold: float | None
) -> Metrics:
    """The figures of an evaluation, with those intervals that hold for this kind of sample."""
    if not len(predictions.codes):
        raise InputError("No stratum among the rows to test on has both classes.")
    metrics = measure(predictions, outcome.labels.to_list(), threshold)
    if outcome.strata:
        return metrics
    return calibrated(metrics, predictions, options.level if options.independent else None)
