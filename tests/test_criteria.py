"""The criteria against their formulas, and what skew does to each."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference import criteria
from reference.criteria import hellinger_between_densities, hellinger_distance, impurity_gain
from tests.tally import tally

ROUNDING = 1e-12  # sums of a few numbers no larger than 2


@st.composite
def splits(draw):
    branches = draw(st.integers(1, 5))
    counts = st.lists(st.integers(0, 50), min_size=branches, max_size=branches).filter(any)
    return np.array(draw(counts)), np.array(draw(counts))


@given(st.integers(0, 10**6), st.integers(0, 10**6))
def test_each_impurity_is_its_formula_in_the_confidence(a, c):
    q = a / (a + c) if a + c else 0
    assert criteria.confidence(a, c) == q
    assert criteria.gini(a, c) == pytest.approx(1 - q**2 - (1 - q) ** 2, abs=ROUNDING)
    assert criteria.misclassification(a, c) == pytest.approx(1 - max(q, 1 - q), abs=ROUNDING)
    bits = -sum(share * math.log2(share) for share in (q, 1 - q) if share)
    assert criteria.entropy(a, c) == pytest.approx(bits, abs=ROUNDING)


@given(splits())
def test_information_gain_is_the_mutual_information_of_branch_and_class(split):
    joint = np.array(split) / np.sum(split)
    apart = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    bits = sum(p * math.log2(p / q) for p, q in zip(joint.flat, apart.flat, strict=True) if p)
    assert criteria.information_gain(*split) == pytest.approx(bits, abs=ROUNDING)


@pytest.mark.theorems
@given(splits())
def test_hellinger_distance_lies_between_0_and_root_2(split):
    plus, minus = split
    distance = hellinger_distance(plus, minus)
    affinity = np.sqrt(plus * minus / plus.sum() / minus.sum()).sum()
    assert 0 <= distance <= math.sqrt(2)
    assert distance**2 == pytest.approx(2 * (1 - affinity), abs=ROUNDING)
    tally("Slides: Hellinger distance <= sqrt(2)", distance / math.sqrt(2))


def test_both_ends_of_the_range_are_reached():
    assert hellinger_distance([1, 2, 7], [3, 6, 21]) == 0
    assert hellinger_distance([3, 0], [0, 8]) == math.sqrt(2)


@pytest.mark.theorems
@given(splits(), st.integers(1, 1000))
def test_hellinger_distance_ignores_skew_and_which_class_is_which(split, m):
    plus, minus = split
    distance = pytest.approx(hellinger_distance(plus, minus), abs=ROUNDING)
    assert hellinger_distance(plus, m * minus) == distance
    assert hellinger_distance(minus, m * plus) == distance
    tally("Slides: Hellinger distance ignores skew")


@given(splits())
def test_the_hellinger_criterion_is_the_impurity_root_q_times_1_minus_q(split):
    q = split[0].sum() / np.sum(split)
    share = impurity_gain(*split, "hellinger") / math.sqrt(q * (1 - q))
    assert share == pytest.approx(hellinger_distance(*split) ** 2 / 2, abs=ROUNDING)


def test_the_sum_runs_over_branches_and_further_axes_hold_other_splits():
    both = hellinger_distance([[1, 4], [1, 0], [2, 0]], [[0, 0], [2, 1], [2, 1]])
    assert both == pytest.approx([math.sqrt(1 - math.sqrt(0.5)), math.sqrt(2)])


@pytest.mark.parametrize(("mean", "sd"), [(0, 1), (1, 1), (0, 2), (3, 0.5)])
def test_distance_between_gaussians_matches_the_closed_form(mean, sd):
    x = np.sinh(np.linspace(-3.5, 3.5, 4001))  # uneven on purpose
    p, q = (
        np.exp(-0.5 * ((x - m) / s) ** 2) / s / math.sqrt(2 * math.pi)
        for m, s in [(0, 1), (mean, sd)]
    )
    affinity = math.sqrt(2 * sd / (1 + sd**2)) * math.exp(-(mean**2) / (4 * (1 + sd**2)))
    assert hellinger_between_densities(p, q, x) ** 2 == pytest.approx(2 - 2 * affinity, abs=1e-6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hellinger_distance([0, 0], [1, 2]), "rows of both classes"),
        (lambda: hellinger_distance(1, 2), "a count for each branch"),
        (lambda: hellinger_distance([1, 2], [1]), r"shape \(2,\) and negatives \(1,\)"),
        (lambda: criteria.gini(-1, 2), "finite numbers from 0"),
        (lambda: criteria.entropy(1, np.nan), "finite numbers from 0"),
        (lambda: impurity_gain([1], [1], "twoing"), "criterion must be one of"),
        (lambda: hellinger_between_densities([1, 1], [1, 1], [1, 0]), "rising list"),
        (lambda: hellinger_between_densities([1, 1], [1], [0, 1]), "one p and one q"),
        (lambda: hellinger_between_densities([1, 1], [2, 2], [0, 1]), "integrate to 1 and 2"),
    ],
)
def test_bad_counts_and_densities_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
