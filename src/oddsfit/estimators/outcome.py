"""Telling the user when a fit is not the optimum."""

import warnings
from typing import Any

from sklearn.exceptions import ConvergenceWarning

from oddsfit.solvers import Problem, Solution


def warn_unless_optimal(problem: Problem, solution: Solution, names: Any) -> None:
    """Warn if the fit stopped short. `names` are the columns' names, or None."""
    if not solution.converged:
        warnings.warn(
            f"The fit stopped short of the optimum after {solution.iterations} iterations. "
            "Raise max_iter, or strengthen the penalty with a smaller C.",
            ConvergenceWarning,
            stacklevel=3,
        )
