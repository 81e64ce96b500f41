"""How do we minimise the hinge loss when there are hundreds of features, as with a kernel?

An interior-point step costs d³ there. This method rounds the kink off instead, so that the loss
curves only at the few rows near the margin, and Newton's method needs a system of just that size.

Source: the paper says only "argmin". This is the method of multipliers (augmented Lagrangian).

Notation: as in :mod:`reference.hinge_solver`, ``a`` in [0, 1] is how hard a row pulls. Each
round minimises a smooth loss under which a row with margin m pulls by

    clip(a + ``stiffness`` · (1 - m), 0, 1),

and takes that as the next ``a``. A pull stops changing only where it is 0 beyond the margin, 1
short of it, or anything on it. That is the optimum of the hinge itself, kink and all.

Read next: :mod:`reference.solvers`.
"""

from __future__ import annotations

import copy
from dataclasses import dataclass

import numpy as np

from .inputs import Floats
from .loss import Loss, Numbers
from .newton import newton
from .objective import TOLERANCE, Objective, Point, Solution

ROUNDS = 20
PATIENCE = 200  # Newton steps in one round; by then the interior-point method would have finished
STIFFEST = 1e6  # times the penalty's curvature; beyond this, Newton's system loses its digits


@dataclass(frozen=True, repr=False)
class RoundedHinge(Loss):
    """The hinge with a parabola for its kink, placed so that a row on the margin pulls by ``a``.

    >>> RoundedHinge(a=np.array([0.5]), stiffness=2).derivative(1, np.array([0, 1, 1.125, 2]))
    array([-1.  , -0.5 , -0.25, -0.  ])
    """

    a: Floats
    stiffness: float

    def _strain(self, y: Numbers, f: Floats) -> Floats:
        return self.a + self.stiffness * (1 - y * f)

    def value(self, y: Numbers, f: Floats) -> Floats:
        strain = self._strain(y, f)
        pull = strain.clip(0, 1)
        return np.asarray(pull * (strain - pull / 2) / self.stiffness)

    def derivative(self, y: Numbers, f: Floats) -> Floats:
        return np.asarray(-y * self._strain(y, f).clip(0, 1))

    def second_derivative(self, y: Numbers, f: Floats) -> Floats:
        return np.asarray(self.stiffness * (np.abs(self._strain(y, f) - 0.5) < 0.5))


def method_of_multipliers(
    P: Objective, start: Point, slopes: Floats, tolerance: float = TOLERANCE
) -> Solution:
    """Minimise a hinge objective from a guess at θ and at the slopes. Check the gap afterwards.

    >>> from reference.losses import Hinge
    >>> P = Objective(np.arange(4.0)[:, None], np.array([-1.0, 1, -1, 1]), Hinge(), 0.1)
    >>> best = method_of_multipliers(P, P.best_constant(), slopes=np.zeros(4))
    >>> best.w.round(6), round(best.b, 6), best.gap < 1e-10
    (array([0.666667]), -1.0, True)
    """
    found, smooth = Solution(P, start, slopes, [start.value]), copy.copy(P)
    mean_square = np.einsum("ij,ij->", P.columns, P.columns) / len(slopes)
    limit = STIFFEST * 2 * P.lam / (P.share.mean() * mean_square)
    for k in range(ROUNDS):
        smooth.loss = RoundedHinge(-P.y * found.slopes, stiffness=min(3.0**k, limit))
        enough = max((found.excess / found.end.value) ** 2 / 10, 1e-20)  # early rounds can be rough
        here = smooth.point(found.end.theta, found.end.f)
        step = newton(smooth, here, tolerance=enough, max_steps=PATIENCE)
        end = P.point(step.end.theta, step.end.f)
        found = Solution(P, end, step.slopes, [*found.history, end.value])
        if found.excess <= tolerance * end.value or len(step.history) > PATIENCE:
            break
    return found
