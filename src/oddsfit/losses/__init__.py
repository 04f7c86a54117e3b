"""A likelihood summed over a matrix, as a function of the coefficients: all that solvers see."""

from oddsfit.losses.base import Hessian, Loss, RowLoss
from oddsfit.losses.in_memory import MatrixLoss

__all__ = ["Hessian", "Loss", "MatrixLoss", "RowLoss"]
