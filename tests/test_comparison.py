"""``compare`` is fair: shared splits, no test row in any fit, and no result lost."""

import warnings
from typing import ClassVar

import numpy as np
import pytest

from reference.comparison import compare
from reference.datasets import load_dataset
from reference.erm import PlugIn
from reference.estimator import ConvergenceWarning
from reference.selection import stratified_splits


@pytest.fixture
def sample():
    y = (np.arange(100) % 5 == 0).astype(int)
    return np.random.default_rng(0).normal(size=(100, 2)) + y[:, None], y


class Spy:
    """Says 0 to everything, and remembers every table that any copy of it was fitted on."""

    seen: ClassVar[list] = []

    def fit(self, X, y):
        self.seen.append(X)

    def predict(self, X):
        return np.zeros(len(X), dtype=int)


def test_on_thyroid_plain_erm_wins_on_accuracy_and_loses_on_am():
    board = compare(load_dataset("thyroid"), methods=["erm", "plugin", "balanced"])
    assert 0.82 <= board.mean("erm") <= 0.90
    assert min(board.mean("plugin"), board.mean("balanced")) >= 0.95
    assert board.finding == "erm has the best accuracy and the worst AM"
    assert board.difference("balanced", "erm").low > 0


def test_all_methods_fit_on_the_same_rows_scaled_by_those_rows_alone(sample):
    X, y = sample
    X[::7, 0] = np.nan
    Spy.seen.clear()
    compare(X, y, {"a": Spy(), "b": Spy()}, splits=3)
    trains = [train for train, _ in stratified_splits(y, 3) for _ in "ab"]
    for seen, train in zip(Spy.seen, trains, strict=True):
        filled = np.where(np.isnan(X[train]), np.nanmedian(X[train], axis=0), X[train])
        np.testing.assert_allclose(seen, (filled - filled.mean(axis=0)) / filled.std(axis=0))


def test_unprepared_classifiers_get_the_rows_as_they_are(sample):
    Spy.seen.clear()
    board = compare(*sample, Spy(), splits=1, prepare=False)
    np.testing.assert_array_equal(Spy.seen[0], sample[0][stratified_splits(sample[1], 1)[0][0]])
    assert (board.mean("Spy", "accuracy"), board.mean("Spy", "am")) == (0.8, 0.5)


def test_a_peers_scores_are_those_of_its_own_cross_validation(sample):
    pytest.importorskip("sklearn")
    from sklearn.model_selection import cross_validate
    from sklearn.naive_bayes import GaussianNB
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    X, y = sample
    names = {"am": "balanced_accuracy", "f1": "f1", "auc_pr": "average_precision"}
    peer = make_pipeline(StandardScaler(), GaussianNB())
    expected = cross_validate(peer, X, y, cv=stratified_splits(y, 4), scoring=names)
    board = compare(X, np.where(y, "fraud", "ok"), [GaussianNB(), "plugin"], splits=4)
    for name in names:
        np.testing.assert_allclose(board.scores["GaussianNB()"][name], expected[f"test_{name}"])


def test_results_depend_on_the_seed_but_not_on_workers_or_label_names(sample):
    X, y = sample
    methods = ["undersample", "smote", PlugIn(lam=0.1)]
    results = compare(X, y, methods, 2).results
    assert compare(X, y, methods, 2, jobs=2).results == results
    assert compare(X.tolist(), np.where(y, "fraud", "ok").tolist(), methods, 2).results == results
    assert compare(X, y, methods, 2, random_state=1).results != results


def test_the_loss_reaches_the_linear_methods(sample):
    by_name = compare(*sample, {"m": "plugin"}, 2, loss="square")
    assert by_name.results == compare(*sample, {"m": PlugIn("square")}, 2).results
    assert by_name.results != compare(*sample, {"m": "plugin"}, 2).results


def test_a_method_that_cannot_run_is_reported_and_the_rest_are_kept(sample):
    X, y = sample[0][:25], sample[1][:25]
    board = compare(X, y, "smote, Balanced", splits=2)
    assert list(board.scores) == ["balanced"]
    assert "failed on 2 of 2 splits" in board.failures["smote"]
    assert "k_neighbors" in str(board)
    with pytest.raises(ValueError, match=r"no method ran.*k_neighbors"):
        compare(X, y, ["smote"], splits=2)


def test_a_flood_of_warnings_becomes_one_note(sample):
    class Noisy(Spy):
        def fit(self, X, y):
            for _ in range(50):
                warnings.warn("stopped short", ConvergenceWarning, stacklevel=1)

    notes = compare(*sample, {"a": Noisy(), "b": Noisy(), "c": Spy()}, 3).notes
    assert notes == ["a (3 of 3 splits), b (3 of 3 splits): stopped short"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"methods": ["emr"]}, "one of 'erm'"),
        ({"methods": [PlugIn]}, "with its brackets"),
        ({"methods": ["erm", "erm"]}, "two methods are called erm"),
        ({"methods": []}, "methods is empty"),
        ({"loss": "log"}, "one of 'logistic'"),
        ({"splits": 0}, "splits must be"),
        ({"pos_label": 2}, "not one of the labels"),
    ],
)
def test_bad_settings_are_refused_before_any_fit(sample, settings, message):
    with pytest.raises(ValueError, match=message):
        compare(*sample, **settings)
