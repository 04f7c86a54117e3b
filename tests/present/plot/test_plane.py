import matplotlib as mpl
import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.contour import ContourSet
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from oddsfit import GradientPCA, InputError, plot
from oddsfit.present.plot import style

IRIS = load_iris()
X, y = IRIS.data[:, :2], IRIS.target_names[IRIS.target]


def entries(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def borders(ax):
    lines = [c for c in ax.collections if isinstance(c, ContourSet) and list(c.levels) == [0]]
    return np.concatenate([c.get_paths()[0].vertices for c in lines])


def test_each_class_has_its_own_rows_marker_and_colour():
    ax = plot.classes(X, y)
    assert entries(ax) == ["setosa", "versicolor", "virginica"]
    for name, marks in zip(entries(ax), ax.collections, strict=True):
        assert_allclose(marks.get_offsets(), X[y == name])
    assert len({marks.get_facecolor().tobytes() for marks in ax.collections}) == 3
    assert len({marks.get_paths()[0].vertices.tobytes() for marks in ax.collections}) == 3


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_names_the_axes_and_reaches_the_pipeline_as_a_frame(frame):
    table = frame({"length": X[:, 0], "width": X[:, 1]})
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(table, y)
    given = style.figure().add_subplot()
    assert plot.boundary(model, table, y, ax=given) is given
    assert (given.get_xlabel(), given.get_ylabel()) == ("length", "width")


@pytest.mark.parametrize("model", [LogisticRegression(), LinearSVC()])
def test_the_border_of_a_linear_model_is_its_straight_line(model):
    model.fit(X[:100], y[:100])
    scores = model.decision_function(borders(plot.boundary(model, X[:100], y[:100])))
    assert np.abs(scores).max() < 1e-3


def test_the_border_follows_a_moved_threshold():
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.8).fit(X[:100], y[:100])
    on_border = model.predict_proba(borders(plot.boundary(model, X[:100], y[:100])))
    assert_allclose(on_border[:, 1], 0.8, atol=0.01)


def test_borders_of_three_classes_lie_where_the_two_likeliest_tie():
    model = LogisticRegression().fit(X, y)
    ranked = np.sort(model.predict_proba(borders(plot.boundary(model, X, y))), axis=1)
    assert_allclose(ranked[:, -1], ranked[:, -2], atol=0.02)


def test_each_row_sits_in_its_own_colour_for_one_nearest_neighbour():
    rows = np.array([[0.0, 0], [1, 0], [0, 1], [1, 1]])
    ax = plot.boundary(KNeighborsClassifier(1).fit(rows, range(4)), rows, range(4))
    picture = ax.images[0].get_array()
    for k, corner in enumerate([picture[0, 0], picture[0, -1], picture[-1, 0], picture[-1, -1]]):
        ink, tint = 1 - np.array(mpl.colors.to_rgb(style.colour(k))), 1 - corner
        assert_allclose(tint / tint.sum(), ink / ink.sum())


@pytest.mark.parametrize("pca", [GradientPCA(), PCA()])
def test_arrows_are_two_standard_deviations_along_each_direction(pca):
    ax = plot.components(pca.fit(X), X)
    variances, directions = np.linalg.eigh(np.cov(X.T))
    arrows = np.array([arrow.xy for arrow in ax.texts[::2]]) - X.mean(axis=0)
    assert_allclose(np.abs(arrows), np.abs(2 * np.sqrt(variances) * directions).T[::-1])


def test_labels_are_drawn_as_typed_and_the_users_settings_stay():
    before = dict(mpl.rcParams)
    names = {"setosa": r"$\nonsense$", "versicolor": "_hidden", "virginica": "$5 to $10"}
    table = pd.DataFrame(X, columns=["$x^$", "cost in $_$"])
    ax = plot.classes(table, pd.Series(y, name="$^$").map(names))
    ax.figure.draw_without_rendering()  # Read as mathtext, these would raise.
    assert entries(ax) == sorted(names.values())
    assert dict(mpl.rcParams) == before


def test_chinese_labels_have_glyphs():
    if style.literal()["fontfamily"] == mpl.rcParams["font.family"]:
        pytest.skip("no Chinese font is installed")
    table = pd.DataFrame(X, columns=["花萼长度", "花萼宽度"])
    ax = plot.classes(table, pd.Series(np.where(y == "setosa", "山鸢尾", "其他"), name="种类"))
    ax.figure.draw_without_rendering()  # A missing glyph warns, and a warning fails the test.
    assert ax.get_xlabel() == "花萼长度"


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plot.classes(IRIS.data, y), "needs two features"),
        (lambda: plot.classes(X, y[:10]), "each of X's 150 rows"),
        (lambda: plot.classes([[1, 2], [3, np.nan]], [0, 1]), 'row 1: "x1" is nan'),
        (lambda: plot.classes([[1, "a"]], [0]), "table of numbers"),
        (lambda: plot.classes(X[:2], pd.Series(["a", None], dtype="string")), "row 1: the label"),
        (lambda: plot.classes(X, np.arange(150)), "150 different values"),
        (lambda: plot.boundary(LinearSVC(), X, y), "not a fitted classifier"),
        (lambda: plot.boundary("a table's model", X, y), "such as LogisticRegression"),
        (lambda: plot.boundary(LinearSVC().fit(IRIS.data, y), X, y), "fitted on 4 features"),
        (lambda: plot.components(PCA(), X), "after calling its fit"),
        (lambda: plot.components(PCA().fit(IRIS.data), X), "fitted on 4"),
    ],
)
def test_what_cannot_be_drawn_is_refused_by_name(draw, message):
    with pytest.raises(InputError, match=message):
        draw()
