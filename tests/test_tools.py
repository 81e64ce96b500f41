"""Every exported classifier and sampler works in users' own tools, on users' own arrays."""

import dataclasses
import inspect
import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest

import reference
from reference import ERM, SMOTE, PlugIn, RandomOverSampler, am, compare
from reference.estimator import Classifier, clone
from reference.sampling import Sampler

# The parts that a wrapper needs, and settings that keep hundreds of fits quick.
SETTINGS = {
    "classifier": PlugIn(lam=0.01),
    "sampler": RandomOverSampler(),
    "lam": 0.01,
    "n_estimators": 10,
    "recentre": False,
    "steps": 100,
}
# Why a check fails, and the words by which we know that it fails for that reason.
OBJECTS = "wants a TypeError for a dict in X; ours is a ValueError", "must hold real numbers"
EXPECTED = {
    Classifier: {
        "check_estimators_unfitted": ("wants scikit-learn's own class", "raise a NotFittedError"),
        "check_supervised_y_2d": ("wants scikit-learn's own warning", "DataConversionWarning"),
        "check_dtype_object": OBJECTS,
    },
    Sampler: {"check_dtype_object": OBJECTS},
    reference.TunedThreshold: {
        "check_classifiers_train": ("wants predict to cut at 1/2", "Arrays are not equal"),
    },
    SMOTE: dict.fromkeys(
        ["check_estimators_nan_inf", "check_fit2d_1feature", "check_n_features_in_after_fitting"],
        ("has too few rare rows for five neighbours", "needs 6 rows of the rare class"),
    ),
    reference.EditedNearestNeighbours: {
        "check_estimators_nan_inf": ("cleans ten rows of noise down to one class", "every row"),
    },
}


def exported(base):
    kinds = [getattr(reference, name) for name in reference.__all__]
    return [
        kind(**{f.name: SETTINGS[f.name] for f in dataclasses.fields(kind) if f.name in SETTINGS})
        for kind in kinds
        if inspect.isclass(kind) and issubclass(kind, base) and not inspect.isabstract(kind)
    ]


def each(name, models):
    return pytest.mark.parametrize(name, models, ids=lambda model: type(model).__name__)


CLASSIFIERS, SAMPLERS = exported(Classifier), exported(Sampler)
# Small whole numbers, which every dtype holds exactly. The rare label sorts first.
y = np.where(np.arange(90) % 5 == 0, "fraud", "ok")
X = np.random.default_rng(0).integers(0, 9, size=(90, 3)) + 6.0 * (y == "fraud")[:, None]


def test_the_search_finds_the_models():
    found = {type(model) for model in CLASSIFIERS + SAMPLERS}
    assert {ERM, reference.Prepared, reference.HellingerTree, SMOTE} <= found


def test_the_package_imports_numpy_and_no_other_library():
    script = (
        "import sys, numpy.random; before = set(sys.modules); import reference;"
        "new = {name.partition('.')[0] for name in set(sys.modules) - before};"
        "print(*sorted(new - sys.stdlib_module_names - {'numpy', '__mp_main__'}))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"reference"]


@each("model", CLASSIFIERS + SAMPLERS)
def test_check_estimator_fails_only_where_explained(model):
    checks = pytest.importorskip("sklearn.utils.estimator_checks")
    expected = {
        k: v for kind in EXPECTED if isinstance(model, kind) for k, v in EXPECTED[kind].items()
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # no BaseEstimator; constant fits on noise
        results = checks.check_estimator(model, on_fail=None, on_skip=None)
    failed = {r["check_name"]: str(r["exception"]) for r in results if r["status"] == "failed"}
    assert failed.keys() == expected.keys(), failed
    for name, (_, words) in expected.items():
        assert words in failed[name]


@each("model", CLASSIFIERS)
def test_a_classifier_in_a_pipeline_scores_as_it_does_by_hand(model):
    selection = pytest.importorskip("sklearn.model_selection")
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    folds = reference.stratified_folds(y, 2)
    by_hand = []
    for train, test in folds:
        Z = StandardScaler().fit(X[train]).transform(X)
        by_hand.append(am(y[test], clone(model).fit(Z[train], y[train]).predict(Z[test])))
    pipeline = make_pipeline(StandardScaler(), model)
    scores = selection.cross_val_score(pipeline, X, y, cv=folds, scoring="balanced_accuracy")
    assert scores == pytest.approx(by_hand)
    name, value = next(iter(model.get_params().items()))
    grid = {f"{pipeline.steps[-1][0]}__{name}": [value]}
    search = selection.GridSearchCV(pipeline, grid, cv=folds, scoring="roc_auc").fit(X, y)
    assert search.best_score_ > 0.8  # scores that pointed at the wrong class would give under 0.2


@each("sampler", SAMPLERS)
def test_a_sampler_works_in_a_search_over_imbalanced_learns_pipeline(sampler):
    pipeline = pytest.importorskip("imblearn.pipeline")
    from sklearn.model_selection import GridSearchCV

    steps = pipeline.Pipeline([("sample", SMOTE(3)), ("fit", ERM())])
    search = GridSearchCV(steps, {"sample": [sampler], "fit__lam": [0.1]}, cv=2).fit(X, y)
    by_hand = ERM(lam=0.1).fit(*clone(sampler).fit_resample(X, y))
    assert search.decision_function(X) == pytest.approx(by_hand.decision_function(X))


@each("model", CLASSIFIERS + SAMPLERS)
def test_the_repr_rebuilds_the_model_and_a_pickle_keeps_it(model):
    assert repr(eval(repr(model), vars(reference).copy())) == repr(model)
    fitted = clone(model).fit(X, y)
    copy = pickle.loads(pickle.dumps(fitted))
    if isinstance(model, Sampler):
        assert np.array_equal(copy.fit_resample(X, y)[0], fitted.fit_resample(X, y)[0])
    else:
        assert np.array_equal(copy.predict_proba(X), fitted.predict_proba(X))


def answer(model, X, y):
    if isinstance(model, Sampler):
        return np.asarray(clone(model).fit_resample(X, y)[0])
    return clone(model).fit(X, y).decision_function(X)


@each("model", CLASSIFIERS + SAMPLERS)
def test_lists_and_any_dtype_give_the_same_answer(model):
    right = answer(model, X, y)
    for form in [X.tolist(), X.astype(np.uint8), X.astype(np.float16), np.asfortranarray(X)]:
        assert answer(model, form, y.tolist()) == pytest.approx(right, abs=1e-6)


@each("model", CLASSIFIERS + SAMPLERS)
def test_a_frame_is_read_by_position_and_reordered_columns_are_caught(model):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(X, columns=["a", "b", "c"], index=range(90, 0, -1))
    frame = frame.astype({"a": "Int64", "b": "float32"})
    labels = pd.Series(y, dtype="category")
    assert answer(model, frame, labels) == pytest.approx(answer(model, X, y), abs=1e-6)
    if isinstance(model, Classifier):
        with pytest.raises(ValueError, match="same columns in the same order"):
            clone(model).fit(frame, labels).predict(frame[["b", "a", "c"]])


@pytest.mark.parametrize("dtype", ["Int64", "Float32", "boolean", "object"])
def test_pandas_own_missing_value_is_missing(dtype):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"a": pd.array([1, pd.NA, 0], dtype=dtype), "b": [True, False, True]})
    table = reference.inputs.as_features(frame, allow_nan=True)
    np.testing.assert_array_equal(table, [[1, 1], [np.nan, 0], [0, 1]])


def test_compare_hands_a_frame_to_a_pipeline_that_picks_columns_by_name():
    pd, compose = pytest.importorskip("pandas"), pytest.importorskip("sklearn.compose")
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    frame = pd.DataFrame({"noise": X[:, 0], "shop": np.where(y == "fraud", "web", "town")})
    coder = compose.make_column_transformer((OneHotEncoder(), ["shop"]))
    methods = {"mine": make_pipeline(coder, PlugIn(lam=0.01))}
    assert compare(frame.set_axis(range(90, 0, -1)), y, methods, 2, prepare=False).mean("mine") == 1
    with pytest.raises(ValueError, match="get_dummies"):
        compare(frame, y, methods)
