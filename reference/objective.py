r"""What do all the learners of the paper minimise, and how do we know that we are there?

Source: Menon et al., line 3 of Algorithm 1 and line 4 of Algorithm 2.

.. math:: P(w, b) = \sum_i s_i \, \ell(y_i, w \cdot x_i + b) + \lambda \|w\|^2

Notation: row i has the ``share`` sᵢ, which is 1/n times its class weight. ``theta`` is w with
the intercept on the end, and ``f`` holds the n scores that it gives. A ``slope`` is one number
per row that stands for ∂ℓ/∂f; the slopes are the variables of the dual problem.

The paper has no intercept. We add one and leave it unpenalised: shrinking it would pull η̂
towards 1/2, far above a small p̂, and the plug-in rule would call every row positive.

Read next: :mod:`reference.line_search`.
"""

from __future__ import annotations

import copy
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .inputs import Floats
from .loss import Loss
from .weighting import Weighted

TOLERANCE = 1e-10  # solvers aim for a gap of this share of the objective
ACCEPTED_GAP = 1e-7  # where rounding stops them sooner, this much still counts as the optimum
RESOLUTION = 1e-15  # a relative change in P that is too small to measure
BLOCK = 2**17  # cells worked on at once: few enough to stay in the processor's cache


class Point(NamedTuple):
    """A θ with its scores and its value of P, so that neither is computed twice."""

    theta: Floats
    f: Floats
    value: float


class Objective:
    """Regularised empirical risk on the rows ``X`` with labels ``y`` = ±1.

    >>> from reference.losses import Square
    >>> P = Objective(np.array([[-1.0], [1.0]]), np.array([-1.0, 1.0]), Square(), lam=1.0)
    >>> theta, f, value = P.point(np.array([0.5, 0.0]))
    >>> value, P.gradient(theta, P.slopes(f)), P.dual_value(P.slopes(f))
    (0.5, array([0., 0.]), 0.5)
    """

    def __init__(
        self,
        X: Floats,
        y: Floats,
        loss: Loss,
        lam: float,
        fit_intercept: bool = True,
        share: Floats | None = None,
    ) -> None:
        n, self.d = X.shape
        self.share = np.full(n, 1 / n) if share is None else share
        while isinstance(loss, Weighted):  # look the class weights up once, not at every step
            self.share, loss = self.share * loss.weight(y), loss.base
        self.y, self.loss, self.lam, self.fit_intercept = y, loss, lam, fit_intercept

        # The intercept absorbs any shift of the features, so centring them changes no score.
        # It does keep a column of timestamps from looking just like the column of ones.
        self.centre = self.share @ X / self.share.sum() if fit_intercept else np.zeros(self.d)
        # NumPy is quick along long runs of memory, so short rows are stored column by column.
        self.columns = np.empty((self.d + fit_intercept, n), order="C" if self.d < 48 else "F")
        self.columns[self.d :] = 1
        np.subtract(X.T, self.centre[:, None], out=self.columns[: self.d])
        self.penalised = np.arange(len(self.columns)) < self.d
        self.ridge: Floats = 2.0 * lam * self.penalised  # the penalty's curvature along each axis

    def at(self, lam: float) -> Objective:
        """Return the same problem with another λ, sharing the data."""
        other = copy.copy(self)
        other.lam, other.ridge = lam, 2.0 * lam * self.penalised
        return other

    def scores(self, theta: Floats) -> Floats:
        """Return fᵢ = w · xᵢ + b for every row."""
        return theta @ self.columns

    def slopes(self, f: Floats) -> Floats:
        """Return ℓ′(yᵢ, fᵢ) for every row."""
        return self.loss.derivative(self.y, f)

    def point(self, theta: Floats, f: Floats | None = None) -> Point:
        """Evaluate P at θ. The scores are the costly part, so pass them if you have them."""
        w, f = theta[: self.d], self.scores(theta) if f is None else f
        return Point(theta, f, float(self.share @ self.loss.value(self.y, f) + self.lam * (w @ w)))

    def point_of(self, w: Floats, b: float) -> Point:
        """Evaluate P at these weights and, if the problem has one, this intercept."""
        return self.point(np.append(w, b) if self.fit_intercept else w)

    def gradient(self, theta: Floats, slopes: Floats) -> Floats:
        """Return ∇P = Σ sᵢ ℓ′ᵢ xᵢ + 2λw, by the chain rule."""
        return self.columns @ (self.share * slopes) + self.ridge * theta

    def hessian(self, curvature: Floats) -> Floats:
        """Return ∇²P = Σ sᵢ ℓ″ᵢ xᵢ xᵢᵀ + 2λI, given ℓ″ᵢ ≥ 0 for every row."""
        columns, root = self.columns, np.sqrt(self.share * curvature)
        if np.count_nonzero(curves := curvature > 0) < len(root) / 3:  # flat rows add nothing
            columns, root = columns[:, curves], root[curves]
        H = np.diag(self.ridge)
        rows = max(BLOCK // len(H), 4 * len(H))
        for first in range(0, len(root), rows):
            B = columns[:, first : first + rows] * root[first : first + rows]
            H += B @ B.T  # NumPy sees that this is symmetric, and does half the work
        # Beside huge collinear features 2λ is lost in rounding, and H would be singular.
        flat = H.diagonal() < 1e-40 * self.lam  # so would it along b, if no row curves
        H.flat[:: len(H) + 1] = H.diagonal() * (1 + 1e-14) + 1e-14 * self.lam * flat
        return H

    def feasible(self, slopes: Floats) -> Floats:
        """Shrink the slopes that pull harder on the intercept, until Σ sᵢ uᵢ = 0.

        A free intercept makes this a constraint of the dual. Without it D is no lower bound.
        """
        if not self.fit_intercept:
            return slopes
        up, down = np.maximum(slopes, 0), np.minimum(slopes, 0)
        pull_up, pull_down = float(self.share @ up), -float(self.share @ down)
        if pull_up > pull_down:
            return up * (pull_down / pull_up) + down
        return up + down * (pull_up / pull_down) if pull_down else slopes

    def dual_value(self, slopes: Floats) -> float | None:
        r"""Return a number that P cannot go below, given any feasible slopes u.

        .. math::

            D(u) = -\sum_i s_i \ell^*(y_i, u_i)
            - \frac{1}{4 \lambda} \Big\| \sum_i s_i u_i x_i \Big\|^2

        Each loss lies above its tangent, ℓ(f) ≥ uf - ℓ*(u). Put the tangents into P and
        minimise over w, and this is what remains. At the optimum, P = D.
        """
        conjugate = self.loss.conjugate(self.y, slopes)
        if conjugate is None:
            return None
        pull = self.columns[: self.d] @ (self.share * slopes)
        return float(-self.share @ conjugate - pull @ pull / (4 * self.lam))

    def best_constant(self) -> Point:
        """Return the best point that has w = 0: the loss's best score at the weighted prior."""
        prior = self.share @ (self.y > 0) / self.share.sum()
        b = float(self.loss.minimiser(prior)) if self.fit_intercept else 0.0
        return self.point(np.where(self.penalised, 0.0, b), np.full(len(self.y), b))

    def distance_left(self, here: Point, g: Floats) -> float:
        r"""Estimate how far P is above its minimum, from the gradient g alone.

        .. math:: P - \min P \approx \frac{\|g_w\|^2}{4 \lambda} + \frac{g_b^2}{P}

        The penalty makes P curve upwards by at least 2λ along w, so a slope cannot last long.
        Once the intercept is right, that first term is the duality gap. Along b only the loss
        curves, by an amount near its own size.
        """
        g_w, g_b = g[: self.d], g[self.d :]
        return float(g_w @ g_w / (4 * self.lam) + g_b @ g_b / (abs(here.value) + RESOLUTION))


@dataclass(frozen=True)
class Solution:
    """Where a solver stopped, the slopes that are its evidence, and P at every step.

    >>> from reference.losses import Square
    >>> P = Objective(np.array([[-1.0], [1.0]]), np.array([-1.0, 1.0]), Square(), lam=1.0)
    >>> early = P.point(np.array([0.25, 0.0]))  # P is 0.625 here, and 0.5 at best
    >>> Solution(P, early, P.slopes(early.f), history=[]).gap
    0.25
    """

    P: Objective
    end: Point
    slopes: Floats
    history: list[float]

    @property
    def w(self) -> Floats:
        """The weights."""
        return self.end.theta[: self.P.d]

    @property
    def b(self) -> float:
        """The intercept, for the features as they were before centring."""
        return float(self.end.theta[-1] - self.w @ self.P.centre) if self.P.fit_intercept else 0.0

    @cached_property
    def proof(self) -> Floats:
        """The slopes, made feasible for the dual."""
        return self.P.feasible(self.slopes)

    @cached_property
    def gap(self) -> float | None:
        """P - D, which is at least the distance to the optimum; None without a conjugate."""
        dual = self.P.dual_value(self.proof)
        return None if dual is None else max(self.end.value - dual, 0.0)

    @property
    def excess(self) -> float:
        """The gap or, failing that, the gradient's estimate of it."""
        if self.gap is not None:
            return self.gap
        return self.P.distance_left(self.end, self.P.gradient(self.end.theta, self.slopes))
