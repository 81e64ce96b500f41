"""Which solver fits which loss, and how are twenty-five values of λ fitted for the price of five?

Source: Menon et al., Section 6.2, which searches λ from 2⁻²⁰ to 2⁴.

Notation: as in :mod:`reference.objective`. The solvers, by name:

* ``"gd"`` and ``"accelerated"``: :mod:`reference.descent`. Hinge gets the subgradient method.
* ``"newton"``: a new Hessian at every step. Hinge gets :mod:`reference.hinge_solver` or,
  with many features, :mod:`reference.multipliers`.
* ``"auto"``: the same, but a Hessian is reused while that is cheaper, and a very tall
  problem starts from the optimum of a sample.

Read next: :mod:`reference.kernels`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from .curvature import Curvature
from .descent import gradient_descent, subgradient_descent
from .hinge_solver import interior_point, interior_point_from
from .inputs import Floats
from .losses import Hinge, Square
from .multipliers import method_of_multipliers
from .newton import newton
from .objective import ACCEPTED_GAP, RESOLUTION, TOLERANCE, Objective, Point, Solution

SOLVERS = ("auto", "newton", "gd", "accelerated")
WIDE = 150  # features, beyond which an interior-point step is costly


def solve(P: Objective, solver: str = "auto", tolerance: float = TOLERANCE) -> Solution:
    """Minimise P. If w = 0 is optimal to within the gap, w is exactly 0.

    >>> P = Objective(np.arange(4.0)[:, None], np.array([-1.0, 1, -1, -1]), Hinge(), 0.1)
    >>> best = solve(P)
    >>> best.w, best.b
    (array([0.]), -1.0)
    """
    found = next(solve_path(P, [P.lam], solver, tolerance))
    by_newton = solver in ("auto", "newton") and not isinstance(P.loss, Hinge)
    return _polished(found) if by_newton and tolerance <= TOLERANCE else found


def solve_path(
    P: Objective, lams: Iterable[float], solver: str = "auto", tolerance: float = TOLERANCE
) -> Iterator[Solution]:
    """Minimise P for each λ in turn, starting each from what the last ones found.

    List them from large to small: a large λ is the easy end, with w near 0.

    >>> from reference.losses import Square
    >>> P = Objective(np.array([[-1.0], [1.0]]), np.array([-1.0, 1.0]), Square(), lam=1.0)
    >>> [round(float(best.w[0]), 6) for best in solve_path(P, [3, 1, 0.25])]  # 1 / (1 + λ)
    [0.25, 0.5, 0.8]
    """
    constant, H = P.best_constant(), Curvature(P, reuse=solver == "auto")
    ends, slopes = list[Point](), np.broadcast_to(0.0, len(P.y))
    for lam in lams:
        P = P.at(lam)
        guess = _extrapolate(P, ends) if ends else _from_a_sample(P) if solver == "auto" else None
        start = guess or constant
        if solver in ("gd", "accelerated") and isinstance(P.loss, Hinge):
            found = subgradient_descent(P, start)
        elif solver in ("gd", "accelerated"):
            found = gradient_descent(P, start, accelerated=solver == "accelerated")
        elif isinstance(P.loss, Hinge):
            found = _hinge(P, guess, slopes, tolerance)
        else:
            found = newton(P, start, H, _worthwhile(tolerance, H))
        ends, slopes = [*ends[-2:], found.end], found.slopes
        yield _without_noise(found, constant)


def _worthwhile(tolerance: float, H: Curvature) -> float:
    """Four more digits cost one step with a new Hessian, and dozens with none in sight."""
    if H.lifetime == 1:
        return tolerance / 1e4
    return tolerance * 1e4 if H.lifetime > 100 and tolerance >= TOLERANCE else tolerance


def _polished(found: Solution) -> Solution:
    """Take a few more steps if the gap is not yet proof.

    Huge features magnify the intercept's last error in the gap, which Newton's own test misses.
    """
    if found.gap is None or found.gap <= ACCEPTED_GAP:
        return found
    more = newton(found.P, found.end, tolerance=0, max_steps=10)
    more = replace(more, history=found.history + more.history[1:])
    return _without_noise(more, found.P.best_constant()) if more.excess < found.gap else found


def _hinge(P: Objective, guess: Point | None, slopes: Floats, tolerance: float) -> Solution:
    """Try the method that is quick on wide data, and then the one that always gets there."""
    if P.d > WIDE:
        found = method_of_multipliers(P, guess or P.best_constant(), slopes, tolerance)
        if found.excess <= max(tolerance, TOLERANCE) * found.end.value:
            return found
    return interior_point_from(P, guess, tolerance) if guess else interior_point(P, tolerance)


def _from_a_sample(P: Objective) -> Point | None:
    """Guess the optimum of a very tall problem from a few thousand rows of each class.

    The square loss needs no guess: P is a parabola, so one Newton step solves it. The hinge
    gains nothing from one, since its optimum rests on a few rows that a sample misses.
    """
    each = 500 + 15 * P.d
    if len(P.y) < 20 * each or type(P.loss) in (Square, Hinge):
        return None
    classes = np.flatnonzero(P.y > 0), np.flatnonzero(P.y < 0)
    strides = [1 + len(rows) // each for rows in classes]
    rows = np.concatenate([rows[::k] for rows, k in zip(classes, strides, strict=True)])
    share = P.share[rows] * np.where(P.y[rows] > 0, *strides)
    small = Objective(P.columns[: P.d, rows].T, P.y[rows], P.loss, P.lam, P.fit_intercept, share)
    rough = solve(small, tolerance=1e-4)
    guess = P.point_of(rough.w, rough.b)
    return guess if guess.value < 2 * rough.end.value else None  # else the sample misled


def _extrapolate(P: Objective, ends: list[Point]) -> Point:
    """Guess the next optimum: the moves between the last three form a geometric series."""
    last = ends[-1]
    if len(ends) == 3:
        before, move = ends[1].theta - ends[0].theta, last.theta - ends[1].theta
        ratio = min(float(abs(move @ before) / (before @ before + RESOLUTION**2)), 2)
        guess = P.point(last.theta + ratio * move)
        if guess.value < last.value:
            return guess
    return P.point(last.theta, last.f)


def _without_noise(found: Solution, constant: Point) -> Solution:
    """Return the constant fit in place of one that is no better, as far as the gap can tell.

    With a rare class, the hinge loss often has w = 0 as its optimum. A solver then returns a
    w of about 10⁻¹², which Platt scaling would blow up into a confident classifier.
    """
    gain = constant.value * (1 - 10 * RESOLUTION) - found.end.value
    if gain > ACCEPTED_GAP or gain > found.excess:
        return found
    return replace(found, end=constant)
