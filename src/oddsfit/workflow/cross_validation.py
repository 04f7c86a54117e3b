"""Predictions for rows that the model has not seen."""

from dataclasses import replace

from oddsfit.tables.sample import Sample
from oddsfit.validation.metrics import Predictions
from oddsfit.workflow.estimation import estimate
from oddsfit.workflow.plan import Plan
from oddsfit.workflow.scoring import Scorer
from oddsfit.workflow.setup import set_up
from oddsfit.workflow.splits import Splitter


def predict_out_of_fold(plan: Plan, sample: Sample) -> Predictions:
    """Each row's prediction by a model whose every step, tuning too, was learned without it."""
    inner, parts = replace(plan, options=replace(plan.options, cv=None)), []
    splitter = Splitter(sample, plan.outcome, plan.options)
    for training, held in splitter.cross_validation("Cross-validating"):
        setup = set_up(inner, training)
        result, _ = estimate(inner, training, setup, inference=False)
        parts.append(Scorer.of(setup.design, plan.outcome, held).predictions(result.coef))
    return Predictions.joined(parts)
