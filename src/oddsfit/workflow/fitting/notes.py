"""What a fit says about itself. The report recognises some of these sentences."""

from oddsfit.core.errors import InputError
from oddsfit.core.options import DEFAULT_LEVEL, FitOptions, flag
from oddsfit.core.records.results import Estimate
from oddsfit.core.words import listed
from oddsfit.tables.sample import Sample
from oddsfit.tables.steps.changes import count_changes, worded
from oddsfit.tables.steps.design import Design

NO_P = "No p-values or intervals:"
NOT_CONVERGED = "the fit did not converge. Try --penalty ridge."
COLLINEAR = "the terms are too nearly collinear. Leave some out."
TOO_NARROW = "the intervals are likely to be too narrow."

IDLE_SEED = "--seed does not change this fit, which draws no rows. It seeds only a report's folds."
FILLED_IN = "The intervals and p-values ignore that values were filled in."


def penalty_notes(result: Estimate, options: FitOptions, how: str) -> list[str]:
    """What to say of a penalised estimate, whose strength was chosen `how`."""
    notes = [f"The {options.penalty} penalty has strength {result.strength:.3g}, {how}."]
    if zeros := int((~result.coef[:, 1:].any(axis=0)).sum()):
        notes[0] += f" It sets {zeros:,} of {len(result.sd):,} terms to zero."
    notes.append(f"{NO_P} a penalty shrinks coefficients on purpose, so the usual ones are wrong.")
    if not result.converged:
        notes.append("The fit did not converge. Try a greater --strength.")
    return notes


def without_intervals(options: FitOptions, notes: list[str]) -> list[str]:
    """Refuse the options that a fit without standard errors would leave without effect."""
    tested = options.cv or options.test_size or options.cost_fp
    idle = {
        "ci": options.ci,
        "robust": options.robust,
        "lr_tests": options.lr_tests,
        "level": options.level != DEFAULT_LEVEL and not (tested or options.diagnostics),
        "cluster": options.cluster and not options.draws,
    }
    for name in filter(idle.get, idle):
        why = next(note for note in notes if note.startswith(NO_P))
        raise InputError(f"{flag(name)} cannot be applied. {why}")
    return ["--cluster serves only to keep clusters whole in splits."] if options.cluster else []


def cleaning_notes(
    design: Design, sample: Sample, options: FitOptions, intervals: bool
) -> list[str]:
    """What the steps did to the training rows."""
    notes = worded(count_changes(design, sample)) if options.fills or options.outliers else []
    if options.fills and notes and notes[0].startswith("Filled missing"):
        rule = {"regression": "a regression on the other numbers", "interpolate": "interpolation"}
        method = options.missing or "median"
        notes[0] += f" Numbers get {rule.get(method, f'the {method}')}, and levels the commonest."
        if intervals:
            notes.append(FILLED_IN)
    if dates := [name for name, number in design.by_name.numbers.items() if number.date]:
        notes.append(f"Dates count in days since 1970: {listed(dates)}.")
    if options.standardize:
        notes.append("Coefficients of numbers are per standard deviation, about their means.")
    return notes
