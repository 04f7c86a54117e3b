"""Solve a setup by the method that the options ask for, and say what holds of the answer."""

from dataclasses import replace

import numpy as np
from msgspec.structs import replace as changed

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions
from oddsfit.core.results import Estimate, Method
from oddsfit.inference.covariance import covariance
from oddsfit.inference.sandwich import sandwich
from oddsfit.matrices import Dense
from oddsfit.solvers import Accuracy, Problem, solve
from oddsfit.tables.sample import Sample
from oddsfit.workflow.plan import Plan
from oddsfit.workflow.setup import MAX_INFERENCE_TERMS, Setup
from oddsfit.workflow.tuning import choose_strength, penalized

_NO_P = "No p-values or intervals:"


def estimate(
    plan: Plan, sample: Sample, setup: Setup, *, inference: bool = True
) -> tuple[Estimate, list[str]]:
    """The estimate and its notes. A fold needs only coefficients, and turns `inference` off."""
    if plan.options.solver == "gradient":
        result, notes = _by_descent(setup, plan.options)
    elif plan.options.penalized:
        result, notes = _with_penalty(plan, sample, setup)
    else:
        result, notes = _by_likelihood(setup, plan.options, inference)
    if inference:
        result = changed(result, null_loglik=_null_loglik(setup.problem))
    return result, notes


def _record(method: Method, setup: Setup, coef: Floats, loss: float, converged: bool) -> Estimate:
    return Estimate(
        method, setup.lift(coef), setup.mean, setup.sd, -float(loss), converged=bool(converged)
    )


def _by_likelihood(
    setup: Setup, options: FitOptions, inference: bool
) -> tuple[Estimate, list[str]]:
    problem = setup.problem
    free = (problem.matrix.shape[1] + problem.intercept) * max(1, problem.likelihood.n_scores - 1)
    obstacle = None
    if options.select:
        obstacle = "the columns were selected on these same rows, which would flatter them."
    elif options.pca:
        obstacle = "keeping only some components biases the terms' coefficients."
    elif free > MAX_INFERENCE_TERMS:
        obstacle = (
            f"there are {free:,} coefficients, and standard errors and the check for collinear "
            f"terms stop at {MAX_INFERENCE_TERMS:,}."
        )
    solution = solve(problem, Accuracy(standard_errors=inference and not obstacle))
    result = _record("mle", setup, solution.coef, solution.loss, solution.converged)
    if not options.sampling_weights:  # A weighted likelihood is no basis for AIC.
        result = changed(result, parameters=free)
    if solution.unbounded:
        obstacle = (
            "some terms appear to separate the classes, so that their coefficients grow without "
            "limit and mean nothing. Use --penalty ridge, or merge rare levels."
        )
    elif not solution.converged:
        obstacle = "the fit did not converge. Try --penalty ridge."
    if obstacle or not inference:
        return result, [f"{_NO_P} {obstacle}"] if obstacle else []

    notes, spread = [], covariance(problem, solution.coef)
    if not np.isfinite(spread).all():
        return result, [f"{_NO_P} the terms are too nearly collinear. Leave some out."]
    if options.sampling_weights:
        spread = sandwich(problem, solution.coef, spread)
        notes.append("Standard errors are sandwich estimates (HC0), for the sampling weights.")
    return changed(result, covariance=spread), notes


def _with_penalty(plan: Plan, sample: Sample, setup: Setup) -> tuple[Estimate, list[str]]:
    options = plan.options
    strength, how = options.strength, "as given"
    if strength is None:
        strength, how = choose_strength(plan, sample, setup)
    solution = solve(penalized(setup, options, strength), Accuracy())
    result = _record("penalized", setup, solution.coef, solution.loss, solution.converged)
    notes = [f"The {options.penalty} penalty has strength {strength:.3g}, {how}."]
    if zeros := int((~result.coef[:, 1:].any(axis=0)).sum()):
        notes[0] += f" It sets {zeros:,} of {setup.design.width:,} terms to zero."
    notes.append(f"{_NO_P} a penalty shrinks coefficients on purpose, so the usual ones are wrong.")
    if not solution.converged:
        notes.append("The fit did not converge. Try a greater --strength.")
    return changed(result, strength=strength), notes


def _by_descent(setup: Setup, options: FitOptions) -> tuple[Estimate, list[str]]:
    from oddsfit.solvers.descent import Schedule, descend

    given = {name: getattr(options, name) for name in ("learning_rate", "max_iter")}
    run = descend(setup.problem, Schedule(**{name: each for name, each in given.items() if each}))
    if run.complaint:
        raise InputError(run.complaint)
    ending = "the loss had settled" if run.converged else "the loss was still falling"
    notes = [
        f"Descent took {run.iterations:,} steps at rate {run.learning_rate:.3g}; {ending}.",
        f"{_NO_P} they hold only at the maximum of the likelihood, which descent only nears.",
    ]
    return _record("gradient", setup, run.coef, run.loss, run.converged), notes


def _null_loglik(problem: Problem) -> float:
    """The log-likelihood of an intercept and any offset."""
    if problem.likelihood.offset is None:
        sizes = problem.likelihood.class_totals()
        return float(sizes @ np.log(sizes / sizes.sum()))
    empty = Dense(np.empty((problem.matrix.shape[0], 0)))
    null = replace(problem, matrix=empty, intercept=True)
    return -float(solve(null, Accuracy(standard_errors=True)).loss)
