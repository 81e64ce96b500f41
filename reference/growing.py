"""How does a tree grow?

Source: Chakraborty, Algorithm 2 (HDDT): cut the node where CBH says, and repeat on both
sides until a node has fewer than C rows.

The slides recurse, one node at a time. The order makes no difference to the tree, so here
all the open nodes are cut in one step, even those of different trees in a forest. Two
stops are added, without which the recursion need not end: a node of one class, where CBH
is 0/0, and a node whose rows no cut separates. A cut that gains nothing is still made,
since XOR begins with one.

Notation: ``cutoff`` is C. A *level* is the nodes of one depth, and a node is *open* if it
is still to be cut.

Read next: :mod:`reference.budget`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .budget import Reach, best_first
from .criteria import COSTS
from .inputs import Floats, Indices, Mask, check_choice, check_count
from .nodes import LEAF, Tree
from .splits import Level, Ranked, Splits, best_splits, cheapest_of, joined, ranked

Draw = Callable[[int], Indices]  # given a number of nodes, a column of features for each


@dataclass(frozen=True)
class Growth:
    """The settings of the grower, checked. :class:`~reference.tree.HellingerTree` explains them."""

    criterion: str = "hellinger"
    cutoff: int = 10
    max_leaves: int | None = None
    min_leaf: int = 1
    midpoints: bool = True

    def __post_init__(self) -> None:
        check_choice("criterion", self.criterion, COSTS)
        check_count("cutoff", self.cutoff, least=0)
        check_count("min_leaf", self.min_leaf)
        check_choice("midpoints", self.midpoints, [True, False])
        if self.max_leaves is not None:
            check_count("max_leaves", self.max_leaves)


def grow(X: Floats, y: Floats, growth: Growth) -> Tree:
    """Return the tree of a finite table and its labels, ±1: Algorithm 2.

    >>> X, y = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([-1.0, 1, 1, -1])
    >>> tree = grow(X, y, Growth(cutoff=2))
    >>> tree.feature.tolist(), tree.mean[tree.leaf_of(X)].tolist()
    ([0, 1, 1, -1, -1, -1, -1], [0.0, 1.0, 1.0, 0.0])
    """
    return grow_together(ranked(X, y), np.arange(len(X))[None], growth)[0]


class _Step(NamedTuple):
    """What one level adds: the nodes that were cut, their cuts, and their children's counts."""

    parents: Indices
    splits: Splits
    counts: Floats


def grow_together(
    sample: Ranked, bags: Indices, growth: Growth, draw: Draw | None = None
) -> list[Tree]:
    """Grow a tree on each line of row numbers in ``bags``, a level of all of them at a time.

    Two bags of the same sample can give different cuts, which is what a forest lives on:

    >>> sample = ranked(np.array([[0.0], [1.0], [5.0]]), np.array([-1.0, -1.0, 1.0]))
    >>> trees = grow_together(sample, np.array([[0, 0, 2], [0, 1, 2]]), Growth(cutoff=2))
    >>> [float(tree.threshold[0]) for tree in trees]
    [2.5, 3.0]
    """
    n_trees, n = bags.shape
    if growth.max_leaves and n_trees > 1:  # each has a budget of its own
        return [grow_together(sample, bag[None], growth, draw)[0] for bag in bags]
    positives = (sample.codes[0].take(bags) & 1).sum(axis=1)
    roots = np.array([positives, n - positives], dtype=float)
    level = Level(bags.ravel(), np.arange(n_trees).repeat(n), roots)
    reach = Reach(growth.criterion, growth.max_leaves) if growth.max_leaves else None
    steps: list[_Step] = []
    first = 0  # the number of this level's first node
    while True:
        is_open = _is_open(level.counts, growth)
        if reach:
            is_open &= reach.within()
        opened = is_open.nonzero()[0]
        if not len(opened):
            break
        level = _only(level, opened)
        splits = _search(sample, level, growth, draw)
        level = _children(sample, _only(level, splits.node), splits)
        steps.append(_Step(first + opened[splits.node], splits, level.counts))
        first += len(is_open)
        if reach:
            reach.record(opened[splits.node], level.counts)
    return _assemble(sample, roots, steps, growth)


def _is_open(counts: Floats, growth: Growth) -> Mask:
    """Say which nodes hold both classes, and enough rows."""
    positives, negatives = counts[0], counts[1]
    least = max(growth.cutoff, 2 * growth.min_leaf)
    is_open: Mask = (positives * negatives > 0) & (positives + negatives >= least)
    return is_open


def _only(level: Level, nodes: Indices) -> Level:
    """Keep these nodes and their rows, and number the nodes afresh."""
    n_nodes = level.counts.shape[1]
    if len(nodes) == n_nodes:
        return level
    number = np.full(n_nodes, -1)
    number[nodes] = np.arange(len(nodes))
    node = number[level.node]
    kept = (node >= 0).nonzero()[0]
    return Level(level.rows[kept], node[kept], level.counts.take(nodes, axis=1))


def _search(sample: Ranked, level: Level, growth: Growth, draw: Draw | None) -> Splits:
    """Find the best cuts. A node whose drawn features allow none tries all the features."""
    n_nodes, rules = level.counts.shape[1], (growth.criterion, growth.min_leaf)
    splits = best_splits(sample, level, *rules, draw(n_nodes) if draw else None)
    if draw is None or len(splits.node) == n_nodes:
        return splits
    unlucky = np.delete(np.arange(n_nodes), splits.node)
    again = best_splits(sample, _only(level, unlucky), *rules)
    return cheapest_of([splits, again._replace(node=unlucky[again.node])], n_nodes)


def _children(sample: Ranked, level: Level, splits: Splits) -> Level:
    """Send each row of node j to child 2j on the left or 2j + 1 on the right."""
    codes = sample.codes.take((splits.feature * sample.codes.shape[1])[level.node] + level.rows)
    goes_right = codes >= (2 * splits.ranks[1])[level.node]
    counts = np.empty((2, 2 * len(splits.node)))
    counts[:, ::2], counts[:, 1::2] = splits.left, level.counts - splits.left
    return Level(level.rows, 2 * level.node + goes_right, counts)


def midpoint(below: Floats, above: Floats) -> Floats:
    """Return a threshold half way between two values, such that below < threshold <= above.

    Halving first avoids overflow. Between neighbouring floats only the upper one will do.

    >>> midpoint(np.array([1.0, 1e308, 0.0]), np.array([2.0, 1.5e308, 5e-324])).tolist()
    [1.5, 1.25e+308, 5e-324]
    """
    middle = below / 2 + above / 2
    return np.where(middle > below, middle, above)


def _assemble(sample: Ranked, roots: Floats, steps: list[_Step], growth: Growth) -> list[Tree]:
    """Write the levels into flat arrays, and part the trees."""
    counts = np.concatenate([roots, *(step.counts for step in steps)], axis=1).astype(np.intp)
    n_trees, n_nodes = roots.shape[1], counts.shape[1]
    nodes = Tree(np.full(n_nodes, LEAF), np.full(n_nodes, np.inf), np.arange(n_nodes), *counts)
    if steps:
        parents = np.concatenate([step.parents for step in steps])
        splits = joined([step.splits for step in steps])
        below, above = sample.values[splits.feature, splits.ranks]
        nodes.feature[parents] = splits.feature
        nodes.threshold[parents] = midpoint(below, above) if growth.midpoints else above
        nodes.left[parents] = np.arange(n_trees, n_nodes, 2)
    if growth.max_leaves is not None:
        return [best_first(nodes, growth.criterion, growth.max_leaves)]
    if n_trees == 1:
        return [nodes]
    owner = np.arange(n_nodes)
    for step in steps:
        left = nodes.left[step.parents]
        owner[left] = owner[left + 1] = owner[step.parents]
    by_tree = np.split(owner.argsort(kind="stable"), np.bincount(owner).cumsum()[:-1])
    return [nodes.keep(own) for own in by_tree]
