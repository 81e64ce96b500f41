"""Where is the best threshold on η, if the measure is not AM?

Source: Menon et al., Table 1, and Section 7, which leaves the other measures open.

Notation: the rule with threshold ``t`` answers +1 where η > t. Lowering t past a sliver of mass
raises TPR by t/p of it and FPR by (1 - t)/(1 - p) of it. At the best t these two changes cancel
in the measure, which gives an equation t = T(rates at t). Only for AM is T a constant.

AM, F1 and G-TP/PR peak at a corner of the ROC curve, which is a threshold rule. GM, HM and QM
are concave, and can peak inside an edge. To get there, toss a coin on the atom η = t.

Read next: :mod:`reference.erm`, for the paper's two algorithms.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .distributions import Distribution, FiniteDistribution
from .inputs import Floats, check_choice
from .losses import logit, sigmoid
from .measures import Confusion

THRESHOLD_MEASURES = ("am", "gm", "hm", "qm", "f1", "g_tp_pr")
CONCAVE = ("gm", "hm", "qm")


def balance_point(measure: str, cells: Confusion[float]) -> float:
    """Return T: the η at which a sliver of mass is worth the same with either answer.

    =======  ===============================
    AM       p
    GM       p TPR / (p TPR + (1 - p) TNR)
    HM       p TPR² / (p TPR² + (1 - p) TNR²)
    QM       p FPR / (p FPR + (1 - p) FNR)
    F1       F1 / 2
    G-TP/PR  Prec / 2
    =======  ===============================

    >>> cells = Confusion(tp=0.1, fn=0.1, fp=0.0, tn=0.8)
    >>> [round(balance_point(measure, cells), 4) for measure in THRESHOLD_MEASURES]
    [0.2, 0.1111, 0.0588, 0.0, 0.3333, 0.5]
    """
    check_choice("measure", measure, THRESHOLD_MEASURES)
    if measure in ("f1", "g_tp_pr"):
        return (cells.f1 if measure == "f1" else cells.precision) / 2
    # What the measure gains from a unit of TNR and from a unit of TPR, up to a common factor.
    per_tnr, per_tpr = {
        "am": (1.0, 1.0),
        "gm": (cells.tpr, cells.tnr),
        "hm": (cells.tpr**2, cells.tnr**2),
        "qm": (cells.fpr, cells.fnr),
    }[measure]
    if per_tnr == per_tpr:  # 0/0 too: a rule with no errors may as well cut at p
        per_tnr = per_tpr = 1.0
    against, towards = (cells.tp + cells.fn) * per_tnr, (cells.fp + cells.tn) * per_tpr
    return against / (against + towards)


class Optimum(NamedTuple):
    """Answer +1 where η > ``threshold``, and with chance ``coin`` where η equals it."""

    threshold: float
    value: float
    coin: float = 0.0


def optimal_threshold(D: Distribution, measure: str, randomise: bool = False) -> Optimum:
    """Return the best threshold on η for a measure of Table 1, and the value that it reaches.

    Where a range of thresholds gives the best rule, this is the one nearest to its balance
    point. With ``randomise`` no classifier of any kind does better. Without it that is still so
    for AM, F1 and G-TP/PR, and for every measure if η has no atoms.

    >>> D = FiniteDistribution(mass=[0.5, 0.5], eta=[0.125, 0.5])
    >>> [round(optimal_threshold(D, measure).threshold, 4) for measure in ("am", "f1")]
    [0.3125, 0.3077]
    >>> np.round(optimal_threshold(FiniteDistribution([1], [0.1]), "gm", randomise=True), 4)
    array([0.1, 0.5, 0.5])
    """
    check_choice("measure", measure, THRESHOLD_MEASURES)
    if not isinstance(D, FiniteDistribution):
        if D.mass_at(D.p) < 1:
            return _without_atoms(D, measure)
        D = FiniteDistribution([1], [D.p])  # the classes coincide, so η is p everywhere
    eta, corners = _corners(D)
    best = _best_corner(eta, corners, measure)
    if randomise and measure in CONCAVE:
        on_edge = _best_on_an_edge(eta, corners, measure)
        return on_edge if on_edge.value > best.value else best
    return best


def _bisect(is_short: Callable[[float], bool], low: float, high: float) -> float:
    """Return the place between low and high where ``is_short`` turns from True to False."""
    for _ in range(80):
        middle = (low + high) / 2
        low, high = (middle, high) if is_short(middle) else (low, middle)
    return low


def _corners(D: FiniteDistribution) -> tuple[Floats, Floats]:
    """Return the distinct η, falling, and in row k the cells of accepting the first k of them."""
    eta, group = np.unique(D.eta[D.mass > 0], return_inverse=True)
    eta, mass = eta[::-1], np.bincount(group, weights=D.mass[D.mass > 0])[::-1]
    atoms = np.column_stack([mass * eta, mass * (1 - eta)])
    # Each side is summed on its own: a total minus a part would lose a small remainder.
    tp, fp = np.vstack([[0, 0], np.cumsum(atoms, axis=0)]).T
    fn, tn = np.vstack([np.cumsum(atoms[::-1], axis=0)[::-1], [0, 0]]).T
    return eta, np.column_stack([tp, fn, fp, tn])


def _best_corner(eta: Floats, corners: Floats, measure: str) -> Optimum:
    values = getattr(Confusion(*corners.T), measure)
    k = int(np.argmax(values))
    last_in, first_out = np.concatenate([[np.inf], eta, [-np.inf]])[k : k + 2]
    t = balance_point(measure, Confusion(*corners[k]))
    return Optimum(float(np.clip(t, first_out, np.nextafter(last_in, -1))), float(values[k]))


def _best_on_an_edge(eta: Floats, corners: Floats, measure: str) -> Optimum:
    """Walk down the ROC curve while η is above the balance point. Place 2.5 is half of atom 2."""

    def split(place: float) -> tuple[int, float, Confusion[float]]:
        k = min(int(place), len(eta) - 1)
        coin = place - k
        return k, coin, Confusion(*((1 - coin) * corners[k] + coin * corners[k + 1]))

    def worth_taking(place: float) -> bool:
        k, _, cells = split(place)
        return bool(eta[k] > balance_point(measure, cells))

    k, coin, cells = split(_bisect(worth_taking, 0, len(eta)))
    return Optimum(float(eta[k]), float(getattr(cells, measure)), coin)


def _without_atoms(D: Distribution, measure: str) -> Optimum:
    """Solve t = T(t) in log-odds. There may be several roots, so try each and keep the best."""

    def cells(u: float) -> Confusion[float]:
        return D.confusion(D.threshold_rule(float(sigmoid(u))))

    def is_short(u: float) -> bool:
        return bool(sigmoid(u) < balance_point(measure, cells(u)))

    # Two Gaussians have every root between p/2 and the larger of p and 1/2.
    grid = np.linspace(logit(D.p / 2) - 1, max(float(logit(D.p)), 0) + 1, 100)
    short = np.array([is_short(u) for u in grid])
    roots = [_bisect(is_short, *grid[i : i + 2]) for i in np.flatnonzero(short[:-1] & ~short[1:])]
    found = [Optimum(float(sigmoid(u)), getattr(cells(u), measure)) for u in roots]
    return max(found, key=lambda optimum: optimum.value)
