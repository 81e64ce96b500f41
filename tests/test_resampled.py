"""Resampling happens after every split, and probabilities come back to the true class ratio."""

import numpy as np
import pytest

from reference import (
    ERM,
    SMOTE,
    Prepared,
    RandomOverSampler,
    RandomUnderSampler,
    Resampled,
    TomekLinks,
    am,
    learner,
    stratified_folds,
)


def noise(n=300, rare=30):
    return np.random.default_rng(0).normal(size=(n, 10)), np.array([1] * rare + [0] * (n - rare))


class Memoriser:
    """Answers 1 for the very rows that it was told are 1: it can only overfit."""

    def fit(self, X, y):
        self.seen = {tuple(row) for row in X[y == 1]}
        return self

    def predict(self, X):
        return np.array([int(tuple(row) in self.seen) for row in X])


def cross_validated_am(model, X, y):
    folds = stratified_folds(y)
    return np.mean(
        [am(y[test], model.fit(X[rest], y[rest]).predict(X[test])) for rest, test in folds]
    )


def test_resampling_before_the_split_leaks_and_inside_fit_does_not():
    X, y = noise()
    assert cross_validated_am(Memoriser(), *RandomOverSampler().fit_resample(X, y)) > 0.95
    assert cross_validated_am(Resampled(RandomOverSampler(), Memoriser()), X, y) == 0.5


@pytest.mark.parametrize("sampler", [RandomOverSampler(), SMOTE()], ids=repr)
def test_the_search_is_not_fooled_by_a_kernel_that_can_memorise(sampler):
    X, y = noise(150, 20)
    leaky = ERM(kernel="rbf").fit(*sampler.fit_resample(X, y))
    assert leaky.cv_am_.max() > 0.9
    assert Resampled(sampler, ERM(kernel="rbf")).fit(X, y).classifier_.cv_am_.max() < 0.65


@pytest.mark.parametrize(
    "model",
    [
        Resampled(RandomOverSampler(), ERM()),
        Resampled(SMOTE(), ERM()),
        Resampled(SMOTE(), Prepared(ERM())),
        Prepared(Resampled(TomekLinks(), Resampled(SMOTE(), ERM()))),
    ],
    ids=repr,
)
def test_no_validation_row_has_a_copy_or_a_child_in_training(model, monkeypatch):
    """Each row has a column of its own, which is raised in its copies and children only."""
    X, y, folds = np.eye(50), [1] * 10 + [0] * 40, []
    real = learner.RiskMinimiser._path_scores

    def spy(self, X_train, y_train, X_held_out):
        folds.append((X_train, y_train, X_held_out))
        return real(self, X_train, y_train, X_held_out)

    monkeypatch.setattr(learner.RiskMinimiser, "_path_scores", spy)
    model.fit(X, y)
    assert sorted(np.vstack([fold[2] for fold in folds]).argmax(axis=1)) == list(range(50))
    for X_train, y_train, X_held_out in folds:
        assert y_train.sum() == 0  # it was resampled
        assert np.ptp(X_train[:, X_held_out.argmax(axis=1)], axis=0).max() < 1e-12


class Doubler:
    """Repeats every row of the class "fraud", so that the class ratio moves by a known amount."""

    def fit_resample(self, X, y):
        rows = np.append(np.arange(len(y)), np.flatnonzero(y == "fraud"))
        return X[rows], y[rows]


@pytest.mark.parametrize("times", [1, 2])
def test_probabilities_are_those_of_the_original_rows(times):
    X = np.array([[0.0]] * 20 + [[1.0]] * 10)
    y = np.array(["fraud"] + ["ok"] * 19 + ["fraud"] * 4 + ["ok"] * 6)
    model = ERM(lam=1e-10)
    for _ in range(times):
        model = Resampled(Doubler(), model)
    model.fit(X, y)
    np.testing.assert_allclose(model.predict_proba([[0], [1]])[:, 0], [0.05, 0.4], atol=1e-5)
    assert model.threshold_ == pytest.approx(2**times / (2**times + 1))
    assert model.predict([[0], [1]]).tolist() == ["ok", "fraud"]


def test_the_parts_given_stay_unfitted_and_the_copies_describe_the_final_fit():
    model = Resampled(RandomUnderSampler(), ERM()).fit(*noise())
    assert len(model.sampler_.sample_indices_) == 60
    assert not hasattr(model.sampler, "sample_indices_")
    assert not hasattr(model.classifier, "classes_")


def test_a_sampler_that_fails_only_in_a_fold_says_so():
    with pytest.raises(ValueError, match="cross-validation folds"):
        Resampled(SMOTE(), ERM()).fit(*noise(60, 6))


def test_swapped_arguments_are_named():
    with pytest.raises(ValueError, match="sampler must be"):
        Resampled(ERM(), SMOTE()).fit(*noise())
