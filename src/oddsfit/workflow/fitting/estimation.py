"""Solve a setup by the method that the options ask for, and say what holds of the answer."""

from dataclasses import replace

import numpy as np
from msgspec.structs import replace as changed

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions
from oddsfit.core.records.findings import finite
from oddsfit.core.records.results import Estimate, Method
from oddsfit.matrices import Dense
from oddsfit.solvers import Accuracy, Problem, solve
from oddsfit.tables.sample import Sample
from oddsfit.tables.steps.outcome import log_choices
from oddsfit.workflow.fitting.likelihood import by_likelihood
from oddsfit.workflow.fitting.notes import NO_P, penalty_notes
from oddsfit.workflow.fitting.plan import Plan
from oddsfit.workflow.fitting.setup import Setup
from oddsfit.workflow.fitting.tuning import choose_strength, penalized


def estimate(
    plan: Plan, sample: Sample, setup: Setup, *, inference: bool = True
) -> tuple[Estimate, list[str]]:
    """The estimate and its notes. A fold needs only coefficients, and turns `inference` off."""
    if plan.options.solver == "gradient":
        result, notes = _by_descent(setup, plan.options)
    elif plan.options.penalized:
        result, notes = _with_penalty(plan, sample, setup, shown=inference)
    else:
        result, notes = by_likelihood(plan, sample, setup, inference)
    if inference:
        null, cases = _null_loglik(plan, sample, setup.problem), setup.weights.sum()
        constant = plan.outcome.log_constant(setup.problem.likelihood)
        result = against_null(result, null, cases, constant)
    return result, notes


def _record(method: Method, setup: Setup, coef: Floats, loss: float, converged: bool) -> Estimate:
    return Estimate(
        method, setup.lift(coef), setup.mean, setup.sd, -float(loss), converged=bool(converged)
    )


def _with_penalty(
    plan: Plan, sample: Sample, setup: Setup, shown: bool
) -> tuple[Estimate, list[str]]:
    options = plan.options
    strength, how = options.strength, "as given"
    if strength is None:
        strength, how = choose_strength(plan, sample, setup)
    # Every digit that a table shows should be right, which takes more than the default gap.
    solution = solve(penalized(setup, options, strength), Accuracy(standard_errors=shown))
    result = _record("penalized", setup, solution.coef, solution.loss, solution.converged)
    result = changed(result, strength=strength)
    return result, penalty_notes(result, options, how)


def _by_descent(setup: Setup, options: FitOptions) -> tuple[Estimate, list[str]]:
    from oddsfit.solvers.textbook.descent import Schedule, descend

    given = {name: getattr(options, name) for name in ("learning_rate", "max_iter")}
    run = descend(setup.problem, Schedule(**{name: each for name, each in given.items() if each}))
    if run.complaint:
        raise InputError(run.complaint)
    ending = "the loss had settled" if run.converged else "the loss was still falling"
    notes = [
        f"Descent took {run.iterations:,} steps at rate {run.learning_rate:.3g}; {ending}.",
        f"{NO_P} they hold only at the maximum of the likelihood, which descent only nears.",
    ]
    return _record("gradient", setup, run.coef, run.loss, run.converged), notes


def against_null(result: Estimate, null: float, cases: float, constant: float = 0.0) -> Estimate:
    """With the null model's log-likelihood, and R-squared as if trials were written out."""
    result = changed(
        result,
        r2_mcfadden=1 - result.loglik / null if null else None,
        r2_nagelkerke=finite(
            np.expm1(2 * (null - result.loglik) / cases) / np.expm1(2 * null / cases)
        )
        if null
        else None,
    )
    return changed(result, loglik=result.loglik + constant, null_loglik=null + constant)


def _null_loglik(plan: Plan, sample: Sample, problem: Problem) -> float:
    """The log-likelihood of an intercept and any offset; within strata, of an even draw."""
    if plan.outcome.strata:
        strata = sample.numbered(plan.outcome.strata)
        return -log_choices(np.bincount(strata), np.bincount(strata, problem.likelihood.y))
    if problem.likelihood.offset is None:
        return shares_loglik(problem.likelihood.class_totals())
    empty = Dense(np.empty((problem.matrix.shape[0], 0)))
    null = replace(problem, matrix=empty, intercept=True)
    return -float(solve(null, Accuracy(standard_errors=True)).loss)


def shares_loglik(totals: Floats) -> float:
    """The log-likelihood of giving every row each class's share of the weight."""
    return float(totals @ np.log(totals / totals.sum()))
