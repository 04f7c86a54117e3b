"""Metrics, thresholds, folds and relevance scores, against scikit-learn and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn import metrics as peer

from oddsfit.validation import relevance
from oddsfit.validation.folds import deal_folds
from oddsfit.validation.metrics import Predictions, cheapest_threshold, measure


def predictions(classes, rows=300):
    random = np.random.default_rng(classes)
    scores = random.integers(1, 6, (rows, classes))  # Few values, so that there are ties.
    chances = scores / scores.sum(axis=1, keepdims=True)
    return Predictions(random.multinomial(1, chances).argmax(1), chances, random.random(rows))


@pytest.mark.parametrize("classes", [2, 4])
def test_metrics_are_scikit_learns(classes):
    given, binary = predictions(classes), classes == 2
    found = measure(given, range(classes), 0.4 if binary else None)
    y, weighted = given.codes, {"sample_weight": given.weights}
    p = given.probabilities[:, 1] if binary else given.probabilities
    guess = p >= 0.4 if binary else p.argmax(1)
    average = "binary" if binary else "macro"
    expected = peer.precision_recall_fscore_support(y, guess, average=average, **weighted)
    assert_allclose([found.precision, found.recall, found.f1], expected[:3])
    assert_allclose(found.confusion_matrix, peer.confusion_matrix(y, guess, **weighted))
    assert_allclose(found.accuracy, peer.accuracy_score(y, guess, **weighted))
    assert_allclose(found.auc, peer.roc_auc_score(y, p, multi_class="ovr", **weighted))
    assert_allclose(found.log_loss, peer.log_loss(y, p, **weighted))
    assert_allclose(found.brier, peer.brier_score_loss(y, p, **weighted))


def test_what_one_class_leaves_undefined_is_none():
    found = measure(
        Predictions(np.zeros(2, int), np.full((2, 2), [0.9, 0.1]), np.ones(2)), "ab", 0.5
    )
    assert (found.accuracy, found.auc, found.precision, found.recall) == (1, None, None, None)


def test_no_threshold_costs_less_than_the_chosen_one():
    given = predictions(2)

    def cost(threshold):
        alarm = given.probabilities[:, 1] >= threshold
        return given.weights @ np.where(given.codes, 3 * ~alarm, alarm)

    assert cost(cheapest_threshold(given, 1, 3)) == min(map(cost, np.linspace(0, 1, 999)))


@pytest.mark.parametrize("most", [1, 9])
def test_folds_hold_each_case_out_once_and_share_each_class_evenly(most):
    codes, counts = predictions(4).codes, np.random.default_rng(0).integers(1, most + 1, 300)
    folds = np.array(list(deal_folds(codes, counts, 7, seed=1)))
    assert_array_equal(folds.sum(axis=0), counts)
    assert np.ptp([np.bincount(codes, held) for held in folds], axis=0).max() <= 1
    assert_array_equal(folds, list(deal_folds(codes, counts, 7, seed=1)))


def test_relevance_scores_are_the_textbooks():
    table = np.array([[30.0, 10], [20, 25], [5, 15]])
    assert_allclose(relevance.chi2(table), -np.log(stats.chi2_contingency(table).pvalue))
    # With two degrees of freedom, the p-value is exp(-statistic / 2), however small.
    assert_allclose(relevance.chi2(table * 1e3), stats.chi2_contingency(table * 1e3).statistic / 2)
    plain = peer.mutual_info_score(None, None, contingency=table)
    assert_allclose(relevance.mutual_information(table), plain - 2 / table.sum())
    given = predictions(2)
    x, y = given.probabilities[:, 0], given.codes
    found = relevance.number_correlation(x, y, np.ones(300))
    assert_allclose(found, np.corrcoef(x, y)[0, 1] ** 2 - 1 / 300)
