"""What is a loss, and what does minimising it reveal about η?

Source: Menon et al., Section 2.2.

Notation: a loss ℓ(y, f) charges for the score ``f`` when the label is ``y`` = ±1. At a
point where P(y = 1 | x) = ``eta``, the expected charge is the conditional risk L(η, f), and
its least value is the Bayes risk H(η). If the best score determines η, the map from η to
that score is the link ψ. Every method works entry by entry on arrays.

Read next: :mod:`reference.losses`, for the five losses of Table 2.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats

Numbers = Floats | float
ZOOM_GRID = np.linspace(-1, 1, 201)  # each round narrows the search a hundredfold


def weigh(weight: ArrayLike, value: ArrayLike) -> Floats:
    """Multiply, taking 0 · ∞ as 0: a case that never happens costs nothing.

    >>> weigh([0, 2], [np.inf, 3])
    array([0., 6.])
    """
    return np.asarray(weight * np.where(np.equal(weight, 0), 0.0, value))


def zoom(risk: Callable[[Floats], Floats]) -> Floats:
    """Return the score with the least risk, by zooming in on a grid that spans ±10⁸.

    The grid runs along the last axis, so one call can solve a column of problems.

    >>> zoom(lambda f: np.abs(f - np.array([[3.0], [-0.5]]))).round(9)
    array([ 3. , -0.5])
    """
    centre, reach = np.zeros(1), 20.0
    for _ in range(7):
        with np.errstate(over="ignore", invalid="ignore"):  # far out, a loss may overflow
            best = np.nanargmin(risk(np.sinh(centre + reach * ZOOM_GRID)), axis=-1, keepdims=True)
        centre, reach = centre + reach * ZOOM_GRID[best], reach / 100
    return np.asarray(np.sinh(centre[..., 0]))


class Loss(ABC):
    """A loss ℓ(y, f). To define your own, subclass this and write its value and derivative.

    Everything else then follows from the general formulas below, and a subclass may
    replace any of them with a closed form.

    >>> class Quartic(Loss):
    ...     def value(self, y, f):
    ...         return (1 - y * f) ** 4
    ...     def derivative(self, y, f):
    ...         return -4 * y * (1 - y * f) ** 3
    >>> print(Quartic().link(1 / 9).round(4), Quartic().bayes_risk(0.5).round(4))
    -0.3333 1.0

    The bounds need constants that no grid can certify, so a loss has to state them:
    ``kappa`` for L(η, ψ(η̂)) - H(η) ≥ κ (η̂ - η)² (Theorem 5), and ``alpha`` and ``r`` for
    L(η, 0) - H(η) ≥ α abs(η - 1/2)^r (Theorem 6).
    """

    kappa: float | None = None
    alpha: float | None = None
    r: float | None = None

    @abstractmethod
    def value(self, y: Numbers, f: Floats) -> Floats:
        """Return ℓ(y, f)."""

    @abstractmethod
    def derivative(self, y: Numbers, f: Floats) -> Floats:
        """Return ∂ℓ/∂f or, at a kink, any slope between the two sides."""

    def second_derivative(self, y: Numbers, f: Floats) -> Floats:
        """Return ∂²ℓ/∂f². It only steers Newton's method, so a central difference will do."""
        step: Floats = 1e-5 * (1 + np.abs(f))
        return (self.derivative(y, f + step) - self.derivative(y, f - step)) / (2 * step)

    def conjugate(self, y: Numbers, u: Floats) -> Floats | None:
        r"""Return the convex conjugate at a slope u that the loss takes, or None if unknown.

        .. math:: \ell^*(y, u) = \sup_f \, u f - \ell(y, f)

        It is all that a solver needs to prove how close it is to the optimum.
        """
        return None

    def conditional_risk(self, eta: ArrayLike, f: ArrayLike) -> Floats:
        r"""Return the expected loss of the score f at a point with probability η.

        .. math:: L(\eta, f) = \eta \, \ell(1, f) + (1 - \eta) \, \ell(-1, f)
        """
        eta, f = np.asarray(eta, dtype=float), np.asarray(f, dtype=float)
        return weigh(eta, self.value(1.0, f)) + weigh(1 - eta, self.value(-1.0, f))

    def minimiser(self, eta: ArrayLike) -> Floats:
        r"""Return a best score, by search.

        .. math:: f^*(\eta) \in \mathrm{argmin}_f \, L(\eta, f)
        """
        column = np.asarray(eta, dtype=float)[..., None]
        return zoom(lambda f: self.conditional_risk(column, f))

    def bayes_risk(self, eta: ArrayLike) -> Floats:
        r"""Return the loss that even the best score must expect.

        .. math:: H(\eta) = \inf_f L(\eta, f)
        """
        return self.conditional_risk(eta, self.minimiser(eta))

    def inverse_link(self, f: ArrayLike) -> Floats:
        r"""Return the η for which f is the best score, by solving ∂L/∂f = 0 for η.

        .. math:: \psi^{-1}(f) = \frac{\ell'(-1, f)}{\ell'(-1, f) - \ell'(1, f)}

        Scores beyond the range of the link are read as 0 or 1.
        """
        f = np.asarray(f, dtype=float)
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            down, up = self.derivative(-1.0, f), -self.derivative(1.0, f)
            eta = down / (down + up)
        return np.clip(np.where(np.isnan(eta), f > 0, eta), 0.0, 1.0)

    @cached_property
    def has_link(self) -> bool:
        """Say whether η can be read back from the best score, as Algorithm 1 requires."""
        eta = np.array([0.1, 0.3, 0.6, 0.8])
        return bool(np.abs(self.inverse_link(self.minimiser(eta)) - eta).max() < 1e-4)

    def link(self, eta: ArrayLike) -> Floats:
        """Return ψ(η): the best score, for a loss whose best score determines η."""
        if not self.has_link:
            raise ValueError(
                f"{self!r} has no link, since its best score does not determine eta; "
                "use minimiser(eta) for that score, or platt_scaling for probabilities"
            )
        return self.minimiser(eta)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"
