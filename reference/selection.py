"""How do we choose a setting without looking at the test rows?

Source: Menon et al., Section 6.2: five-fold cross-validation, by AM.

Notation: a split is a pair of arrays of row numbers, (training, held out). All splits are
stratified, since a held-out part without a rare row has no AM. They depend on which rows
share a class and not on what the classes are called.

Read next: :mod:`reference.platt`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from .estimator import Resample, unchanged
from .inputs import (
    Floats,
    Indices,
    Seed,
    as_generator,
    as_labels,
    check_between,
    check_count,
    rare_count,
    two_classes,
)
from .measures import am

Split = tuple[Indices, Indices]
FOLDS = 5
TIE = 1e-12  # means of the same few fractions can differ by this much through rounding


def _shuffled_classes(y: ArrayLike, rng: np.random.Generator) -> list[Indices]:
    """Return each class's row numbers in random order, the rare class first."""
    _, second = two_classes(as_labels(y))
    order = rng.permutation(len(second))
    with_first_row = second[order] == second[0]
    return sorted([order[with_first_row], order[~with_first_row]], key=len)


def _holding_out(rows: Indices, n: int) -> Split:
    held_out = np.zeros(n, dtype=bool)
    held_out[rows] = True
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def stratified_folds(y: ArrayLike, folds: int = FOLDS, random_state: Seed = 0) -> list[Split]:
    """Deal the rows into folds like cards, class by class, and hold out each fold in turn.

    >>> y = np.array([1, 1, 0, 0, 0, 0])
    >>> [y[held_out].tolist() for _, held_out in stratified_folds(y, folds=2)]
    [[1, 0, 0], [1, 0, 0]]
    """
    check_count("folds", folds, least=2)
    rare, common = _shuffled_classes(y, as_generator(random_state))
    if len(rare) < folds:
        raise ValueError(
            f"the rare class has {len(rare)} rows, too few for {folds} folds: a fold without "
            "one has no AM; use no more folds than rare rows, and have at least 2 of each"
        )
    deck = np.concatenate([rare, common])
    return [_holding_out(deck[fold::folds], len(deck)) for fold in range(folds)]


def stratified_splits(
    y: ArrayLike, splits: int = 10, test_size: float = 0.2, random_state: Seed = 0
) -> list[Split]:
    """Draw independent splits that each hold out ``test_size`` of both classes (Section 6.2).

    Both sides always get at least one row of each class.

    >>> y = np.array([1] * 5 + [0] * 20)
    >>> [y[test].tolist() for _, test in stratified_splits(y, splits=2)]
    [[1, 0, 0, 0, 0], [1, 0, 0, 0, 0]]
    """
    check_count("splits", splits)
    check_between("test_size", test_size, 0, 1)
    rng = as_generator(random_state)
    drawn = []
    for _ in range(splits):
        classes = _shuffled_classes(y, rng)
        if len(classes[0]) < 2:
            raise ValueError("the rare class has 1 row; a split needs 2, to train and to test")
        test = [rows[: np.clip(round(test_size * len(rows)), 1, len(rows) - 1)] for rows in classes]
        drawn.append(_holding_out(np.concatenate(test), sum(map(len, classes))))
    return drawn


def validation_folds(
    X: Floats, y: Floats, resample: Resample = unchanged, random_state: Seed = 0
) -> Iterator[tuple[Floats, Floats, Indices]]:
    """Yield training rows, their labels and the held-out row numbers, fold by fold.

    There are five folds, or one per rare row if those are fewer. The split comes first and
    the resampling second, so no held-out row is a copy or a parent of a training row.

    >>> X, y = np.arange(9.0)[:, None], np.array([1.0] * 3 + [-1.0] * 6)
    >>> [len(held_out) for _, _, held_out in validation_folds(X, y)]
    [3, 3, 3]
    """
    if (folds := min(rare_count(y), FOLDS)) < 2:
        raise ValueError("the rare class has 1 row; cross-validation needs 2, to train and to test")
    for train, held_out in stratified_folds(y, folds, random_state):
        try:
            X_train, y_train = resample(X[train], y[train])
        except ValueError as error:
            raise ValueError(f"in one of {folds} cross-validation folds, {error}") from error
        yield X_train, y_train, held_out


def search(
    scores: Callable[[Floats, Floats, Floats], Iterable[Floats]],
    X: Floats,
    y: Floats,
    resample: Resample = unchanged,
    random_state: Seed = 0,
) -> tuple[int, Floats]:
    """Return the place of the best candidate, and each one's mean AM on the held-out folds.

    ``scores(X_train, y_train, X_held_out)`` fits every candidate and yields its scores on
    the held-out rows. It gets them all to fit at once so that each can start where the last
    one ended. A tie goes to the earliest, so list the simplest candidate first.

    >>> X, y = np.arange(10.0)[:, None], np.array([-1.0] * 8 + [1.0] * 2)
    >>> search(lambda X, y, new: [new[:, 0] - cut for cut in (-1, 7.2, 7.8)], X, y)
    (1, array([0.5, 1. , 1. ]))
    """
    table = [
        [am(y[held_out] > 0, score > 0) for score in scores(X_train, y_train, X[held_out])]
        for X_train, y_train, held_out in validation_folds(X, y, resample, random_state)
    ]
    mean_am: Floats = np.mean(table, axis=0)
    return first_best(mean_am), mean_am


def first_best(mean_am: Floats) -> int:
    """Return the place of the highest mean AM, or of the earliest among those that tie.

    >>> first_best(np.array([0.5, 0.3 + 0.4, 0.3 + 0.4 + 1e-16]))
    1
    """
    return int(np.argmax(mean_am >= mean_am.max() - TIE))
