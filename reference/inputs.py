"""What counts as a table of features, a column of labels, a setting?

The checks live here so that the mathematics elsewhere runs unbroken. A function takes
what a user passed, and returns a clean array or raises a ``ValueError`` that names the
cause and the remedy. Nothing is changed in place. Some messages borrow a phrase that
scikit-learn's conformance checks search for.

Notation: users' labels are any two values. Inside the library they are the paper's
``y`` = +1 or -1, and ``X`` has one row for each of the n examples.

You can skip this module on a first reading. Read next: :mod:`reference.estimator`.
"""

from __future__ import annotations

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Labels = NDArray[Any]
Seed = int | np.random.Generator


def as_floats(values: ArrayLike, name: str) -> Floats:
    """Return ``values`` as 64-bit floats of any shape, without a copy if they already are.

    >>> as_floats([1, True], "X")
    array([1., 1.])
    """
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is sparse, which is not supported; pass {name}.toarray()")
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":  # NumPy would cast these, and lose part of each value
            raise ValueError("Complex data not supported, nor dates or durations")
        if array.dtype.kind == "O" and hasattr(values, "isna"):  # pandas' NA is not a float
            array = np.where(values.isna(), np.nan, array)
        if np.ma.is_masked(values):
            array = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold real numbers in rows of one length ({error}); "
            "code categories as numbers first, as read_table and pandas.get_dummies do"
        ) from error


def as_features(X: ArrayLike, allow_nan: bool = False) -> Floats:
    """Return ``X`` as a finite n x d table with at least one row and one column.

    >>> as_features([[1, 2], [3, 4]]).shape
    (2, 2)
    """
    table = as_floats(X, "X")
    if table.shape[:1] == (0,):
        raise ValueError("X is empty: it has no rows; pass at least one example")
    if table.ndim != 2:
        raise ValueError(
            f"X must be a 2-D table of rows by features, but has shape {table.shape}. Reshape "
            "your data: X.reshape(-1, 1) for one feature, X.reshape(1, -1) for one row"
        )
    if table.shape[1] == 0:
        raise ValueError(
            f"X is empty: 0 feature(s) (shape={table.shape}) while a minimum of 1 is required."
        )
    good = ~np.isinf(table) if allow_nan else np.isfinite(table)
    if not good.all():
        row, column = np.argwhere(~good)[0]
        where = f"at row {row}, column {column} (counting from 0)"
        if np.isnan(table[row, column]):
            raise ValueError(f"X has NaN {where}; Prepared(classifier) fills in missing values")
        raise ValueError(f"X has infinity {where}; replace it or drop the row")
    return table


def column_names(X: object) -> Labels | None:
    """Return a data frame's column names, or None for a table that has none.

    >>> column_names([[1, 2]]) is None
    True
    """
    return np.fromiter(X.columns, dtype=object) if hasattr(X, "columns") else None


def _as_column(values: NDArray[Any], name: str) -> NDArray[Any]:
    """Flatten an n x 1 column, which would otherwise broadcast to n x n."""
    if values.ndim != 1 and values.shape[1:] != (1,):
        raise ValueError(f"{name} must have one entry per row, but has shape {values.shape}")
    if values.size == 0:
        raise ValueError(f"{name} is empty; pass at least one example")
    return values.reshape(-1)


def as_scores(score: ArrayLike, name: str = "score") -> Floats:
    """Return one real score per row. Infinite scores can be ranked; NaN cannot.

    >>> as_scores([[0.5], [2]])
    array([0.5, 2. ])
    """
    scores = _as_column(as_floats(score, name), name)
    if np.isnan(scores).any():
        raise ValueError(f"{name} has NaN at row {np.isnan(scores).argmax()}; drop or mend it")
    return scores


def as_labels(y: ArrayLike | None, name: str = "y") -> Labels:
    """Return one label per row, none of them missing.

    >>> as_labels([["ok"], ["fraud"]]).tolist()
    ['ok', 'fraud']
    """
    if y is None:
        raise ValueError(f"this requires {name} to be passed, but the target {name} is None")
    labels = _as_column(np.asarray(y), name)
    if labels.dtype.kind == "O" or (labels.dtype.kind == "U" and not isinstance(y, np.ndarray)):
        # NumPy turns a list that mixes text with numbers or NaN into text, so look at the list.
        kinds = {type(label) for label in np.asarray(y, dtype=object).flat}
        if all(issubclass(kind, Real | np.bool_) for kind in kinds):
            labels = np.array(labels.tolist())
        elif not all(issubclass(kind, str) for kind in kinds):
            found = ", ".join(sorted(kind.__name__ for kind in kinds))
            raise ValueError(
                f"{name} has missing labels or mixes types ({found}); "
                "give every row a label, all text or all numbers"
            )
    if np.ma.is_masked(y) or (labels.dtype.kind == "f" and not np.isfinite(labels).all()):
        raise ValueError(f"{name} has a missing label (NaN or infinity); drop those rows")
    return labels


def check_same_length(**arrays: NDArray[Any]) -> None:
    """Refuse arrays that should describe the same rows but differ in length.

    >>> check_same_length(X=np.zeros((3, 2)), y=np.zeros(2))
    Traceback (most recent call last):
    ValueError: lengths differ: X has 3 rows, y has 2 rows; pass one of each per example
    """
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(array)} rows" for name, array in arrays.items())
        raise ValueError(f"lengths differ: {lengths}; pass one of each per example")


def two_classes(labels: Labels) -> tuple[Labels, Mask]:
    """Return the two classes, sorted, and which rows belong to the second.

    Two comparisons per row find them, where ``np.unique`` would sort all the rows.

    >>> classes, second = two_classes(np.array(["ok", "fraud", "ok"]))
    >>> classes.tolist(), second.tolist()
    (['fraud', 'ok'], [True, False, True])
    """
    differs = labels != labels[0]
    other = differs.argmax()
    if not differs[other]:
        only = labels[:1].tolist()[0]
        absent = "the other class"
        if only in (-1, 0, 1):
            absent = "the negative class (0 or -1)" if only == 1 else "the positive class (1)"
        raise ValueError(
            f"y has only one class, {only!r}: {absent} is missing; pass rows of both classes"
        )
    if np.count_nonzero(labels == labels[other]) != np.count_nonzero(differs):
        found = np.unique(labels)
        continuous = found.dtype.kind == "f" and (found % 1).any()
        raise ValueError(
            f"Only binary classification is supported. y has {len(found)} "
            f"{'continuous values' if continuous else 'classes'}, starting {found[:6].tolist()}; "
            "set one against the rest, as in y == label"
        )
    if labels[0] < labels[other]:
        return labels[[0, other]], differs
    return labels[[other, 0]], ~differs


def positive_index(classes: Labels, pos_label: object = None) -> int:
    """Return where the positive label stands among the classes, for a measure.

    It is 1 (or True) for the codings {0, 1}, {-1, 1} and booleans. For any other, a guess
    could silently measure the wrong class, so ``pos_label`` must say.

    >>> positive_index(np.array([-1, 1])), positive_index(np.array(["fraud", "ok"]), "fraud")
    (1, 0)
    """
    names = classes.tolist()
    if pos_label is None:
        if names not in ([0, 1], [-1, 1]):
            raise ValueError(f"the labels are {names}: say which is positive with pos_label=")
        return 1
    if pos_label not in names:
        raise ValueError(f"pos_label={pos_label!r} is not one of the labels {names}")
    return int(names.index(pos_label))


def positive_rows(labels: Labels, pos_label: object = None) -> Mask:
    """Return which rows are positive, by the rule of :func:`positive_index`.

    >>> positive_rows(np.array(["ok", "fraud", "ok"]), pos_label="fraud").tolist()
    [False, True, False]
    """
    classes, second = two_classes(labels)
    return second if positive_index(classes, pos_label) else ~second


def rare_count(y: Floats | Indices) -> int:
    """Return how many rows the smaller class has, given labels ±1.

    >>> rare_count(np.array([1, 1, -1, 1]))
    1
    """
    return int(min(np.count_nonzero(y > 0), np.count_nonzero(y < 0)))


def rare_label(y: ArrayLike, pos_label: object = None) -> Any:
    """Return ``pos_label`` if it is given, or else the rarer class (the later on a tie).

    >>> rare_label(["ok", "fraud", "ok"])
    'fraud'
    """
    classes, second = two_classes(as_labels(y))
    if pos_label is not None:
        return classes.tolist()[positive_index(classes, pos_label)]
    return classes.tolist()[int(2 * np.count_nonzero(second) <= len(second))]


def as_sample(X: ArrayLike, y: ArrayLike, allow_nan: bool = False) -> tuple[Floats, Floats, Labels]:
    """Return the paper's sample S: features, labels as ±1, and the two classes behind them.

    >>> X, y, classes = as_sample([[0], [1], [2]], ["no", "no", "yes"])
    >>> y, classes.tolist()
    (array([-1., -1.,  1.]), ['no', 'yes'])
    """
    table, labels = as_features(X, allow_nan), as_labels(y)
    check_same_length(X=table, y=labels)
    classes, second = two_classes(labels)
    return table, 2.0 * second - 1, classes


def check_count(name: str, value: object, least: int = 1) -> None:
    """Refuse a setting that is not a whole number of at least ``least``.

    >>> check_count("folds", 1, least=2)
    Traceback (most recent call last):
    ValueError: folds must be a whole number of at least 2, not 1
    """
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")


def check_between(name: str, value: object, low: float = 0, high: float = np.inf) -> None:
    """Refuse a setting that is not a number strictly between ``low`` and ``high``.

    >>> check_between("c", 1.0, 0, 1)
    Traceback (most recent call last):
    ValueError: c must be a number above 0 and below 1, not 1.0
    """
    if isinstance(value, bool) or not isinstance(value, Real) or not low < float(value) < high:
        raise ValueError(f"{name} must be a number above {low} and below {high}, not {value!r}")


def check_moderate(X: Floats) -> None:
    """Refuse features so large that their squares and products would overflow.

    >>> check_moderate(np.array([[1e200]]))
    Traceback (most recent call last):
    ValueError: X has values near 1e+100 or beyond; rescale it, as Prepared does
    """
    with np.errstate(over="ignore"):
        size = np.linalg.norm(X)
    if size > 1e100:
        raise ValueError("X has values near 1e+100 or beyond; rescale it, as Prepared does")


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse a setting that is not one of ``choices``.

    >>> check_choice("solver", "sgd", ["auto", "gd"])
    Traceback (most recent call last):
    ValueError: solver must be one of 'auto', 'gd', not 'sgd'
    """
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def as_generator(random_state: Seed) -> np.random.Generator:
    """Return the source of randomness for a seed. A generator is used as it is.

    >>> as_generator(0).random() == as_generator(0).random()
    True
    """
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"random_state must be a whole number from 0 or a Generator, not {random_state!r}"
        ) from error
