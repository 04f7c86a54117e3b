from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import oddsfit.plot
from oddsfit import InputError
from oddsfit.plot import log_loss, path


def a_path(coefs, classes):
    Cs = np.geomspace(0.01, 1, len(coefs))
    return SimpleNamespace(Cs=Cs, coefs=coefs, classes=np.array(classes), feature_names=None)


def test_the_sigmoid_is_the_inverse_of_the_log_odds():
    score, p = oddsfit.plot.sigmoid().lines[0].get_data()
    assert_allclose(np.log(p / (1 - p)), score, atol=1e-10)


def test_the_loss_is_minus_the_log_of_the_truths_probability():
    (p, if_zero), (_, if_one) = (line.get_data() for line in log_loss().lines)
    assert_allclose(np.exp(-if_zero), 1 - p)
    assert_allclose(np.exp(-if_one), p)


def test_a_path_names_its_largest_coefficients_and_counts_the_rest():
    coefs = np.linspace(0, 1, 5)[:, None, None] * np.arange(11.0)
    ax = path(a_path(coefs, ["no", "yes"]))
    names = [text.get_text() for text in ax.get_legend().get_texts()]
    assert names == ["x10", "x9", "x8", "x7", "x6", "x5", "x4", "3 more"]
    assert ax.get_title().endswith("yes")


def test_a_path_of_many_classes_draws_the_class_asked_for():
    coefs = np.random.default_rng(0).standard_normal((5, 3, 1))
    result = a_path(coefs, ["a", "b", "c"])
    assert_allclose(path(result, label="b").lines[-1].get_ydata(), coefs[:, 1, 0])
    with pytest.raises(InputError, match="no coefficients for class 'd'"):
        path(result, label="d")
