"""Predictions for rows that the model has not seen."""

from dataclasses import replace

from oddsfit.tables.sample import Sample
from oddsfit.validation.metrics import Predictions
from oddsfit.workflow.fitting.estimation import estimate
from oddsfit.workflow.fitting.plan import Plan
from oddsfit.workflow.fitting.setup import set_up
from oddsfit.workflow.resampling.splits import Splitter
from oddsfit.workflow.scoring.scorer import Scorer


def predict_out_of_fold(plan: Plan, sample: Sample) -> Predictions:
    """Each row's prediction by a model whose every step, tuning too, was learned without it."""
    inner, parts = replace(plan, options=replace(plan.options, cv=None)), []
    splitter = Splitter(sample, plan.outcome, plan.options)
    for training, held in splitter.cross_validation("Cross-validating"):
        setup = set_up(inner, training)
        result, _ = estimate(inner, training, setup, inference=False)
        parts.append(Scorer.of(setup.design, plan.outcome, held).predictions(result.coef))
    return Predictions.joined(parts)
