"""Penalties on standardised columns, and their strength by cross-validation."""

from dataclasses import replace

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.core.options import FitOptions
from oddsfit.solvers import Penalty, Problem, solve_path, strength_range
from oddsfit.tables.sample import Sample
from oddsfit.workflow.plan import Plan
from oddsfit.workflow.scoring import Scorer
from oddsfit.workflow.setup import Setup, set_up
from oddsfit.workflow.splits import Splitter

# Held-out loss is flat near its minimum: finer steps than these change nothing that shows.
STEPS_A_DECADE = 6


def penalized(setup: Setup, options: FitOptions, strength: float = 1.0) -> Problem:
    """The problem under a penalty on glmnet's scale: for each row, on standardised columns."""
    share = {"ridge": 0.0, "lasso": 1.0}.get(str(options.penalty), options.l1_ratio or 0.5)
    sd = setup.sd
    if setup.projection is not None:
        sd = np.sqrt(setup.problem.matrix.moments(setup.weights)[1])
    scale = strength * setup.weights.sum()
    penalty = Penalty(l1=scale * share * sd, l2=scale * (1 - share) * sd**2)
    return replace(setup.problem, penalty=penalty)


def choose_strength(plan: Plan, sample: Sample, setup: Setup) -> tuple[float, str]:
    """The strength with the least held-out log-loss, each fold learning its own steps."""
    strongest, weakest = strength_range(penalized(setup, plan.options))
    steps = round(STEPS_A_DECADE * np.log10(strongest / weakest))
    strengths = np.geomspace(strongest, weakest, steps + 1)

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
