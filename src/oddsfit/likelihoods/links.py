"""From a fitted model's scores, one for each class after the first, to its probabilities."""

from abc import ABC, abstractmethod

import numpy as np

from oddsfit.core.arrays import Floats
from oddsfit.likelihoods.base import probabilities


def _sigmoid(scores: Floats) -> Floats:
    return probabilities(scores.reshape(1, -1))[:, 1].reshape(scores.shape)


class Link(ABC):
    """Scores have the shape (classes - 1, n)."""

    @abstractmethod
    def probabilities(self, scores: Floats) -> Floats:
        """Each class's probability, (n, classes)."""

    @abstractmethod
    def slopes(self, scores: Floats, code: int) -> Floats:
        """The derivatives of one class's probability in each score."""


class BaselineLink(Link):
    """Each score is the log-odds of its class against the first."""

    def probabilities(self, scores: Floats) -> Floats:
        if len(scores) > 1:
            scores = np.vstack([np.zeros(scores.shape[1]), scores])
        return probabilities(scores)

    def slopes(self, scores: Floats, code: int) -> Floats:
        chances = self.probabilities(scores).T
        pulls = -chances
        pulls[code] = np.delete(chances, code, axis=0).sum(axis=0)  # 1 - p, with all its digits
        return np.asarray(chances[code] * pulls[1:])


class CumulativeLink(Link):
    """Score j is the log-odds of a class above class j.

    >>> CumulativeLink().probabilities(np.log([[3.0], [1 / 3]]))
    array([[0.25, 0.5 , 0.25]])
    """

    def probabilities(self, scores: Floats) -> Floats:
        # A product, where the difference of two sigmoids would lose its digits in the tails.
        chances = np.ones((1 + len(scores), scores.shape[1]))
        chances[1:] *= _sigmoid(scores)
        chances[:-1] *= _sigmoid(-scores)
        chances[1:-1] *= -np.expm1(np.diff(scores, axis=0))
        return chances.T

    def slopes(self, scores: Floats, code: int) -> Floats:
        signs = np.diff(np.eye(1 + len(scores))[code])
        return np.asarray(signs[:, None] * _sigmoid(scores) * _sigmoid(-scores))


def against_baseline(by_class: Floats) -> Floats:
    """A solver's row for each class, as a model's row for each class after the first.

    Two classes have one row, which is the same in both.
    """
    return by_class if len(by_class) == 1 else by_class[1:] - by_class[0]
