"""Data and a fit for the experiment of assignment 2. Do not change this file, or hand it in."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

LOSSES = ("logistic", "exponential", "square", "squared_hinge", "hinge")


def groups(size: int = 200, seed: int = 0) -> tuple[Floats, Floats]:
    """Return eta for ten groups, and their labels: a row of ``size`` values, +1 or -1, for each."""
    eta = np.linspace(0.05, 0.95, 10)
    draws = np.random.default_rng(seed).random((len(eta), size))
    return eta, np.where(draws < eta[:, None], 1.0, -1.0)


def best_scores(
    derivative: Callable[[str, Floats, Floats], Floats], name: str, labels: Floats
) -> Floats:
    """Return, for each group, the one score with the least total loss on the group's labels.

    The loss is convex, so we halve an interval until we have the place where its slope turns.
    """
    low, high = np.full(len(labels), -8.0), np.full(len(labels), 8.0)
    for _ in range(20):
        middle = (low + high) / 2
        slopes = derivative(name, labels.ravel(), np.repeat(middle, labels.shape[1]))
        falling = np.reshape(slopes, labels.shape).sum(axis=1) < 0
        low, high = np.where(falling, middle, low), np.where(falling, high, middle)
    return np.asarray((low + high) / 2)
