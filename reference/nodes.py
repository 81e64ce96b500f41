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
WALKERS = 2**13  # points walk down in groups whose arrays fit in the processor's cache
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
        """Return the leaf that each row of a finite table reaches."""
        blocks = np.split(X, range(WALKERS, len(X), WALKERS))
        return np.concatenate([self.descend(block, np.zeros(1, np.intp))[0] for block in blocks])

    def descend(self, X: Floats, starts: Indices) -> Indices:
        """Walk every row down from every node in ``starts``; return leaves, starts by rows."""
        values = X.ravel()
        node = starts.repeat(len(X))
        row_start = np.tile(np.arange(0, X.size, X.shape[1]), len(starts))
        reached, walking = np.empty_like(node), np.arange(len(node))
        feature = self.feature.take(node)
        while len(walking):
            for _ in range(STRIDE):
                goes_right = values.take(row_start + feature) >= self.threshold.take(node)
                node = self.left.take(node) + goes_right
                feature = self.feature.take(node)
            on = (feature != LEAF).nonzero()[0]
            reached[walking] = node
            node, feature, row_start, walking = node[on], feature[on], row_start[on], walking[on]
        return reached.reshape(len(starts), len(X))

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
