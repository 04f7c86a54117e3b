"""What a Newton method asks of a source of curvature."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from oddsfit.core.arrays import Floats
from oddsfit.solvers.terms import Terms


class Point(NamedTuple):
    """Where the loss was last evaluated."""

    coef: Floats
    loss: float
    gradient: Floats  # of the loss alone
    drift: float  # the most that a score moved on the way here
    length: float  # the part of the proposed step that was taken; zero if none was


class Step(NamedTuple):
    """The minimiser of a quadratic model of the objective."""

    direction: Floats
    gain: float  # how much lower the model is there
    remaining: float  # a cautious figure for the gap to the optimum after the step
    doubt: float  # how many times too short the step might be
    box: tuple[Floats, Floats] | None = None  # to which a step is clipped
    costly: bool = False  # the next one will cost more than a pass along this line


class Curvature(ABC):
    """Proposes steps, and decides what to spend on second derivatives."""

    iterations: int = 0  # fresh looks at the curvature

    @abstractmethod
    def step(self, point: Point, terms: Terms, goal: float) -> Step:
        """A step from the point. A gap of `goal` is good enough."""

    @abstractmethod
    def sharpen(self) -> bool:
        """The last step was no use: try harder next time. False if nothing better is possible."""
