"""The way into `large`: fitting, predicting and evaluating input that may not fit in memory."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial, reduce
from typing import Any, TypeVar

import polars as pl

from oddsfit.core.errors import InputError, NoRowsError
from oddsfit.core.options import FitOptions
from oddsfit.core.partitions.cluster import active_client, connected
from oddsfit.core.records.results import Metrics
from oddsfit.large.census import few_notes
from oddsfit.large.dataset import Dataset, in_order
from oddsfit.large.evaluation import Tally
from oddsfit.large.files import Resources, is_several
from oddsfit.large.fitting import fit_partitions, unsupported
from oddsfit.model.reader import Reader
from oddsfit.model.remarks import Remarks, holding, tell
from oddsfit.tables.reading import ReadOptions
from oddsfit.tables.reading.cells import Excerpt
from oddsfit.tables.reading.options import read_options
from oddsfit.workflow.fitted import Fitted
from oddsfit.workflow.fitting.plan import columns_to_read

Result = TypeVar("Result")

# Copies of the columns at the peak of a job in memory: a plain fit has the table, the matrix and
# one in passing; folds or the text of predictions double that; interactions and splines widen it.
_PLAIN, _SPLIT, _WIDENED = 3, 6, 24

_BINNED = "In partitions, the AUC and the calibration line are approximate, from fine bins."
_STRATA = "A model with --strata scores each stratum whole, so it cannot score in partitions."


def _on_cluster(data: Any, resources: Resources) -> bool:
    """An active client is used for input that is named as large: as many files, or by --memory."""
    return bool(active_client()) and (is_several(data) or resources.memory is not None)


def _copies(options: FitOptions, resources: Resources, refused: list[str]) -> int:
    if refused:  # It is memory or nothing, so only a stated bound calls for a margin.
        return _PLAIN if resources.memory is None else _SPLIT
    return _WIDENED if re.search(r"[:*^/]|(bs|ns|cr|poly) *\(", options.formula or "") else _PLAIN


def fit_if_large(
    data: Any, reading: ReadOptions, options: FitOptions, resources: Resources, also: list[str]
) -> Fitted | None:
    """The fit in partitions, or None if it is for memory. `also` names options that need rows."""
    dataset, refused = Dataset(data, reading, resources), unsupported(options) + also
    columns = partial(columns_to_read, options)
    fits = resources.scheduler is None and dataset.fits(
        _copies(options, resources, refused), columns
    )
    if fits and (refused or not _on_cluster(data, resources)):
        return None
    if refused:
        raise InputError(
            f"{', '.join(refused)} cannot be applied in partitions, which is how {dataset.name} "
            "must be read. Leave that out, or fit as many rows as memory holds, on one machine."
        )
    with connected(resources.scheduler):
        return fit_partitions(dataset, options)


def _dataset(
    model: Reader, data: Any, reading: Mapping[str, Any], resources: Resources
) -> Dataset | None:
    """None if the data are to be scored in memory."""
    dataset, strata = Dataset(data, read_options(reading), resources), model.fitted.outcome.strata
    if (
        resources.scheduler is None
        and dataset.fits(_SPLIT)
        and (strata or not _on_cluster(data, resources))
    ):
        return None
    if strata:
        raise InputError(_STRATA)
    return dataset


def _quietly(task: Callable[[Excerpt], Result], excerpt: Excerpt) -> tuple[Result | None, Remarks]:
    with holding() as held:
        try:
            result = task(excerpt)
        except NoRowsError:
            result = None
    return result, reduce(Remarks.merged, held, Remarks())


def _each(
    dataset: Dataset, task: Callable[[Excerpt], Result], resources: Resources
) -> Iterator[Result]:
    """The task's result for each partition that has rows; at the end, the notes on them all."""
    remarks, found = Remarks(), False
    with connected(resources.scheduler):
        for result, more in dataset.excerpts().results(partial(_quietly, task), "Scoring"):
            remarks = remarks.merged(more)
            remarks = replace(remarks, notes=few_notes([*dataset.notes, *remarks.notes]))
            if result is not None:
                found = True
                yield result
    if not found:
        raise InputError(f"{dataset.name} has no rows to score.")
    remarks.tell()


def predictions_if_large(
    model: Any,
    data: Any,
    asked: Mapping[str, Any],
    reading: Mapping[str, Any],
    resources: Resources,
) -> Iterator[Any] | None:
    """`Model.predict` for each partition in turn, or None if the data are for memory."""
    if (dataset := _dataset(model, data, reading, resources)) is None:
        return None
    task = partial(type(model)(model.fitted).predict, **asked, **reading)
    parts = _each(dataset, task, resources)
    if not asked["keep_input"]:
        return parts
    return (in_order(p, dataset.header) if isinstance(p, pl.DataFrame) else p for p in parts)


def joined(parts: Iterator[Any]) -> Any:
    """Frames of one kind, as one."""
    frames = list(parts)
    if isinstance(frames[0], pl.DataFrame):
        return pl.concat(frames, how="vertical_relaxed")
    import pandas as pd

    return pd.concat(frames)


def _tally(fitted: Fitted, reading: Mapping[str, Any], threshold: float | None, part: Any) -> Tally:
    return Tally.of(Reader(fitted)._predictions(part, reading), threshold)


def metrics_if_large(
    model: Reader,
    data: Any,
    threshold: float | None,
    reading: Mapping[str, Any],
    resources: Resources,
) -> Metrics | None:
    """`Model.evaluate` in partitions, or None if the data are for memory."""
    if (dataset := _dataset(model, data, reading, resources)) is None:
        return None
    tallies = _each(dataset, partial(_tally, model.fitted, reading, threshold), resources)
    metrics = reduce(Tally.merged, tallies).metrics(model.fitted, threshold)
    tell([_BINNED])
    return metrics
