"""From a table and options to a plan: the terms, the outcome and the rows that can be used."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from oddsfit.core.errors import InputError
from oddsfit.core.options import LABEL_ROLES, FitOptions, flag
from oddsfit.core.records.results import Account
from oddsfit.core.words import counts_by_name, quoted
from oddsfit.tables.formulas.specification import Specification, plain_factor
from oddsfit.tables.labels import find_level
from oddsfit.tables.sample import Sample
from oddsfit.tables.screening import unusable_columns
from oddsfit.tables.steps.outcome import Outcome, learn_outcome
from oddsfit.tables.table import Table, kind_of, unknown_column


@dataclass(frozen=True)
class Plan:
    """What stays the same in every fold."""

    specification: Specification
    outcome: Outcome
    options: FitOptions

    @property
    def threshold(self) -> float | None:
        """The cut-off for two classes, unless costs choose one."""
        return (self.options.threshold or 0.5) if self.outcome.binary else None


def specify(
    table: Table, options: FitOptions, rows: Sample | None = None
) -> tuple[Specification, dict[str, str]]:
    """The terms, and the reason for each column that "all the others" leaves out.

    `rows` are the table's, if it does not hold them itself.
    """
    for name in options.exclude:
        if name not in table.origin.columns:
            if {part.strip() for part in name.split(",")} <= set(table.origin.columns):
                raise InputError(f'--exclude takes one column, not "{name}". Repeat the option.')
            raise unknown_column(table.name, name, table.origin.columns)
    if "~" in (options.target or "") and options.target not in table.frame.columns:
        raise InputError("--target takes a column's name. Give a formula with --formula.")
    left_out: dict[str, str] = {}

    def others(target: str) -> list[str]:
        taken = {table.column(target).name, *options.exclude, *options.roles.values()}
        names = [name for name in table.frame.columns if name not in taken]
        labelled = (rows or Sample.of(table)).filter(pl.col(target).is_not_null())
        left_out.update(unusable_columns(labelled, names, bool(options.weights or options.trials)))
        left_out.update(_non_events(table, target, names, options.trials))
        return [name for name in names if name not in left_out]

    if options.formula is not None:
        from oddsfit.tables.formulas.grammar import parse_formula

        specification = parse_formula(options.formula, table, others)
    else:
        target, kinds = str(options.target), table.kinds
        terms = tuple((plain_factor(name, kinds[name] == "text"),) for name in others(target))
        if not terms:
            reasons = "".join(f' "{name}" is {why}.' for name, why in list(left_out.items())[:5])
            raise InputError(
                f'{table.name} has no column to predict "{target}" from.{reasons} '
                "Name the predictors in a formula."
            )
        specification = Specification(target, terms)
    _check_columns(specification, table, options)
    used = set(specification.columns)
    return specification, {name: why for name, why in left_out.items() if name not in used}


def _non_events(table: Table, target: str, names: list[str], trials: str | None) -> dict[str, str]:
    """Beside events and trials, a table often counts the rest too. That is no predictor."""
    kinds = table.kinds
    if trials is None or {kinds[target], kind_of(table.column(trials).dtype)} != {"number"}:
        return {}
    rest = table.frame[trials] - table.frame[target]
    numbers = (table.frame[name] for name in names if kinds[name] == "number")
    return {each.name: "the trials less the events" for each in numbers if (each == rest).all()}


def _check_columns(specification: Specification, table: Table, options: FitOptions) -> None:
    target = specification.target
    for name in {target, *specification.columns}.intersection(options.exclude):
        raise InputError(f'--exclude names "{name}", which the model uses. Take it out of one.')
    for option, name in options.roles.items():
        if name == target:
            raise InputError(f'{flag(option)} names the target, "{name}". Choose another column.')
        if kind_of(table.column(name).dtype) != "number" and option not in LABEL_ROLES:
            raise InputError(f'{table.name}: {flag(option)} needs numbers, and "{name}" has none.')
    # Folds share out a row's count and resamples renumber strata, so those columns change.
    for option in ("weights", "strata") if options.bootstrap else ("weights",):
        others = [name for role, name in options.roles.items() if role not in (option, "cluster")]
        if (changing := options.roles.get(option)) in {*specification.columns, *others}:
            raise InputError(
                f'{flag(option)} names "{changing}", which the model also uses otherwise. '
                "Copy the column under another name."
            )
    if options.order_by is not None:
        order = table.column(options.order_by)
        if order.name == target or kind_of(order.dtype) == "text" or not order.count():
            raise InputError(
                f'--order-by needs a column of times or positions, not "{order.name}".'
            )
    for name in options.references:
        if table.column(name).name not in (target, *specification.categories):
            raise InputError(
                f'--reference names "{name}", which the model does not use as levels. '
                f'Write C({name}) in a formula, or read it as labels with --text "{name}".'
            )


def usable_rows(
    table: Table, complete: Sequence[str], options: FitOptions
) -> tuple[Sample, Account]:
    """The rows with a value in each of `complete` and a weight above zero; the rest, counted."""
    everything = sample = Sample.of(table)
    gaps = {name: count for name in complete if (count := table.column(name).null_count())}
    if gaps and options.missing == "error":
        row, name = min((everything.first(pl.col(name).is_null()) or 0, name) for name in gaps)
        raise InputError(
            f'{table.where(row)}: "{name}" is missing. Fill it in, or choose another --missing.'
        )
    if gaps:
        sample = sample.filter(pl.all_horizontal(pl.col(name).is_not_null() for name in gaps))
    with_gaps = everything.height - sample.height
    if weights := options.weight_column:
        check_weights(sample, weights, options, complete[0])
        sample = sample.filter(pl.col(weights) > 0)
    name = Path(table.name).name  # A model file is handed on, so it shows no folder.
    weightless = everything.height - with_gaps - sample.height
    account = Account(name, everything.height, sample.height, 0, with_gaps, gaps, weightless)
    return sample, account


def check_weights(sample: Sample, name: str, options: FitOptions, target: str) -> None:
    """Refuse negative weights, fractions among counts, and more events than trials."""
    weight, table, counts = pl.col(name), sample.table, options.weights is not None
    if options.trials:
        _check_trials(sample, name, target)
    if (row := sample.first(weight < 0)) is not None:
        problem = "a negative weight. Fix the cell"
    elif counts and (row := sample.first(weight != weight.floor())) is not None:
        problem = "but --weights are whole counts. For survey weights use --sampling-weights"
    else:
        return
    raise InputError(f'{table.where(row)}: "{name}" is {table.frame[name][row]}, {problem}.')


def _check_trials(sample: Sample, name: str, target: str) -> None:
    events, trials, table = pl.col(target), pl.col(name), sample.table
    if kind_of(table.column(target).dtype) != "number":
        raise InputError(f'With --trials, "{target}" must count the events, and it has no numbers.')
    whole = (events == events.floor()) & (trials == trials.floor())
    if (row := sample.first(~(whole & events.is_between(0, trials)))) is not None:
        raise InputError(
            f'{table.where(row)}: "{target}" is {table.frame[target][row]} and "{name}" is '
            f"{table.frame[name][row]}. --trials needs whole counts of events among trials."
        )


def needed_complete(specification: Specification, options: FitOptions) -> tuple[str, ...]:
    """The columns in which a gap leaves a training row out."""
    predictors = [] if options.fills else specification.columns
    return tuple(dict.fromkeys([specification.target, *options.roles.values(), *predictors]))


def make_plan(
    specification: Specification, sample: Sample, account: Account, options: FitOptions
) -> Plan:
    """Learn the outcome, and check the options against it."""
    if not sample.height:
        why = "It has no row with a weight above zero."
        if account.gaps.get(specification.target) == account.rows_read:
            why = f'"{specification.target}" is empty.'
        elif not account.rows_without_weight:
            why = (
                f"Every row has a gap ({counts_by_name(account.gaps)}). "
                "Leave the emptiest columns out, or fill them with --missing median."
            )
        raise InputError(f"{sample.table.name} has no rows to fit. {why}")
    for name, wanted in options.references.items():
        levels = sample.aggregates().level_weights([name])[0]["level"]
        if find_level(levels.to_list(), wanted) is None:
            raise InputError(
                f'--reference: "{name}" has no level "{wanted}" in the rows used. '
                f"It has {quoted(levels)}."
            )
    outcome = learn_outcome(specification.target, sample, options, account.gaps)
    if outcome.ordered and not specification.intercept:
        raise InputError("--ordered puts thresholds in the intercept's place. Keep the intercept.")
    if options.robust == "HC3" and not outcome.binary:
        raise InputError("--robust HC3 needs two classes. Use HC0 or HC1.")
    if options.strata and options.cluster:
        spans = pl.col(options.cluster).n_unique().over(pl.col(options.strata)) > 1
        if (row := sample.first(spans)) is not None:
            raise InputError(
                f"{sample.table.where(row)}: its stratum lies in several clusters. "
                "--cluster must keep each stratum whole."
            )
    for option in ("offset", "threshold", "cost_fp"):
        if getattr(options, option) is not None and not outcome.binary:
            raise InputError(
                f'{flag(option)} needs two classes, and "{outcome.target}" has '
                f"{len(outcome.classes)}."
            )
    return Plan(specification, outcome, options)
