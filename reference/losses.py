"""Which losses does the paper use?

Source: Menon et al., Table 2, and Section 2.2 for the 0-1 loss.

Notation: as in :mod:`reference.loss`. Each loss of Table 2 depends only on the margin
``y * f``, which is positive when the score has the right sign. In a conjugate,
``a = -y * u`` is how hard an example pulls its margin up.

Read next: :mod:`reference.weighting`, for their cost-sensitive and balanced forms.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, check_choice
from .loss import Loss, Numbers
from .prior import sign


def sigmoid(z: ArrayLike) -> Floats:
    """Return σ(z) = 1 / (1 + exp(-z)). Where exp overflows, 1/∞ = 0 is the right answer.

    >>> sigmoid([-1000, 0, 1000])
    array([0. , 0.5, 1. ])
    """
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(np.negative(z, dtype=float))))


def logit(eta: ArrayLike) -> Floats:
    """Return the log-odds ln(η / (1 - η)), the inverse of σ.

    >>> logit([0, 0.5, 1])
    array([-inf,   0.,  inf])
    """
    eta = np.asarray(eta, dtype=float)
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(eta) - np.log(1 - eta))


def x_log_x(x: ArrayLike) -> Floats:
    """Return x ln x, which tends to 0 at x = 0. Entropies are made of it.

    >>> x_log_x([0, 1])
    array([0., 0.])
    """
    x = np.asarray(x, dtype=float)
    return np.asarray(x * np.log(x + (x <= 0)))


class Logistic(Loss):
    r"""The loss of logistic regression (Table 2).

    .. math:: \ell(y, f) = \ln(1 + e^{-yf}), \qquad \psi(\eta) = \ln \frac{\eta}{1 - \eta}

    Its best score is the log-odds, and H(η) is the entropy of η in nats.

    >>> print(Logistic().link(0.2).round(4), Logistic().bayes_risk(0.2).round(4))
    -1.3863 0.5004
    """

    kappa, alpha, r = 2, 2, 2

    def value(self, y: Numbers, f: Floats) -> Floats:
        # Taking out the larger of 1 and exp(-yf) leaves nothing that can overflow.
        return np.asarray(np.log1p(np.exp(-np.abs(f))) - np.minimum(y * f, 0))

    def derivative(self, y: Numbers, f: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.asarray(y / (-1 - np.exp(y * f)))  # -y σ(-yf)

    def second_derivative(self, y: Numbers, f: Floats) -> Floats:
        small: Floats = np.exp(-np.abs(y * f))
        return small / (1 + small) ** 2  # σ(f) σ(-f)

    def conjugate(self, y: Numbers, u: Floats) -> Floats:
        a = -y * u  # in [0, 1]
        return x_log_x(a) + x_log_x(1 - a)

    def minimiser(self, eta: ArrayLike) -> Floats:
        return logit(eta)

    def inverse_link(self, f: ArrayLike) -> Floats:
        return sigmoid(f)


class Exponential(Loss):
    r"""The loss of AdaBoost (Table 2).

    .. math:: \ell(y, f) = e^{-yf}, \qquad \psi(\eta) = \tfrac12 \ln \frac{\eta}{1 - \eta}

    Here H(η) = 2 √(η (1 - η)). One badly wrong row can outweigh all the others.

    >>> print(Exponential().link(0.2).round(4), Exponential().bayes_risk(0.2).round(4))
    -0.6931 0.8
    """

    kappa, alpha, r = 2, 2, 2

    def value(self, y: Numbers, f: Floats) -> Floats:
        with np.errstate(over="ignore"):  # the paper allows an infinite loss
            return np.exp(-y * f)

    def derivative(self, y: Numbers, f: Floats) -> Floats:
        return -y * self.value(y, f)

    def second_derivative(self, y: Numbers, f: Floats) -> Floats:
        return self.value(y, f)

    def conjugate(self, y: Numbers, u: Floats) -> Floats:
        a = -y * u  # at least 0
        return x_log_x(a) - a

    def minimiser(self, eta: ArrayLike) -> Floats:
        return logit(eta) / 2

    def inverse_link(self, f: ArrayLike) -> Floats:
        return sigmoid(np.multiply(2, f))


class Square(Loss):
    r"""The loss of least squares on labels ±1 (Table 2).

    .. math:: \ell(y, f) = (1 - yf)^2, \qquad \psi(\eta) = 2 \eta - 1

    Here H(η) = 4 η (1 - η). It alone charges for being very right. The link covers only
    [-1, 1], which the paper does not mention, so its inverse is clipped.

    >>> Square().inverse_link([-3, -0.6, 3])
    array([0. , 0.2, 1. ])
    """

    kappa, alpha, r = 4, 4, 2

    def value(self, y: Numbers, f: Floats) -> Floats:
        return (1 - y * f) ** 2

    def derivative(self, y: Numbers, f: Floats) -> Floats:
        return 2 * (f - y)

    def second_derivative(self, y: Numbers, f: Floats) -> Floats:
        return np.full_like(y * f, 2.0)

    def conjugate(self, y: Numbers, u: Floats) -> Floats:
        a = -y * u  # any real number
        return a**2 / 4 - a

    def minimiser(self, eta: ArrayLike) -> Floats:
        return 2 * np.asarray(eta, dtype=np.float64) - 1

    def inverse_link(self, f: ArrayLike) -> Floats:
        return np.clip((1 + np.asarray(f, dtype=np.float64)) / 2, 0, 1)


class SquaredHinge(Square):
    r"""The square loss, without its charge for being very right (Table 2).

    .. math:: \ell(y, f) = \left( (1 - yf)_+ \right)^2

    The two agree on [-1, 1], where every best score lies. So they share ψ, H and their
    constants, and the conjugate too for a ≥ 0.

    >>> SquaredHinge().value(1, np.array([-1.0, 0.5, 3.0]))
    array([4.  , 0.25, 0.  ])
    """

    def value(self, y: Numbers, f: Floats) -> Floats:
        return np.maximum(1 - y * f, 0) ** 2

    def derivative(self, y: Numbers, f: Floats) -> Floats:
        return -2 * y * np.maximum(1 - y * f, 0)

    def second_derivative(self, y: Numbers, f: Floats) -> Floats:
        return np.asarray(2.0 * (y * f < 1))


class Hinge(Loss):
    r"""The loss of the support vector machine (Table 2).

    .. math:: \ell(y, f) = (1 - yf)_+, \qquad f^*(\eta) = \mathrm{sign}(2 \eta - 1)

    Here H(η) = 2 min(η, 1 - η). The best score keeps only the side of 1/2 on which η lies,
    so there is no link. That is the cross in Table 2.

    >>> Hinge().minimiser([0.05, 0.35, 0.6]), Hinge().has_link
    (array([-1., -1.,  1.]), False)
    """

    alpha, r = 2, 1

    def value(self, y: Numbers, f: Floats) -> Floats:
        return np.maximum(1 - y * f, 0)

    def derivative(self, y: Numbers, f: Floats) -> Floats:
        return np.where(y * f < 1, -y, 0.0)

    def second_derivative(self, y: Numbers, f: Floats) -> Floats:
        return np.zeros_like(y * f)

    def conjugate(self, y: Numbers, u: Floats) -> Floats:
        return y * u  # -a, for a in [0, 1]

    def minimiser(self, eta: ArrayLike) -> Floats:
        return sign(np.subtract(eta, 0.5))


class ZeroOne(Loss):
    r"""The loss that counts mistakes (Section 2.2).

    .. math:: \ell(y, f) = 1(\mathrm{sign}(f) \ne y)

    It is what we care about, and it has no slope to follow. The others stand in for it.

    >>> ZeroOne().value(1, np.array([-2.0, 0.0, 0.5]))
    array([1., 1., 0.])
    """

    def value(self, y: Numbers, f: Floats) -> Floats:
        return np.where(sign(f) != y, 1.0, 0.0)

    def derivative(self, y: Numbers, f: Floats) -> Floats:
        return np.zeros_like(y * f)

    def minimiser(self, eta: ArrayLike) -> Floats:
        return sign(np.subtract(eta, 0.5))


LOSSES: dict[str, Loss] = {
    "logistic": Logistic(),
    "exponential": Exponential(),
    "square": Square(),
    "squared_hinge": SquaredHinge(),
    "hinge": Hinge(),
}


def as_loss(loss: Loss | str) -> Loss:
    """Return the loss of Table 2 that has this name; a :class:`Loss` is returned as it is.

    >>> as_loss("squared_hinge")
    SquaredHinge()
    """
    if isinstance(loss, Loss):
        return loss
    check_choice("loss, unless it is a Loss object,", loss, LOSSES)
    return LOSSES[loss]
