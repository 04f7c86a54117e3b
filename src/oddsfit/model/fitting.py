"""`oddsfit.fit` and `oddsfit.load`. The numeric core loads late, while a long file is read."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions
from oddsfit.core.partitions.lazy import is_dask
from oddsfit.core.progress import stage
from oddsfit.large.files import Resources, may_be_large
from oddsfit.large.whole import read_whole
from oddsfit.tables.reading import ReadOptions
from oddsfit.tables.reading.options import READ_OPTIONS
from oddsfit.tables.screening import columns_to_read

if TYPE_CHECKING:
    from oddsfit.large.dataset import Dataset
    from oddsfit.model.model import Model


def fit(
    data: Any, formula: str | None = None, *, target: str | None = None, **options: Any
) -> "Model":
    """Fit a logistic regression to a table.

    Args:
        data: A path (CSV, TSV, xlsx, Parquet), a folder, pattern or list of such files, or a
            pandas, Polars or Dask frame. What memory cannot hold is fitted in partitions.
        formula: The model, as in "bad ~ log(income) + C(region)".
        target: In place of a formula, the column to predict from all the others.
        options: Any option of `oddsfit fit --help`, with underscores: `missing="median"`,
            `penalty="lasso"`, `test_size=0.2`, `reference={"region": "West"}`, `sheet="2024"`,
            `memory="1GB"`.

    >>> import polars as pl
    >>> cured = ["no", "no", "yes", "no", "yes", "yes"]
    >>> doses = pl.DataFrame({"dose": [1, 1, 1, 2, 2, 2], "cured": cured})
    >>> model = fit(doses, target="cured")
    >>> model.positive_class, round(model.coefficients()["odds_ratio"][1], 6)
    ('yes', 4.0)
    """
    if not isinstance(formula, str | None):
        if isinstance(data, str) and "~" in data:
            raise InputError('The table comes first, then the formula: fit(table, "y ~ x").')
        raise InputError(
            'fit takes a table that holds the target, as in fit(table, target="y"). '
            "For X and y apart, use oddsfit.LogisticRegression."
        )
    return fit_table(data, {"formula": formula, "target": target, **options})


def fit_table(data: Any, options: dict[str, Any], needing_rows: Sequence[str] = ()) -> "Model":
    """As `fit`. In partitions, the shell's options that are named in `needing_rows` are refused."""
    resources = Resources.popped(options)
    reading = ReadOptions(**{name: options.pop(name) for name in READ_OPTIONS if name in options})
    chosen = FitOptions.given(options, (*READ_OPTIONS, *vars(resources)))
    if chosen.formula is None and chosen.target is None:
        raise InputError("Say what to predict, with --target COLUMN or --formula TEXT.")
    if large := may_be_large(data, resources):
        from oddsfit.large.choice import dataset_to_fit

        if dataset := dataset_to_fit(data, reading, chosen, resources, [*needing_rows]):
            return _in_partitions(dataset, chosen, resources, pandas=is_dask(data))
    with stage("Reading"), ThreadPoolExecutor(1) as meanwhile:
        if large:
            meanwhile.submit(_load_numeric_core)
        table = read_whole(data, reading, partial(columns_to_read, chosen))
    from oddsfit.model.model import Model
    from oddsfit.workflow.run import run_fit

    return Model(run_fit(table, chosen), table.origin.pandas is not None, table)


def _in_partitions(
    dataset: "Dataset", options: FitOptions, resources: Resources, pandas: bool
) -> "Model":
    from oddsfit.core.partitions.cluster import connected
    from oddsfit.large.fitting import fit_partitions
    from oddsfit.model.model import Model

    with connected(resources.scheduler):
        return Model(fit_partitions(dataset, options), pandas)


def _load_numeric_core() -> None:
    """With numba's first kernel, this takes as long as reading a hundred megabytes."""
    import_module("oddsfit.model.model")
    from oddsfit.matrices import Dense

    Dense(np.zeros((2, 2), order="F")).moments()


def load(path: str | os.PathLike[str]) -> "Model":
    """Read a model that `Model.save` or `oddsfit fit --save` wrote."""
    from oddsfit.model.file import read_model
    from oddsfit.model.model import Model

    return Model(read_model(path))
