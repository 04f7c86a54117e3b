"""The look that every plot shares.

Style is set on each artist and never through ``rcParams``, which belong to the user. Any text
that may come from a user goes through `label`, `legend`, `name_ticks` or ``**literal()``.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.legend import Legend

# Okabe and Ito's palette stays distinct under each common colour blindness. Yellow is faint on
# white, so it comes last.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#222222", "#F0E442")
# Nine markers and five dashes against eight colours: a pair repeats only after 72 and 40 series.
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "<", ">")
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
INK, MUTED, FAINT = "#222222", "#6B6B6B", "#E6E6E6"
# Inches: half a slide, or the width of a printed page's text.
SIZE = (6.4, 4.4)

# What Linux, macOS and Windows ship, simplified Chinese first.
_CHINESE_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Heiti SC",
    "SimHei",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Noto Sans CJK JP",
    "Arial Unicode MS",
    "Droid Sans Fallback",
)


def colour(series: int) -> str:
    """The colour of the series with this number, counted from 0."""
    return COLOURS[series % len(COLOURS)]


def points(series: int) -> dict[str, Any]:
    """Arguments for ``ax.scatter``: a colour and a marker, so that colour is never the only cue."""
    marker = MARKERS[series % len(MARKERS)]
    return {"color": colour(series), "marker": marker, "edgecolors": "white", "linewidths": 0.5}


def line(series: int) -> dict[str, Any]:
    """Arguments for ``ax.plot``: a colour and a dash."""
    return {"color": colour(series), "linestyle": DASHES[series % len(DASHES)], "linewidth": 2}


def literal() -> dict[str, Any]:
    """Arguments for any text: draw it as typed, dollar signs and Chinese included."""
    installed = set(fontManager.get_font_names())
    chinese = [name for name in _CHINESE_FONTS if name in installed][:1]
    families = [*mpl.rcParams["font.family"], *chinese]
    return {"fontfamily": families, "parse_math": False, "usetex": False}


def figure(size: tuple[float, float] = SIZE) -> Figure:
    """A figure for a file or a page: pyplot never hears of it, so it needs no closing."""
    return Figure(figsize=size, layout="constrained")


def axes(ax: Axes | None, size: tuple[float, float] = SIZE, *, grid: bool = True) -> Axes:
    """Style ``ax``, or the axes of a new figure that ``plt.show()`` and notebooks will display."""
    if ax is None:
        from matplotlib import pyplot  # Slow to load, and files and pages do without it.

        ax = pyplot.figure(figsize=size, layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(MUTED)
    ax.tick_params(which="both", color=MUTED)
    ax.set_axisbelow(True)
    if grid:
        ax.grid(color=FAINT, linewidth=0.8)
    return ax


def label(
    ax: Axes, *, x: str | None = None, y: str | None = None, title: str | None = None
) -> Axes:
    """Name the axes and the plot. What is not given stays as it is."""
    text = literal()
    if x is not None:
        ax.set_xlabel(x, **text)
    if y is not None:
        ax.set_ylabel(y, **text)
    if title is not None:
        ax.set_title(title, **text)
    return ax


def name_ticks(axis: Axis, names: Sequence[object], **text: Any) -> None:
    """Put one name at each of 0, 1, 2, ... along ``ax.xaxis`` or ``ax.yaxis``."""
    axis.set_ticks(range(len(names)), [str(name) for name in names], **literal(), **text)


def legend(ax: Axes, handles: Iterable[Artist], names: Iterable[object], **options: Any) -> Legend:
    """A legend of these artists. ``options`` go to ``ax.legend``."""
    options = {"framealpha": 0.92, "edgecolor": FAINT, **options}
    box = ax.legend(list(handles), [str(name) for name in names], **options)
    text = literal()
    for entry in (*box.get_texts(), box.get_title()):
        entry.set(**text)
    return box


def legend_below(
    ax: Axes, handles: Iterable[Artist], names: Iterable[object], **options: Any
) -> Legend:
    """A legend under the x label, where it hides no data, in as many columns as fit."""
    names = [str(name) for name in names]
    assert ax.figure is not None
    # The axes are not laid out yet, and will grow a little.
    room = 1.15 * ax.bbox.width / ax.figure.dpi * 72 / mpl.rcParams["font.size"]
    # Widths are in font sizes: a Latin letter takes about 0.55, a Chinese one 1, a handle 3.
    widths = [3 + sum(0.55 if letter.isascii() else 1 for letter in name) for name in names]
    columns = len(names) if sum(widths) < room else max(1, int(room / max(widths)))
    place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 3.8}
    spacing = {"handlelength": 1.5, "handletextpad": 0.5, "columnspacing": 1.1, "borderpad": 0}
    return legend(ax, handles, names, ncols=columns, frameon=False, **place, **spacing, **options)
