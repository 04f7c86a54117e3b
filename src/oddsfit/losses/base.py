"""What a solver may ask of a loss.

Whatever has a value for each row stays in here. Only coefficient-sized arrays go in and out.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, Self

from oddsfit.core.arrays import Floats, Indices
from oddsfit.matrices.base import Evaluation, Moments


class Hessian(NamedTuple):
    """A Hessian, or an estimate that in no direction is more than `doubt` times too large."""

    matrix: Floats
    doubt: float


class Loss(ABC):
    """A smooth convex function of a flat vector of parameters.

    It remembers where it was last evaluated, and its other methods describe it there.
    """

    shape: tuple[int, int]  # of the parameters, before they are flattened
    passes: float = 0  # over all rows; a pass over a sample counts as its share
    fused = False  # whether `evaluate` finds the exact Hessian too, so that it costs nothing more

    @abstractmethod
    def evaluate(self, coef: Floats) -> Evaluation:
        """The value and the flat gradient."""

    @abstractmethod
    def hessian(self, share: float = 1.0, rough: bool = False) -> Hessian:
        """The second derivatives, perhaps from a share of the rows, or in single precision."""


class RowLoss(Loss):
    """A sum over rows of a loss of the scores X coef, for coefficients (K, 1 + p).

    This is all that the solvers ask of the rows, whether they are in memory or in partitions.
    """

    rows: int
    entries: int
    pass_seconds: float

    @abstractmethod
    def hessian_seconds(self, share: float, rough: bool) -> float:
        """Roughly how long `hessian` takes."""

    @abstractmethod
    def gram_seconds(self, share: float, rough: bool) -> float:
        """Roughly how long one weighted Gram matrix takes."""

    @abstractmethod
    def kronecker(self, share: float) -> tuple[Floats, Floats]:
        """Matrices over the classes and over the columns whose product is like the Hessian."""

    @abstractmethod
    def multiplier(self) -> Callable[[Floats], Floats]:
        """A function that multiplies a flat vector by the Hessian, in one pass."""

    @abstractmethod
    def diagonal(self) -> tuple[Floats, Moments]:
        """Each score's total curvature (K, 1), and the columns' moments under it (K, p)."""

    @abstractmethod
    def gradients(self, part: Self, coefs: Floats) -> Floats:
        """In one pass, the gradient at each of `coefs` (m, K, 1 + q) of a `take_columns` part."""

    @abstractmethod
    def take_columns(self, columns: Indices) -> Self:
        """The loss with the other columns' coefficients at zero."""

    @abstractmethod
    def pilot(self) -> "RowLoss | None":
        """A sample on which to take the first steps, if that saves time."""

    @abstractmethod
    def class_totals(self) -> Floats:
        """The weight in each class."""

    @abstractmethod
    def mean_offset(self) -> Floats | float:
        """The weighted mean of each score's offset."""

    @property
    @abstractmethod
    def has_rare_columns(self) -> bool:
        """Whether some column is nearly constant, so that a sample could miss all that it says."""
