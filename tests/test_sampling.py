"""The samplers against their definitions, against imbalanced-learn, and on awkward input."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.estimator import clone
from reference.sampling import (
    SMOTE,
    EditedNearestNeighbours,
    RandomOverSampler,
    RandomUnderSampler,
    TomekLinks,
)

from .test_neighbours import every_pair

RANDOM = [RandomUnderSampler, RandomOverSampler, SMOTE]
SAMPLERS = [*RANDOM, TomekLinks, EditedNearestNeighbours]


def sample(n=200, n_rare=40, d=3, seed=0):
    rng = np.random.default_rng(seed)
    y = (rng.permutation(n) < n_rare).astype(int)
    return rng.normal(size=(n, d)) + y[:, None] / 2, y


def column(*values):
    return np.array(values)[:, None]


def others(X, k):
    return every_pair(X, X, k, np.arange(len(X)))


def kept_by_tomek(X, y):
    partner = others(X, 1)[:, 0]
    return [i for i, j in enumerate(partner) if not (y[i] == 0 and y[j] == 1 and partner[j] == i)]


def kept_by_enn(X, y, k):
    return [i for i, near in enumerate(others(X, k)) if y[i] == 1 or y[near].sum() <= k / 2]


@pytest.mark.parametrize("kind", SAMPLERS)
@pytest.mark.parametrize("n_rare", [40, 100])
@pytest.mark.parametrize("names", [(1, 0), (-1, 1), ("ok", "fraud"), (False, True), (2.5, 7.0)])
def test_renaming_the_classes_changes_nothing_even_if_they_are_equal(kind, n_rare, names):
    X, y = sample(n_rare=n_rare)
    X_new, y_new = kind().fit_resample(X, y)
    X_renamed, y_renamed = kind().fit_resample(X, np.array(names)[y])
    assert np.array_equal(X_renamed, X_new)
    assert np.array_equal(y_renamed, np.array(names)[y_new])
    assert y_renamed.dtype == np.array(names).dtype


@pytest.mark.parametrize("kind", SAMPLERS)
def test_inputs_are_neither_changed_nor_shared(kind):
    X, y = sample(n_rare=100)
    X.flags.writeable = y.flags.writeable = False
    X_new, y_new = kind().fit_resample(X, y)
    assert not np.shares_memory(X, X_new) and not np.shares_memory(y, y_new)


@pytest.mark.parametrize("kind", [kind for kind in SAMPLERS if kind is not SMOTE])
def test_sample_indices_name_the_rows_and_keep_their_order(kind):
    (X, y), sampler = sample(), kind()
    X_new, y_new = sampler.fit_resample(X, y)
    rows = sampler.sample_indices_
    assert np.array_equal(X_new, X[rows]) and np.array_equal(y_new, y[rows])
    assert (np.diff(rows[: len(X)]) > 0).all()
    assert set(np.flatnonzero(y)) <= set(rows)


@pytest.mark.parametrize(("kind", "size"), list(zip(RANDOM, [40, 160, 160], strict=True)))
def test_random_samplers_balance_the_classes_as_the_seed_decides(kind, size):
    X, y = sample()
    X_new, y_new = kind().fit_resample(X, y)
    assert np.bincount(y_new).tolist() == [size, size]
    assert np.array_equal(X_new, clone(kind(random_state=0)).fit_resample(X, y)[0])
    assert not np.array_equal(X_new, kind(random_state=1).fit_resample(X, y)[0])


def test_random_draws_are_uniform():
    X, y = sample(n=4004, n_rare=4)
    over = RandomOverSampler()
    over.fit_resample(X, y)
    assert np.bincount(over.sample_indices_)[y == 1] == pytest.approx([1000] * 4, abs=110)  # 4 SD
    X, y = sample(n=6, n_rare=2)
    under, kept = RandomUnderSampler(np.random.default_rng(0)), np.zeros(6)
    for _ in range(400):
        under.fit_resample(X, y)
        kept[under.sample_indices_] += 1
    assert kept[y == 0] == pytest.approx([200] * 4, abs=40)  # 4 SD


@pytest.mark.parametrize("kind", SAMPLERS)
def test_only_samplers_without_distances_let_nan_through(kind):
    X, y = sample()
    X[y == 1, 0] = np.nan
    if kind in (RandomUnderSampler, RandomOverSampler):
        X_new, y_new = kind().fit_resample(X, y)
        assert np.array_equal(np.isnan(X_new[:, 0]), y_new == 1)
    else:
        with pytest.raises(ValueError, match="X has NaN"):
            kind().fit_resample(X, y)


@pytest.mark.parametrize("kind", SAMPLERS)
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (column(0, 1, np.inf), [0, 0, 1], "infinity"),
        (column(0, 1, 2), [0, 0, 0], "only one class"),
        (column(0, 1, 2), [0, 1, 2], "3 classes"),
        (column(0, 1, 2), [0, 1], "lengths differ"),
        ([], [], "empty"),
    ],
)
def test_bad_samples_are_refused(kind, X, y, message):
    with pytest.raises(ValueError, match=message):
        kind().fit_resample(X, y)


@pytest.mark.parametrize("k", [0, 2.5, "3"])
def test_a_bad_number_of_neighbours_is_refused_by_name(k):
    with pytest.raises(ValueError, match="k_neighbors must be a whole number"):
        SMOTE(k).fit_resample(*sample())
    with pytest.raises(ValueError, match="n_neighbors must be a whole number"):
        EditedNearestNeighbours(k).fit_resample(*sample())


def test_smote_puts_each_child_uniformly_between_a_rare_row_and_a_rare_neighbour():
    (X, y), smote = sample(n=2010, n_rare=10), SMOTE(k_neighbors=3)
    X_new, y_new = smote.fit_resample(X, y)
    n, rare = len(X), np.flatnonzero(y)
    assert np.array_equal(X_new[:n], X) and np.array_equal(y_new[:n], y) and y_new[n:].all()
    assert smote.parents_[:n].tolist() == [[i, i] for i in range(n)]
    allowed = {(a, b) for a, near in zip(rare, others(X[rare], 3), strict=True) for b in rare[near]}
    assert set(map(tuple, smote.parents_[n:])) == allowed
    a, b = smote.parents_[n:].T
    u = (X_new[n:] - X[a]) / (X[b] - X[a])
    assert np.ptp(u, axis=1).max() < 1e-9  # one u for all the columns
    assert np.abs(np.sort(u[:, 0]) - np.linspace(0, 1, len(u))).max() < 0.045  # Kolmogorov, 0.1%


@pytest.mark.parametrize(("n_rare", "k"), [(3, 5), (5, 5), (2, 2)])
def test_smote_with_too_few_rare_rows_names_the_largest_k_that_works(n_rare, k):
    X, y = sample(n=13, n_rare=n_rare)
    message = f"k_neighbors={k} needs .* it has {n_rare}; .* works is k_neighbors={n_rare - 1}$"
    with pytest.raises(ValueError, match=message):
        SMOTE(k).fit_resample(X, y)
    assert SMOTE(n_rare - 1).fit_resample(X, y)[1].sum() == 13 - n_rare


def test_smote_with_one_rare_row_points_to_a_sampler_that_works():
    with pytest.raises(ValueError, match="it has 1; use RandomOverSampler"):
        SMOTE(1).fit_resample(*sample(n_rare=1))


@pytest.mark.parametrize("dtype", [int, np.uint8, np.float32, object])
def test_smote_does_not_cut_children_back_to_the_input_type(dtype):
    X, y = column(1, 2, *range(10, 110)), [1, 1] + [0] * 100
    children = SMOTE(1).fit_resample(X.astype(dtype), y)[0][102:]
    assert np.array_equal(children, SMOTE(1).fit_resample(X.astype(float), y)[0][102:])
    assert len(np.unique(children)) == 98 and ((children >= 1) & (children <= 2)).all()
    assert children.mean() == pytest.approx(1.5, abs=0.1)


@pytest.mark.parametrize(("y", "gone"), [([0, 1, 0, 0, 0, 1], 0), ([1, 0, 0, 0, 0, 1], 1)])
def test_duplicate_rows_of_different_classes_form_a_link(y, gone):
    tomek = TomekLinks()
    tomek.fit_resample(column(0, 0, 5, 6, 7.5, 20), y)
    assert tomek.sample_indices_.tolist() == [i for i in range(6) if i != gone]


def test_a_duplicate_row_is_never_its_own_neighbour():
    X, y = column(0, 0, 0, 5, 6, 7, 8), [1, 1, 0, 0, 0, 0, 0]
    enn, smote = EditedNearestNeighbours(2), SMOTE(1)
    enn.fit_resample(X, y), smote.fit_resample(X, y)
    assert enn.sample_indices_.tolist() == [0, 1, 3, 4, 5, 6]
    assert np.sort(smote.parents_[7:]).tolist() == [[0, 1]] * 3


def test_a_majority_vote_does_not_empty_a_class_that_a_unanimous_one_would():
    X, y = column(0, 1, 3, 7, 12, 20, 30, 43), [0, 0, 1, 0, 0, 0, 1, 0]
    assert EditedNearestNeighbours(3).fit_resample(X, y)[1].tolist() == y


@pytest.mark.parametrize("sampler", [TomekLinks(), EditedNearestNeighbours(1)])
@pytest.mark.parametrize("y", [["a", "b", "a", "b"], ["b", "a", "b", "a"]])
def test_cleaning_that_would_empty_a_class_names_it(sampler, y):
    with pytest.raises(ValueError, match=f"would remove every row of class '{y[1]}'"):
        sampler.fit_resample(column(0, 1, 10, 11), y)


@given(st.integers(0, 999), st.integers(1, 12), st.integers(1, 5), st.sampled_from([0, 1, 9]))
def test_cleaning_follows_its_definition_under_ties_and_offsets(seed, n_rare, k, digits):
    X, y = sample(n=120, n_rare=n_rare, d=2, seed=seed)
    X = X.round(digits) + 1.7e9
    tomek, enn = TomekLinks(), EditedNearestNeighbours(k)
    tomek.fit_resample(X, y), enn.fit_resample(X, y)
    assert tomek.sample_indices_.tolist() == kept_by_tomek(X, y)
    assert enn.sample_indices_.tolist() == kept_by_enn(X, y, k)


@pytest.mark.parametrize(("n", "n_rare", "d"), [(300, 90, 20), (4000, 400, 2), (4000, 80, 1)])
def test_cleaning_agrees_with_imbalanced_learn_where_nothing_ties(n, n_rare, d):
    peer = pytest.importorskip("imblearn.under_sampling")
    X, y = sample(n, n_rare, d)
    for ours, theirs in [
        (TomekLinks(), peer.TomekLinks()),
        (EditedNearestNeighbours(), peer.EditedNearestNeighbours(kind_sel="mode")),
    ]:
        ours.fit_resample(X, y), theirs.fit_resample(X, y)
        assert ours.sample_indices_.tolist() == sorted(theirs.sample_indices_)
        assert len(ours.sample_indices_) < n


@pytest.mark.parametrize("kind", SAMPLERS)
def test_samplers_work_in_a_pipeline_and_keep_column_names(kind):
    pipeline, pandas = pytest.importorskip("imblearn.pipeline"), pytest.importorskip("pandas")
    from sklearn.model_selection import cross_val_score
    from sklearn.naive_bayes import GaussianNB

    X, y = sample()
    frame = pandas.DataFrame(X, columns=["a", "b", "c"])
    model = pipeline.make_pipeline(kind(), GaussianNB()).fit(frame, y)
    by_hand = GaussianNB().fit(*kind().fit_resample(X, y))
    assert model.predict_proba(frame) == pytest.approx(by_hand.predict_proba(X))
    assert model[-1].feature_names_in_.tolist() == ["a", "b", "c"]
    assert cross_val_score(model, X, y, cv=2, scoring="roc_auc").mean() > 0.6
    assert np.array_equal(model[:1].fit(X, y).fit_resample(X, y)[0], kind().fit_resample(X, y)[0])
    assert kind.__name__ in model._repr_html_()
