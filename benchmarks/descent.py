"""Gradient descent beside the NumPy loop that a student writes, and PCA by ascent beside SVD.

Each side's time is its best of several runs, and for oddsfit it is the whole `fit` call. NumPy
gets the better of one BLAS thread and all.
"""

import timeit

import numpy as np
from sklearn.datasets import load_digits, load_iris, make_blobs
from sklearn.decomposition import PCA
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

from oddsfit import GradientLogisticRegression, GradientPCA


def numpy_loop(X, y, max_iter, tol, learning_rate=0.01):
    """The same steps and stopping rule, with each product and sigmoid computed once a step."""
    X = np.column_stack([np.ones(len(X)), X])
    theta, p, last = np.zeros(X.shape[1]), np.full(len(X), 0.5), np.log(2)
    for _ in range(max_iter):
        theta -= learning_rate * (X.T @ (p - y)) / len(X)
        p = 1 / (1 + np.exp(-(X @ theta)))
        loss = -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))
        if abs(loss - last) < tol:
            break
        last = loss
    return theta


def problems():
    X, y = load_iris(return_X_y=True)
    X, _, y, _ = train_test_split(X[:100, :2], y[:100], test_size=0.2, random_state=0)
    yield "iris lesson", X, y, 10_000, 1e-8
    X, y = make_blobs(60, centers=2, random_state=0, cluster_std=0.5)
    yield "blobs lesson", X[:50], y[:50], 1000, 0
    random = np.random.default_rng(0)
    for n, p, steps in [(5_000, 20, 1000), (100_000, 20, 100), (500_000, 100, 30)]:
        X = random.standard_normal((n, p))
        y = (X[:, :5].sum(axis=1) + random.logistic(size=n) > 0).astype(int)
        yield "normal columns", X, y, steps, 0


def best_seconds(job, repeat):
    return min(timeit.repeat(job, number=1, repeat=repeat))


def compare(name, X, y, steps, tol):
    model = GradientLogisticRegression(max_iter=steps, tol=tol).fit(X, y)
    theta = numpy_loop(X, y, steps, tol)
    difference = np.abs(theta - model.history_.weights[-1]).max()
    repeat, theirs = 15 if len(X) < 1000 else 3, np.inf
    for threads in (None, 1):
        with threadpool_limits(threads):
            theirs = min(theirs, best_seconds(lambda: numpy_loop(X, y, steps, tol), repeat))
    ours = best_seconds(lambda: model.fit(X, y), repeat)
    print(
        f"| {name}, {len(X):,} x {X.shape[1]} | {model.n_iter_:,} | {1e3 * theirs:.1f} ms "
        f"| {1e3 * ours:.2f} ms | {theirs / ours:.1f} | {difference:.0e} |"
    )


def compare_pca(name, X, count):
    ascent, svd = GradientPCA(count), PCA(count, svd_solver="full")
    ours, theirs = best_seconds(lambda: ascent.fit(X), 3), best_seconds(lambda: svd.fit(X), 3)
    difference = np.abs(ascent.components_ - svd.components_).max()
    print(
        f"| {name}, {len(X):,} x {X.shape[1]:,} | {count} | {ascent.n_iter_} "
        f"| {1e3 * theirs:.0f} ms | {1e3 * ours:.0f} ms | {difference:.0e} |"
    )


def main():
    print("| Problem | Steps | NumPy loop | oddsfit | Times faster | Largest difference |")
    print("|---|---|---|---|---|---|")
    for problem in problems():
        compare(*problem)
    print("\n| PCA | Components | Longest climb | By SVD | By ascent | Largest difference |")
    print("|---|---|---|---|---|---|")
    random = np.random.default_rng(0)
    compare_pca("digits", load_digits().data, 60)
    compare_pca("noise", random.standard_normal((200_000, 50)), 5)
    compare_pca("noise", random.standard_normal((300, 5_000)), 5)


if __name__ == "__main__":
    main()
