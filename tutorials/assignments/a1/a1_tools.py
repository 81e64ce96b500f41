"""Data for the experiment of assignment 1. Do not change this file, or hand it in."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def sample(n: int = 5000, p: float = 0.05, seed: int = 0) -> tuple[Floats, Floats]:
    """Return labels y, +1 with probability p and else -1, and each row's true eta = P(y = 1 | x).

    The one feature x is normal, with mean y and variance 1. Bayes' rule gives eta.
    """
    rng = np.random.default_rng(seed)
    y = np.where(rng.random(n) < p, 1.0, -1.0)
    x = rng.normal(y)
    return y, p / (p + (1 - p) * np.exp(-2 * x))
