"""CBH and HDDT against the slides' pseudocode, and the cases where that never ends."""

import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference import nodes, splits
from reference.estimator import ConstantFitWarning, NotFittedError
from reference.forest import RandomForest
from reference.growing import Growth, grow
from reference.hellinger_net import HellingerNet
from reference.resampled import Resampled
from reference.sampling import RandomOverSampler, RandomUnderSampler
from reference.selection import stratified_folds
from reference.splits import cbh, hellinger_by_value
from reference.tree import ClassificationTree, HellingerTree
from tests import literal_tree as literal
from tests.known import cases, exactly
from tests.literal_tree import as_nested
from tests.tally import tally

CRITERIA = ["hellinger", "gini", "entropy", "misclassification"]
MAY_BE_ONE_LEAF = pytest.mark.filterwarnings("ignore::reference.ConstantFitWarning")
XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])


@st.composite
def samples(draw, most=40):
    """Small tables with both classes, whose columns range from constant to all different."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n = draw(st.integers(2, most))
    levels = draw(st.lists(st.sampled_from([1, 2, 3, 6, 20, 1000]), min_size=1, max_size=4))
    y = (rng.random(n) < draw(st.sampled_from([0.1, 0.3, 0.5, 0.9]))).astype(int)
    y[:2] = 0, 1
    return rng.integers(levels, size=(n, len(levels))) - 1.0, y


def as_rows(X, y):
    return list(zip(X.tolist(), y.tolist(), strict=True))


def noisy(n, d, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, (X[:, 0] + rng.normal(size=n) > 1.5).astype(int)


@cases("cbh")
def test_cbh_on_worked_cases(inputs, expected):
    values, distances = hellinger_by_value(inputs["x"], inputs["y"])
    assert values.tolist() == expected["candidates"]
    assert distances.tolist() == exactly(expected["hellinger"])
    distance, v = cbh(inputs["x"], inputs["y"])
    assert (distance, v) == (
        exactly(expected["best_hellinger"]),
        expected["best_threshold_as_printed"],
    )


@pytest.mark.theorems
@given(samples())
def test_cbh_is_algorithm_1(sample):
    X, y = sample
    squared, v = literal.CBH(as_rows(X, y), 0)
    assert cbh(X[:, 0], y) == (pytest.approx(float(squared.sqrt()), rel=0, abs=1e-12), v)
    tally("Slides: CBH = its pseudocode")


@pytest.mark.theorems
@given(samples(), st.integers(0, 12))
@MAY_BE_ONE_LEAF
def test_hddt_is_algorithm_2(sample, cutoff):
    X, y = sample
    model = HellingerTree(cutoff, threshold=0.5, midpoints=False).fit(X, y)
    expected = literal.HDDT(as_rows(X, y), cutoff)
    assert as_nested(model.tree_) == expected
    points = np.concatenate([X, X - 0.5, X[::-1] + 0.5])
    t_n = np.array([literal.traverse(expected, x) for x in points])
    assert np.array_equal(model.predict_proba(points)[:, 1], t_n)
    assert np.array_equal(model.predict(points), t_n > 0.5)
    tally("Slides: HDDT = its pseudocode")


@pytest.mark.parametrize("criterion", CRITERIA)
@given(samples(), st.integers(0, 8), st.sampled_from([1, 1, 2, 4]), st.none() | st.integers(1, 9))
@MAY_BE_ONE_LEAF
def test_every_criterion_and_limit_matches_the_loops(criterion, sample, cutoff, least, budget):
    model = ClassificationTree(criterion, cutoff, budget, min_leaf=least, midpoints=False)
    expected = literal.best_first(as_rows(*sample), cutoff, criterion, least, budget or np.inf)
    assert as_nested(model.fit(*sample).tree_) == expected
    assert model.n_leaves_ == len(model.tree_.splits) + 1


@given(samples())
def test_blocks_of_features_and_wide_keys_change_nothing(sample):
    expected = as_nested(HellingerTree(2).fit(*sample).tree_)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splits, "BLOCK", 30)
        patch.setattr(splits, "_integers", lambda bits: np.int64)
        assert as_nested(HellingerTree(2).fit(*sample).tree_) == expected


def test_keys_widen_before_they_overflow():
    """Twenty bits of code and 2¹⁴ nodes, each with 16 positives and then 16 negatives."""
    X, runs = np.arange(2.0**19)[:, None], np.arange(2**19) >> 5
    level = splits.Level(np.arange(2**19), runs, np.full((2, 2**14), 16.0))
    sample = splits.ranked(X, np.where(X[:, 0] % 32 < 16, 1.0, -1.0))
    found = splits.best_splits(sample, level, "hellinger", min_leaf=1)
    assert np.array_equal(found.ranks[1], np.arange(16, 2**19, 32)) and not found.cost.any()


def test_every_way_of_walking_reaches_the_same_leaves(monkeypatch):
    X, y = noisy(700, 3)
    model = HellingerTree(2).fit(X, y)
    points = np.asfortranarray(noisy(500, 3, seed=1)[0])
    nested = as_nested(model.tree_)
    expected = [literal.traverse(nested, x) for x in points]
    monkeypatch.setattr(nodes, "GROUP", 201)
    for crowd in (1, 40, 1000):
        monkeypatch.setattr(nodes, "CROWD", crowd)
        assert model.tree_.mean[model.apply(points)].tolist() == expected


@given(samples())
def test_midpoints_part_the_training_rows_alike_and_touch_none_of_the_nodes_rows(sample):
    X, y = sample
    ours, printed = (HellingerTree(2, midpoints=m).fit(X, y) for m in (True, False))
    assert np.array_equal(ours.apply(X), printed.apply(X))
    if ours.n_leaves_ > 1:
        x, v = X[:, ours.tree_.feature[0]], printed.tree_.threshold[0]
        assert ours.tree_.threshold[0] == (x[x < v].max() + v) / 2


@given(samples(), st.integers(2, 20))
def test_repeating_a_class_moves_no_hellinger_cut(sample, m):
    X, y = sample
    copies = np.where(y == 1, m, 1)
    before = HellingerTree(2).fit(X, y).tree_
    after = HellingerTree(2).fit(X.repeat(copies, axis=0), y.repeat(copies)).tree_
    assert np.array_equal(before.feature, after.feature)
    assert np.array_equal(before.threshold, after.threshold)


@pytest.mark.parametrize(("criterion", "moves_to"), [("gini", 2), ("entropy", 2), ("hellinger", 5)])
def test_repeating_a_class_moves_the_cut_of_gini_and_entropy(criterion, moves_to):
    X, y = np.arange(1, 6)[:, None], np.array([0, 1, 0, 0, 1])
    model = ClassificationTree(criterion, cutoff=2, midpoints=False)
    assert model.fit(X, y).tree_.threshold[0] == 5
    assert (
        model.fit(X.repeat(1 + 9 * y, axis=0), y.repeat(1 + 9 * y)).tree_.threshold[0] == moves_to
    )


@MAY_BE_ONE_LEAF
def test_the_cutoff_counts_rows_so_skew_still_changes_the_tree():
    X, y = np.arange(5)[:, None], np.array([0, 1, 0, 0, 1])
    assert HellingerTree().fit(X, y).n_leaves_ == 1
    assert HellingerTree().fit(X.repeat(1 + 9 * y, axis=0), y.repeat(1 + 9 * y)).n_leaves_ == 4


def test_as_printed_cbh_is_0_over_0_on_a_pure_node_and_ours_stops():
    with pytest.raises(ArithmeticError):
        literal.CBH([([0], 1), ([1], 1)], 0)
    assert as_nested(grow(np.arange(30.0)[:, None], np.ones(30), Growth())) == (30, 0)
    with pytest.raises(ValueError, match="only one class"):
        cbh([0, 1], [1, 1])


def test_as_printed_hddt_never_leaves_the_root_of_xor_and_ours_learns_it():
    T = as_rows(*XOR)
    assert literal.parted(T, *literal.argmax_f(T, "hellinger", min_leaf=0)) == ([], T)
    for criterion in CRITERIA:
        model = ClassificationTree(criterion, cutoff=2).fit(*XOR)
        assert np.array_equal(model.predict(XOR[0]), XOR[1]) and model.n_leaves_ == 4


def test_ties_go_to_the_lowest_feature_then_the_lowest_value():
    X, y = np.array([[7, 1, 1], [7, 2, 2], [7, 3, 3]]), [0, 1, 0]
    assert as_nested(HellingerTree(3).fit(X, y).tree_) == (1, 1.5, (0, 1), (1, 1))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_constant_columns_and_contradictory_duplicates_end_in_a_leaf(criterion):
    model = ClassificationTree(criterion, cutoff=0)
    assert as_nested(model.fit(np.ones((20, 3)), [0] * 17 + [1] * 3).tree_) == (3, 17)
    assert model.decision_function([[0, 1, 2]]).tolist() == [0]
    model.fit([[0.0], [-0.0], [1], [1], [1]], [0, 1, 0, 0, 1])
    assert as_nested(model.tree_) == (0, 0.5, (1, 1), (1, 2))


@pytest.mark.parametrize("midpoints", [True, False])
@pytest.mark.parametrize(
    "x",
    [
        [1e-9, 2e-9, 3e-9, 4e-9],
        1.7e9 + np.arange(4),
        1 + np.arange(4) * np.finfo(float).eps,
        1 + np.arange(1, 5) * np.finfo(float).eps,
        np.arange(4) * 5e-324,
        [-1.7e308, 0, 1.6e308, 1.7e308],
        [-1.7e308, -1.6e308, -1.5e308, 1.7e308],
    ],
)
def test_very_close_and_very_large_values_are_told_apart(x, midpoints):
    X = np.array(x)[:, None]
    model = HellingerTree(2, midpoints=midpoints).fit(X, [0, 0, 0, 1])
    assert model.predict(X).tolist() == [0, 0, 0, 1] and model.n_leaves_ == 2
    assert float(model.rules().split()[3].rstrip(":")) == model.tree_.threshold[0]


def test_a_tree_deeper_than_pythons_stack_fits_predicts_prints_and_pickles():
    X, y = np.arange(1500)[:, None], np.arange(1500) % 2
    model = pickle.loads(pickle.dumps(HellingerTree(2).fit(X, y)))
    assert max(depth for _, depth in model.tree_.walk()) == 1499
    assert np.array_equal(model.predict(X), y)
    lines = model.rules().splitlines()
    assert len(lines) == 3 * 1500 - 2 and max(map(len, lines)) < 130 and "[1499] " in lines[-1]


def test_the_default_vote_is_at_the_prior_and_finds_what_one_half_misses():
    """Two points with η = 0.05 and 0.35: AM is 47/64 at the prior, and 1/2 at one half."""
    X, y = np.repeat([[0], [1]], 20, axis=0), [1] + [0] * 19 + [1] * 7 + [0] * 13
    model = HellingerTree().fit(X, y)
    assert (model.threshold_, model.score(X, y)) == (0.2, 47 / 64)
    assert HellingerTree(threshold=0.5).fit(X, y).score(X, y) == 0.5


def test_swapping_the_names_of_the_classes_changes_no_answer():
    X, y = noisy(300, 4)
    first, second = (
        HellingerTree().fit(X, np.array(names)[y]) for names in (["a", "b"], ["b", "a"])
    )
    assert np.array_equal(first.predict(X) == "b", second.predict(X) == "a")


def test_resampling_inside_fit_keeps_a_full_tree_at_chance_on_noise():
    X, y = np.random.default_rng(0).normal(size=(300, 10)), np.array([1] * 30 + [0] * 270)

    def cross_validated(model, X, y):
        return np.mean([model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in stratified_folds(y)])

    tree = ClassificationTree(cutoff=2)
    assert 0.4 < cross_validated(Resampled(RandomOverSampler(), tree), X, y) < 0.6
    assert cross_validated(tree, *RandomOverSampler().fit_resample(X, y)) > 0.85


def test_a_fit_needs_under_six_times_the_memory_of_its_table():
    X, y = noisy(50_000, 20)
    tracemalloc.start()
    HellingerTree(max_leaves=4).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * X.nbytes


def test_rules_name_the_features_and_the_classes():
    model = HellingerTree(2).fit([[0, 1], [0, 3], [2, 1], [2, 3]], ["ok", "ok", "ok", "sick"])
    assert model.rules(["age", "dose\n"]).splitlines() == [
        "if age < 1.0:",
        "  predict ok  (0 of 2 rows are sick)",
        "else:",
        r"  if dose\n < 2.0:",
        "    predict ok  (0 of 1 rows are sick)",
        "  else:",
        "    predict sick  (1 of 1 rows are sick)",
    ]
    assert (
        HellingerTree(2).fit([[0], [2 / 3]], [0, 1]).rules(digits=2).startswith("if x[0] < 0.33:")
    )
    with pytest.raises(ValueError, match="1 names for 2 features"):
        model.rules(["age"])
    with pytest.raises(NotFittedError):
        HellingerTree().rules()
    assert str(HellingerTree(3)) == "HellingerTree(cutoff=3)"


def test_rules_take_a_data_frames_columns():
    frame = pytest.importorskip("pandas").DataFrame({"age": [1, 2]})
    assert str(HellingerTree(2).fit(frame, [0, 1])).startswith("if age < 1.5:")


@pytest.mark.parametrize(
    "setting",
    [
        {"criterion": "twoing"},
        {"cutoff": -1},
        {"max_leaves": 0},
        {"min_leaf": 0.5},
        {"midpoints": "no"},
        {"threshold": "half"},
        {"threshold": 1},
    ],
)
def test_bad_settings_are_refused_by_name(setting):
    with pytest.raises(ValueError, match=f"^{next(iter(setting))}.* must be"):
        ClassificationTree(**setting).fit(*XOR)


@pytest.mark.parametrize("model", [HellingerTree(), RandomForest(5), HellingerNet(steps=5)])
def test_fewer_rows_than_the_cutoff_give_one_warning_at_the_callers_line(model):
    X, y = np.arange(10)[:, None], np.arange(10) > 6
    model.fit(X, y)  # silent, though the net's folds are smaller
    with pytest.warns(ConstantFitWarning, match="cutoff=10") as caught:
        model.fit(X[1:], y[1:])
    assert [warning.filename for warning in caught] == [__file__]
    assert np.ptp(model.decision_function(X)) == 0
    with pytest.warns(ConstantFitWarning):
        Resampled(RandomUnderSampler(), model).fit(X, y)
