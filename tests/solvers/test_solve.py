import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse

from oddsfit.matrices import Dense, Sparse
from oddsfit.solvers import Penalty, Problem, solve, solve_path, strongest_penalty
from tests.oracle import draw_labels, likelihood, mixed_table, violation

seeds, class_counts = st.integers(0, 10**6), st.sampled_from([2, 3, 5])
penalties = st.sampled_from(
    [
        Penalty(l2=0.5),
        Penalty(l1=2.0),
        Penalty(l1=1.0, l2=1.0),
        Penalty(l2=0.1, lower=0.0),
        Penalty(l1=0.5, lower=-0.2, upper=0.3),
    ]
)


def table(seed, classes, n=150):
    rng = np.random.default_rng(seed)
    X, matrices = mixed_table(rng, n)
    return rng, X, matrices, draw_labels(rng, X, classes)


@given(seeds, class_counts, penalties, st.booleans())
def test_every_storage_reaches_the_same_optimum(seed, classes, penalty, intercept):
    rng, X, matrices, y = table(seed, classes)
    weight = rng.random(len(y)) * 2
    offset = rng.standard_normal(len(y) if classes == 2 else (classes, len(y)))
    rows = likelihood(y, classes, weight, offset)
    first, *others = (solve(Problem(m, rows, penalty, intercept)) for m in matrices.values())
    assert first.converged
    assert violation(X, y, first.coef, penalty, weight, offset, intercept) < 1e-7
    for other in others:
        assert_allclose(other.coef, first.coef, atol=1e-7)


@given(seeds, class_counts, penalties)
def test_integer_weights_equal_repeated_rows(seed, classes, penalty):
    rng, X, _, y = table(seed, classes)
    counts = rng.integers(0, 4, len(y))
    counts[:classes] = 1
    weighted = solve(Problem(Dense(X), likelihood(y, classes, counts), penalty))
    repeated = Problem(Dense(X.repeat(counts, 0)), likelihood(y.repeat(counts), classes), penalty)
    assert_allclose(weighted.coef, solve(repeated).coef, atol=1e-7)


@given(seeds, class_counts, penalties)
def test_row_and_column_order_do_not_matter(seed, classes, penalty):
    rng, X, _, y = table(seed, classes)
    rows, columns = rng.permutation(len(y)), rng.permutation(X.shape[1])
    plain = solve(Problem(Dense(X), likelihood(y, classes), penalty))
    mixed = solve(Problem(Dense(X[rows][:, columns]), likelihood(y[rows], classes), penalty))
    assert_allclose(mixed.coef, plain.coef[:, np.append(0, 1 + columns)], atol=1e-7)


@given(seeds, class_counts)
def test_units_and_offsets_do_not_change_an_unpenalised_fit(seed, classes):
    rng, X, _, y = table(seed, classes, n=600)
    scale = 10.0 ** rng.integers(-9, 10, X.shape[1])
    plain = solve(Problem(Dense(X), likelihood(y, classes)))
    raw = solve(Problem(Dense((X + 1e5) * scale), likelihood(y, classes)))
    assert raw.converged
    assert not raw.unbounded
    assert_allclose(raw.coef[:, 1:] * scale, plain.coef[:, 1:], atol=1e-7)


@given(seeds, class_counts, penalties | st.just(Penalty(l2=np.arange(1.0, 201), lower=0.1)))
def test_empty_sparse_columns_change_nothing(seed, classes, penalty):
    rng, X, _, y = table(seed, classes)
    wide = np.zeros((len(y), 200))
    wide[:, rng.permutation(200)[: X.shape[1]]] = X
    dense, thin = (
        solve(Problem(matrix, likelihood(y, classes), penalty))
        for matrix in (Dense(wide), Sparse(sparse.csr_array(wide)))
    )
    assert_allclose(thin.coef, dense.coef, atol=1e-7)
    assert thin.objective == pytest.approx(dense.objective)


@given(seeds, class_counts)
def test_a_lasso_keeps_only_one_copy_of_a_column(seed, classes):
    _, X, _, y = table(seed, classes)
    problem = Problem(Dense(np.hstack([X, X, 1 - X])), likelihood(y, classes), Penalty(l1=1.0))
    for solution in solve_path(problem, [8, 4, 2, 1]):
        copies = solution.coef[:, 1:].reshape(-1, 3, X.shape[1])
        assert np.count_nonzero(copies, axis=1).max() <= 1


@pytest.mark.parametrize("columns", [10, 900])
@given(seeds, st.sampled_from([2, 3]), st.sampled_from([1.0, 0.5]))
def test_optimality_holds_along_a_path_that_starts_at_zero(columns, seed, classes, share):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((40, columns)) + rng.standard_normal((40, 1))
    y = draw_labels(rng, X, classes)
    problem = Problem(Dense(X), likelihood(y, classes), Penalty(share, 1 - share))
    strengths = strongest_penalty(problem) * np.array([1, 0.99, 0.5, 0.2, 0.05])
    path = list(solve_path(problem, strengths))
    assert not path[0].coef[:, 1:].any()
    assert path[1].coef[:, 1:].any()
    for strength, solution in zip(strengths, path, strict=True):
        assert solution.converged
        assert violation(X, y, solution.coef, problem.penalty.scaled(strength)) < 1e-7
