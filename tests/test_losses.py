"""Section 2.2 and Table 2: every closed form, against known values and brute force."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference import LOSSES, Loss, ZeroOne, balanced, cost_sensitive
from reference.losses import as_loss
from tests.known import cases, exactly
from tests.refusals import refused

WEIGHTED = [form(name, 0.2) for name in LOSSES for form in (balanced, cost_sensitive)]
EVERY = pytest.mark.parametrize("loss", [*LOSSES.values(), *WEIGHTED], ids=repr)
ETA = np.array([0.03, 0.1, 0.37, 0.62, 0.99])
SCORES = np.linspace(-9, 9, 18_001)
LABELS = np.array([[1.0], [-1.0]])


class OnlyValueAndDerivative(Loss):
    """What a user would write for a loss whose closed forms we know."""

    def __init__(self, loss):
        self.loss = loss

    def value(self, y, f):
        return self.loss.value(y, f)

    def derivative(self, y, f):
        return self.loss.derivative(y, f)


@cases("loss")
@pytest.mark.parametrize("y", [1.0, -1.0])
def test_known_values(inputs, expected, y):
    loss, f = LOSSES[inputs["loss"]], y * np.array(inputs["margins"])
    assert loss.value(y, f) == exactly(expected["value"])
    assert y * loss.derivative(y, f) == exactly(expected["derivative"])
    assert loss.second_derivative(y, f) == exactly(expected["second_derivative"])
    assert loss.minimiser(inputs["eta"]) == exactly(expected["minimiser_at_eta"])
    assert loss.bayes_risk(inputs["eta"]) == exactly(expected["H_at_eta"])
    conjugate = loss.conjugate(y, np.array(-y * inputs["dual_a"]))
    assert -conjugate == exactly(expected["minus_conjugate_at_minus_a"])


@cases("loss_values")
def test_extreme_margins_keep_their_digits(inputs, expected):
    value = LOSSES[inputs["loss"]].value(1, np.array(inputs["margins"], dtype=float))
    np.testing.assert_allclose(value, expected["value"], rtol=1e-12)


@EVERY
def test_derivatives_match_finite_differences(loss):
    f, step = np.array([-6.3, -1.2, -0.9, 0, 0.4, 0.99, 1.01, 5]), 1e-6
    for function, slope in (loss.value, loss.derivative), (loss.derivative, loss.second_derivative):
        measured = (function(LABELS, f + step) - function(LABELS, f - step)) / (2 * step)
        np.testing.assert_allclose(slope(LABELS, f), measured, rtol=1e-6, atol=1e-7)


@EVERY
def test_the_conjugate_is_the_supremum_it_is_defined_to_be(loss):
    for y in 1.0, -1.0:
        u = loss.derivative(y, np.array([-2.5, -0.3, 0.8, 2.0]))
        by_search = (u[:, None] * SCORES - loss.value(y, SCORES)).max(axis=1)
        np.testing.assert_allclose(loss.conjugate(y, u), by_search, atol=1e-9)


@EVERY
def test_the_bayes_risk_is_the_least_conditional_risk(loss):
    risks = ETA[:, None] * loss.value(1, SCORES) + (1 - ETA[:, None]) * loss.value(-1, SCORES)
    np.testing.assert_allclose(loss.conditional_risk(ETA[:, None], SCORES), risks)
    np.testing.assert_allclose(loss.bayes_risk(ETA), risks.min(axis=1), atol=1e-6)
    np.testing.assert_allclose(loss.minimiser(ETA), SCORES[risks.argmin(axis=1)], atol=1e-3)


@EVERY
def test_a_certain_label_costs_nothing(loss):
    assert loss.bayes_risk([0, 1]).tolist() == [0, 0]


@pytest.mark.parametrize("name", ["logistic", "exponential", "square", "squared_hinge"])
@given(eta=st.floats(0, 1), c=st.floats(0.01, 0.99))
def test_the_inverse_link_returns_eta_weighted_or_not(name, eta, c):
    for loss in LOSSES[name], cost_sensitive(name, c):
        assert loss.inverse_link(loss.link(eta)) == pytest.approx(eta, abs=1e-12)


@pytest.mark.parametrize("loss", [LOSSES["hinge"], balanced("hinge", 0.1), ZeroOne()], ids=repr)
def test_a_loss_that_keeps_only_the_sign_has_no_link(loss):
    with refused(
        f"{loss!r} has no link, since its best score does not determine eta; "
        "use minimiser(eta) for that score, or platt_scaling for probabilities"
    ):
        loss.link(0.3)


@pytest.mark.parametrize("loss", [*LOSSES.values(), *WEIGHTED[:2]], ids=repr)
def test_the_general_formulas_find_each_closed_form(loss):
    own, f = OnlyValueAndDerivative(loss), np.array([-1e3, -3, -0.4, 0.7, 3, 1e3])
    assert own.has_link == loss.has_link
    assert own.conjugate(1.0, f) is None
    np.testing.assert_allclose(own.bayes_risk(ETA), loss.bayes_risk(ETA), atol=1e-11)
    np.testing.assert_allclose(own.minimiser(ETA), loss.minimiser(ETA), atol=1e-6)
    np.testing.assert_allclose(own.inverse_link(f), loss.inverse_link(f), atol=1e-12)
    near = f[1:-1]
    np.testing.assert_allclose(
        own.second_derivative(1.0, near), loss.second_derivative(1.0, near), atol=1e-7
    )


def test_the_weights_are_those_of_section_2_2():
    y, f = np.array([1.0, -1.0]), np.zeros(2)
    assert cost_sensitive("logistic", 0.1).value(y, f) == exactly(
        np.array([0.9, 0.1]) * math.log(2)
    )
    assert balanced("hinge", 0.1).value(y, f) == exactly([5, 1 / 1.8])
    assert cost_sensitive(ZeroOne(), 0.1).value(y, -y) == exactly([0.9, 0.1])


def test_a_score_of_zero_is_a_vote_for_the_negative_class():
    assert ZeroOne().value(np.array([1.0, -1.0]), np.zeros(2)).tolist() == [1, 0]
    assert ZeroOne().bayes_risk([0.2, 0.5, 0.9]) == exactly([0.2, 0.5, 0.1])


@pytest.mark.parametrize(("form", "name"), [(balanced, "prior p"), (cost_sensitive, "cost c")])
@pytest.mark.parametrize("bad", [0, 1, -0.1, float("nan"), "0.5"])
def test_a_weight_outside_the_open_interval_is_refused(form, name, bad):
    with refused(f"the {name} must be a number above 0 and below 1, not {bad!r}"):
        form("hinge", bad)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(
        ValueError, match=r"^loss, unless it is a Loss object, must be one of 'logistic'"
    ):
        as_loss("log")


def test_the_square_losses_link_covers_only_minus_one_to_one():
    for name in "square", "squared_hinge":
        assert LOSSES[name].inverse_link([-3, -1, 1, 3]).tolist() == [0, 0, 1, 1]


@EVERY
def test_single_precision_input_is_worked_in_double(loss):
    single = np.array([0.1, 0.7], dtype=np.float32)
    double = single.astype(float)
    for each in loss, OnlyValueAndDerivative(loss):
        for method in each.minimiser, each.bayes_risk, each.inverse_link:
            assert method(single).tolist() == method(double).tolist()
        risks = [each.conditional_risk(x, x).tolist() for x in (single, double)]
        assert risks[0] == risks[1]


def test_at_the_hinge_the_slope_and_the_curvature_are_those_of_the_flat_side():
    for name in "hinge", "squared_hinge":
        assert LOSSES[name].derivative(LABELS, LABELS).tolist() == [[0], [0]]
        assert LOSSES[name].second_derivative(LABELS, LABELS).tolist() == [[0], [0]]


@pytest.mark.parametrize("loss", [LOSSES["logistic"], LOSSES["hinge"], ZeroOne()], ids=repr)
def test_derivatives_stay_finite_at_zero_and_far_out(loss):
    f = np.array([-1e3, 0, 1e3])
    assert np.isfinite([loss.derivative(LABELS, f), loss.second_derivative(LABELS, f)]).all()


class Careless(Loss):
    """The exponential loss written so that far out it overflows, and gives 0 · ∞."""

    def value(self, y, f):
        return np.exp(-y * f) + 0 * np.exp(np.abs(f))

    def derivative(self, y, f):
        return -y * np.exp(-y * f)


def test_a_users_loss_may_overflow_far_out():
    loss = Careless()
    assert loss.minimiser(0.2) == pytest.approx(-math.log(2), abs=1e-6)
    assert loss.inverse_link([-1e3, 1e3]).tolist() == [0, 1]


def test_the_general_formulas_take_any_shape_and_any_size_of_score():
    own = OnlyValueAndDerivative(LOSSES["square"])
    np.testing.assert_allclose(own.minimiser([[0.2, 0.5, 0.9]]), [[-0.6, 0, 0.8]], atol=1e-6)
    assert own.second_derivative(1.0, np.array([-1, 1, 1e12])) == pytest.approx(2, rel=1e-9)


def test_where_the_slopes_say_nothing_the_inverse_link_follows_the_sign():
    assert ZeroOne().inverse_link([-0.5, 0, 0.5]).tolist() == [0, 0, 1]
    rising = OnlyValueAndDerivative(ZeroOne())
    rising.derivative = lambda y, f: np.ones_like(f)
    assert rising.inverse_link(0.0) == 1


def test_weighting_a_loss_without_a_conjugate_gives_none():
    assert balanced(OnlyValueAndDerivative(LOSSES["square"]), 0.1).conjugate(1.0, ETA) is None


def test_a_weighted_bayes_risk_stays_finite_where_the_tilted_eta_rounds_to_one():
    assert cost_sensitive("logistic", 1e-3).bayes_risk(1 - 1e-15) < 1e-15


def test_the_exponential_loss_is_infinite_far_out_without_a_warning():
    assert LOSSES["exponential"].value(1.0, np.array([-1e3])).tolist() == [np.inf]


def test_the_conjugates_are_finite_where_a_row_does_not_pull_at_all():
    assert LOSSES["logistic"].conjugate(1.0, np.array([0.0, -1.0])).tolist() == [0, 0]
    assert LOSSES["exponential"].conjugate(1.0, np.array([0.0, -1.0])).tolist() == [0, -1]
