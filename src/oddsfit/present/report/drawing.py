"""From a chart's values to SVG coordinates.

Shapes are drawn in a square that stretches with the page, and text and dots are placed in
percents, so that they keep their size on any screen.
"""

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.present.charts import Line, Lines
from oddsfit.present.scales import Scale

SIDE = 1000  # Of the square: whole coordinates are then finer than a pixel.


def across(value: float, scale: Scale) -> str:
    """A value's distance from the left."""
    return f"{100 * scale.place(value):.2f}%"


def down(value: float, scale: Scale) -> str:
    """A value's distance from the top."""
    return f"{100 * (1 - scale.place(value)):.2f}%"


def curve(line: Line, chart: Lines) -> str:
    """The `points` of a polyline."""
    return _points(line.x, line.y, chart)


def band(line: Line, chart: Lines) -> str:
    """The `points` of the polygon between a line's limits."""
    assert line.limits is not None
    low, high = line.limits
    return _points(np.append(line.x, line.x[::-1]), np.append(low, high[::-1]), chart)


def _points(x: Floats, y: Floats, chart: Lines) -> str:
    pairs = zip(SIDE * chart.x.place(x), SIDE * (1 - chart.y.place(y)), strict=True)
    return " ".join(f"{left:.1f},{top:.1f}" for left, top in pairs)
