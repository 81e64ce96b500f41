"""What users pass is cleaned without loss, or refused with its cause."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference import inputs


@pytest.mark.parametrize("dtype", [bool, np.uint8, int, np.float32, float, object])
def test_any_table_of_numbers_becomes_floats(dtype):
    table = inputs.as_features(np.array([[0, 1], [1, 1]], dtype=dtype))
    assert table.dtype == np.float64 and table.tolist() == [[0, 1], [1, 1]]


def test_floats_are_not_copied():
    X = np.ones((3, 2))
    assert inputs.as_features(X) is X


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([], "no rows"),
        (np.empty((0, 3)), "no rows"),
        (np.empty((3, 0)), "0 feature"),
        ([1, 2], r"shape \(2,\).*reshape\(-1, 1\)"),
        (3, r"shape \(\)"),
        (np.ones((2, 2, 2)), r"shape \(2, 2, 2\)"),
        ([[1, 2], [3]], "rows of one length"),
        ([["red"]], "code categories as numbers"),
        ([[1j]], "Complex data"),
        (np.array([["2020-01-01"]], dtype="datetime64[D]"), "dates"),
        ([[1, 2, 3], [4, 5, np.nan]], "NaN at row 1, column 2.*Prepared"),
        ([[1, None]], "NaN at row 0, column 1"),
        (np.ma.array([[1, 2]], mask=[[0, 1]]), "NaN at row 0, column 1"),
        ([[1], [-np.inf]], "infinity at row 1, column 0"),
    ],
)
def test_bad_features_are_refused_with_the_cause(X, message):
    with pytest.raises(ValueError, match=message):
        inputs.as_features(X)


def test_a_sparse_matrix_is_refused_with_the_remedy():
    with pytest.raises(ValueError, match=r"pass X\.toarray\(\)"):
        inputs.as_features(pytest.importorskip("scipy.sparse").eye(2))


def test_allowing_nan_does_not_allow_infinity():
    assert np.isnan(inputs.as_features([[np.nan]], allow_nan=True)).all()
    with pytest.raises(ValueError, match="infinity at row 0, column 1"):
        inputs.as_features([[np.nan, np.inf]], allow_nan=True)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (None, "y is None"),
        ([], "y is empty"),
        (1, r"shape \(\)"),
        ([[0, 1], [1, 0]], r"shape \(2, 2\)"),
        ([[0, 1, 1]], r"shape \(1, 3\)"),
        ([0, np.nan], "missing label"),
        ([0, np.inf], "missing label"),
        (np.array([0, np.nan], dtype=object), "missing label"),
        (np.ma.array([0, 1], mask=[0, 1]), "missing label"),
        ([0, None], r"\(NoneType, int\)"),
        (["ok", np.nan], r"\(float, str\)"),
        (["1", 1], r"\(int, str\)"),
    ],
)
def test_missing_mixed_and_misshapen_labels_are_refused(y, message):
    with pytest.raises(ValueError, match=message):
        inputs.as_labels(y)


@pytest.mark.parametrize("dtype", ["category", "string", object])
def test_pandas_labels_are_read_by_position(dtype):
    y = pytest.importorskip("pandas").Series(["b", "a", "b"], index=[2, 0, 1], dtype=dtype)
    _, signs, classes = inputs.as_sample(np.eye(3), y)
    assert signs.tolist() == [1, -1, 1] and classes.tolist() == ["a", "b"]


@given(st.lists(st.integers(-1, 1), min_size=1, max_size=6), st.sampled_from([int, float, str]))
def test_two_classes_agrees_with_sorting(values, dtype):
    labels = np.array(values).astype(dtype)
    found = np.unique(labels)
    if len(found) == 2:
        classes, second = inputs.two_classes(labels)
        assert np.array_equal(classes, found) and np.array_equal(second, labels == found[1])
    else:
        with pytest.raises(ValueError, match="one class" if len(found) == 1 else "3 classes"):
            inputs.two_classes(labels)


def test_scores_passed_as_labels_are_called_continuous():
    with pytest.raises(ValueError, match="3 continuous values"):
        inputs.two_classes(np.array([0.1, 0.2, 0.3]))


@pytest.mark.parametrize(
    ("y", "pos_label", "rare"),
    [([0, 1, 1], None, 0), ([0, 0, 1], None, 1), (["b", "a"], None, "b"), ([0, 0, 1], 0, 0)],
)
def test_the_rare_label_is_positive_unless_told(y, pos_label, rare):
    assert inputs.rare_label(y, pos_label) == rare


def test_a_column_of_labels_gives_the_same_sample():
    assert inputs.as_sample(np.eye(3), [[0], [1], [0]])[1].tolist() == [-1, 1, -1]
    with pytest.raises(ValueError, match="X has 3 rows, y has 2 rows"):
        inputs.as_sample(np.eye(3), [[0], [1]])


@pytest.mark.parametrize(
    ("check", "good", "bad"),
    [
        (lambda v: inputs.check_count("it", v, 2), [2, np.int8(3)], [1, 2.0, "2", None]),
        (lambda v: inputs.check_count("it", v), [1], [0, True]),
        (lambda v: inputs.check_between("it", v, 0, 2), [1, 1e-300], [0, 2, np.nan, True, "1"]),
        (lambda v: inputs.check_between("it", v), [1e300], [np.inf, -1]),
        (lambda v: inputs.check_choice("it", v, {"a": 1}), ["a"], ["A", None, ["a"]]),
    ],
)
def test_a_bad_setting_is_refused_by_name_and_value(check, good, bad):
    for value in good:
        check(value)
    for value in bad:
        with pytest.raises(ValueError, match=r"^it must be") as error:
            check(value)
        assert str(error.value).endswith(f"not {value!r}")


def test_seeds_repeat_and_generators_pass_through():
    rng = np.random.default_rng(7)
    assert inputs.as_generator(rng) is rng
    assert inputs.as_generator(7).random() == rng.random()
    for seed in (-1, 0.5, "seed"):
        with pytest.raises(ValueError, match="random_state must be"):
            inputs.as_generator(seed)
