"""A fitted model: what users read, score with, save and export."""

import os
from typing import TYPE_CHECKING, Any, NoReturn

import msgspec
import polars as pl

from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions
from oddsfit.core.progress import stage
from oddsfit.core.records.results import Method, Metrics
from oddsfit.large.files import Resources, may_be_large
from oddsfit.model.analyses import Analyses
from oddsfit.model.file import write_model
from oddsfit.model.names import probability_names, unused_name
from oddsfit.model.remarks import tell
from oddsfit.present.suffixes import suffix_of
from oddsfit.present.summary import left_out, summary_text
from oddsfit.tables.labels import fold
from oddsfit.tables.reading.numbers import with_points
from oddsfit.tables.reading.options import MONTHS
from oddsfit.tables.sample import Sample
from oddsfit.validation.metrics import decide
from oddsfit.workflow.coefficients import coefficient_table
from oddsfit.workflow.scoring.reasons import main_reasons
from oddsfit.workflow.scoring.scorer import assess


class Model(Analyses):
    """What `oddsfit.fit` and `oddsfit.load` return. Its file and its pickle hold no training row.

    Methods that take `data` take a path or a frame, and the options for reading it (`sheet`,
    `encoding`, `na`, ...). What they fill or leave out is counted on the `oddsfit` logger.
    `predict` and `evaluate` also take `memory` and `scheduler`, and work in partitions if need be.

    Attributes:
        fitted: Everything that was learned, as the plain record that the model file holds.
    """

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

    if not TYPE_CHECKING:  # Or a type checker would allow any attribute.

        def __getattr__(self, name: str) -> NoReturn:
            hint = " Use predict, which gives probabilities too." * (name == "predict_proba")
            raise AttributeError(f"A Model has no {name}.{hint}", name=name, obj=self)

    def summary(self, notes: bool = True) -> str:
        """The rows used, the coefficient table, the measures of fit and the notes, as text."""
        return summary_text(self.fitted, coefficient_table(self.fitted), notes)

    def coefficients(self) -> Any:
        """A frame of term, coef, se, z, p, ci_low, ci_high, odds_ratio, or_low and or_high."""
        return self.give_back(coefficient_table(self.fitted))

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
            "r2_mcfadden": fitted.estimate.r2_mcfadden,
            "r2_nagelkerke": fitted.estimate.r2_nagelkerke,
            "coefficients": coefficient_table(fitted).to_dicts(),
            **{name: each.to_dict() for name, each in checks.items() if each},
            **msgspec.to_builtins(fitted.findings),
            "notes": self.notes,
        }

    def predict(
        self,
        data: Any,
        *,
        explain: bool = False,
        threshold: float | None = None,
        interval: bool = False,
        level: float | None = None,
        keep_input: bool = False,
        **reading: Any,
    ) -> Any:
        """`probability` (or one for each class) and `prediction`, for every row, in order.

        Args:
            explain: Add each row's main reasons.
            threshold: A cut-off in place of the model's.
            interval: Add each probability's confidence limits, as `_low` and `_high`.
            level: Theirs, in place of the model's.
            keep_input: Put the input's columns first. A name that they use is numbered.
        """
        fitted, threshold = self.fitted, self._threshold(threshold)
        if level is not None and not interval:
            raise InputError("--level needs --interval.")
        level = fitted.options.level if level is None else FitOptions.given({"level": level}).level
        if may_be_large(data, resources := Resources.popped(reading)):
            from oddsfit.model.partitioned import joined, predictions_if_large

            asked = {"explain": explain, "threshold": threshold, "keep_input": keep_input}
            asked |= {"interval": interval, "level": level if interval else None}
            if parts := predictions_if_large(self, data, asked, reading, resources):
                return joined(parts)
        table = self._read(data, reading)
        if strata := fitted.outcome.strata:
            tell([f'A probability is that of being the event of its "{strata}", if that has one.'])
        with stage("Scoring"):
            scorer = self._scorer(Sample.of(table))
            chances = scorer.probabilities(fitted.estimate.coef)
            predicted, names = decide(chances, threshold), probability_names(fitted.outcome)
            result = pl.DataFrame(
                dict(zip(names, chances.T[-len(names) :], strict=True))
                | {"prediction": fitted.outcome.labels.gather(predicted)}
            )
            if interval:
                low, high = (
                    end.T[-len(names) :] for end in scorer.interval(fitted.estimate, level)
                )
                for name, *ends in zip(names, low, high, strict=True):
                    for side, values in zip(("low", "high"), ends, strict=True):
                        label = unused_name(f"{name}_{side}", result.columns)
                        result = result.with_columns(pl.Series(label, values))
            if explain:
                result = result.hstack(main_reasons(fitted, scorer, predicted))
        if keep_input:
            original = table.original()
            is_frame = table.origin.pandas is not None or isinstance(data, pl.DataFrame)
            if table.conventions.decimal == "," and not is_frame:  # The probabilities have points.
                labels = {fold(name) for name, kind in table.kinds.items() if kind == "text"}
                original = original.with_columns(
                    with_points(column) for column in original if fold(column.name) not in labels
                )
            result = original.hstack(
                result.rename(lambda name: unused_name(name, original.columns))
            )
        return table.give_back(result, same_rows=True)

    def evaluate(self, data: Any, *, threshold: float | None = None, **reading: Any) -> Metrics:
        """The confusion matrix and its rates, AUC, log-loss, Brier score and calibration line.

        Rows with no target are left out. The model's column of weights is used if it is there.
        """
        fitted, threshold = self.fitted, self._threshold(threshold)
        if may_be_large(data, resources := Resources.popped(reading)):
            from oddsfit.model.partitioned import metrics_if_large

            if metrics := metrics_if_large(self, data, threshold, reading, resources):
                return metrics
        return assess(self._predictions(data, reading), fitted.outcome, fitted.options, threshold)

    def to_sql(self, dialect: str, table: str = "data") -> str:
        """One SELECT that adds `probability` to the columns of `table`, with every step in it."""
        from oddsfit.model.sql.query import to_sql

        query = to_sql(self.fitted, dialect, table)
        needs = {
            "%": "in percent. The query needs fractions there: 0.12 for 12%.",
            MONTHS: "as months. The query needs dates there: 2021-02-01 for 2021-02.",
        }
        tell(
            f'"{name}" was written {needs[unit]}'
            for name, unit in self.fitted.conventions.units
            if unit in needs and name in self.fitted.kinds
        )
        return query

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, for `oddsfit.load`."""
        suffix_of(path, "save")
        write_model(self.fitted, path)

    def report(self, path: str | os.PathLike[str], data: Any = None, **reading: Any) -> None:
        """Write one HTML page that explains the model. A loaded one needs its training `data`."""
        from oddsfit.present.report import write_report

        write_report(self._training(data, reading), path)

    def save_coefficients(self, path: str | os.PathLike[str]) -> None:
        """Write the coefficient table as CSV, Markdown or LaTeX: to a .csv, .md or .tex file."""
        from oddsfit.present.export import write_coefficients

        write_coefficients(coefficient_table(self.fitted), self.fitted.options.level, path)

    def _threshold(self, given: float | None) -> float | None:
        if given is not None and not self.fitted.outcome.binary:
            raise InputError("--threshold needs a model of two classes.")
        return FitOptions.given({"threshold": given}).threshold or self.threshold
