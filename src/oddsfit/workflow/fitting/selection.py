"""Choose the columns most related to the target, from training rows only."""

from collections.abc import Sequence

from oddsfit.tables.expressions import Value
from oddsfit.tables.sample import Sample
from oddsfit.tables.steps.variables import Category, Replay, Variable
from oddsfit.validation import relevance
from oddsfit.workflow.fitting.plan import Plan

DEFAULT_KEEP = 10

_OF_A_TABLE = {
    "correlation": relevance.level_correlation,
    "chi2": relevance.chi2,
    "mutual-info": relevance.mutual_information,
}


def select_columns(plan: Plan, variables: Sequence[Variable], sample: Sample) -> list[str]:
    """The best columns after cleaning, strongest first. One with levels counts as one."""
    rows, method = sample.rows, str(plan.options.select)
    replay, predictors = Replay(variables, rows.collect_schema()), set(plan.specification.columns)
    candidates = {each.name: each for each in variables if each.name in predictors}
    cleaned = rows.select(
        (replay.codes(name) if isinstance(each, Category) else replay.number(Value(name))).alias(
            name
        )
        for name, each in candidates.items()
    ).collect(engine="in-memory")
    positions, codes, weights = plan.outcome.cases(rows)

    scores = {}
    for series in cleaned:
        values, is_number = series.to_numpy()[positions], series.dtype.is_float()
        if is_number and method == "correlation":
            scores[series.name] = relevance.number_correlation(values, codes, weights)
        else:
            levels = relevance.quantile_bins(values, weights) if is_number else values
            scores[series.name] = _OF_A_TABLE[method](relevance.contingency(levels, codes, weights))
    return sorted(scores, key=lambda name: -scores[name])[: plan.options.keep or DEFAULT_KEEP]
