"""Section 2, Proposition 1 and Eq. (1), against fractions and a search over all classifiers."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference import (
    LOSSES,
    FiniteDistribution,
    ZeroOne,
    am_regret,
    balanced,
    balanced_regret,
    balanced_risk,
    cost_regret,
    cost_risk,
    optimal_am,
    optimal_balanced_risk,
    optimal_cost_risk,
    optimal_rule,
    optimal_surrogate_risk,
    optimal_zero_one_risk,
    surrogate_regret,
    surrogate_risk,
    zero_one_regret,
    zero_one_risk,
)
from tests.exact import CLASSIFIER, COST, DISTRIBUTION, SCORE, Exact, finite, near
from tests.known import cases, exactly
from tests.odd_losses import Margin
from tests.refusals import refused
from tests.tally import tally

theorem = pytest.mark.theorems
THREE = FiniteDistribution([0.7, 0.2, 0.1], [0.02, 0.2, 0.6])


@cases("finite_measures")
def test_known_values(inputs, expected):
    D, h = finite(inputs), inputs["h"]
    found = {"p": D.p, "am_star": optimal_am(D), "am_regret": am_regret(D, h)}
    found["cost_regret_at_p"] = cost_regret(D, h, D.p)
    cells = {name: getattr(D.confusion(h), name) for name in expected if name not in found}
    assert found | cells == exactly(expected)


@theorem
@given(DISTRIBUTION, CLASSIFIER)
def test_proposition_1_am_is_one_minus_the_balanced_error(D, h):
    am, small = Exact(D).am(h), 1 - D.p
    assert D.confusion(h).am == near(am)
    assert 1 - balanced_risk(D, h) == near(am, small)
    assert 1 - surrogate_risk(D, h, balanced(ZeroOne(), D.p)) == near(am, small)
    tally("Proposition 1")


@theorem
@given(DISTRIBUTION, CLASSIFIER)
def test_eq_1_the_am_regret_is_the_balanced_regret(D, h):
    E, small = Exact(D), 1 - D.p
    best = E.best_am()
    assert am_regret(D, h) == near(best - E.am(h), small)
    assert balanced_regret(D, h) == near(best - E.am(h), small)
    assert optimal_balanced_risk(D) == near(1 - best, small)
    tally("Eq. 1")


@theorem
@given(DISTRIBUTION, COST)
def test_the_rule_eta_above_c_has_the_least_cost(D, c):
    E = Exact(D)
    assert E.cost(optimal_rule(D, c), c) == E.least_cost(c)
    assert optimal_cost_risk(D, c) == near(E.least_cost(c))
    tally("Section 2.2: sign(eta - c) is optimal")


@theorem
@given(DISTRIBUTION, CLASSIFIER, COST)
def test_the_cost_regret_is_the_distance_from_eta_to_c_where_h_is_wrong(D, h, c):
    E = Exact(D)
    wrong = [(m, eta) for (m, eta), a, b in zip(E.points, h, E.above(c), strict=True) if a != b]
    assert cost_risk(D, h, c) == near(E.cost(h, c))
    assert cost_regret(D, h, c) == near(sum(m * abs(eta - Fraction(c)) for m, eta in wrong))
    assert surrogate_regret(D, h, ZeroOne(), c) == near(E.cost(h, c) - E.least_cost(c))
    tally("Section 2.2: cost regret in closed form")


@theorem
@given(DISTRIBUTION, CLASSIFIER)
def test_the_rule_eta_above_p_has_the_best_am(D, h):
    E = Exact(D)
    best, Z = E.best_am(), 2 * E.p * (1 - E.p)
    assert best == E.am(E.above(E.p))
    assert best == (1 + E.mean(lambda eta: abs(eta - E.p)) / Z) / 2
    assert best - E.am(h) == (E.cost(h, E.p) - E.least_cost(E.p)) / Z
    assert optimal_am(D) == near(best, 1 - E.p)
    tally("Section 4: sign(eta - p) is AM-optimal")


@given(DISTRIBUTION, CLASSIFIER)
def test_the_zero_one_risk_counts_mistakes(D, h):
    E = Exact(D)
    errors = {rule: E.joint(rule, 1, -1) + E.joint(rule, -1, 1) for rule in E.rules}
    assert zero_one_risk(D, h) == near(errors[tuple(h)])
    assert optimal_zero_one_risk(D) == near(min(errors.values()))
    assert zero_one_regret(D, h) == near(errors[tuple(h)] - min(errors.values()))


def test_a_tie_is_answered_with_minus_one():
    """No lemma can tell the two conventions apart, so this is tested on its own."""
    D = FiniteDistribution([1], [0.25])
    assert optimal_rule(D, 0.25).tolist() == D.plug_in([0.25], 0.25).tolist() == [-1]
    assert D.confusion([0]).tpr == 0


def test_the_cost_falls_on_false_positives():
    D = FiniteDistribution([1], [0.5])
    assert (cost_risk(D, [1], 0.125), cost_risk(D, [-1], 0.125)) == (1 / 16, 7 / 16)


@pytest.mark.parametrize("name", LOSSES)
@pytest.mark.parametrize("c", [None, 0.15])
def test_surrogate_risks_match_the_definition_and_a_search_at_each_point(name, c):
    def at_each_point(f):
        up, down = (1, 1) if c is None else (1 - c, c)
        return up * THREE.eta * loss.value(1, f) + down * (1 - THREE.eta) * loss.value(-1, f)

    loss, f = LOSSES[name], np.array([0.25, -0.5, 1.5])
    least = THREE.mass @ at_each_point(np.linspace(-5, 5, 20_001)[:, None]).min(axis=0)
    risk = THREE.mass @ at_each_point(f)
    assert surrogate_risk(THREE, f, name, c) == exactly(risk)
    for same in name, Margin(lambda m: loss.value(1, m)):
        assert optimal_surrogate_risk(THREE, same, c) == pytest.approx(least, abs=1e-7)
        assert surrogate_regret(THREE, f, same, c) == pytest.approx(risk - least, abs=1e-7)


@theorem
@given(DISTRIBUTION, SCORE, st.sampled_from(list(LOSSES)), COST)
def test_algorithm_2_minimises_the_loss_at_the_cost_p_hat(D, f, loss, q):
    f, Z = np.clip(f, -40, 40), 2 * q * (1 - q)
    assert Z * surrogate_risk(D, f, balanced(loss, q)) == exactly(surrogate_risk(D, f, loss, q))
    tally("Section 5: balanced = cost-sensitive / Z")


def test_rounding_never_makes_a_regret_negative():
    for eta in np.linspace(0.01, 0.99, 99):
        f = LOSSES["logistic"].link([eta]) + 1e-9
        assert 0 <= surrogate_regret(FiniteDistribution([1], [eta]), f, "logistic") < 1e-15


@pytest.mark.parametrize("bad", [0, 1, 1.5])
def test_a_cost_outside_the_open_interval_is_refused(bad):
    for call in lambda: optimal_rule(THREE, bad), lambda: cost_risk(THREE, [1, 1, 1], bad):
        with refused(f"the cost c must be a number above 0 and below 1, not {bad}"):
            call()
