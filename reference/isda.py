"""What might the slides' "ISDA" be? A reconstruction, which supports no verdict on them.

Source: the slides only give the name. We take it for improved subclass discriminant
analysis (Jing, Wu, Dong and Xu, 2017). Balanced subclasses are confirmed by their abstract;
the steps follow one third party's version, and were not checked against the paper.

Notation: both classes are cut into subclasses of about one size. Subclass i has mean m_i
and a share p_i of the rows. S_b is the scatter between subclasses of opposite classes, and
S_x that of all rows about the midpoint of the two class means.

Read next: :mod:`reference.datasets`, for real data to try them all on.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .forest import RandomForest
from .inputs import Floats, Seed, check_count, rare_count
from .scaling import Scaling
from .tree import Voter

NEGLIGIBLE = 1e-10  # an eigenvalue this small beside the largest is zero but for rounding


def subclasses(X: Floats, size: float) -> tuple[Floats, Floats]:
    """Order a class from one end to the other, cut it up, and return the parts' means and sizes.

    The ends are the row farthest from the mean and the row farthest from that. They stand
    in for the farthest pair, which would take n² distances to find.

    >>> subclasses(np.array([[0.0], [9.0], [1.0], [5.0]]), size=2)
    (array([[0.5],
           [7. ]]), array([2., 2.]))
    """
    one_end = X[((X - X.mean(axis=0)) ** 2).sum(axis=1).argmax()]
    other_end = X[((X - one_end) ** 2).sum(axis=1).argmax()]
    ordered = X[np.argsort(X @ (one_end - other_end), kind="stable")]
    parts = int(np.clip(round(len(X) / size), 1, len(X)))
    edges = np.arange(parts + 1) * len(X) // parts
    sizes = np.diff(edges).astype(float)
    return np.add.reduceat(ordered, edges[:-1]) / sizes[:, None], sizes


def between_scatter(m: Floats, p: Floats, m_other: Floats, p_other: Floats) -> Floats:
    r"""Return S_b, with the sum over pairs multiplied out.

    .. math:: S_b = \sum_i \sum_j p_i p'_j (m_i - m'_j)(m_i - m'_j)^T

    >>> between_scatter(np.array([[0.0]]), np.array([0.5]), np.array([[4.0]]), np.array([0.5]))
    array([[4.]])
    """
    cross = np.outer(p @ m, p_other @ m_other)
    own = p_other.sum() * (m.T * p) @ m + p.sum() * (m_other.T * p_other) @ m_other
    scatter: Floats = own - cross - cross.T
    return scatter


def discriminants(S_b: Floats, S_x: Floats) -> Floats:
    """Return the eigenvectors of S_x⁻¹ S_b with non-zero eigenvalue, as columns, best first.

    Whitening by S_x makes the problem symmetric, and leaves out directions that never vary.

    >>> np.abs(discriminants(np.diag([0.0, 1.0]), np.diag([1.0, 4.0])))
    array([[0. ],
           [0.5]])
    """
    variances, axes = _non_zero_eigen(S_x)
    whiten = axes / np.sqrt(variances)
    return whiten @ _non_zero_eigen(whiten.T @ S_b @ whiten)[1]


def _non_zero_eigen(S: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(S)
    kept = np.flatnonzero(values > NEGLIGIBLE * values.max(initial=0))[::-1]
    return values[kept], vectors[:, kept]


@dataclass(eq=False, repr=False)
class ISDA(Voter):
    """Project on the discriminants of balanced subclasses, and fit a random forest there.

    The rare class gets ``n_subclasses``. The original chooses that number by leaving one
    row out at a time; here it is a setting.

    >>> X, y = [[x, x % 3] for x in range(40)], [0] * 32 + [1] * 8
    >>> ISDA().fit(X, y).predict([[4, 1], [37, 1]]).tolist()
    [0, 1]
    """

    n_subclasses: int = 2
    n_estimators: int = 100
    threshold: float | str = "prior"
    random_state: Seed = 0

    def _learn(self, X: Floats, y: Floats) -> None:
        check_count("n_subclasses", self.n_subclasses)
        self._set_threshold(y)
        self.scaling_ = Scaling.of(X)  # or a column in small units would pass for rounding
        X = self.scaling_(X)
        self.midpoint_ = (X[y > 0].mean(axis=0) + X[y < 0].mean(axis=0)) / 2
        X = X - self.midpoint_
        basis = np.linalg.qr(X.T)[0] if X.shape[1] > len(X) else np.eye(X.shape[1])
        Z = X @ basis  # on wide data, only what the rows span
        size = rare_count(y) / self.n_subclasses
        (m, n), (m_other, n_other) = subclasses(Z[y == y[0]], size), subclasses(Z[y != y[0]], size)
        S_b = between_scatter(m, n / len(Z), m_other, n_other / len(Z))
        found = discriminants(S_b, Z.T @ Z / len(Z))
        # If no direction tells the subclasses apart, the forest gets one constant column.
        self.directions_ = basis @ found if found.size else np.zeros((len(basis), 1))
        self.forest_ = RandomForest(self.n_estimators, random_state=self.random_state)
        self.forest_.fit(X @ self.directions_, y)

    def _eta_hat(self, X: Floats) -> Floats:
        projected = (self.scaling_(X) - self.midpoint_) @ self.directions_
        return self.forest_.predict_proba(projected)[:, 1]
