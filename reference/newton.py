"""Why does Newton's method need ten steps where gradient descent needs ten thousand?

It also uses the curvature H = ∇²P, and steps to the bottom of the bowl that fits P where it
stands. That step is the same in any units, so unscaled features and a tiny λ do not slow it.

Source: the paper says only "argmin". This is the textbook method, with a line search.

Notation: as in :mod:`reference.objective`; ``g`` is the gradient and ``t`` the step size.

Read next: :mod:`reference.curvature`, for how H is reused, or skip to
:mod:`reference.hinge_solver`.
"""

from __future__ import annotations

import numpy as np

from .curvature import Curvature
from .line_search import find_bottom
from .objective import ACCEPTED_GAP, RESOLUTION, TOLERANCE, Objective, Point, Solution

MAX_STEPS = 5_000


def newton(
    P: Objective,
    start: Point,
    H: Curvature | None = None,
    tolerance: float = TOLERANCE,
    max_steps: int = MAX_STEPS,
) -> Solution:
    r"""Minimise a smooth P by Newton's method, or with a ``Curvature`` that reuses H.

    .. math:: \theta_{k+1} = \theta_k - t_k H^{-1} \nabla P(\theta_k)

    Near the optimum t = 1, and each step doubles the number of correct digits:

    >>> from reference.losses import Logistic
    >>> P = Objective(np.arange(4.0)[:, None], np.array([-1.0, 1, -1, 1]), Logistic(), 0.1)
    >>> history = np.array(newton(P, P.best_constant(), tolerance=1e-14).history)
    >>> [f"{excess:.0e}" for excess in history[:-1] - history[-1]]
    ['6e-02', '4e-05', '1e-10']
    """
    H = H or Curvature(P, reuse=False)
    here, slopes, history = start, P.slopes(start.f), [start.value]
    g, least, idle = P.gradient(here.theta, slopes), np.inf, 0
    for _ in range(max_steps):
        left = P.distance_left(here, g)
        if left <= min(tolerance * here.value, ACCEPTED_GAP / 5) or idle > 2 * H.lifetime + 2:
            break
        H.update(P, here.f)
        there, slopes, t = find_bottom(P, here, g, direction=-H.solve(g))
        new_g = P.gradient(there.theta, slopes)
        H.observe(there.theta - here.theta, new_g - g, t)
        # Rounding has the last word once neither P nor its gradient will fall any more.
        progress = there.value < here.value * (1 - 10 * RESOLUTION) or left < least / 2
        least, idle = min(least, left), 0 if progress else idle + 1
        here, g = there, new_g
        history.append(here.value)
    return Solution(P, here, slopes, history)
