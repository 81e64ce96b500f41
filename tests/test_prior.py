"""Eq. (2), the paper's sign, and Bayes' rule under a change of prior."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.prior import estimate_prior, shift_prior, sign

from .refusals import refused

SHARES = st.integers(1, 99).map(lambda percent: Fraction(percent, 100))


def test_sign_calls_zero_negative():
    assert sign([-np.inf, -1e-300, -0.0, 0.0, 1e-300, 2]).tolist() == [-1, -1, -1, -1, 1, 1]


@pytest.mark.parametrize(
    ("negative", "positive", "pos_label"),
    [(0, 1, None), (-1, 1, None), (False, True, None), (1, 0, 0), (1, 2, 2), ("ok", "bad", "bad")],
)
def test_equation_2_for_every_count_and_coding(negative, positive, pos_label):
    for n in range(2, 8):
        for count in range(n + 1):
            y = [positive] * count + [negative] * (n - count)
            expected = min(max(count, 1), n - 1) / n
            assert estimate_prior(y, pos_label) == estimate_prior(y[::-1], pos_label) == expected


def test_equation_2_refuses_what_it_would_have_to_guess():
    with refused("Eq. (2) needs n >= 2 labels to stay inside (0, 1), but y has 1"):
        estimate_prior([1])
    for label in ("ok", 2, -2):
        with refused(f"every label is {label!r}: say which is positive with pos_label="):
            estimate_prior([label] * 3)
    with refused("the labels are [1, 2]: say which is positive with pos_label="):
        estimate_prior([1, 2, 2])
    with refused("pos_label=2 is not one of the labels [0, 1]"):
        estimate_prior([0, 1], pos_label=2)
    with pytest.raises(ValueError, match="3 classes"):
        estimate_prior([0, 1, 2])


@given(SHARES, SHARES, SHARES, SHARES)
def test_shifting_the_prior_is_bayes_rule_with_the_same_likelihoods(if_plus, if_minus, old, new):
    def eta(p):
        return p * if_plus / (p * if_plus + (1 - p) * if_minus)

    shifted = shift_prior(eta(old), float(old), float(new))
    assert shifted == pytest.approx(float(eta(new)), rel=1e-10)


def test_certainty_survives_any_shift():
    shifted = shift_prior(np.float32([0, 1]), old=0.5, new=1e-9)
    assert shifted.tolist() == [0, 1] and shifted.dtype == np.float64
