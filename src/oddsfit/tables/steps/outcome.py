"""The target's classes and the columns that go with it, and their replay into a likelihood."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher

import numpy as np
import polars as pl
from msgspec.structs import replace
from numpy.typing import ArrayLike
from scipy.special import betaln

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions
from oddsfit.core.records.results import Label, Record
from oddsfit.core.words import counts_by_name, plural, quoted
from oddsfit.likelihoods import Binomial, Likelihood, Multinomial
from oddsfit.likelihoods.links import BaselineLink, CumulativeLink, Link
from oddsfit.tables.aggregates import evaluated
from oddsfit.tables.days import as_number
from oddsfit.tables.labels import (
    MAX_CLASSES,
    answers,
    find_level,
    fold,
    is_measurement,
    usual_event,
)
from oddsfit.tables.reading.missing import MISSING_VALUE
from oddsfit.tables.reading.spellings import argument, in_quotes
from oddsfit.tables.sample import Sample
from oddsfit.tables.steps.cleaning import EXACT_WHOLE, ordered_levels
from oddsfit.tables.steps.variables import Number, as_codes

# "None" and "missing" can be outcomes. A dash or a point cannot, but beside "+".
_GAP_MARKS = {mark for mark in MISSING_VALUE if not mark.isalpha()}
_SLIPS = 0.05  # A class with a greater share of the rows is meant.


class Outcome(Record, frozen=True):
    """What is predicted. The first class is the baseline; of two, the second is the event.

    Sampling weights are multiplied by `weight_scale`, which brought their training mean to one.

    Attributes:
        grouped: The target counts the events among `weights` trials. The classes are 0 and 1.
        ordered: The classes are in rising order, under proportional odds.
        strata: The column of matched sets, under conditional logit.
    """

    target: str
    classes: tuple[Label, ...]
    weights: str | None = None
    weight_scale: float = 1.0
    offset: Number | None = None
    grouped: bool = False
    ordered: bool = False
    strata: str | None = None

    def __post_init__(self) -> None:
        kinds = {isinstance(label, str) for label in self.classes}
        if len(kinds) != 1 or not 2 <= len(set(self.classes)) == len(self.classes):
            raise ValueError("the classes must be two or more different labels of one type")
        if any(isinstance(label, int) and abs(label) > EXACT_WHOLE for label in self.classes):
            raise ValueError("a class has too many digits")
        if (self.grouped and not self.weights) or (
            not self.binary and (self.grouped or self.strata)
        ):
            raise ValueError("trials and strata need two classes, and trials their column")

    @property
    def binary(self) -> bool:
        """Whether there are two classes."""
        return len(self.classes) == 2

    @property
    def link(self) -> Link:
        """From scores to probabilities. With strata there is none."""
        return CumulativeLink() if self.ordered else BaselineLink()

    @property
    def slope_sets(self) -> int:
        """How many slopes each term has. Ordered classes share one."""
        return 1 if self.ordered else len(self.classes) - 1

    @property
    def labels(self) -> pl.Series:
        """The classes as users wrote them. Booleans and categorical integers were read as text."""
        if set(self.classes) == {"False", "True"}:
            return pl.Series([label == "True" for label in self.classes])
        if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", str(label)) for label in self.classes):
            return pl.Series([int(label) for label in self.classes])
        floats = any(isinstance(label, float) for label in self.classes)
        return pl.Series(self.classes, dtype=pl.Float64 if floats else None)

    @property
    def weight(self) -> pl.Expr | None:
        """Each row's weight."""
        if self.weights is None:
            return None
        return pl.col(self.weights).cast(pl.Float64) * self.weight_scale

    def learned_from(self, sample: Sample, options: FitOptions) -> "Outcome":
        """With the weights' scale and the offset's fill of these rows."""
        outcome = self
        if options.sampling_weights:
            plain = sample.aggregates()
            (mean,) = plain.compute([plain.mean(pl.col(options.sampling_weights))])
            outcome = replace(outcome, weight_scale=1 / mean)
        if options.offset:
            weighted = sample.aggregates(outcome.weight)
            cells = as_number(options.offset, sample.table.frame.schema[options.offset])
            (median,) = weighted.compute([weighted.quantile(cells, 0.5)])
            outcome = replace(outcome, offset=Number(options.offset, median))
        return outcome

    def found(self, rows: pl.LazyFrame) -> pl.Expr:
        """Each row's class, by position; null where it is missing or unknown."""
        return as_codes(self.target, rows.collect_schema()[self.target], self.classes)

    def codes(self, rows: pl.LazyFrame) -> Indices:
        """Each row's class, by position."""
        return evaluated(rows, self.found(rows)).to_numpy(writable=True)

    def row_weights(self, rows: pl.LazyFrame) -> Floats | None:
        """Each row's weight, if there are weights."""
        return None if self.weight is None else _floats(rows, self.weight)

    def offsets(self, rows: pl.LazyFrame) -> Floats | None:
        """Each row's offset, if there is one."""
        if self.offset is None:
            return None
        cells = pl.col(self.offset.name).cast(pl.Float64)
        return _floats(rows, cells.fill_null(self.offset.fill))

    def likelihood(self, rows: pl.LazyFrame) -> Binomial | Multinomial:
        """Replay on rows that all have a class."""
        weight = self.row_weights(rows)
        if self.grouped:
            shares = _floats(rows, pl.col(self.target).cast(pl.Float64) / self.weight)
            return Binomial(shares, weight, self.offsets(rows))
        codes = self.codes(rows)
        if self.binary:
            return Binomial(codes.astype(np.float64), weight, self.offsets(rows))
        return Multinomial(codes, len(self.classes), weight)

    def cases(self, rows: pl.LazyFrame) -> tuple[Indices | slice, Indices, Floats]:
        """Positions among the rows, each with a class and a weight. Trials split a row in two."""
        weights = self.row_weights(rows)
        if not self.grouped:
            codes = self.codes(rows)
            return slice(None), codes, np.ones(len(codes)) if weights is None else weights
        events = _floats(rows, pl.col(self.target).cast(pl.Float64))
        counts = np.array([np.asarray(weights) - events, events])
        codes, positions = counts.nonzero()
        return positions, codes, counts[codes, positions]

    def log_constant(self, likelihood: Likelihood) -> float:
        """What the binomial coefficients of trials add to a log-likelihood."""
        if not self.grouped or (trials := likelihood.weight) is None:
            return 0.0
        return log_choices(trials, np.round(likelihood.y * trials))


def log_choices(sizes: ArrayLike, events: ArrayLike) -> float:
    """The sum of the logs of the binomial coefficients."""
    others = np.subtract(sizes, events)
    return float(np.sum(-np.log1p(sizes) - betaln(np.add(events, 1), others + 1)))


def _floats(rows: pl.LazyFrame, values: pl.Expr) -> Floats:
    return evaluated(rows, values).to_numpy(writable=True)


def learn_outcome(
    target: str, sample: Sample, options: FitOptions, gaps: Mapping[str, int]
) -> Outcome:
    """The outcome, from rows that have a target, a weight and an offset, and none of the `gaps`."""
    return _with_classes(target, sample, options, gaps).learned_from(sample, options)


def _with_classes(
    target: str, sample: Sample, options: FitOptions, gaps: Mapping[str, int]
) -> Outcome:
    aggregates = sample.aggregates()
    if (options.trials or options.ordered) and target in options.references:
        raise InputError(f'"{target}" has no baseline to choose under --trials or --ordered.')
    if options.trials:
        events = pl.col(target)
        if not all(
            aggregates.compute([(events > 0).any(), (events < pl.col(options.trials)).any()])
        ):
            raise InputError(f'"{target}" counts all trials or none as events. A fit needs both.')
        return Outcome(target, (0, 1), options.trials, grouped=True)
    classes, weights = (
        _classes(target, sample, options, gaps),
        options.weights or options.sampling_weights,
    )
    if options.strata and len(classes) > 2:
        raise InputError(f'--strata needs two classes, and "{target}" has {len(classes)}.')
    ordered = bool(options.ordered) and len(classes) > 2
    return Outcome(target, classes, weights, ordered=ordered, strata=options.strata)


def _classes(
    target: str, sample: Sample, options: FitOptions, gaps: Mapping[str, int]
) -> tuple[Label, ...]:
    aggregates, source = sample.aggregates(), sample.table.name
    (counts,) = aggregates.level_weights([target])
    _check_classes(counts["level"], f'{source}: "{target}"', _lost_class(target, gaps))
    classes = ordered_levels(target, counts, options)
    if options.ordered:
        return _in_order(target, classes, options.ordered)
    if len(classes) > 2 and target not in sample.table.conventions.text:
        _check_strays(target, dict(counts.rows()), sample)
    if len(classes) == 2:
        event = _event(target, classes, options)
        classes = (classes[1 - event], classes[event])
    elif options.positive is not None:
        raise InputError(
            f'--positive needs two classes, and "{target}" has {len(classes)}. '
            f'Choose the baseline with --reference "{target}=LEVEL".'
        )
    return classes


def _in_order(target: str, classes: tuple[Label, ...], order: tuple[str, ...]) -> tuple[Label, ...]:
    codes: list[int] = []
    for name in order:
        if (code := find_level(classes, name)) is None:
            raise InputError(
                f'--ordered: "{target}" has no "{name}" in the rows used. It has {quoted(classes)}.'
            )
        if code in codes:
            raise InputError(f'--ordered names "{name}" twice. List each class once.')
        codes.append(code)
    if rest := [label for code, label in enumerate(classes) if code not in codes]:
        raise InputError(f'--ordered leaves out {quoted(rest)}. List every class of "{target}".')
    return tuple(classes[code] for code in codes)


def _lost_class(target: str, gaps: Mapping[str, int]) -> str:
    """Where a second class may have gone."""
    if target in gaps:
        return (
            f" It is blank or missing in {plural(gaps[target], 'row')}, which were left out. "
            'If a blank means no, write "no" in those cells.'
        )
    return f" Rows with a gap were left out ({counts_by_name(gaps)}): see --missing." * bool(gaps)


def _check_classes(levels: pl.Series, subject: str, hint: str) -> None:
    if len(levels) < 2:
        raise InputError(
            f"{subject} has one class only, {quoted(levels)}, in the rows used. A fit needs two."
            + hint
        )
    if is_measurement(levels) or levels.dtype.is_temporal():
        raise InputError(
            f"{subject} has {len(levels):,} different values, such as {levels[1]}. A target holds "
            f"classes (labels or whole numbers, at most {MAX_CLASSES}): choose such a column."
        )


def _check_strays(target: str, rows: dict[Label, float], sample: Sample) -> None:
    """Refuse a class that is a mark of missing, or a slip for yes or no."""
    keys = {label: fold(label) for label in rows if isinstance(label, str)}
    usual = [keys[label] for label in sorted(keys, key=rows.__getitem__)[-2:]]
    words = answers(usual)
    signs = any("+" in key for key in keys.values())
    for label, key in keys.items():
        rare = key not in usual and rows[label] <= max(1, _SLIPS * sample.height)
        if key in _GAP_MARKS and not signs:
            problem = "which looks like a missing value"
        elif words and rare and any(_is_slip(key, word) for word in usual):
            problem = f"which looks like a slip for {' or '.join(map(in_quotes, usual))}"
        else:
            continue
        place, _ = sample.cells_where(pl.col(target) == label) or (sample.table.name, None)
        raise InputError(
            f'{place}: "{target}" is {in_quotes(label)}, {problem} ({plural(rows[label], "row")}). '
            f"Fix the cell, treat it as missing with --na {argument(label)}, "
            f"or keep it as a class with --text {argument(target)}."
        )


def _is_slip(key: str, word: str) -> bool:
    return abs(len(key) - len(word)) <= 1 and SequenceMatcher(None, key, word).ratio() >= 0.5


def _event(target: str, classes: tuple[Label, ...], options: FitOptions) -> int:
    if options.positive is None:
        return 1 if target in options.references else usual_event(classes)
    event = find_level(classes, options.positive)
    if event is None:
        raise InputError(
            f'--positive is "{options.positive}", but "{target}" has only {quoted(classes)}.'
        )
    if event == 0 and target in options.references:
        raise InputError(f'--positive and --reference name the same class of "{target}". Give one.')
    return event
