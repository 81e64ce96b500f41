"""Why does ordinary training fail on a rare class, and what are the paper's two cures?

Source: Menon et al., Algorithm 1 (Section 4), Algorithm 2 (Section 5), and Section 6.2 for the
choice of λ.

All three learners minimise a mean loss plus λ‖f‖², and compare the score with a cut:

- :class:`ERM` takes the loss as given, and says +1 where f > 0, so where η̂ > 1/2.
- :class:`PlugIn` takes the same loss, and says +1 where η̂ > p̂.
- :class:`BalancedERM` weights it by 1/2p̂ and 1/2(1-p̂), and says +1 where f > 0, so where η̂ > p̂.

Notation: ``lam`` is λ, ``f`` the learnt score, ``eta_hat`` is η̂ and ``p_hat`` is p̂. The work that
they share (kernels, the search for λ, reporting) is in :mod:`reference.learner`.

Read next: :mod:`reference.learner`, for the work that they share. For the rival cures, skip to
:mod:`reference.sampling`.
"""

from __future__ import annotations

from .inputs import Floats
from .learner import Cut, RiskMinimiser
from .loss import Loss
from .losses import as_loss, logit
from .platt import platt_scaling
from .prior import estimate_prior
from .weighting import balanced


class ERM(RiskMinimiser):
    r"""Regularised empirical risk minimisation: the baseline of Section 6.

    .. math::

        f_S \in \mathrm{argmin}_f \, \frac1n \sum_i \ell(y_i, f(x_i)) + \lambda \|f\|_K^2,
        \qquad h_S = \mathrm{sign}(f_S)

    It aims at accuracy, so it says +1 only where η > 1/2. With a rare class that may be
    nowhere. :class:`~reference.learner.RiskMinimiser` lists the settings and the results.

    >>> X, y = [[0], [1], [2], [3], [4], [5], [6], [7]], [0, 0, 0, 0, 0, 1, 0, 1]
    >>> ERM(lam=1.0).fit(X, y).predict(X)
    array([0, 0, 0, 0, 0, 0, 0, 0])
    """

    def _loss(self, y: Floats) -> Loss:
        return as_loss(self.loss)

    def _cut(self, f: Floats, y: Floats) -> Cut:
        return Cut(at=0.0)


class PlugIn(ERM):
    r"""Algorithm 1: fit as usual, read off a probability, and compare it with the prior.

    .. math:: \hat\eta_S = \psi^{-1} \circ f_S, \qquad h_S = \mathrm{sign}(\hat\eta_S - \hat p_S)

    The best classifier for AM is sign(η - p), and this plugs in estimates of both. Theorem 5
    makes it consistent for the first four losses of Table 2. The hinge loss has no link ψ, so
    Platt scaling stands in, as in Section 6.2.

    >>> X, y = [[0], [1], [2], [3], [4], [5], [6], [7]], [0, 0, 0, 0, 0, 1, 0, 1]
    >>> model = PlugIn(lam=1.0).fit(X, y)
    >>> model.predict(X), round(model.threshold_, 4)
    (array([0, 0, 0, 0, 1, 1, 1, 1]), 0.25)
    """

    def _cut(self, f: Floats, y: Floats) -> Cut:
        loss = self._loss(y)  # line 3 has minimised it, giving f
        p_hat = estimate_prior(y)  # line 5
        if loss.has_link:  # lines 4 and 6: ψ rises, so ψ⁻¹(f) > p̂ exactly where f > ψ(p̂)
            return Cut(at=float(loss.link(p_hat)))
        slope, offset = platt_scaling(f, y)  # σ(slope · f + offset) takes the place of ψ⁻¹
        return Cut(at=float(logit(p_hat)) - offset, slope=slope)


class BalancedERM(ERM):
    r"""Algorithm 2: give each class half of the loss, and keep the cut at 0.

    .. math::

        f_S \in \mathrm{argmin}_f \, \frac{1}{2 \hat p n} \sum_{y_i = 1} \ell(1, f(x_i))
        + \frac{1}{2 (1 - \hat p) n} \sum_{y_j = -1} \ell(-1, f(x_j)) + \lambda \|f\|_K^2

    One minus AM is the balanced 0-1 error (Proposition 1), and this minimises its convex
    stand-in. Theorem 6 makes it consistent for all five losses. ``predict_proba`` undoes the
    weights, so it still estimates η.

    >>> X, y = [[0], [1], [2], [3], [4], [5], [6], [7]], [0, 0, 0, 0, 0, 1, 0, 1]
    >>> model = BalancedERM(lam=0.1).fit(X, y)
    >>> model.predict(X), model.coef_.round(4)
    (array([0, 0, 0, 0, 0, 1, 1, 1]), array([0.7461]))
    """

    def _loss(self, y: Floats) -> Loss:
        p_hat = estimate_prior(y)  # line 3
        return balanced(self.loss, p_hat)  # line 4 minimises this; line 5 is ERM's cut at 0
