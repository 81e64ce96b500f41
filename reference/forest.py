"""Do many rough trees beat one careful tree?

Source: the slides' tables list RF and HDRF without defining them. RF is taken to be
Breiman's random forest (2001), and HDRF the same with Hellinger cuts, as in the abstract of
Su, Ju, Liu and Yu (2015). Their other settings are not known.

Notation: each tree grows on a *bag* of n rows drawn with replacement, and each node tries
only a few features. The forest's estimate of η is the mean of its trees' estimates.

Read next: :mod:`reference.backprop`, where the networks begin.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from math import isqrt

import numpy as np

from .growing import grow_together
from .inputs import Floats, Indices, Seed, as_generator, check_count
from .nodes import Tree, side_by_side
from .splits import ranked
from .tree import Grown, warn_if_too_few

ROWS_AT_ONCE = 2**15  # small bags grow side by side, which shares the cost of each NumPy call
ROWS_TO_WALK, WALKERS = 2**10, 2**15  # rows, and rows times trees, that stay in the cache


def draw_features(rng: np.random.Generator, d: int, m: int, n_nodes: int) -> Indices:
    """Return m different features out of d for each node, as a column.

    The features are shuffled into a ring, and each node takes m in a row from a random
    start. So each node's set is uniform, at a cost that does not grow with nodes times d.

    >>> np.sort(draw_features(np.random.default_rng(0), 3, 3, n_nodes=2), axis=0).T.tolist()
    [[0, 1, 2], [0, 1, 2]]
    """
    starts = rng.integers(d, size=n_nodes)
    return rng.permutation(d).take(starts + np.arange(m)[:, None], mode="wrap")


@dataclass(eq=False, repr=False)
class _Size:
    """Inherited last, so that ``n_estimators`` is the first setting."""

    n_estimators: int = 100


@dataclass(eq=False, repr=False)
class HellingerForest(Grown, _Size):
    """A random forest of Hellinger trees (HDRF). :class:`~reference.tree.Grown` has the rest.

    Each node tries ``max_features`` features, by default ⌊√d⌋, and all of them if those
    allow no cut. A row drawn twice counts twice, towards ``cutoff`` too. After ``fit``,
    ``trees_`` lists the trees.

    >>> X, y = np.arange(40).reshape(-1, 1), [0] * 34 + [1] * 6
    >>> HellingerForest().fit(X, y).predict([[5], [38]]).tolist()
    [0, 1]
    """

    max_features: int | None = None
    random_state: Seed = 0

    def _learn(self, X: Floats, y: Floats) -> None:
        (n, d), growth, rng = X.shape, self._growth(), as_generator(self.random_state)
        m = isqrt(d) if self.max_features is None else self.max_features
        check_count("max_features", m)
        check_count("n_estimators", self.n_estimators)
        self._set_threshold(y)
        sample, draw = ranked(X, y), partial(draw_features, rng, d, min(m, d))
        self.trees_: list[Tree] = []
        while wanted := self.n_estimators - len(self.trees_):
            bags = rng.integers(n, size=(min(wanted, 1 + ROWS_AT_ONCE // n), n))
            self.trees_ += grow_together(sample, bags, growth, draw)
        self.nodes_, self.roots_ = side_by_side(self.trees_)
        self.means_ = self.nodes_.mean
        warn_if_too_few(n, self.cutoff)

    def _eta_hat(self, X: Floats) -> Floats:
        blocks = [X[start : start + ROWS_TO_WALK] for start in range(0, len(X), ROWS_TO_WALK)]
        return np.concatenate([self._total(block) for block in blocks]) / len(self.roots_)

    def _total(self, X: Floats) -> Floats:
        """Add up the trees' estimates, in their order, walking several trees at a time."""
        X, total, together = np.ascontiguousarray(X), np.zeros(len(X)), WALKERS // len(X)
        for first in range(0, len(self.roots_), together):
            roots = self.roots_[first : first + together]
            rows = np.tile(np.arange(len(X)), len(roots))
            leaves = self.nodes_.descend(X, rows, roots.repeat(len(X)))
            for estimate in self.means_[leaves].reshape(len(roots), len(X)):
                total += estimate
        return total


@dataclass(eq=False, repr=False)
class RandomForest(HellingerForest):
    """The same forest with a classical criterion (RF). It too votes at p̂ unless told.

    >>> RandomForest(50, criterion="entropy", threshold=0.5)
    RandomForest(n_estimators=50, threshold=0.5, criterion='entropy')
    """

    criterion: str = "gini"
