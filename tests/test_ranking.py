"""The curves and their areas, against counting every pair and every threshold."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.ranking import auc_pr, auc_roc, pr_curve, roc_curve, threshold_sweep

ROUNDING = 1e-14  # a short sum of numbers no larger than 1
EVERYTHING = [auc_roc, auc_pr, roc_curve, pr_curve, threshold_sweep]
SCORES = st.lists(
    st.sampled_from([-np.inf, -1.0, -0.0, 0.0, 1.0, 1 + 2e-16, 1e300, np.inf]),
    min_size=1,
    max_size=8,
)


@given(SCORES, SCORES, st.integers(0, 99))
def test_curves_and_areas_are_exact_under_ties_in_any_row_order(positives, negatives, seed):
    P, N = len(positives), len(negatives)
    order = np.random.default_rng(seed).permutation(P + N)
    y, score = np.repeat([1, 0], [P, N])[order], np.array(positives + negatives)[order]
    falling = sorted(set(score), reverse=True)
    tp, fp = (np.array([sum(s >= t for s in of) for t in falling]) for of in (positives, negatives))

    thresholds, cells = threshold_sweep(y, score)
    assert thresholds.tolist() == falling and cells.tp.dtype == float
    assert np.array_equal([cells.tp, cells.fn, cells.fp, cells.tn], [tp, P - tp, fp, N - fp])
    assert np.array_equal(roc_curve(y, score), [[0, *fp / N], [0, *tp / P]])
    assert np.array_equal(pr_curve(y, score), [tp / P, tp / (tp + fp)])

    wins = sum(Fraction((a > b) + (a >= b), 2) for a in positives for b in negatives)
    assert auc_roc(y, score) == float(wins / (P * N))
    steps = np.diff(tp, prepend=0) / P @ (tp / (tp + fp))
    assert auc_pr(y, score) == pytest.approx(steps, abs=ROUNDING)


def test_tied_scores_get_steps_and_not_trapezoids():
    y, score = [1, 0, 1, 0, 0, 0, 0, 0], [0.8, 0.8, 0.3, 0.3, 0.3, 0.3, 0.1, 0.1]
    assert (auc_roc(y, score), auc_pr(y, score)) == pytest.approx((3 / 4, 5 / 12))
    y, score = [1] + [0] * 49, [0.3] * 50
    assert (auc_roc(y, score), auc_pr(y, score)) == (1 / 2, 1 / 50)


@pytest.mark.parametrize("digits", [0, 12])
def test_curves_and_areas_agree_with_scikit_learn(digits):
    metrics, rng = pytest.importorskip("sklearn.metrics"), np.random.default_rng(0)
    y = rng.random(2000) < 0.05
    score = (rng.normal(size=2000) + y).round(digits)
    assert auc_roc(y, score) == pytest.approx(metrics.roc_auc_score(y, score), abs=ROUNDING)
    assert auc_pr(y, score) == pytest.approx(
        metrics.average_precision_score(y, score), abs=ROUNDING
    )
    peer = metrics.roc_curve(y, score, drop_intermediate=False)
    assert np.array_equal(roc_curve(y, score), peer[:2])
    precision, recall, _ = metrics.precision_recall_curve(y, score)
    assert np.array_equal(pr_curve(y, score), [recall[-2::-1], precision[-2::-1]])


@pytest.mark.parametrize(("negative", "positive"), [(1, 2), (2, 1), ("ok", "fraud")])
def test_every_ranking_measure_takes_the_same_positive_label(negative, positive):
    y, score = [negative] * 4 + [positive] * 2, [0.1, 0.2, 0.3, 0.6, 0.5, 0.9]
    assert auc_roc(y, score, positive) == 7 / 8
    assert auc_pr(y, score, positive) == pytest.approx(5 / 6)
    for curve in (roc_curve, pr_curve):
        assert np.array_equal(curve(y, score, positive), curve([0, 0, 0, 0, 1, 1], score))
    for measure in EVERYTHING:
        with pytest.raises(ValueError, match="say which is positive"):
            measure(y, score)


def test_columns_do_not_broadcast():
    assert auc_roc([[0], [1], [0]], [[1], [2], [3]]) == 1 / 2


@pytest.mark.parametrize("measure", EVERYTHING)
@pytest.mark.parametrize(
    ("y", "score", "message"),
    [
        ([0, 0], [1, 2], r"the positive class \(1\) is missing"),
        ([0, 1], [1, np.nan], "score has NaN at row 1"),
        ([0, 1], [1, 2, 3], "y has 2 rows, score has 3 rows"),
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], r"score must have one entry per row.*\(2, 2\)"),
    ],
)
def test_undefined_rankings_are_refused(measure, y, score, message):
    with pytest.raises(ValueError, match=message):
        measure(y, score)


def test_the_slides_auc_is_the_area_of_the_answers_and_not_of_the_score():
    y, score = [0, 0, 0, 1, 1], np.array([0.1, 0.2, 0.3, 0.4, 0.9])
    sensitivity, specificity = 1 / 2, 3 / 3
    assert auc_roc(y, score > 0.5) == (sensitivity + specificity) / 2
    assert auc_roc(y, score) == 1
