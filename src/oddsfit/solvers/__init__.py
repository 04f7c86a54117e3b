"""Minimise a Problem."""

from oddsfit.solvers.driver import solve, solve_path
from oddsfit.solvers.grid import strength_range, strongest_penalty
from oddsfit.solvers.problem import (
    Accuracy,
    AnyProblem,
    PartitionedProblem,
    Penalty,
    Problem,
    Solution,
)

__all__ = [
    "Accuracy",
    "AnyProblem",
    "PartitionedProblem",
    "Penalty",
    "Problem",
    "Solution",
    "solve",
    "solve_path",
    "strength_range",
    "strongest_penalty",
]
