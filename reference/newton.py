"""Why does Newton's method need ten steps where gradient descent needs ten thousand?

It also uses the curvature H = ∇²P, and steps to the bottom of the bowl that fits P where it
stands. That step is the same in any units, so unscaled features and a tiny λ do not slow it.

Source: the paper says only "argmin". The methods are Newton's with backtracking, and
limited-memory BFGS between its Hessians.

Notation: as in :mod:`reference.descent`. With n rows and d features a gradient costs nd, and
H costs nd². So the default reuses an old H for as long as that is cheaper than a new one.

Read next: :mod:`reference.hinge_solver`.
"""

from __future__ import annotations

from collections import deque

import numpy as np

from .descent import backtrack
from .inputs import Floats
from .objective import ACCEPTED_GAP, ROUNDING, TOLERANCE, Objective, Point, Solution

MAX_STEPS = 5_000


class Curvature:
    """What a solver knows of H⁻¹: its value at some earlier step, and what it has seen since.

    ``lifetime`` is the number of steps that one H serves; 1 gives Newton's method itself.
    Until the first is due, the diagonal of H stands in, so an easy problem never pays for it.
    """

    def __init__(self, lifetime: int) -> None:
        self.lifetime, self.age = lifetime, 1
        self.inverse: Floats | None = None
        self.pairs: deque[tuple[Floats, Floats, float]] = deque(maxlen=10)

    def update(self, P: Objective, f: Floats) -> None:
        """Measure H at the scores ``f``, if it is due."""
        if self.age >= self.lifetime or self.inverse is None:
            curvature = np.maximum(P.loss.second_derivative(P.y, f), 0)
            if self.age >= self.lifetime:
                self.inverse = np.asarray(np.linalg.inv(P.hessian(curvature)), dtype=np.float64)
                self.age = 0
            else:
                spread = np.einsum("ij,ij->i", P.columns, P.columns) / len(f)
                self.inverse = 1 / (spread * (P.share @ curvature) + 2 * P.lam)
            self.pairs.clear()
        self.age += 1

    def observe(self, step: Floats, change: Floats, t: float) -> None:
        """Note that this step changed the gradient by this much, so H · step ≈ change."""
        assert self.inverse is not None
        if t < 1 and self.inverse.ndim == 2:  # it had to be cut short, so H is ageing fast
            self.age += self.lifetime // 4
        if (bend := float(step @ change)) > 0:
            self.pairs.append((step, change, bend))

    def solve(self, g: Floats) -> Floats:
        r"""Return H⁻¹g, with the old inverse corrected to fit each pair (s, c) seen (BFGS).

        .. math:: H^{-1} \leftarrow V^T H^{-1} V + \frac{s s^T}{s \cdot c}, \qquad
            V = I - \frac{c s^T}{s \cdot c}

        The first loop applies each V to g, and the second each transpose. No matrix is formed.
        """
        assert self.inverse is not None
        amounts = []
        for step, change, bend in reversed(self.pairs):
            amounts.append(step @ g / bend)
            g = g - amounts[-1] * change
        if self.inverse.ndim == 2:
            x = self.inverse @ g
        else:
            x = self.inverse * g
            if self.pairs:  # a diagonal is a rough guess, so take its size from the last step
                _, change, bend = self.pairs[-1]
                x *= bend / (change @ (self.inverse * change))
        for (step, change, bend), amount in zip(self.pairs, reversed(amounts), strict=True):
            x = x + (amount - change @ x / bend) * step
        return x


def hessian_cost(P: Objective) -> int:
    """Return roughly how many steps take as long as forming and inverting one Hessian.

    That is nd² + 3d³ operations against nd, but products of matrices run some 14 times faster.

    >>> from reference.losses import Square
    >>> hessian_cost(Objective(np.ones((1000, 100)), np.ones(1000), Square(), 1.0))
    10
    """
    return 1 + round(float(P.d * (1 + 3 * P.d / len(P.y)) / 14))


def newton(
    P: Objective, start: Point, H: Curvature | None = None, tolerance: float = TOLERANCE
) -> Solution:
    r"""Minimise a smooth P by Newton's method, or with a :class:`Curvature` that reuses H.

    .. math:: \theta_{k+1} = \theta_k - t_k H^{-1} \nabla P(\theta_k)

    Near the optimum t = 1, and each step doubles the number of correct digits:

    >>> from reference.losses import Logistic
    >>> P = Objective(np.arange(4.0)[:, None], np.array([-1.0, 1, -1, 1]), Logistic(), 0.1)
    >>> history = np.array(newton(P, P.best_constant()).history)
    >>> [f"{excess:.0e}" for excess in history[:-1] - history[-1]]
    ['6e-02', '4e-05', '1e-10']
    """
    H = H or Curvature(lifetime=1)
    # With a new Hessian four more digits cost one step. With none in sight they cost dozens.
    tolerance *= 1e-4 if H.lifetime == 1 else 1e4 if H.lifetime > 100 else 1
    here, slopes, history = start, P.slopes(start.f), [start.value]
    g, least, idle = P.gradient(here.theta, slopes), np.inf, 0
    for _ in range(MAX_STEPS):
        left = P.distance_left(here, g)
        if left <= min(tolerance * here.value, ACCEPTED_GAP / 5) or idle > 2 * H.lifetime + 2:
            break
        H.update(P, here.f)
        there, t = backtrack(P, here, g, -H.solve(g), t=1.0, demand=1e-4)
        slopes = P.slopes(there.f)
        new_g = P.gradient(there.theta, slopes)
        H.observe(there.theta - here.theta, new_g - g, t)
        # Rounding has the last word once neither P nor its gradient will fall any more.
        progress = there.value < here.value * (1 - 10 * ROUNDING) or left < least / 2
        least, idle = min(least, left), 0 if progress else idle + 1
        here, g = there, new_g
        history.append(here.value)
    return Solution(P, here, slopes, history)
