"""Theorems 3, 5 and 6: the chained bounds, and the library's own learners under them."""

from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference import (
    ERM,
    LOSSES,
    BalancedERM,
    Bound,
    FiniteDistribution,
    LinearRule,
    PlugIn,
    TwoGaussians,
    am_regret,
    estimate_prior,
    lemma_4,
    platt_scaling,
    surrogate_regret,
    theorem_3,
    theorem_5,
    theorem_6,
)
from reference.strategies import samples
from tests.exact import COST, DISTRIBUTION, ESTIMATE, SCORE, near
from tests.known import exactly
from tests.odd_losses import Backwards
from tests.refusals import refused
from tests.tally import check

theorem = pytest.mark.theorems
PROPER = ["logistic", "exponential", "square", "squared_hinge"]
SIZES = 100, 2_000, 40_000
FINITE = FiniteDistribution([0.6, 0.3, 0.1], [0.01, 0.15, 0.4])  # p = 0.091
GAUSSIANS = TwoGaussians([1, -1], [[4, 1], [1, 2]], 0.1)


@theorem
@given(DISTRIBUTION, ESTIMATE, COST, st.sampled_from([1, 2, 5]))
def test_theorem_3_holds(D, eta_hat, q, r):
    check("Theorem 3", theorem_3(D, eta_hat, q, r))


@theorem
@given(DISTRIBUTION, SCORE, st.sampled_from(PROPER), COST)
def test_theorem_5_holds(D, f, loss, q):
    check("Theorem 5", theorem_5(D, f, loss, q))


@theorem
@given(DISTRIBUTION, SCORE, st.sampled_from(list(LOSSES)), COST)
def test_theorem_6_holds(D, f, loss, q):
    check("Theorem 6", theorem_6(D, f, loss, q))


@theorem
@given(DISTRIBUTION, DISTRIBUTION.flatmap(samples))
def test_theorem_3_holds_for_every_sample_however_unlucky(D, sample):
    X, y = sample
    at_point = D.points == X.T
    eta_hat = (at_point @ (y == 1)) / np.maximum(at_point.sum(axis=1), 1)
    check("Theorem 3: any sample", theorem_3(D, eta_hat, estimate_prior(y)))


@theorem
@pytest.mark.parametrize("q", [0.01, 0.25, 0.9])
def test_the_chained_bounds_are_attained_when_all_the_error_is_in_p_hat(q):
    D = FiniteDistribution([0.5, 0.5], [0, q])
    for name, bound in [
        ("Theorem 3", theorem_3(D, D.eta, q)),
        ("Theorem 5", theorem_5(D, LOSSES["square"].link(D.eta), "square", q)),
        ("Theorem 6", theorem_6(D, [-1, 0], "hinge", q)),
    ]:
        assert (bound.lhs, bound.rhs) == (near(1 / (4 - 2 * q)), near(1 / (4 - 2 * q), q))
        check(name, bound)


def test_the_chained_bounds_match_a_worked_case():
    """p = 0.114 and q = 0.15. The regrets are those of the known values for Lemmas 4 and 7."""
    D, twice_M = FiniteDistribution([0.7, 0.2, 0.1], [0.02, 0.2, 0.6]), 2 * 0.15 * 0.886
    eta_hat = np.array([0.2, 0.1, 0.5])
    for bound, step in [
        (theorem_3(D, eta_hat, 0.15), 0.156),
        (theorem_3(D, eta_hat, 0.15, r=2), 0.16024980499208102),
        (theorem_5(D, 2 * eta_hat - 1, "square", 0.15), 0.16024980499208102),
        (theorem_6(D, [0.25, -0.5, 1.5], "logistic", 0.15), 0.1661564484023379),
    ]:
        assert (bound.lhs, bound.rhs) == exactly((10375 / 25251, (step + 0.036) / twice_M))


@theorem
@given(DISTRIBUTION, SCORE, st.sampled_from(PROPER))
def test_strong_properness_bounds_the_error_in_eta(D, f, name):
    from_bound = theorem_5(D, f, name, D.p)
    error = lemma_4(D, LOSSES[name].inverse_link(f), D.p, r=2).rhs / (2 * D.p * (1 - D.p))
    check("Theorem 5: strong properness", Bound(error, from_bound.rhs, from_bound.ceiling))


def test_theorem_5_needs_a_strongly_proper_loss():
    """The hinge loss is at its minimum, and no function of f can tell the two points apart."""
    D, f = FiniteDistribution([0.5, 0.5], [0.05, 0.35]), np.array([-1.0, -1.0])
    X, y = D.sample(1000)
    assert surrogate_regret(D, f, "hinge") == 0
    assert am_regret(D, D.plug_in(platt_scaling(f[X[:, 0]], y)(f), D.p)) == exactly(15 / 64)
    with pytest.raises(ValueError, match=r"Hinge\(\) states no kappa"):
        theorem_5(D, f, "hinge", D.p)


def test_a_link_that_falls_is_refused_and_not_read_the_wrong_way_round():
    with refused("the best score of Backwards() falls as eta rises; replace its f by -f"):
        theorem_5(FINITE, 1 - 2 * FINITE.eta, Backwards(), 0.1)


@pytest.mark.parametrize("bound", [theorem_5, theorem_6])
def test_p_hat_may_be_a_fraction(bound):
    as_fraction, as_float = (
        bound(FINITE, [1, 0, 1], "logistic", q) for q in (Fraction(1, 4), 0.25)
    )
    assert as_fraction == as_float


@pytest.mark.parametrize("bad", [0, 1, 1.5])
def test_p_hat_outside_the_open_interval_is_refused(bad):
    for call in [
        lambda: theorem_3(FINITE, FINITE.eta, bad),
        lambda: theorem_5(FINITE, FINITE.eta, "square", bad),
        lambda: theorem_6(FINITE, FINITE.eta, "square", bad),
    ]:
        with refused(f"p_hat must be a number above 0 and below 1, not {bad}"):
            call()


@cache
def learnt(D, learner, loss, n, seed):
    """Return the score, the classifier and p̂. One column per point lets f be any function."""
    X, y = D.sample(n, random_state=seed)
    model = learner(loss, lam=1 / n)
    if D is GAUSSIANS:
        model.fit(X, y)
        return LinearRule(model.coef_, model.intercept_), LinearRule.of(model), estimate_prior(y)
    one_hot = np.eye(len(D.mass))
    model.fit(one_hot[X[:, 0]], y)
    return model.coef_ + model.intercept_, model.predict(one_hot), estimate_prior(y)


def converges(name, D, learner, loss, bound_for):
    """The bound is about the learner's own classifier, holds, and falls to below 0.1 with n."""
    rhs, miss = np.zeros((2, len(SIZES), 3))
    for size, seed in np.ndindex(rhs.shape):
        f, h, p_hat = learnt(D, learner, loss, SIZES[size], seed)
        bound = bound_for(f, p_hat)
        assert bound.lhs == near(am_regret(D, h))
        check(f"{name}: learnt from samples", bound)
        rhs[size, seed], miss[size, seed] = bound.rhs, abs(p_hat - D.p)
    assert (np.diff(rhs.mean(axis=1)) < 0).all() and rhs[-1].max() < 0.1
    assert (np.diff(miss.mean(axis=1)) < 0).all() and miss[-1].max() < 0.005


def on(*pairs):
    ids = [f"{type(D).__name__}-{loss}" for D, loss in pairs]
    return pytest.mark.parametrize(("D", "loss"), pairs, ids=ids)


@theorem
@on((FINITE, "square"), (GAUSSIANS, "logistic"))
def test_theorem_3_the_plug_in_rule_converges(D, loss):
    def bound_for(f, p_hat):
        return theorem_3(D, f if D is GAUSSIANS else LOSSES[loss].inverse_link(f), p_hat)

    converges("Theorem 3", D, PlugIn, loss, bound_for)


@theorem
@on(*[(FINITE, loss) for loss in PROPER], (GAUSSIANS, "logistic"))
def test_theorem_5_algorithm_1_converges(D, loss):
    converges("Theorem 5", D, PlugIn, loss, lambda f, p_hat: theorem_5(D, f, loss, p_hat))


@theorem
@on(*[(FINITE, loss) for loss in LOSSES], (GAUSSIANS, "logistic"))
def test_theorem_6_algorithm_2_converges(D, loss):
    converges("Theorem 6", D, BalancedERM, loss, lambda f, p_hat: theorem_6(D, f, loss, p_hat))


@theorem
@on((FINITE, "logistic"), (GAUSSIANS, "logistic"))
def test_plain_erm_minimises_its_loss_and_keeps_its_am_regret(D, loss):
    for n in SIZES:
        f, h, _ = learnt(D, ERM, loss, n, 0)
        assert am_regret(D, h) > 0.08
    assert surrogate_regret(D, f, loss) < 1e-4


def test_without_an_intercept_a_linear_plug_in_is_not_consistent():
    """As printed, Algorithm 1 forces η̂(0) = 1/2, where the truth is η(0) = p."""
    X, y = GAUSSIANS.sample(20_000)
    model = PlugIn(lam=1e-4, fit_intercept=False).fit(X, y)
    assert model.predict_proba([[0, 0]])[0, 1] == 0.5
    assert am_regret(GAUSSIANS, LinearRule.of(model)) > 0.1
