"""The checks for assignment 5. Run them with `python -m pytest`."""

import itertools
import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from checking import BREAK_IT, Task, explore_check
from checking.messages import show

hellinger = Task("hellinger", "the handout, under 'hellinger', and Chapter 10")
gini = Task("gini", "the handout, under 'gini', and Chapter 10")
split = Task("split", "the handout, under 'split', and Chapter 11")
grow = Task("grow", "the handout, under 'grow', and Chapter 11")
predict = Task("predict", "the handout, under 'predict', and Chapter 11")

NAMES = "pos_left", "neg_left", "pos_right", "neg_right"
# Both classes are in the node, and neither child is empty.
counts = st.tuples(*[st.integers(0, 9)] * 4).filter(
    lambda n: all([n[0] + n[2], n[1] + n[3], n[0] + n[1], n[2] + n[3]])
)


def by_affinity(a, b, c, d):
    """Return the Hellinger distance in the slides' other form."""
    return math.sqrt(
        max(0, 2 - 2 * (math.sqrt(a * b) + math.sqrt(c * d)) / math.sqrt((a + c) * (b + d)))
    )


def by_variance(a, b, c, d):
    """Return the Gini gain, as twice the variance between the children's means."""
    return 2 * (a * d - b * c) ** 2 / ((a + b) * (c + d) * (a + b + c + d) ** 2)


def call(function, counts):
    return function(**dict(zip(NAMES, counts, strict=True)))


@hellinger(points=6)
@given(counts)
def test_the_hellinger_distance_of_any_split(student, counts):
    a, b, c, d = counts
    slips = {
        "the outer square root is missing": by_affinity(*counts) ** 2,
        "you divide by sqrt(2), as some books do": by_affinity(*counts) / math.sqrt(2),
        "the shares are of each branch; they should be of each class": by_affinity(a, c, b, d),
    }
    student.expect(call(student.hellinger, counts), by_affinity(*counts), slips)


@hellinger(points=2)
@given(counts, st.sampled_from([2, 10, 50]))
def test_copies_of_the_negatives_change_nothing(student, counts, m):
    a, b, c, d = counts
    before = student.numbers(call(student.hellinger, counts), (), "a distance")
    what = f"the same as with 1/{m} of the negatives,"
    student.expect(call(student.hellinger, (a, m * b, c, m * d)), before, what=what)
    student.require(before > 0 or a * d == b * c, "a distance above 0", before)


@gini(points=8)
@given(counts)
def test_the_gini_gain_of_any_split(student, counts):
    a, b, c, d = counts
    node, left, right = (2 * p * n / (p + n) ** 2 for p, n in [(a + c, b + d), (a, b), (c, d)])
    slips = {
        "the children are not weighted by their sizes": node - (left + right) / 2,
        "a factor 2 is missing from the impurity": by_variance(*counts) / 2,
        "this is the children's impurity, not the gain": node - by_variance(*counts),
    }
    student.expect(call(student.gini_gain, counts), by_variance(*counts), slips)


def table(rows):
    """Return (X, y) from rows whose last entry is the label."""
    return np.array(rows, dtype=float)[:, :-1], np.array(rows)[:, -1]


def rows_of(d, largest, **options):
    row = st.tuples(*[st.integers(0, largest)] * d, st.integers(0, 1))
    return st.lists(row, min_size=2, max_size=8, **options).filter(
        lambda rows: len({row[-1] for row in rows}) == 2
    )


def positives_right_less_negatives_right(pos_left, neg_left, pos_right, neg_right):
    """A criterion that is not symmetric, and can be negative."""
    return pos_right - neg_right


def check_split(student, X, y, criterion):
    scores = {}
    for feature, column in enumerate(X.T):
        for low, high in itertools.pairwise(sorted(set(column))):
            cells = [(column <= low) & (y == 1), (column <= low) & (y == 0)]
            cells += [(column >= high) & (y == 1), (column >= high) & (y == 0)]
            scores[feature, float(low + high) / 2] = criterion(*(int(c.sum()) for c in cells))
    got = student.best_split(X=X, y=y, criterion=criterion)
    if not scores:
        return student.require(got is None, "None, since no feature has two values", got)
    best = [key for key in scores if scores[key] >= max(scores.values()) - 1e-9]
    wanted = " or ".join(map(show, best))
    cause = "the best score so far starts too high; a split counts even if it scores 0 or less"
    student.require(got is not None, wanted, got, cause)
    feature, threshold = student.numbers(got, (2,), "(feature, threshold)")
    causes = ["the threshold is a data value, not a midpoint"] if threshold in X else []
    found = any(feature == f and abs(threshold - t) < 1e-9 for f, t in best)
    return student.require(found, wanted, got, *causes)


def gini_gain(pos_left, neg_left, pos_right, neg_right):
    return by_variance(pos_left, neg_left, pos_right, neg_right)


criteria = st.sampled_from([gini_gain, positives_right_less_negatives_right])


@split(points=7)
@given(rows_of(1, 20, unique_by=lambda row: row[0]), criteria)
def test_the_best_split_of_one_feature_without_ties(student, rows, criterion):
    check_split(student, *table(rows), criterion)


@split(points=5)
@given(rows_of(2, 2), criteria)
def test_the_best_split_of_two_features_with_ties(student, rows, criterion):
    check_split(student, *table(rows), criterion)


@split(points=2)
def test_constant_features_have_no_split(student):
    check_split(student, *table([(3, 5, 0), (3, 5, 1)]), gini_gain)


def at_second_smallest_value(X, y):
    """A stand-in for best_split, on the first feature that varies. A row lies on its threshold."""
    varying = [(j, sorted(set(column))) for j, column in enumerate(X.T) if len(set(column)) > 1]
    return (varying[0][0], float(varying[0][1][1])) if varying else None


def check_node(student, node, X, y, cutoff, where="the root"):
    student.require(isinstance(node, dict), f"a dict at {where}", node)
    found = at_second_smallest_value(X, y)
    stops = {
        "its rows are of one class": len(set(y)) == 1,
        f"it has fewer rows than the cutoff ({len(y)} < {cutoff})": len(y) < cutoff,
        "find_split returns None": found is None,
    }
    if reasons := [reason for reason, holds in stops.items() if holds]:
        student.require("value" in node, f"a leaf at {where}, since {reasons[0]}", node)
        slips = {"the leaf holds a majority label, not the share of 1s": round(y.mean())}
        student.expect(node["value"], y.mean(), slips, f"at {where}, the value")
        return
    causes = ["you stop at <= cutoff; the rule is < cutoff"] if len(y) == cutoff else []
    complete = {"feature", "threshold", "left", "right"} <= set(node)
    student.require(complete, f"a split with its four keys at {where}", node, *causes)
    student.expect((node["feature"], node["threshold"]), found, what=f"at {where}, the split")
    right = X[:, found[0]] >= found[1]
    for side, rows in [("left", ~right), ("right", right)]:
        check_node(student, node[side], X[rows], y[rows], cutoff, f"{where} > {side}")


def check_tree(student, rows, cutoff):
    X, y = table(rows)
    tree = student.grow(X=X, y=y, cutoff=cutoff, find_split=at_second_smallest_value)
    check_node(student, tree, X, y, cutoff)


@grow(points=8)
@given(rows_of(2, 3))
def test_a_tree_grown_in_full(student, rows):
    check_tree(student, rows, cutoff=1)


@grow(points=4)
@given(rows_of(2, 3), st.integers(2, 6))
def test_a_tree_with_a_cutoff(student, rows, cutoff):
    check_tree(student, rows, cutoff)


def quadrants(values):
    """Return a tree that cuts both features at 1. Its leaves have these four values."""
    leaves = [{"value": value} for value in values]
    halves = [
        {"feature": 1, "threshold": 1.0, "left": a, "right": b} for a, b in (leaves[:2], leaves[2:])
    ]
    return {"feature": 0, "threshold": 1.0, "left": halves[0], "right": halves[1]}


CORNERS = np.array([[0.0, 0.0], [0.0, 2.0], [2.0, 0.0], [2.0, 2.0]])
tenths = st.integers(0, 10).map(lambda i: i / 10)


@predict(points=4)
@given(st.tuples(*[tenths] * 4), st.sampled_from([0.55, 0.05, 0.25]))
def test_each_row_gets_the_vote_of_its_leaf(student, values, vote):
    got = student.predict(tree=quadrants(values), X=CORNERS, vote=vote)
    slips = {"you vote at 1/2, and ignore the argument": [int(value > 0.5) for value in values]}
    student.expect(got, [int(value > vote) for value in values], slips)


@predict(points=2)
def test_a_row_on_a_threshold_goes_right(student):
    got = student.predict(tree=quadrants([0, 0, 0, 1]), X=np.ones((1, 2)), vote=0.5)
    student.expect(got, [1], {"x <= threshold goes left; the rule is x < threshold": [0]})


@predict(points=2)
def test_a_leaf_that_equals_the_vote_says_0(student):
    got = student.predict(tree={"value": 0.25}, X=np.ones((1, 2)), vote=0.25)
    student.expect(got, [0], {"you use >= on the leaf's value; the rule is >": [1]})


test_explore_gives_a_figure_and_an_answer = explore_check()


def your_values(rng):
    return {
        "rows": rng.randint(20, 30),
        "positives": rng.randint(7, 10),
        "copies": rng.randint(3, 6),
    }


def best_thresholds(y, criterion, copies):
    """Return every best threshold for x = 1, 2, ..., with that many copies of each negative."""
    pos, neg = np.cumsum(y), copies * np.cumsum(1 - y)
    cuts = range(len(y) - 1)
    scores = [criterion(pos[i], neg[i], pos[-1] - pos[i], neg[-1] - neg[i]) for i in cuts]
    return [i + 1.5 for i in cuts if scores[i] >= max(scores) - 1e-12]


def flipped(student):
    """Check that your number of copies moves Gini's split. Return the labels and that number."""
    yours = your_values(student.seeded("a5"))
    y, copies = (
        student.numbers(student.flip_gini(**yours), (yours["rows"],), "labels"),
        yours["copies"],
    )
    valid = set(y) <= {0, 1} and y.sum() == yours["positives"]
    student.require(valid, f"labels 0 and 1, with {yours['positives']} ones", y)
    for name, criterion, m in [
        ("Hellinger", by_affinity, 1),
        ("Gini", by_variance, 1),
        ("Gini", by_variance, copies),
    ]:
        best = best_thresholds(y, criterion, m)
        student.require(len(best) == 1, f"one best threshold for {name} at m = {m}, no tie", best)
    before, after = (best_thresholds(y, by_variance, m) for m in (1, copies))
    student.require(after != before, f"Gini's threshold to leave {before} at m = {copies}", after)
    return y, copies


@BREAK_IT(points=15)
def test_your_number_of_copies_moves_the_gini_split(student):
    flipped(student)


@BREAK_IT(points=15)
def test_no_smaller_number_does(student):
    y, copies = flipped(student)
    before = best_thresholds(y, by_variance, 1)
    for m in range(2, copies):
        now = best_thresholds(y, by_variance, m)
        student.require(now == before, f"Gini's threshold still to be {before} at m = {m}", now)
