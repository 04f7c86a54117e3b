"""Plots. Each draws on ``ax``, or on a new figure, and returns the matplotlib ``Axes``."""

from oddsfit.present.plot.curves import log_loss, path, sigmoid
from oddsfit.present.plot.model import calibration, effects, forest, precision_recall, roc
from oddsfit.present.plot.plane import boundary, classes, components
from oddsfit.present.plot.steps import descent, history

__all__ = [
    "boundary",
    "calibration",
    "classes",
    "components",
    "descent",
    "effects",
    "forest",
    "history",
    "log_loss",
    "path",
    "precision_recall",
    "roc",
    "sigmoid",
]
