"""Why are the paper's two algorithms consistent for AM?

Source: Menon et al., Theorems 3, 5 and 6.

The theorems say that one quantity tends to 0 if two others do. Chaining the lemmas gives more:
an inequality between the three that holds for every sample. Each function returns it for a
given outcome of learning. None needs Assumption A.

Notation: as in :mod:`reference.bounds`, with q = ``p_hat`` and M = max(p, q) (1 - min(p, q)).

Read next: :mod:`reference.conditions`, for what the theorems ask of a loss.
"""

from __future__ import annotations

from math import sqrt

from .bounds import Bound, by_surrogate, lemma_4, lemma_7_sharp, stated, through_lemma_2
from .distributions import Distribution, Rule
from .inputs import check_between
from .loss import Loss
from .losses import as_loss
from .regret import cost_regret


def theorem_3(D: Distribution, eta_hat: Rule, p_hat: float, r: float = 1) -> Bound:
    r"""Bound the AM-regret of any plug-in rule, by Lemma 4 and then Lemma 2.

    .. math::

        R_{\mathrm{AM}}[\mathrm{sign}(\hat\eta - q)]
        \le \frac{(E |\hat\eta - \eta|^r)^{1/r} + |q - p|}{2M}

    >>> from reference import FiniteDistribution
    >>> theorem_3(FiniteDistribution([0.5, 0.5], [0.25, 0.75]), eta_hat=[0.25, 0.5], p_hat=0.5)
    Bound(lhs=0.25, rhs=0.25)
    """
    check_between("p_hat", p_hat, 0, 1)
    return through_lemma_2(D, D.plug_in(eta_hat, p_hat), p_hat, lemma_4(D, eta_hat, p_hat, r))


def theorem_5(D: Distribution, f: Rule, loss: Loss | str, p_hat: float) -> Bound:
    r"""Bound the AM-regret of Algorithm 1, given the score f that it learnt.

    .. math::

        R_{\mathrm{AM}}[\mathrm{sign}(\psi^{-1} \circ f - q)]
        \le \frac{\sqrt{\mathrm{regret}^\ell[f] / \kappa} + |q - p|}{2M}

    Strong properness says that the ℓ-regret is at least κ E(η̂ - η)², so this is Theorem 3
    with r = 2. The loss must state its ``kappa``; the hinge loss has none.

    >>> from reference import FiniteDistribution
    >>> theorem_5(FiniteDistribution([0.5, 0.5], [0.25, 0.75]), [0, 0], "square", p_hat=0.5)
    Bound(lhs=0.25, rhs=0.5)
    """
    check_between("p_hat", p_hat, 0, 1)
    loss = as_loss(loss)
    kappa = stated(loss, "kappa")
    if loss.link(0.25) > loss.link(0.75):
        raise ValueError(f"the best score of {loss!r} falls as eta rises; replace its f by -f")
    h = D.as_rule(f) - float(loss.link(p_hat))  # ψ rises, so η̂ > q exactly where f > ψ(q)
    step = by_surrogate(cost_regret(D, h, p_hat), lambda R: sqrt(R / kappa), D, f, loss, None)
    return through_lemma_2(D, h, p_hat, step)


def theorem_6(D: Distribution, f: Rule, loss: Loss | str, p_hat: float) -> Bound:
    r"""Bound the AM-regret of Algorithm 2, by the sharp form of Lemma 7 and then Lemma 2.

    .. math::

        R_{\mathrm{AM}}[\mathrm{sign}(f)]
        \le \frac{2 \, W^{1 - 1/r} (R_q^\ell[f] / \alpha)^{1/r} + |q - p|}{2M}

    The algorithm's loss is the loss at the cost q divided by 2q(1 - q), so the two have the
    same minimisers, and R_q^ℓ falls as it learns.

    >>> from reference import FiniteDistribution
    >>> theorem_6(FiniteDistribution([0.5, 0.5], [0.25, 0.75]), [-1, 0], "hinge", p_hat=0.5)
    Bound(lhs=0.25, rhs=0.25)
    """
    check_between("p_hat", p_hat, 0, 1)
    return through_lemma_2(D, f, p_hat, lemma_7_sharp(D, f, loss, p_hat))
