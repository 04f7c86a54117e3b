import re

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import log_softmax

from oddsfit import InputError
from oddsfit.likelihoods import Binomial, Multinomial
from oddsfit.matrices import Categorical, Dense, Sparse, Stacked
from oddsfit.solvers import Penalty, Problem, solve
from oddsfit.solvers.textbook.descent import Schedule, descend, safe_rate


def table(n=61, classes=2, seed=0):
    """Three numbers and a factor of three levels, as dummies and as codes."""
    random = np.random.default_rng(seed)
    numbers, codes = random.normal(1, 1, (n, 3)), random.integers(-1, 2, (n, 1))
    X = np.c_[numbers, codes == np.arange(2)]
    y = (X @ random.normal(size=(5, classes)) + 3 * random.gumbel(size=(n, classes))).argmax(axis=1)
    return X, y, Stacked(Dense(numbers), Categorical(codes, 2))


def likelihood(y, classes, weight=None):
    return Binomial(y, weight) if classes == 2 else Multinomial(y, classes, weight)


def by_hand(X, y, classes, rate, batches, l2=0.0):
    """The weights and the objective after each list of batches."""
    X, truth = np.c_[np.ones(len(X)), X], np.eye(classes)[y]
    theta, free = np.zeros((classes, X.shape[1])), slice(int(classes == 2), None)
    l2 = np.r_[0, np.full(X.shape[1] - 1, l2 / len(X))]
    weights, losses = [], []
    for epoch in [[], *batches]:
        for rows in epoch:
            residual = np.exp(log_softmax(X[rows] @ theta.T, axis=1)) - truth[rows]
            theta[free] -= rate * (residual.T @ X[rows] / len(residual) + l2 * theta)[free]
        weights.append(theta[free].squeeze().copy())
        loss = -np.sum(truth * log_softmax(X @ theta.T, axis=1)) / len(X)
        losses.append(loss + np.sum(l2 * theta**2) / 2)
    return np.array(weights), np.array(losses)


@pytest.mark.parametrize(
    ("storage", "classes", "n"),
    [
        ("dense", 2, 61),
        ("dense", 3, 61),
        ("dense", 2, 200_000),
        ("sparse", 3, 61),
        ("sparse", 3, 50_000),
        ("stacked", 2, 61),
    ],
)
def test_every_step_is_the_textbooks(storage, classes, n):
    X, y, stacked = table(n, classes)
    matrix = {"dense": Dense(X), "sparse": Sparse(scipy.sparse.csr_array(X)), "stacked": stacked}
    problem = Problem(matrix[storage], likelihood(y, classes), Penalty(l2=2.0))
    run = descend(problem, Schedule(0.2, 8, tol=0))
    weights, losses = by_hand(X, y, classes, 0.2, [[slice(None)]] * 8, l2=2.0)
    assert run.history.step.tolist() == list(range(9))
    assert_allclose(run.history.weights, weights, atol=1e-12)
    assert_allclose(run.history.loss, losses, rtol=1e-12)
    assert_allclose(run.coef.squeeze(), weights[-1], atol=1e-12)
    assert run.loss == pytest.approx(n * losses[-1] - np.sum(run.coef[:, 1:] ** 2))


@pytest.mark.parametrize(
    ("classes", "n", "batch"), [(2, 61, 1), (2, 61, 16), (3, 61, 7), (2, 50_000, 999)]
)
def test_batches_are_the_textbooks_on_rows_shuffled_for_each_pass(classes, n, batch):
    X, y, _ = table(n, classes)
    problem = Problem(Dense(X), likelihood(y, classes), Penalty(l2=2.0))
    run = descend(problem, Schedule(0.02, 3, 0, batch), np.random.RandomState(5))
    random = np.random.RandomState(5)
    batches = [np.split(random.permutation(n), range(batch, n, batch)) for _ in range(3)]
    weights, losses = by_hand(X, y, classes, 0.02, batches, l2=2.0)
    assert_allclose(run.history.weights, weights, atol=1e-12)
    assert_allclose(run.history.loss, losses, rtol=1e-12)


def test_it_stops_at_the_first_step_that_gains_less_than_tol():
    X, y, _ = table()
    run = descend(Problem(Dense(X), Binomial(y)), Schedule(0.3, tol=1e-5))
    gains = -np.diff(run.history.loss)
    assert run.converged
    assert len(gains) == run.iterations
    assert gains[-1] < 1e-5 <= gains[:-1].min()


@pytest.mark.parametrize("intercept", [True, False])
def test_a_long_descent_reaches_the_optimum_with_weights_and_an_offset(intercept):
    X, y, _ = table()
    rows = Binomial(y, weight=1 + np.arange(61) % 3, offset=np.linspace(-1, 1, 61))
    problem = Problem(Dense(X), rows, Penalty(l2=np.arange(5.0)), intercept)
    run = descend(problem, Schedule("auto", 20_000, tol=0))
    assert_allclose(run.coef, solve(problem).coef, atol=1e-8)
    assert run.complaint is None


def test_a_long_history_is_thinned_but_keeps_its_start_and_its_end():
    X, y, _ = table()
    problem = Problem(Dense(X), Binomial(y))
    run = descend(problem, Schedule(1e-3, 10**12, tol=1e-9))
    steps = run.history.step
    assert len(steps) <= 10_001 < run.iterations == steps[-1]
    assert steps[:100].tolist() == list(range(100))
    assert np.all(np.diff(steps) > 0)
    shorter = descend(problem, Schedule(1e-3, steps[-2], tol=0))
    assert_allclose(run.history.weights[-2], shorter.coef[0], rtol=0)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 2**31), st.sampled_from([2, 3]), st.integers(0, 9), st.sampled_from([0, 1e3]))
def test_the_automatic_rate_never_raises_the_loss_in_any_units(seed, classes, decades, l2):
    X, y, _ = table(classes=classes, seed=seed)
    X *= 10 ** np.random.default_rng(seed).uniform(-decades, decades, 5)
    problem = Problem(Dense(X), likelihood(y, classes), Penalty(l2=l2))
    run = descend(problem, Schedule("auto", 200, tol=0))
    assert np.diff(run.history.loss).max() < 1e-14
    assert run.complaint is None


def test_the_safe_rate_is_four_over_the_largest_eigenvalue():
    X, y, _ = table()
    largest = np.linalg.norm(np.c_[np.ones(61), X], 2) ** 2 / 61
    assert safe_rate(Problem(Dense(X), Binomial(y))) == pytest.approx(4 / largest)


@pytest.mark.parametrize("batch", [None, 1, 16])
@pytest.mark.parametrize(("rate", "l2"), [(30, 0), (1e6, 0), (1e308, 0), (30, 50)])
def test_too_large_a_rate_gets_finite_weights_and_a_rate_that_works(rate, l2, batch):
    X, y, _ = table()
    problem = Problem(Dense(X), Binomial(y), Penalty(l2=l2))
    run = descend(problem, Schedule(rate, 300, batch_size=batch))
    assert np.isfinite([*run.coef[0], *run.history.loss, run.loss]).all()
    assert not run.converged
    assert "too large" in run.complaint
    assert "nan" not in run.complaint
    suggested = float(re.search(r"Use (\S+) or less", run.complaint)[1])
    again = descend(problem, Schedule(suggested, 300, batch_size=batch))
    assert again.complaint is None
    assert again.history.loss[-1] < solve(problem).objective / 61 + 0.05


@pytest.mark.parametrize(
    "setting",
    [
        {"learning_rate": 0},
        {"learning_rate": np.nan},
        {"learning_rate": "fast"},
        {"max_iter": 0},
        {"max_iter": 2.5},
        {"tol": -1},
        {"batch_size": 0},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        Schedule(**setting)


@pytest.mark.parametrize("penalty", [Penalty(l1=1.0), Penalty(lower=0.0)])
def test_what_needs_more_than_a_gradient_is_refused(penalty):
    X, y, _ = table()
    with pytest.raises(InputError, match="L1 penalty or to bounds"):
        descend(Problem(Dense(X), Binomial(y), penalty))
