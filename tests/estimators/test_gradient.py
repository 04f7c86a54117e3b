import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_iris, make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from oddsfit import GradientLogisticRegression, InputError

IRIS = load_iris()
BLOBS, SIDE = make_blobs(60, centers=2, random_state=0, cluster_std=0.5)


def weights(model):
    return np.r_[model.intercept_, model.coef_[0]]


# Some of the checks' tables lie around 100, where the default rate is rightly called too large.
@pytest.mark.filterwarnings("ignore:The learning rate 0.01 is too large")
@parametrize_with_checks([GradientLogisticRegression()])
def test_follows_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_the_iris_lesson_comes_out_to_the_digit():
    X, X_test, y, y_test = train_test_split(
        IRIS.data[:100, :2], IRIS.target[:100], test_size=0.2, random_state=0
    )
    model = GradientLogisticRegression().fit(X, y)
    expected = [-0.693837919086066, 3.030269863996124, -5.080614916923276]
    assert_allclose(weights(model), expected, atol=1e-9, rtol=0)
    assert (model.n_iter_, model.converged_, len(model.history_.loss)) == (10_000, False, 10_001)
    assert "".join(map(str, model.predict(X_test))) == "01011101111110000000"
    assert model.score(X_test, y_test) == 1


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (50, [0.5047688429050627, 1.4791231673148475, -1.205449492260869]),
        (60, [0.5074582362856785, 1.4977190349820304, -1.1854239684867578]),
    ],
)
def test_the_blobs_lesson_comes_out_to_the_digit(rows, expected):
    model = GradientLogisticRegression(max_iter=1000, tol=0).fit(BLOBS[:rows], SIDE[:rows])
    assert_allclose(weights(model), expected, atol=1e-9, rtol=0)
    assert model.score(BLOBS[50:], SIDE[50:]) == 1


def test_a_probability_of_one_half_predicts_the_event():
    model = GradientLogisticRegression(fit_intercept=False).fit([[-1.0], [1.0]], ["no", "yes"])
    assert model.predict_proba([[0.0]]).tolist() == [[0.5, 0.5]]
    assert model.predict([[0.0], [-1e-9]]).tolist() == ["yes", "no"]


@pytest.mark.parametrize("rows", [slice(50, None), slice(None)], ids=["two", "three"])
def test_c_means_what_it_does_in_scikit_learn(rows):
    X, y = scale(IRIS.data[rows]), IRIS.target[rows]
    ours = GradientLogisticRegression("auto", 5_000, tol=0, C=0.5).fit(X, y)
    theirs = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-7)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-7)


def test_stochastic_descent_repeats_with_its_seed_and_differs_with_another():
    first, again, other = (
        GradientLogisticRegression(max_iter=5, batch_size=1, random_state=seed).fit(BLOBS, SIDE)
        for seed in (1, 1, 2)
    )
    assert weights(first).tolist() == weights(again).tolist() != weights(other).tolist()


@pytest.mark.parametrize("settings", [{}, {"learning_rate": 1e300}, {"C": 1e-9}])
def test_too_large_a_rate_is_one_warning_and_no_nan(settings):
    X, y = load_breast_cancer(return_X_y=True)
    with pytest.warns(ConvergenceWarning, match=r"too large .* Use \S+ or less") as caught:
        model = GradientLogisticRegression(max_iter=200, **settings).fit(X, y)
    assert len(caught) == 1
    assert np.isfinite(model.predict_proba(X)).all()


def test_a_grid_search_tunes_the_rate_the_steps_and_c():
    grid = {"learning_rate": [1e-4, 0.1], "max_iter": [1, 500], "C": [0.01, 100]}
    search = GridSearchCV(GradientLogisticRegression(), grid, scoring="neg_log_loss", cv=3)
    assert search.fit(BLOBS, SIDE).best_params_ == {"learning_rate": 0.1, "max_iter": 500, "C": 100}


@pytest.mark.parametrize("settings", [{}, {"learning_rate": "auto"}, {"batch_size": 4}])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_gap_is_located_and_not_blamed_on_the_rate(settings, value):
    frame = pd.DataFrame(BLOBS.copy(), columns=["a", "b"])
    frame.loc[7, "b"] = value
    with pytest.raises(InputError, match="row 7, column 'b'"):
        GradientLogisticRegression(**settings).fit(frame, SIDE)


def test_a_bad_c_is_named():
    with pytest.raises(InputError, match="'C' parameter"):
        GradientLogisticRegression(C=0).fit(BLOBS, SIDE)
