"""If a tree may have only k leaves, which cuts should it make?

Source: the slides' theorems fix the number of leaves, k_n, but Algorithm 2 has no way to
reach it. Here the tree grows best first: of all its leaves, it cuts the one that gains most.

Notation: a cut's *gain* is the node's cost less its children's, with the costs of
:mod:`reference.criteria`. For the Hellinger criterion that is the drop in √(n₊n₋).

:func:`best_first` is the rule. It picks from cuts that the grower has already found, and
:class:`Reach` only spares the grower those that could never be picked.

Read next: :mod:`reference.tree`.
"""

from __future__ import annotations

import heapq

import numpy as np

from .criteria import COSTS
from .inputs import Floats, Indices, Mask
from .nodes import LEAF, Tree


def gains(children: Floats, criterion: str) -> Floats:
    """Return the gain of each pair of columns of counts, rounded so that equal gains tie.

    >>> gains(np.array([[0.0, 4.0], [5.0, 4.0]]), "hellinger")  # √(4·9) - √(0·5) - √(4·4)
    array([2.])
    """
    cost = COSTS[criterion]
    each = cost(children[0], children[1])
    parents = children[:, ::2] + children[:, 1::2]
    return (cost(parents[0], parents[1]) - each[::2] - each[1::2]).round(9)


def best_first(tree: Tree, criterion: str, max_leaves: int) -> Tree:
    """Start from the root, and keep taking the cut of ``tree`` that gains most.

    A tie goes to the shallower node, then to the one on the left.

    Here the cut at 2.5 comes first, and the budget leaves no room for a second:

    >>> from reference import HellingerTree
    >>> full = HellingerTree(cutoff=2).fit(np.arange(6)[:, None], [0, 0, 0, 1, 1, 0]).tree_
    >>> small = best_first(full, "hellinger", max_leaves=2)
    >>> full.threshold[full.splits], small.threshold[small.splits]
    (array([2.5, 4.5]), array([2.5]))
    """
    gain = np.zeros(len(tree.left))
    gain[tree.splits] = gains(np.array([tree.positives, tree.negatives], float)[:, 1:], criterion)
    kept, waiting = [0], [(-gain[0], 0)]
    while waiting and len(kept) < 2 * max_leaves - 1:
        _, node = heapq.heappop(waiting)
        if tree.feature[node] != LEAF:
            for child in (int(tree.left[node]), int(tree.left[node]) + 1):
                kept.append(child)
                heapq.heappush(waiting, (-gain[child], child))
    return tree.keep(np.sort(kept))


class Reach:
    """Follows a tree as it grows, to tell which nodes best-first growth might get to.

    A node is reached only through the weakest cut above it. Any cut whose own path is
    stronger all the way is taken before that one. Once those use up the budget, the node
    is out of reach, and so is a node whose path alone uses it up.
    """

    def __init__(self, criterion: str, max_leaves: int) -> None:
        self.criterion, self.cuts, self.depth = criterion, max_leaves - 1, 0
        self.weakest = np.array([np.inf])  # on the path to each node of the newest level
        self.known = np.empty(0)  # the same for every cut so far, itself included; rising

    def within(self) -> Mask:
        """Say which nodes of the newest level could still be cut."""
        stronger = len(self.known) - self.known.searchsorted(self.weakest, side="right")
        before = stronger + (self.depth > 0)  # the weakest cut itself comes first too
        return np.maximum(before, self.depth) < self.cuts

    def record(self, parents: Indices, children: Floats) -> None:
        """Move down a level: these nodes were cut, into children with these counts."""
        weakest = np.minimum(self.weakest[parents], gains(children, self.criterion))
        self.known = np.sort(np.concatenate([self.known, weakest]))
        self.weakest, self.depth = weakest.repeat(2), self.depth + 1
