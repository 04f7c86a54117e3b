"""Learn every step from some training rows, and build the problem that a solver gets."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from oddsfit.core.arrays import Floats, Indices, Mask
from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions
from oddsfit.core.words import listed, plural
from oddsfit.inference.covariance import aliased_columns
from oddsfit.likelihoods.links import against_baseline
from oddsfit.losses.conditional import ConditionalLoss
from oddsfit.matrices import Dense, Matrix, Moments
from oddsfit.solvers import Problem
from oddsfit.tables.expressions import Gap
from oddsfit.tables.sample import Sample
from oddsfit.tables.steps.cleaning import learn_variables
from oddsfit.tables.steps.design import Design
from oddsfit.tables.steps.terms import learn_design
from oddsfit.workflow.fitting.components import principal_axes
from oddsfit.workflow.fitting.plan import Plan
from oddsfit.workflow.fitting.selection import select_columns

# Standard errors and the search for collinear terms need a matrix of this order, squared.
MAX_INFERENCE_TERMS = 2_000
# A column whose spread is this small beside its mean is constant but for rounding.
CONSTANT = 1e-14
SMALLEST = 1e-130  # Below this, the variance of a column that is nearly constant underflows.
# A pass over strata takes seconds at this many rows x events x (terms squared + a step's own cost).
MAX_STRATA_WORK, _STEP_COST = 5e9, 50
FIRST_ROWS = 20_000  # Nearly always enough to show that no column is collinear.


@dataclass(frozen=True)
class Setup:
    """A design and its unpenalised problem, on the training rows.

    Attributes:
        weights: Of the rows; ones if there are none.
        mean, sd: Of the design's columns.
        projection: If the problem's columns are not the design's (components, z-scores), the
            linear map from its coefficients to the design's.
    """

    design: Design
    problem: Problem
    weights: Floats
    mean: Floats
    sd: Floats
    notes: tuple[str, ...]
    projection: Floats | None = None

    def lift(self, coef: Floats) -> Floats:
        """A solver's coefficients as a model's: on the design's columns, against the baseline."""
        return self.project(against_baseline(coef))

    def project(self, coef: Floats) -> Floats:
        """From the problem's columns to the design's."""
        return coef if self.projection is None else coef @ self.projection


def learn_steps(plan: Plan, sample: Sample) -> tuple[Design, list[str]]:
    """Cleaning, selection and terms. No matrix is built."""
    specification, options, notes = plan.specification, plan.options, []
    aggregates = sample.aggregates(plan.outcome.weight)
    if options.select and specification.terms:
        plain = replace(options, missing="median") if options.missing == "regression" else options
        kept = select_columns(plan, learn_variables(specification, aggregates, plain), sample)
        offered = plural(len(specification.columns), "column")
        notes.append(f"Selected {len(kept)} of {offered} by {options.select}: {listed(kept)}.")
        specification = specification.using_only(kept)
    variables = learn_variables(specification, aggregates, options)
    present = specification.using_only({each.name for each in variables})
    design = learn_design(present, variables, sample, aggregates)
    made = {name for block in design.blocks for name in block.sources}
    if idle := [name for name in specification.columns if name not in made]:
        notes.append(f"Left out as constant or empty: {listed(idle)}.")
    return design, notes


def set_up(plan: Plan, sample: Sample, steps: tuple[Design, list[str]] | None = None) -> Setup:
    """Build the matrix, without the columns that cannot be estimated."""
    design, notes = steps or learn_steps(plan, sample)
    options, outcome = plan.options, plan.outcome
    matrix, given = design.matrix(sample.rows, sample.height), outcome.row_weights(sample.rows)
    weights = np.ones(sample.height) if given is None else given
    with np.errstate(over="ignore", invalid="ignore"):
        mean, variance = matrix.moments(weights)
    aliased = partial(_aliased, design, matrix, weights)
    keep, sd = (
        estimable(design, options, Moments(mean, variance), aliased, notes),
        np.sqrt(variance),
    )
    del aliased
    if outcome.strata:
        keep &= _within_strata(design, matrix, keep, plan, sample, notes)
        design = Design(design.variables, design.blocks, intercept=False)
    design = reduced(design, keep)
    if not keep.all():
        del matrix  # Building it again needs less memory than a copy beside it.
        matrix = design.matrix(sample.rows, sample.height)

    problem = Problem(matrix, outcome.likelihood(sample.rows), intercept=design.intercept)
    setup = Setup(design, problem, weights, mean[keep], sd[keep], tuple(notes))
    if options.pca:
        return _on_components(setup, options.pca)
    if options.solver == "gradient" and options.standardize:
        centre, scale = z_scores(design, setup.mean, setup.sd, weights.sum())
        return _projected(setup, np.diag(1 / scale), centre)
    return setup


def seeks_collinear(design: Design, options: FitOptions) -> bool:
    """A penalty, components and plain descent all cope with collinear columns."""
    copes = options.penalized or options.pca or options.solver == "gradient"
    return not copes and 0 < design.width <= MAX_INFERENCE_TERMS


def estimable(
    design: Design,
    options: FitOptions,
    moments: Moments,
    aliased: Callable[[], Indices],
    notes: list[str],
) -> Mask:
    """The columns that are neither constant nor collinear. The others are added to the notes."""
    mean, variance = moments
    for place in np.flatnonzero(~np.isfinite(variance)):
        raise InputError(f"The values of {design.names[place]} are too large to fit. Rescale them.")
    sd = np.sqrt(variance)
    sizes = np.maximum(sd, np.abs(mean))
    for place in np.flatnonzero((sizes > 0) & (sizes < SMALLEST)):
        raise InputError(f"The values of {design.names[place]} are too small to fit. Rescale them.")

    keep = sd > CONSTANT * np.abs(mean) if design.intercept else (sd > 0) | (mean != 0)
    if not keep.all():
        notes.append(f"Left out as constant: {_names(design, ~keep)}.")
    if seeks_collinear(design, options):
        collinear = np.zeros(design.width, dtype=bool)
        collinear[aliased()] = True
        if (collinear := collinear & keep).any():
            notes.append(f"Left out as collinear with earlier terms: {_names(design, collinear)}.")
        keep &= ~collinear
    return np.asarray(keep)


def reduced(design: Design, keep: Mask) -> Design:
    """With only these columns."""
    design = design.without(np.flatnonzero(~keep).tolist())
    names = Counter([*design.names, *["Intercept"] * design.intercept])
    for name in (name for name, uses in names.items() if uses > 1):
        raise InputError(f'Two terms would both be named "{name}". Rename the column.')
    if not (design.width or design.intercept):
        raise InputError("The model has no intercept and no term that varies. Change the formula.")
    return design


def z_scores(design: Design, mean: Floats, sd: Floats, count: float) -> tuple[Floats, Floats]:
    """Each column's centre and scale (divisor n - 1). Indicators of levels and gaps stay 0 or 1."""
    chosen = sd > 0
    for block, span in zip(design.blocks, design.spans, strict=True):
        chosen[span] &= block.number is not None and not isinstance(block.number, Gap)
    scale = np.where(chosen, sd * np.sqrt(count / (count - 1)), 1.0)
    return mean * chosen * design.intercept, scale


def _aliased(design: Design, matrix: Matrix, weights: Floats) -> Indices:
    # Columns that are independent in some rows are independent in all, which saves a Gram matrix.
    if len(weights) > 4 * FIRST_ROWS:
        first = matrix.take_rows(slice(FIRST_ROWS))
        found = aliased_columns(first, weights[:FIRST_ROWS], design.order, design.intercept)
        if not len(found):
            return found
    return aliased_columns(matrix, weights, design.order, design.intercept)


def _within_strata(
    design: Design, matrix: Matrix, keep: Mask, plan: Plan, sample: Sample, notes: list[str]
) -> Mask:
    """The columns that still vary once each stratum has a level of its own."""
    name, y = str(plan.outcome.strata), plan.outcome.likelihood(sample.rows).y
    strata = sample.numbered(name)
    sizes, events = np.bincount(strata), np.bincount(strata, y)
    fewer = np.minimum(events, sizes - events)
    if not fewer.any():
        raise InputError(f'No stratum of "{name}" has both classes, so none says anything.')
    if sizes @ fewer * (design.width**2 + _STEP_COST) > MAX_STRATA_WORK:
        raise InputError(
            f'The strata of "{name}" or the terms are too many for the exact conditional '
            f"likelihood. Large strata do as well as a term: C({name})."
        )
    if idle := int((fewer == 0).sum()):
        notes.append(f"{idle:,} of {len(sizes):,} strata have one class only, and say nothing.")
    varies = np.ones(design.width, dtype=bool)
    if design.width:
        within = Dense(ConditionalLoss(matrix, y, strata).X)
        varies[aliased_columns(within, None, design.order, intercept=False)] = False
    if (keep & ~varies).any():
        notes.append(f"Left out as fixed within strata: {_names(design, keep & ~varies)}.")
    return varies


def _names(design: Design, chosen: Mask) -> str:
    return listed(design.names[column] for column in design.order if chosen[column])


def _on_components(setup: Setup, count: int) -> Setup:
    if not setup.design.intercept:
        raise InputError("--pca centres the columns, so it needs the formula's intercept.")
    axes, share = principal_axes(setup.problem.matrix, setup.weights, count)
    note = (
        f"Fitted on {plural(count, 'principal component')}, which hold {share:.1%} of the variance "
        "of the standardised terms. The coefficients are turned back into the terms' own."
    )
    return replace(_projected(setup, axes / setup.sd, setup.mean), notes=(*setup.notes, note))


def _projected(setup: Setup, slopes: Floats, centre: Floats) -> Setup:
    """The setup on the columns `(X - centre) @ slopes.T`."""
    projection = np.block([[np.eye(1, 1 + len(centre))], [-slopes @ centre[:, None], slopes]])
    matrix = Dense(setup.problem.matrix.scores(np.ascontiguousarray(projection[1:])).T)
    return replace(setup, problem=replace(setup.problem, matrix=matrix), projection=projection)
