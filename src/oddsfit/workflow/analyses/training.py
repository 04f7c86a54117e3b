"""A fitted model beside its training rows, and the checks and tests that need both."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsfit.core.errors import InputError
from oddsfit.core.progress import stage
from oddsfit.core.records.findings import Diagnostics, Inflation, Influential, TermTest, finite
from oddsfit.inference.covariance import invert
from oddsfit.inference.influence import Influence, inflation, influence
from oddsfit.inference.maximum import Maximum
from oddsfit.inference.profile import Profile
from oddsfit.losses.conditional import ConditionalLoss
from oddsfit.losses.identified import BaselineLoss, Identified
from oddsfit.losses.ordinal import OrdinalLoss
from oddsfit.solvers import Problem
from oddsfit.solvers.firth import FirthLoss
from oddsfit.tables.sample import Sample
from oddsfit.validation.calibration import calibration_groups, hosmer_lemeshow
from oddsfit.validation.metrics import Predictions
from oddsfit.workflow.fitted import Fitted
from oddsfit.workflow.fitting.setup import MAX_INFERENCE_TERMS
from oddsfit.workflow.scoring.scorer import Scorer, assess

INFLUENTIAL = 3  # Rows to name: a start, with `Model.influence` for the rest.


@dataclass(frozen=True)
class Training:
    """Each part is built when it is first needed."""

    fitted: Fitted
    sample: Sample

    @cached_property
    def scorer(self) -> Scorer:
        """The rows, replayed."""
        return Scorer.of(self.fitted.design, self.fitted.outcome, self.sample)

    @cached_property
    def problem(self) -> Problem:
        """The unpenalised problem."""
        likelihood = self.fitted.outcome.likelihood(self.sample.rows)
        return Problem(self.scorer.matrix, likelihood, intercept=self.fitted.design.intercept)

    @cached_property
    def predictions(self) -> Predictions:
        """Of the rows that were fitted."""
        return self.scorer.predictions(self.fitted.estimate.coef)

    @cached_property
    def maximum(self) -> Maximum:
        """The likelihood, at the estimate."""
        problem, outcome, estimate = self.problem, self.fitted.outcome, self.fitted.estimate
        loss: Identified
        if outcome.strata:
            strata = self.sample.numbered(outcome.strata)
            loss = ConditionalLoss(problem.matrix, problem.likelihood.y, strata)
        elif outcome.ordered:
            loss = OrdinalLoss(problem.matrix, problem.likelihood)
        else:
            kind = FirthLoss if estimate.method == "firth" else BaselineLoss
            loss = kind(problem.matrix, problem.likelihood, problem.intercept)
        return Maximum(loss, loss.parameters(estimate.coef), estimate.loglik)

    def check(self) -> None:
        """Refuse rows other than those that were fitted."""
        estimate, likelihood = self.fitted.estimate, self.problem.likelihood
        if self.sample.height == self.fitted.account.rows_used:
            mean = self.problem.matrix.moments(likelihood.weight).mean
            same = np.abs(mean - estimate.mean) <= 1e-9 * (estimate.sd + np.abs(mean))
            loglik = -self.predictions.log_loss() * self.predictions.weights.sum()
            loglik += self.fitted.outcome.log_constant(likelihood)
            if same.all() and (
                self.fitted.outcome.strata or np.isclose(loglik, estimate.loglik, 1e-4, 1e-4)
            ):
                return
        raise InputError(
            f"{self.sample.table.name} does not have the rows that the model was fitted to. "
            "Give the training table, as it was."
        )

    def lr_tests(self) -> tuple[TermTest, ...]:
        """For each term, the test of leaving out its own columns."""
        self.fitted.require_likelihood("Likelihood-ratio tests")
        profile, terms = Profile(self.maximum), self.fitted.design.terms
        coef, tests = self.fitted.estimate.coef, []
        rows = np.eye(coef.size).reshape(*coef.shape, -1)[: self.fitted.outcome.slope_sets]
        with stage("Testing terms", len(terms)) as advance:
            for term in terms:
                test = profile.test(rows[:, 1 + np.array(term.columns)].reshape(-1, coef.size))
                tests.append(TermTest(term.name, finite(test.statistic), test.df, finite(test.p)))
                advance()
        return tuple(tests)

    def influence(self) -> Influence:
        """Each row's leverage, Pearson residual and Cook's distance."""
        if not self._has_influence:
            raise InputError(
                "Leverage and Cook's distance need a model of two classes that has standard "
                "errors and no strata."
            )
        counts = self.problem.likelihood.weight if self.fitted.options.weights else None
        return influence(self.maximum, 1.0 if counts is None else counts)

    def diagnostics(self) -> Diagnostics:
        """Those that hold for this kind of model."""
        fitted, totals = self.fitted, self.problem.likelihood.class_totals()
        if fitted.options.sampling_weights:
            totals = self.problem.likelihood.reweighted(None).class_totals()
        events = float(totals.min() / fitted.design.width) if fitted.design.width else None
        if not fitted.outcome.binary or fitted.outcome.strata:
            return Diagnostics(events, self._inflation())
        metrics = assess(self.predictions, fitted.outcome, fitted.options, fitted.threshold)
        groups = calibration_groups(self.predictions)
        tested = fitted.estimate.covariance is not None and fitted.options.independent
        return Diagnostics(
            events,
            self._inflation(),
            metrics.auc,
            metrics.auc_low,
            metrics.auc_high,
            metrics.brier,
            groups,
            hosmer_lemeshow(groups) if tested else None,
            self._influential() if self._has_influence else (),
        )

    @property
    def _has_influence(self) -> bool:
        outcome = self.fitted.outcome
        return outcome.binary and not outcome.strata and self.fitted.estimate.covariance is not None

    def _influential(self) -> tuple[Influential, ...]:
        leverage, _, cooks = self.influence()
        rows, label = self.sample.places, self.sample.table.origin.row_label
        return tuple(
            Influential(str(label(rows[int(at)])), float(leverage[at]), float(cooks[at]))
            for at in np.argsort(-cooks, kind="stable")[:INFLUENTIAL]
            if np.isfinite(cooks[at])
        )

    def _inflation(self) -> tuple[Inflation, ...]:
        """With two classes rows count by their curvature, as in R's car; with more, evenly."""
        design, likelihood = self.fitted.design, self.problem.likelihood
        if not 0 < design.width <= MAX_INFERENCE_TERMS:
            return ()
        if self.fitted.outcome.strata:
            covariance = self.maximum.inverse
        else:
            weights = likelihood.weights
            if self.fitted.outcome.binary:
                weights = weights * self.scorer.probabilities(self.fitted.estimate.coef).prod(
                    axis=1
                )
            covariance = invert(self.problem.matrix.centred().gram(weights))[1:, 1:]
        if not np.isfinite(covariance).all():
            return ()
        factors = inflation(covariance, [np.array(term.columns) for term in design.terms])
        return tuple(
            Inflation(term.name, factor, len(term.columns), factor ** (0.5 / len(term.columns)))
            for term, factor in zip(design.terms, factors.tolist(), strict=True)
        )
