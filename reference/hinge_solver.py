"""How do we minimise the hinge loss exactly, when its kink defeats Newton's method?

Source: the paper says only "argmin". This is Mehrotra's predictor-corrector interior-point
method, which seldom takes more than a few dozen steps, whatever λ is.

Notation: row i has the margin m = yf. Write 1 - m = ``deficit`` - ``surplus`` with both at
least 0, and let ``a`` in [0, 1] be how hard the row pulls, so that its slope is -ya. Then θ
is optimal exactly when the gradient with those slopes is 0 and

    a · surplus = 0        (a row beyond the margin does not pull)
    (1 - a) · deficit = 0  (a row short of the margin pulls fully).

Put a small μ in place of those two zeros and the kink is gone. So we apply Newton's method to
the equations while μ shrinks. ``pull`` stacks a on 1 - a, and ``slack`` surplus on deficit.

Read next: :mod:`reference.multipliers`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .inputs import Floats, Mask
from .objective import ACCEPTED_GAP, TOLERANCE, Objective, Point, Solution

MAX_STEPS = 200


class State(NamedTuple):
    """The unknowns of the equations above, or a change in them."""

    theta: Floats
    pull: Floats
    slack: Floats


def _newton_change(P: Objective, now: State, f: Floats, H: Floats, goal: Floats | float) -> State:
    """Solve the linearised equations, aiming for pull · slack = ``goal``.

    Each row's own unknowns can be eliminated, which leaves an ordinary Newton system for θ.
    """
    aim, ratio = goal / now.pull, now.slack / now.pull
    curvature = 1 / (ratio[0] + ratio[1])
    change_a = curvature * (1 - P.y * f + aim[0] - aim[1])  # if θ stood still
    g = P.gradient(now.theta, -P.y * (now.pull[0] + change_a))
    change_theta = np.asarray(np.linalg.solve(H, -g), dtype=np.float64)
    change_a -= curvature * P.y * P.scores(change_theta)
    change_pull = np.array([change_a, -change_a])
    return State(change_theta, change_pull, aim - now.slack - ratio * change_pull)


def _advance(now: State, change: State, caution: float) -> State:
    """Take the whole step, or ``caution`` times as much as keeps pull and slack positive."""
    steepest = -min((change.pull / now.pull).min(), (change.slack / now.slack).min())
    t = caution / max(steepest, caution)
    return State(*(value + t * delta for value, delta in zip(now, change, strict=True)))


def _mean_product(P: Objective, state: State) -> float:
    """Return Σ sᵢ pull · slack, which is the gap once the gradient is 0."""
    return float(((state.pull * state.slack) @ P.share).sum())


def _predict_and_correct(P: Objective, now: State, f: Floats, product: float) -> State:
    """Take one of Mehrotra's steps, which solves the same Newton system twice."""
    H = P.hessian(1 / (now.slack / now.pull).sum(axis=0))
    # Predict: how far would a step straight at μ = 0 get? The further, the smaller we set μ.
    change = _newton_change(P, now, f, H, goal=0.0)
    shrink = (_mean_product(P, _advance(now, change, caution=1.0)) / product) ** 3
    mu = shrink * product / (2 * len(f) * P.share)  # so that every row adds the same to the gap
    # Correct: aim at μ, allowing for the product of changes that linearising left out.
    change = _newton_change(P, now, f, H, goal=mu - change.pull * change.slack)
    return _advance(now, change, caution=0.995)


def _follow_path(P: Objective, tolerance: float) -> Solution:
    """Shrink μ until the gap closes or rounding stops it, and return the best point seen."""
    n = len(P.y)
    now = State(np.zeros(len(P.columns)), np.full((2, n), 0.5), np.array([[1.0], [2]]) * np.ones(n))
    history: list[float] = []
    candidates = []
    for step in range(MAX_STEPS + 1):
        here, product = P.point(now.theta), _mean_product(P, now)
        history.append(here.value)
        if product <= 10 * tolerance * here.value or step == MAX_STEPS:  # worth certifying
            slopes = -P.y * np.minimum(now.pull[0], 1)
            candidates.append(Solution(P, here, slopes, history))
            candidates = [best := min(candidates, key=lambda solution: solution.excess)]
            if best.excess <= tolerance * best.end.value or product <= 1e-16 * here.value:
                break
        now = _predict_and_correct(P, now, here.f, product)
    return candidates[0]


def interior_point(P: Objective, tolerance: float = TOLERANCE) -> Solution:
    """Minimise a hinge objective to within a duality gap of ``tolerance`` times P.

    >>> from reference.losses import Hinge
    >>> P = Objective(np.arange(4.0)[:, None], np.array([-1.0, 1, -1, 1]), Hinge(), 0.1)
    >>> best = interior_point(P)
    >>> best.w.round(6), round(best.b, 6), best.gap < 1e-10
    (array([0.666667]), -1.0, True)
    """
    best = _follow_path(P, tolerance)
    if best.excess <= max(tolerance * best.end.value, ACCEPTED_GAP / 100):
        return best
    # Huge features that are nearly collinear swamp the Newton system. On their principal axes
    # they are merely of different sizes, which is harmless, and a rotation leaves ‖w‖ alone.
    X = P.columns[: P.d].T
    axes = np.linalg.svd(np.linalg.qr(X, mode="r"))[2].T
    turned = _follow_path(
        Objective(X @ axes, P.y, P.loss, P.lam, P.fit_intercept, P.share), tolerance
    )
    end = P.point_of(axes @ turned.w, turned.b)
    return Solution(P, end, turned.slopes, turned.history)


def _merged(P: Objective, members: Mask, apart: Mask) -> Objective:
    """Return the smaller problem of each group's mean row, and then the rows kept apart."""
    weights = members * P.share
    totals = weights.sum(axis=1)
    X = np.hstack([P.columns[: P.d] @ weights.T / totals, P.columns[: P.d, apart]]).T
    y, share = np.append(np.sign(members @ P.y), P.y[apart]), np.append(totals, P.share[apart])
    return Objective(X, y, P.loss, P.lam, P.fit_intercept, share)


def interior_point_from(P: Objective, guess: Point, tolerance: float = TOLERANCE) -> Solution:
    """Minimise a hinge objective quickly, given a nearby point such as the last λ's optimum.

    An interior-point method cannot start from a guess, but it can use one. The hinge is a
    straight line on each side of the margin. So the rows of one class that lie well to one
    side act exactly like their mean, and only rows near the margin need be kept apart. Any row
    that turns out to cross is then kept apart too, until the gap of the whole problem closes.

    >>> from reference.losses import Hinge
    >>> X = np.random.default_rng(0).normal(size=(2000, 2))
    >>> P = Objective(X, np.sign(X[:, 0] + np.sin(99 * X[:, 1])), Hinge(), 0.01)
    >>> interior_point_from(P, interior_point(P.at(0.02)).end).gap < 1e-10
    True
    """
    n, margin = len(P.y), P.y * guess.f
    side = 2 * (P.y > 0) + (margin < 1)
    apart = np.zeros(n, dtype=bool)
    apart[np.argsort(np.abs(margin - 1))[: 100 + 3 * P.d + n // 20]] = True
    while np.count_nonzero(apart) < n / 2:
        members = (side == np.arange(4)[:, None]) & ~apart  # one line for each class and side
        members = members[members.any(axis=1)]
        small = interior_point(_merged(P, members, apart), tolerance)
        end = P.point_of(small.w, small.b)
        slopes = small.slopes[: len(members)] @ members
        slopes[apart] = small.slopes[len(members) :]
        solution = Solution(P, end, slopes, small.history)
        crossed = ~apart & ((P.y * end.f < 1) != (margin < 1))
        if solution.excess <= 2 * tolerance * end.value or not crossed.any():
            return solution
        apart |= crossed
    return interior_point(P, tolerance)
