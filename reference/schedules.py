"""How fast may a network grow with the sample, if it is to be consistent?

Source: Chakraborty, the slides that state the theorem of Lugosi and Zeger (1995) and the two
theorems of Chakraborty et al. (2020). They are about a global minimiser of the L1 risk and
about accuracy, so they promise nothing for gradient descent, or for AM.

Notation: n rows, k leaves or hidden units, and p features. Each condition is a ratio that
must tend to 0. A *schedule* gives the settings as functions of n so that all of them do.

Read next: :mod:`reference.ann`.
"""

from __future__ import annotations

import math

from .inputs import check_between, check_count


def _check_positive(**numbers: float) -> None:
    for name, value in numbers.items():
        check_between(name, value)


def condition_a1(n: float, k: float, beta_2: float) -> float:
    """Return k⁴ ln(β₂ k⁴) / n. The network must not be too rich for its sample.

    >>> round(condition_a1(1000, 3, 2.2), 2)
    0.42
    """
    _check_positive(n=n, k=k, beta_2=beta_2)
    return float(k) ** 4 * math.log(beta_2 * float(k) ** 4) / n


def condition_a2(n: float, k: float, delta: float = 0.5) -> float:
    """Return k² / n^(1 - δ). Any δ > 0 will do, and A1 implies it for δ = 1/2.

    >>> condition_a2(10_000, 5)
    0.25
    """
    _check_positive(n=n, k=k, delta=delta)
    return float(k) ** 2 * math.pow(n, delta - 1)


def condition_a3(k: float, beta_2: float) -> float:
    """Return k² / exp(2β₂). The other leaves must leak less and less into the output.

    >>> round(condition_a3(10, 2 * math.log(10)), 6)
    0.01
    """
    _check_positive(k=k, beta_2=beta_2)
    return float(k) ** 2 * math.exp(-2 * beta_2)


def condition_a4(k: float, beta_1: float, beta_2: float) -> float:
    """Return k³ β₂ / β₁. The blurred strips round the cuts must become thin.

    >>> condition_a4(2, 64, 4)
    0.5
    """
    _check_positive(k=k, beta_1=beta_1, beta_2=beta_2)
    return float(k) ** 3 * beta_2 / beta_1


def convergence_rate(n: float, p: int) -> float:
    """Return (ln(n)⁶ / n)^(2 / (2 + p)), the slides' order of the L1 error.

    The slides call it free of the dimension, but p is in the exponent. It also stays
    above 1 until n is about 24 million.

    >>> round(convergence_rate(1e12, p=2), 3), round(convergence_rate(1e12, p=20), 3)
    (0.021, 0.496)
    """
    check_between("n", n, 1)
    check_count("p", p)
    return math.pow(math.log(n) ** 6 / n, 2 / (2 + p))


def _whole_root(n: int, degree: int) -> int:
    """Return ⌊n^(1/degree)⌋. In floats, the cube root of 1000 falls just short of 10."""
    check_count("n", n, least=2)
    nearest = round(math.pow(n, 1 / degree))
    return nearest - 1 if nearest**degree > n else nearest


def hellinger_schedule(n: int) -> dict[str, float]:
    """Return settings of ``HellingerNet`` that meet A1 to A4 as n grows.

    They are k = ⌊n^(1/5)⌋, but at least 2; β₂ = 2 ln k; and β₁ = k⁴ β₂. Then A1 is of order
    n^(-1/5) ln n, A3 is 1/k² and A4 is 1/k. This illustrates the theorem and is a poor
    default: a million rows get 15 leaves, and so large a β₁ leaves the cuts no slope.

    >>> {name: round(value, 1) for name, value in hellinger_schedule(1000).items()}
    {'max_leaves': 3, 'beta_1': 178.0, 'beta_2': 2.2}
    """
    k = max(2, _whole_root(n, 5))
    beta_2 = 2 * math.log(k)
    return {"max_leaves": k, "beta_1": k**4 * beta_2, "beta_2": beta_2}


def lugosi_zeger_condition(n: float, k: float, beta: float) -> float:
    """Return k β² ln(kβ) / n, where β bounds the sum of the output weights' sizes.

    >>> round(lugosi_zeger_condition(10**6, 100, 10), 2)
    0.07
    """
    _check_positive(n=n, k=k, beta=beta)
    return k * beta**2 * math.log(k * beta) / n


def lugosi_zeger_schedule(n: int) -> tuple[int, float]:
    """Return k = ⌊n^(1/3)⌋ and β = n^(1/6), which make that ratio of order n^(-1/3) ln n.

    >>> k, beta = lugosi_zeger_schedule(1000)
    >>> k, round(beta, 2)
    (10, 3.16)
    """
    return _whole_root(n, 3), math.pow(n, 1 / 6)
