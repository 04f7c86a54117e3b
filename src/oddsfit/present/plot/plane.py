"""Plots of the plane of two features: the rows, a classifier's regions, principal directions."""

from typing import Any

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from numpy.typing import NDArray
from scipy.special import softmax

from oddsfit.core.arrays import Floats
from oddsfit.core.errors import InputError
from oddsfit.present.plot import inputs, style

# Points along each side of the grid that a classifier is asked about: one for every two pixels.
_GRID = 300
# A legend of more classes than this is a numeric column passed as y by mistake.
_MOST_CLASSES = 72
# The share of a class's colour in its region, from a toss-up to certainty.
_PALEST, _DEEPEST = 0.03, 0.36
_HALO = [patheffects.withStroke(linewidth=3, foreground="white")]


def classes(X: Any, y: Any, *, ax: Axes | None = None) -> Axes:
    """The rows of a table of two features, with a marker and a colour for each class."""
    values, names = inputs.two_features(X)
    truth = inputs.labels(y, len(values))
    known = _distinct(truth)
    ax = style.axes(ax)
    _scatter(ax, values, truth, known, getattr(y, "name", None))
    return style.label(ax, x=names[0], y=names[1])


def boundary(classifier: Any, X: Any, y: Any, *, ax: Axes | None = None) -> Axes:
    """Where a fitted classifier or pipeline changes its mind, over the rows of two features.

    Each region has its class's colour, deeper where the probability is higher.
    """
    values, names = inputs.two_features(X)
    truth = inputs.labels(y, len(values))
    if not hasattr(classifier, "classes_"):
        raise InputError(f"This {type(classifier).__name__} is not a fitted classifier. Call fit.")
    if getattr(classifier, "n_features_in_", 2) != 2:
        raise InputError(
            f"The classifier was fitted on {classifier.n_features_in_} features. "
            "Fit it on the two that are to be drawn."
        )
    fitted = np.asarray(classifier.classes_).tolist()
    known = fitted + [name for name in _distinct(truth) if name not in fitted]

    across, up = (_span(column) for column in values.T)
    grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    by_name = hasattr(classifier, "feature_names_in_")
    votes, graded = _votes(classifier, inputs.like(X, grid) if by_name else grid)
    votes = votes.reshape(_GRID, _GRID, -1)

    ax = style.axes(ax, grid=False)
    extent = (across[0], across[-1], up[0], up[-1])
    ax.imshow(_tint(votes), extent=extent, origin="lower", aspect="auto", zorder=0)
    winners = np.unique(votes.argmax(axis=-1))
    # Each border belongs to two regions, so the last region's are already drawn.
    for k in winners[:-1]:
        lead = votes[..., k] - np.delete(votes, k, axis=-1).max(axis=-1)
        # A tie goes to the first class, as in argmax.
        lead[lead == 0] = np.where(votes.argmax(axis=-1) == k, 1e-9, -1e-9)[lead == 0]
        ax.contour(across, up, lead, levels=[0], colors=style.INK, linewidths=1.4, zorder=1)
    if graded and len(fitted) == 2:
        _mark_probabilities(ax, across, up, votes[..., 1])
    _scatter(ax, values, truth, known, getattr(y, "name", None))
    ax.set(xlim=extent[:2], ylim=extent[2:])
    return style.label(ax, x=names[0], y=names[1])


def components(pca: Any, X: Any, *, ax: Axes | None = None) -> Axes:
    """A fitted PCA's directions over the rows, as arrows two standard deviations long.

    With more than two features, the first two are drawn, and the shadows that the first two
    directions cast on them.
    """
    pca, X = inputs.unwrap(pca, "components_", X)
    values, names = inputs.features(X)
    if len(names) != pca.components_.shape[1] or len(names) < 2:
        raise InputError(
            f"X has {len(names)} features and the PCA was fitted on {pca.components_.shape[1]}. "
            "Pass the table that it was fitted on, of two features or more."
        )
    ax = style.axes(ax)
    area = 0.6 * _marker_area(len(values))
    ax.scatter(values[:, 0], values[:, 1], s=area, color="#A9B4BD", linewidths=0)
    centre, arrows, entries = pca.mean_[:2], [], []
    for k, direction in enumerate(pca.components_[:2]):
        tip = centre + 2 * np.sqrt(pca.explained_variance_[k]) * direction[:2]
        head = {"arrowstyle": "-|>", "mutation_scale": 18, "shrinkA": 0, "shrinkB": 0}
        look = {"color": style.colour(k), "linewidth": 2.5}
        ax.annotate("", tip, centre, arrowprops=head | look)
        # The marker tells the arrows apart without colour, and brings the tip into view.
        x, y = (centre + tip) / 2
        arrows.append(ax.scatter(x, y, s=70, zorder=4, **style.points(k)))
        ax.update_datalim([tip])
        entries.append(f"component {k + 1}: {pca.explained_variance_ratio_[k]:.1%} of the variance")
    # Right angles look right only when both axes have one scale.
    ax.set_aspect("equal", adjustable="datalim")
    ax.autoscale_view()
    style.legend(ax, arrows, entries)
    return style.label(ax, x=names[0], y=names[1], title="Principal directions")


def _distinct(truth: NDArray[Any]) -> list[Any]:
    known = set(truth.tolist())
    if len(known) > _MOST_CLASSES:
        raise InputError(
            f"y has {len(known)} different values, and a plot can tell {_MOST_CLASSES} apart. "
            "Pass the column of class labels."
        )
    return sorted(known, key=lambda name: (isinstance(name, str), name))


def _marker_area(rows: int) -> float:
    return float(np.clip(700 / np.sqrt(rows), 6, 46))


def _scatter(ax: Axes, values: Floats, truth: NDArray[Any], known: list[Any], title: Any) -> None:
    area = _marker_area(len(values))
    marks = [
        ax.scatter(
            values[truth == name, 0], values[truth == name, 1], area, zorder=3, **style.points(k)
        )
        for k, name in enumerate(known)
    ]
    # Looking for the emptiest corner is slow among many points, and a long legend fits in none.
    crowded = len(known) > 5 or len(values) > 5_000
    place = {"loc": "center left", "bbox_to_anchor": (1, 0.5)} if crowded else {}
    style.legend(
        ax,
        marks,
        known,
        title=title or None,
        markerscale=np.sqrt(46 / area),
        ncols=1 + (len(known) - 1) // 15,
        handletextpad=0.2,
        **place,
    )


def _span(column: Floats) -> Floats:
    margin = 0.1 * np.ptp(column) or 0.5
    return np.linspace(column.min() - margin, column.max() + margin, _GRID)


def _votes(classifier: Any, grid: Any) -> tuple[Floats, bool]:
    """Each class's share at each point, and whether the shares are probabilities.

    The largest share is always the predicted class, which a tuned threshold can make differ from
    the likeliest.
    """
    chosen = np.asarray(classifier.predict(grid)).reshape(-1, 1) == classifier.classes_
    shares = chosen.astype(np.float64)
    if probable := hasattr(classifier, "predict_proba"):
        shares = np.asarray(classifier.predict_proba(grid), dtype=np.float64)
    elif hasattr(classifier, "decision_function"):
        # Scores place a border between the grid's points, where labels alone make a staircase.
        scores = np.asarray(classifier.decision_function(grid), dtype=np.float64)
        shares = softmax(np.c_[np.zeros_like(scores), scores] if scores.ndim == 1 else scores, 1)
    if shares.shape == chosen.shape and np.array_equal(shares[chosen], shares.max(axis=1)):
        return shares, probable
    return chosen.astype(np.float64), False


def _tint(votes: Floats) -> Floats:
    count = votes.shape[-1]
    palette = np.array([to_rgb(style.colour(k)) for k in range(count)])
    certainty = (votes.max(axis=-1, keepdims=True) - 1 / count) / (1 - 1 / max(count, 2))
    depth = _PALEST + (_DEEPEST - _PALEST) * certainty
    tint: Floats = 1 - depth * (1 - palette[votes.argmax(axis=-1)])
    return tint


def _mark_probabilities(ax: Axes, across: Floats, up: Floats, event: Floats) -> None:
    """Dotted lines at 10% and 90%, unless the probability moves in jumps, as votes do."""
    levels = [level for level in (0.1, 0.9) if event.min() < level < event.max()]
    if not levels or len(np.unique(event)) < _GRID // 2:
        return
    lines = ax.contour(
        across, up, event, levels, colors=style.MUTED, linewidths=1, linestyles=":", zorder=1
    )
    for text in ax.clabel(lines, fmt="p = %g", fontsize=9, colors=style.INK):
        text.set(path_effects=_HALO, zorder=4)
