"""How far is a classifier from the best one possible?

Source: Menon et al., Sections 2.1 and 2.2, Proposition 1 and Eq. (1).

Notation: a *risk* (the paper's "er") is an expected loss, and a *regret* is a risk minus the
least risk of any rule. ``h`` is a classifier and ``f`` a score, in the form that the
distribution ``D`` takes. The cost ``c`` falls on false positives and 1 - c on false negatives.
The examples use two equally likely points, with η = 0.05 and 0.35, so that p = 0.2:

>>> from reference import FiniteDistribution
>>> D = FiniteDistribution(mass=[0.5, 0.5], eta=[0.05, 0.35])
>>> zero_one_regret(D, [-1, -1]), round(am_regret(D, [-1, -1]), 4)
(0.0, 0.2344)

Always answering -1 has the best accuracy there, and the AM of a coin.

Read next: :mod:`reference.bounds`.
"""

from __future__ import annotations

from .distributions import Distribution, Rule
from .inputs import check_between
from .loss import Loss
from .losses import as_loss
from .weighting import cost_sensitive


def _excess(value: float, least: float) -> float:
    """Subtract, without letting rounding make a regret negative: the bounds take its root."""
    return max(value - least, 0.0)


def optimal_rule(D: Distribution, c: float) -> Rule:
    r"""Return a classifier with the least cost-sensitive risk (Section 2.2).

    .. math:: h_c^*(x) = \mathrm{sign}(\eta(x) - c)

    Answering -1 costs (1 - c) η on average and answering +1 costs c (1 - η). The first
    minus the second is η - c.

    >>> from reference import FiniteDistribution
    >>> optimal_rule(FiniteDistribution([0.5, 0.5], [0.05, 0.35]), c=0.2)
    array([-1.,  1.])
    """
    check_between("the cost c", c, 0, 1)
    return D.threshold_rule(c)


def cost_risk(D: Distribution, h: Rule, c: float) -> float:
    r"""Return the cost-sensitive 0-1 error (Section 2.2).

    .. math:: \mathrm{er}^{0\text{-}1,(c)}[h] = (1 - c) P(y = 1, h = -1) + c P(y = -1, h = 1)

    >>> from reference import FiniteDistribution
    >>> cost_risk(FiniteDistribution([1], [0.5]), h=[-1], c=0.25)
    0.375
    """
    check_between("the cost c", c, 0, 1)
    cells = D.confusion(h)
    return (1 - c) * cells.fn + c * cells.fp


def optimal_cost_risk(D: Distribution, c: float) -> float:
    """Return the least cost-sensitive 0-1 error, which is E min((1 - c) η, c (1 - η)).

    >>> from reference import FiniteDistribution
    >>> optimal_cost_risk(FiniteDistribution([1], [0.5]), c=0.25)
    0.125
    """
    return cost_risk(D, optimal_rule(D, c), c)


def cost_regret(D: Distribution, h: Rule, c: float) -> float:
    r"""Return the cost-sensitive 0-1 regret. Each wrong answer costs the distance from η to c.

    .. math:: R_c[h] = E \big[ |\eta - c| \, 1(h \ne h_c^*) \big]

    >>> from reference import FiniteDistribution
    >>> cost_regret(FiniteDistribution([1], [0.5]), h=[-1], c=0.25)
    0.25
    """
    return _excess(cost_risk(D, h, c), optimal_cost_risk(D, c))


def zero_one_risk(D: Distribution, h: Rule) -> float:
    """Return P(h ≠ y), one minus the accuracy: twice the cost-sensitive error at c = 1/2.

    >>> from reference import FiniteDistribution
    >>> zero_one_risk(FiniteDistribution([1], [0.25]), h=[1])
    0.75
    """
    return 2 * cost_risk(D, h, 0.5)


def optimal_zero_one_risk(D: Distribution) -> float:
    """Return the Bayes error E min(η, 1 - η).

    >>> from reference import FiniteDistribution
    >>> optimal_zero_one_risk(FiniteDistribution([1], [0.25]))
    0.25
    """
    return 2 * optimal_cost_risk(D, 0.5)


def zero_one_regret(D: Distribution, h: Rule) -> float:
    """Return the accuracy that h gives up. Plain ERM drives this regret to 0, and no other.

    >>> from reference import FiniteDistribution
    >>> zero_one_regret(FiniteDistribution([1], [0.25]), h=[1])
    0.5
    """
    return 2 * cost_regret(D, h, 0.5)


def balanced_risk(D: Distribution, h: Rule) -> float:
    r"""Return the balanced 0-1 error, which Proposition 1 shows to be 1 - AM.

    .. math::

        \mathrm{er}^{0\text{-}1,\mathrm{bal}}[h]
        = \frac{P(y = 1, h = -1)}{2p} + \frac{P(y = -1, h = 1)}{2(1 - p)}

    >>> from reference import FiniteDistribution
    >>> balanced_risk(FiniteDistribution([0.5, 0.5], [0.25, 0.75]), h=[-1, 1])
    0.25
    """
    cells = D.confusion(h)
    return cells.fn / (2 * D.p) + cells.fp / (2 * (1 - D.p))


def optimal_balanced_risk(D: Distribution) -> float:
    """Return the least balanced error. Its two weights are as 1 - p to p, so the cost is p.

    >>> from reference import FiniteDistribution
    >>> optimal_balanced_risk(FiniteDistribution([0.5, 0.5], [0.25, 0.75]))
    0.25
    """
    return balanced_risk(D, optimal_rule(D, D.p))


def balanced_regret(D: Distribution, h: Rule) -> float:
    """Return the right side of Eq. (1), whose left side is :func:`am_regret`.

    >>> from reference import FiniteDistribution
    >>> balanced_regret(FiniteDistribution([0.5, 0.5], [0.25, 0.75]), h=[1, 1])
    0.25
    """
    return _excess(balanced_risk(D, h), optimal_balanced_risk(D))


def optimal_am(D: Distribution) -> float:
    r"""Return the best AM of any classifier, which sign(η - p) attains (Section 4).

    .. math:: \mathrm{AM}^* = \frac12 + \frac{E |\eta - p|}{4 p (1 - p)}

    >>> from reference import FiniteDistribution
    >>> optimal_am(FiniteDistribution([0.5, 0.5], [0.25, 0.75]))
    0.75
    """
    return D.confusion(optimal_rule(D, D.p)).am


def am_regret(D: Distribution, h: Rule) -> float:
    r"""Return the AM that h gives up (Section 2.1). A consistent learner drives it to 0.

    .. math:: \mathrm{regret}^{\mathrm{AM}}[h] = \mathrm{AM}^* - \mathrm{AM}[h]
        = \frac{R_p[h]}{2 p (1 - p)}

    >>> from reference import FiniteDistribution
    >>> am_regret(FiniteDistribution([0.5, 0.5], [0.25, 0.75]), h=[1, 1])
    0.25
    """
    return _excess(optimal_am(D), D.confusion(h).am)


def _at_cost(loss: Loss | str, c: float | None) -> Loss:
    return as_loss(loss) if c is None else cost_sensitive(loss, c)


def surrogate_risk(D: Distribution, f: Rule, loss: Loss | str, c: float | None = None) -> float:
    r"""Return the expected loss of a score, or with ``c`` its cost-sensitive form (Section 2.2).

    .. math:: \mathrm{er}^{\ell}[f] = E \, \ell(y, f(x))

    For the balanced form, pass ``balanced(loss, D.p)`` as the loss.

    >>> from reference import FiniteDistribution
    >>> surrogate_risk(FiniteDistribution([1], [0.25]), f=[1], loss="square")
    3.0
    """
    return D.risk(f, _at_cost(loss, c))


def optimal_surrogate_risk(D: Distribution, loss: Loss | str, c: float | None = None) -> float:
    r"""Return the least risk of any score, linear or not: choose the best at each x.

    .. math:: \mathrm{er}^{\ell,*} = E \, H(\eta(x))

    >>> from reference import FiniteDistribution
    >>> optimal_surrogate_risk(FiniteDistribution([1], [0.25]), "square")
    0.75
    """
    return D.bayes_risk(_at_cost(loss, c))


def surrogate_regret(D: Distribution, f: Rule, loss: Loss | str, c: float | None = None) -> float:
    """Return the ℓ-regret: what a learner can drive to 0, since ℓ has a slope to follow.

    >>> from reference import FiniteDistribution
    >>> surrogate_regret(FiniteDistribution([1], [0.25]), f=[1], loss="square")
    2.25
    """
    return _excess(surrogate_risk(D, f, loss, c), optimal_surrogate_risk(D, loss, c))
