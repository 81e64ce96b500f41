"""Can a few bumps, placed by clustering, stand in for a kernel?

Source: the slides' table only names "RBFN". This follows the outline of Weka's RBFNetwork:
k-means centres for each class, normalised Gaussian units, and logistic regression on top.
That the slides mean this variant is a guess, and the centres' number and width are ours.

Notation: unit j has centre c_j. All share one width, the mean squared distance from a row
to the nearest centre of its class.

Read next: :mod:`reference.vcb_svm`.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .inputs import Floats, Seed, as_generator, check_between, check_count, check_moderate
from .losses import Logistic, sigmoid
from .objective import Objective
from .solvers import solve
from .tree import Voter

MOST_ROUNDS = 20  # of k-means; the centres need only cover the class, not be optimal


def closeness(X: Floats, centres: Floats) -> Floats:
    """Return ‖x‖² - ‖x - c‖², centres by rows. Comparing centres, ‖x‖² cancels.

    >>> closeness(np.array([[3.0]]), np.array([[1.0], [3.0]]))
    array([[5.],
           [9.]])
    """
    table: Floats = 2 * centres @ X.T
    table -= (centres**2).sum(axis=1)[:, None]
    return table


def k_means(X: Floats, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    """Return up to k centres, and the rows' total squared distance to their own centre.

    Lloyd's algorithm: give each row to its nearest centre, move each centre to the mean of
    its rows, and repeat. A centre that gets no rows is dropped.

    >>> centres, spread = k_means(np.array([[0.0], [2], [10], [12]]), 2, np.random.default_rng(0))
    >>> sorted(centres.ravel().tolist()), spread
    ([1.0, 11.0], 4.0)
    """
    centres = X[rng.choice(len(X), min(k, len(X)), replace=False)]
    table, owns = closeness(X, centres), np.empty(0, dtype=bool)
    for _ in range(MOST_ROUNDS):
        before, owns = owns, table == table.max(axis=0)  # a row that ties counts for both
        if np.array_equal(before, owns):
            break
        members = owns[owns.any(axis=1)].astype(float)
        centres = members @ X / members.sum(axis=1, keepdims=True)
        table = closeness(X, centres)
    return centres, float(np.vdot(X, X) - table.max(axis=0).sum())


def gaussian_units(X: Floats, centres: Floats, width: float) -> Floats:
    r"""Return each unit's share of the activity at each row.

    .. math:: \phi_j(x) = e^{-\|x - c_j\|^2 / w} \Big/ \sum_l e^{-\|x - c_l\|^2 / w}

    Far from every centre this would be 0/0, so the nearest one's exponent is taken out first.

    >>> gaussian_units(np.array([[1.0], [1000.0]]), np.array([[0.0], [2.0]]), width=1.0)
    array([[0.5, 0.5],
           [0. , 1. ]])
    """
    units = closeness(X, centres)
    units -= units.max(axis=0)
    np.exp(units / width, out=units)
    units /= units.sum(axis=0)
    return units.T


@dataclass(eq=False, repr=False)
class RBFNetwork(Voter):
    """A radial basis function network with ``n_centres`` for each class, voting at p̂.

    The output layer minimises ERM's objective, with the logistic loss and λ = ``lam``.

    >>> X, y = [[x] for x in range(-10, 11)], [0] * 9 + [1] * 3 + [0] * 9
    >>> RBFNetwork().fit(X, y).predict([[-7], [0], [7]]).tolist()
    [0, 1, 0]
    """

    n_centres: int = 10
    lam: float = 1e-5
    threshold: float | str = "prior"
    random_state: Seed = 0

    def _learn(self, X: Floats, y: Floats) -> None:
        check_count("n_centres", self.n_centres)
        check_between("lam", self.lam)
        check_moderate(X)
        self._set_threshold(y)
        rng, self.origin_ = as_generator(self.random_state), X.mean(axis=0)
        order = np.argsort(y != y[0], kind="stable")  # by class, whatever the labels' names
        X, y = X.take(order, axis=0), y[order]
        X -= self.origin_  # far from the origin, closeness would cancel its digits
        classes = np.split(X, [np.count_nonzero(y == y[0])])
        centres, spreads = zip(
            *(k_means(rows, self.n_centres, rng) for rows in classes), strict=True
        )
        self.centres_ = np.concatenate(centres)
        # If the centres sit on the rows themselves, a share of the whole variance is the width.
        self.width_ = max(sum(spreads), 1e-3 * float(np.vdot(X, X))) / len(X) or 1.0
        units = gaussian_units(X, self.centres_, self.width_)
        best = solve(Objective(units, y, Logistic(), self.lam))
        self.weights_, self.intercept_ = best.w, best.b

    def _eta_hat(self, X: Floats) -> Floats:
        check_moderate(X)
        units = gaussian_units(X - self.origin_, self.centres_, self.width_)
        return sigmoid(units @ self.weights_ + self.intercept_)
