"""Which solver fits which loss, and how are twenty-five values of λ fitted for the price of five?

Source: Menon et al., Section 6.2, which searches λ from 2⁻²⁰ to 2⁴.

Notation: as in :mod:`reference.objective`. The solvers, by name:

* ``"gd"`` and ``"accelerated"``: :mod:`reference.descent`. Hinge gets the subgradient method.
* ``"newton"``: a new Hessian at every step. Hinge gets :mod:`reference.hinge_solver`.
* ``"auto"``: the same, but a Hessian is reused while that is cheaper.

Read next: :mod:`reference.kernels`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from .descent import ROUNDING, gradient_descent, subgradient_descent
from .hinge_solver import interior_point, interior_point_from
from .losses import Hinge
from .newton import Curvature, newton
from .objective import ACCEPTED_GAP, Objective, Point, Solution

SOLVERS = ("auto", "newton", "gd", "accelerated")


def solve(P: Objective, solver: str = "auto") -> Solution:
    """Minimise P. If w = 0 is optimal to within the gap, w is exactly 0.

    >>> P = Objective(np.arange(4.0)[:, None], np.array([-1.0, 1, -1, -1]), Hinge(), 0.1)
    >>> best = solve(P)
    >>> best.w, best.b
    (array([0.]), -1.0)
    """
    return next(solve_path(P, [P.lam], solver))


def solve_path(P: Objective, lams: Iterable[float], solver: str = "auto") -> Iterator[Solution]:
    """Minimise P for each λ in turn, starting each from what the last ones found.

    List them from large to small: a large λ is the easy end, with w near 0.

    >>> from reference.losses import Square
    >>> P = Objective(np.array([[-1.0], [1.0]]), np.array([-1.0, 1.0]), Square(), lam=1.0)
    >>> [round(float(best.w[0]), 6) for best in solve_path(P, [3, 1, 0.25])]  # 1 / (1 + λ)
    [0.25, 0.5, 0.8]
    """
    constant = P.best_constant()
    H = Curvature(lifetime=1 + P.d // 8 if solver == "auto" else 1)
    ends: list[Point] = []
    for lam in lams:
        P = P.at(lam)
        start = _extrapolate(P, ends) if ends else constant
        if solver in ("gd", "accelerated"):
            if isinstance(P.loss, Hinge):
                found = subgradient_descent(P, start)
            else:
                found = gradient_descent(P, start, accelerated=solver == "accelerated")
        elif isinstance(P.loss, Hinge):
            found = interior_point_from(P, start) if ends else interior_point(P)
        else:
            found = newton(P, start, H)
        ends = [*ends[-2:], found.end]
        yield _without_noise(P, found, constant)


def _extrapolate(P: Objective, ends: list[Point]) -> Point:
    """Guess the next optimum: the moves between the last three form a geometric series."""
    last = P.point(ends[-1].theta, ends[-1].f)
    if len(ends) < 3:
        return last
    before, move = ends[1].f - ends[0].f, ends[2].f - ends[1].f
    ratio = np.clip(move @ before / (before @ before + ROUNDING**2), 0, 2)
    guess = P.point(last.theta + ratio * (last.theta - ends[1].theta))
    return guess if guess.value < last.value else last


def _without_noise(P: Objective, found: Solution, constant: Point) -> Solution:
    """Return the constant fit in place of one that is no better, as far as the gap can tell.

    With a rare class, the hinge loss often has w = 0 as its optimum. A solver then returns a
    w of about 10⁻¹², which Platt scaling would blow up into a confident classifier.
    """
    doubt = min(found.gap or 0.0, ACCEPTED_GAP) + 10 * ROUNDING * abs(constant.value)
    if constant.value > found.end.value + doubt:
        return found
    return P.solution(constant, found.slopes, found.history.tolist(), found.converged)
