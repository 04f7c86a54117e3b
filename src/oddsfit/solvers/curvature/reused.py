"""Curvature that is built now and then, and reused for as long as that is cheaper."""

import math
from abc import abstractmethod

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.losses import Hessian, Loss, RowLoss
from oddsfit.matrices import costs
from oddsfit.solvers.curvature.brake import Brake
from oddsfit.solvers.curvature.models import Model, SmoothModel, hessian_model, kronecker_inverse
from oddsfit.solvers.curvature.steps import Curvature, Point, Step
from oddsfit.solvers.factor import SMALL_PIVOT
from oddsfit.solvers.problem import Accuracy
from oddsfit.solvers.terms import Terms

# A row's curvature changes by a factor of at most exp(drift). Below this it is as good as new.
_FRESH = 0.3
# The bound for the one worst row overstates the rest; past this factor it is not followed.
_MOST_STALENESS = math.log(100)
# But a fit that has outrun so many Hessians is held by its few worst rows, and the bound is true.
_MANY_BUILDS, _WHOLLY_STALE = 20, math.log(1e12)
# A sample of m rows cuts the gap by about m / p each pass. Fewer rows a column is false economy.
_ROWS_A_COLUMN = 16
# A sampled Hessian may cost this part of a pass even so.
_BUDGET = 0.5
# Single precision leaves errors near 1e-7 of the diagonal, which a pivot must stand well clear of.
_ROUGH_PIVOT = 1e-4
# Single precision is no faster for fewer columns than this.
_ROUGH_COLUMNS = 40
# A Kronecker product's error has no bound, so this is a margin and not a proof. The steps that a
# fit takes grow as the root of that error, so past so many the margin grows as their square.
_KRONECKER_DOUBT, _KRONECKER_STEPS = 30.0, 12


class Reused(Curvature):
    """Rents before it buys: a model is rebuilt once its steps have cost as much as a new one."""

    _fresh = _FRESH

    def __init__(self) -> None:
        self._model: Model | None = None
        self._terms: Terms | None = None
        self._coef: Floats | None = None
        self._doubt = 1.0
        self._age = 0  # passes since it was built
        self._staleness = 0.0  # drift since it was built
        self._builds = 0  # for the present penalty
        self._last_gain = math.inf
        self._brake = Brake()

    def step(self, point: Point, terms: Terms, goal: float) -> Step:
        if point.coef is not self._coef:
            self._coef = point.coef
            self._age += 1
            self._staleness += point.drift if point.length == 1 else _MOST_STALENESS
        if terms is not self._terms:
            self._builds = 0
        if self._model is None or (self._price == 0 and self._staleness > self._fresh):
            self._rebuild(terms)
        elif self._terms is not None and terms is not self._terms:
            self._last_gain = math.inf
            if terms.smooth or self._terms.smooth or not np.array_equal(terms.l2, self._terms.l2):
                self._model = self._remodel(terms)
        step = self._propose(point, terms, goal)
        if (
            step.remaining > goal
            and self._age >= max(self._price, 1)
            and self._too_slow(step, goal)
        ):
            self._blame(point, step.gain)
            self._rebuild(terms)
            step = self._propose(point, terms, goal)
        self._terms, self._last_gain = terms, step.gain
        return step

    def _rebuild(self, terms: Terms) -> None:
        self.iterations += not self._brake.strength  # A damped step is not one of Newton's.
        self._age, self._staleness, self._builds = 0, 0.0, self._builds + 1
        self._look()
        self._model = self._remodel(terms)

    def _propose(self, point: Point, terms: Terms, goal: float) -> Step:
        assert self._model is not None
        direction, gain, promised, _, box, _ = self._model.step(point, terms, goal)
        most = _MOST_STALENESS if self._builds <= _MANY_BUILDS else _WHOLLY_STALE
        doubt = self._doubt * math.exp(min(self._staleness, most))
        remaining = promised * doubt
        if self._doubt == 1 and point.length == 1 and remaining <= Accuracy.gap * point.loss:
            # An exact Hessian errs only by the drift since it was built, and along this step.
            remaining *= min(math.expm1(min(self._staleness + point.drift, 1)) ** 2, 1)
        return Step(direction, gain, remaining, doubt, box, costly=self._price == 0)

    def _too_slow(self, step: Step, goal: float) -> bool:
        """Whether, at the last step's rate, the goal is further off than a new model's price."""
        rate = step.gain / self._last_gain if self._last_gain > 0 else 1.0
        return rate >= 1 or step.remaining * rate ** (self._price + 1) > goal

    @property
    @abstractmethod
    def _price(self) -> float:
        """What a new model costs, in steps."""

    @abstractmethod
    def _look(self) -> None:
        """Take the curvature where the loss was last evaluated."""

    @abstractmethod
    def _remodel(self, terms: Terms) -> Model:
        """A model from the curvature in hand."""

    def _blame(self, point: Point, gain: float) -> None:
        """Progress has been slow, and a new model is about to be built."""


def _first_share(loss: RowLoss) -> float:
    """The share of the rows from which to estimate curvature."""
    affordable = _BUDGET * loss.pass_seconds / loss.hessian_seconds(1, rough=True)
    share = max(_ROWS_A_COLUMN * loss.shape[1] / loss.rows, affordable)
    worthwhile = share < 0.5 and loss.hessian_seconds(1, rough=False) > 8 * costs.CALL
    return share if worthwhile and not loss.has_rare_columns else 1.0


def hessian_price(loss: RowLoss, share: float | None = None, rough: bool = True) -> float:
    """The cost in passes of building and factorising a Hessian."""
    size = math.prod(loss.shape)
    seconds = loss.hessian_seconds(_first_share(loss) if share is None else share, rough)
    return (seconds + size**3 / 6 * costs.FACTOR + size**2 * costs.SCORE) / loss.pass_seconds


def kronecker_price(loss: RowLoss) -> float:
    """The cost in passes of building and diagonalising a Kronecker product."""
    seconds = loss.gram_seconds(_first_share(loss), False) + loss.shape[1] ** 3 * costs.EIGEN
    return 2 + seconds / loss.pass_seconds


class Explicit(Reused):
    """The Hessian as a matrix: from a sample of the rows, and from more if progress is slow."""

    def __init__(self, loss: Loss, smooth: bool) -> None:
        super().__init__()
        self._loss, self._smooth = loss, smooth
        self._hessian: Hessian
        self._cost = 0.0
        self._share, self._rough = 1.0, False
        if loss.fused:
            self._fresh = 0.0
        elif isinstance(loss, RowLoss):
            large = loss.hessian_seconds(1, False) > 40 * costs.CALL
            self._resize(_first_share(loss), smooth and large and loss.shape[1] > _ROUGH_COLUMNS)

    def step(self, point: Point, terms: Terms, goal: float) -> Step:
        if point.coef is not self._coef and self._brake.adjust(point.length):
            self._resize(1, rough=False)
            self._model = None
        step = super().step(point, terms, goal)
        if self._brake.strength and step.gain <= goal:
            self._brake.strength, self._model = 0.0, None
            step = super().step(point, terms, goal)
        self._brake.last_step = step
        return step._replace(remaining=math.inf) if self._brake.strength else step

    def sharpen(self) -> bool:
        if self._age == 0 and self._doubt == 1:
            return False
        self._resize(1, rough=False)
        self._model = None
        return True

    def _resize(self, share: float, rough: bool) -> None:
        self._share, self._rough = share if share < 0.5 else 1.0, rough
        if isinstance(self._loss, RowLoss) and not self._loss.fused:
            seconds = hessian_price(self._loss, self._share, rough) * self._loss.pass_seconds
            solving = math.prod(self._loss.shape) ** 2 * costs.GATHERED_ENTRY
            step = self._loss.pass_seconds + (
                solving if self._smooth else 6 * solving + 3 * costs.CALL
            )
            self._cost = seconds / step if seconds > 4 * costs.CALL or self._share < 1 else 0.0

    @property
    def _price(self) -> float:
        return self._cost

    def _look(self) -> None:
        self._hessian = self._loss.hessian(self._share, self._rough)
        self._doubt = self._hessian.doubt * (1.1 if self._rough else 1)

    def _remodel(self, terms: Terms) -> Model:
        while True:
            least_pivot = _ROUGH_PIVOT if self._rough else SMALL_PIVOT if self._share < 1 else None
            if model := hessian_model(self._brake.apply(self._hessian.matrix), terms, least_pivot):
                return model
            self._resize(self._share if self._rough else 1, rough=False)
            self._age, self._staleness = 0, 0.0
            self._look()

    def _blame(self, point: Point, gain: float) -> None:
        """Far from the optimum any Hessian is soon out of date. Near it, blame the sample."""
        if self._staleness < _FRESH or point.length < 1:
            self._resize(4 * self._share, self._rough and self._share < 1)
        elif gain < 1e-3 * point.loss:
            self._resize(2 * self._share, self._rough)


class Kronecker(Reused):
    """For many classes: as if every row had the same covariance between classes (Böhning, 1992)."""

    def __init__(self, loss: RowLoss) -> None:
        super().__init__()
        self._loss = loss
        self._doubt = _KRONECKER_DOUBT
        self._factors: tuple[Floats, Floats]
        self._steps = 0  # on the present penalty

    def step(self, point: Point, terms: Terms, goal: float) -> Step:
        self._steps = self._steps + 1 if terms is self._terms else 0
        self._doubt = max(self._doubt, _KRONECKER_DOUBT * (self._steps / _KRONECKER_STEPS) ** 2)
        return super().step(point, terms, goal)

    def sharpen(self) -> bool:
        self._model = None
        return self._age > 0

    @property
    def _price(self) -> float:
        # Starting again also throws away what L-BFGS has learned, which grows in worth.
        return kronecker_price(self._loss) * 2.0**self.iterations

    def _look(self) -> None:
        self._factors = self._loss.kronecker(_first_share(self._loss))

    def _remodel(self, terms: Terms) -> Model:
        return SmoothModel(kronecker_inverse(*self._factors, terms))

    def _propose(self, point: Point, terms: Terms, goal: float) -> Step:
        step = super()._propose(point, terms, goal)
        return step._replace(remaining=step.remaining / step.doubt * self._doubt, doubt=self._doubt)
