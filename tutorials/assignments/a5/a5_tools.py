"""Data for the experiment of assignment 5. Do not change this file, or hand it in."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.int64]


def sample(positives: int, negatives: int, seed: int = 0) -> tuple[Floats, Labels]:
    """Return (X, y). Feature 0 is normal about +1 for label 1, and about -1 for label 0.

    Feature 1 is noise. Both are rounded to tenths, so that there are few thresholds to try.
    """
    y = np.repeat([1, 0], [positives, negatives])
    X = np.random.default_rng(seed).normal(size=(len(y), 2))
    X[:, 0] += 2 * y - 1
    return X.round(1), y


def am(y: Labels, pred: ArrayLike) -> float:
    """Return (TPR + TNR) / 2, for labels 1 and 0."""
    right = np.reshape(pred, len(y)) == y
    return float(right[y == 1].mean() + right[y == 0].mean()) / 2
