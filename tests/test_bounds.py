"""Lemmas 2, 4 and 7: each holds, is tight, and fails without a condition that it needs."""

import copy
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference import (
    LOSSES,
    Bound,
    FiniteDistribution,
    TwoGaussians,
    am_regret,
    assumption_a,
    at_most,
    cost_regret,
    cost_sensitive,
    decomposition,
    lemma_2_finite_sample,
    lemma_4,
    lemma_7,
    lemma_7_sharp,
    optimal_rule,
    psi_transform,
    sign,
    surrogate_regret,
)
from reference.bounds import mean_weight
from tests.exact import CLASSIFIER, COST, DISTRIBUTION, ESTIMATE, SCORE, Exact, finite, near
from tests.known import cases, exactly
from tests.odd_losses import Backwards, FalseValley, Scaled
from tests.refusals import refused
from tests.tally import check, tally

theorem = pytest.mark.theorems
LOSS = st.sampled_from(list(LOSSES))
POWER = st.sampled_from([1, 2, 100, math.inf]) | st.floats(1, 8)
COSTS = [0.01, 0.1, 0.5, 0.9]


def one_point(eta):
    return FiniteDistribution([1], [eta])


def stating(name, **constants):
    loss = copy.copy(LOSSES[name])
    vars(loss).update(constants)
    return loss


def T(E, h, q):
    """Term 1 in the paper's closed form."""
    return (1 - E.p / q) * E.fnr(h) / 2 + (1 - (1 - E.p) / (1 - q)) * E.fpr(h) / 2


# Lemma 2


@theorem
@given(DISTRIBUTION, CLASSIFIER, COST)
def test_lemma_2_each_term_equals_its_closed_form(D, h, q):
    terms, E, q = decomposition(D, h, q), Exact(D), Fraction(q)
    Z = 2 * q * (1 - q)
    small = min(Z, 1 - E.p)
    least = E.mean(lambda eta: min((1 - q) * eta, q * (1 - eta)))
    assert terms.term1 == near(T(E, h, q), small)
    assert terms.term2 == near((E.cost(h, q) - E.least_cost(q)) / Z, small)
    assert terms.term3 == near(least / Z - (1 - E.best_am()), small)
    tally("Lemma 2: the three terms")


@theorem
@given(DISTRIBUTION, COST)
def test_lemma_2_term_3_lies_between_term_1_of_the_two_best_rules(D, q):
    E, q = Exact(D), Fraction(q)
    term3, slack = decomposition(D, E.rules[0], q).term3, 1e-13 / min(q, 1 - q, 1 - E.p)
    assert -T(E, E.above(q), q) - slack <= term3 <= -T(E, E.above(E.p), q) + slack
    tally("Lemma 2: term 3 between its limits")


def test_lemma_2_term_3_meets_both_limits_when_the_two_best_rules_agree():
    terms = decomposition(FiniteDistribution([0.5, 0.5], [0.1, 0.5]), [-1, 1], 0.4)
    assert terms.term3 == exactly(-terms.term1)
    assert terms.term1 != 0


@theorem
@given(DISTRIBUTION, CLASSIFIER, COST)
def test_lemma_2_outer_terms_vanish_with_the_error_in_p(D, h, q):
    term1, _, term3 = decomposition(D, h, q)
    size = max(abs(term1), abs(term3)) * 2 * min(q, 1 - q)
    check(
        "Lemma 2: size of terms 1 and 3",
        Bound(size, abs(q - D.p), abs(q - D.p) + 1e-12 / (1 - D.p)),
    )


@theorem
@pytest.mark.parametrize(("q", "expected"), [(0.25, 0.25), (0.1, -0.125)])
def test_lemma_2_outer_terms_attain_their_size_with_either_sign(q, expected):
    D = one_point(0.125)
    term1, _, term3 = decomposition(D, [-1], q)
    assert term1 == exactly(expected)
    assert q < D.p or term3 == exactly(-expected)
    check("Lemma 2: size of terms 1 and 3", at_most(abs(term1), abs(q - D.p) / (2 * q)))


@theorem
@given(DISTRIBUTION, CLASSIFIER, COST)
def test_lemma_2_finite_sample_holds(D, h, q):
    check("Lemma 2: finite-sample bound", lemma_2_finite_sample(D, h, q))


@theorem
@given(DISTRIBUTION, CLASSIFIER, COST)
def test_lemma_2_finite_sample_holds_in_fractions_with_no_tolerance(D, h, q):
    bound, E, q = lemma_2_finite_sample(D, h, q), Exact(D), Fraction(q)
    M = max(E.p, q) * (1 - min(E.p, q))
    lhs = E.best_am() - E.am(h)
    rhs = (E.cost(h, q) - E.least_cost(q) + abs(q - E.p)) / (2 * M)
    assert lhs <= rhs
    assert (bound.lhs, bound.rhs) == (near(lhs, 1 - E.p), near(rhs, M))
    tally("Lemma 2: the same in fractions", lhs / rhs if rhs else 0)


@theorem
@pytest.mark.parametrize("q", COSTS)
@pytest.mark.parametrize("share", [0.01, 0.5, 0.9])
def test_lemma_2_finite_sample_is_attained_on_both_sides_of_p(q, share):
    for eta, answer in ([0, q], -1), ([1, q], 1):
        D = FiniteDistribution([1 - share, share], eta)
        bound = lemma_2_finite_sample(D, [answer, answer], q)
        assert bound.lhs == pytest.approx(bound.rhs, rel=1e-11)
        check("Lemma 2: finite-sample bound", bound)


def test_lemma_2_needs_p_hat_to_approach_p():
    D = FiniteDistribution([0.5, 0.5], [0.05, 0.35])
    h = optimal_rule(D, 0.5)
    assert (cost_regret(D, h, 0.5), am_regret(D, h)) == (0, exactly(15 / 64))


def test_lemma_2_needs_the_cost_regret_to_vanish():
    D = FiniteDistribution([0.5, 0.5], [0, 1])
    assert decomposition(D, [1, -1], D.p) == (0, 1, 0)


@theorem
def test_lemma_2_survives_without_assumption_a_though_tpr_does_not_converge():
    D = FiniteDistribution([0.5, 0.25, 0.25], [0.125, 0.25, 0.5])
    assert not assumption_a(D)
    for n in range(4, 40):
        q = D.p + (-0.5) ** n
        h = optimal_rule(D, q)
        bound = lemma_2_finite_sample(D, h, q)
        assert D.confusion(h).tpr == (0.75 if n % 2 else 0.5)
        assert bound.lhs == near(0)
        assert bound.rhs < 3 * 0.5**n
        check("Lemma 2: without Assumption A", bound)


def test_with_assumption_a_the_rates_converge_too():
    D = FiniteDistribution([0.5, 0.5], [0.125, 0.375])
    assert assumption_a(D)
    assert {D.confusion(optimal_rule(D, D.p + (-0.5) ** n)).tpr for n in range(4, 40)} == {0.75}


def test_assumption_a_sees_an_atom_through_rounding_and_at_any_scale():
    assert not assumption_a(FiniteDistribution([1 / 3] * 3, [0.1, 0.4, 0.7]))
    assert assumption_a(FiniteDistribution([0.5, 0.5], [1e-20, 3e-20]))
    assert assumption_a(FiniteDistribution([0.5, 0, 0.5], [0, 0.5, 1]))
    assert assumption_a(TwoGaussians([1], [[1]], 0.1))
    assert not assumption_a(TwoGaussians([0], [[1]], 0.1))


@cases("lemma2")
def test_lemma_2_known_values(inputs, expected):
    D, h, q = finite(inputs), inputs["h"], inputs["q"]
    bound, cells = lemma_2_finite_sample(D, h, q), D.confusion(h)
    found = {"p": D.p, "fnr": cells.fnr, "fpr": cells.fpr, **decomposition(D, h, q)._asdict()}
    found |= {"am_regret": bound.lhs, "sharp_bound": bound.rhs}
    assert found | {"cost_regret_at_q": cost_regret(D, h, q)} == exactly(expected)


# Lemma 4


@theorem
@given(DISTRIBUTION, ESTIMATE, COST, POWER)
def test_lemma_4_holds(D, eta_hat, c, r):
    check("Lemma 4", lemma_4(D, eta_hat, c, r))


@given(DISTRIBUTION, ESTIMATE, COST, st.integers(1, 3))
def test_lemma_4_has_the_sides_that_the_paper_prints(D, eta_hat, c, r):
    bound, E = lemma_4(D, eta_hat, c, r), Exact(D)
    h = [1 if estimate > c else -1 for estimate in eta_hat]
    pairs = zip(E.points, eta_hat, strict=True)
    assert bound.lhs == near(E.cost(h, c) - E.least_cost(c))
    assert bound.rhs**r == near(sum(m * abs(Fraction(e) - eta) ** r for (m, eta), e in pairs))


@theorem
@pytest.mark.parametrize("c", COSTS)
@pytest.mark.parametrize("r", [1, 2, 100])
def test_lemma_4_is_attained_by_an_estimate_on_the_threshold(c, r):
    bound = lemma_4(one_point(c + 1e-4), [c], c, r)
    assert (bound.lhs, bound.rhs) == (near(1e-4), near(1e-4))
    check("Lemma 4", bound)


def test_lemma_4_needs_a_power_of_at_least_1():
    D, eta_hat = FiniteDistribution([0.5, 0.5], [0, 1]), [0, 0.5]
    assert cost_regret(D, D.plug_in(eta_hat, 0.5), 0.5) == 0.25
    assert D.estimation_error(eta_hat, r=0.5) == exactly(0.125)
    with refused("r must be a number of at least 1, not 0.5"):
        lemma_4(D, eta_hat, 0.5, r=0.5)


def test_lemma_4_needs_the_threshold_to_be_the_cost():
    D = one_point(0.25)
    assert cost_regret(D, D.plug_in(D.eta, 0.5), 0.125) > D.estimation_error(D.eta, 1) == 0


def test_lemma_4_defaults_to_its_strongest_case():
    assert lemma_4(FiniteDistribution([0.5, 0.5], [0, 1]), [0, 0.5], 0.5).rhs == 0.25


@cases("lemma4")
def test_lemma_4_known_values(inputs, expected):
    D, eta_hat, c = finite(inputs), inputs["eta_hat"], inputs["c"]
    bound = lemma_4(D, eta_hat, c, inputs["r"])
    assert D.plug_in(eta_hat, c).tolist() == expected["h"]
    assert (bound.lhs, bound.rhs) == exactly((expected["lhs"], expected["rhs"]))


# Lemma 7


@theorem
@given(DISTRIBUTION, SCORE, LOSS, COST)
def test_lemma_7_holds(D, f, loss, c):
    printed, sharp = lemma_7(D, f, loss, c), lemma_7_sharp(D, f, loss, c)
    check("Lemma 7: as printed", printed)
    check("Lemma 7: sharpened", sharp)
    assert sharp.rhs <= printed.rhs


@theorem
@given(DISTRIBUTION, SCORE, LOSS, COST)
def test_lemma_7_with_the_psi_transform(D, f, loss, c):
    W = mean_weight(D, c)
    charge = W * float(psi_transform(loss, min(cost_regret(D, f, c) / W, 1)))
    regret = surrogate_regret(D, f, loss, c)
    # The exponential loss's Ψ has a square root at θ = 1, which magnifies rounding in θ.
    check("Lemma 7: with the psi-transform", Bound(charge, regret, regret + 1e-7))


@theorem
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("c", COSTS)
def test_lemma_7_with_the_psi_transform_is_attained_by_every_loss(loss, c):
    D = one_point(0.95)
    W = mean_weight(D, c)
    charge = W * float(psi_transform(loss, cost_regret(D, [0], c) / W))
    assert charge == near(surrogate_regret(D, [0], loss, c))
    tally("Lemma 7: with the psi-transform", charge / surrogate_regret(D, [0], loss, c))


@theorem
@pytest.mark.parametrize("loss", ["square", "squared_hinge", "hinge"])
@pytest.mark.parametrize("c", COSTS)
def test_lemma_7_sharp_is_attained_by_a_score_of_zero(loss, c):
    bound = lemma_7_sharp(one_point(0.95), [0], loss, c)
    assert (bound.lhs, bound.rhs) == (near(0.95 - c), near(0.95 - c))
    check("Lemma 7: sharpened", bound)


@theorem
@pytest.mark.parametrize("loss", ["logistic", "exponential"])
def test_lemma_7_sharp_is_approached_near_the_threshold(loss):
    bound = lemma_7_sharp(one_point(0.1001), [0], loss, 0.1)
    assert bound.ratio > 0.9999
    check("Lemma 7: sharpened", bound)


@theorem
@pytest.mark.parametrize(
    ("loss", "c", "supremum"),
    [
        ("logistic", 0.5, 0.7071),
        ("logistic", 0.1, 0.8059),
        ("logistic", 0.01, 0.8451),
        ("logistic", 1e-6, 1 / math.sqrt(2 * math.log(2))),
        *[("exponential", c, math.sqrt(0.5)) for c in (0.5, 0.1, 0.01)],
        *[(s, c, math.sqrt(1 - c)) for s in ("square", "squared_hinge") for c in (0.5, 0.1, 0.01)],
        *[("hinge", c, 1) for c in (0.5, 0.1, 0.01)],
    ],
)
def test_lemma_7_as_printed_reaches_its_known_supremum(loss, c, supremum):
    etas = 1 - (1 - c) * np.append(np.geomspace(1e-3, 0.999, 100), 1e-9)
    bound = max((lemma_7(one_point(eta), [0], loss, c) for eta in etas), key=lambda b: b.ratio)
    assert bound.ratio == pytest.approx(supremum, abs=1e-4)
    check("Lemma 7: as printed", bound)


@pytest.mark.parametrize(
    ("loss", "f"),
    [
        (FalseValley(), -2),
        (Backwards(), -1),
        (stating("hinge", alpha=2.01), 0),
        (stating("square", r=1), 0),
    ],
    ids=["convexity", "calibration", "alpha", "r"],
)
def test_lemma_7_needs_each_condition_on_the_loss(loss, f):
    """test_conditions.py shows that the first two losses meet every other condition."""
    assert not lemma_7(one_point(0.9), [f], loss, 0.5)


def test_lemma_7_needs_the_surrogate_to_carry_the_same_cost():
    D, f = one_point(0.25), [-1]
    assert cost_regret(D, f, 0.125) > surrogate_regret(D, f, "hinge") == 0


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("c", [1e-9, 0.01, 0.5, 1 - 1e-9])
def test_lemma_7_raises_no_false_alarm_where_the_regret_is_lost_in_rounding(loss, c):
    for eta in c + min(c, 1 - c) * np.geomspace(1e-12, 1e-3, 10):
        for scale in 1, 1e9:
            assert lemma_7_sharp(one_point(eta), [0], Scaled(LOSSES[loss], scale), c)


def test_lemma_7_still_sees_a_violation_of_one_part_in_a_billion():
    for scale in 1e-9, 1, 1e9:
        loss = Scaled(stating("square", alpha=4 * (1 + 1e-9)), scale)
        assert not lemma_7_sharp(one_point(0.9), [0], loss, 0.5)


@pytest.mark.parametrize("loss", LOSSES)
def test_lemma_7_takes_certain_labels_and_infinite_scores(loss):
    D = FiniteDistribution([0.5, 0.25, 0.25, 0], [0, 1, 1 - 1e-16, 0.5])
    best = cost_sensitive(loss, 0.01).minimiser([0, 1, 1 - 1e-12, 0])
    assert surrogate_regret(D, best, loss, 0.01) == pytest.approx(0, abs=1e-7)
    assert lemma_7(D, [np.inf, -np.inf, 0, 0], loss, 0.01).rhs == np.inf


@cases("lemma7")
def test_lemma_7_known_values(inputs, expected):
    arguments = finite(inputs), inputs["f"], inputs["loss"], inputs["c"]
    printed, loss = lemma_7(*arguments), LOSSES[inputs["loss"]]
    assert {
        "alpha": loss.alpha,
        "r": loss.r,
        "lhs": printed.lhs,
        "cost_surrogate_regret": surrogate_regret(*arguments),
        "rhs_printed": printed.rhs,
        "rhs_sharp": lemma_7_sharp(*arguments).rhs,
        "lhs_over_rhs_printed": printed.lhs / printed.rhs,
    } == exactly(expected)


@cases("loss")
def test_psi_transform_known_values(inputs, expected):
    found = psi_transform(inputs["loss"], inputs["theta"])
    assert found == exactly(expected["psi_transform_at_theta"])
    single = np.float32([0.1])
    assert psi_transform(inputs["loss"], single) == psi_transform(inputs["loss"], single.tolist())


def test_psi_transform_tells_the_classes_apart_up_to_certainty():
    assert psi_transform(cost_sensitive("hinge", 0.25), [-1, 1]).tolist() == [0.25, 0.75]


@pytest.mark.parametrize("theta", [-1.5, [0, 1.5], math.nan])
def test_psi_transform_refuses_a_theta_that_is_no_eta(theta):
    with refused("theta stands for 2 eta - 1; give numbers from -1 to 1"):
        psi_transform("square", theta)


# The verdict and the refusals


def test_a_bound_allows_for_rounding_and_no_more():
    assert at_most(0.1 + 0.2, 0.3)
    assert not at_most(0.3 + 1e-11, 0.3)
    assert Bound(lhs=1, rhs=0, ceiling=1).holds
    assert (at_most(0, 0).ratio, at_most(1, 4).ratio) == (0, pytest.approx(0.25))


def test_the_tolerance_of_a_surrogate_regret_grows_with_the_loss_and_the_regret():
    bound = lemma_7(one_point(1 / 2), [-3], "hinge", 0.25)  # L(1/2, 0) = 1, and the regret is 1.25
    assert (bound.ceiling - bound.rhs) * 1e12 == pytest.approx(1 + 1.25 + 1, rel=1e-3)


def test_lemma_2_divides_its_tolerance_as_it_divides_its_right_side():
    bound = lemma_2_finite_sample(one_point(1e-6), sign([1]), 1e-6)
    assert bound.ceiling == pytest.approx(1e-12 / 2e-6, rel=1e-5)


@pytest.mark.parametrize("bad", [0, 1, 1.5, math.nan])
def test_a_cost_or_a_prior_outside_the_open_interval_is_refused(bad):
    D = one_point(0.5)
    for name, call in [
        ("p_hat", lambda: decomposition(D, [1], bad)),
        ("p_hat", lambda: lemma_2_finite_sample(D, [1], bad)),
        ("the cost c", lambda: lemma_4(D, [1], bad)),
        ("the cost c", lambda: lemma_7(D, [1], "hinge", bad)),
        ("the cost c", lambda: mean_weight(D, bad)),
    ]:
        with refused(f"{name} must be a number above 0 and below 1, not {bad}"):
            call()


def test_a_bound_uses_only_constants_that_the_loss_states():
    D = one_point(0.5)
    with refused(
        "Hinge() states no alpha, which this bound needs; if the loss has one, set "
        "it on the class and test it with check_conditions"
    ):
        lemma_7(D, [1], stating("hinge", alpha=None), 0.5)
    with refused("alpha must be a number above 0 and below inf, not -1"):
        lemma_7(D, [1], stating("hinge", alpha=-1), 0.5)
    with refused("r must be a number of at least 1, not 0.5"):
        lemma_7(D, [1], stating("hinge", r=0.5), 0.5)
    with refused("r must be a number of at least 1, not '2'"):
        lemma_4(D, [1], 0.5, "2")
