"""Table 2 from the definitions, and a true witness against each loss that misses a condition."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference import (
    LOSSES,
    Loss,
    ZeroOne,
    check_calibration,
    check_conditions,
    check_convexity,
    check_growth,
    check_indifference,
    check_properness,
    check_strong_properness,
    cost_sensitive,
    proper_loss,
    psi_transform,
)
from reference.losses import logit
from tests.exact import near
from tests.odd_losses import Backwards, FalseValley, Margin, Scaled
from tests.tally import tally

theorem = pytest.mark.theorems
PROBABILITY = st.integers(1, 9999).map(lambda k: k / 10_000)
# Theorem 5, Theorem 6, κ, α, r
TABLE_2 = {
    "logistic": (True, True, 2, 2, 2),
    "exponential": (True, True, 2, 2, 2),
    "square": (True, True, 4, 4, 2),
    "squared_hinge": (True, True, 4, 4, 2),
    "hinge": (False, True, 0, 2, 1),
}


class OnProbabilities(Loss):
    """A loss whose prediction is η̂ itself, given its charge for a positive."""

    def __init__(self, charge):
        self.charge = charge

    def value(self, y, f):
        return self.charge(np.asarray(f if y > 0 else 1 - f))

    derivative = None


def identity(eta):
    return eta


def failures(loss):
    return [name for name, verdict in check_conditions(loss)._asdict().items() if not verdict]


@theorem
@pytest.mark.parametrize("name", TABLE_2)
@pytest.mark.parametrize("closed_forms", [True, False])
def test_table_2_and_its_constants_come_out_of_the_checks(name, closed_forms):
    row = check_conditions(name if closed_forms else Margin(lambda m: LOSSES[name].value(1, m)))
    assert (row.theorem_5, row.theorem_6) == TABLE_2[name][:2]
    constants = row.strongly_proper.estimate, row.growth.estimate, row.r
    assert constants == pytest.approx(TABLE_2[name][2:], rel=1e-4)
    tally("Table 2: ticks and cross")


@theorem
@given(st.sampled_from(list(LOSSES)[:4]), PROBABILITY, PROBABILITY)
def test_the_stated_kappa_holds(name, eta, eta_hat):
    loss = LOSSES[name]
    excess = loss.conditional_risk(eta, loss.link(eta_hat)) - loss.bayes_risk(eta) + 1e-14
    assert loss.kappa * (eta_hat - eta) ** 2 <= excess
    tally("Table 2: kappa", loss.kappa * (eta_hat - eta) ** 2 / excess)


@theorem
@given(st.sampled_from(list(LOSSES)), PROBABILITY)
def test_the_stated_alpha_holds(name, eta):
    loss = LOSSES[name]
    charge = psi_transform(loss, 2 * eta - 1) + 1e-14
    assert loss.alpha * abs(eta - 0.5) ** loss.r <= charge
    tally("Table 2: alpha and r", loss.alpha * abs(eta - 0.5) ** loss.r / charge)


@pytest.mark.parametrize("name", LOSSES)
@pytest.mark.parametrize("c", [1e-6, 0.1, 0.499, 0.9])
def test_only_the_cost_sensitive_form_is_calibrated_at_c(name, c):
    assert str(check_calibration(cost_sensitive(name, c), c)) == "no violation found"
    eta, f = check_calibration(name, c).witness.values()
    assert f * (eta - c) <= 0
    assert LOSSES[name].conditional_risk(eta, f) == pytest.approx(LOSSES[name].bayes_risk(eta))


def test_a_tie_with_the_wrong_sign_is_a_violation():
    assert not check_calibration(Margin(lambda m: np.maximum(-m, 0)))  # the perceptron's loss
    assert check_calibration(ZeroOne()).witness["eta"] < 0.5  # 0 is best, yet counts as wrong


def test_a_lead_that_is_tiny_next_to_c_is_no_violation():
    assert check_calibration(Margin(lambda m: np.abs(m) ** (4 / 3) - m + 1))


def test_the_counterexamples_to_lemma_7_miss_one_of_its_conditions_each():
    assert failures(FalseValley()) == ["proper", "strongly_proper", "convex"]
    assert failures(Backwards()) == ["calibrated"]
    y, a, b = check_convexity(FalseValley()).witness.values()
    assert np.diff(FalseValley().value(y, np.array([a, (a + b) / 2, b])), 2) < -1


@theorem
@settings(max_examples=20)
@given(st.sampled_from(list(LOSSES)), st.sampled_from([-0.5, 0, 0.5]), st.sampled_from([0.3, 0.5]))
def test_a_convex_calibrated_loss_is_indifferent_at_one_half_anyway(name, shift, c):
    base = cost_sensitive(name, c)
    loss = Margin(None)
    loss.value = lambda y, f: base.value(y, f + shift)
    assert check_indifference(loss) or not check_calibration(loss)
    assert c != 0.5 or name == "hinge" or bool(check_indifference(loss)) == (shift == 0)
    tally("Theorem 6: L(1/2, 0) = H(1/2) is implied")


def test_the_proper_loss_behind_each_link():
    eta_hat = np.array([0.1, 0.5, 0.7])
    for name, charge in {
        "logistic": lambda q: -np.log(q),
        "exponential": lambda q: np.sqrt((1 - q) / q),
        "square": lambda q: 4 * (1 - q) ** 2,
        "squared_hinge": lambda q: 4 * (1 - q) ** 2,
    }.items():
        np.testing.assert_allclose(proper_loss(name)(1, eta_hat), charge(eta_hat))
        np.testing.assert_allclose(proper_loss(name)(-1, eta_hat), charge(1 - eta_hat))
    with pytest.raises(ValueError, match="has no link"):
        proper_loss("hinge")


def test_the_wrong_link_is_not_proper():
    assert check_properness("logistic", logit)
    eta, eta_hat = check_properness("exponential", logit).witness.values()
    truthful, lying = LOSSES["exponential"].conditional_risk(eta, logit([eta, eta_hat]))
    assert lying < truthful
    assert proper_loss("exponential", logit)(1, 0.2) == near(4)


def test_a_loss_on_probabilities_is_checked_through_the_identity():
    brier, absolute = OnProbabilities(lambda q: (1 - q) ** 2), OnProbabilities(lambda q: 1 - q)
    assert check_properness(brier, identity)
    assert check_strong_properness(brier, identity).estimate == pytest.approx(1)
    assert not check_properness(absolute, identity)
    assert not check_strong_properness(absolute, identity)


def test_a_strictly_proper_loss_need_not_be_strongly_proper():
    """Its Bayes risk is 1 - (η - 1/2)⁴, which has no curvature at 1/2."""
    flat = OnProbabilities(lambda q: 1 - (q - 0.5) ** 4 - 4 * (1 - q) * (q - 0.5) ** 3)
    verdict = check_strong_properness(flat, identity)
    assert check_properness(flat, identity)
    assert (verdict.estimate, verdict.witness["eta"]) == (0, pytest.approx(0.5, abs=0.01))


def test_an_overstated_constant_gets_a_witness():
    loss = Margin(lambda m: (1 - m) ** 2, kappa=4.01, alpha=4.01, r=2)
    assert failures(loss) == ["strongly_proper", "growth"]
    assert check_growth(loss, r=2).estimate == pytest.approx(4)
    assert check_growth(loss, r=3).estimate == pytest.approx(8)
    assert not check_growth(loss, r=1)


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_the_verdicts_do_not_depend_on_the_units_of_the_loss(scale):
    assert failures(Scaled(LOSSES["logistic"], scale)) == []
    assert failures(Scaled(LOSSES["hinge"], scale)) == ["proper", "strongly_proper"]


def test_a_loss_may_be_proper_without_being_convex_and_may_overflow_on_the_way():
    assert failures(Margin(lambda m: 1 / (1 + np.exp(2 * m)) ** 2)) == ["convex"]


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="the cost c"):
        check_calibration("hinge", 1)
    with pytest.raises(ValueError, match="at least 1"):
        check_growth("hinge", 0.5)
    with pytest.raises(ValueError, match="is NaN"):
        check_conditions(Margin(lambda m: m * np.nan))
