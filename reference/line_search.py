"""Given a direction that goes downhill, how far should a solver step?

Source: the paper says only "argmin". The rules are Armijo's, and the secant method.

Notation: as in :mod:`reference.objective`. From θ, with gradient g, a step of size t along the
``direction`` Δ ends at θ + tΔ. Scores are linear in θ, so trying another t costs no pass over
the features. Updating the scores is also free of the cancellation that large collinear features
would bring to computing them afresh.

Read next: :mod:`reference.descent`.
"""

from __future__ import annotations

import numpy as np

from .inputs import Floats
from .objective import RESOLUTION, Objective, Point

FLAT = 0.25  # the bottom is near enough once this share of the slope is left


def backtrack(
    P: Objective, here: Point, g: Floats, direction: Floats, t: float, demand: float
) -> tuple[Point, float]:
    r"""Halve the step t until P falls by a share of what the gradient promises (Armijo).

    .. math:: P(\theta + t \Delta) \le P(\theta) + \text{demand} \cdot t \, g \cdot \Delta

    Return the new point and t, which is 0 if no step will do.

    >>> from reference.losses import Square
    >>> P = Objective(np.array([[-1.0], [1.0]]), np.array([-1.0, 1.0]), Square(), lam=1.0)
    >>> g = np.array([-2.0, 0.0])
    >>> there, t = backtrack(P, P.point(np.zeros(2)), g, -g, t=1.0, demand=0.5)
    >>> there.value, t
    (0.5, 0.25)
    """
    promise, change = float(g @ direction), P.scores(direction)
    for _ in range(200):
        there = P.point(here.theta + t * direction, here.f + t * change)
        if there.value <= here.value + demand * t * promise + RESOLUTION * abs(here.value):
            return there, t
        t /= 2
    return here, 0.0


def find_bottom(
    P: Objective, here: Point, g: Floats, direction: Floats
) -> tuple[Point, Floats, float]:
    r"""Try t = 1, then lengthen or shorten the step until P is nearly flat where it ends.

    .. math:: |\nabla P(\theta + t \Delta) \cdot \Delta| \le \tfrac14 |g \cdot \Delta|

    Each new t is where the line through two known slopes crosses 0. Return the new point, the
    slopes of the loss there, and t. A kink is nowhere flat, so it is left to ``backtrack``.

    >>> from reference.losses import Square
    >>> P = Objective(np.array([[-1.0], [1.0]]), np.array([-1.0, 1.0]), Square(), lam=1.0)
    >>> g = np.array([-2.0, 0.0])
    >>> there, _, t = find_bottom(P, P.point(np.zeros(2)), g, -g / 8)
    >>> there.value, t
    (0.5, 2.0)
    """
    change, start = P.scores(direction), float(g @ direction)
    pull, shrink = P.share * change, P.ridge * direction
    t, short, falling, long, rising = 1.0, 0.0, start, np.inf, np.inf
    for _ in range(20 if start < 0 else 0):  # rounding can leave a direction that is not downhill
        theta, f = here.theta + t * direction, here.f + t * change
        slopes = P.slopes(f)
        with np.errstate(over="ignore", invalid="ignore"):  # an exponential, far past the bottom
            slope = float(pull @ slopes + shrink @ theta)
        if abs(slope) <= FLAT * abs(start):
            if (there := P.point(theta, f)).value <= here.value + RESOLUTION * abs(here.value):
                return there, slopes, t
            break
        if slope < 0:
            short, falling = t, slope
        else:
            long, rising = t, slope
        if long == np.inf:  # still falling, so go on, by at most four times as far
            t /= max(1 - slope / start, 0.25)
        else:  # the bottom lies between, and keeping off the ends makes sure that they close in
            t = short + (long - short) * min(0.9, max(0.1, falling / (falling - rising)))
    there, t = backtrack(P, here, g, direction, t, demand=1e-4)
    return there, P.slopes(there.f), t
