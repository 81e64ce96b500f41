"""The schedules meet the conditions of the slides' theorems, and bound what they say they bound."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference import HellingerNet, LugosiZegerNetwork
from reference.ann import project_on_l1_ball
from reference.schedules import (
    condition_a1,
    condition_a2,
    condition_a3,
    condition_a4,
    convergence_rate,
    hellinger_schedule,
    lugosi_zeger_condition,
    lugosi_zeger_schedule,
)


def ratios(n):
    k, beta_1, beta_2 = hellinger_schedule(n).values()
    a1_a2 = condition_a1(n, k, beta_2), condition_a2(n, k)
    a3_a4 = condition_a3(k, beta_2), condition_a4(k, beta_1, beta_2)
    return [*a1_a2, *a3_a4, lugosi_zeger_condition(n, *lugosi_zeger_schedule(n))]


def test_every_ratio_takes_its_closed_form_and_falls_to_zero():
    ln = np.log(1000)  # n = 10¹⁵ gives k = 1000, and 10⁵ units with β = 10^2.5
    expected = [(np.log(2 * ln) + 4 * ln) / 1000, 10**-1.5, 1e-6, 1e-3, 2.5 * ln / 10**5]
    assert ratios(10**15) == pytest.approx(expected)
    table = np.array([ratios(10**power) for power in range(5, 61, 5)])
    assert (np.diff(table, axis=0) < 0).all() and table[-1].max() < 1e-5


@given(st.integers(3, 1000))
def test_sizes_step_up_exactly_at_a_power(k):
    assert [hellinger_schedule(k**5 + d)["max_leaves"] for d in (-1, 0)] == [k - 1, k]
    assert [lugosi_zeger_schedule(k**3 + d)[0] for d in (-1, 0)] == [k - 1, k]


def test_the_rate_depends_on_the_dimension():
    assert convergence_rate(np.exp(30), 2) == pytest.approx(30**3 / np.exp(15))
    assert convergence_rate(1e12, 20) > 20 * convergence_rate(1e12, 2)
    assert convergence_rate(2.4e7, 5) > 1 > convergence_rate(2.5e7, 5)


def test_a1_forbids_a_large_tree():
    assert condition_a1(2e6, 20, beta_2=6) > 1


def test_a_ratio_refuses_a_meaningless_argument():
    with pytest.raises(ValueError, match="beta_1 must be a number above 0"):
        condition_a4(3, 0, 1)


@given(st.lists(st.floats(-10, 10), min_size=1, max_size=8), st.floats(0.1, 20))
def test_the_projection_is_the_nearest_point_of_the_ball(values, beta):
    c = np.array(values)
    nearest = project_on_l1_ball(c, beta)
    corners = beta * np.vstack([np.eye(len(c)), -np.eye(len(c))])
    assert np.abs(nearest).sum() <= beta + 1e-12
    assert ((corners - nearest) @ (c - nearest)).max() <= 1e-11  # no corner lies on c's side


@pytest.mark.parametrize("steps", [0, 300])
def test_lugosi_zeger_output_weights_stay_bounded(steps):
    X = np.linspace(0, 1, 100)[:, None]
    model = LugosiZegerNetwork(k=5, beta=0.7, steps=steps).fit(X, X[:, 0] > 0.5)
    c, c_0 = model.network_.layers[-1]
    assert np.abs(c).sum() + abs(c_0[0]) == pytest.approx(0.7, abs=1e-3)
    assert np.abs(c).sum() + abs(c_0[0]) <= 0.7 + 1e-6  # 32-bit rounding


def test_l1_training_finds_the_likelier_label_and_not_eta():
    X, y = np.repeat([[0], [1]], 100, axis=0), np.r_[np.arange(100) < 5, np.arange(100) < 30]
    for loss, eta_hat in [("squared", 0.3), ("l1", 0)]:
        net = HellingerNet.literal(loss=loss, midpoints=True, decay=True, **hellinger_schedule(200))
        net.set_params(learning_rate=0.02, steps=500).fit(X, y)
        assert net.predict_proba([[1]])[0, 1] == pytest.approx(eta_hat, abs=0.03)
