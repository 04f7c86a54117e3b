"""Limited-memory BFGS (Nocedal, 1980) on top of a preconditioner."""

from collections import deque
from collections.abc import Callable

from oddsfit.core.arrays import Floats

# Secant pairs kept. More cost more than the passes that they save, and sooner for long vectors.
_MEMORY, _LONG, _LONG_MEMORY = 12, 50_000, 5


class Lbfgs:
    """Mends an approximate inverse Hessian with what the gradient does along each step."""

    def __init__(self, inverse: Callable[[Floats], Floats]) -> None:
        self._inverse = inverse
        self._pairs: deque[tuple[Floats, Floats, Floats, float]] = deque()
        self._last: tuple[Floats, Floats, Floats] | None = None

    def direction(self, coef: Floats, gradient: Floats) -> tuple[Floats, float]:
        """The step, and the gain that the preconditioner alone would promise."""
        solved = self._inverse(gradient)
        self._learn(coef, gradient, solved)
        plain_gain = float(gradient.dot(solved)) / 2
        if not self._pairs:
            return -solved, plain_gain
        # The preconditioner is linear, so its image of the gradient is updated, not solved again.
        shares = []
        for step, change, solved_change, inner in reversed(self._pairs):
            shares.append(step @ gradient / inner)
            gradient = gradient - shares[-1] * change
            solved = solved - shares[-1] * solved_change
        _, change, solved_change, inner = self._pairs[-1]
        solved *= inner / (change @ solved_change)
        for (step, change, _, inner), share in zip(self._pairs, reversed(shares), strict=True):
            solved += (share - change @ solved / inner) * step
        return -solved, plain_gain

    def _learn(self, coef: Floats, gradient: Floats, solved: Floats) -> None:
        if self._last is not None:
            step, change = coef - self._last[0], gradient - self._last[1]
            solved_change, inner = solved - self._last[2], float(step @ change)
            if inner > 0 and change @ solved_change > 0:
                self._pairs.append((step, change, solved_change, inner))
            if len(self._pairs) > (_MEMORY if len(coef) < _LONG else _LONG_MEMORY):
                self._pairs.popleft()
        self._last = coef, gradient, solved
