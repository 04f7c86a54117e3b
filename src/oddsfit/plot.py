"""Plots. Each draws on ``ax``, or on a new figure, and returns the matplotlib ``Axes``."""

from oddsfit.present.plot import *  # noqa: F403
from oddsfit.present.plot import __all__ as __all__
