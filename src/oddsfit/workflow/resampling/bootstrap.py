"""How much a model flatters itself on its own rows (Efron, 1983; Harrell, Lee and Mark, 1996)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import InputError
from oddsfit.core.progress import stage
from oddsfit.core.records.findings import Corrected
from oddsfit.tables.sample import Sample
from oddsfit.validation.calibration import calibration_line
from oddsfit.validation.groups import resample
from oddsfit.validation.metrics import Predictions, measure
from oddsfit.workflow.fitting.estimation import estimate
from oddsfit.workflow.fitting.plan import Plan
from oddsfit.workflow.fitting.setup import set_up
from oddsfit.workflow.resampling.splits import groups_of
from oddsfit.workflow.scoring.scorer import Scorer

_MEASURES = ("auc", "brier", "log_loss", "calibration_slope")


def optimism(plan: Plan, sample: Sample, apparent: Predictions) -> tuple[Corrected, ...]:
    """Every step is learned again on each resample, and scored on it and on the sample.

    A resample that lacks a class, or cannot be fitted, is passed over.
    """
    inner, gaps = replace(plan, options=replace(plan.options, cv=None)), []
    with stage("Bootstrapping", plan.options.bootstrap) as advance:
        for drawn in resamples(plan, sample):
            advance()
            try:
                setup = set_up(inner, drawn)
                if not setup.problem.likelihood.class_totals().all():
                    continue
                coef = estimate(inner, drawn, setup, inference=False)[0].coef
            except InputError:
                continue
            own, whole = (Scorer.of(setup.design, plan.outcome, each) for each in (drawn, sample))
            gaps.append(_figures(own.predictions(coef)) - _figures(whole.predictions(coef)))
    if not gaps:
        raise InputError("No resample could be fitted. Leave out --bootstrap, or use fewer terms.")
    found = []
    for name, value, each in zip(_MEASURES, _figures(apparent), np.transpose(gaps), strict=True):
        if np.isfinite(value) and len(known := each[np.isfinite(each)]):
            gap = float(known.mean())
            found.append(Corrected(name, float(value), gap, float(value - gap), len(known)))
    return tuple(found)


def resamples(plan: Plan, sample: Sample) -> Iterator[Sample]:
    """Of whole clusters or strata, where there are any; else of cases."""
    options, strata = plan.options, plan.outcome.strata
    random, groups = np.random.default_rng(options.seed), groups_of(sample, options)
    counts = plan.outcome.row_weights(sample.rows) if options.weights and groups is None else None
    for _ in range(options.bootstrap or 0):
        if counts is not None:
            drawn = random.multinomial(int(counts.sum()), counts / counts.sum())
            yield sample.part(drawn, options.weights)
            continue
        rows, copy = resample(np.arange(sample.height) if groups is None else groups, random)
        part = sample.take(rows)
        if strata:  # A stratum drawn twice is two strata, not one of twice the size.
            renamed = pl.Series(strata, sample.numbered(strata)[rows] + copy * sample.height)
            part = replace(part, rows=part.rows.collect().with_columns(renamed).lazy())
        yield part


def _figures(predictions: Predictions) -> Floats:
    classes = predictions.probabilities.shape[1]
    metrics = measure(predictions, range(classes), None)
    line = calibration_line(predictions) if classes == 2 else None
    return np.array([metrics.auc, metrics.brier, metrics.log_loss, line and line[1]], np.float64)
