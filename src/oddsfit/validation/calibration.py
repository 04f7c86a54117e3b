"""Whether the probabilities of an event can be taken at face value, and how sure an AUC is."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from scipy.special import chdtrc

from oddsfit.core.records.findings import Group, HosmerLemeshow
from oddsfit.core.records.results import Metrics
from oddsfit.inference.wald import critical_value
from oddsfit.likelihoods import Binomial
from oddsfit.matrices import Dense
from oddsfit.solvers import Accuracy, Problem, solve
from oddsfit.validation.metrics import Predictions

GROUPS = 10  # Deciles, as Hosmer and Lemeshow have them.


def auc_interval(predictions: Predictions, level: float) -> tuple[float, float] | None:
    """The interval of DeLong, DeLong and Clarke-Pearson (1988), for independent cases."""
    _, events, others = predictions.tally(1)
    if min(events.sum(), others.sum()) < 2:
        return None
    # Each case's placement is the share of the other class that it is ranked rightly against.
    of_events = (others.cumsum() - others / 2) / others.sum()
    of_others = 1 - (events.cumsum() - events / 2) / events.sum()
    auc = events @ of_events / events.sum()
    variance = sum(
        counts @ (placements - auc) ** 2 / counts.sum() / (counts.sum() - 1)
        for counts, placements in ((events, of_events), (others, of_others))
    )
    margin = critical_value(level) * np.sqrt(variance)
    return float(max(auc - margin, 0)), float(min(auc + margin, 1))


def calibration_line(predictions: Predictions) -> tuple[float, float] | None:
    """The intercept and slope of the outcome's regression on the predicted log-odds (Cox, 1958).

    They are 0 and 1 for calibrated probabilities. A slope below 1 means they are too extreme.
    """
    logs = np.log(predictions.probabilities.clip(np.finfo(float).tiny))
    scores, event = logs[:, 1] - logs[:, 0], predictions.codes == 1
    if event.all() or not event.any():
        return None
    events, others = scores[event], scores[~event]
    if events.min() >= others.max() or others.min() >= events.max():
        return None
    problem = Problem(Dense(scores[:, None]), Binomial(event, predictions.weights))
    solution = solve(problem, Accuracy(standard_errors=True))
    intercept, slope = solution.coef[0].tolist()
    return (intercept, slope) if solution.converged else None


def calibrated(metrics: Metrics, predictions: Predictions, level: float | None) -> Metrics:
    """With the calibration line and, given a level, the AUC's interval; for two classes."""
    if len(metrics.classes) > 2:
        return metrics
    low, high = (level and auc_interval(predictions, level)) or (None, None)
    intercept, slope = calibration_line(predictions) or (None, None)
    line = {"calibration_intercept": intercept, "calibration_slope": slope}
    return replace(metrics, auc_low=low, auc_high=high, **line)


def calibration_groups(
    predictions: Predictions, count: int = GROUPS, code: int = 1
) -> tuple[Group, ...]:
    """Cases cut at the deciles of their probability, closed on the right. Ties stay together."""
    values, events, others = predictions.tally(code)
    sizes = events + others
    # No case lies between a decile and the case below it, so that case cuts as well as it does.
    ranks = np.floor(np.arange(1, count) * (sizes.sum() - 1) / count)
    ends = np.searchsorted(sizes.cumsum(), ranks, side="right")
    starts = np.unique(np.append(0, ends[ends < len(values) - 1] + 1))
    totals = np.add.reduceat(np.column_stack([sizes, events, sizes * values]), starts)
    return tuple(Group(*row) for row in totals.tolist() if row[0])


def hosmer_lemeshow(groups: Sequence[Group]) -> HosmerLemeshow | None:
    """The test for the rows that were fitted. It needs three groups."""
    size, observed, expected = np.array([(g.size, g.observed, g.expected) for g in groups]).T
    variance, df = expected * (1 - expected / size), len(groups) - 2
    if df < 1 or not (variance > 0).all():
        return None
    statistic = float(((observed - expected) ** 2 / variance).sum())
    return HosmerLemeshow(statistic, df, float(chdtrc(df, statistic)))
