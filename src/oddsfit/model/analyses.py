"""What can be asked of a model beyond its coefficients: tests, effects and diagnostics."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import polars as pl

from oddsfit.core.errors import InputError
from oddsfit.core.records.findings import Diagnostics, Findings
from oddsfit.model.reader import Reader
from oddsfit.tables.table import as_pandas
from oddsfit.validation.calibration import calibration_groups
from oddsfit.workflow.analyses.contrasts import Comparison, contrasts
from oddsfit.workflow.analyses.margins import margins


class Analyses(Reader):
    """Part of `Model`. `data` is the training table, which only a loaded model needs."""

    def lr_tests(self, data: Any = None, **reading: Any) -> Any:
        """A frame of term, statistic, df and p: the likelihood ratio for each term's columns."""
        known = self._known(data, reading).lr_tests
        return self._frame(known or self._training(data, reading).lr_tests())

    def margins(self, data: Any = None, **reading: Any) -> Any:
        """Average marginal effects: a frame of column, change, effect, se, z, p, ci_low, ci_high.

        A column changes through all its terms: a level against the first, 1 against 0, or else
        per unit. Beyond two classes there is an effect on each class's probability.
        """
        known = self._known(data, reading).margins
        return self._frame(known or margins(self._training(data, reading)))

    def contrast(
        self,
        column: str,
        value: Any,
        versus: Any = None,
        *,
        at: Mapping[str, Any] | None = None,
        data: Any = None,
        **reading: Any,
    ) -> Any:
        """The odds ratio for a step in a number, or between two values or levels.

        `at` gives a value to each column that interacts with this one. The interval is of the
        table's kind, but a loaded model needs `data` for a profile; the column `interval` says.

        >>> import oddsfit
        >>> doses = pl.DataFrame({"mg": [5, 5, 5, 15, 15, 15], "cured": [0, 0, 1, 0, 1, 1]})
        >>> round(oddsfit.fit(doses, "cured ~ mg").contrast("mg", 10)["odds_ratio"][0], 6)
        4.0
        """
        profiled = self.has_rows and self.fitted.estimate.limits is not None
        training = (
            self._training(data, reading) if profiled or reading or data is not None else None
        )
        comparison = Comparison(column, value, versus, at or {})
        return self._frame(contrasts(self.fitted, comparison, training))

    def diagnostics(self, data: Any = None, **reading: Any) -> Diagnostics:
        """Events per term, VIF, AUC, calibration and the most influential rows, as a record."""
        known = self._known(data, reading).diagnostics
        return known or self._training(data, reading).diagnostics()

    def influence(self, data: Any = None, **reading: Any) -> Any:
        """Each training row's leverage, pearson (residual) and cooks_distance.

        Rows are named by the pandas index, or else by a column `row`, as messages number them.
        """
        training = self._training(data, reading)
        frame = pl.DataFrame(training.influence()._asdict(), nan_to_null=True)
        rows, origin = training.sample.places, training.sample.table.origin
        if origin.pandas is not None:
            return as_pandas(frame, origin.pandas.index[rows.to_numpy()])
        return frame.insert_column(0, pl.Series("row", [origin.row_label(row) for row in rows]))

    def calibration(self, data: Any, **reading: Any) -> Any:
        """The calibration curve of any rows: by decile, size and predicted and observed rates."""
        if not self.fitted.outcome.binary or self.fitted.outcome.strata:
            raise InputError("A calibration curve needs a model of two classes and no strata.")
        groups = calibration_groups(self._predictions(data, reading))
        rates = [
            (each.size, each.expected / each.size, each.observed / each.size) for each in groups
        ]
        return self.give_back(pl.DataFrame(rates, ["size", "predicted", "observed"], orient="row"))

    def optimism(self) -> Any:
        """A frame of measure, apparent, optimism, corrected and resamples, from `bootstrap=N`."""
        if not self.fitted.findings.optimism:
            raise InputError("Optimism needs a fit with resamples, such as bootstrap=200.")
        return self._frame(self.fitted.findings.optimism)

    def _known(self, data: Any, reading: Mapping[str, Any]) -> Findings:
        """What the fit found. A table that is given is always read, so a wrong one is refused."""
        return self.fitted.findings if data is None and not reading else Findings()

    def _frame(self, records: Sequence[Any]) -> Any:
        frame = pl.DataFrame(list(msgspec.to_builtins(records)), infer_schema_length=None)
        if "class" in frame.columns and (self.fitted.outcome.binary or not frame["class"].count()):
            frame = frame.drop("class")
        return self.give_back(frame.cast({pl.Null: pl.Float64}))
