"""How much each row, and each term's overlap with the others, weighs on a fit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsfit.core.arrays import Floats, Indices
from oddsfit.inference.maximum import Maximum
from oddsfit.likelihoods import probabilities
from oddsfit.losses.identified import BaselineLoss


class Influence(NamedTuple):
    """Of each row of a fit with two classes (Pregibon, 1981)."""

    leverage: Floats
    pearson: Floats
    cooks_distance: Floats


def influence(maximum: Maximum, copies: Floats | float = 1.0) -> Influence:
    """A row that stands for `copies` cases gets the figures of one of them."""
    loss = maximum.loss
    assert isinstance(loss, BaselineLoss)
    y, weight = loss.likelihood.y, loss.likelihood.weight
    weight = (1.0 if weight is None else weight) / np.asarray(copies)
    q, p = probabilities(loss.scores(maximum.parameters)).T
    leverage = weight * p * q * loss.score_variances(maximum.inverse)[0, 0]
    with np.errstate(all="ignore"):  # A row that alone decides a term has leverage 1.
        pearson = (y * q - (1 - y) * p) * np.sqrt(weight / np.maximum(p * q, np.finfo(float).tiny))
        cooks = pearson**2 * leverage / (len(maximum.parameters) * (1 - leverage) ** 2)
    return Influence(leverage, pearson, cooks)


def inflation(covariance: Floats, terms: Sequence[Indices]) -> Floats:
    """Generalised variance inflation factors (Fox and Monette, 1992).

    `covariance` is of the slopes alone, and each term is a list of places in it.
    """
    scale = covariance.diagonal() ** -0.5
    correlation = covariance * scale * scale[:, None]
    both = np.array([correlation, np.linalg.inv(correlation)])
    logs = [np.linalg.slogdet(both[:, term[:, None], term])[1].sum() for term in terms]
    return np.exp(np.array(logs, np.float64))
