"""How can a solver that knows only w · x search a whole space of functions?

Source: Menon et al., line 3 of Algorithm 1: the argmin over the space F_K.

The representer theorem says that the best f is a sum Σ αᵢ K(xᵢ, ·) over the training rows.
Anything at right angles to those n functions changes no training score, and only adds to ‖f‖².
So n coordinates are always enough.

Notation: a space gives the solver ``features``, the coordinates of the training rows in an
orthonormal basis, so that ‖f‖ = ‖w‖. Afterwards ``function(w)`` turns the answer into f.

Read next: :mod:`reference.criteria`, where the slides begin.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .inputs import Floats, check_count
from .kernels import Kernel, gram, pivoted_cholesky
from .objective import BLOCK

MAX_CELLS = 50_000_000  # of the factor L: 400 MB, and a fit holds about six arrays of that size


@dataclass(frozen=True)
class LinearFunction:
    """f(x) = coef · x."""

    coef: Floats

    def __call__(self, X: Floats) -> Floats:
        return X @ self.coef


@dataclass(frozen=True)
class KernelFunction:
    """f(x) = Σ αⱼ K(centreⱼ, x)."""

    kernel: Kernel
    centres: Floats
    alpha: Floats

    def __call__(self, X: Floats) -> Floats:
        blocks = np.array_split(X, min(len(X), 1 + len(X) * len(self.centres) // (4 * BLOCK)))
        return np.concatenate([gram(self.kernel, A, self.centres) @ self.alpha for A in blocks])


class LinearSpace:
    """The functions w · x. With far more features than rows, just those that the rows span.

    >>> LinearSpace(np.ones((3, 1000))).features.shape
    (3, 3)
    """

    missed = 0.0

    def __init__(self, X: Floats) -> None:
        self.features, self.mirrors, self.strengths = X, X[:0], np.zeros(0)
        if X.shape[1] > 2 * len(X):
            # Xᵀ = QR, so X has the coordinates Rᵀ. Q comes as n reflections, and multiplying
            # them out would take longer than all the rest of the fit.
            packed, self.strengths = np.linalg.qr(X.T, mode="raw")
            self.features, self.mirrors = np.tril(packed[:, : len(X)]), packed

    def function(self, w: Floats) -> LinearFunction:
        """Return f for the weights w, or several at once for the columns of a matrix."""
        coef = np.zeros((self.mirrors.shape[1], *w.shape[1:]))
        coef[: len(w)] = w
        for i in reversed(range(len(self.mirrors))):
            v = np.append(1, self.mirrors[i, i + 1 :])
            coef[i:] -= np.multiply.outer(v, self.strengths[i] * (v @ coef[i:]))
        return LinearFunction(coef)


class KernelSpace:
    """The functions Σ αᵢ K(xᵢ, ·), or those on the ``max_rank`` rows that matter most.

    >>> from reference.kernels import rbf_kernel
    >>> X = np.array([[0.0], [1.0], [3.0]])
    >>> space, w = KernelSpace(X, rbf_kernel), np.array([1.0, -2.0, 0.5])
    >>> np.allclose(space.function(w)(X), space.features @ w)
    True
    """

    def __init__(self, X: Floats, kernel: Kernel, max_rank: int | None = None) -> None:
        n = len(X)
        if max_rank is not None:
            check_count("max_rank", max_rank)
        rank = min(n, max_rank or n)
        if n * rank > MAX_CELLS:
            raise ValueError(
                f"a kernel fit on {n:,} rows needs a {n:,} x {rank:,} factor, over the limit of "
                f"{MAX_CELLS:,} cells; pass max_rank={min(1000, MAX_CELLS // n)} for an "
                "approximate fit, or use fewer rows or kernel='linear'"
            )
        self.features, self.pivots, self.missed = pivoted_cholesky(kernel, X, rank)
        if not len(self.pivots):
            raise ValueError("the kernel is 0 on all of these rows, so there is nothing to fit")
        self.kernel, self.centres = kernel, X[self.pivots]

    def function(self, w: Floats) -> KernelFunction:
        """Return f for the weights w. K(X, centres) = L L[pivots]ᵀ, so L[pivots]ᵀ α = w."""
        alpha, columns = np.zeros_like(w), self.features.T
        for end in range(len(w), 0, -100):  # back-substitution, since L[pivots] is triangular
            start = max(end - 100, 0)
            rows = columns[start:end, self.pivots[start:]]
            left = w[start:end] - rows[:, end - start :] @ alpha[end:]
            alpha[start:end] = np.linalg.solve(np.triu(rows[:, : end - start]), left)
        return KernelFunction(self.kernel, self.centres, alpha)
