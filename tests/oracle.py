"""Plain NumPy statements of what the solvers must achieve, and small problems to try them on."""

import numpy as np
from scipy import sparse
from scipy.special import expit, logsumexp, softmax

from oddsfit.likelihoods import Binomial, Multinomial
from oddsfit.matrices import Categorical, Dense, Sparse, Stacked


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def loss_and_gradient(X, y, coef, weight=None, offset=None):
    """For coefficients (K, 1 + p); X may be sparse."""
    weight = np.ones(len(y)) if weight is None else weight
    scores = (X @ coef[:, 1:].T).T + coef[:, :1] + (0 if offset is None else offset)
    if len(coef) == 1:
        losses, residual = np.logaddexp(0, scores[0]) - y * scores[0], expit(scores) - y
    else:
        losses = logsumexp(scores, axis=0) - scores[y, np.arange(len(y))]
        residual = softmax(scores, axis=0) - (y == np.arange(len(coef))[:, None])
    residual = residual * weight
    return weight @ losses, np.column_stack([residual.sum(axis=1), residual @ X])


def objective(X, y, coef, penalty, weight=None, offset=None):
    slopes = coef[:, 1:]
    cost = penalty.l1 * np.abs(slopes) + penalty.l2 * slopes**2 / 2
    return loss_and_gradient(X, y, coef, weight, offset)[0] + cost.sum()


def violation(X, y, coef, penalty, weight=None, offset=None, intercept=True):
    """How far a proximal-gradient step moves the coefficients: zero only at the optimum."""
    gradient = loss_and_gradient(X, y, coef, weight, offset)[1]
    slopes = coef[:, 1:]
    moved = slopes - gradient[:, 1:] - penalty.l2 * slopes
    moved = np.sign(moved) * np.maximum(np.abs(moved) - penalty.l1, 0)
    worst = np.abs(np.clip(moved, penalty.lower, penalty.upper) - slopes).max(initial=0)
    return max(worst, np.abs(gradient[:, 0]).max() * intercept)


def draw_labels(rng, X, classes=2, strength=1.5):
    """Labels from a logistic model on the standardised columns; every class appears."""
    spread = X.std(axis=0)
    Z = (X - X.mean(axis=0)) / np.where(spread > 0, spread, 1)
    scores = Z @ rng.standard_normal((X.shape[1], classes)) * strength / np.sqrt(2 * X.shape[1])
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    y[:classes] = np.arange(classes)
    return y


def likelihood(y, classes, weight=None, offset=None):
    if classes == 2:
        return Binomial(y, weight, offset)
    return Multinomial(y, classes, weight, offset)


def mixed_table(rng, n, numbers=3, levels=(3, 4)):
    """The same matrix as an array, and in each storage."""
    dense = rng.standard_normal((n, numbers)).astype(np.float32).astype(np.float64)
    drawn = [rng.integers(0, count, n) for count in levels]
    starts = np.cumsum([0, *(count - 1 for count in levels)])
    codes = np.column_stack(
        [np.where(d, d - 1 + start, -1) for d, start in zip(drawn, starts, strict=False)]
    )
    dummies = [np.eye(count)[d, 1:] for d, count in zip(drawn, levels, strict=True)]
    X = np.hstack([dense, *dummies])
    coded = Categorical(codes, int(starts[-1]))
    return X, {
        "rows": Dense(X),
        "columns": Dense(np.asfortranarray(X)),
        "single": Dense(X.astype(np.float32)),
        "sparse": Sparse(sparse.csr_array(X)),
        "coded": Stacked(Dense(np.asfortranarray(dense)), coded),
    }
