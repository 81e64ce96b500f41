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
from dataclasses import replace

from .descent import gradient_descent, subgradient_descent
from .hinge_solver import interior_point, interior_point_from
from .losses import Hinge
from .newton import Curvature, hessian_cost, newton
from .objective import ACCEPTED_GAP, ROUNDING, TOLERANCE, Objective, Point, Solution

SOLVERS = ("auto", "newton", "gd", "accelerated")


def solve(P: Objective, solver: str = "auto") -> Solution:
    """Minimise P. If w = 0 is optimal to within the gap, w is exactly 0.

    >>> import numpy as np
    >>> P = Objective(np.arange(4.0)[:, None], np.array([-1.0, 1, -1, -1]), Hinge(), 0.1)
    >>> best = solve(P)
    >>> best.w, best.b
    (array([0.]), -1.0)
    """
    return next(solve_path(P, [P.lam], solver))


def solve_path(
    P: Objective, lams: Iterable[float], solver: str = "auto", tolerance: float = TOLERANCE
) -> Iterator[Solution]:
    """Minimise P for each λ in turn, starting each from what the last ones found.

    List them from large to small: a large λ is the easy end, with w near 0.

    >>> import numpy as np
    >>> from reference.losses import Square
    >>> P = Objective(np.array([[-1.0], [1.0]]), np.array([-1.0, 1.0]), Square(), lam=1.0)
    >>> [round(float(best.w[0]), 6) for best in solve_path(P, [3, 1, 0.25])]  # 1 / (1 + λ)
    [0.25, 0.5, 0.8]
    """
    constant = P.best_constant()
    hinge = isinstance(P.loss, Hinge)
    H = Curvature(lifetime=hessian_cost(P) if solver == "auto" else 1)
    ends: list[Point] = []
    for lam in lams:
        P = P.at(lam)
        start = _extrapolate(P, ends) if ends else constant
        if solver in ("gd", "accelerated") and hinge:
            found = subgradient_descent(P, start)
        elif solver in ("gd", "accelerated"):
            found = gradient_descent(P, start, accelerated=solver == "accelerated")
        elif hinge:
            found = (
                interior_point_from(P, start, tolerance) if ends else interior_point(P, tolerance)
            )
        else:
            found = newton(P, start, H, tolerance)
        ends = [*ends[-2:], found.end]
        yield _without_noise(found, constant)


def _extrapolate(P: Objective, ends: list[Point]) -> Point:
    """Guess the next optimum: the moves between the last three form a geometric series."""
    last = ends[-1]
    if len(ends) == 3:
        before, move = ends[1].theta - ends[0].theta, last.theta - ends[1].theta
        ratio = min(float(abs(move @ before) / (before @ before + ROUNDING**2)), 2)
        guess = P.point(last.theta + ratio * move)
        if guess.value < last.value:
            return guess
    return P.point(last.theta, last.f)


def _without_noise(found: Solution, constant: Point) -> Solution:
    """Return the constant fit in place of one that is no better, as far as the gap can tell.

    With a rare class, the hinge loss often has w = 0 as its optimum. A solver then returns a
    w of about 10⁻¹², which Platt scaling would blow up into a confident classifier.
    """
    gain = constant.value * (1 - 10 * ROUNDING) - found.end.value
    if gain > ACCEPTED_GAP or gain > found.excess:
        return found
    return replace(found, end=constant)
