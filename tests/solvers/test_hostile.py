"""Seeded problems that combine whatever makes a fit hard."""

import numpy as np
import pytest
from scipy import sparse

from benchmarks import data
from oddsfit.matrices import as_matrix
from oddsfit.solvers import Accuracy, Penalty, Problem, solve
from tests.oracle import draw_labels, likelihood, objective

SHAPES = [(5, 3), (30, 8), (30, 200), (200, 20), (200, 700), (2000, 60), (1500, 500), (40000, 20)]
SHAPES += [(100000, 12), (6000, 150)]


def columns(rng, pick, n, p):
    X = rng.standard_normal((n, p))
    kind = pick("plain", "alike", "low rank", "flags", "copies", "cauchy", "powers", "sparse")
    if kind == "alike":
        X = X * pick(0.3, 0.01) + rng.standard_normal((n, 1))
    elif kind == "low rank":
        X = rng.standard_normal((n, 3)) @ rng.standard_normal((3, p)) + X * pick(0, 1e-3, 1e-5)
    elif kind == "flags":
        X[:, ::2] = rng.random((n, (p + 1) // 2)) < np.geomspace(1 / n, 0.3, (p + 1) // 2)
    elif kind == "copies":
        X[:, 1::2] = X[:, : p // 2 * 2 : 2]
    elif kind == "cauchy":
        X = rng.standard_cauchy((n, p))
    elif kind == "powers":
        X[:, :3] = np.vander(rng.uniform(1990, 2020, n), 4)[:, :3]
    elif kind == "sparse":
        X *= rng.random((n, p)) < 0.05
    return X, kind


def hostile(seed):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    (n, p), classes = pick(*SHAPES), pick(2, 2, 2, 3, 6)
    X, kind = columns(rng, pick, n, p)
    classes = min(classes, n)
    y = draw_labels(rng, X, classes, pick(0, 1.5, 6, 50))
    if pick(0, 0, 0, 1):
        y[rng.random(n) < 0.97] = 0
        y[:classes] = np.arange(classes)
    if pick(0, 0, 1):
        X = X * 10.0 ** rng.uniform(-4, 5, p)
    if pick(0, 0, 1) and kind != "sparse":
        X = X + X.std(0) * 10.0 ** rng.uniform(0, 4, p)
    if pick(0, 0, 1):
        X, y = X[np.argsort(y)], np.sort(y)
    weight = pick(None, None, rng.random(n), 10.0 ** rng.uniform(-3, 4, n))
    offset = rng.standard_normal(n if classes == 2 else (classes, n)) * pick(1, 8)
    offset = pick(None, None, None, offset)
    strength, share = pick(1e-4, 0.01, 1, 1, 100), pick(0, 0, 0, 0.5, 1)
    penalty = Penalty(strength * share, strength * (1 - share), pick(-np.inf, -np.inf, -np.inf, 0))
    intercept = pick(True, True, True, False)
    matrix = as_matrix(pick(np.asarray, np.asarray, np.asfortranarray, sparse.csr_array)(X))
    problem = Problem(matrix, likelihood(y, classes, weight, offset), penalty, intercept)
    return problem, lambda coef: objective(X, y, coef, penalty, weight, offset)


# Each of these defeats a simpler rule for sampling, damping or stopping.
TRAPS = [20, 109, 127, 193, 235, 281, 496, 566, 2193, 2480]


@pytest.mark.parametrize("seed", [*TRAPS, *range(1000, 1030)])
def test_a_much_closer_look_finds_nothing_a_millionth_better(seed):
    problem, value = hostile(seed)
    default = solve(problem)
    closer = solve(problem, Accuracy(1e-15, max_iter=300), default.coef)
    assert default.converged
    assert value(default.coef) <= value(closer.coef) * (1 + 1e-6)


def gap_of_the_default(X, y, penalty):
    problem = Problem(as_matrix(X), likelihood(y, y.max() + 1), penalty)
    default = solve(problem)
    closer = solve(problem, Accuracy(1e-15, max_iter=300), default.coef)
    assert default.converged
    return objective(X, y, default.coef, penalty) / objective(X, y, closer.coef, penalty) - 1


# Heavy tails, a class of a few rows, and a ridge too weak to keep the classes together.
@pytest.mark.parametrize("seed", [211, 244, 403])
def test_a_slow_descent_among_many_classes_is_not_taken_for_the_end(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_t(2, (900, 100))
    y = data.labels(rng, np.tanh(X), 8, spread=3.0, base=-5)
    assert gap_of_the_default(X, y, Penalty(l2=10 ** rng.uniform(-5, -3))) <= 1e-6


def test_a_last_step_does_not_undo_rows_that_have_no_curvature():
    rng = np.random.default_rng(6006)
    rng.bit_generator.advance(3)
    X = rng.standard_t(2, (933, 141))
    rng.bit_generator.advance(1)
    y = data.labels(rng, np.tanh(X), 8, spread=3.0, base=-5)
    assert gap_of_the_default(X, y, Penalty(l2=1 / 60665.573192298674)) <= 1e-6


def test_a_weak_lasso_on_nearly_separable_text_goes_on_to_the_optimum():
    X, y = data.tf_idf(2700, 960, 3, seed=8, words=20)
    assert gap_of_the_default(X, y, Penalty(l1=3e-4)) <= 1e-6
