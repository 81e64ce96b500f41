"""How do we get a probability out of a score that has no link?

Source: Menon et al., Section 6.2, which uses Platt scaling (Platt, 1999) for the hinge loss.

Notation: η̂ = σ(slope · score + offset). This is logistic regression on one feature, so it
uses the same objective and solver as the learners do.

Read next: :mod:`reference.tuned`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .inputs import (
    Floats,
    as_labels,
    as_scores,
    check_same_length,
    positive_rows,
)
from .loss import Loss, Numbers
from .losses import Logistic, logit, sigmoid
from .objective import Objective
from .solvers import solve

NO_PENALTY = 1e-10  # the objective needs λ > 0; on standardised scores this is as good as none
LEAST_SPREAD = 1e-13  # scores that differ by this share of their size are one score


class Sigmoid(NamedTuple):
    """A fitted function from scores to probabilities."""

    slope: float
    offset: float

    def __call__(self, score: ArrayLike) -> Floats:
        return sigmoid(self.slope * np.asarray(score, dtype=float) + self.offset)


@dataclass(frozen=True, repr=False)
class _Softened(Loss):
    """The logistic loss when a positive counts as ``high``, not 1, and a negative as ``low``.

    Against a soft label t it is t ℓ(1, f) + (1 - t) ℓ(-1, f), which is ℓ(1, f) + (1 - t) f.
    """

    high: float
    low: float

    def _short_of_one(self, y: Numbers) -> Numbers:
        return 1 - (self.high + self.low) / 2 - y * ((self.high - self.low) / 2)

    def value(self, y: Numbers, f: Floats) -> Floats:
        return Logistic().value(1.0, f) + self._short_of_one(y) * f

    def derivative(self, y: Numbers, f: Floats) -> Floats:
        return Logistic().derivative(1.0, f) + self._short_of_one(y)

    def second_derivative(self, y: Numbers, f: Floats) -> Floats:
        return Logistic().second_derivative(1.0, f)

    def minimiser(self, eta: ArrayLike) -> Floats:
        return logit(self.low + np.multiply(eta, self.high - self.low))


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
    positive = positive_rows(labels, pos_label)

    n_positive, n_negative, spread = int(positive.sum()), int((~positive).sum()), float(f.std())
    if spread > LEAST_SPREAD * np.abs(f).max():
        loss = _Softened(high=(n_positive + 1) / (n_positive + 2), low=1 / (n_negative + 2))
        best = solve(Objective(f[:, None] / spread, 2.0 * positive - 1, loss, NO_PENALTY))
        if best.w[0] > 0:
            return Sigmoid(float(best.w[0]) / spread, best.b)
    return Sigmoid(0.0, float(logit(positive.mean())))
