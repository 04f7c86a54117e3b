"""The coefficient table of an unpenalised `LogisticRegression`."""

import pickle

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from formulaic import model_matrix
from numpy.testing import assert_allclose

from oddsfit import InputError, LogisticRegression, SeparationWarning
from tests.reference import load


def reference(name):
    table, answers = load(name)
    X = model_matrix(answers["formula"].partition("~")[2], table).iloc[:, 1:]
    return X, table[answers["target"]], answers


@pytest.mark.parametrize("name", ["birthwt", "womenlf"])
def test_the_table_is_that_of_r(name):
    X, y, answers = reference(name)
    table = LogisticRegression(C=np.inf).fit(X, y).coefficients()
    assert table["term"].unique().tolist() == answers["terms"]
    for column in ("coef", "se", "p"):
        assert_allclose(table[column], np.ravel(answers[column]), rtol=1e-6)
    if "classes" in answers:
        assert table["class"].unique().tolist() == answers["classes"][1:]


def test_whole_weights_are_counts_and_others_get_sandwich_errors():
    X, y, answers = reference("birthwt")
    model = LogisticRegression(penalty=None)
    assert_allclose(model.fit(X, y, np.full(len(y), 4)).coefficients()["se"] * 2, answers["se"])
    fractional = model.fit(X, y, np.full(len(y), 0.01)).coefficients()
    assert_allclose(fractional["se"], answers["robust_se"]["HC0"])


def test_a_large_fit_keeps_no_rows_and_asks_for_them_again():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 310))
    y = X[:, 0] > rng.logistic(size=len(X))
    model = LogisticRegression(C=np.inf, fit_intercept=False).fit(X, y)
    assert len(pickle.dumps(model)) < 10_000
    with pytest.raises(InputError, match=r"coefficients\(X, y\)"):
        model.coefficients()
    with pytest.raises(InputError, match="not the data of the fit"):
        model.coefficients(X[:2900], y[:2900])
    table, expected = model.coefficients(X, y, level=0.9), sm.Logit(y, X).fit(disp=False)
    assert isinstance(table, pl.DataFrame)
    assert_allclose(table["ci_low", "ci_high"], expected.conf_int(0.1), atol=1e-6)


def test_a_table_that_would_be_wrong_is_refused():
    X, y, _ = reference("birthwt")
    for model in (LogisticRegression(), LogisticRegression(C=np.inf, lower_bounds=0.0)):
        with pytest.raises(InputError, match="shrinks"):
            model.fit(X, y).coefficients(X, y)
    model = LogisticRegression(C=np.inf)
    with pytest.raises(InputError, match="collinear"):
        model.fit(X.assign(twice=2 * X["age"] + 0.1), y).coefficients()
    with pytest.warns(SeparationWarning):
        model.fit(X.assign(leak=y), y)
    with pytest.raises(InputError, match="separated"):
        model.coefficients()
