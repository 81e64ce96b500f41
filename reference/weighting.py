"""How does a loss learn to care about the rare class?

Source: Menon et al., Section 2.2, "Cost-Sensitive Losses" and "Balanced Losses".

Notation: the cost ``c`` falls on negatives, that is on false positives, and 1 - c on
positives. Weighting a loss is the same as changing the class ratio: the weighted loss at η
behaves like the plain loss at a tilted η̃, which is 1/2 exactly where η = c.

Read next: :mod:`reference.distributions`, where the theory begins. To train first, skip to
:mod:`reference.erm`.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, check_between
from .loss import Loss, Numbers
from .losses import as_loss
from .prior import shift_prior


@dataclass
class Weighted(Loss):
    """A base loss, times ``positive`` where y = 1 and ``negative`` where y = -1.

    Its inverse link undoes the tilt, so it still returns the true η:

    >>> print(Weighted(as_loss("logistic"), positive=9, negative=1).inverse_link(0.0))
    0.1
    """

    base: Loss
    positive: float
    negative: float

    @property
    def c(self) -> float:
        """The η at which the two classes pull equally hard."""
        return self.negative / (self.positive + self.negative)

    def weight(self, y: Numbers) -> Floats:
        """Return the weight of each label."""
        return np.where(y > 0, self.positive, self.negative)

    def value(self, y: Numbers, f: Floats) -> Floats:
        return self.weight(y) * self.base.value(y, f)

    def derivative(self, y: Numbers, f: Floats) -> Floats:
        return self.weight(y) * self.base.derivative(y, f)

    def second_derivative(self, y: Numbers, f: Floats) -> Floats:
        return self.weight(y) * self.base.second_derivative(y, f)

    def conjugate(self, y: Numbers, u: Floats) -> Floats | None:
        conjugate = self.base.conjugate(y, u / self.weight(y))
        return None if conjugate is None else self.weight(y) * conjugate

    def minimiser(self, eta: ArrayLike) -> Floats:
        return self.base.minimiser(shift_prior(eta, old=self.c, new=0.5))

    def bayes_risk(self, eta: ArrayLike) -> Floats:
        """Return the mean weight times H(η̃). The best score will not do: η̃ can round to 1."""
        eta = np.asarray(eta, dtype=np.float64)
        weight: Floats = self.positive * eta + self.negative * (1 - eta)
        return weight * self.base.bayes_risk(shift_prior(eta, old=self.c, new=0.5))

    def inverse_link(self, f: ArrayLike) -> Floats:
        return shift_prior(self.base.inverse_link(f), old=0.5, new=self.c)

    @cached_property
    def has_link(self) -> bool:
        return self.base.has_link


def cost_sensitive(loss: Loss | str, c: float) -> Weighted:
    r"""Return the cost-sensitive form of a loss (Section 2.2).

    .. math::

        \ell^{(c)}(y, f) = \big( (1 - c) \, 1(y = 1) + c \, 1(y = -1) \big) \, \ell(y, f)

    Its best score changes sign at η = c, not at 1/2:

    >>> cost_sensitive("hinge", 0.1).minimiser([0.05, 0.35])
    array([-1.,  1.])
    """
    check_between("the cost c", c, 0, 1)
    return Weighted(as_loss(loss), positive=float(1 - c), negative=float(c))


def balanced(loss: Loss | str, p: float) -> Weighted:
    r"""Return the balanced form of a loss (Section 2.2).

    .. math::

        \ell^{\mathrm{bal}}(y, f)
        = \left( \frac{1(y = 1)}{2p} + \frac{1(y = -1)}{2(1 - p)} \right) \ell(y, f)

    Each class gets half of the total weight. The weights average 1, so λ keeps its meaning.

    >>> balanced("hinge", 0.2)
    Weighted(base=Hinge(), positive=2.5, negative=0.625)
    """
    check_between("the prior p", p, 0, 1)
    return Weighted(as_loss(loss), positive=0.5 / p, negative=0.5 / (1 - p))
