"""The checks for assignment 4. Run them with `python -m pytest`."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from checking import BREAK_IT, Task, explore_check
from checking.messages import Mistake
from checking.randomness import without_shrinking

undersample = Task("undersample", "the handout, under 'undersample', and Chapter 7")
neighbours = Task("neighbours", "the handout, under 'neighbours', and Chapter 7")
smote = Task("smote", "the handout, under 'smote', and Chapter 7")
validation = Task("validation", "the handout, under 'validation', and Chapter 7")

seeds = st.integers(0, 9)
samples = st.tuples(st.integers(1, 4), st.integers(0, 4)).flatmap(
    lambda n: st.permutations([1] * n[0] + [-1] * sum(n)).map(np.array)
)


def row_numbers(student, got, shape, n, what):
    rows = student.numbers(got, shape, what)
    whole = np.asarray(got).dtype.kind in "iu" and np.isin(rows, range(n)).all()
    student.require(whole, f"integers from 0 to {n - 1}", got)
    return rows.astype(int)


def kept_rows(student, y, seed):
    got = student.undersample(y=y, rng=np.random.default_rng(seed))
    return row_numbers(student, got, (2 * int(np.sum(y == 1)),), len(y), "row numbers")


@undersample(points=6)
@given(samples, seeds)
def test_every_positive_stays_with_as_many_different_negatives(student, y, seed):
    rows = kept_rows(student, y, seed)
    cause = "you draw with replacement, which is what rng.choice does unless told not to"
    student.require(len(set(rows)) == len(rows), "no row twice", rows, cause)
    student.require(y[rows].sum() == 0, "every positive row, and as many negative rows", rows)


@undersample(points=4)
def test_the_choice_is_random_and_comes_from_rng(student):
    y = np.array([-1, 1, -1, -1, 1, -1, -1, -1])
    draws = [sorted(kept_rows(student, y, seed)) for seed in range(50)]
    seen, cause = np.unique(draws), "you always take the same rows, or make your own generator"
    student.require(len(seen) == len(y), "each row to be kept for some rng of 50", seen, cause)
    for seed, first in enumerate(draws):
        again, cause = sorted(kept_rows(student, y, seed)), "you use np.random in place of rng"
        student.require(again == first, "the same rows from an equal rng", again, cause)


def check_neighbours(student, rows, k):
    X, k = np.array(rows, dtype=float), min(k, len(rows) - 1)
    table = row_numbers(student, student.nearest_others(X=X, k=k), (len(X), k), len(X), "a table")
    for i, chosen in enumerate(table):
        cause = (
            "a row counts as its own neighbour; leave it out by number, as a copy may sort first"
        )
        student.require(i not in chosen, f"row {i} of the table not to hold {i}", table, cause)
        student.require(len(set(chosen)) == k, f"{k} different neighbours for row {i}", table)
        distance = np.array([math.dist(X[i], row) for row in X])
        passed_over = np.delete(distance, [i, *chosen]).min(initial=np.inf)
        wanted = f"row {i}'s nearest rows by Euclidean distance; one at {passed_over:.4g} is missed"
        student.require(distance[chosen].max() <= passed_over + 1e-9, wanted, table)


def points(largest):
    return st.tuples(st.integers(0, largest), st.integers(0, largest))


@neighbours(points=8)
@given(st.lists(points(9), min_size=2, max_size=8, unique=True), st.integers(1, 3))
def test_neighbours_of_distinct_rows(student, rows, k):
    check_neighbours(student, rows, k)


@neighbours(points=4)
@given(st.lists(points(1), min_size=2, max_size=6), st.integers(1, 3))
def test_neighbours_when_rows_repeat(student, rows, k):
    check_neighbours(student, rows, k)


def segments(student, X, table, count, seed):
    """Check that each new row is on a segment. Return the row i, neighbour j and step u of each."""
    got = student.smote(X=X, neighbours=table, count=count, rng=np.random.default_rng(seed))
    i, j = np.repeat(np.arange(len(X)), table.shape[1]), table.ravel()
    along, found = X[j] - X[i], []
    for row in student.numbers(got, (count, X.shape[1]), "the new rows only"):
        u = np.clip(np.sum((row - X[i]) * along, axis=1) / np.sum(along**2, axis=1), 0, 1)
        miss = np.abs(X[i] + u[:, None] * along - row).max(axis=1)
        causes = ["each column has its own u; one u serves the row", "x_j - x_i is reversed"]
        if np.all(row == row.round()):
            causes = ["the new rows are stored as integers, like X"]
        student.require(miss.min() < 1e-6, "a point between a row and a neighbour", row, *causes)
        found.append((i[miss.argmin()], j[miss.argmin()], u[miss.argmin()]))
    return found


def ring(n, k, kind):
    """Return n rows, no three on a line, and a table that gives each the next k as neighbours."""
    X = np.array([[i, i * i] for i in range(n)], dtype=kind)
    return X, (np.arange(n)[:, None] + np.arange(1, k + 1)) % n


@smote(points=7)
@given(st.integers(2, 6), st.integers(1, 2), st.integers(1, 8), seeds)
def test_each_new_row_lies_between_a_row_and_a_neighbour(student, n, k, count, seed):
    segments(student, *ring(n, min(k, n - 1), float), count, seed)


@smote(points=4)
def test_new_rows_spread_over_every_segment_and_come_from_rng(student):
    X, table = ring(5, 2, float)
    found = segments(student, X, table, 300, seed=0)
    inner = [(i, j, u) for i, j, u in found if 0 < u < 1]
    used, cause = {(i, j) for i, j, _ in inner}, "you always take the same row or neighbour"
    student.require(len(used) == 10, "points inside all 10 segments", len(used), cause)
    quarters = np.histogram([u for _, _, u in inner], bins=4, range=(0, 1))[0]
    wanted, cause = "about 75 values of u in each quarter of [0, 1]", "u is not drawn for each row"
    student.require(quarters.min() >= 35, wanted, quarters, cause)
    same, cause = segments(student, X, table, 300, seed=0) == found, "you use np.random, not rng"
    student.require(same, "the same rows from an equal rng", "different rows", cause)


@smote(points=3)
def test_integer_features_give_fractional_rows(student):
    X, table = np.array([[1], [2]]), np.array([[1], [0]])
    steps = [u for _, _, u in segments(student, X, table, 3, seed=0)]
    cause = "the new rows are stored as integers, like X"
    student.require(any(0 < u < 1 for u in steps), "steps u between 0 and 1", steps, cause)


fold_numbers = st.tuples(st.integers(2, 3), st.integers(0, 2)).flatmap(
    lambda n: st.permutations([i % n[0] for i in range(2 * n[0] + n[1])]).map(np.array)
)
CHILD = 100  # the stand-in sampler adds, for each row x, a child x + 100 with the same label


def validate(student, fold):
    """Run with stand-ins. Return the result, and the training and test rows of each score."""
    X, calls = np.arange(len(fold), dtype=float)[:, None], []

    def add_children(X, y):
        return np.vstack([X, X + CHILD]), np.concatenate([y, y])

    def sum_of_test_rows(X_train, y_train, X_test, y_test):
        calls.append([(np.ravel(X_train), y_train), (np.ravel(X_test), y_test)])
        return float(np.sum(X_test))

    y = (-1) ** np.arange(len(fold))
    got = student.cross_validate(X=X, y=y, fold=fold, resample=add_children, score=sum_of_test_rows)
    count = fold.max() + 1
    student.require(len(calls) == count, f"{count} calls of score, one for each fold", len(calls))
    for rows, labels in (part for call in calls for part in call):
        student.expect(labels, (-1) ** rows.astype(int), what="each row with its own label:")
    return got, [(sorted(train), sorted(test)) for (train, _), (test, _) in calls]


@validation(points=10)
@given(fold_numbers)
def test_only_the_training_rows_are_resampled(student, fold):
    for train, test in validate(student, fold)[1]:
        cause = "you resample before the split, or resample the test rows"
        student.require(max(test, default=0) < CHILD, "test rows of X only", test, cause)
        others = [row for row in range(len(fold)) if row not in test]
        slips = {"resample is never used": others}
        leaked = any(row + CHILD in train for row in test)
        cause = "you resample before the split, so children of test rows are trained on"
        student.require(not leaked, f"no child (x + {CHILD}) of the test rows", train, cause)
        student.expect(train, others + [row + CHILD for row in others], slips, "training rows")


@validation(points=4)
@given(fold_numbers)
def test_each_fold_is_tested_once_and_the_scores_are_averaged(student, fold):
    got, calls = validate(student, fold)
    folds = sorted(np.flatnonzero(fold == number).tolist() for number in set(fold))
    tested = sorted(test for _, test in calls)
    student.require(tested == folds, f"the test rows {folds}", tested)
    total = sum(range(len(fold)))
    student.expect(got, total / len(folds), {"the scores are added up, not averaged": total})


test_explore_gives_a_figure_and_an_answer = explore_check()

FAULTS = [
    "averages over one neighbour too many",
    "averages over one neighbour too few",
    "averages over the farthest positives",
    "uses Manhattan distance",
    "averages squared distances",
    "takes the median distance",
    "takes the distance to the k-th neighbour alone",
    "ignores the last feature",
    "rounds the features down to integers",
    "assumes that the positives come first",
    "repeats rows when there are too few negatives",
]


def your_values(rng):
    return {"k": rng.randint(3, 6), "keep": rng.randint(3, 12), "faults": rng.sample(FAULTS, 5)}


def remoteness(x, positives, k, fault):
    """Return the mean distance from x to its k nearest positives, unless a fault says otherwise."""
    power = 1 if "Manhattan" in fault else 2
    distances = np.sort(np.linalg.norm(positives - x, power, axis=1))
    k += ("one neighbour too many" in fault) - ("one neighbour too few" in fault)
    near = distances[-k:] if "farthest" in fault else distances[:k]
    summary = np.median if "median" in fault else np.max if "k-th" in fault else np.mean
    return summary(near**2 if "squared" in fault else near)


def sampler(k, keep, fault="", backwards=False):
    """Return a NearMiss sampler. ``backwards`` breaks ties, and lists rows, the other way round."""

    def near_miss(X, y):
        X, y = np.array(X, dtype=float), np.array(y)
        if X.ndim != 2 or y.shape != (len(X),) or set(y) - {1, -1} or np.sum(y == 1) < k:
            raise ValueError(f"near_miss needs a 2-D X, labels +1 and -1, and {k} or more +1s")
        X = np.floor(X) if "rounds" in fault else X[:, :-1] if "last feature" in fault else X
        y = np.sort(y)[::-1] if "come first" in fault else y
        positives, negatives = np.flatnonzero(y == 1), np.flatnonzero(y == -1)
        way = -1 if backwards else 1
        ranked = sorted(negatives[::way], key=lambda i: remoteness(X[i], X[positives], k, fault))
        ranked = ranked * keep if "repeats" in fault else ranked
        return np.array([*positives, *ranked[:keep]])[::way]

    return near_miss


def objection(student, near_miss, k, keep):
    """Return the student's failed assert, or None if the sampler is accepted."""
    try:
        with without_shrinking():
            student.check_near_miss(near_miss=near_miss, k=k, keep=keep)
    except Mistake as mistake:
        if not isinstance(mistake.__cause__, AssertionError):
            raise
        return mistake
    return None


@BREAK_IT(points=6)
@pytest.mark.parametrize("number", [1, 2, 3, 4, 5])
def test_right_samplers_pass_and_you_catch_fault(student, number):
    k, keep, faults = your_values(student.seeded("a4")).values()
    fault = faults[number - 1]
    caught = objection(student, sampler(k, keep, fault), k, keep)
    for backwards in (False, True):
        if mistake := objection(student, sampler(k, keep, "", backwards), k, keep):
            raise Mistake(f"{mistake}\nThat sampler is right. Rows and ties may come in any order.")
    student.require(caught, f"a failed assert, since this sampler {fault}", "no objection")
