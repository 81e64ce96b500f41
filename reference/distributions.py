"""On which distributions can both sides of a theorem be computed exactly?

Source: Menon et al., Section 2.1.

Notation: a distribution ``D`` over (x, y) has ``eta`` = P(y = 1 | x) and ``p`` = P(y = 1).
A *rule* is a function of x: a classifier ``h``, a score ``f`` or an estimate ``eta_hat``.
On finitely many points a rule is an array with one entry per point, and every expectation is
a sum. A score stands for the classifier sign(f), so ``h`` may be ±1, 0/1 or any scores.

Read next: :mod:`reference.normal`, or skip that tool and go to :mod:`reference.gaussians`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, Indices, Seed, as_floats, as_generator, as_scores, check_count
from .loss import Loss, weigh
from .measures import Confusion
from .prior import sign

Rule = Any  # an array on a FiniteDistribution, a LinearRule on TwoGaussians
ROUNDING = 1e-12  # a sum of probabilities errs by a few 1e-16; this leaves room for thousands


def power_mean(weights: Floats, values: Floats, r: float) -> float:
    r"""Return the r-th root of the weighted mean of the r-th powers, for values ≥ 0.

    .. math:: \Big( \sum_i w_i v_i^r \Big)^{1/r}

    The largest value is taken out first, or a high power would underflow to 0:

    >>> power_mean(np.array([0.5, 0.5]), np.array([1e-4, 1e-4]), r=100)
    0.0001
    """
    if not r > 0:
        raise ValueError(f"the power r must be above 0, not {r!r}")
    weights, values = weights[weights > 0], values[weights > 0]
    largest = values.max()
    return float(largest * (weights @ (values / largest) ** r) ** (1 / r)) if largest else 0.0


class Distribution(ABC):
    """What the theory asks of a distribution. Regrets and bounds need nothing else."""

    p: float

    @abstractmethod
    def sample(self, n: int, random_state: Seed = 0) -> tuple[Any, Indices]:
        """Draw a table ``X`` of n independent rows, and their labels ``y`` = ±1."""

    @abstractmethod
    def as_rule(self, f: Rule, name: str = "f") -> Rule:
        """Return ``f`` checked, in a form from which a number can be subtracted."""

    @abstractmethod
    def confusion(self, h: Rule) -> Confusion[float]:
        """Return the probabilities of the four cells, and with them all of Table 1's rates."""

    @abstractmethod
    def plug_in(self, eta_hat: Rule, c: float) -> Rule:
        """Return the classifier sign(η̂ - c)."""

    @abstractmethod
    def threshold_rule(self, c: float) -> Rule:
        """Return the classifier sign(η - c)."""

    @abstractmethod
    def mass_at(self, c: float) -> float:
        """Return P(η(x) = c)."""

    @abstractmethod
    def risk(self, f: Rule, loss: Loss) -> float:
        """Return E ℓ(y, f(x))."""

    @abstractmethod
    def bayes_risk(self, loss: Loss) -> float:
        """Return E H(η(x)), the least risk of any function of x."""

    @abstractmethod
    def estimation_error(self, eta_hat: Rule, r: float) -> float:
        """Return (E abs(η̂ - η)^r)^(1/r)."""


class FiniteDistribution(Distribution):
    """Point i is drawn with probability ``mass[i]``, and is positive with probability ``eta[i]``.

    >>> D = FiniteDistribution(mass=[0.5, 0.5], eta=[0.125, 0.375])
    >>> D.p, D.threshold_rule(D.p)
    (0.25, array([-1.,  1.]))
    >>> cells = D.confusion([-1, 1])
    >>> cells.tpr, cells.precision
    (0.75, 0.375)
    """

    def __init__(self, mass: ArrayLike, eta: ArrayLike) -> None:
        self.mass = _as_probabilities(as_scores(mass, "mass"), "mass").copy()
        if abs(self.mass.sum() - 1) > ROUNDING:
            raise ValueError(f"mass sums to {self.mass.sum()}, not 1; divide it by its sum")
        self.eta = _as_probabilities(self.as_rule(eta, "eta"), "eta").copy()
        self.mass.flags.writeable = self.eta.flags.writeable = False  # or p could go stale
        self.p = float(self.mass @ self.eta)
        if not (0 < self.p < 1 and self.mass @ (1 - self.eta) > 0):
            raise ValueError(
                "only one class ever occurs, and the paper assumes 0 < p < 1; "
                "give some mass to a point with another eta"
            )

    def __repr__(self) -> str:
        return f"FiniteDistribution(mass={self.mass.tolist()}, eta={self.eta.tolist()})"

    @property
    def points(self) -> Indices:
        """One row for each point, holding its number: ``model.predict(D.points)`` is a rule."""
        return np.arange(len(self.mass))[:, None]

    def sample(self, n: int, random_state: Seed = 0) -> tuple[Indices, Indices]:
        check_count("n", n)
        rng = as_generator(random_state)
        x = rng.choice(len(self.mass), size=n, p=self.mass)
        return self.points[x], np.where(rng.random(n) < self.eta[x], 1, -1)

    def as_rule(self, f: Rule, name: str = "f") -> Floats:
        values = as_scores(np.atleast_1d(as_floats(f, name)), name)
        if len(values) != len(self.mass):
            raise ValueError(
                f"{name} has {len(values)} entries and the distribution has {len(self.mass)} "
                "points; give one entry per point"
            )
        return values

    def confusion(self, h: Rule) -> Confusion[float]:
        called = self.as_rule(h, "h") > 0
        positives, negatives = self.mass * self.eta, self.mass * (1 - self.eta)
        return Confusion(
            tp=float(positives @ called),
            fn=float(positives @ ~called),
            fp=float(negatives @ called),
            tn=float(negatives @ ~called),
        )

    def plug_in(self, eta_hat: Rule, c: float) -> Floats:
        return sign(self._as_estimate(eta_hat) - c)

    def threshold_rule(self, c: float) -> Floats:
        return sign(self.eta - c)

    def mass_at(self, c: float) -> float:
        # A computed c, such as p, misses the η that it equals in exact arithmetic.
        return float(self.mass @ (np.abs(self.eta - c) <= ROUNDING * c))

    def risk(self, f: Rule, loss: Loss) -> float:
        with np.errstate(over="ignore"):  # the paper allows an infinite loss
            return float(weigh(self.mass, loss.conditional_risk(self.eta, self.as_rule(f))).sum())

    def bayes_risk(self, loss: Loss) -> float:
        return float(self.mass @ loss.bayes_risk(self.eta))

    def estimation_error(self, eta_hat: Rule, r: float) -> float:
        return power_mean(self.mass, np.abs(self._as_estimate(eta_hat) - self.eta), r)

    def _as_estimate(self, eta_hat: Rule) -> Floats:
        return _as_probabilities(self.as_rule(eta_hat, "eta_hat"), "eta_hat")


def _as_probabilities(values: Floats, name: str) -> Floats:
    outside = (values < 0) | (values > 1)
    if outside.any():
        raise ValueError(f"{name} holds {values[outside][0]}; give probabilities, from 0 to 1")
    return values
