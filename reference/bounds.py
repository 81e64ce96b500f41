"""Why does a small regret of one kind force a small regret of another?

Source: Menon et al., Assumption A and Lemmas 2, 4 and 7. The finite-sample form of Lemma 2
and the sharper forms of Lemma 7 are not in the paper; each docstring has its argument.

Notation: R_AM is the AM-regret, R_c the 0-1 regret at the cost c, and R_c^ℓ the regret in the
loss ℓ at that cost. ``p_hat``, or q, is any guess at p. Lemma 2 leads from R_AM to R_q. Lemma 4
leads on to the error in η, and Lemma 7 to R_q^ℓ.

Read next: :mod:`reference.consistency`, which joins the links.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .distributions import ROUNDING, Distribution, Rule
from .inputs import Floats, check_between
from .loss import Loss
from .losses import as_loss
from .regret import (
    am_regret,
    balanced_risk,
    cost_regret,
    cost_risk,
    optimal_balanced_risk,
    optimal_cost_risk,
    surrogate_regret,
)


@dataclass(frozen=True)
class Bound:
    """Both sides of the claim ``lhs`` ≤ ``rhs``. It is true, as in ``assert``, if it holds.

    ``ceiling`` is the right side with ``ROUNDING`` added before any root or division. A root
    turns an error of 1e-16 into one of 1e-8, so no tolerance added afterwards would suit all cases.

    >>> bound = Bound(lhs=0.25, rhs=0.5, ceiling=0.5 + ROUNDING)
    >>> bound, bound.holds, round(bound.ratio, 9)
    (Bound(lhs=0.25, rhs=0.5), True, 0.5)
    """

    lhs: float
    rhs: float
    ceiling: float = field(repr=False)

    @property
    def holds(self) -> bool:
        """Whether the left side is at most the right, up to rounding."""
        return bool(self.lhs <= self.ceiling)

    @property
    def ratio(self) -> float:
        """How tight the bound is: 1 at equality, and above 1 only if it fails."""
        return self.lhs / self.ceiling

    def __bool__(self) -> bool:
        return self.holds


def at_most(lhs: float, rhs: float) -> Bound:
    """Return the claim lhs ≤ rhs, for two sums of probabilities with no root taken.

    >>> at_most(0.1 + 0.2, 0.3).holds, at_most(0.3001, 0.3).holds
    (True, False)
    """
    return Bound(lhs, rhs, rhs + ROUNDING)


def assumption_a(D: Distribution) -> bool:
    """Say whether the distribution functions of η in the two classes are continuous at p.

    An atom of η at p holds both classes, since 0 < p < 1. So Assumption A says P(η = p) = 0.

    >>> from reference import FiniteDistribution
    >>> assumption_a(FiniteDistribution([0.5, 0.25, 0.25], [0.125, 0.25, 0.5]))
    False
    """
    return D.mass_at(D.p) == 0


class Decomposition(NamedTuple):
    """The three terms in the proof of Lemma 2. They sum to the AM-regret."""

    term1: float  # the price of weighting h's errors by p̂ where p is meant
    term2: float  # h's regret at the cost p̂, the only term that a learner controls
    term3: float  # the same price as the first, for the best classifier


def decomposition(D: Distribution, h: Rule, p_hat: float) -> Decomposition:
    r"""Split the AM-regret as the proof of Lemma 2 does, with q = p̂ and Z = 2q(1 - q).

    .. math::

        \Big( \mathrm{er}^{\mathrm{bal}}[h] - \frac{\mathrm{er}^{(q)}[h]}{Z} \Big)
        + \frac{R_q[h]}{Z}
        + \Big( \frac{\mathrm{er}^{(q),*}}{Z} - \mathrm{er}^{\mathrm{bal},*} \Big)

    The outer terms have either sign, and size at most abs(q - p) / (2 min(q, 1 - q)).

    >>> from reference import FiniteDistribution
    >>> terms = decomposition(FiniteDistribution([0.5, 0.5], [0, 0.5]), [-1, -1], p_hat=0.5)
    >>> [round(term, 4) for term in terms]
    [0.25, 0.0, 0.0833]
    """
    check_between("p_hat", p_hat, 0, 1)
    Z = 2 * p_hat * (1 - p_hat)
    return Decomposition(
        balanced_risk(D, h) - cost_risk(D, h, p_hat) / Z,
        cost_regret(D, h, p_hat) / Z,
        optimal_cost_risk(D, p_hat) / Z - optimal_balanced_risk(D),
    )


def through_lemma_2(D: Distribution, h: Rule, p_hat: float, step: Bound) -> Bound:
    """Turn a bound on R_q[h] into a bound on R_AM[h], by :func:`lemma_2_finite_sample`.

    >>> from reference import FiniteDistribution
    >>> D = FiniteDistribution([0.5, 0.5], [0.25, 0.75])
    >>> through_lemma_2(D, [1, 1], 0.5, at_most(cost_regret(D, [1, 1], 0.5), 0.25))
    Bound(lhs=0.25, rhs=0.5)
    """
    M = max(D.p, p_hat) * (1 - min(D.p, p_hat))
    miss = abs(p_hat - D.p)
    return Bound(am_regret(D, h), (step.rhs + miss) / (2 * M), (step.ceiling + miss) / (2 * M))


def lemma_2_finite_sample(D: Distribution, h: Rule, p_hat: float) -> Bound:
    r"""Return a form of Lemma 2 that holds at every n, and without Assumption A.

    .. math::

        R_{\mathrm{AM}}[h] \le \frac{R_q[h] + |q - p|}{2M},
        \qquad M = \max(p, q) \, (1 - \min(p, q))

    Let u and v be the FNR and FPR of h minus those of sign(η - p), so 2 R_AM = u + v. No rule
    beats the best at the cost q, so R_q ≥ (1 - q) p u + q (1 - p) v. The larger of those two
    weights is M, and raising the other to M adds at most abs(q - p), since u and v are at most 1.

    >>> from reference import FiniteDistribution
    >>> D = FiniteDistribution([0.5, 0.5], [0, 0.5])
    >>> bound = lemma_2_finite_sample(D, [-1, -1], p_hat=0.5)
    >>> round(bound.lhs, 4), round(bound.rhs, 4)
    (0.3333, 0.3333)
    """
    check_between("p_hat", p_hat, 0, 1)
    regret = cost_regret(D, h, p_hat)
    return through_lemma_2(D, h, p_hat, at_most(regret, regret))


def lemma_4(D: Distribution, eta_hat: Rule, c: float, r: float = 1) -> Bound:
    r"""Return Lemma 4: a good estimate of η makes a good classifier at any cost.

    .. math:: R_c[\mathrm{sign}(\hat\eta - c)] \le \big( E |\hat\eta - \eta|^r \big)^{1/r}

    Where the answer is wrong, c lies between η and η̂, so the price abs(η - c) is at most the
    error. That is the case r = 1, and a higher power only raises the right side.

    >>> from reference import FiniteDistribution
    >>> lemma_4(FiniteDistribution([1], [0.75]), eta_hat=[0.25], c=0.25, r=2)
    Bound(lhs=0.5, rhs=0.5)
    """
    check_between("the cost c", c, 0, 1)
    check_power(r)
    return at_most(cost_regret(D, D.plug_in(eta_hat, c), c), D.estimation_error(eta_hat, r))


def by_surrogate(
    lhs: float, rhs: Callable[[float], float], D: Distribution, f: Rule, loss: Loss, c: float | None
) -> Bound:
    """Return the claim lhs ≤ rhs(surrogate regret), allowing for rounding inside ``rhs``.

    >>> from reference import FiniteDistribution, Square
    >>> by_surrogate(1.0, np.sqrt, FiniteDistribution([1], [0.25]), [1], Square(), None)
    Bound(lhs=1.0, rhs=1.5)
    """
    regret = surrogate_regret(D, f, loss, c)
    # The regret is a difference of two risks, so its error grows with the size of the loss.
    size = float(loss.conditional_risk(0.5, 0.0)) + regret
    return Bound(lhs, float(rhs(regret)), float(rhs(regret + ROUNDING * size)) + ROUNDING)


def lemma_7(D: Distribution, f: Rule, loss: Loss | str, c: float) -> Bound:
    r"""Return Lemma 7 as printed: a good score makes a good classifier at the same cost.

    .. math:: R_c[\mathrm{sign}(f)] \le 2 \, (R_c^\ell[f] / \alpha)^{1/r}

    The loss must be convex and calibrated at 1/2, and must state its ``alpha`` and ``r``.
    :mod:`reference.conditions` checks all three.

    >>> from reference import FiniteDistribution
    >>> lemma_7(FiniteDistribution([1], [0.75]), f=[0], loss="hinge", c=0.5)
    Bound(lhs=0.25, rhs=0.25)
    """
    return _lemma_7(D, f, as_loss(loss), c, W=1)


def mean_weight(D: Distribution, c: float) -> float:
    """Return W = (1 - c) p + c (1 - p), the mean weight that the cost c gives an example.

    >>> from reference import FiniteDistribution
    >>> mean_weight(FiniteDistribution([1], [0.25]), c=0.25)
    0.375
    """
    check_between("the cost c", c, 0, 1)
    return (1 - c) * D.p + c * (1 - D.p)


def lemma_7_sharp(D: Distribution, f: Rule, loss: Loss | str, c: float) -> Bound:
    r"""Return Lemma 7 with the factor that it gives away, which is about √(2p) at c = p.

    .. math:: R_c[\mathrm{sign}(f)] \le W^{1 - 1/r} \cdot 2 \, (R_c^\ell[f] / \alpha)^{1/r}

    Weighting by c is the same as tilting the distribution and scaling every risk by W. The
    lemma at c = 1/2 on the tilted distribution gives this; the paper's form takes W ≤ 1.

    >>> from reference import FiniteDistribution
    >>> D = FiniteDistribution([1], [0.75])
    >>> [round(form(D, [0], "square", c=0.1).ratio, 4) for form in (lemma_7, lemma_7_sharp)]
    [0.8367, 1.0]
    """
    return _lemma_7(D, f, as_loss(loss), c, W=mean_weight(D, c))


def _lemma_7(D: Distribution, f: Rule, loss: Loss, c: float, W: float) -> Bound:
    alpha, r = stated(loss, "alpha"), stated(loss, "r")
    check_power(r)

    def rhs(regret: float) -> float:
        return float(W ** (1 - 1 / r) * 2 * (regret / alpha) ** (1 / r))

    return by_surrogate(cost_regret(D, f, c), rhs, D, f, loss, c)


def psi_transform(loss: Loss | str, theta: ArrayLike) -> Floats:
    r"""Return what a convex loss charges for the wrong sign, where abs(2η - 1) = θ.

    .. math:: \Psi(\theta) = L(\eta, 0) - H(\eta), \qquad \eta = (1 + \theta) / 2

    If the loss treats the two classes differently, Ψ(-θ) is the charge at η below 1/2.

    >>> psi_transform("square", [0, 0.5, 1])
    array([0.  , 0.25, 1.  ])
    """
    eta, loss = (1 + np.asarray(theta, dtype=float)) / 2, as_loss(loss)
    if not (np.abs(theta) <= 1).all():
        raise ValueError("theta stands for 2 eta - 1; give numbers from -1 to 1")
    return loss.conditional_risk(eta, 0.0) - loss.bayes_risk(eta)


def stated(loss: Loss, constant: str) -> float:
    """Return a constant that the loss states. An estimate from a grid is too large to trust.

    >>> stated(as_loss("square"), "kappa")
    4.0
    """
    value = getattr(loss, constant)
    if value is None:
        raise ValueError(
            f"{loss!r} states no {constant}, which this bound needs; if the loss has one, set "
            "it on the class and test it with check_conditions"
        )
    check_between(constant, value)
    return float(value)


def check_power(r: object) -> None:
    """Refuse a power below 1, for which Jensen's inequality points the other way.

    >>> check_power(0.5)
    Traceback (most recent call last):
    ValueError: r must be a number of at least 1, not 0.5
    """
    if not isinstance(r, Real) or not float(r) >= 1:
        raise ValueError(f"r must be a number of at least 1, not {r!r}")
