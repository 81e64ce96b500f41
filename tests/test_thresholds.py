"""The best threshold for each measure: known by enumeration, and learnt from held-out scores."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reference
from reference import (
    ERM,
    Confusion,
    FiniteDistribution,
    LinearRule,
    PlugIn,
    Prepared,
    RandomOverSampler,
    Resampled,
    TunedThreshold,
    TwoGaussians,
    at_most,
    optimal_threshold,
    stratified_folds,
)
from reference.losses import sigmoid
from reference.thresholds import CONCAVE, THRESHOLD_MEASURES, balance_point
from reference.tuned import best_cut
from tests.exact import DISTRIBUTION, finite
from tests.known import cases, exactly
from tests.tally import check, tally

theorem = pytest.mark.theorems
EVERY = pytest.mark.parametrize("measure", THRESHOLD_MEASURES)
GAUSSIANS = TwoGaussians([1, -1], [[4, 1], [1, 2]], 0.1)


def values(D, chances, measure):
    """The measure of each row of chances of answering +1, one chance for each point."""
    yes, positives, negatives = np.asarray(chances, float), D.mass * D.eta, D.mass * (1 - D.eta)
    cells = yes @ positives, (1 - yes) @ positives, yes @ negatives, (1 - yes) @ negatives
    return getattr(Confusion(*cells), measure)


def best_of_all(D, measure, chances=(0, 1)):
    return values(D, list(product(chances, repeat=len(D.mass))), measure).max()


def reached(D, optimum, measure):
    return values(
        D, (D.eta > optimum.threshold) + optimum.coin * (D.eta == optimum.threshold), measure
    )


@theorem
@given(DISTRIBUTION)
def test_a_threshold_is_the_best_of_all_classifiers_for_am_f1_and_g_tp_pr(D):
    for measure in "am", "f1", "g_tp_pr":
        best = optimal_threshold(D, measure)
        t = balance_point(measure, D.confusion(D.threshold_rule(best.threshold)))
        assert best.value == exactly(best_of_all(D, measure)) == reached(D, best, measure)
        assert values(D, D.eta > t, measure) == pytest.approx(best.value, rel=1e-6)
    tally("Other measures: AM, F1, G-TP/PR")


@theorem
@given(DISTRIBUTION, st.sampled_from(CONCAVE))
def test_a_threshold_and_a_coin_beat_all_classifiers_for_gm_hm_and_qm(D, measure):
    plain, tossed = (optimal_threshold(D, measure, randomise) for randomise in (False, True))
    assert plain.value == exactly(max(values(D, D.eta > t, measure) for t in [-1, *D.eta]))
    assert [plain.value, tossed.value] == exactly([reached(D, o, measure) for o in (plain, tossed)])
    rival = best_of_all(D, measure, chances=np.linspace(0, 1, 5))
    check("Other measures: GM, HM, QM", at_most(rival, tossed.value))


@cases("best_classifier")
def test_known_values(inputs, expected):
    D = finite(inputs)
    for measure, known in expected.items():
        assert optimal_threshold(D, measure).value == exactly(known["best_threshold_rule"])
        assert best_of_all(D, measure) == exactly(known["best_deterministic"])
        assert getattr(D.confusion(known["a_best_h"]), measure) == exactly(
            known["best_deterministic"]
        )


@pytest.mark.parametrize("measure", CONCAVE)
def test_without_a_coin_a_threshold_can_lose(measure):
    D = FiniteDistribution([0.25, 0.5, 0.25], [0.3, 0.4, 0.5])
    plain, tossed = (optimal_threshold(D, measure, randomise).value for randomise in (False, True))
    assert plain < getattr(D.confusion([-1, 1, -1]), measure) < tossed


@pytest.mark.parametrize(
    ("measure", "plain", "tossed"), [("gm", 0, 0.5), ("hm", 0, 0.5), ("qm", 0.5, 0.75)]
)
@pytest.mark.parametrize("D", [FiniteDistribution([1], [0.2]), TwoGaussians([0], [[1]], 0.2)])
def test_where_x_says_nothing_a_fair_coin_is_best(D, measure, plain, tossed):
    assert optimal_threshold(D, measure).value == plain
    assert optimal_threshold(D, measure, randomise=True) == exactly((0.2, tossed, 0.5))


def test_the_six_thresholds_differ_when_eta_has_a_beta_distribution():
    eta = (np.arange(200_000) + 0.5) / 200_000
    D = FiniteDistribution((1 - eta) ** 5 / np.sum((1 - eta) ** 5), eta)  # Beta(1, 6)
    found = [optimal_threshold(D, measure).threshold for measure in THRESHOLD_MEASURES]
    assert found == pytest.approx([0.14286, 0.14975, 0.15212, 0.15256, 0.20345, 0.125], abs=1e-5)


@EVERY
@pytest.mark.parametrize(("delta", "p"), [(0.05, 0.3), (0.5, 1e-4), (1, 0.1), (2, 0.9), (45, 0.01)])
def test_on_gaussians_no_threshold_of_a_fine_grid_does_better(measure, delta, p):
    D = TwoGaussians([delta], [[1]], p)
    best = optimal_threshold(D, measure)
    rivals = [D.confusion(D.threshold_rule(t)) for t in sigmoid(np.linspace(-12, 6, 300))]
    assert max(getattr(cells, measure) for cells in rivals) <= best.value + 1e-15
    assert measure in ("f1", "g_tp_pr") or best.threshold == pytest.approx(p, rel=1e-9)


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=12),
    st.sampled_from(THRESHOLD_MEASURES),
)
def test_the_best_cut_is_the_best_on_its_rows(rows, measure):
    y, score = np.array([(0, 2), (1, 3), *rows]).T
    measured = getattr(reference, measure)
    best = max(measured(y, score > t) for t in range(-1, 6))
    assert measured(y, score > best_cut(y, score, measure)) == exactly(best)


@pytest.mark.parametrize("score", [[1.0, np.nextafter(1, 2)], [1e300, 1e300], [0.0, 0.0]])
def test_a_cut_stays_below_the_lowest_score_that_it_accepts(score):
    assert score[1] > best_cut([0, 1], score, "f1") > -np.inf


@EVERY
def test_the_learnt_threshold_nears_the_optimum(measure):
    model = TunedThreshold(PlugIn(lam=1e-4), measure).fit(*GAUSSIANS.sample(20_000))
    best = optimal_threshold(GAUSSIANS, measure)
    assert 0 <= best.value - getattr(GAUSSIANS.confusion(LinearRule.of(model)), measure) < 0.005
    assert model.threshold_ == pytest.approx(best.threshold, rel=0.3)


def test_the_cut_comes_from_held_out_scores_at_one_lam():
    X, y = GAUSSIANS.sample(200)
    model, score = TunedThreshold(Prepared(PlugIn()), "f1").fit(X, y), np.zeros(200)
    for train, held_out in stratified_folds(y):
        fold = Prepared(PlugIn(lam=model.classifier_.classifier_.lam_)).fit(X[train], y[train])
        score[held_out] = fold.decision_function(X[held_out])
    assert model.cut_ == exactly(best_cut(y, score, "f1"))
    assert model.classifier.classifier.lam == "auto"


@EVERY
def test_renaming_the_classes_changes_nothing_and_the_probabilities_agree(measure):
    (X, y), (X_new, _) = GAUSSIANS.sample(300), GAUSSIANS.sample(500, 1)
    answers = []
    for rare, common in ("fraud", "ok"), (1, 0):
        model = TunedThreshold(ERM(lam=0.01), measure).fit(X, np.where(y == 1, rare, common))
        answers.append(model.predict(X_new) == rare)
        second = model.predict_proba(X_new)[:, 1] > model.threshold_
        assert np.array_equal(model.classes_.take(second), model.predict(X_new))
    assert np.array_equal(*answers)


def test_the_common_class_can_be_named_as_positive():
    X, y = GAUSSIANS.sample(2000)
    rare, common = (TunedThreshold(ERM(lam=0.01), "f1", label).fit(X, y) for label in (None, -1))
    assert rare.threshold_ < 0.4 < common.threshold_


def test_probabilities_keep_the_original_class_ratio_with_a_sampler_inside_or_outside():
    X, y = GAUSSIANS.sample(2000)
    for model in (
        TunedThreshold(Resampled(RandomOverSampler(), ERM(lam=0.01))),
        Resampled(RandomOverSampler(), TunedThreshold(ERM(lam=0.01))),
    ):
        assert model.fit(X, y).predict_proba(X)[:, 1].mean() == pytest.approx(
            np.mean(y == 1), abs=0.005
        )


def test_it_takes_another_library_s_model_and_missing_values_if_the_model_does():
    X, y = GAUSSIANS.sample(2000)
    bayes = pytest.importorskip("sklearn.naive_bayes").GaussianNB()
    X[0, 0] = np.nan
    tuned, plain = (m.fit(X, y) for m in (TunedThreshold(Prepared(bayes)), Prepared(bayes)))
    assert tuned.score(X, y) > plain.score(X, y) + 0.1


def test_bad_input_is_refused():
    X, y = np.arange(5.0)[:, None], [0, 0, 0, 0, 1]
    with pytest.raises(ValueError, match="measure must be one of"):
        optimal_threshold(GAUSSIANS, "auc_roc")
    with pytest.raises(ValueError, match="measure must be one of"):
        TunedThreshold(ERM(lam=1.0), "F1").fit(X, y)
    with pytest.raises(ValueError, match="1 row; cross-validation needs 2"):
        TunedThreshold(ERM(lam=1.0)).fit(X, y)
    with pytest.raises(ValueError, match="score has infinity"):
        best_cut([0, 1], [0, np.inf], "f1")
