"""Metrics from partitions. Sums are exact; what depends on ranks comes from fine bins."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from msgspec.structs import replace

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.records.results import Metrics
from oddsfit.validation.metrics import Predictions, decide
from oddsfit.workflow.fitted import Fitted
from oddsfit.workflow.scoring.scorer import assess

# Bins to a unit of log-odds. Only rows in one bin count as tied.
BINS = 2048
# Beyond these log-odds, bins widen with the logarithm, so that their number stays bounded.
_LINEAR = 16.0
_TINY = np.finfo(float).tiny


def _summed(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.group_by(pl.exclude("weight", "odds")).sum()


def _log_odds(probabilities: Floats, code: int) -> Floats:
    others = np.delete(probabilities, code, axis=1).sum(axis=1)
    return np.asarray(np.log(probabilities[:, code].clip(_TINY)) - np.log(others.clip(_TINY)))


def _binned(predictions: Predictions, code: int, decided: Indices) -> pl.DataFrame:
    """By bin, truth and decision: the weight, and the weighted sum of one class's log-odds."""
    odds = _log_odds(predictions.probabilities, code)
    size = np.abs(odds)
    squeezed = np.where(size > _LINEAR, _LINEAR + np.log(size.clip(_LINEAR) / _LINEAR), size)
    columns = {
        "bin": np.floor(np.copysign(squeezed, odds) * BINS).astype(np.int32),
        "own": predictions.codes == code,
        "chosen": decided == code,
        "weight": predictions.weights,
        "odds": predictions.weights * odds,
    }
    return _summed(pl.DataFrame(columns))


def _ranked(bins: pl.DataFrame) -> Predictions:
    """One class against the rest, as a row for each bin and truth, at the bin's mean log-odds."""
    mean = pl.col("odds").sum().over("bin") / pl.col("weight").sum().over("bin")
    own, weight, odds = (
        bins.sort("bin", "own", "chosen").select("own", "weight", mean).get_columns()
    )
    chances = np.exp(-np.logaddexp(0, np.outer(odds.to_numpy(), [1, -1])))
    return Predictions(own.to_numpy().astype(np.intp), chances, weight.to_numpy())


@dataclass(frozen=True)
class Tally:
    """Of the predictions for some rows.

    Attributes:
        confusion: The weight of each true class that was predicted as each.
        sums: Of the log-loss and of the Brier score.
        bins: For the event, or beyond two classes for each.
    """

    confusion: Floats
    sums: Floats
    bins: list[pl.DataFrame]

    @classmethod
    def of(cls, predictions: Predictions, threshold: float | None) -> "Tally":
        """Of one partition."""
        count, weights = predictions.probabilities.shape[1], predictions.weights
        decided = decide(predictions.probabilities, threshold)
        return cls(
            np.bincount(predictions.codes * count + decided, weights, count**2).astype(float),
            weights.sum() * np.array([predictions.log_loss(), predictions.brier()]),
            [_binned(predictions, code, decided) for code in range(count == 2, count)],
        )

    def merged(self, other: "Tally") -> "Tally":
        """Of the rows of both."""
        bins = [_summed(pl.concat(pair)) for pair in zip(self.bins, other.bins, strict=True)]
        return Tally(self.confusion + other.confusion, self.sums + other.sums, bins)

    def metrics(self, fitted: Fitted, threshold: float | None) -> Metrics:
        """As `assess` gives them for all the rows at once."""
        count = len(fitted.outcome.classes)
        cells = np.flatnonzero(self.confusion)
        decided = Predictions(cells // count, np.eye(count)[cells % count], self.confusion[cells])
        metrics = assess(decided, fitted.outcome, fitted.options, threshold)
        ranked = [_ranked(bins) for bins in self.bins]
        aucs = [auc for each in ranked if not np.isnan(auc := each.auc(1))]
        log_loss, brier = (self.sums / self.confusion.sum()).tolist()
        metrics = replace(metrics, log_loss=log_loss, brier=brier)
        if count == 2:
            binned = assess(ranked[0], fitted.outcome, fitted.options, threshold)
            names = ("auc_low", "auc_high", "calibration_intercept", "calibration_slope")
            metrics = replace(metrics, **{name: getattr(binned, name) for name in names})
        return replace(metrics, auc=float(np.mean(aucs)) if aucs else None)
