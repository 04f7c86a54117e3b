import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

from oddsfit import GradientPCA, InputError

IRIS = datasets.load_iris().data


def assert_agrees_with_svd(X, count=None):
    ours, theirs = GradientPCA(count).fit(X), PCA(count, svd_solver="full").fit(X)
    assert_allclose(ours.components_, theirs.components_, atol=1e-6, rtol=0)
    assert_allclose(ours.explained_variance_, theirs.explained_variance_, rtol=1e-6)
    assert_allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_, rtol=1e-6)
    return ours, theirs


def with_variances(variances, rows=200):
    random = np.random.default_rng(0)
    noise = random.standard_normal((rows, len(variances)))
    white = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(rows - 1)
    turn = np.linalg.qr(random.standard_normal((len(variances),) * 2))[0]
    return white * np.sqrt(variances) @ turn


@parametrize_with_checks([GradientPCA()])
def test_follows_scikit_learns_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("load", "count"),
    [(datasets.load_wine, None), (datasets.load_breast_cancer, None), (datasets.load_digits, 30)],
)
def test_agrees_with_pca_on_real_tables_in_raw_units(load, count):
    X = load().data
    ours, theirs = assert_agrees_with_svd(X, count)
    assert_allclose(ours.transform(X), theirs.transform(X), atol=1e-6)


@pytest.mark.parametrize("unit", [1e-120, 1e-9, 1e9, 1e120])
def test_units_do_not_matter(unit):
    assert_agrees_with_svd(IRIS * unit)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 2**31), st.integers(3, 60), st.integers(1, 12), st.integers(0, 3))
def test_agrees_with_pca_whatever_the_shape_scales_and_offsets(seed, n, p, decades):
    random = np.random.default_rng(seed)
    X = random.standard_normal((n, p)) @ random.standard_normal((p, p)) + 100 * random.random(p)
    assert_agrees_with_svd(X * 10 ** random.uniform(-decades, decades, p), min(n - 1, p))


def test_tells_apart_variances_that_nearly_tie():
    assert_agrees_with_svd(with_variances([1.0, 0.9999, 0.9998, 0.5, 0.49999, 1e-14]))


def test_tall_data_is_reduced_block_by_block():
    assert_agrees_with_svd(with_variances([9.0, 4.0, 1.0], rows=10_000) + 1e6)


@pytest.mark.parametrize(
    "X",
    [
        np.c_[IRIS, IRIS[:, 0], IRIS[:, 1] - IRIS[:, 2], np.ones(150)],
        np.c_[IRIS[:, 0], IRIS[:, 0]],
        IRIS[:3],
        np.ones((5, 3)),
        with_variances([1.0, 1.0, 1.0]),
    ],
    ids=["collinear", "twins", "wide", "constant", "tied"],
)
def test_undetermined_directions_are_still_orthonormal_and_lose_nothing(X):
    pca = GradientPCA().fit(X)
    assert_allclose(pca.components_ @ pca.components_.T, np.eye(min(X.shape)), atol=1e-12)
    assert_allclose(pca.inverse_transform(pca.transform(X)), X, atol=1e-10)
    assert_allclose(pca.explained_variance_.sum(), X.var(axis=0, ddof=1).sum())


def test_a_fixed_rate_takes_the_textbook_steps():
    climb = GradientPCA(1, learning_rate=0.05, max_iter=20, tol=0).fit(IRIS).history_[0]
    covariance, w = np.cov(IRIS.T), climb.direction[0]
    assert climb.step.tolist() == list(range(21))
    for direction, variance in zip(climb.direction, climb.variance, strict=True):
        assert_allclose(direction, w, atol=1e-12)
        assert variance == pytest.approx(w @ covariance @ w)
        w = w + 0.05 * 2 * covariance @ w
        w /= np.linalg.norm(w)


@pytest.mark.parametrize("columns", [1, 2, 3, 4])
@pytest.mark.parametrize("seed", range(5))
def test_steps_past_the_top_do_no_harm(columns, seed):
    X = IRIS[:, :columns]
    pca = GradientPCA(tol=0, max_iter=300, random_state=seed).fit(X)
    assert_allclose(pca.components_, PCA().fit(X).components_, atol=1e-9)


def test_the_variance_never_falls_on_the_way():
    for climb in GradientPCA().fit(datasets.load_wine().data).history_:
        assert np.all(np.diff(climb.variance) >= -1e-12 * climb.variance[-1])


def test_a_share_of_the_variance_chooses_the_count():
    assert GradientPCA(0.95).fit(IRIS).n_components_ == PCA(0.95).fit(IRIS).n_components_ == 2


def test_an_unfinished_climb_says_so():
    with pytest.warns(ConvergenceWarning, match="Component 1 was still climbing after 5 steps"):
        GradientPCA(learning_rate=1e-4, max_iter=5).fit(IRIS)


def test_frames_come_back_with_named_components():
    frame = pd.DataFrame(IRIS, columns=list("abcd"))
    result = GradientPCA(2).set_output(transform="pandas").fit_transform(frame)
    assert list(result.columns) == ["gradientpca0", "gradientpca1"]


def test_impossible_counts_are_refused():
    with pytest.raises(InputError, match="at most 4"):
        GradientPCA(5).fit(IRIS)
    with pytest.raises(InputError, match="there are 2 components"):
        GradientPCA(2).fit(IRIS).inverse_transform(IRIS)
