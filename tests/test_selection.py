"""Folds and splits keep both classes on both sides, and the search never sees held-out rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.sampling import SMOTE, RandomOverSampler
from reference.selection import search, stratified_folds, stratified_splits, validation_folds


def labels(n_rare, n_common):
    return np.random.default_rng(0).permutation([1.0] * n_rare + [-1.0] * n_common)


def row_numbers(y):
    return np.arange(len(y), dtype=float)[:, None]


def as_lists(splits):
    return [(train.tolist(), held_out.tolist()) for train, held_out in splits]


@given(st.integers(2, 6), st.integers(0, 9), st.integers(0, 30), st.integers(0, 99))
def test_folds_hold_out_each_row_once_and_share_each_class_evenly(folds, more, most, seed):
    y = labels(folds + more, folds + most)
    splits = as_lists(stratified_folds(y, folds, seed))
    assert len(splits) == folds
    assert sorted(row for _, held_out in splits for row in held_out) == list(range(len(y)))
    assert all(sorted(train + held_out) == list(range(len(y))) for train, held_out in splits)
    for counted in (y > 0, y < 0, y != 0):
        assert np.ptp([counted[held_out].sum() for _, held_out in splits]) <= 1


@pytest.mark.parametrize(
    ("n_rare", "test_size", "held"),
    [(10, 0.2, [2, 10]), (2, 0.2, [1, 10]), (2, 0.999, [1, 49]), (9, 0.3, [3, 15])],
)
def test_splits_hold_out_a_share_of_each_class_but_never_none_or_all(n_rare, test_size, held):
    y = labels(n_rare, 50)
    splits = as_lists(stratified_splits(y, 4, test_size))
    assert len({tuple(test) for _, test in splits}) == 4
    for train, test in splits:
        assert sorted(train + test) == list(range(len(y)))
        assert [(y[test] > 0).sum(), (y[test] < 0).sum()] == held


@pytest.mark.parametrize("split", [stratified_folds, stratified_splits])
@pytest.mark.parametrize("n_rare", [6, 20])
def test_splits_depend_on_the_seed_and_not_on_class_names(split, n_rare):
    y = labels(n_rare, 20)
    expected = as_lists(split(y))
    assert as_lists(split(-y)) == as_lists(split(np.where(y > 0, "fraud", "ok"))) == expected
    assert as_lists(split(y, random_state=1)) != expected


@pytest.mark.parametrize("flip", [1, -1])
def test_fewer_rare_rows_than_folds_is_refused_with_both_counts(flip):
    with pytest.raises(ValueError, match="3 rows, too few for 5 folds"):
        stratified_folds(flip * labels(3, 37), 5)


def test_impossible_splits_are_refused():
    with pytest.raises(ValueError, match="rare class has 1 row"):
        stratified_splits(labels(1, 9))
    with pytest.raises(ValueError, match="rare class has 1 row"):
        search(lambda X, y, new: [new[:, 0]], np.eye(10), labels(1, 9))
    with pytest.raises(ValueError, match="folds must be"):
        stratified_folds(labels(5, 9), 1)
    with pytest.raises(ValueError, match="splits must be"):
        stratified_splits(labels(5, 9), 0)
    with pytest.raises(ValueError, match="test_size must be"):
        stratified_splits(labels(5, 9), test_size=1)


@pytest.mark.parametrize(("n_rare", "folds"), [(2, 2), (3, 3), (5, 5), (12, 5)])
@pytest.mark.parametrize("flip", [1, -1])
def test_validation_uses_fewer_folds_rather_than_an_undefined_score(n_rare, folds, flip):
    y = flip * labels(n_rare, 37)
    classes = [set(y[held_out]) for _, _, held_out in validation_folds(row_numbers(y), y)]
    assert classes == [{-1, 1}] * folds


@pytest.mark.parametrize("sampler", [RandomOverSampler(), SMOTE(3)])
def test_no_training_row_is_a_copy_or_a_child_of_a_held_out_row(sampler):
    y = labels(10, 40)
    # Each row has a column to itself, so a column is nonzero only in that row's descendants.
    for X_train, y_train, held_out in validation_folds(np.eye(50), y, sampler.fit_resample):
        assert not X_train[:, held_out].any()
        assert len(X_train) == 64 and y_train.sum() == 0


def test_a_sampler_that_fails_in_a_fold_says_where():
    with pytest.raises(ValueError, match="in one of 5 cross-validation folds, SMOTE"):
        list(validation_folds(np.eye(26), labels(6, 20), SMOTE().fit_resample))


def test_the_search_ranks_by_held_out_am_and_breaks_ties_to_the_earliest():
    y = labels(10, 90)

    def scores(X_train, y_train, X_held_out):
        assert not np.isin(X_held_out, X_train).any()
        assert np.array_equal(y_train, y[X_train[:, 0].astype(int)])
        truth = y[X_held_out[:, 0].astype(int)]
        half_the_negatives_wrong = np.where(np.cumsum(truth < 0) % 2, 1, truth)
        # Scoring 0 everywhere has the best accuracy here, 0.9 against 0.55.
        return [0 * truth, -truth, half_the_negatives_wrong, half_the_negatives_wrong]

    best, mean_am = search(scores, row_numbers(y), y)
    assert best == 2 and mean_am.tolist() == [0.5, 0, 0.75, 0.75]
