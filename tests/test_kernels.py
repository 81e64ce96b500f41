"""Kernel fits equal their closed forms and libsvm's, and what is no kernel is refused."""

import numpy as np
import pytest

from reference import ERM, LOSSES, BalancedERM, FitWarning, PlugIn, am
from reference.kernels import rbf_kernel


def rings(n, d=2, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, np.where((X[:, :2] ** 2).sum(axis=1) + 0.1 * rng.normal(size=n) < 0.5, 1.0, -1.0)


def squared_distances(A, B):
    return ((A[:, None] - B) ** 2).sum(axis=2)


@pytest.mark.parametrize("d", [2, 8])
@pytest.mark.parametrize("lam", [1e-2, 1e-4])
@pytest.mark.parametrize(
    ("name", "K"),
    [
        ("rbf", lambda A, B: np.exp(-0.5 * squared_distances(A, B))),
        ("polynomial", lambda A, B: (0.5 * A @ B.T + 1) ** 3),
    ],
)
def test_the_square_loss_is_kernel_ridge_regression(d, lam, name, K):
    (X, y), (new, _) = rings(250, d), rings(100, d, seed=1)
    expected = K(new, X) @ np.linalg.solve(K(X, X) + lam * len(y) * np.eye(len(y)), y)
    for kernel in name, K:
        model = ERM("square", lam, kernel, gamma=0.5, fit_intercept=False).fit(X, y)
        np.testing.assert_allclose(model.decision_function(new), expected, atol=1e-5)


@pytest.mark.parametrize("d", [2, 8])
@pytest.mark.parametrize("learner", [ERM, BalancedERM])
def test_the_hinge_loss_is_libsvms_support_vector_machine(d, learner):
    svm = pytest.importorskip("sklearn.svm")
    (X, y), (new, _), lam = rings(250, d), rings(100, d, seed=1), 2e-3
    weights = "balanced" if learner is BalancedERM else None
    peer = svm.SVC(C=1 / (2 * lam * len(y)), gamma=0.5, tol=1e-10, class_weight=weights).fit(X, y)
    model = learner("hinge", lam, "rbf", gamma=0.5).fit(X, y)
    np.testing.assert_allclose(model.decision_function(new), peer.decision_function(new), atol=1e-5)


@pytest.mark.parametrize("loss", list(LOSSES))
def test_a_users_linear_kernel_gives_the_linear_fit(loss):
    X, y = rings(80, 4)
    own = BalancedERM(loss, 0.01, lambda A, B: A @ B.T).fit(X, y)
    expected = BalancedERM(loss, 0.01).fit(X, y).decision_function(2 * X)
    np.testing.assert_allclose(own.decision_function(2 * X), expected, atol=1e-4)
    assert not hasattr(own, "coef_")


@pytest.mark.parametrize("loss", list(LOSSES))
@pytest.mark.parametrize("kernel", ["rbf", "polynomial"])
def test_a_default_kernel_fit_finds_a_class_that_no_line_separates(loss, kernel):
    new, truth = rings(1000, seed=1)
    model = PlugIn(loss, kernel=kernel).fit(*rings(100))
    line = PlugIn().fit(*rings(100))
    assert am(truth, model.predict(new)) > am(truth, line.predict(new)) + 0.2
    assert model.gap_ <= 1e-7


def test_the_gaussian_kernel_keeps_its_digits_far_from_the_origin():
    X = np.arange(5.0)[:, None]
    np.testing.assert_allclose(rbf_kernel(X + 1.7e9, X + 1.7e9), np.exp(-((X - X.T) ** 2)))


@pytest.mark.parametrize(
    "kernel",
    [
        lambda A, B: np.tanh(A @ B.T + 1),
        lambda A, B: -A @ B.T,
        squared_distances,  # its diagonal is 0, so no pivot ever shows the fault
        lambda A, B: np.exp(-(squared_distances(A, B) ** 2)),
        lambda A, B: A @ np.array([[1, 0.5], [0, 1]]) @ B.T,
    ],
)
def test_what_is_not_positive_semi_definite_is_refused(kernel):
    with pytest.raises(ValueError, match="positive semi-definite"):
        ERM(lam=0.1, kernel=kernel).fit(*rings(700))


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (lambda A, B: 1.0, "each pair of rows"),
        (lambda A, B: np.full((len(A), len(B)), np.nan), "NaN"),
        (lambda A, B: 0 * A @ B.T, "nothing to fit"),
    ],
)
def test_a_broken_kernel_gets_a_clear_error(kernel, message):
    with pytest.raises(ValueError, match=message):
        ERM(lam=0.1, kernel=kernel).fit(*rings(30))


def test_a_truncated_factor_is_reported():
    with pytest.warns(FitWarning, match="truncated at max_rank=10"):
        model = ERM(lam=0.01, kernel="rbf", max_rank=10).fit(*rings(200))
    assert len(model.f_.centres) == 10


def test_a_fit_too_large_for_memory_is_refused_before_any_work():
    def never_called(A, B):
        raise AssertionError

    with pytest.raises(ValueError, match=r"over the limit.*max_rank=500"):
        ERM(kernel=never_called).fit(*rings(100_000))
