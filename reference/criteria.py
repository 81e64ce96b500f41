"""How good is a split, and does the answer depend on how rare a class is?

Source: Chakraborty, slides "Effect of Class Imbalance on Distance Measures" (Eq. 0.1) and
"Hellinger Distance" (Eq. 0.5). The slides name Gini and misclassification impurity without
a formula; the usual ones are used.

Notation: ``positives`` and ``negatives`` count rows, n₊ and n₋, and q = n₊ / (n₊ + n₋).
For a split they have one entry for each branch, along the first axis. The slides call the
majority positive; nothing here but confidence changes if the classes swap.

Read next: :mod:`reference.splits`.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, as_floats, check_choice

Cost = Callable[[Floats, Floats], Floats]
AREA_TOLERANCE = 1e-3  # how far from 1 a density on a grid may integrate


def confidence(positives: ArrayLike, negatives: ArrayLike) -> Floats:
    """Return q = a / (a + c), the confidence of the rule "this branch is positive".

    A branch that holds 90% of the positives and 10% of the negatives looks convincing or
    hopeless, according to how many negatives there are:

    >>> confidence([9, 9], [1, 91])
    array([0.9 , 0.09])
    """
    return _per_row(lambda positives, _: positives, positives, negatives)


def entropy(positives: ArrayLike, negatives: ArrayLike) -> Floats:
    """Return -q log₂ q - (1 - q) log₂ (1 - q), in bits, with 0 log 0 = 0.

    >>> entropy([0, 1, 2], [4, 3, 2]).round(4)
    array([0.    , 0.8113, 1.    ])
    """
    return _per_row(_entropy_cost, positives, negatives)


def gini(positives: ArrayLike, negatives: ArrayLike) -> Floats:
    """Return 2q(1 - q), the chance that two rows drawn from the node differ in class.

    >>> gini([0, 1, 2], [4, 3, 2])
    array([0.   , 0.375, 0.5  ])
    """
    return _per_row(_gini_cost, positives, negatives)


def misclassification(positives: ArrayLike, negatives: ArrayLike) -> Floats:
    """Return min(q, 1 - q), the error rate of the node's majority vote.

    >>> misclassification([0, 1, 2], [4, 3, 2])
    array([0.  , 0.25, 0.5 ])
    """
    return _per_row(np.minimum, positives, negatives)


def information_gain(positives: ArrayLike, negatives: ArrayLike) -> Floats:
    """Return the entropy that a split removes: Eq. (0.1).

    The same split of each class is worth less when one class is rarer:

    >>> print(information_gain([9, 1], [2, 8]).round(4))
    0.3973
    >>> print(information_gain([9, 1], [200, 800]).round(4))
    0.0162
    """
    return impurity_gain(positives, negatives, "entropy")


def impurity_gain(positives: ArrayLike, negatives: ArrayLike, criterion: str) -> Floats:
    r"""Return Eq. (0.1) with any impurity I of ``COSTS`` in the place of entropy.

    .. math:: I(t) - \sum_i \frac{n_i}{n} I(i)

    Misclassification sees no gain while the same class wins every branch:

    >>> print(impurity_gain([9, 1], [200, 800], "misclassification"))
    0.0
    """
    check_choice("criterion", criterion, COSTS)
    plus, minus = _as_split(positives, negatives)
    cost, n_plus, n_minus = COSTS[criterion], plus.sum(axis=0), minus.sum(axis=0)
    branches = _per_row(cost, plus, minus) * (plus + minus)
    gain: Floats = (cost(n_plus, n_minus) - branches.sum(axis=0)) / (n_plus + n_minus)
    return np.maximum(gain, 0)  # an impurity is concave, so less than 0 is rounding


def hellinger_distance(positives: ArrayLike, negatives: ArrayLike) -> Floats:
    r"""Return how differently the two classes spread over the branches: Eq. (0.5).

    .. math:: d_H = \sqrt{\sum_j \left(\sqrt{P_j} - \sqrt{Q_j}\right)^2}

    P and Q are the counts as shares of their own class. The class sizes cancel, so a
    hundred times as many negatives changes nothing:

    >>> print(hellinger_distance([9, 1], [2, 8]).round(4))
    0.7654
    >>> print(hellinger_distance([9, 1], [200, 800]).round(4))
    0.7654
    """
    plus, minus = _as_split(positives, negatives)
    P = plus / plus.sum(axis=0)  # |X_{+j}| / |X_+|
    Q = minus / minus.sum(axis=0)  # |X_{-j}| / |X_-|
    # The slide's other form, √(2 - 2 Σ √(PQ)), rounds to NaN for some P = Q.
    squared = np.sum((np.sqrt(P) - np.sqrt(Q)) ** 2, axis=0)
    distance: Floats = np.sqrt(np.minimum(squared, 2))
    return distance


def hellinger_between_densities(p: ArrayLike, q: ArrayLike, grid: ArrayLike) -> float:
    r"""Return the distance between two densities, given by their values on a rising grid.

    .. math:: d_H = \sqrt{\int \left(\sqrt p - \sqrt q\right)^2}

    The trapezoid rule gives each grid point a width, which turns the integral into
    Eq. (0.5). For unit Gaussians whose means are 2 apart, d_H² = 2 - 2 exp(-1/2):

    >>> x = np.linspace(-9, 9, 200)
    >>> p, q = np.exp(-0.5 * np.array([x - 1, x + 1]) ** 2) / np.sqrt(2 * np.pi)
    >>> round(hellinger_between_densities(p, q, x), 6)
    0.887096
    """
    x, densities = as_floats(grid, "grid"), (as_floats(p, "p"), as_floats(q, "q"))
    if x.ndim != 1 or any(f.shape != x.shape for f in densities) or not (np.diff(x) > 0).all():
        raise ValueError("grid must be a rising list of points, with one p and one q for each")
    width = (np.diff(x, prepend=x[:1]) + np.diff(x, append=x[-1:])) / 2
    P, Q = (f * width for f in densities)
    if not max(abs(P.sum() - 1), abs(Q.sum() - 1)) <= AREA_TOLERANCE:
        raise ValueError(
            f"p and q integrate to {P.sum():.4g} and {Q.sum():.4g} on this grid, not to 1; "
            "pass densities, on a grid that is wide and fine enough"
        )
    return float(hellinger_distance(P, Q))


# A node's cost is its impurity times its number of rows. By Eq. (0.2), the best split is the
# one whose branches cost least in all. The grower calls these, on counts that need no check.


def _hellinger_cost(positives: Floats, negatives: Floats) -> Floats:
    """Return √(n₊n₋). Multiplying out Eq. (0.5), d_H² = 2 - 2 (branches' cost) / (node's cost).

    So the cheapest split has the largest Hellinger distance, and the criterion is an
    impurity like the others: √(q(1 - q)).
    """
    return np.sqrt(positives * negatives)


def _gini_cost(positives: Floats, negatives: Floats) -> Floats:
    return 2 * positives * negatives / (positives + negatives)


def _entropy_cost(positives: Floats, negatives: Floats) -> Floats:
    """Return n₊ log₂(n / n₊) + n₋ log₂(n / n₋), in a form that is exact to the last digits."""
    odds = (positives + 1e-100) / (negatives + 1e-100)  # finite, so that 0 log 0 comes out as 0
    nats: Floats = positives * np.log1p(1 / odds) + negatives * np.log1p(odds)
    return np.where(positives * negatives > 0, nats / float(np.log(2)), 0)


COSTS: dict[str, Cost] = {
    "hellinger": _hellinger_cost,
    "gini": _gini_cost,
    "entropy": _entropy_cost,
    "misclassification": np.minimum,
}


def _per_row(cost: Cost, positives: ArrayLike, negatives: ArrayLike) -> Floats:
    """Divide a cost by the number of rows, with the slides' convention that 0/0 = 0."""
    plus, minus = _as_counts(positives, negatives)
    empty = plus + minus == 0
    share: Floats = cost(plus, minus + empty) / (plus + minus + empty)
    return share


def _as_counts(positives: ArrayLike, negatives: ArrayLike) -> tuple[Floats, Floats]:
    plus, minus = as_floats(positives, "positives"), as_floats(negatives, "negatives")
    if plus.shape != minus.shape:
        raise ValueError(
            f"positives has shape {plus.shape} and negatives {minus.shape}; "
            "pass one count of each class for every branch"
        )
    if not (np.isfinite(plus + minus) & (plus >= 0) & (minus >= 0)).all():
        raise ValueError("positives and negatives are counts; pass finite numbers from 0 up")
    return plus, minus


def _as_split(positives: ArrayLike, negatives: ArrayLike) -> tuple[Floats, Floats]:
    plus, minus = _as_counts(positives, negatives)
    if plus.ndim == 0 or not (plus.any(axis=0) & minus.any(axis=0)).all():
        raise ValueError("a split needs rows of both classes; pass a count for each branch")
    return plus, minus
