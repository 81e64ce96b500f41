"""What is the simplest way to find the minimiser? Walk downhill.

Source: the paper says only "argmin". These are the textbook methods: gradient descent,
Nesterov's accelerated form, and the subgradient method for a loss with a kink.

Notation: as in :mod:`reference.objective`; ``g`` is the gradient and ``t`` the step size.
The steps needed grow like 1/λ for plain descent and like 1/√λ with acceleration, so these
are the solvers to learn from, and not the default.

Read next: :mod:`reference.newton`.
"""

from __future__ import annotations

import numpy as np

from .line_search import backtrack
from .objective import TOLERANCE, Objective, Point, Solution

MAX_STEPS = 20_000


def gradient_descent(
    P: Objective, start: Point, accelerated: bool = False, max_steps: int = MAX_STEPS
) -> Solution:
    r"""Minimise a smooth P by stepping against its gradient.

    .. math:: \theta_{k+1} = z_k - t_k \nabla P(z_k), \qquad
        z_k = \theta_k + \frac{k - 1}{k + 2} (\theta_k - \theta_{k-1})

    Plain descent has z = θ, and never rises. The accelerated form first coasts on in the
    direction of its last step; whenever that overshoots, it restarts the count k.

    >>> from reference.losses import Logistic
    >>> P = Objective(np.arange(4.0)[:, None], np.array([-1.0, 1, -1, 1]), Logistic(), 0.1)
    >>> np.round(gradient_descent(P, P.best_constant()).history[:3], 4)
    array([0.6931, 0.6466, 0.6314])
    """
    here = z = start
    history, t, k = [here.value], 1.0, 0
    for _ in range(max_steps):
        g = P.gradient(z.theta, P.slopes(z.f))
        if P.distance_left(z, g) <= TOLERANCE * z.value:
            break
        there, t = backtrack(P, z, g, -g, 2 * t, demand=0.5)  # try a longer step than the last
        if there.value >= here.value and z is here:
            break  # rounding hides any further fall
        k = k + 1 if accelerated and there.value < here.value else 0
        z = P.point(there.theta + (k - 1) / (k + 2) * (there.theta - here.theta)) if k else there
        here = there
        history.append(here.value)
    return Solution(P, z, P.slopes(z.f), history)


def subgradient_descent(P: Objective, start: Point, max_steps: int = MAX_STEPS) -> Solution:
    r"""Minimise a P that has kinks, with steps that shrink on a schedule.

    .. math:: \theta_{k+1} = \theta_k - \frac{g_k}{1 + \lambda k}

    At a kink, -g need not point downhill, so there is nothing to backtrack on. P rises and
    falls as θ jumps about, but a running mean of θ settles on the optimum, and so does a
    running mean of the slopes. The error falls only like 1/k, so the gap seldom closes.

    >>> from reference.losses import Hinge
    >>> P = Objective(np.arange(4.0)[:, None], np.array([-1.0, 1, -1, 1]), Hinge(), 0.1)
    >>> round(subgradient_descent(P, P.best_constant(), max_steps=1000).end.value, 3)  # 32/45
    0.711
    """
    here, history = start, [start.value]
    mean_theta, mean_slopes = np.zeros_like(here.theta), np.zeros_like(here.f)
    for k in range(1, max_steps + 1):
        slopes = P.slopes(here.f)
        weight = 4 / (k + 3)  # later steps count for more
        mean_theta += weight * (here.theta - mean_theta)
        mean_slopes += weight * (slopes - mean_slopes)
        here = P.point(here.theta - P.gradient(here.theta, slopes) / (1 + P.lam * k))
        history.append(here.value)
    return Solution(P, P.point(mean_theta), mean_slopes, history)
