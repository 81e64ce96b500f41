"""Newton's method needs H⁻¹g at every step. How do we get it without paying for H each time?

Source: the paper says only "argmin". The tools are Woodbury's identity and limited-memory BFGS.

Notation: as in :mod:`reference.objective`; H = ∇²P. With n rows and d features a gradient costs
nd, and H costs nd². Everything here is about speed: a rough H⁻¹ means more steps, and never a
different answer. A first reading can skip it.

Read next: :mod:`reference.hinge_solver`.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np

from .inputs import Floats
from .objective import Objective

CHEAP = 8  # an H that costs no more steps than this is worth having from the start
STIFF = 1e12  # beyond this ratio of curvatures, Woodbury's subtraction leaves too few digits
MILD = 1e8  # beyond this one, so does a stored inverse, whose error grows as the ratio squared


def inverse_hessian(P: Objective, curvature: Floats) -> Callable[[Floats], Floats]:
    r"""Return the map from g to H⁻¹g, given ℓ″ for every row.

    H = 2λ(I + BBᵀ), where B has a column for each row at which the loss curves. If those rows
    are fewer than the features, Woodbury's identity leaves a smaller matrix to invert:

    .. math:: (I + B B^T)^{-1} = I - B (I + B^T B)^{-1} B^T

    >>> from reference.losses import Square
    >>> P = Objective(np.eye(3), np.ones(3), Square(), lam=0.5, fit_intercept=False)
    >>> inverse_hessian(P, curvature=np.array([3.0, 0, 0]))(np.ones(3))
    array([0.5, 1. , 1. ])
    """
    if np.count_nonzero(curvature) < 0.8 * P.d:
        unit = np.where(P.penalised, 1, 10) / np.sqrt(2 * P.lam)  # b has no penalty: lend it one
        rows = np.flatnonzero(curvature)
        B = P.columns[:, rows] * np.sqrt(P.share[rows] * curvature[rows])
        B *= unit[:, None]
        small = np.eye(len(rows)) + B.T @ B
        if small.max(initial=0) < STIFF:
            mild = small.max(initial=0) < MILD
            inverse = np.linalg.inv(small).dot if mild else partial(np.linalg.solve, small)
            return lambda g: unit * (unit * g - B @ inverse(unit * g @ B))
    return np.linalg.inv(P.hessian(curvature)).dot


def hessian_cost(rows: int, P: Objective) -> int:
    """Return roughly how many steps take as long as one H, if the loss curves at so many rows.

    Products of matrices do some 14 times as much arithmetic in a second as a step does.

    >>> from reference.losses import Square
    >>> hessian_cost(1000, Objective(np.ones((1000, 100)), np.ones(1000), Square(), 1.0))
    10
    """
    side = min(rows, P.d)
    return 1 + round(float(side * (rows * P.d + 3 * side**2) / (14 * len(P.y) * max(P.d, 1))))


class Curvature:
    """What a solver knows of H⁻¹: its value at some earlier step, and what it has seen since.

    An H serves until the steps taken with it have cost as much as a new one. If it is
    costly, its diagonal stands in at first, so an easy problem never pays for it.
    With ``reuse=False`` every step gets a new H, which is Newton's method itself.
    """

    def __init__(self, P: Objective, reuse: bool) -> None:
        self.reuse, self.age = reuse, 0
        self.lifetime = hessian_cost(len(P.y), P) if reuse else 1
        self.inverse: Callable[[Floats], Floats] | None = None
        self.rough = self.lifetime > CHEAP
        self.pairs: deque[tuple[Floats, Floats, float]] = deque(maxlen=10)

    def update(self, P: Objective, f: Floats) -> None:
        """Measure H at the scores ``f``, if it is due."""
        if self.reuse and self.inverse is not None and self.age < self.lifetime:
            return
        curvature = np.maximum(P.loss.second_derivative(P.y, f), 0)
        if self.rough and self.inverse is None:
            spread = np.einsum("ij,ij->i", P.columns, P.columns) / len(f)
            diagonal = spread * (P.share @ curvature) + 2 * P.lam
            self.inverse = lambda g: g / diagonal
        else:
            self.inverse, self.rough = inverse_hessian(P, curvature), False
            if self.reuse:
                self.lifetime = hessian_cost(int(np.count_nonzero(curvature)), P)
        self.age = 0
        self.pairs.clear()

    def observe(self, step: Floats, change: Floats, t: float) -> None:
        """Note that this step changed the gradient by this much, so H · step ≈ change."""
        self.age += 1
        if t < 0.5 and not self.rough:  # it had to be cut short, so H is ageing fast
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
        x = self.inverse(g)
        if self.rough and self.pairs:  # a diagonal is a guess, so take its size from the last step
            _, change, bend = self.pairs[-1]
            x *= bend / (change @ self.inverse(change))
        for (step, change, bend), amount in zip(self.pairs, reversed(amounts), strict=True):
            x = x + (amount - change @ x / bend) * step
        return x
