"""How do we take an expectation under a normal distribution, to the last digit?

Source: none; Section 6.1 of Menon et al. needs these two tools.

Notation: Φ is the distribution function of a standard normal z.

You can skip this module. Read next: :mod:`reference.gaussians`.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.polynomial.legendre import leggauss

from .inputs import Floats

REACH = 30  # in standard deviations; exp(s z) has its weight near z = s, far out in the tail
NODES, WEIGHTS = leggauss(10)


def normal_cdf(z: float) -> float:
    """Return Φ(z). Written with erfc, it keeps its digits far into the left tail.

    >>> round(normal_cdf(1), 4), f"{normal_cdf(-10):.3e}"
    (0.8413, '7.620e-24')
    """
    return math.erfc(-z / math.sqrt(2)) / 2


def normal_nodes(mean: float, sd: float, corner: float = 0.0) -> tuple[Floats, Floats]:
    """Return weights and points t such that ``weights @ g(t)`` is E g(t), for a normal t.

    The line is cut into short panels, with a Gauss-Legendre rule on each. Such a rule is exact
    to rounding where g is smooth, so there is also a cut at ``corner`` and at each whole step
    from it: that is where the losses jump, kink or bend.

    >>> weights, t = normal_nodes(mean=0, sd=2)
    >>> print((weights @ t**2).round(12), (weights @ (t > 0)).round(12))
    4.0 0.5
    """
    if sd == 0:
        return np.ones(1), np.array([mean])
    bends = np.clip(corner + np.arange(-40, 41) - mean, -REACH * sd, REACH * sd) / sd
    cuts = np.union1d(np.arange(-REACH, REACH + 1), bends)
    half = np.diff(cuts)[:, None] / 2
    z = cuts[:-1, None] + half * (1 + NODES)
    weights = half * WEIGHTS * np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi)
    return weights.ravel(), mean + sd * z.ravel()
