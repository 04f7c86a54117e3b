"""The target's classes and the columns that go with it, and their replay into a likelihood."""

import re

import numpy as np
import polars as pl

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions
from oddsfit.core.results import Label, Record
from oddsfit.core.words import quoted
from oddsfit.likelihoods import Binomial, Multinomial
from oddsfit.tables.aggregates import Aggregates
from oddsfit.tables.cleaning import ordered_levels
from oddsfit.tables.sample import Sample
from oddsfit.tables.variables import YES, Number, as_codes, as_number, find_level

# A target with more is nearly always a measurement or an ID, chosen by mistake.
MAX_CLASSES = 200


class Outcome(Record, frozen=True):
    """What is predicted. The first class is the baseline; of two, the second is the event.

    Sampling weights are multiplied by `weight_scale`, which brought their training mean to one.
    """

    target: str
    classes: tuple[Label, ...]
    weights: str | None = None
    weight_scale: float = 1.0
    offset: Number | None = None

    def __post_init__(self) -> None:
        kinds = {isinstance(label, str) for label in self.classes}
        if len(kinds) != 1 or not 2 <= len(set(self.classes)) == len(self.classes):
            raise ValueError("the classes must be two or more different labels of one type")

    @property
    def binary(self) -> bool:
        """Whether there are two classes."""
        return len(self.classes) == 2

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

    def found(self, rows: pl.LazyFrame) -> pl.Expr:
        """Each row's class, by position; null where it is missing or unknown."""
        return as_codes(self.target, rows.collect_schema()[self.target], self.classes)

    def codes(self, rows: pl.LazyFrame) -> Indices:
        """Each row's class, by position."""
        return rows.select(self.found(rows)).collect().to_series().to_numpy(writable=True)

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
        codes, weight = self.codes(rows), self.row_weights(rows)
        if self.binary:
            return Binomial(codes.astype(np.float64), weight, self.offsets(rows))
        return Multinomial(codes, len(self.classes), weight)


def _floats(rows: pl.LazyFrame, values: pl.Expr) -> Floats:
    return rows.select(values).collect().to_series().to_numpy(writable=True)


def learn_outcome(target: str, sample: Sample, options: FitOptions) -> Outcome:
    """The outcome, from rows that have a target, a weight and an offset."""
    aggregates, source = Aggregates(sample.rows), sample.table.name
    (counts,) = aggregates.level_weights([target])
    _check_classes(counts["level"], f'{source}: "{target}"')
    classes = ordered_levels(target, counts, options)
    if len(classes) == 2:
        event = _event(target, classes, options)
        classes = (classes[1 - event], classes[event])
    elif options.positive is not None:
        raise InputError(
            f'--positive needs two classes, and "{target}" has {len(classes)}. '
            f'Choose the baseline with --reference "{target}=LEVEL".'
        )
    scale, offset = 1.0, None
    if options.sampling_weights:
        scale /= aggregates.compute([pl.col(options.sampling_weights).mean()])[0]
    if options.offset:
        cells = as_number(options.offset, sample.table.frame.schema[options.offset])
        offset = Number(options.offset, *aggregates.compute([cells.median()]))
    return Outcome(target, classes, options.weights or options.sampling_weights, scale, offset)


def _check_classes(levels: pl.Series, subject: str) -> None:
    if len(levels) < 2:
        raise InputError(
            f"{subject} has one class only, {quoted(levels)}, in the rows used. A fit needs two."
        )
    measured = levels.dtype.is_float() and len(levels) > 2 and (levels != levels.round()).any()
    if measured or levels.dtype.is_temporal() or len(levels) > MAX_CLASSES:
        raise InputError(
            f"{subject} has {len(levels):,} different values, such as {levels[1]}. A target holds "
            f"classes (labels or whole numbers, at most {MAX_CLASSES}): choose such a column."
        )


def _event(target: str, classes: tuple[Label, ...], options: FitOptions) -> int:
    if options.positive is None:
        named = (find_level(classes, word) for word in YES if target not in options.references)
        return next((code for code in named if code is not None), 1)
    event = find_level(classes, options.positive)
    if event is None:
        raise InputError(
            f'--positive is "{options.positive}", but "{target}" has only {quoted(classes)}.'
        )
    if event == 0 and target in options.references:
        raise InputError(f'--positive and --reference name the same class of "{target}". Give one.')
    return event
