"""Does a loss meet the conditions of Theorems 5 and 6?

Source: Menon et al., Section 2.2 (calibrated, proper and strongly proper losses), Theorems 5
and 6, and Table 2.

Each check searches a grid. It returns a witness against the condition, or "no violation found",
which is evidence and not proof. The least ratio on a grid is never below the true infimum, so
the estimates of κ and α are too large, if only slightly, and no bound uses them. The grids reach
places where a loss overflows or a ratio is 0/0; those say nothing, and are passed over quietly.

Notation: as in :mod:`reference.loss`. A ``link`` maps an array of η to scores, and is the
loss's own best score unless given. For a loss that takes probabilities, pass ``lambda eta: eta``.

Read next: :mod:`reference.strategies`, for testing a statement of your own.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .bounds import check_power, psi_transform
from .distributions import ROUNDING
from .inputs import Floats, check_between
from .loss import Loss, Numbers, zoom
from .losses import as_loss, logit, sigmoid

Link = Callable[[Floats], Floats]
ETA = np.arange(1001) / 1000
COARSE = slice(None, None, 10)
SEARCH_ERROR = 1e-4  # a best score found by search moves a ratio by less than this share


@dataclass(frozen=True)
class Verdict:
    """The outcome of one check. It is true, as in ``assert``, if there is no witness.

    >>> print(Verdict(), Verdict({"eta": 0.25}), Verdict(estimate=2.0), sep="; ")
    no violation found; violated at eta = 0.25; no violation found (estimate 2)
    """

    witness: dict[str, float] | None = None
    estimate: float | None = None

    def __bool__(self) -> bool:
        return self.witness is None

    def __str__(self) -> str:
        where = ", ".join(f"{name} = {value:.4g}" for name, value in (self.witness or {}).items())
        estimate = "" if self.estimate is None else f" (estimate {self.estimate:.4g})"
        return ("no violation found" if self else f"violated at {where}") + estimate


def _worst(violation: Floats, **where: Floats) -> Verdict:
    """Give as a witness the place of the largest violation, if any is above 0."""
    violation = np.nan_to_num(violation)  # ∞ - ∞ shows nothing either way
    if violation.max() <= 0:
        return Verdict()
    place = violation.argmax()
    return Verdict(
        {k: float(np.broadcast_to(v, violation.shape).flat[place]) for k, v in where.items()}
    )


def _size(loss: Loss) -> float:
    """Return a typical value of the loss, so that tolerances do not depend on its units."""
    values = loss.conditional_risk(0.5, [0.1, 0.5, 0.9])
    if np.isnan(values).any():
        raise ValueError(f"{loss!r} is NaN at a score of 0.1, 0.5 or 0.9; mend its value")
    return float(np.abs(values[np.isfinite(values)]).max(initial=0))


def proper_loss(loss: Loss | str, link: Link | None = None) -> Callable[[Numbers, Floats], Floats]:
    r"""Return the loss on probabilities that stands behind a link (Section 2.2).

    .. math:: \gamma(y, \hat\eta) = \ell(y, \psi(\hat\eta))

    The logistic loss hides the log loss, and the square loss four times the Brier score:

    >>> proper_loss("logistic")(1, [0.25]).round(4), proper_loss("square")(1, [0.25])
    (array([1.3863]), array([2.25]))
    """
    base = as_loss(loss)
    psi = link or base.link
    psi(ETA[COARSE])  # a loss with no link is refused here, and not at the first use
    return lambda y, eta_hat: base.value(y, psi(eta_hat))


def _best_of_sign(loss: Loss, eta: Floats, side: int) -> Floats:
    """Return the best score on one side of 0, or 0 itself."""
    return side * np.abs(zoom(lambda f: loss.conditional_risk(eta[:, None], side * np.abs(f))))


@np.errstate(all="ignore")
def check_calibration(loss: Loss | str, c: float = 0.5) -> Verdict:
    r"""Look for an η at which a score of the wrong sign is as good as any (Section 2.2).

    .. math:: \inf_{f (\eta - c) \le 0} L(\eta, f) > H(\eta) \quad \text{for all } \eta \ne c

    A plain loss changes its answer at 1/2, so only its cost-sensitive form is calibrated at c:

    >>> from reference import cost_sensitive
    >>> [bool(check_calibration(loss, 0.1)) for loss in ("hinge", cost_sensitive("hinge", 0.1))]
    [False, True]
    """
    check_between("the cost c", c, 0, 1)
    loss, steps = as_loss(loss), np.append(np.geomspace(1e-4, 20, 150), np.inf)
    size = _size(loss)
    distance = np.concatenate([-steps, steps])  # from c, in log-odds
    eta = sigmoid(logit(c) + distance)
    up, down = _best_of_sign(loss, eta, 1), _best_of_sign(loss, eta, -1)
    right, wrong = np.where(distance > 0, [up, down], [down, up])
    lead = loss.conditional_risk(eta, wrong) - loss.conditional_risk(eta, right)
    rounding = ROUNDING * np.minimum(np.abs(loss.conditional_risk(eta, 0.0)), size)
    # Next to c a true lead can drown in rounding, so there a tie is no evidence.
    tie = (np.abs(distance) > 0.1) & (lead <= rounding)
    return _worst(np.maximum(-lead - rounding, tie * np.finfo(float).tiny), eta=eta, f=wrong)


def _excess_risk(loss: Loss, scores: Floats) -> Floats:
    """Return L(η, ψ(η̂)) - L(η, ψ(η)), with a row for each η and a column for each η̂."""
    risks = loss.conditional_risk(ETA[:, None], scores)
    return risks - np.diag(risks)[:, None]


@np.errstate(all="ignore")
def check_properness(loss: Loss | str, link: Link | None = None) -> Verdict:
    r"""Look for two η that share a score, or for a lie η̂ that beats the truth (Section 2.2).

    .. math:: \psi \text{ is invertible, and } L(\eta, \psi(\eta)) \le L(\eta, \psi(\hat\eta))

    >>> print(check_properness("logistic"), check_properness("hinge"), sep="; ")
    no violation found; violated at eta = 0, eta_hat = 0.001, f = -1
    """
    loss = as_loss(loss)
    size, scores = _size(loss), np.asarray((link or loss.minimiser)(ETA), dtype=float)
    order = np.argsort(scores, kind="stable")
    eta, f = ETA[order], scores[order]
    same = np.isclose(f[1:], f[:-1], rtol=1e-10, atol=1e-10 * np.median(np.abs(f)))
    if same.any():
        return _worst(1.0 * same, eta=eta[:-1], eta_hat=eta[1:], f=f[1:])
    return _worst(-_excess_risk(loss, scores) - ROUNDING * size, eta=ETA[:, None], eta_hat=ETA)


def _best_constant(ratio: Floats, size: float, claimed: float | None, **where: Floats) -> Verdict:
    """Judge the claim that a ratio stays above a positive constant, and estimate the best one.

    If a grid ten times finer halves the least ratio, it is on its way to 0.
    """
    least, coarse = np.nanmin(ratio), np.nanmin(ratio[(COARSE,) * ratio.ndim])
    vanishes = least <= 1e-8 * size or least < coarse / 2
    overstated = claimed is not None and least < claimed * (1 - SEARCH_ERROR)
    witness = _worst(1.0 * (ratio == least), **where).witness if vanishes or overstated else None
    return Verdict(witness, 0.0 if vanishes else float(least))


@np.errstate(all="ignore")
def check_strong_properness(loss: Loss | str, link: Link | None = None) -> Verdict:
    r"""Estimate κ, and look for a pair that rules out the stated κ, or every κ (Section 2.2).

    .. math:: L(\eta, \psi(\hat\eta)) - H(\eta) \ge \kappa \, (\hat\eta - \eta)^2

    >>> print(check_strong_properness("square"))
    no violation found (estimate 4)
    """
    loss = as_loss(loss)
    size, scores = _size(loss), np.asarray((link or loss.minimiser)(ETA), dtype=float)
    ratio = (_excess_risk(loss, scores) + ROUNDING * size) / (ETA - ETA[:, None]) ** 2
    return _best_constant(ratio, size, loss.kappa, eta=ETA[:, None], eta_hat=ETA)


@np.errstate(all="ignore")
def check_growth(loss: Loss | str, r: float) -> Verdict:
    r"""Estimate Theorem 6's α for this r, and look for an η that rules out the stated α, or any.

    .. math:: L(\eta, 0) - H(\eta) \ge \alpha \, |\eta - \tfrac12|^r

    A smooth loss is flat at its minimum, so it needs r = 2:

    >>> print(check_growth("logistic", r=2), check_growth("logistic", r=1).estimate)
    no violation found (estimate 2) 0.0
    """
    check_power(r)
    loss = as_loss(loss)
    size = _size(loss)
    ratio = (psi_transform(loss, 2 * ETA - 1) + ROUNDING * size) / np.abs(ETA - 0.5) ** r
    return _best_constant(ratio, size, loss.alpha if r == loss.r else None, eta=ETA)


@np.errstate(all="ignore")
def check_indifference(loss: Loss | str) -> Verdict:
    """Look for a score that beats 0 at η = 1/2, against Theorem 6's L(1/2, 0) = H(1/2).

    >>> print(check_indifference("hinge"))
    no violation found
    """
    loss = as_loss(loss)
    return _worst(psi_transform(loss, [0]) - ROUNDING * _size(loss), f=loss.minimiser([0.5]))


@np.errstate(all="ignore")
def check_convexity(loss: Loss | str) -> Verdict:
    """Look for two scores whose midpoint costs more than their mean cost (Theorem 6).

    >>> from reference import ZeroOne
    >>> bool(check_convexity("hinge")), bool(check_convexity(ZeroOne()))
    (True, False)
    """
    loss, y = as_loss(loss), np.array([1.0, -1.0])[:, None, None]
    f = np.sinh(np.linspace(-5, 5, 401))
    a, b = np.meshgrid(f, f)
    chord = (loss.value(y, a) + loss.value(y, b)) / 2
    bulge = loss.value(y, (a + b) / 2) - chord - ROUNDING * (_size(loss) + np.abs(chord))
    return _worst(bulge, y=y, f1=a, f2=b)


class Conditions(NamedTuple):
    """Every check on one loss. ``theorem_5`` and ``theorem_6`` are its row of Table 2."""

    proper: Verdict
    strongly_proper: Verdict
    convex: Verdict
    calibrated: Verdict
    indifferent: Verdict
    growth: Verdict
    r: float

    @property
    def theorem_5(self) -> bool:
        """Whether nothing was found against the use of this loss in Algorithm 1."""
        return all([self.proper, self.strongly_proper])

    @property
    def theorem_6(self) -> bool:
        """Whether nothing was found against the use of this loss in Algorithm 2."""
        return all([self.convex, self.calibrated, self.indifferent, self.growth])


def check_conditions(loss: Loss | str) -> Conditions:
    """Run every check. Unless the loss states its r, take the least of 1 to 4 that passes.

    >>> row = check_conditions("hinge")
    >>> row.theorem_5, row.theorem_6, row.r
    (False, True, 1)
    """
    loss = as_loss(loss)
    r = loss.r or next((r for r in (1, 2, 3) if check_growth(loss, r)), 4)
    return Conditions(
        proper=check_properness(loss),
        strongly_proper=check_strong_properness(loss),
        convex=check_convexity(loss),
        calibrated=check_calibration(loss),
        indifferent=check_indifference(loss),
        growth=check_growth(loss, r),
        r=r,
    )
