"""Every solver reaches the optimum, by a gap recomputed here and by other people's solvers."""

import tracemalloc

import numpy as np
import pytest

from reference import ERM, LOSSES, BalancedERM, ConvergenceWarning, balanced
from reference.curvature import Curvature, inverse_hessian
from reference.hinge_solver import interior_point
from reference.multipliers import method_of_multipliers
from reference.objective import Objective
from reference.solvers import solve_path
from tests.literal_erm import TABLE, dataset, duality_gap, primal, shares

pytestmark = pytest.mark.filterwarnings("ignore::reference.ConstantFitWarning")

EVERY_LOSS = pytest.mark.parametrize("loss", list(LOSSES))
SMOOTH = pytest.mark.parametrize("loss", [name for name in LOSSES if name != "hinge"])
WEIGHTED_OR_NOT = pytest.mark.parametrize("weighted", [False, True])
ENDS = 2.0**-20, 2.0**4
GAP = 1e-7
ROUNDING = 1e-9  # of the test's own uncentred sums, on features as large as 1e9


def fit(X, y, weighted, *args, **settings):
    return (BalancedERM if weighted else ERM)(*args, **settings).fit(X, y)


def value(model, X, y, weighted):
    return primal(model.loss, model.lam_, X, y, shares(y, weighted), model.coef_, model.intercept_)


def gaussians(n, d):
    rng = np.random.default_rng(0)
    y = np.where(np.arange(n) % 6 == 0, 1.0, -1.0)
    return rng.normal(size=(n, d)) + y[:, None] / np.sqrt(d), y


def awkward(kind):
    X, y = gaussians(
        *{"wide": (40, 900), "square": (90, 120), "costly": (400, 500)}.get(kind, (300, 5))
    )
    changes = {
        "collinear": lambda: np.column_stack([X, X, X.sum(axis=1), np.ones(len(X))]) * 1e4,
        "separable": lambda: X + 4 * y[:, None],
        "unscaled": lambda: X * [1e-6, 1e-2, 1, 1e3, 1e6] + 1e4,
        "timestamps": lambda: np.column_stack([X, 1.7e9 + 86400 * (np.arange(len(X)) % 97)]),
        "repeated": lambda: X.round().clip(-1, 1),
    }
    return changes.get(kind, lambda: X)(), y


@EVERY_LOSS
@WEIGHTED_OR_NOT
@pytest.mark.parametrize(
    ("name", "standardise"),
    [
        ("thyroid", True),
        ("satimage", True),
        ("abalone", True),
        ("car", True),
        ("cm1", False),
        ("kc1", False),
    ],
)
def test_the_gap_closes_on_real_sets_at_both_ends_of_the_range(loss, weighted, name, standardise):
    X, y = dataset(name, standardise)
    for lam in ENDS:
        model = fit(X, y, weighted, loss, lam)
        gap = duality_gap(model, X, y, weighted, own_slopes=not standardise)
        assert -ROUNDING <= gap <= GAP
        assert model.gap_ == pytest.approx(gap, abs=ROUNDING)


@EVERY_LOSS
@pytest.mark.parametrize(
    "kind", ["wide", "square", "collinear", "separable", "unscaled", "timestamps", "repeated"]
)
def test_the_gap_closes_on_awkward_data(loss, kind):
    X, y = awkward(kind)
    for step, exponent in enumerate(range(-20, 5, 4)):
        weighted, intercept = step % 2 == 0, step % 3 != 2
        model = fit(X, y, weighted, loss, 2.0**exponent, fit_intercept=intercept)
        assert -ROUNDING <= duality_gap(model, X, y, weighted, kind == "unscaled") <= GAP


@SMOOTH
def test_the_gap_closes_where_a_hessian_is_too_costly_to_form(loss):
    X, y = awkward("costly")
    for lam in 2.0**-10, 2.0**4:
        assert duality_gap(fit(X, y, True, loss, lam), X, y, True) <= GAP


def independent_optimum(loss, lam, X, y, s):
    """SciPy's BFGS or, for hinge, its SQP method on the textbook quadratic programme."""
    minimize = pytest.importorskip("scipy.optimize").minimize
    n, d = X.shape
    A = np.column_stack([X, np.ones(n)]) * y[:, None]

    def penalty_slope(v):
        return np.append(2 * lam * v[:d], 0)

    if loss != "hinge":
        return minimize(
            lambda v: primal(loss, lam, X, y, s, v[:d], v[d]),
            np.zeros(d + 1),
            jac=lambda v: penalty_slope(v) - A.T @ (s * TABLE[loss][1](A @ v)),
            method="BFGS",
            options={"gtol": 1e-11},
        ).fun
    both = np.hstack([A, np.eye(n)])
    v = minimize(
        lambda v: n * (lam * v[:d] @ v[:d] + s @ v[d + 1 :]),
        np.append(np.zeros(d + 1), np.ones(n)),
        jac=lambda v: n * np.append(penalty_slope(v), s),
        bounds=[(None, None)] * (d + 1) + [(0, None)] * n,
        constraints={"type": "ineq", "fun": lambda v: both @ v - 1, "jac": lambda v: both},
        method="SLSQP",
        options={"ftol": 1e-13, "maxiter": 1000},
    ).x
    return primal(loss, lam, X, y, s, v[:d], v[d])


@EVERY_LOSS
@WEIGHTED_OR_NOT
@pytest.mark.parametrize("lam", ENDS)
@pytest.mark.parametrize("name", ["page_blocks", "german_numeric"])
def test_an_independent_solver_finds_the_same_objective(loss, weighted, lam, name):
    X, y = dataset(name)
    rows = slice(None, None, len(y) // 100 if loss == "hinge" else 1)  # SQP has a variable per row
    X, y = X[rows], y[rows]
    expected = independent_optimum(loss, lam, X, y, shares(y, weighted))
    assert value(fit(X, y, weighted, loss, lam), X, y, weighted) == pytest.approx(expected, abs=GAP)


@WEIGHTED_OR_NOT
def test_the_weights_are_scikit_learns(weighted):
    linear, svm = (pytest.importorskip(f"sklearn.{name}") for name in ("linear_model", "svm"))
    (X, y), lam = dataset("german_numeric"), 2.0**-6
    C, common = 1 / (2 * lam * len(y)), {"class_weight": "balanced" if weighted else None}
    peers = {
        "logistic": linear.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12, **common),
        "square": linear.RidgeClassifier(alpha=lam * len(y), **common),
        "hinge": svm.SVC(C=C, kernel="linear", tol=1e-9, **common),
    }
    for loss, peer in peers.items():
        ours, theirs = fit(X, y, weighted, loss, lam), peer.fit(X, y)
        np.testing.assert_allclose(ours.coef_, theirs.coef_.ravel(), atol=1e-5)
        assert ours.intercept_ == pytest.approx(np.ravel(theirs.intercept_)[0], abs=1e-5)


@SMOOTH
@WEIGHTED_OR_NOT
def test_descent_reaches_the_optimum_and_plain_descent_never_rises(loss, weighted):
    X, y = dataset("thyroid")
    best = value(fit(X, y, weighted, loss, 2.0**-6, solver="newton"), X, y, weighted)
    plain, fast = (
        fit(X, y, weighted, loss, 2.0**-6, solver=name) for name in ("gd", "accelerated")
    )
    assert value(plain, X, y, weighted) == pytest.approx(best, abs=1e-6)
    assert value(fast, X, y, weighted) == pytest.approx(best, abs=1e-6)
    assert plain.history_[-1] == pytest.approx(best, abs=1e-6)
    assert (np.diff(plain.history_) < 0).all()
    assert len(fast.history_) < len(plain.history_)


@WEIGHTED_OR_NOT
def test_the_subgradient_method_comes_close_and_says_that_it_stopped_short(weighted):
    X, y = dataset("thyroid")
    best = value(fit(X, y, weighted, "hinge", 2.0**-6), X, y, weighted)
    with pytest.warns(ConvergenceWarning, match=r"stopped short.*solver='auto'"):
        model = fit(X, y, weighted, "hinge", 2.0**-6, solver="gd")
    assert 0 < value(model, X, y, weighted) - best <= min(model.gap_, 1e-3)


def test_a_solver_that_rounding_stops_names_feature_scale():
    X, y = gaussians(50, 3)
    with pytest.warns(ConvergenceWarning, match="feature scale"):
        model = ERM(lam=2.0**-20).fit(X * 1e17, y)
    assert model.gap_ > GAP


@EVERY_LOSS
@WEIGHTED_OR_NOT
def test_each_fit_along_the_path_is_the_optimum(loss, weighted):
    X, y = dataset("kc1")
    charge = balanced(loss, np.mean(y > 0)) if weighted else LOSSES[loss]
    lams, s = 2.0 ** np.arange(4, -21, -1), shares(y, weighted)
    path = list(solve_path(Objective(X, y, charge, 1.0), lams))
    for lam, found in list(zip(lams, path, strict=True))[::3]:
        alone = value(fit(X, y, weighted, loss, lam), X, y, weighted)
        assert primal(loss, lam, X, y, s, found.w, found.b) == pytest.approx(alone, abs=1e-9)


@SMOOTH
def test_the_gradient_and_hessian_match_finite_differences(loss):
    X, y = gaussians(30, 3)
    P, theta = Objective(X, y, balanced(loss, 0.2), 0.3), np.array([0.3, -0.2, 0.5, 0.1])

    def gradient(theta):
        return P.gradient(theta, P.slopes(P.scores(theta)))

    def measured(function):
        return [(function(theta + h) - function(theta - h)) / 2e-6 for h in 1e-6 * np.eye(4)]

    H = P.hessian(P.loss.second_derivative(y, P.scores(theta)))
    np.testing.assert_allclose(gradient(theta), measured(lambda at: P.point(at).value), atol=1e-8)
    np.testing.assert_allclose(H, measured(gradient), atol=1e-8)


@pytest.mark.parametrize(("loss", "lam"), [("logistic", 0.01), ("hinge", 0.01), ("square", "auto")])
def test_a_tall_fit_needs_little_memory_beyond_its_data(loss, lam):
    X, y = gaussians(60_000, 20)
    tracemalloc.start()
    BalancedERM(loss, lam).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert X.nbytes + peak < 4 * X.nbytes


@WEIGHTED_OR_NOT
@pytest.mark.parametrize("lam", [2.0**-12, 1.0])
def test_the_method_of_multipliers_closes_the_gap_by_itself(weighted, lam):
    X, y = gaussians(120, 200)
    P = Objective(X, y, balanced("hinge", np.mean(y > 0)) if weighted else LOSSES["hinge"], lam)
    found, s = method_of_multipliers(P, P.best_constant(), np.zeros(len(y))), shares(y, weighted)
    other = interior_point(P)
    assert found.gap <= 1e-10
    assert primal("hinge", lam, X, y, s, found.w, found.b) == pytest.approx(
        primal("hinge", lam, X, y, s, other.w, other.b), abs=1e-9
    )


def test_woodburys_inverse_is_the_hessians():
    X, y = gaussians(30, 50)
    P, curvature = Objective(X, y, LOSSES["square"], 0.1, fit_intercept=False), (y > 0) * 2.0
    H = X.T @ (X * curvature[:, None]) / len(y) + 0.2 * np.eye(50)
    np.testing.assert_allclose(H @ inverse_hessian(P, curvature)(X[1]), X[1], atol=1e-10)


@SMOOTH
def test_a_very_tall_fit_finds_a_feature_that_its_starting_sample_misses(loss):
    X, y = gaussians(20_000, 2)
    X = np.column_stack([X, 1e3 * np.isin(np.arange(len(y)), [1, 6])])
    assert duality_gap(fit(X, y, True, loss, 2.0**-20), X, y, True) <= GAP


@pytest.mark.parametrize("solver", ["auto", "newton"])
@pytest.mark.parametrize(("largest", "lam"), [(2, 2.0**-20), (5, 16), (5, 0.01)])
def test_many_features_in_different_units_with_few_rows_on_the_margin(solver, largest, lam):
    X, y = gaussians(150, 80)
    X *= 10.0 ** np.random.default_rng(0).integers(-3, largest + 1, 80)
    assert fit(X, y, True, "squared_hinge", lam, solver=solver).gap_ <= GAP


@pytest.mark.parametrize("loss", ["hinge", "exponential"])
def test_many_huge_features_bring_no_overflow_and_no_endless_rounds(loss, monkeypatch):
    rng, steps, hessian = np.random.default_rng(0), [], Curvature.update
    X, y = rng.normal(size=(300, 160)), np.arange(300) < 30
    X[y, :3] += 1
    monkeypatch.setattr(Curvature, "update", lambda *given: steps.append(hessian(*given)))
    assert ERM(loss, 2.0**-20).fit(1e6 * X, y).gap_ <= GAP
    assert len(steps) < 1000


@pytest.mark.parametrize("loss", ["logistic", "exponential"])
def test_the_intercept_keeps_pace_when_huge_separable_features_leave_almost_no_loss(loss):
    X, y = awkward("separable")
    model = ERM(loss, 16).fit(1e12 * X, y)
    assert model.gap_ <= GAP
    assert len(model.history_) < 500
