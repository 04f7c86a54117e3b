"""Penalties on standardised columns, and their strength by cross-validation."""

from dataclasses import replace

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.core.options import FitOptions
from oddsfit.solvers import AnyProblem, Penalty, Problem, solve_path, strength_range
from oddsfit.tables.sample import Sample
from oddsfit.workflow.fitting.plan import Plan
from oddsfit.workflow.fitting.setup import Setup, set_up
from oddsfit.workflow.resampling.splits import Splitter
from oddsfit.workflow.scoring.scorer import Scorer

# Held-out loss is flat near its minimum: finer steps than these change nothing that shows.
STEPS_A_DECADE = 6


def unit_penalty(options: FitOptions, sd: Floats) -> Penalty:
    """At strength one, on glmnet's scale: for one row, on columns of these spreads standardised."""
    share = {"ridge": 0.0, "lasso": 1.0}.get(str(options.penalty), options.l1_ratio or 0.5)
    return Penalty(l1=share * sd, l2=(1 - share) * sd**2)


def penalized(setup: Setup, options: FitOptions, strength: float = 1.0) -> Problem:
    """The problem under the options' penalty."""
    sd = setup.sd
    if setup.projection is not None:
        sd = np.sqrt(setup.problem.matrix.moments(setup.weights)[1])
    penalty = unit_penalty(options, sd).scaled(strength * setup.weights.sum())
    return replace(setup.problem, penalty=penalty)


def strengths_to_try(problem: AnyProblem) -> Floats:
    """From the strongest down."""
    strongest, weakest = strength_range(problem)
    steps = round(STEPS_A_DECADE * np.log10(strongest / weakest))
    return np.geomspace(strongest, weakest, steps + 1)


def choose_strength(plan: Plan, sample: Sample, setup: Setup) -> tuple[float, str]:
    """The strength with the least held-out log-loss, each fold learning its own steps."""
    strengths = strengths_to_try(penalized(setup, plan.options))
    splitter = Splitter(sample, plan.outcome, plan.options)
    folds = splitter.cross_validation("Choosing the penalty")
    losses = np.sum([_losses(plan, training, held, strengths) for training, held in folds], axis=0)
    return float(strengths[losses.argmin()]), f"chosen by {splitter.folds}-fold cross-validation"


def _losses(plan: Plan, training: Sample, held: Sample, strengths: Floats) -> list[float]:
    setup = set_up(plan, training)
    scorer = Scorer.of(setup.design, plan.outcome, held)
    path = solve_path(penalized(setup, plan.options), strengths)
    scored = (scorer.predictions(setup.lift(solution.coef)) for solution in path)
    return [each.log_loss() * each.weights.sum() for each in scored]
