"""How do we get a probability out of a score that has no link?

Source: Menon et al., Section 6.2, which uses Platt scaling (Platt, 1999) for the hinge loss.

Notation: η̂ = σ(slope · score + offset). This is logistic regression on one feature, so the
objective and the solver are the ones we already have.

Read next: :mod:`reference.erm`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .inputs import (
    Floats,
    Mask,
    as_labels,
    as_scores,
    check_same_length,
    positive_index,
    two_classes,
)
from .losses import Logistic, logit, sigmoid
from .objective import Objective
from .solvers import solve

NO_PENALTY = 1e-10  # the objective needs λ > 0; on standardised scores this is as good as none
ROUNDING = 1e-13  # scores that differ by this share of their size are one score


class Sigmoid(NamedTuple):
    """A fitted function from scores to probabilities."""

    slope: float
    offset: float

    def __call__(self, score: ArrayLike) -> Floats:
        return sigmoid(self.slope * np.asarray(score, dtype=float) + self.offset)


def _softened(f: Floats, positive: Mask) -> Objective:
    """A soft label t is the same row twice: a positive of weight t, a negative of weight 1 - t."""
    n, n_positive = len(f), np.count_nonzero(positive)
    t = np.where(positive, (n_positive + 1) / (n_positive + 2), 1 / (n - n_positive + 2))
    twice, signs = np.tile(f, 2)[:, None], np.repeat([1.0, -1.0], n)
    return Objective(twice, signs, Logistic(), NO_PENALTY, share=np.append(t, 1 - t) / n)


def platt_scaling(score: ArrayLike, y: ArrayLike, pos_label: object = None) -> Sigmoid:
    r"""Fit a sigmoid to the scores by logistic loss, against Platt's softened labels t.

    .. math:: t_+ = \frac{n_+ + 1}{n_+ + 2}, \qquad t_- = \frac{1}{n_- + 2}

    Softening keeps the slope finite when the scores separate the classes. A negative slope
    would contradict the score, so scores that are constant or point the wrong way give p̂.

    >>> platt_scaling([-1, -1, 1, 1], [0, 0, 1, 1])([-1, 0, 1]).round(4)
    array([0.25, 0.5 , 0.75])
    >>> platt_scaling([3, 3, 3, 3], [0, 0, 0, 1])([3]).round(4)
    array([0.25])
    """
    f, labels = as_scores(score), as_labels(y)
    check_same_length(score=f, y=labels)
    if np.isinf(f).any():
        raise ValueError("score has infinity; Platt scaling needs finite scores")
    classes, second = two_classes(labels)
    positive = second if positive_index(classes, pos_label) else ~second

    spread = float(f.std())
    if spread > ROUNDING * np.abs(f).max():
        best = solve(_softened(f / spread, positive))
        if best.w[0] > 0:
            return Sigmoid(float(best.w[0]) / spread, best.b)
    return Sigmoid(0.0, float(logit(positive.mean())))
