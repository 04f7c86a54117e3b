"""Profile-likelihood intervals for the coefficient table, as far as time allows."""

import numpy as np
from msgspec.structs import replace as changed

from oddsfit.core.options import FitOptions
from oddsfit.core.progress import stage
from oddsfit.core.records.results import Estimate
from oddsfit.core.words import listed
from oddsfit.inference.maximum import Maximum
from oddsfit.inference.profile import Profile
from oddsfit.workflow.coefficients import Layout

# Unless they were asked for, profiles get about this many nominal seconds. No clock is read.
_SECONDS = 10.0
# Nominal seconds in one evaluation of Firth's objective: for each pair of scores, and for each
# row and coefficient squared. A coefficient takes about so many evaluations.
_PAIR, _PRODUCT, _EVALUATIONS = 1e-4, 1.5e-10, 25


def profiled(
    estimate: Estimate, maximum: Maximum, layout: Layout, options: FitOptions, rows: int
) -> tuple[Estimate, list[str]]:
    """The estimate with its table's limits and, for Firth's, p-values; and notes on them."""
    tests, by_firth = layout.wald(estimate, options.level), estimate.method == "firth"
    limits, p = np.column_stack([tests.low, tests.high]), tests.p.copy()
    combinations = layout.shown(np.eye(estimate.coef.size)).T
    wanted, passes = list(range(len(p))), np.inf
    if options.ci is None:
        size, scores = len(maximum.parameters), len(estimate.coef)
        affordable = _SECONDS / (_PAIR * scores + _PRODUCT * (rows + size) * size**2)
        if _EVALUATIONS * size > affordable:
            wanted, passes = _in_doubt(maximum, layout), maximum.loss.passes + affordable

    profile, done = Profile(maximum), np.zeros(len(p), bool)
    with stage("Profiling", len(wanted)) as advance:
        for place in wanted:
            if maximum.loss.passes > passes:
                break
            found = profile.interval(combinations[place], options.level)
            chance = profile.test(combinations[[place]]).p if by_firth else p[place]
            if np.isfinite([*found, chance]).all():
                limits[place], p[place], done[place] = found, chance, True
            advance()

    what = "Intervals and p-values" if by_firth else "Intervals"
    source = f"the {'penalised ' * by_firth}profile likelihood"
    terms = layout.labels["term"]
    if done.all():
        note = f"{what} are from {source}."
    elif passes == np.inf:
        failed = listed(terms.filter(~done).unique(maintain_order=True))
        note = f"{what} are from {source}, but Wald's where the profile failed: for {failed}."
    else:
        named = listed(terms.filter(done).unique(maintain_order=True))
        note = f"{what} for {named} are from {source}, and the others" if named else what
        note += " are Wald's, because the model is large. --ci profile profiles them all."
    return (changed(estimate, limits=limits, p=p) if done.any() else estimate), [note]


def _in_doubt(maximum: Maximum, layout: Layout) -> list[int]:
    """The rows of the table where Wald's approximation is worst: the separating terms first."""
    if not (found := maximum.separation):
        return []
    columns = dict.fromkeys([*found.columns, *found.infinite])
    of_row = layout.places % maximum.loss.coef_shape[1] - 1
    return [int(place) for column in columns for place in np.flatnonzero(of_row == column)]
