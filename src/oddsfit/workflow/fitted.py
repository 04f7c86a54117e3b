"""Everything that a fit leaves behind, as one plain record."""

import math

import numpy as np
from msgspec.structs import replace

from oddsfit.core.errors import InputError
from oddsfit.core.options import FitOptions
from oddsfit.core.records.findings import Findings
from oddsfit.core.records.results import Account, Estimate, Metrics, Record
from oddsfit.tables.reading import Conventions, Kind
from oddsfit.tables.steps.design import Design
from oddsfit.tables.steps.outcome import Outcome
from oddsfit.tables.steps.variables import Category

LARGEST = 1e154  # The square of more overflows, so no fit reaches it.


class Fitted(Record, frozen=True, kw_only=True, eq=False):
    """A fitted model. It holds no row of the table.

    Attributes:
        options: As they were applied: with the penalty, if that was chosen by default.
        conventions: How the training file was read, to read new ones alike.
        complete: The columns in which a gap left a training row out.
        threshold: The least probability that predicts the event; None beyond two classes.
    """

    outcome: Outcome
    threshold: float | None
    account: Account
    notes: tuple[str, ...]
    options: FitOptions
    conventions: Conventions
    complete: tuple[str, ...]
    design: Design
    estimate: Estimate
    test: Metrics | None = None
    cross_validation: Metrics | None = None
    findings: Findings = Findings()

    @property
    def kinds(self) -> dict[str, Kind]:
        """The columns that scoring needs, and how to read each."""
        offset = [self.outcome.offset] if self.outcome.offset else []
        return {
            each.name: ("text" if each.is_text else "number")
            if isinstance(each, Category)
            else ("date" if each.date else "number")
            for each in [*self.design.variables, *offset]
        }

    @property
    def aic(self) -> float | None:
        """Akaike's criterion, where it applies."""
        return self._criterion(2.0)

    @property
    def bic(self) -> float | None:
        """Schwarz's criterion, where it applies."""
        return self._criterion(math.log(self.account.n))

    def _criterion(self, price: float) -> float | None:
        parameters = self.estimate.parameters
        return None if parameters is None else price * parameters - 2 * self.estimate.loglik

    def without_rows(self) -> "Fitted":
        """As it is handed on: without the influential rows, which only a live model names."""
        if not (found := self.findings.diagnostics):
            return self
        findings = replace(self.findings, diagnostics=replace(found, influential=()))
        return replace(self, findings=findings)

    def require_likelihood(self, purpose: str) -> None:
        """Refuse unless ratios of this model's likelihood are valid tests."""
        if self.estimate.covariance is None:
            raise InputError(f"{purpose} need a model that has p-values. See this one's notes.")
        if self.options.sandwich:
            raise InputError(
                f"{purpose} trust the likelihood, which --robust, --cluster and "
                "--sampling-weights do not. Use the coefficients' own tests."
            )

    def check(self) -> None:
        """Raise ValueError unless the parts fit together: for a record read from a file."""
        self.design.check()
        estimate, width = self.estimate, self.design.width
        rows = self.outcome.slope_sets * (width + self.design.intercept)
        rows += (len(self.outcome.classes) - 2) * self.outcome.ordered
        shapes = [
            (estimate.limits, (rows, 2)),
            (estimate.p, (rows,)),
            (estimate.coef, (len(self.outcome.classes) - 1, 1 + width)),
            (estimate.mean, (width,)),
            (estimate.sd, (width,)),
            (estimate.covariance, (estimate.coef.size,) * 2),
        ]
        for array, shape in shapes:
            if array is not None and (array.shape != shape or not np.isfinite(array).all()):
                raise ValueError("the estimate does not match the terms")
        if estimate.covariance is not None and (estimate.covariance.diagonal() < 0).any():
            raise ValueError("a variance is negative")
        if np.abs(estimate.coef).max() > LARGEST or (estimate.sd > LARGEST).any():
            raise ValueError("the estimate is too large")
        self._check_roles()
        for each in (self.test, self.cross_validation, self.findings.diagnostics):
            if each and each.auc_low is not None and None in (each.auc, each.auc_high):
                raise ValueError("an interval lacks a part")
        for each in filter(None, (self.test, self.cross_validation)):
            if (each.calibration_slope is None) != (each.calibration_intercept is None):
                raise ValueError("a calibration line lacks a part")
        if (found := self.findings.diagnostics) and (found.auc is None) != (found.brier is None):
            raise ValueError("the diagnostics lack a part")
        steps = np.diff(estimate.coef, axis=0)
        if self.outcome.ordered and (steps[:, 1:].any() or (steps[:, 0] >= 0).any()):
            raise ValueError("ordered classes need rising thresholds and one set of slopes")
        if (self.threshold is not None) != self.outcome.binary or self.account.n < 2:
            raise ValueError("the threshold or the number of rows does not match the classes")

    def _check_roles(self) -> None:
        outcome, options = self.outcome, self.options
        weights = options.weight_column
        asked = (weights, options.offset, options.strata, options.trials is not None)
        offset = outcome.offset.name if outcome.offset else None
        if asked != (outcome.weights, offset, outcome.strata, outcome.grouped):
            raise ValueError("the outcome does not match the options")
        if outcome.target in self.kinds or not 0 < outcome.weight_scale < LARGEST:
            raise ValueError("the outcome is inconsistent")
