"""What is a fitted tree, and how does a point find its leaf?

Source: Chakraborty, slide "Traversing the HDDT".

Notation: nodes are numbered from the root, 0, and a parent comes before its children.
``x[feature] < threshold`` goes left and ``x[feature] >= threshold`` goes right. Nothing
here recurses, so a tree may be as deep as it likes.

Read next: :mod:`reference.growing`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .inputs import Floats, Indices

LEAF = -1  # the feature of a node that asks no question
GROUP = 2**16  # rows that walk together: few enough to stay in the processor's cache
CROWD = 1500  # rows that repay a visit to their node
STRIDE = 4  # steps between two looks at who has arrived


@dataclass(frozen=True, eq=False)
class Tree:
    """Five arrays with one entry for each node. The right child is ``left + 1``.

    A leaf has threshold infinity and is its own left child, so a point that reaches it
    stays there. ``positives`` and ``negatives`` count the training rows in the node.

    >>> stump = Tree(
    ...     feature=np.array([0, LEAF, LEAF]), threshold=np.array([2.5, np.inf, np.inf]),
    ...     left=np.array([1, 1, 2]), positives=np.array([4, 1, 3]), negatives=np.array([4, 3, 1]),
    ... )
    >>> stump.mean[stump.leaf_of(np.array([[2.0], [2.5]]))]
    array([0.25, 0.75])
    """

    feature: Indices
    threshold: Floats
    left: Indices
    positives: Indices
    negatives: Indices

    @property
    def leaves(self) -> Indices:
        """The numbers of the k leaves."""
        return np.flatnonzero(self.feature == LEAF)

    @property
    def splits(self) -> Indices:
        """The numbers of the k - 1 nodes that ask a question."""
        return np.flatnonzero(self.feature != LEAF)

    @property
    def mean(self) -> Floats:
        """Each node's share of positives. At a leaf this is the slides' estimate t_n."""
        return self.positives / (self.positives + self.negatives)

    def leaf_of(self, X: Floats) -> Indices:
        """Return the leaf that each row of a finite table reaches.

        A node with a crowd of rows parts them by one comparison. Lower down there are
        too many nodes to visit one by one, so their rows finish the walk in groups.
        """
        X, reached = np.ascontiguousarray(X), np.empty(len(X), np.intp)
        waiting, walkers = [(0, np.arange(len(X)))], [np.empty(0, np.intp)]
        while waiting:
            node, rows = waiting.pop()
            if self.feature[node] == LEAF:
                reached[rows] = node
            elif len(rows) < CROWD:
                reached[rows] = node
                walkers.append(rows)
            else:
                goes_right = X[:, self.feature[node]][rows] >= self.threshold[node]
                waiting.append((self.left[node], rows.compress(~goes_right)))
                waiting.append((self.left[node] + 1, rows.compress(goes_right)))
        everyone = np.concatenate(walkers)
        for start in range(0, len(everyone), GROUP):
            rows = everyone[start : start + GROUP]
            reached[rows] = self.descend(X, rows, reached[rows])
        return reached

    def descend(self, X: Floats, rows: Indices, node: Indices) -> Indices:
        """Return the leaf that each of these rows reaches from its own node, all in step."""
        values, row_start = X.ravel(), rows * X.shape[1]
        reached, walking = np.empty_like(node), np.arange(len(node))
        while len(walking):
            for _ in range(STRIDE):  # "wrap" is the quickest mode of take
                place = self.feature.take(node, mode="wrap")
                place += row_start
                right = values.take(place, mode="wrap") >= self.threshold.take(node, mode="wrap")
                node = self.left.take(node, mode="wrap")
                node += right
            on = (self.feature.take(node) != LEAF).nonzero()[0]
            if len(on) < 0.7 * len(node):  # enough have arrived to repay leaving them out
                reached[walking] = node
                node, row_start, walking = node.take(on), row_start.take(on), walking.take(on)
        return reached

    def walk(self) -> Iterator[tuple[int, int]]:
        """Yield each node and its depth: a node, then all on its left, then all on its right."""
        waiting = [(0, 0)]
        while waiting:
            node, depth = waiting.pop()
            yield node, depth
            if self.feature[node] != LEAF:
                left = int(self.left[node])
                waiting += [(left + 1, depth + 1), (left, depth + 1)]

    def keep(self, nodes: Indices) -> Tree:
        """Return the tree of these nodes, given in order. One that loses its children is a leaf."""
        left = np.searchsorted(nodes, self.left[nodes])
        splits = nodes.take(left, mode="clip") == self.left[nodes]
        return Tree(
            np.where(splits, self.feature[nodes], LEAF),
            np.where(splits, self.threshold[nodes], np.inf),
            np.where(splits, left, np.arange(len(nodes))),
            self.positives[nodes],
            self.negatives[nodes],
        )


def side_by_side(trees: Sequence[Tree]) -> tuple[Tree, Indices]:
    """Put many trees in one set of arrays, so that all can be walked at once; give the roots.

    >>> leaf = Tree(*np.array([[LEAF], [0], [0], [1], [3]]))
    >>> both, roots = side_by_side([leaf, leaf])
    >>> both.left.tolist(), roots.tolist()
    ([0, 1], [0, 1])
    """
    sizes = [len(tree.left) for tree in trees]
    roots = np.cumsum(sizes) - sizes
    joined = {name: np.concatenate([vars(tree)[name] for tree in trees]) for name in vars(trees[0])}
    joined["left"] += roots.repeat(sizes)
    return Tree(**joined), roots
