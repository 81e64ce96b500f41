"""k-NN, RBFN, VCB-SVM and ISDA against brute force, peers and awkward samples."""

import numpy as np
import pytest

from reference import isda, rbfn, vcb_svm
from reference.comparison import compare
from reference.estimator import clone
from reference.isda import ISDA
from reference.knn import KNearestNeighbours
from reference.methods import TREES_AND_BASELINES
from reference.rbfn import RBFNetwork
from reference.resampled import Resampled
from reference.sampling import RandomOverSampler
from reference.vcb_svm import VCBSVM

MODELS = [KNearestNeighbours(), RBFNetwork(), VCBSVM(), ISDA(n_estimators=10)]
each_model = pytest.mark.parametrize("model", MODELS, ids=repr)


def gaussians(n, d=3, seed=0):
    """A tenth are positive, 3 deviations away: the best AM is 0.933."""
    y = (np.arange(n) % 10 == 3).astype(int)
    return np.random.default_rng(seed).normal(size=(n, d)) + 3 * y[:, None] / np.sqrt(d), y


@each_model
def test_it_finds_the_rare_class_and_its_probabilities_agree_with_its_answers(model):
    (X, y), (new, truth) = gaussians(600), gaussians(2000, seed=1)
    model = clone(model).fit(X, y)
    assert model.score(new, truth) > 0.87 and model.threshold_ == 0.1
    assert np.array_equal(model.predict(new), model.predict_proba(new)[:, 1] > model.threshold_)


@each_model
def test_the_origin_and_the_names_of_the_classes_do_not_matter(model):
    X, y = gaussians(200)
    answers = clone(model).fit(X, y).predict(X)
    assert np.mean(clone(model).fit(X + 1e7, 1 - y).predict(X + 1e7) == 1 - answers) > 0.98


@each_model
@pytest.mark.parametrize(
    "X", [np.ones((12, 2)), np.eye(12, 40), np.arange(24).reshape(12, 2) // 12], ids=np.shape
)
def test_one_rare_row_among_constant_wide_or_repeated_rows(model, X):
    eta = clone(model).fit(X, [0] * 11 + [1]).predict_proba(X)[:, 1]
    assert (eta >= 0).all() and (eta <= 1).all() and eta[-1] >= eta[0]


def test_every_one_is_a_method_of_compare():
    board = compare(*gaussians(200), methods=list(TREES_AND_BASELINES), splits=1)
    assert not board.failures and not board.notes and not board.linear
    assert all(board.mean(method, "am") > 0.7 for method in TREES_AND_BASELINES)


def test_knn_counts_the_nearest_rows_and_keeps_its_own_copy():
    X, y = gaussians(80)
    X, new = X.round(), gaussians(40, seed=1)[0].round()
    nearest = ((new[:, None] - X) ** 2).sum(axis=2).argsort(axis=1, kind="stable")[:, :7]
    model = KNearestNeighbours(7).fit(X, y)
    X[:] = 0
    assert np.array_equal(model.predict_proba(new)[:, 1], y[nearest].mean(axis=1))


def test_k_means_ends_with_each_centre_at_the_mean_of_its_rows():
    X = gaussians(60)[0]
    centres, spread = rbfn.k_means(X, 4, np.random.default_rng(0))
    squared = ((X[:, None] - centres) ** 2).sum(axis=2)
    means = [X[squared.argmin(axis=1) == j].mean(axis=0) for j in range(4)]
    assert centres == pytest.approx(np.array(means))
    assert spread == pytest.approx(squared.min(axis=1).sum())


def test_rbfn_is_logistic_regression_on_normalised_gaussian_units():
    peer = pytest.importorskip("sklearn.linear_model").LogisticRegression
    X, y = gaussians(200)
    model = RBFNetwork(3, lam=1e-3).fit(X, y)
    bumps = np.exp(-(((X - model.origin_)[:, None] - model.centres_) ** 2).sum(2) / model.width_)
    units = bumps / bumps.sum(axis=1, keepdims=True)
    theirs = peer(C=1 / (2 * 1e-3 * 200), tol=1e-10, solver="newton-cholesky").fit(units, y)
    assert model.predict_proba(X) == pytest.approx(theirs.predict_proba(units), abs=1e-4)


def test_rbfn_finds_a_rare_class_that_no_line_can():
    X = np.random.default_rng(0).normal(size=(1000, 2))
    y = (X**2).sum(axis=1) < 0.3
    assert RBFNetwork().fit(X[:700], y[:700]).score(X[700:], y[700:]) > 0.93


def test_the_boosted_svm_is_the_usual_one():
    peer = pytest.importorskip("sklearn.svm").SVC(kernel="linear", tol=1e-8)
    X, y = gaussians(200)
    expected = np.append(peer.fit(X, y).coef_, peer.intercept_)
    assert vcb_svm.linear_svm(X, 2.0 * y - 1) == pytest.approx(expected, abs=0.02)


def test_each_vote_is_adaboosts_from_class_balanced_weights():
    X, y = gaussians(90, seed=2)  # nine rare rows, so none is held out
    X[3] = X[13] = 0
    model, signs = VCBSVM().fit(X, y), 2 * y - 1
    weight = np.where(y == 1, 1 / 9, 1 / 81) / 2
    assert len(model.alphas_) == 5
    for svm, alpha in zip(model.svms_, model.alphas_, strict=True):
        wrong = np.where(X @ svm[:-1] + svm[-1] > 0, 1, -1) != signs
        error = min(weight[wrong].sum() / weight.sum(), 0.5)
        assert alpha == pytest.approx(np.log((1 - error) / error) / 2)
        weight[wrong] *= (1 - error) / error


def test_boosting_drops_the_round_that_lowers_the_held_out_auc(monkeypatch):
    aucs = iter([0.7, 0.8, 0.8, 0.79])
    monkeypatch.setattr(vcb_svm, "auc_roc", lambda y, score: next(aucs))
    assert len(VCBSVM().fit(*gaussians(200)).alphas_) == 3


def test_a_target_steers_the_fit_towards_the_rows_like_it():
    """The cut is at 2 where the second feature is low, and at -2 in the target's range."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.uniform(-4, 4, 2000), rng.random(2000) < 0.05]) * [1, 0.001]
    like = X[:, 1] > 0
    y = X[:, 0] > np.where(like, -2, 2)
    blind, aware = (VCBSVM(1, t).fit(X, y).score(X[like], y[like]) for t in (None, X[like]))
    assert aware > blind + 0.05


def test_no_held_out_row_has_a_copy_among_the_boosted_rows(monkeypatch):
    seen, boost = [], VCBSVM._boost
    monkeypatch.setattr(VCBSVM, "_boost", lambda *args: seen.append(args) or boost(*args))
    Resampled(RandomOverSampler(), VCBSVM()).fit(*gaussians(200))
    _, X, y, held, _, _ = seen[0]
    assert y.sum() == 0 and len(held) == 20 and not np.isin(held, X).any()


def test_between_scatter_is_the_sum_over_pairs():
    rng = np.random.default_rng(0)
    m, p, m_other, p_other = rng.random((2, 3)), rng.random(2), rng.random((5, 3)), rng.random(5)
    pairs = sum(
        p[i] * p_other[j] * np.outer(m[i] - m_other[j], m[i] - m_other[j])
        for i, j in np.ndindex(2, 5)
    )
    assert isda.between_scatter(m, p, m_other, p_other) == pytest.approx(pairs)


def test_discriminants_solve_the_eigenproblem():
    A, B = np.random.default_rng(0).normal(size=(2, 9, 4))
    S_b, S_x = A[:2].T @ A[:2], B.T @ B
    ratio = np.linalg.inv(S_x) @ S_b
    found, values = isda.discriminants(S_b, S_x), np.sort(np.linalg.eigvals(ratio).real)[::-1]
    assert ratio @ found == pytest.approx(found * values[:2])


def test_isda_is_not_misled_by_a_column_in_other_units():
    (X, y), (new, truth) = gaussians(600), gaussians(2000, seed=1)
    X[:, 0], new[:, 0] = 1e7 * gaussians(600, seed=2)[0][::-1, 0], 1e7 * new[::-1, 0]
    assert ISDA(n_estimators=20).fit(X, y).score(new, truth) > 0.8


@pytest.mark.parametrize(
    ("model", "scale", "message"),
    [
        (KNearestNeighbours(0), 1, "n_neighbors must be"),
        (KNearestNeighbours(21), 1, "only 20 rows"),
        (RBFNetwork(n_centres=0), 1, "n_centres must be"),
        (RBFNetwork(lam=0), 1, "lam must be"),
        (VCBSVM(rounds=0), 1, "rounds must be"),
        (VCBSVM(target=[[1]]), 1, "target has 1 features and X 3"),
        (ISDA(n_subclasses=0), 1, "n_subclasses must be"),
        *((model, 1e200, "rescale it") for model in MODELS[1:3]),
    ],
)
def test_bad_settings_and_huge_values_are_refused(model, scale, message):
    X, y = gaussians(20)
    with pytest.raises(ValueError, match=message):
        clone(model).fit(X * scale, y)
