"""A forest is the mean of trees that the one grower makes from bags."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference import forest
from reference.forest import HellingerForest, RandomForest, draw_features
from reference.growing import Growth, grow_together
from reference.splits import ranked
from reference.tree import ClassificationTree, HellingerTree
from tests import literal_tree as literal
from tests.test_tree import as_rows, noisy, samples


@given(samples(most=25), st.sampled_from([None, 3]), st.integers(0, 99))
def test_trees_grown_together_are_the_trees_of_their_own_bags(sample, budget, seed):
    X, y = sample
    bags = np.random.default_rng(seed).integers(len(X), size=(3, len(X)))
    growth = Growth(cutoff=3, max_leaves=budget, midpoints=False)
    for tree, bag in zip(grow_together(ranked(X, 2.0 * y - 1), bags, growth), bags, strict=True):
        expected = literal.best_first(as_rows(X[bag], y[bag]), 3, "hellinger", 1, budget or np.inf)
        assert literal.as_nested(tree) == expected


def test_a_node_tries_its_drawn_features_and_all_of_them_only_if_those_allow_no_cut():
    X, y = np.array([[0.0, 0, 7], [0, 1, 7], [1, 1, 7], [1, 1, 7]]), np.array([-1.0, -1, 1, 1])
    bags = np.tile(np.arange(4), (3, 1))
    trees = grow_together(ranked(X, y), bags, Growth(cutoff=4), lambda _: np.array([[0, 2, 1]]))
    assert [tree.feature[0] for tree in trees] == [0, 0, 1]


def test_each_node_draws_different_features_and_every_set_is_as_likely():
    rng = np.random.default_rng(0)
    sets = Counter(frozenset(draw_features(rng, 5, 2, 3)[:, 1]) for _ in range(2000))
    assert len(sets) == 10 and all(len(s) == 2 and 150 < n < 250 for s, n in sets.items())


def test_the_estimate_is_the_mean_over_the_trees_whatever_the_batches(monkeypatch):
    X, y = noisy(90, 4)
    for name, size in [("ROWS_AT_ONCE", 200), ("ROWS_TO_WALK", 40), ("WALKERS", 100)]:
        monkeypatch.setattr(forest, name, size)
    model = HellingerForest(7).fit(X, y)
    trees = [literal.as_nested(tree) for tree in model.trees_]
    expected = [sum(literal.traverse(tree, x) for tree in trees) / 7 for x in X]
    assert model.predict_proba(X)[:, 1].tolist() == expected
    assert np.array_equal(model.predict(X), np.array(expected) > y.mean())
    assert {tree.positives[0] + tree.negatives[0] for tree in model.trees_} == {90}
    assert len({tree.positives[0] for tree in model.trees_}) > 1


def test_the_seed_and_the_criterion_decide_the_forest():
    X, y = noisy(200, 5)
    one, same, reseeded, gini = (
        model.fit(X, y).decision_function(X).tolist()
        for model in (
            HellingerForest(5),
            RandomForest(5, criterion="hellinger"),
            HellingerForest(5, random_state=1),
            RandomForest(5),
        )
    )
    assert one == same and one != reseeded and one != gini


def test_fewer_features_a_node_make_the_roots_differ():
    X, y = noisy(400, 9)
    for tried, roots in [(1, 9), (9, 1), (99, 1)]:
        model = RandomForest(60, max_leaves=2, max_features=tried).fit(X, y)
        assert len({tree.feature[0] for tree in model.trees_}) == roots


def test_bags_without_the_rare_row_are_single_leaves():
    X, y = np.arange(30)[:, None], [0] * 29 + [1]
    model = HellingerForest(40).fit(X, y)
    assert {len(tree.leaves) for tree in model.trees_} == {1, 2}
    assert model.predict([[0], [29]]).tolist() == [0, 1]


def test_every_tree_and_forest_has_the_same_defaults():
    shared = HellingerTree().get_params()
    for model in (ClassificationTree(), HellingerForest(), RandomForest()):
        assert shared.items() <= model.get_params().items()


def test_the_estimates_are_as_close_to_scikit_learns_as_its_own_with_another_seed():
    peer = pytest.importorskip("sklearn.ensemble").RandomForestClassifier
    (X, y), (new, _) = noisy(600, 4), noisy(300, 4, seed=1)
    ours = RandomForest(50, cutoff=2).fit(X, y).predict_proba(new)
    theirs, again = (peer(50, random_state=s).fit(X, y).predict_proba(new) for s in (0, 1))
    assert np.abs(ours - theirs).mean() < 1.2 * np.abs(again - theirs).mean()


@pytest.mark.parametrize("setting", ["n_estimators", "max_features"])
def test_bad_settings_are_refused_by_name(setting):
    with pytest.raises(ValueError, match=f"^{setting} must be a whole number"):
        HellingerForest(**{setting: 0}).fit([[0], [1]], [0, 1])
