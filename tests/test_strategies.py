"""The strategies reach the edges, catch planted errors, and shrink to readable cases."""

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from reference import (
    am_regret,
    assumption_a,
    at_most,
    cost_regret,
    lemma_4,
    lemma_7,
    surrogate_regret,
)
from reference.strategies import costs, distributions, probabilities, samples
from tests.exact import CLASSIFIER, COST, DISTRIBUTION, ESTIMATE, SCORE

SEARCH = settings(max_examples=2000, phases=[Phase.generate, Phase.shrink])


def test_three_hundred_cases_reach_every_edge():
    seen = set()

    @settings(max_examples=300)
    @given(DISTRIBUTION, ESTIMATE, SCORE, COST, DISTRIBUTION.flatmap(samples))
    def look(D, eta_hat, f, c, sample):
        X, y = sample
        assert 0 < c < 1 and len(D.mass) <= 5
        assert (np.where(y == 1, D.eta[X[:, 0]], 1 - D.eta[X[:, 0]]) > 0).all()
        edges = {
            "eta = 0": 0 in D.eta,
            "eta = 1": 1 in D.eta,
            "atom at p": not assumption_a(D) and len(set(D.eta)) > 2,
            "rare": D.p < 1e-6,
            "c = p": c == D.p,
            "eta_hat = c": c in eta_hat,
            "f = 0": 0 in f,
            "one class": len(set(y)) == 1,
            "two classes": len(set(y)) == 2,
        }
        seen.update(edge for edge, reached in edges.items() if reached)

    look()
    assert len(seen) == 9, seen


def scaled(bound, factor):
    return bound.lhs <= factor * bound.ceiling


PLANTED = {
    "lemma 4, 1% less": (ESTIMATE, lambda D, e, c: scaled(lemma_4(D, e, c), 0.99)),
    "lemma 4, threshold 1/2": (
        ESTIMATE,
        lambda D, e, c: at_most(cost_regret(D, D.plug_in(e, 0.5), c), D.estimation_error(e, 1)),
    ),
    "lemma 7, halved": (SCORE, lambda D, f, c: scaled(lemma_7(D, f, "logistic", c), 0.5)),
    "lemma 7, c swapped": (
        SCORE,
        lambda D, f, c: at_most(cost_regret(D, f, c), surrogate_regret(D, f, "hinge", 1 - c)),
    ),
    "lemma 2, no error in p": (
        CLASSIFIER,
        lambda D, h, c: at_most(2 * D.p * (1 - D.p) * am_regret(D, h), cost_regret(D, h, c)),
    ),
}


@pytest.mark.parametrize("error", PLANTED)
def test_a_planted_error_is_found_and_shrinks_to_one_or_two_readable_points(error):
    rules, holds = PLANTED[error]
    case = st.tuples(DISTRIBUTION, rules, COST)
    D, rule, _ = find(case, lambda drawn: not holds(*drawn), settings=SEARCH)
    assert len(D.mass) <= 2
    assert all(number == round(number, 4) for number in [*D.eta, *rule])


def test_each_strategy_stands_alone():
    assert find(probabilities(), lambda x: x > 0.6, settings=SEARCH) in (0.625, 0.75)
    assert find(costs(), lambda c: True, settings=SEARCH) == 0.25
    with pytest.raises(ValueError, match="max_points"):
        find(distributions(max_points=0), lambda D: True)
