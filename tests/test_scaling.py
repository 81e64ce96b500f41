"""``Prepared`` learns its medians and scales from training rows, at any size of number."""

import numpy as np
import pytest

from reference.erm import ERM, PlugIn
from reference.resampled import Resampled
from reference.sampling import SMOTE
from reference.scaling import Prepared, Scaling


@pytest.fixture
def sample():
    rng = np.random.default_rng(0)
    y = np.arange(120) % 6 == 0
    X = (rng.normal(size=(120, 3)) + y[:, None]) * [1, 1e4, 1e-3]
    X[rng.random(X.shape) < 0.1] = np.nan
    return X, y


def test_scaling_agrees_with_the_peer_on_new_rows(sample):
    pytest.importorskip("sklearn")
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    train, new = sample[0][:80], sample[0][80:]
    peer = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(train)
    np.testing.assert_allclose(Scaling.of(train)(new), peer.transform(new), atol=1e-12)


@pytest.mark.parametrize("size", [5e-324, 1e-200, 1, 1e200, 1.7e308])
def test_the_size_of_the_numbers_does_not_matter(size):
    X = np.array([[-size], [size], [-size], [size]])
    assert Scaling.of(X)(X).ravel() == pytest.approx([-1, 1, -1, 1])


def test_small_steps_on_a_large_offset_survive():
    X = 1.7e15 + np.array([[0.0], [2.0]])
    assert Scaling.of(X)(X).ravel().tolist() == [-1, 1]


def test_constant_and_empty_columns_are_zero_even_in_new_rows():
    X = np.tile([0.1, np.nan, 0.0, 1e-300], (7, 1))
    assert not Scaling.of(X)(np.vstack([X, [5, 5, 5, 1e300]])).any()


def test_a_new_row_far_outside_the_training_range_is_still_classified():
    model = Prepared(PlugIn(lam=0.1)).fit([[0], [1e-300], [2e-300], [9e-300]], [0, 0, 0, 1])
    assert model.predict([[-1e300], [1e300]]).tolist() == [0, 1]


def test_units_do_not_change_the_fit_and_nothing_passed_in_is_changed(sample):
    X, y = sample
    before, inner = X.copy(), PlugIn(lam=0.01)
    model, rescaled = Prepared(inner).fit(X, y), Prepared(inner).fit(1e6 * X + 3, y)
    np.testing.assert_allclose(model.predict_proba(X), rescaled.predict_proba(1e6 * X + 3), 1e-6)
    np.testing.assert_array_equal(X, before)
    assert not hasattr(inner, "coef_")
    assert model.threshold_ == pytest.approx(1 / 6)


def test_resampling_inside_or_outside_is_the_same_model(sample):
    """Either way the scaling sees original rows, and the λ search splits before resampling."""
    X, y = sample
    inside = Prepared(Resampled(SMOTE(), ERM())).fit(X, y)
    outside = Resampled(SMOTE(), Prepared(ERM())).fit(X, y)
    np.testing.assert_allclose(inside.predict_proba(X), outside.predict_proba(X))


def test_another_librarys_classifier_gets_the_users_labels_and_keeps_its_own_rule(sample):
    pytest.importorskip("sklearn")
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import FixedThresholdClassifier

    X, y = sample[0], np.where(sample[1], "fraud", "ok")
    peer = FixedThresholdClassifier(LogisticRegression(class_weight={"fraud": 2}), threshold=0.9)
    model = Prepared(peer).fit(X, y)
    Z = Scaling.of(X)(X)
    np.testing.assert_array_equal(model.predict(X), peer.fit(Z, y).predict(Z))
    np.testing.assert_allclose(model.predict_proba(X), peer.predict_proba(Z))


def test_infinity_and_use_before_fit_are_refused():
    with pytest.raises(ValueError, match="infinity at row 1"):
        Prepared(ERM()).fit([[0], [np.inf]], [0, 1])
    with pytest.raises(ValueError, match="not fitted"):
        Prepared(ERM()).predict([[0]])
