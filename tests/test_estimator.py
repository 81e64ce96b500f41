"""The protocol that every classifier inherits, tried on the smallest possible learner."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest

from reference.estimator import Classifier, Estimator, NotFittedError, clone

X, Y = np.array([[0.0, 9], [1, 7], [2, 8], [5, 1]]), np.array([0, 0, 0, 1])
USES = ["predict", "decision_function", "predict_proba"]


@dataclass(eq=False, repr=False)
class Midpoint(Classifier):
    """Cut the first column half way between the class means."""

    slope: float = 1.0

    def _learn(self, X, y):
        self.means_, self.threshold_ = (X[y < 0, 0].mean(), X[y > 0, 0].mean()), 0.5

    def _score(self, X):
        low, high = self.means_
        return self.slope * (X[:, 0] - (low + high) / 2) / (high - low)

    def _eta_hat(self, X):
        return np.clip(0.5 + self._score(X), 0, 1)


@dataclass(eq=False, repr=False)
class Outer(Estimator):
    inner: object
    depth: int = 3


@pytest.mark.parametrize("names", [(0, 1), (-1, 1), (2, 1), (False, True), ("ok", "fraud")])
def test_models_predict_in_the_labels_they_were_fitted_on(names):
    y = np.array(names)[Y]
    model = Midpoint().fit(X, y)
    assert model.classes_.tolist() == sorted(names)
    assert np.array_equal(model.predict(X), y) and model.predict(X).dtype == y.dtype
    assert np.array_equal(model.decision_function(X) > 0, y == max(names))
    assert np.array_equal(model.classes_[model.predict_proba(X).argmax(axis=1)], y)


def test_a_score_of_zero_gives_the_first_class():
    model = Midpoint().fit(X, Y)
    assert model.predict([[3, 0], [4, 0]]).tolist() == [0, 1]
    assert model.predict_proba([[3, 0], [4, 0]]).tolist() == [[0.5, 0.5], [0.25, 0.75]]


def test_score_is_am_and_not_accuracy():
    assert Midpoint().fit(X, Y).score(np.zeros((4, 2)), Y) == 0.5


def test_labels_in_a_column_give_the_same_fit():
    assert Midpoint().fit(X, Y[:, None]).means_ == (1, 5)


def test_fit_learns_from_the_resampled_rows():
    assert Midpoint().fit(X, Y, resample=lambda X, y: (X[2:], y[2:])).means_ == (2, 5)


@pytest.mark.parametrize("use", USES)
def test_use_before_fit_or_on_other_columns_is_refused(use):
    with pytest.raises(NotFittedError, match="Midpoint is not fitted yet"):
        getattr(Midpoint(), use)(X)
    method = getattr(Midpoint().fit(X, Y), use)
    with pytest.raises(ValueError, match="X has 1 features, but Midpoint is expecting 2"):
        method(X[:, :1])
    with pytest.raises(ValueError, match="X has NaN"):
        method([[np.nan, 0]])


def test_bad_input_leaves_an_earlier_fit_as_it_was():
    model = Midpoint().fit(X, Y)
    with pytest.raises(ValueError, match="only one class"):
        model.fit(X, [1] * 4)
    assert np.array_equal(model.predict(X), Y)


def test_columns_in_another_order_are_refused_until_a_new_fit_forgets_them():
    frame = pytest.importorskip("pandas").DataFrame(X, columns=["a", "b"])
    model = Midpoint().fit(frame, Y)
    assert np.array_equal(model.predict(frame), Y) and np.array_equal(model.predict(X), Y)
    with pytest.raises(ValueError, match=r"are \['b', 'a'\], but fit saw \['a', 'b'\]"):
        model.predict(frame[["b", "a"]])
    assert not hasattr(model.fit(X, Y), "feature_names_in_")


def test_settings_reach_into_inner_models():
    model = Outer(Midpoint())
    assert model.get_params() == {"inner": model.inner, "depth": 3, "inner__slope": 1.0}
    assert repr(model) == "Outer(inner=Midpoint())"
    assert model.set_params(inner__slope=2, inner=Midpoint(5), depth=4) is model
    assert repr(model) == "Outer(inner=Midpoint(slope=2), depth=4)"
    with pytest.raises(ValueError, match="Outer has no setting 'width'"):
        model.set_params(width=1)


def test_a_clone_has_the_settings_and_shares_nothing():
    fitted = Midpoint(2).fit(X, Y)
    assert vars(clone(Outer(fitted)).inner) == {"slope": 2} and fitted.means_ == (1, 5)
    mutable = Outer([1])
    assert clone(mutable).inner == [1] and clone(mutable).inner is not mutable.inner


def test_a_fitted_model_survives_pickling():
    assert np.array_equal(pickle.loads(pickle.dumps(Midpoint().fit(X, Y))).predict(X), Y)


def test_scikit_learns_tools_take_our_models_and_ours_take_theirs():
    selection = pytest.importorskip("sklearn.model_selection")
    from sklearn.naive_bayes import GaussianNB

    grid = selection.GridSearchCV(Midpoint(), {"slope": [-1, 1]}, cv=2, scoring="roc_auc")
    grid.fit(np.tile(X, (2, 1)), np.tile(Y, 2))
    assert grid.best_params_ == {"slope": 1} and grid.best_score_ == 1
    theirs = clone(GaussianNB(var_smoothing=0.1).fit(X, Y))
    assert theirs.var_smoothing == 0.1 and not hasattr(theirs, "classes_")
