"""A fitted model: what users read, score with, save and export."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

import msgspec
import polars as pl

from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions
from oddsfit.core.progress import stage
from oddsfit.core.results import Method, Metrics
from oddsfit.core.words import plural, printable, quoted
from oddsfit.model.file import write_model
from oddsfit.model.names import probability_names, unused_name
from oddsfit.present.summary import left_out, summary_text
from oddsfit.solvers import Problem
from oddsfit.tables.changes import describe_changes
from oddsfit.tables.reading import Kind, ReadOptions, read_table
from oddsfit.tables.sample import Sample
from oddsfit.tables.table import Table, as_pandas
from oddsfit.validation.metrics import decide, measure
from oddsfit.workflow.coefficients import coefficient_table
from oddsfit.workflow.fitted import Fitted
from oddsfit.workflow.plan import check_weights, usable_rows
from oddsfit.workflow.reasons import main_reasons
from oddsfit.workflow.scoring import Scorer
from oddsfit.workflow.splits import Splitter

READ_OPTIONS = tuple(each.name for each in fields(ReadOptions))

# With no handler set up, Python prints these notes on standard error.
_log = logging.getLogger("oddsfit")


class Model:
    """What `oddsfit.fit` and `oddsfit.load` return. It keeps no row of the training table.

    Methods that take `data` take a path or a frame, and the options for reading it (`sheet`,
    `encoding`, `na`, ...). What they fill or leave out is counted on the `oddsfit` logger.

    Attributes:
        fitted: Everything that was learned, as the plain record that the model file holds.
    """

    def __init__(self, fitted: Fitted, pandas: bool = False) -> None:
        self.fitted, self._pandas = fitted, pandas

    @property
    def n(self) -> int:
        """The rows fitted; with counts as weights, their sum."""
        return self.fitted.account.n

    @property
    def classes(self) -> list[Any]:
        """The target's classes, the baseline first."""
        return self.fitted.outcome.labels.to_list()

    @property
    def positive_class(self) -> Any:
        """The event; None beyond two classes."""
        return self.classes[1] if self.fitted.outcome.binary else None

    @property
    def method(self) -> Method:
        """How it was fitted: "mle", "firth", "penalized" or "gradient"."""
        return self.fitted.estimate.method

    @property
    def loglik(self) -> float:
        """The log-likelihood of the training rows."""
        return self.fitted.estimate.loglik

    @property
    def aic(self) -> float | None:
        """Akaike's criterion; None with a penalty, descent or sampling weights."""
        return self.fitted.aic

    @property
    def bic(self) -> float | None:
        """Schwarz's criterion; None where AIC is."""
        return self.fitted.bic

    @property
    def threshold(self) -> float | None:
        """The least probability that predicts the event; None beyond two classes."""
        return self.fitted.threshold

    @property
    def notes(self) -> list[str]:
        """What was left out, changed or chosen, and what to be careful of."""
        return [*left_out(self.fitted.account), *self.fitted.notes]

    def __repr__(self) -> str:
        return self.summary()

    def summary(self, notes: bool = True) -> str:
        """The rows used, the coefficient table, the measures of fit and the notes, as text."""
        return summary_text(self.fitted, coefficient_table(self.fitted), notes)

    def coefficients(self) -> Any:
        """A frame of term, coef, se, z, p, ci_low, ci_high, odds_ratio, or_low and or_high."""
        table = coefficient_table(self.fitted)
        return as_pandas(table) if self._pandas else table

    def to_dict(self) -> dict[str, Any]:
        """What `oddsfit fit --json` prints."""
        fitted, binary = self.fitted, self.fitted.outcome.binary
        checks = {"cross_validation": fitted.cross_validation, "test": fitted.test}
        return {
            "n": self.n,
            "n_dropped": fitted.account.rows_with_gaps + fitted.account.rows_without_weight,
            "target": fitted.outcome.target,
            **({"positive_class": self.positive_class} if binary else {"classes": self.classes}),
            "method": self.method,
            "converged": fitted.estimate.converged,
            "strength": fitted.estimate.strength,
            "threshold": self.threshold,
            "loglik": self.loglik,
            "null_loglik": fitted.estimate.null_loglik,
            "aic": self.aic,
            "bic": self.bic,
            "coefficients": coefficient_table(fitted).to_dicts(),
            **{name: each.to_dict() for name, each in checks.items() if each},
            "notes": self.notes,
        }

    def predict(
        self,
        data: Any,
        *,
        explain: bool = False,
        threshold: float | None = None,
        keep_input: bool = False,
        **reading: Any,
    ) -> Any:
        """`probability` (or one for each class) and `prediction`, for every row, in order.

        Args:
            explain: Add each row's main reasons.
            threshold: A cut-off in place of the model's.
            keep_input: Put the input's columns first. A name that they use is numbered.
        """
        fitted, threshold = self.fitted, self._threshold(threshold)
        table = self._read(data, reading)
        with stage("Scoring"):
            scorer = self._scorer(Sample.of(table))
            chances = scorer.probabilities(fitted.estimate.coef)
            predicted, names = decide(chances, threshold), probability_names(fitted.outcome)
            result = pl.DataFrame(
                dict(zip(names, chances.T[-len(names) :], strict=True))
                | {"prediction": fitted.outcome.labels.gather(predicted)}
            )
            if explain:
                result = result.hstack(main_reasons(fitted, scorer, predicted))
        if keep_input:
            original = table.original()
            result = original.hstack(
                result.rename(lambda name: unused_name(name, original.columns))
            )
        return table.give_back(result, same_rows=True)

    def evaluate(self, data: Any, *, threshold: float | None = None, **reading: Any) -> Metrics:
        """Accuracy, the confusion matrix, precision, recall, F1, AUC, log-loss and Brier score.

        Rows with no target are left out. The model's column of weights is used if it is there.
        """
        outcome, threshold = self.fitted.outcome, self._threshold(threshold)
        table = self._read(data, reading, [outcome.target], optional=outcome.weights)
        sample = Sample.of(table).filter(pl.col(outcome.target).is_not_null())
        if outcome.weights in table.frame.columns:
            check_weights(sample, str(outcome.weights), self.fitted.options.weights is not None)
            sample = sample.filter(pl.col(str(outcome.weights)) > 0)
        elif outcome.weights:
            _tell([f'There is no column "{outcome.weights}", so every row counts once.'])
            outcome = msgspec.structs.replace(outcome, weights=None)
        if not sample.height:
            raise InputError(f'{table.name} has no row with a value of "{outcome.target}".')
        if skipped := table.frame.height - sample.height:
            _tell([f"Left out {plural(skipped, 'row')} with no target or no weight."])
        self._check_classes(sample)
        scorer = replace(self._scorer(sample), outcome=outcome)
        return measure(scorer.predictions(self.fitted.estimate.coef), self.classes, threshold)

    def rebuild(self, data: Any, **reading: Any) -> tuple[Sample, Problem]:
        """The training rows of `data`, and the unpenalised problem that the steps make of them."""
        fitted = self.fitted
        sample, _ = usable_rows(
            self._read(data, reading, fitted.complete), fitted.complete, fitted.options
        )
        self._check_classes(sample)
        if share := fitted.options.test_size:
            sample, _ = Splitter(sample, fitted.outcome, fitted.options).test(share)
        matrix = fitted.design.matrix(sample.rows, sample.height)
        likelihood = fitted.outcome.likelihood(sample.rows)
        return sample, Problem(matrix, likelihood, intercept=fitted.design.intercept)

    def to_sql(self, dialect: str, table: str = "data") -> str:
        """One SELECT that adds `probability` to the columns of `table`, with every step in it."""
        from oddsfit.model.sql import to_sql

        return to_sql(self.fitted, dialect, table)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, for `oddsfit.load`."""
        write_model(self.fitted, path)

    def _threshold(self, given: float | None) -> float | None:
        if given is not None and not self.fitted.outcome.binary:
            raise InputError("--threshold needs a model of two classes.")
        return FitOptions.given({"threshold": given}).threshold or self.threshold

    def _read(
        self,
        data: Any,
        reading: Mapping[str, Any],
        also: Iterable[str] = (),
        optional: str | None = None,
    ) -> Table:
        """The columns that scoring needs, and `also`, typed as they were in training."""
        fitted, outcome = self.fitted, self.fitted.outcome
        for name in reading.keys() - READ_OPTIONS:
            raise InputError(
                f"There is no option {name} here. Those for reading are {', '.join(READ_OPTIONS)}."
            )
        options = ReadOptions(**reading)
        needed = list(dict.fromkeys([*fitted.kinds, *also]))
        kinds: dict[str, Kind] = dict.fromkeys(fitted.options.roles.values(), "number")
        kinds[outcome.target] = "text" if isinstance(outcome.classes[0], str) else "number"

        def wanted(header: Iterable[str]) -> list[str]:
            # A model with no predictor still needs a column, to count the rows.
            names = list(header)
            return [*needed, *({optional} & set(names) - set(needed))] or names[:1]  # type: ignore[list-item]

        with stage("Reading"):
            table = read_table(
                data,
                options,
                columns=wanted,
                kinds=kinds | fitted.kinds,
                conventions=fitted.conventions,
            )
        _tell(table.notes)
        return table

    def _scorer(self, sample: Sample) -> Scorer:
        fitted = self.fitted
        _tell(describe_changes(fitted.design, sample.rows, fitted.outcome.offset))
        return Scorer.of(fitted.design, fitted.outcome, sample)

    def _check_classes(self, sample: Sample) -> None:
        outcome, table = self.fitted.outcome, sample.table
        if (row := sample.first(outcome.found(sample.rows).is_null())) is not None:
            raise InputError(
                f'{table.where(row)}: "{outcome.target}" is "{table.frame[outcome.target][row]}", '
                f"but the model knows only {quoted(outcome.classes)}. Fix the cell."
            )


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        _log.warning("Note: %s", printable(note))
