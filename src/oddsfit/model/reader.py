"""How a model reads a table: new rows to score, or its own training rows again."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import msgspec
import polars as pl

from oddsfit.core.errors import InputError, NoRowsError
from oddsfit.core.options import LABEL_ROLES
from oddsfit.core.progress import stage
from oddsfit.core.words import quoted
from oddsfit.large.whole import read_whole
from oddsfit.model.remarks import Remarks, tell
from oddsfit.solvers import Problem
from oddsfit.tables.reading import Kind
from oddsfit.tables.reading.cells import Excerpt
from oddsfit.tables.reading.levels import with_plain_answers
from oddsfit.tables.reading.options import read_options
from oddsfit.tables.sample import Sample
from oddsfit.tables.screening import columns_to_read
from oddsfit.tables.steps.changes import count_changes, unseen_levels
from oddsfit.tables.table import Table, as_pandas
from oddsfit.validation.metrics import Predictions
from oddsfit.workflow.analyses.training import Training
from oddsfit.workflow.fitted import Fitted
from oddsfit.workflow.fitting.plan import check_weights, usable_rows
from oddsfit.workflow.resampling.splits import Splitter
from oddsfit.workflow.scoring.scorer import Scorer
from oddsfit.workflow.scoring.units import check_units


class Reader:
    """The base of `Model`. The training table stays in memory only: no file or pickle gets it."""

    def __init__(self, fitted: Fitted, pandas: bool = False, table: Table | None = None) -> None:
        self.fitted, self._pandas, self._table = fitted, pandas, table

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_table": None, "fitted": self.fitted.without_rows()}

    @property
    def has_rows(self) -> bool:
        """Whether it still has its training table, as it does until it is saved or pickled."""
        return self._table is not None

    def rebuild(self, data: Any = None, **reading: Any) -> tuple[Sample, Problem]:
        """The training rows, and the unpenalised problem that the steps make of them."""
        training = self._training(data, reading)
        return training.sample, training.problem

    def give_back(self, frame: pl.DataFrame) -> Any:
        """A result as pandas, if the model was fitted to pandas."""
        return as_pandas(frame) if self._pandas else frame

    def _training(self, data: Any, reading: Mapping[str, Any]) -> Training:
        fitted = self.fitted
        if data is None and (names := [name for name in reading if reading[name] is not None]):
            raise InputError(f"{names[0]} is not an option here, or needs data to read.")
        table = (
            self._table
            if data is None
            else self._read(data, reading, fitted.complete, offered=True)
        )
        if table is None:
            raise InputError(
                "A saved model keeps no rows, nor does one fitted in partitions. "
                "Pass its training table as data."
            )
        try:
            return self._training_rows(table)
        except InputError:
            if data is not None or table.origin.pandas is None:
                raise
            raise InputError(
                "The pandas frame has changed since the fit, and the model shares its memory. "
                "Pass the table as it was as data, or fit again, to frame.copy()."
            ) from None

    def _training_rows(self, table: Table) -> Training:
        fitted = self.fitted
        sample, _ = usable_rows(table, fitted.complete, fitted.options)
        self._check_classes(sample)
        if not sample.height:
            raise InputError(f"{table.name} has no usable row. Give the training table.")
        if share := fitted.options.test_size:
            sample, _ = Splitter(sample, fitted.outcome, fitted.options).test(share)
        training = Training(fitted, sample)
        training.check()
        return training

    def _predictions(self, data: Any, reading: Mapping[str, Any]) -> Predictions:
        """For the rows of any table that have a target."""
        outcome = self.fitted.outcome
        needed = [outcome.target, *([str(outcome.weights)] * outcome.grouped)]
        table = self._read(data, reading, needed, optional=outcome.weights)
        sample = Sample.of(table).filter(pl.col(outcome.target).is_not_null())
        if outcome.weights in table.frame.columns:
            check_weights(sample, str(outcome.weights), self.fitted.options, outcome.target)
            sample = sample.filter(pl.col(str(outcome.weights)) > 0)
        elif outcome.weights:
            tell([f'There is no column "{outcome.weights}", so every row counts once.'])
            outcome = msgspec.structs.replace(outcome, weights=None)
        skipped = Remarks(skipped=table.frame.height - sample.height)
        if sample.height or isinstance(data, Excerpt):
            skipped.tell()
        if not sample.height:
            raise NoRowsError(f'{table.name} has no row with a value of "{outcome.target}".')
        self._check_classes(sample)
        return replace(self._scorer(sample), outcome=outcome).predictions(self.fitted.estimate.coef)

    def _read(
        self,
        data: Any,
        reading: Mapping[str, Any],
        also: Iterable[str] = (),
        optional: str | None = None,
        offered: bool = False,
    ) -> Table:
        """The columns that scoring needs, and `also`, typed as they were in training.

        With `offered`, every column that the fit could choose from, to learn its steps again.
        """
        fitted, outcome = self.fitted, self.fitted.outcome
        options = read_options(reading)
        needed = list(dict.fromkeys([*fitted.kinds, *also, *filter(None, [outcome.strata])]))
        roles = fitted.options.roles
        kinds: dict[str, Kind] = {roles[role]: "number" for role in roles.keys() - LABEL_ROLES}
        kinds[outcome.target] = "text" if isinstance(outcome.classes[0], str) else "number"

        def wanted(header: Iterable[str]) -> list[str]:
            # A model with no predictor still needs a column, to count the rows.
            names = list(header)
            if offered:
                return list(dict.fromkeys([*needed, *columns_to_read(fitted.options, names)]))
            return [*needed, *({optional} & set(names) - set(needed))] or names[:1]  # type: ignore[list-item]

        with stage("Reading"):
            table = read_whole(
                data,
                options,
                columns=wanted,
                kinds=kinds | fitted.kinds,
                conventions=fitted.conventions,
            )
        tell([*table.notes, *check_units(fitted, table)])
        return with_plain_answers(table) if offered else table

    def _scorer(self, sample: Sample) -> Scorer:
        fitted = self.fitted
        changes = count_changes(fitted.design, sample, fitted.outcome.offset)
        Remarks(changes=changes, unseen=unseen_levels(fitted.design, sample, changes)).tell()
        return Scorer.of(fitted.design, fitted.outcome, sample)

    def _check_classes(self, sample: Sample) -> None:
        outcome, table = self.fitted.outcome, sample.table
        if outcome.grouped:
            return
        if (row := sample.first(outcome.found(sample.rows).is_null())) is not None:
            raise InputError(
                f'{table.where(row)}: "{outcome.target}" is "{table.frame[outcome.target][row]}", '
                f"but the model knows only {quoted(outcome.classes)}. Fix the cell."
            )
