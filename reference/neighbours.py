"""Which rows lie nearest to this one?

Source: neither document says how to search; SMOTE, Tomek links, ENN and k-NN all need to.

Notation: ``q`` is a query row and ``x`` a row of ``X``. Their squared distance is
Σ (q_j - x_j)², summed as written. Equal distances go to the lower row number.

The answer is always that of comparing every pair, but no n x n matrix is ever held. One
matrix product ranks the rows for a block of queries, and only the close calls are measured
exactly. With few columns, most pairs are never looked at. On a first reading, the two
public functions are all you need.

Read next: :mod:`reference.objective`, where the solvers begin.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .inputs import Floats, Indices, Mask, check_count

BLOCK = 2**18  # numbers in one block of distances: 2 MB, which a processor's cache can hold
ROOMY = 480  # with the largest number at 2^480, no square overflows and the fewest vanish
FEW = 16  # up to this many passes of argmin are quicker than one partial sort
NARROWEST = 128  # rows on either side of a strip; with fewer, Python's overhead dominates
WIDEN = 4  # how much wider each new try is


def nearest(X: Floats, queries: Floats, k: int) -> Indices:
    """Return, for each query, the numbers of the k rows of ``X`` nearest to it, nearest first.

    Both tables hold finite floats. Here rows 1 and 2 tie for second place:

    >>> nearest(np.array([[4.0], [7.0], [1.0], [9.0]]), np.array([[4.0]]), k=3)
    array([[0, 1, 2]])
    """
    _check_k(k, len(X))
    _, exponent = np.frexp(max(X.max(), -X.min(), queries.max(initial=0), -queries.min(initial=0)))
    if not -ROOMY // 4 < exponent < ROOMY:  # scaling by a power of two is exact
        X, queries = np.ldexp(X, ROOMY - exponent), np.ldexp(queries, ROOMY - exponent)
    if not _may_repeat(X, k):
        return _search_all(X, queries, k)
    # Of identical rows only the first k can be chosen, and identical queries share an answer.
    rows = _first_copies(X, k)
    _, first, copy_of = np.unique(_as_bytes(queries), return_index=True, return_inverse=True)
    return rows[_search_all(X[rows], queries[first], k)].take(copy_of, axis=0)


def nearest_others(
    X: Floats, k: int, rows: Indices | None = None, among: Indices | None = None
) -> Indices:
    """Return the k nearest other rows for each of ``rows``, taken from ``among``.

    Both default to all of ``X``, and ``among`` must be in rising order. A row is left out of
    its own list by its number. Dropping the first entry would go wrong on duplicates: row 1
    would lose its twin and keep itself.

    >>> nearest_others(np.array([[0.0], [0.0], [5.0]]), k=1).ravel()
    array([1, 0, 0])
    """
    rows = np.arange(len(X)) if rows is None else rows
    among = np.arange(len(X)) if among is None else among
    _check_k(k, len(among) - 1)
    found = among[nearest(X[among], X[rows], k + 1)]
    other = found != rows[:, None]
    other[other.all(axis=1), k] = False  # a row that is not in its own list has one to spare
    return np.extract(other, found).reshape(len(rows), k)


def _check_k(k: int, available: int) -> None:
    check_count("the number of neighbours", k)
    if k > available:
        raise ValueError(
            f"{k} neighbours were asked for, but there are only {available} rows to choose "
            "from; ask for fewer, or pass more rows"
        )


def _may_repeat(X: Floats, k: int) -> bool:
    """Return whether some row seems to occur more than k times. A wrong guess only costs time."""
    fingerprints = np.sort(X @ np.sin(np.arange(1, X.shape[1] + 1)))
    return bool((fingerprints[k:] == fingerprints[:-k]).any())


def _as_bytes(X: Floats) -> NDArray[np.void]:
    """Return each row as one value, so that whole rows can be sorted and compared."""
    return np.ascontiguousarray(X).view(f"V{X.shape[1] * X.itemsize}").ravel()


def _first_copies(X: Floats, k: int) -> Indices:
    """Return the numbers of the rows that have fewer than k identical rows before them."""
    rows = _as_bytes(X)
    order = np.argsort(rows, kind="stable")  # identical rows end up side by side
    return np.delete(np.arange(len(X)), order[k:][rows[order[k:]] == rows[order[:-k]]])


def _search_all(X: Floats, queries: Floats, k: int) -> Indices:
    """Search in strips if they would be narrow, and otherwise compare every pair.

    Among n evenly spread rows, the k nearest span about (k/n)^(1/d) of each column.
    """
    n, d = X.shape
    width = max(round(n * (k / n) ** (1 / d) / 2), NARROWEST, k)
    if 2 * WIDEN * width < n:
        return _search_strips(X, queries, k, width)
    return _search(X, queries, k)[0]


def _search_strips(X: Floats, queries: Floats, k: int, width: int) -> Indices:
    """Sort by the widest column, and search a strip of that order round each query.

    A row outside the strip is at least as far away as the strip's edge is in that one
    column. So a query whose k-th neighbour is nearer than both edges is settled. The
    others try again in a wider strip.
    """
    column = X[:: 1 + len(X) // 1000].var(axis=0).argmax()
    order, turn = np.argsort(X[:, column]), np.argsort(queries[:, column])
    along = queries[:, column]
    edges = np.concatenate([[-np.inf], X[order, column], [np.inf]])  # order[i] is at edges[i + 1]
    found, pending = np.empty((len(queries), k), dtype=np.intp), np.ones(len(queries), dtype=bool)
    while len(turn):
        for part, start, stop in _strips(np.searchsorted(edges[1:], along[turn]), width, len(X)):
            group, strip = turn[part], np.sort(order[start:stop])
            inside, reach = _search(X.take(strip, axis=0), queries.take(group, axis=0), k)
            to_edge = np.minimum(along[group] - edges[start], edges[stop + 1] - along[group])
            found[group], pending[group] = strip[inside], reach >= to_edge**2
        turn, width = turn[pending[turn]], width * WIDEN
    return found


def _strips(place: Indices, width: int, n: int) -> Iterator[tuple[slice, int, int]]:
    """Cut the queries' rising places into groups, each with ``width`` more rows on either side."""
    cuts = [0, *(np.flatnonzero(np.diff(place // width)) + 1), len(place)]
    for first, last in pairwise(cuts):
        yield slice(first, last), max(place[first] - width, 0), min(place[last - 1] + width, n)


def _search(X: Floats, queries: Floats, k: int) -> tuple[Indices, Floats]:
    """Return each query's k nearest rows, and a squared distance that they are within.

    Where rounding cannot have changed the order of the k + 1 lowest brackets, they are the
    answer. Elsewhere, every row that might belong is measured exactly.
    """
    found, reach = np.empty((len(queries), k), dtype=np.intp), np.empty(len(queries))
    rounding = 16 * (X.shape[1] + 4) * np.finfo(float).eps  # of d products, with room to spare
    for block, q_squared, bracket in _brackets(X, queries):
        columns, lowest = _lowest(bracket, min(k + 1, len(X)))
        slack = rounding * (q_squared + np.abs(lowest[:, k - 1])) + np.finfo(float).tiny
        limit = lowest[:, k - 1] + slack
        found[block], reach[block] = columns[:, :k], q_squared + limit
        in_doubt = np.flatnonzero((np.diff(lowest) <= slack[:, None]).any(axis=1))
        if len(in_doubt):
            shortlist = bracket[in_doubt] <= limit[in_doubt, None]
            found[block][in_doubt] = _rank_exactly(X, queries[block][in_doubt], shortlist, k)
    return found, reach


def _brackets(X: Floats, queries: Floats) -> Iterator[tuple[slice, Floats, Floats]]:
    """Yield ‖q‖² and the bracket in ‖q - x‖² = ‖q‖² + (‖x‖² - 2 q·x), for a block of queries.

    The bracket is one matrix product, (q, 1)·(-2x, ‖x‖²). It subtracts large numbers to get
    small ones, so we first move the origin into the data.
    """
    n, d = X.shape
    few = np.sort(X[:: 1 + n // 16], axis=0)
    origin = few[len(few) // 2]  # a median, which no outlier can drag away
    right = np.empty((n, d + 1))
    x = np.subtract(X, origin, out=right[:, :d])
    right[:, d] = np.einsum("ij,ij->i", x, x)
    x *= -2
    step = max(BLOCK // n, min(4 * d, 128))  # it takes several queries to repay reading X
    height = min(step, len(queries))
    left, table = np.ones((height, d + 1)), np.empty((height, n))  # reused: fresh memory is slow
    for start in range(0, len(queries), step):
        block = queries[start : start + step]
        q = np.subtract(block, origin, out=left[: len(block), :d])
        bracket = np.matmul(left[: len(q)], right.T, out=table[: len(q)])
        yield slice(start, start + step), np.einsum("ij,ij->i", q, q), bracket


def _lowest(table: Floats, k: int) -> tuple[Indices, Floats]:
    """Return the columns and the values of each row's k lowest entries, rising."""
    each = np.arange(len(table))
    if k > FEW:
        columns = np.argpartition(table, k - 1)[:, :k].T
        columns = np.take_along_axis(columns, table[each, columns].argsort(axis=0), axis=0)
        return columns.T, table[each, columns].T
    columns, values = np.empty((k, len(table)), dtype=np.intp), np.empty((k, len(table)))
    for j in range(k):  # find the lowest, and cover it up
        columns[j] = table.argmin(axis=1)
        values[j] = table[each, columns[j]]
        table[each, columns[j]] = np.inf
    table[each, columns] = values
    return columns.T, values.T


def _rank_exactly(X: Floats, queries: Floats, shortlist: Mask, k: int) -> Indices:
    """Return the k nearest on each query's shortlist, by Σ (q_j - x_j)² and then by number."""
    query, x = np.divmod(np.flatnonzero(shortlist), len(X))
    step = 1 + BLOCK // X.shape[1]  # ties can make the list long
    parts = (slice(start, start + step) for start in range(0, len(x), step))
    differences = (queries.take(query[part], axis=0) - X.take(x[part], axis=0) for part in parts)
    distance = np.concatenate([(difference**2).sum(axis=1) for difference in differences])
    # Complex numbers sort by real part and then by imaginary: here by query, then distance.
    ranked = x[np.argsort(query + 1j * distance, kind="stable")]
    starts = np.searchsorted(query, np.arange(len(queries)))
    return ranked.take(starts[:, None] + np.arange(k))
