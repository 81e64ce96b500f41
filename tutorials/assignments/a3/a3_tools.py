"""A distribution and an optimiser for assignment 3. Do not change this file, or hand it in.

The distribution has 401 points on a line. Each class is a bell curve over them, centred on its
label, and 5% of the rows are positive. Since there are finitely many points, regret is exact.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

P = 0.05
POINTS = np.linspace(-5, 5, 401)[:, None]
_BELLS = np.exp(-((POINTS - [1, -1]) ** 2) / 2)
IF_POSITIVE, IF_NEGATIVE = (_BELLS / _BELLS.sum(axis=0)).T
MASS = P * IF_POSITIVE + (1 - P) * IF_NEGATIVE
ETA = P * IF_POSITIVE / MASS


def sample(n: int, seed: int = 0) -> tuple[Floats, Floats]:
    """Return n rows of the distribution, as X with one column and labels y of +1 and -1."""
    rng = np.random.default_rng(seed)
    rows = rng.choice(len(POINTS), n, p=MASS)
    return POINTS[rows], np.where(rng.random(n) < ETA[rows], 1.0, -1.0)


def am_regret(h: ArrayLike) -> float:
    """Return the exact AM-regret of a classifier, given as +1 or -1 for each row of POINTS."""
    caught = np.where(np.reshape(h, len(POINTS)) == 1, IF_POSITIVE, IF_NEGATIVE)
    return float(np.sum(np.maximum(IF_POSITIVE, IF_NEGATIVE) - caught) / 2)


def fitter(
    objective: Callable[..., float], gradient: Callable[..., tuple[Floats, float]], lam: float
) -> Callable[[Floats, Floats, Floats], tuple[Floats, float]]:
    """Return ``fit(X, y, weights) -> (w, b)``, which minimises your objective by your gradient."""

    def fit(X: Floats, y: Floats, weights: Floats) -> tuple[Floats, float]:
        data = X, y, np.asarray(weights), lam
        w, b, step = np.zeros(X.shape[1]), 0.0, 1.0
        for _ in range(300):  # gradient descent: lengthen a step that helps, shorten any other
            by_w, by_b = gradient(w, b, *data)
            trial = w - step * np.asarray(by_w), b - step * by_b
            if objective(*trial, *data) < objective(w, b, *data):
                (w, b), step = trial, 1.2 * step
            else:
                step /= 2
        return w, b

    return fit
