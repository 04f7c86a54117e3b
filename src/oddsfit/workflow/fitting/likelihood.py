"""A fit without a chosen penalty: its likelihood, the remedy for separation, and its covariance."""

import math

import numpy as np
from msgspec.structs import replace as changed

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions, flag
from oddsfit.core.records.results import Estimate
from oddsfit.core.words import SHOWN, listed, plural
from oddsfit.inference.maximum import Maximum, conditional, firth, ordinal, ordinary
from oddsfit.inference.robust import sandwich
from oddsfit.inference.separation import Separation
from oddsfit.solvers import Accuracy, Problem, solve
from oddsfit.tables.sample import Sample
from oddsfit.workflow.coefficients import Layout
from oddsfit.workflow.fitting.notes import COLLINEAR, NO_P, NOT_CONVERGED, TOO_NARROW
from oddsfit.workflow.fitting.plan import Plan
from oddsfit.workflow.fitting.profiles import profiled
from oddsfit.workflow.fitting.setup import MAX_INFERENCE_TERMS, Setup

# Past these, one step of Firth's method takes seconds, or 400 MB: coefficients, rows times their
# square, and rows times the square of the classes.
MAX_FIRTH_TERMS, MAX_FIRTH_WORK, MAX_FIRTH_ENTRIES = 500, 2e10, 5e7
# With fewer clusters, tests reject too often (Cameron and Miller, 2015).
FEW_CLUSTERS = 30


class NeedsRidgeError(Exception):
    """The data are separated, and too large for Firth's method. The message says so."""


def by_likelihood(
    plan: Plan, sample: Sample, setup: Setup, inference: bool
) -> tuple[Estimate, list[str]]:
    """The estimate and its notes. A fold turns `inference` off, and is never refused."""
    options, problem = plan.options, setup.problem
    free = _size(plan, problem)
    obstacle = obstacle_to_errors(options, free)
    maximum = _maximise(plan, sample, problem, exact=inference and not obstacle)
    notes, found = [], maximum.separation
    if by_firth := options.firth or (found and _firth_is_the_remedy(plan, setup, found, inference)):
        if options.firth and not _firth_fits(problem, MAX_INFERENCE_TERMS, math.inf):
            raise InputError(
                f"{free:,} coefficients on {plural(sample.height, 'row')} are too many for "
                "--firth. Use --penalty ridge."
            )
        maximum = firth(problem, maximum)
    if found and by_firth:
        notes.append(
            f"{_described(found, setup)}, so maximum likelihood has no finite estimate"
            f"{_for_terms(found, setup)}. These are Firth's estimates, which are finite."
        )
        if options.sampling_weights:
            obstacle = "sandwich errors are far too small under separation. Merge rare levels."
    elif found:
        obstacle = (
            f"{_described(found, setup)}, so there is no finite estimate{_for_terms(found, setup)}"
            ", and the figures shown are only where the search stopped."
        )
    if not maximum.converged and (by_firth or not found):
        obstacle = NOT_CONVERGED

    result = Estimate(
        "firth" if by_firth else "mle",
        setup.project(maximum.coef),
        setup.mean,
        setup.sd,
        float(maximum.loglik),
        # A likelihood with sampling weights is no basis for AIC.
        parameters=None if options.sampling_weights else free,
        converged=bool(maximum.converged and (by_firth or not found)),
        separated=tuple(_names(setup)[column] for column in found.columns) if found else (),
    )
    if inference and not obstacle and not np.isfinite(maximum.inverse).all():
        obstacle = COLLINEAR
    if obstacle or not inference:
        return result, [*notes, f"{NO_P} {obstacle}"] if obstacle else notes

    covariance, remarks = _covariance(plan, sample, maximum)
    result = changed(result, covariance=covariance)
    if options.ci == "profile" or (by_firth and options.ci is None):
        cases = int(setup.weights.sum()) if options.weights else sample.height
        layout = Layout.of(setup.design, plan.outcome, options, result, cases)
        result, remarks = profiled(result, maximum, layout, options, sample.height)
    return result, notes + remarks


def _size(plan: Plan, problem: Problem) -> int:
    classes, width = len(plan.outcome.classes), problem.matrix.shape[1]
    if plan.outcome.ordered:
        return classes - 1 + width
    return (width + problem.intercept) * (classes - 1)


def obstacle_to_errors(options: FitOptions, free: int) -> str | None:
    """Why a fit of so many coefficients will have no standard errors, if it will not."""
    if options.select:
        return "the columns were selected on these same rows, which would flatter them."
    if options.pca:
        return "keeping only some components biases the terms' coefficients."
    if free > MAX_INFERENCE_TERMS:
        return (
            f"there are {free:,} coefficients, and standard errors and the check for collinear "
            f"terms stop at {MAX_INFERENCE_TERMS:,}."
        )
    return None


def _maximise(plan: Plan, sample: Sample, problem: Problem, exact: bool) -> Maximum:
    outcome = plan.outcome
    if not (outcome.ordered or outcome.strata):
        return ordinary(problem, solve(problem, Accuracy(standard_errors=exact)))
    if (size := (len(outcome.classes) - 1) * (1 + problem.matrix.shape[1])) > MAX_INFERENCE_TERMS:
        raise InputError(
            f"Terms times thresholds come to {size:,}, and --ordered and --strata stop at "
            f"{MAX_INFERENCE_TERMS:,}. Use fewer terms."
        )
    if outcome.strata:
        return conditional(problem, sample.numbered(outcome.strata))
    return ordinal(problem)


def _firth_fits(problem: Problem, terms: int, work: float) -> bool:
    (n, p), scores = problem.matrix.shape, max(problem.likelihood.n_scores - 1, 1)
    size = scores * (p + problem.intercept)
    return (
        size <= terms
        and n * size**2 <= work
        and (n * scores**2 <= MAX_FIRTH_ENTRIES or scores == 1)
    )


def _firth_is_the_remedy(plan: Plan, setup: Setup, found: Separation, strict: bool) -> bool:
    """If it is not, a `strict` caller gets an exception, unless the options turn remedies off."""
    options, problem = plan.options, _described(found, setup)
    if options.firth is False:
        return False
    if plan.outcome.ordered or plan.outcome.strata:
        if not strict:
            return False
        raise InputError(
            f"{problem}, so there is no finite estimate, and Firth's method does not cover "
            "--ordered or --strata. Merge rare levels, or leave the term out."
        )
    if not _firth_fits(setup.problem, MAX_FIRTH_TERMS, MAX_FIRTH_WORK):
        if not strict or options.penalty == "none":
            return False
        raise NeedsRidgeError(f"{problem}, and the model is too large for Firth's method")
    for name in ("robust", "cluster") if strict and not (options.select or options.pca) else ():
        if getattr(options, name):
            raise InputError(
                f"{problem}, which would make the errors of {flag(name)} far too small. "
                "Merge rare levels, or leave the term out."
            )
    return True


def _names(setup: Setup) -> list[str]:
    if setup.projection is None:
        return setup.design.names
    return [f"component {1 + place}" for place in range(setup.problem.matrix.shape[1])]


def _briefly(setup: Setup, columns: Indices) -> list[str]:
    """The names, with a term's own for its columns if all or too many of them are among these."""
    names = list(_names(setup))
    for term in setup.design.terms if setup.projection is None else ():
        among = np.isin(term.columns, columns)
        if among.sum() > 1 and (among.all() or among.sum() > SHOWN):
            for column in term.columns:
                names[column] = term.name
    return names


def _described(found: Separation, setup: Setup) -> str:
    return found.describe(_briefly(setup, found.columns))


def _for_terms(found: Separation, setup: Setup) -> str:
    if found.kind != "quasi" or not len(found.infinite):
        return ""
    names = _briefly(setup, found.infinite)
    infinite = dict.fromkeys(names[column] for column in found.infinite)
    if len(infinite) > 2 and np.array_equal(found.infinite, found.columns):
        return " for them"
    return f" for {listed(infinite)}"


def _covariance(plan: Plan, sample: Sample, maximum: Maximum) -> tuple[Floats, list[str]]:
    options, outcome = plan.options, plan.outcome
    if not options.sandwich:
        return maximum.covariance(), []
    kind, unit = options.robust or "HC0", options.cluster or outcome.strata
    clusters = sample.numbered(unit) if unit else None
    copies = outcome.row_weights(sample.rows) if options.weights else None
    note = f"Standard errors are sandwich estimates ({kind})"
    note += ", for the sampling weights" if options.sampling_weights else ""
    notes = [f"{note}."]
    if clusters is not None:
        count = int(clusters.max()) + 1
        if count < 2:
            raise InputError(f'"{unit}" has one value in the rows used, and clusters need more.')
        notes = [f"{note}, with rows grouped in {count:,} clusters by {unit}."]
        if count < max(FEW_CLUSTERS, len(maximum.parameters)):
            notes.append(f"With only {count} clusters, {TOO_NARROW}")
    cases = sample.height if copies is None else copies.sum()
    with np.errstate(all="ignore"):
        if cases > len(maximum.parameters):
            covariance = sandwich(maximum, kind, clusters, copies, rows=sample.height)
            if np.isfinite(covariance).all() and (covariance.diagonal() >= 0).all():
                return covariance, notes
    raise InputError(
        f"Sandwich errors ({kind}) do not exist here, because the model fits some rows exactly. "
        "Use fewer terms."
    )
