"""Which source of curvature serves a problem. Nothing else chooses a method."""

import math

from oddsfit.matrices import Loss, MatrixLoss
from oddsfit.solvers.conjugate import Conjugate
from oddsfit.solvers.reused import Explicit, Kronecker, hessian_price, kronecker_price
from oddsfit.solvers.steps import Curvature, Point, Step
from oddsfit.solvers.terms import Terms

# A Hessian that costs more passes than this is bought after a cheaper method has spent as many.
_CHEAP = 12
# A matrix of this side (32 MB) is always allowed; a larger one, only if it is small beside X.
_ALWAYS_FITS = 2048


def _fits(side: int, loss: MatrixLoss) -> bool:
    return side <= _ALWAYS_FITS or side**2 <= loss.entries / 16


def hessian_is_cheap(loss: MatrixLoss) -> bool:
    """Whether to use the Hessian of all the columns from the start."""
    return _fits(math.prod(loss.shape), loss) and hessian_price(loss) <= _CHEAP


class _Ladder(Curvature):
    """Tries a cheap method, and moves up when it fails or has spent the price of a better one."""

    def __init__(self, loss: MatrixLoss, first: Curvature, then: Curvature, price: float) -> None:
        self._loss, self._method, self._then = loss, first, then
        self._price = price
        self._terms: Terms | None = None
        self._limit = math.inf

    def step(self, point: Point, terms: Terms, goal: float) -> Step:
        if terms is not self._terms:
            self._terms, self._limit = terms, self._loss.passes + self._price
        if self._loss.passes > self._limit:
            self._method = self._then
        before = self._method.iterations
        step = self._method.step(point, terms, goal)
        self.iterations += self._method.iterations - before
        return step

    def sharpen(self) -> bool:
        if self._method is self._then:
            return self._then.sharpen()
        self._method = self._then
        return True


def choose_curvature(loss: Loss, terms: Terms) -> Curvature:
    """The Hessian where it is cheap; else a Kronecker product or conjugate gradients first."""
    if not isinstance(loss, MatrixLoss) or hessian_is_cheap(loss):
        return Explicit(loss)
    classes, size = loss.shape
    fits = _fits(classes * size, loss)
    price = hessian_price(loss)
    if classes > 1 and terms.smooth and _fits(size, loss) and kronecker_price(loss) <= 4 * _CHEAP:
        if fits:
            return _Ladder(loss, Kronecker(loss), Explicit(loss), price)
        return _Ladder(loss, Kronecker(loss), Conjugate(loss), 500)
    if fits and not terms.smooth and price <= 8 * _CHEAP:
        return Explicit(loss)
    return _Ladder(loss, Conjugate(loss), Explicit(loss), price) if fits else Conjugate(loss)
