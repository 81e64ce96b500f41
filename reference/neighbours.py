"""Which rows lie nearest to this one?

Source: neither document says how to search; SMOTE, Tomek links, ENN and k-NN all need to.

Notation: ``q`` is a query row and ``x`` a row of ``X``. Their squared distance is
Σ (q_j - x_j)², summed as written. Equal distances go to the lower row number.

The answer is always that of comparing every pair, but no n x n matrix is ever held. One
matrix product per block of queries draws up a shortlist, and only the shortlist is measured
exactly. Where one column tells most rows apart, most pairs are never looked at.

Read next: :mod:`reference.sampling`.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .inputs import Floats, Indices, check_count

BLOCK = 2**19  # numbers in one block of distances: 4 MB, which a processor's cache can hold
GROUPS = 128  # a query's distances are boiled down to about this many before any sorting
STRIP = 256  # rows in the narrowest strip
FEW_COLUMNS = 6  # with more, one column says too little about distance for strips to pay


def nearest(X: Floats, queries: Floats, k: int) -> Indices:
    """Return, for each query, the numbers of the k rows of ``X`` nearest to it, nearest first.

    Both tables hold finite floats. Here rows 1 and 2 tie for second place:

    >>> nearest(np.array([[4.0], [7.0], [1.0], [9.0]]), np.array([[4.0]]), k=3)
    array([[0, 1, 2]])
    """
    _check_k(k, len(X))
    rows = _first_copies(X, k)
    # Dividing by a power of two is exact, and keeps the squares from overflowing or vanishing.
    _, exponent = np.frexp(max(np.abs(X).max(), np.abs(queries).max(initial=0)))
    X, queries = np.ldexp(X[rows], -exponent), np.ldexp(queries, -exponent)
    if X.shape[1] <= FEW_COLUMNS:
        return _search_strips(X, rows, queries, k)
    return _search(X, rows, queries, k)[0]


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


def _first_copies(X: Floats, k: int) -> Indices:
    """Return the rows that could be chosen: of identical rows, only the first k can."""
    as_bytes = np.ascontiguousarray(X).view(f"V{X[0].nbytes}").ravel()
    order = np.argsort(as_bytes, kind="stable")  # identical rows end up side by side
    surplus = as_bytes[order[k:]] == as_bytes[order[:-k]]
    return np.delete(np.arange(len(X)), order[k:][surplus])


def _search_strips(X: Floats, rows: Indices, queries: Floats, k: int) -> Indices:
    """Sort by the widest column, and search a strip of that order round each query.

    A row outside the strip is at least as far away as the strip's edge is in that one
    column. So a query whose k-th neighbour is nearer than both edges is settled. The
    others try again in a wider strip.
    """
    column = X.var(axis=0).argmax()
    order = np.argsort(X[:, column])
    X, rows, along = X[order], rows[order], queries[:, column]
    edges = np.concatenate([[-np.inf], X[:, column], [np.inf]])  # row i stands at edges[i + 1]
    place = np.searchsorted(X[:, column], along)
    found = np.empty((len(queries), k), dtype=np.intp)
    pending, width = np.ones(len(queries), dtype=bool), max(STRIP, k)
    while pending.any():
        for group, start, stop in _strips(place, np.flatnonzero(pending), width, len(X)):
            found[group], reach = _search(X[start:stop], rows[start:stop], queries[group], k)
            to_edge = np.minimum(along[group] - edges[start], edges[stop + 1] - along[group])
            pending[group] = reach >= to_edge**2
        width *= 6
    return found


def _strips(
    place: Indices, pending: Indices, width: int, n: int
) -> Iterator[tuple[Indices, int, int]]:
    """Group the queries by place, and give each group ``width`` more rows on either side."""
    if 6 * width >= n:  # a strip would save too little to be worth a second try
        yield pending, 0, n
        return
    pending = pending[np.argsort(place[pending])]
    for group in np.split(pending, np.flatnonzero(np.diff(place[pending] // width)) + 1):
        yield group, max(place[group[0]] - width, 0), min(place[group[-1]] + width, n)


def _search(X: Floats, rows: Indices, queries: Floats, k: int) -> tuple[Indices, Floats]:
    """Return each query's k nearest, numbered by ``rows``, and the k-th squared distance."""
    found, reach = np.empty((len(queries), k), dtype=np.intp), np.empty(len(queries))
    for query, x in _shortlists(X, queries, k):
        distance = _squared_distances(queries, query, X, x)
        ranked = np.lexsort([rows[x], distance, query])  # by query, then distance, then number
        starts = np.flatnonzero(np.diff(query, prepend=-1))
        best = ranked[starts[:, None] + np.arange(k)]
        found[query[starts]], reach[query[starts]] = rows[x[best]], distance[best[:, -1]]
    return found, reach


def _shortlists(X: Floats, queries: Floats, k: int) -> Iterator[tuple[Indices, Indices]]:
    """Yield pairs (query, row) that include every query's k nearest, a block at a time.

    ‖q - x‖² = ‖q‖² + (‖x‖² - 2 q·x), and for a fixed q only the bracket matters. It is one
    matrix product, but it subtracts large numbers to get small ones. So we first move the
    origin into the data, and then let in every row that rounding might have kept out.
    """
    n, d = X.shape
    few = np.sort(X[:: 1 + n // 32], axis=0)
    origin = few[len(few) // 2]  # a median, which no outlier can drag away
    x, q = X - origin, queries - origin
    right = np.vstack([-2 * x.T, np.einsum("ij,ij->i", x, x)])
    left, q_squared = np.column_stack([q, np.ones(len(q))]), np.einsum("ij,ij->i", q, q)
    rounding = 16 * (d + 4) * np.finfo(float).eps  # of a sum of d products, with room to spare
    step = max(BLOCK // n, min(d, 64))  # wide rows need several queries to repay reading them
    for start in range(0, len(q), step):
        bracket = left[start : start + step] @ right
        limit = _at_least_k_within(bracket, k)
        limit += rounding * (q_squared[start : start + step] + np.abs(limit))
        limit += np.finfo(float).tiny  # below this, products lose digits of their own
        query, row = np.divmod(np.flatnonzero(bracket <= limit[:, None]), n)
        yield start + query, row


def _at_least_k_within(values: Floats, k: int) -> Floats:
    """Return, for each row, a limit that k of its values do not exceed, and few more.

    Deal the values into groups and take the k-th smallest of the groups' minima. That costs
    one quick pass, where finding the k-th smallest value itself would take several.
    """
    groups = min(max(GROUPS, 8 * k), values.shape[1])
    dealt = values[:, : values.shape[1] // groups * groups].reshape(len(values), -1, groups)
    return np.partition(dealt.min(axis=1), k - 1, axis=1)[:, k - 1]


def _squared_distances(A: Floats, i: Indices, B: Floats, j: Indices) -> Floats:
    """Return Σ (A[i] - B[j])² pair by pair, in blocks, since ties can make the list long."""
    step = 1 + BLOCK // A.shape[1]
    blocks = (slice(start, start + step) for start in range(0, len(i), step))
    return np.concatenate([((A[i[part]] - B[j[part]]) ** 2).sum(axis=1) for part in blocks])
