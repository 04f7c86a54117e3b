"""A whole fit to a table: plan, hold out, learn, estimate, validate."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import polars as pl
from msgspec.structs import replace as changed

from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions
from oddsfit.core.progress import stage
from oddsfit.core.records.findings import Findings
from oddsfit.core.threads import workers
from oddsfit.tables.aggregates import evaluated
from oddsfit.tables.formulas.specification import Specification
from oddsfit.tables.sample import Sample
from oddsfit.tables.table import Table
from oddsfit.validation.metrics import cheapest_threshold
from oddsfit.workflow.analyses.contrasts import Comparison, contrasts
from oddsfit.workflow.analyses.margins import margins
from oddsfit.workflow.analyses.training import Training
from oddsfit.workflow.fitted import Fitted
from oddsfit.workflow.fitting.estimation import estimate
from oddsfit.workflow.fitting.likelihood import NeedsRidgeError
from oddsfit.workflow.fitting.notes import IDLE_SEED, cleaning_notes, without_intervals
from oddsfit.workflow.fitting.plan import Plan, make_plan, needed_complete, specify, usable_rows
from oddsfit.workflow.fitting.setup import learn_steps, set_up
from oddsfit.workflow.resampling.bootstrap import optimism
from oddsfit.workflow.resampling.cross_validation import predict_out_of_fold
from oddsfit.workflow.resampling.splits import Splitter
from oddsfit.workflow.scoring.scorer import Scorer, assess


def run_fit(table: Table, options: FitOptions) -> Fitted:
    """Fit the model that the options describe."""
    specification, left_out = specify(table, options)
    with stage("Fitting"), workers:
        fitted = _fit(table, specification, options)
    return with_table_notes(fitted, table, left_out)


def with_table_notes(fitted: Fitted, table: Table, left_out: dict[str, str]) -> Fitted:
    """With what reading did to the model's columns, why others were left out, and an idle seed."""
    account = changed(fitted.account, columns_left_out=left_out)
    read = table.notes_for([fitted.outcome.target, *fitted.kinds])
    idle = (IDLE_SEED,) * bool(fitted.options.seed and not fitted.options.draws)
    return changed(fitted, account=account, notes=read + fitted.notes + idle)


def _fit(table: Table, specification: Specification, options: FitOptions) -> Fitted:
    complete = needed_complete(specification, options)
    sample, account = usable_rows(table, complete, options)
    may_choose_ridge = options.penalty is None and options.solver == "auto" and not options.pca
    # Gaps can leave a wide table no complete row to count terms on.
    wide = not options.select and len(specification.terms) >= _cases(Sample.of(table), options)
    if may_choose_ridge and wide:
        return with_ridge(partial(_fit, table, specification), options)

    plan = make_plan(specification, sample, account, options)
    training, test = sample, None
    if options.test_size:
        training, test = Splitter(sample, plan.outcome, options).test(options.test_size)
        plan = replace(plan, outcome=plan.outcome.learned_from(training, options))
    n = _cases(training, options)
    design, notes = learn_steps(plan, training)
    if may_choose_ridge and design.width + design.intercept > n:
        return with_ridge(partial(_fit, table, specification), options)

    setup = set_up(plan, training, (design, notes))
    try:
        result, remarks = estimate(plan, training, setup)
    except NeedsRidgeError as reason:
        if not may_choose_ridge:
            raise InputError(f"{reason}. Use --penalty ridge.") from None
        return with_ridge(partial(_fit, table, specification), options, str(reason))
    if result.covariance is None:
        remarks += without_intervals(options, remarks)
    design, notes = setup.design, list(setup.notes)
    del setup  # Its matrix is not needed while the folds build theirs.
    notes += cleaning_notes(design, training, options, result.covariance is not None) + remarks

    threshold = plan.threshold
    out_of_fold = None
    if options.cv or options.cost_fp:
        out_of_fold = predict_out_of_fold(plan, training)
    if out_of_fold and options.cost_fp and options.cost_fn:
        threshold = cheapest_threshold(out_of_fold, options.cost_fp, options.cost_fn)
        notes.append(
            f"The threshold {threshold:.3g} costs least on out-of-fold predictions, at "
            f"{options.cost_fp:g} for a false alarm and {options.cost_fn:g} for a missed event."
        )
    tested = Scorer.of(design, plan.outcome, test).predictions(result.coef) if test else None
    held_out = _cases(test, options) if test else 0
    fitted = Fitted(
        outcome=plan.outcome,
        threshold=threshold,
        account=changed(account, rows_used=training.height, n=n, rows_held_out=held_out),
        notes=tuple(notes),
        options=options,
        conventions=table.conventions,
        complete=complete,
        design=design,
        estimate=result,
        test=assess(tested, plan.outcome, options, threshold) if tested else None,
        cross_validation=assess(out_of_fold, plan.outcome, options, threshold)
        if out_of_fold
        else None,
    )
    return changed(fitted, findings=_findings(plan, Training(fitted, training)))


def _findings(plan: Plan, training: Training) -> Findings:
    options, fitted = plan.options, training.fitted
    asked = map(Comparison.parse, options.contrast)
    return Findings(
        contrasts=tuple(each for one in asked for each in contrasts(fitted, one, training)),
        lr_tests=training.lr_tests() if options.lr_tests else (),
        margins=margins(training) if options.margins else (),
        diagnostics=training.diagnostics() if options.diagnostics else None,
        optimism=optimism(plan, training.sample, training.predictions) if options.bootstrap else (),
    )


def with_ridge(
    fit: Callable[[FitOptions], Fitted],
    options: FitOptions,
    reason: str = "The terms outnumber the usable rows",
) -> Fitted:
    """Fit again with a ridge penalty, and say why."""
    try:
        options = replace(options, penalty="ridge")
    except InputError as clash:
        raise InputError(f"{reason}, so the fit needs --penalty ridge. But {clash}") from None
    fitted = fit(options)
    return changed(fitted, notes=(f"{reason}, so the fit has a ridge penalty.", *fitted.notes))


def _cases(sample: Sample, options: FitOptions) -> int:
    if options.weights is None:
        return sample.height
    return int(evaluated(sample.rows, pl.col(options.weights).cast(float).sum()).item())
