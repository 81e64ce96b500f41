"""How can a linear method draw a curved boundary?

Source: Menon et al., line 2 of Algorithms 1 and 2: a positive definite kernel K.

Notation: a kernel takes two tables, A and B, and returns K(a, b) for every pair of their
rows. On the training rows that is the Gram matrix. If it equals LLᵀ, then row i of L is a
feature vector for example i, and a linear fit to those features is the kernel fit.

Read next: :mod:`reference.spaces`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from .inputs import Floats, Indices, as_floats, check_between, check_choice, check_count

Kernel = Callable[[Floats, Floats], Floats]

EXHAUSTED = 1e-14  # this share of K(x, x) left unexplained is rounding
NEGATIVE = 1e-7  # a negative share beyond this is not
NOT_A_KERNEL = (
    "the kernel is not symmetric and positive semi-definite on these rows, so it defines no "
    "norm to penalise; use one that is, such as kernel='rbf', and compute it in float64"
)


def polynomial_kernel(
    A: Floats, B: Floats, gamma: float = 1.0, degree: int = 3, coef0: float = 1.0
) -> Floats:
    r"""Return the kernel whose features are all products of up to ``degree`` inputs.

    .. math:: K(a, b) = (\gamma \, a \cdot b + c_0)^{\mathrm{degree}}

    >>> polynomial_kernel(np.array([[1.0, 2.0]]), np.array([[3.0, 0.5]]), degree=2)
    array([[25.]])
    """
    K = (gamma * A) @ B.T + coef0
    return reduce(np.multiply, [K] * degree)  # many times as fast as K ** degree


def rbf_kernel(A: Floats, B: Floats, gamma: float = 1.0) -> Floats:
    r"""Return the Gaussian kernel, which can approximate any continuous score.

    .. math:: K(a, b) = \exp(-\gamma \|a - b\|^2)

    That is the richness which Theorems 5 and 6 ask of K.

    >>> rbf_kernel(np.array([[0.0], [1.0]]), np.array([[0.0]]), gamma=np.log(2))
    array([[1. ],
           [0.5]])
    """
    origin = B.mean(axis=0)  # far from the origin, expanding the square would cancel its digits
    A, B = A - origin, B - origin
    K = A @ (2 * gamma * B).T
    K -= gamma * np.einsum("ij,ij->i", A, A)[:, None]
    K -= gamma * np.einsum("ij,ij->i", B, B)
    return np.asarray(np.exp(np.minimum(K, 0, out=K), out=K))


def as_kernel(
    kernel: str | Kernel, X: Floats, gamma: float | None, degree: int, coef0: float
) -> Kernel:
    """Return the kernel that these settings name. By default γ is 1 / (total variance of X).

    >>> X = np.array([[0.0], [4.0]])
    >>> as_kernel("rbf", X, gamma=None, degree=3, coef0=1.0).keywords
    {'gamma': 0.25}
    """
    if callable(kernel):
        return kernel
    check_choice("kernel, unless it is a function,", kernel, ["linear", "polynomial", "rbf"])
    if gamma is None:
        gamma = 1 / (float(X.var(axis=0).sum()) or 1.0)
    check_between("gamma", gamma)
    if kernel == "rbf":
        return partial(rbf_kernel, gamma=gamma)
    check_count("degree", degree)
    check_between("coef0", coef0, -np.inf)
    return partial(polynomial_kernel, gamma=gamma, degree=degree, coef0=coef0)


def gram(kernel: Kernel, A: Floats, B: Floats) -> Floats:
    """Call a kernel, which may be a user's, and check what comes back.

    >>> gram(lambda A, B: A @ B.T, np.eye(2), np.ones((1, 2))).shape
    (2, 1)
    """
    K = as_floats(kernel(A, B), "the kernel's result")
    if K.shape != (len(A), len(B)):
        raise ValueError(
            f"kernel(A, B) must return one value for each pair of rows, shape "
            f"{(len(A), len(B))}, but returned shape {K.shape}"
        )
    if not np.isfinite(K).all():
        raise ValueError("the kernel returned NaN or infinity; standardise X, as Prepared does")
    return K


def _check_definite(kernel: Kernel, X: Floats) -> None:
    """Look for a negative eigenvalue among a hundred rows or so.

    Factoring finds most of them itself, but not where it stops early on a zero diagonal.
    """
    rows = X[:: 1 + len(X) // 150]
    K = gram(kernel, rows, rows)
    allowed = NEGATIVE * np.abs(K).max()
    if np.abs(K - K.T).max() > allowed or np.linalg.eigvalsh(K)[0] < -allowed:
        raise ValueError(NOT_A_KERNEL)


def pivoted_cholesky(kernel: Kernel, X: Floats, max_rank: int) -> tuple[Floats, Indices, float]:
    r"""Factor the Gram matrix, a few columns at a time, without ever holding it.

    .. math:: L_{\cdot j} = \frac{K(X, x_p) - L L_p^T}{\sqrt{K(x_p, x_p) - \|L_p\|^2}}

    This is Gram-Schmidt in the kernel's feature space, where the next pivot p is among the
    rows that are least well explained so far. Return L, the pivots, and the largest share of any
    K(x, x) that is still unexplained, which is 0 unless ``max_rank`` cut the work short.

    >>> X = np.arange(6.0)[:, None]
    >>> L, pivots, missed = pivoted_cholesky(partial(polynomial_kernel, degree=2), X, 6)
    >>> L.shape, missed  # three features suffice: 1, x and x²
    ((6, 3), 0.0)
    """
    _check_definite(kernel, X)
    blocks = np.array_split(X, 1 + len(X) // 100)
    diagonal = np.concatenate([gram(kernel, rows, rows).diagonal() for rows in blocks])
    unexplained, size = diagonal.copy(), np.maximum(np.abs(diagonal), np.finfo(float).tiny)
    columns, pivots, batch = np.empty((max_rank, len(X))), list[int](), 8
    while (done := len(pivots)) < max_rank and (live := unexplained > EXHAUSTED * size).any():
        # Fetch the likeliest pivots together: one product of matrices beats many by vectors.
        likely = np.argsort(-unexplained * live)[: min(batch, np.count_nonzero(live))]
        rest = gram(kernel, X[likely], X) - columns[:done, likely].T @ columns[:done]
        for j in range(done, min(done + len(likely), max_rank)):
            p = likely[k := np.argmax(unexplained[likely])]
            if unexplained[p] <= max(EXHAUSTED * size[p], (unexplained * live).max() / 4):
                break
            columns[j] = (rest[k] - columns[done:j, p] @ columns[done:j]) / np.sqrt(unexplained[p])
            unexplained -= columns[j] ** 2
            unexplained[p] = 0
            pivots.append(p)
        batch = min(2 * (len(pivots) - done) + 4, 128)
    if (unexplained < -NEGATIVE * size).any():
        raise ValueError(NOT_A_KERNEL)
    missed = float((unexplained / size).max())
    return columns[: len(pivots)].T, np.array(pivots, np.intp), missed * (missed > EXHAUSTED)
