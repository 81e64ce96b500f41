"""Data and a classifier for assignment 4. Do not change this file, or hand it in."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def noise(seed: int) -> tuple[Floats, Floats]:
    """Return 20 positive and 180 negative rows, whose ten features say nothing about the label."""
    return np.random.default_rng(seed).normal(size=(200, 10)), np.repeat([1.0, -1.0], [20, 180])


def folds(y: Floats, count: int = 5) -> NDArray[np.intp]:
    """Return a fold number for each row. Each class is dealt out in turn, like cards."""
    fold = np.zeros(len(y), dtype=np.intp)
    fold[np.argsort(y, kind="stable")] = np.arange(len(y)) % count
    return fold


def nearest_neighbour_am(X_train: Floats, y_train: Floats, X_test: Floats, y_test: Floats) -> float:
    """Give each test row the label of the nearest training row, and return the AM."""
    nearest = [np.linalg.norm(X_train - row, axis=1).argmin() for row in X_test]
    right = y_train[nearest] == y_test
    return float(right[y_test == 1].mean() + right[y_test == -1].mean()) / 2
