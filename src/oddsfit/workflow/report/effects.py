"""What a model predicts for a typical case, as one predictor changes."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from oddsfit.core.arrays import Floats
from oddsfit.core.results import Label
from oddsfit.inference.wald import wald
from oddsfit.tables.sample import ROW, Sample
from oddsfit.workflow.fitted import Fitted
from oddsfit.workflow.report.ratios import LARGEST_LOG
from oddsfit.workflow.report.records import Effect, Predictor, Trace
from oddsfit.workflow.scoring import Scorer

MOST_PARTNERS = 2  # Each adds a chart.
MOST_PARTNER_LEVELS = 4  # More curves than this, with their bands, hide each other.


def trace_effects(
    fitted: Fitted,
    sample: Sample,
    predictors: Mapping[str, Predictor],
    names: Sequence[str],
    codes: Sequence[int],
) -> list[Effect]:
    """The effects of `names` on the classes `codes`: one for each partner, or one in all."""
    pairs: list[tuple[Predictor, Predictor | None]] = [
        (predictors[name], None if other is None else predictors[other])
        for name in names
        for other in predictors[name].partners[:MOST_PARTNERS] or [None]
    ]
    cases: list[dict[str, Label]] = [{}]  # The typical case comes first.
    for predictor, partner in pairs:
        for at in _settings(partner):
            held = {partner.name: at} if partner and at is not None else {}
            cases += [{predictor.name: value, **held} for value in predictor.values]
    scorer = Scorer.of(fitted.design, fitted.outcome, _rows(fitted, sample, predictors, cases))
    values, limits = (_relative_odds if fitted.outcome.strata else _chances)(fitted, scorer)

    effects, stop = [], 1
    for predictor, partner in pairs:
        traces = []
        for at in _settings(partner):
            rows = slice(stop, stop := stop + len(predictor.values))
            for code in codes:
                band = limits and (limits[0][rows, code], limits[1][rows, code])
                traces.append(Trace(code, at, values[rows, code], band))
        effects.append(Effect(predictor, partner, tuple(traces)))
    return effects


def _settings(partner: Predictor | None) -> Sequence[Label | None]:
    if partner is None:
        return [None]
    if partner.kind == "levels":
        return partner.values[:MOST_PARTNER_LEVELS]
    return list(dict.fromkeys([partner.values[0], partner.typical, partner.values[-1]]))


def _rows(
    fitted: Fitted,
    sample: Sample,
    predictors: Mapping[str, Predictor],
    cases: Sequence[Mapping[str, Label]],
) -> Sample:
    """Made-up rows, typical but for what each case says."""
    offset = [fitted.outcome.offset] if fitted.outcome.offset else []
    typical = {each.name: each.fill for each in [*offset, *fitted.design.variables]}
    typical |= {name: each.typical for name, each in predictors.items()}
    frame = pl.DataFrame(
        pl.Series(
            name,
            [case.get(name, usual) for case in cases]
            if name in predictors
            else [usual] * len(cases),
            pl.String if isinstance(usual, str) else pl.Float64,
        )
        for name, usual in typical.items()
    )
    return Sample(sample.table, frame.with_row_index(ROW).lazy(), len(cases))


def _chances(fitted: Fitted, scorer: Scorer) -> tuple[Floats, tuple[Floats, Floats] | None]:
    estimate = fitted.estimate
    known = estimate.covariance is not None
    limits = scorer.interval(estimate, fitted.options.level) if known else None
    return scorer.probabilities(estimate.coef), limits


def _relative_odds(fitted: Fitted, scorer: Scorer) -> tuple[Floats, tuple[Floats, Floats] | None]:
    """Matched sets give no probabilities, only each case's odds against the first case's."""
    estimate = fitted.estimate
    rows = scorer.matrix.block(slice(0, scorer.sample.height))
    differences = rows - rows[0]
    scores = differences @ estimate.coef[0, 1:]

    def odds(logs: Floats) -> Floats:
        return np.asarray(np.exp(np.column_stack([-logs, logs]).clip(-LARGEST_LOG, LARGEST_LOG)))

    if estimate.covariance is None:
        return odds(scores), None
    variances = (differences @ estimate.covariance[1:, 1:] * differences).sum(axis=1)
    test = wald(scores, variances.clip(0), fitted.options.level)
    return odds(scores), (odds(test.low), odds(test.high))
