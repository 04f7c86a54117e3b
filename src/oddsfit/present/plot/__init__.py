"""Plots. Each draws on ``ax``, or on a new figure, and returns the matplotlib ``Axes``."""

from oddsfit.present.plot.curves import log_loss, path, sigmoid
from oddsfit.present.plot.plane import boundary, classes, components
from oddsfit.present.plot.steps import descent, history

__all__ = [
    "boundary",
    "classes",
    "components",
    "descent",
    "history",
    "log_loss",
    "path",
    "sigmoid",
]
