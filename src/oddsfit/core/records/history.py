"""What gradient descent and ascent remember of their way."""

from dataclasses import dataclass

import numpy as np

from oddsfit.core.arrays import Floats, Indices

# The default run of 10,000 steps is kept whole, with its starting point.
MOST_STEPS = 10_001
# 16 MB of weights, however wide the model.
MOST_NUMBERS = 2_000_000


@dataclass(frozen=True)
class History:
    """A descent: one entry for each kept step, from step 0 (all weights zero) to the last."""

    step: Indices
    loss: Floats
    """The mean log-loss, plus the penalty if there is one."""
    weights: Floats
    """(steps, 1 + p), or (steps, classes, 1 + p) beyond two classes. The intercept is first."""


@dataclass(frozen=True)
class Ascent:
    """The climb to one principal direction, from step 0 (a random direction) to the last."""

    step: Indices
    variance: Floats
    direction: Floats
    """(steps, p), each of length 1."""


def kept_steps(max_iter: int, numbers_per_step: int) -> Indices:
    """The steps to remember: all that fit in memory, else ever fewer as the run goes on.

    >>> kept_steps(5, 3).tolist()
    [0, 1, 2, 3, 4, 5]
    >>> kept_steps(10_000, 300_000).tolist()
    [0, 1, 10, 100, 1000, 10000]
    """
    room = min(MOST_STEPS, max(3, MOST_NUMBERS // numbers_per_step))
    if max_iter < room:
        return np.arange(max_iter + 1)
    return np.unique(np.rint([0, *np.geomspace(1, max_iter, room - 1)]).astype(np.int64))
