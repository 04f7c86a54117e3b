"""Whether a job runs in memory or in partitions, and what partitions refuse."""

import re
from dataclasses import fields
from functools import partial
from typing import Any

from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions, flag
from oddsfit.core.partitions.cluster import active_client
from oddsfit.large.dataset import Dataset
from oddsfit.large.files import Resources, is_several
from oddsfit.tables.reading import ReadOptions
from oddsfit.tables.screening import columns_to_read

# The options that work in partitions, with their values if not all do. Any other is refused.
SUPPORTED: dict[str, tuple[Any, ...] | None] = {
    **dict.fromkeys(["target", "formula", "positive", "reference", "exclude", "offset"]),
    **dict.fromkeys(["weights", "sampling_weights", "outliers", "standardize"]),
    **dict.fromkeys(["penalty", "strength", "l1_ratio", "seed", "threshold", "level"]),
    "missing": ("drop", "median", "mean", "error"),
    "firth": (False,),
    "ci": ("wald",),
}
# Copies of the columns at the peak of a job in memory: a plain fit has the table, the matrix and
# one in passing; folds or the text of predictions double that; interactions and splines widen it.
_PLAIN, _SPLIT, _WIDENED = 3, 6, 24

_STRATA = "A model with --strata scores each stratum whole, so it cannot score in partitions."


def unsupported(options: FitOptions) -> list[str]:
    """The options given that need all the rows at once, as the shell spells them."""
    found = []
    for each in fields(options):
        value, allowed = getattr(options, each.name), SUPPORTED.get(each.name, ())
        if value != each.default and allowed is not None and value not in allowed:
            found.append(flag(each.name) + f" {value}" * (bool(allowed) and isinstance(value, str)))
    return found


def _on_cluster(data: Any, resources: Resources) -> bool:
    """An active client is used for input that is named as large: as many files, or by --memory."""
    return bool(active_client()) and (is_several(data) or resources.memory is not None)


def _copies(options: FitOptions, resources: Resources, refused: list[str]) -> int:
    if refused:  # It is memory or nothing, so only a stated bound calls for a margin.
        return _PLAIN if resources.memory is None else _SPLIT
    return _WIDENED if re.search(r"[:*^/]|(bs|ns|cr|poly) *\(", options.formula or "") else _PLAIN


def dataset_to_fit(
    data: Any, reading: ReadOptions, options: FitOptions, resources: Resources, also: list[str]
) -> Dataset | None:
    """None if the data are to be fitted in memory. `also` names options that need rows."""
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
    return dataset


def dataset_to_score(
    data: Any, reading: ReadOptions, resources: Resources, strata: str | None
) -> Dataset | None:
    """None if the data are to be scored in memory."""
    dataset = Dataset(data, reading, resources)
    if (
        resources.scheduler is None
        and dataset.fits(_SPLIT)
        and (strata or not _on_cluster(data, resources))
    ):
        return None
    if strata:
        raise InputError(_STRATA)
    return dataset
