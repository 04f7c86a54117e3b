"""L1 problems with many columns, solved on the few that matter (Johnson and Guestrin, 2015)."""

from dataclasses import replace

import numpy as np

from oddsfit.core.arrays import Floats, Indices
from oddsfit.core.errors import NonFiniteError
from oddsfit.matrices import MatrixLoss
from oddsfit.solvers.newton import Newton
from oddsfit.solvers.problem import Accuracy, Solution
from oddsfit.solvers.terms import Terms

# A round admits as many columns as are in use already, and at least this many,
_FIRST = 100
# or, since a round costs a pass over them all, this share of the columns if the rows can bear it.
_FIRST_SHARE = 1 / 16
# While many columns are still left out, a loose fit is enough to rank them.
_LOOSE = 1e-3
# A column whose gradient is this near its threshold is likely to enter, and is admitted early.
_NEAR = 0.95


class WorkingSet:
    """Fits chosen columns, checks the others in one pass, and admits those that should move."""

    def __init__(self, loss: MatrixLoss, start: Floats) -> None:
        self._loss = loss
        self._spent = 0.0
        self._move(start)
        if not np.isfinite(self._gradient).all():
            raise NonFiniteError

    def run(self, terms: Terms, accuracy: Accuracy, certify: bool = True) -> Solution:
        """Minimise: fit to `accuracy`, with no column outside the set wanting to move."""
        columns = np.zeros(1, np.intp)
        solution, final, iterations = None, False, 0
        while True:
            in_use, pressure = self._pressure(terms)
            pressure[columns if solution else 0] = 0
            wanted = np.count_nonzero(pressure > 1)
            if solution and (iterations >= accuracy.max_iter or (final and not wanted)):
                passes = self._loss.passes + self._spent
                converged = solution.converged and final and not wanted
                return replace(
                    solution,
                    coef=self._coef,
                    converged=converged,
                    iterations=iterations,
                    passes=passes,
                )
            # Once fits are accurate the set only grows, so the rounds must end.
            kept = columns if final else in_use
            room = max(_FIRST, len(in_use), int(min(_FIRST_SHARE * terms.shape[1], self._loss.rows / 4)))
            (near,) = (pressure > _NEAR).nonzero()
            if len(near) > room:
                near = near[np.argpartition(pressure[near], -room)[-room:]]
            columns = np.union1d(kept, near)
            final = final or bool(wanted <= room)
            asked = accuracy if final else Accuracy(_LOOSE, max_iter=accuracy.max_iter)
            solution = self._fit(columns, terms, asked, certify and final)
            iterations += 1

    def _pressure(self, terms: Terms) -> tuple[Indices, Floats]:
        """The columns in use, and each other one's gradient as a multiple of its threshold."""
        coef, gradient = self._coef, self._gradient
        used = ((coef != 0) | (terms.l1 == 0)).reshape(terms.shape).any(axis=0)
        can_move = np.where(gradient > 0, terms.lower < 0, terms.upper > 0)
        ratio = np.abs(gradient) * can_move / np.where(terms.l1 > 0, terms.l1, 1)
        return used.nonzero()[0], ratio.reshape(terms.shape).max(axis=0) * ~used

    def _fit(self, columns: Indices, terms: Terms, accuracy: Accuracy, certify: bool) -> Solution:
        loss = self._loss.take_columns(columns[1:] - 1)
        start = self._coef.reshape(terms.shape)[:, columns].ravel()
        solution = Newton(loss, start).run(terms.take(columns), accuracy, certify)
        self._spent += loss.passes * loss.entries / max(self._loss.entries, 1)
        coef = np.zeros(terms.shape)
        coef[:, columns] = solution.coef.reshape(loss.shape)
        self._move(coef.ravel())
        return solution

    def _move(self, coef: Floats) -> None:
        self._coef, self._gradient = coef, self._loss.evaluate(coef).gradient
