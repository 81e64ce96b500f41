"""Which method does best on this data, when all are tested fairly?

Source: Menon et al., Section 6.2: ten random 80%-20% splits.

Fair means two things. Every method gets the same splits. And everything that is learnt
(medians, scales, resampled rows, λ) is learnt inside ``fit``, which sees training rows only.

Notation: a trial is one method on one split.

Read next: :mod:`reference.scoreboard`, which holds the results.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .datasets import Dataset
from .estimator import clone
from .evaluation import MEASURES, evaluate
from .inputs import Floats, Labels, Seed, as_features, as_labels, check_same_length, rare_label
from .loss import Loss
from .losses import as_loss
from .methods import DEFAULT_METHODS, LINEAR, build_method
from .parallel import ordered_map
from .scaling import Prepared
from .scoreboard import Scoreboard
from .selection import Split, stratified_splits


class Entrant(NamedTuple):
    """An unfitted model, with the labels that it is to learn and the positive one."""

    model: Any
    y: Labels
    positive: object


class Outcome(NamedTuple):
    """A trial's measures on the test rows, or why it has none; and one warning of each kind."""

    measures: dict[str, float]
    failure: str | None
    warned: dict[str, str]


def compare(
    X: ArrayLike | Dataset,
    y: ArrayLike | None = None,
    methods: Iterable[Any] | Mapping[str, Any] | None = None,
    splits: int = 10,
    random_state: Seed = 0,
    jobs: int = 1,
    *,
    loss: str | Loss = "logistic",
    pos_label: object = None,
    test_size: float = 0.2,
    prepare: bool = True,
    progress: bool = False,
) -> Scoreboard:
    """Fit and test each method on the same stratified splits, and return the table.

    A :class:`~reference.datasets.Dataset` can stand for both ``X`` and ``y``. ``methods``
    lists method names and anyone's classifiers, or maps row titles to them. ``loss`` is for
    the linear methods given by name. Each classifier is copied and wrapped in
    :class:`~reference.scaling.Prepared`, unless ``prepare`` is False; it then gets the rows as
    they are, even as a pandas frame. A method that fails is listed with its reason, and the
    others go on.

    >>> from reference.datasets import load_dataset
    >>> board = compare(load_dataset("pc1"), methods=["erm", "balanced"], splits=2)
    >>> board.mean("erm", "accuracy") > board.mean("balanced", "accuracy")
    True
    >>> board.mean("erm", "am") > board.mean("balanced", "am")
    False
    """
    table, labels, positive, data = _read_data(X, y, pos_label, prepare)
    shared = stratified_splits(labels, splits, test_size, random_state)
    titled = _titled(methods)
    as_loss(loss)  # a misspelt loss is refused now, and not once per trial
    entrants = [
        # Our own methods always see the positives as 1, so the labels' names cannot matter.
        Entrant(build_method(method, loss, random_state), labels == positive, True)
        if isinstance(method, str)
        else Entrant(method, labels, positive)
        for method in titled.values()
    ]
    # Split by split, so that slow and quick methods alternate and the time left is steady.
    tasks = [(entrant, split) for split in shared for entrant in entrants]
    trials = ordered_map(
        partial(_run_trial, table, prepare), tasks, jobs, "fits" if progress else None
    )
    scores, failures, notes = _gather({t: trials[i :: len(titled)] for i, t in enumerate(titled)})
    linear = [t for t in scores if isinstance(titled[t], str) and titled[t] in LINEAR]
    return Scoreboard(scores, data, len(shared[0][1]), failures, notes, linear, _title(loss))


def _read_data(
    X: ArrayLike | Dataset, y: ArrayLike | None, pos_label: object, prepare: bool
) -> tuple[Any, Labels, object, dict[str, Any]]:
    """Return the features, the labels, the positive label and a description of the data."""
    known: dict[str, Any] = {}
    if isinstance(X, Dataset):
        if y is not None or pos_label is not None:
            raise ValueError("a Dataset brings its own labels; name the rest, as in methods=[...]")
        known = {"name": X.name, "features": X.features, "positive": X.positive}
        known |= {"notes": list(X.notes)} if X.notes else {}
        y, pos_label = X.y, 1
        X = X.X
    # A user's own pipeline may pick a frame's columns by name, and code its text itself.
    table: Any = X if hasattr(X, "columns") and not prepare else as_features(X, allow_nan=True)
    labels = as_labels(y)
    check_same_length(X=table, y=labels)
    positive = rare_label(labels, pos_label)
    data = {
        "name": "the data",
        "rows": len(table),
        "features": table.shape[1],
        "positives": int(np.sum(labels == positive)),
        "positive": str(positive),
    }
    return table, labels, positive, data | known


def _titled(methods: Any) -> dict[str, Any]:
    """Return each method under the title of its row: a given one, its name or its repr."""
    if methods is None:
        methods = DEFAULT_METHODS
    elif isinstance(methods, str):
        methods = [name.strip().lower() for name in methods.split(",") if name.strip()]
    elif hasattr(methods, "fit"):
        methods = [methods]
    pairs = methods.items() if isinstance(methods, Mapping) else [(_title(m), m) for m in methods]
    titled = {}
    for title, method in pairs:
        is_model = hasattr(method, "fit") and hasattr(method, "predict")
        if isinstance(method, type) or not (is_model or isinstance(method, str)):
            raise ValueError(
                f"{method!r} is not a method; pass a name such as 'erm', or an object with fit "
                "and predict, such as ERM() with its brackets"
            )
        if str(title) in titled:
            raise ValueError(f"two methods are called {title}; drop one, or title them in a dict")
        titled[str(title)] = method
    if not titled:
        raise ValueError("methods is empty; name at least one, such as 'erm'")
    return titled


def _title(method: object) -> str:
    """Return a name as it is, and an object as its repr, unless that is only an address."""
    text = " ".join((method if isinstance(method, str) else repr(method)).split())
    return type(method).__name__ if text == object.__repr__(method) else text


def _run_trial(X: Any, prepare: bool, task: tuple[Entrant, Split]) -> Outcome:
    """Fit a fresh copy on the training rows, and measure it on the test rows."""
    (model, y, positive), (train, test) = task
    rows = getattr(X, "iloc", X)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            model = Prepared(model) if prepare and not isinstance(model, Prepared) else clone(model)
            model.fit(rows[train], y[train])
            measures = evaluate(model, rows[test], y[test], positive)
        except Exception as error:  # anyone's classifier can raise anything
            kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
            return Outcome({}, kind + _one_line(error), {})
    return Outcome(measures, None, {w.category.__name__: _one_line(w.message) for w in caught})


def _one_line(message: object) -> str:
    return " ".join(str(message).partition("\n\n")[0].split())


def _gather(
    trials: dict[str, list[Outcome]],
) -> tuple[dict[str, dict[str, Floats]], dict[str, str], list[str]]:
    """Sort the trials into scores, failures and notes.

    A method that fails on any split gets no scores: a mean over the splits that suited it
    could not be set beside the others'.
    """
    scores, failures = {}, {}
    warners: dict[str, list[str]] = {}
    for title, runs in trials.items():
        if reasons := [run.failure for run in runs if run.failure is not None]:
            failures[title] = f"failed on {len(reasons)} of {len(runs)} splits: {reasons[0]}"
            continue
        scores[title] = {name: np.array([run.measures[name] for run in runs]) for name in MEASURES}
        for kind in sorted({kind for run in runs for kind in run.warned}):
            said = [run.warned[kind] for run in runs if kind in run.warned]
            warners.setdefault(said[0], []).append(f"{title} ({len(said)} of {len(runs)} splits)")
    if not scores:
        raise ValueError("no method ran. " + "; ".join(f"{t} {why}" for t, why in failures.items()))
    return scores, failures, [f"{', '.join(who)}: {what}" for what, who in warners.items()]
