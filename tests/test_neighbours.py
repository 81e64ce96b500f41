"""The neighbour search gives the answer of comparing every pair, without holding them all."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from reference import neighbours
from reference.neighbours import nearest, nearest_others


def every_pair(X, queries, k, leave_out=None):
    """The definition: all distances, and a stable sort."""
    distance = ((queries[:, None] - X) ** 2).sum(axis=2)
    if leave_out is not None:
        distance[np.arange(len(queries)), leave_out] = np.inf
    return np.argsort(distance, axis=1, kind="stable")[:, :k]


KINDS = {
    "continuous": lambda Z: Z,
    "whole numbers": lambda Z: np.round(3 * Z),
    "tenths": lambda Z: np.round(Z, 1),
    "mostly duplicates": lambda Z: (Z > 1) * 1.0,
    "one point": np.zeros_like,
    "timestamps": lambda Z: 1.7e12 + np.round(50 * Z),
    "distant clusters": lambda Z: Z + 1e9 * (Z[:, :1] > 0),
    "mixed units": lambda Z: Z * np.logspace(-6, 6, Z.shape[1]),
    "heavy tails": lambda Z: 1 / Z**3,
    "column-major": np.asfortranarray,
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("d", "k"), [(1, 1), (2, 3), (2, 20), (12, 5)])
def test_blocks_and_strips_give_the_answer_of_every_pair(kind, d, k, monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK", 2**12)  # so that 300 rows need many of both
    monkeypatch.setattr(neighbours, "NARROWEST", 12)
    monkeypatch.setattr(neighbours, "WIDEN", 2)
    table = KINDS[kind](np.random.default_rng(d).normal(size=(340, d)))
    X, queries = table[:300], table[300:]
    assert np.array_equal(nearest(X, queries, k), every_pair(X, queries, k))
    assert np.array_equal(nearest_others(X, k), every_pair(X, X, k, np.arange(300)))


def test_strips_of_the_real_width_serve_queries_far_outside_the_data():
    rng = np.random.default_rng(0)
    X, queries = rng.normal(size=(4000, 2)), rng.standard_cauchy(size=(100, 2))
    assert np.array_equal(nearest(X, queries, 3), every_pair(X, queries, 3))


@given(
    arrays(float, st.tuples(st.integers(2, 12), st.integers(1, 3)), elements=st.integers(-2, 2)),
    st.data(),
)
def test_a_row_is_left_out_by_number_and_ties_go_to_the_lowest(X, data):
    k = data.draw(st.integers(1, len(X) - 1))
    assert np.array_equal(nearest_others(X, k), every_pair(X, X, k, np.arange(len(X))))
    assert np.array_equal(nearest(X, X, len(X)), every_pair(X, X, len(X)))


def test_rows_need_not_be_among_the_candidates():
    X = np.array([[0.0], [1.0], [3.0], [7.0], [8.0]])
    found = nearest_others(X, 2, rows=np.array([4, 1, 0]), among=np.array([0, 2, 4]))
    assert found.tolist() == [[2, 0], [0, 2], [2, 4]]


@pytest.mark.parametrize("unit", [2.0**-1000, 2.0**-90, 2.0**90, 2.0**1000])
def test_the_unit_does_not_matter_even_where_squares_overflow_or_vanish(unit):
    X = np.random.default_rng(0).normal(size=(40, 3))
    assert np.array_equal(nearest_others(X * unit, 3), every_pair(X, X, 3, np.arange(40)))


def test_one_enormous_value_does_not_blur_the_other_rows():
    X = np.random.default_rng(0).normal(size=(40, 3))
    found = nearest_others(np.vstack([X, [1e250, 0, 0]]), 3)
    assert np.array_equal(found[:40], every_pair(X, X, 3, np.arange(40)))


@pytest.mark.parametrize("n", [5, 3000])
def test_no_queries_get_no_answers(n):
    assert nearest(np.arange(float(n))[:, None], np.empty((0, 1)), 2).shape == (0, 2)


def test_an_impossible_k_is_refused():
    with pytest.raises(ValueError, match=r"4 neighbours .* only 3 rows"):
        nearest(np.eye(3), np.eye(3), 4)
    with pytest.raises(ValueError, match=r"3 neighbours .* only 2 rows"):
        nearest_others(np.eye(3), 3)
    with pytest.raises(ValueError, match="whole number of at least 1, not 0"):
        nearest_others(np.eye(3), 0)


@pytest.mark.parametrize(("kind", "d"), [("continuous", 8), ("continuous", 2), ("one point", 8)])
def test_memory_stays_far_below_a_matrix_of_all_pairs(kind, d):
    n = 8000
    X = KINDS[kind](np.random.default_rng(0).normal(size=(n, d)))
    tracemalloc.start()
    nearest_others(X, 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n / 4  # bytes; even a matrix of booleans would take n * n
