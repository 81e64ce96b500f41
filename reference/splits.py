"""Where should a node be cut?

Source: Chakraborty, Algorithm 1, "Calc_Binary_Hellinger" (CBH).

:func:`cbh` is the algorithm for one feature of one node. :func:`best_splits` gives the
same answer for every feature of every open node in one sweep, under any criterion, and is
what the grower calls. Both sort the rows and keep a running count of each class.

Notation: a cut at v sends x < v left and x >= v right. A row's *code* for a feature is
twice the rank of its value, plus 1 if the row is positive: all that a cut can depend on.

Read next: :mod:`reference.nodes`.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .criteria import COSTS, hellinger_distance
from .inputs import Floats, Indices, Mask, as_sample, as_scores

Codes = NDArray[np.signedinteger[Any]]
TIE = 1e-14  # costs this close, relatively, are equal numbers that were rounded differently
BLOCK = 2**16  # features are swept in groups whose arrays fit in the processor's cache


def cbh(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """Return the largest Hellinger distance of a cut on one feature, and its v: Algorithm 1.

    Ties go to the lowest v. As printed, the smallest value is a candidate too, though
    nothing lies to its left. It wins when no cut helps, and the grower must not take it.

    >>> distance, v = cbh([1, 2, 2, 3, 4, 5, 6, 7], [0, 0, 0, 0, 1, 0, 1, 0])
    >>> round(distance, 4), v
    (0.9194, 4.0)
    """
    values, distances = hellinger_by_value(x, y)
    best = np.argmax(distances >= distances.max() - TIE)
    return float(distances[best]), float(values[best])


def hellinger_by_value(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Return each value v of a feature and the distance of the cut there: CBH's loop.

    >>> hellinger_by_value([1, 2, 3, 4], [0, 0, 0, 1])[1].round(3)
    array([0.   , 0.606, 0.919, 1.414])
    """
    column, signs, _ = as_sample(as_scores(x, "x")[:, None], y)
    values = np.unique(column)  # V_f
    counts = []
    for of_class in (column[signs > 0, 0], column[signs < 0, 0]):  # T_+, then T_-
        left = np.searchsorted(np.sort(of_class), values)  # |T_{f,L}|, the rows with x < v
        counts.append([left, len(of_class) - left])
    return values, hellinger_distance(*counts)


class Ranked(NamedTuple):
    """A sample as ``codes[feature, row]``, with ``values[feature, rank]`` to translate back."""

    codes: Codes
    values: Floats
    bits: int  # that the largest code takes


def ranked(X: Floats, y: Floats) -> Ranked:
    """Replace each value by its rank. Values are only ever compared, so none are too close.

    >>> ranked(np.array([[5.0], [1e-9], [5.0]]), np.array([1.0, -1.0, -1.0])).codes.tolist()
    [[3, 0, 2]]
    """
    n, d = X.shape
    codes, values = np.empty((d, n), _integers(n.bit_length() + 1)), np.empty((d, n))
    for block in _blocks(d, n):
        columns = np.ascontiguousarray(X[:, block].T)
        low, high = columns.min(axis=1, keepdims=True), columns.max(axis=1, keepdims=True)
        codes[block] = above = columns > low  # a yes-or-no column is ranked already
        values[block, :1], values[block, 1:2] = low, high
        others = (above & (columns < high)).any(axis=1).nonzero()[0]
        _rank_by_sorting(columns[others], block.start + others, codes, values)
    codes *= 2
    codes += y > 0
    return Ranked(codes, values, int(codes.max()).bit_length())


def _rank_by_sorting(columns: Floats, features: Indices, ranks: Codes, values: Floats) -> None:
    """Fill in these features' lines of ``ranks`` and ``values``."""
    n = columns.shape[1]
    order = columns.argsort(axis=1)
    rising = columns.take(order + n * np.arange(len(columns))[:, None])
    rank = np.zeros(columns.shape, np.intp)
    np.cumsum(rising[:, 1:] != rising[:, :-1], axis=1, out=rank[:, 1:])
    line_start = n * features[:, None]
    ranks.ravel()[line_start + order] = rank
    values.ravel()[line_start + rank] = rising


class Level(NamedTuple):
    """The open nodes: which of them each row is in, and how many of each class they hold."""

    rows: Indices
    node: Indices
    counts: Floats  # positives, then negatives, by node


class Splits(NamedTuple):
    """One cut for each of some nodes. The last axis of every field runs over the nodes."""

    node: Indices
    cost: Floats
    feature: Indices
    ranks: Codes  # of the values just below and just above the cut
    left: Floats  # positives, then negatives


def best_splits(
    sample: Ranked, level: Level, criterion: str, min_leaf: int, drawn: Indices | None = None
) -> Splits:
    """Return argmax_f CBH(T, f) for each open node that can be cut, in the nodes' order.

    Ties go to the first feature, then to the lowest value. If ``drawn`` is given, a node
    tries only the features in its column of it.

    One node holds all four rows. The second feature parts the classes, so its cut costs nothing:

    >>> X, y = np.array([[1.0, 1], [2, 7], [3, 2], [4, 8]]), np.array([-1.0, 1, -1, 1])
    >>> root = Level(rows=np.arange(4), node=np.zeros(4, np.intp), counts=np.array([[2.0], [2.0]]))
    >>> best = best_splits(ranked(X, y), root, "hellinger", min_leaf=1)
    >>> best.feature.tolist(), best.cost.tolist()
    ([1], [0.0])
    """
    (d, n), found = sample.codes.shape, []
    for block in _blocks(d if drawn is None else len(drawn), len(level.rows)):
        if drawn is None:
            codes = sample.codes[block].take(level.rows, axis=1)
        else:
            codes = sample.codes.take((n * drawn[block]).take(level.node, axis=1) + level.rows)
        best = _sweep(codes, sample.bits, level, criterion, min_leaf)
        if drawn is not None:
            best.feature[:] = drawn[block][best.feature, best.node]
        elif block.start:
            best.feature[:] += block.start
        found.append(best)
    return found[0] if len(found) == 1 else cheapest_of(found, level.counts.shape[1])


def joined(found: list[Splits]) -> Splits:
    """Return several lists of cuts as one.

    >>> cut = Splits(*np.array([[0], [5], [1], [2], [3]]))
    >>> joined([cut, cut._replace(node=np.array([1]))]).node.tolist()
    [0, 1]
    """
    return Splits._make(np.concatenate(field, axis=-1) for field in zip(*found, strict=True))


def cheapest_of(found: list[Splits], n_nodes: int) -> Splits:
    """Merge several searches, keeping each node's cheapest cut (the earliest on a tie).

    >>> cut = Splits(*np.array([[0], [5], [1], [2], [3]]))
    >>> cheapest_of([cut, cut._replace(cost=np.array([4]))], n_nodes=1).cost.tolist()
    [4]
    """
    merged = joined(found)
    best = _first_cheapest(merged.node, merged.cost, n_nodes)
    return Splits._make(field.take(best, axis=-1) for field in merged)


def _sweep(codes: Codes, bits: int, level: Level, criterion: str, min_leaf: int) -> Splits:
    """Run CBH on a table of codes, features by rows, for all nodes at once.

    With the node's number written in front of each code, one sort lines up every node's
    rows by value, node after node. A running count then says what is left of each cut.
    """
    n_nodes, n_rows = level.counts.shape[1], len(level.rows)
    keys = codes | (level.node << bits).astype(_integers(bits + n_nodes.bit_length()))
    keys.sort(axis=1)
    ends = level.counts.cumsum(axis=1)  # each class's running count at the end of each node
    prune = min_leaf == 1 and criterion != "misclassification"
    cuts = _cuts(keys, (ends[0] + ends[1]).astype(np.intp), prune)
    feature, node = cuts // n_rows, (keys.take(cuts) >> bits).astype(np.intp)
    seen = np.empty((2, len(cuts)))
    seen[0] = (keys & 1).cumsum(axis=1, dtype=keys.dtype).take(cuts)
    seen[1] = cuts + 1 - feature * n_rows - seen[0]
    right = ends.take(node, axis=1) - seen
    left = level.counts.take(node, axis=1) - right
    cost = COSTS[criterion](left[0], left[1]) + COSTS[criterion](right[0], right[1])
    if min_leaf > 1:
        cost[np.minimum(left[0] + left[1], right[0] + right[1]) < min_leaf] = np.inf
    best = _first_cheapest(node, cost, n_nodes)
    ranks = (keys.take(cuts[best] + _EITHER_SIDE) & (2**bits - 1)) >> 1
    return Splits(node[best], cost[best], feature[best], ranks, left.take(best, axis=1))


_EITHER_SIDE = np.array([[0], [1]])


def _cuts(keys: Codes, node_ends: Indices, prune: bool) -> Indices:
    """Return the places in the flattened table after which a cut is worth scoring.

    A cut falls between two different values of one node. Along a run of rows of one class
    a strictly concave cost is least at an end, so ``prune`` skips the cuts inside the run.
    With a rare class and few ties, that is nearly all of them.
    """
    flat = keys.ravel()
    change = flat[:-1] ^ flat[1:]  # the last bit is the class; the others, node and value
    cut: Mask = np.empty(keys.size, dtype=bool)
    cut[:-1], cut[-1] = change > 1, True
    if prune and np.count_nonzero(cut) > keys.size // 4:
        # Only rows that are alone at their value: a shared value may hold both classes.
        cut[1:-1] &= ~(cut[:-2] & cut[2:] & (change[1:] & 1 == 0))
    cut.reshape(keys.shape)[:, node_ends - 1] = False
    return cut.nonzero()[0]


def _first_cheapest(node: Indices, cost: Floats, n_nodes: int) -> Indices:
    """Return where each node's least cost first occurs, for the nodes that have a finite one."""
    least = np.full(n_nodes, 1e300)
    np.minimum.at(least, node, cost)
    tied = (cost <= (least * (1 + TIE)).take(node)).nonzero()[0]
    first = np.full(n_nodes, len(cost))
    np.minimum.at(first, node[tied], tied)
    return first[first < len(cost)]


def _blocks(n_features: int, n_rows: int) -> list[slice]:
    step = max(1, BLOCK // n_rows)
    return [slice(start, start + step) for start in range(0, n_features, step)]


def _integers(bits: int) -> type[np.signedinteger[Any]]:
    """Return the narrowest type that will do: half the width sorts twice as fast."""
    return np.int32 if bits < 32 else np.int64
