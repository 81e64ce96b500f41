"""How do we test the slides' classifiers on real data?

Source: Chakraborty, the table "AUC results". It gives no protocol, so we borrow the paper's:
stratified 80%-20% splits, with gaps filled and features standardised from the training rows.

The slides define their "AUC" as (sensitivity + specificity) / 2, which is AM. Each fit here is
also scored in the other ways that such a number could have arisen.

Notation: an entrant is an unfitted model under a name, and a fit is one entrant on one split.

Read next: :mod:`reference.slides_tables`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .datasets import Dataset
from .estimator import Classifier, clone
from .experiment import Record, Run, column, levels
from .inputs import Floats
from .intervals import corrected_interval
from .measures import am
from .ranking import auc_roc, roc_curve
from .scaling import Prepared
from .selection import stratified_splits

SETS = ("breast_cancer", "german", "indian-business-school", "page_blocks", "pima")
READINGS = {
    "am": "AM",
    "auc_roc": "ROC area",
    "am_at_half": "AM with the cut at 1/2",
    "am_best_cut": "AM with the cut chosen on the test rows",
    "am_training": "AM on the training rows",
}


class Fit(NamedTuple):
    """One entrant, and where it is to be tested."""

    data: Dataset
    split: int
    method: str
    model: Classifier
    seed: int = 0


def seeded(model: Classifier, seed: int) -> Classifier:
    """Return an unfitted copy, with this seed if it has any use for one.

    >>> from reference.forest import RandomForest
    >>> seeded(RandomForest(), 7)
    RandomForest(random_state=7)
    """
    own = {"random_state": seed} if "random_state" in model.get_params() else {}
    return clone(model).set_params(**own)


def measure_entrants(
    entrants: Mapping[str, Classifier], sets: Sequence[Dataset], run: Run, splits: int
) -> list[Record]:
    """Test every entrant on the same splits. A quick run has one, unless the user says more.

    >>> from reference import HellingerTree, load_dataset
    >>> records = measure_entrants({"HDDT": HellingerTree()}, [load_dataset("pc1")], Run(), 2)
    >>> [(record["method"], record["split"]) for record in records]
    [('HDDT', 0), ('HDDT', 1)]
    """
    fits = [
        Fit(data, split, method, model, run.seed)
        for split in range(run.splits or run.size(splits, 1))
        for data in sets
        for method, model in entrants.items()
    ]
    return run.map(run_fit, fits)


def run_fit(fit: Fit) -> list[Record]:
    """Fit on the training rows, and take each of the ``READINGS``.

    >>> from reference import HellingerTree, load_dataset
    >>> [record] = run_fit(Fit(load_dataset("pc1"), 0, "HDDT", HellingerTree()))
    >>> record["am"] <= record["am_best_cut"] < record["am_training"]
    True
    """
    X, y = fit.data.X, fit.data.y
    train, test = stratified_splits(y, fit.split + 1, random_state=fit.seed)[fit.split]
    model = Prepared(seeded(fit.model, fit.seed + fit.split)).fit(X[train], y[train])
    score = model.decision_function(X[test])
    fpr, tpr = roc_curve(y[test], score)
    readings = {
        "am": am(y[test], score > 0),
        "auc_roc": auc_roc(y[test], score),
        "am_at_half": am(y[test], model.predict_proba(X[test])[:, 1] > 0.5),
        "am_best_cut": np.max(tpr + 1 - fpr) / 2,
        "am_training": am(y[train], model.predict(X[train])),
    }
    place = {"dataset": fit.data.name, "method": fit.method, "split": fit.split}
    return [place | {name: float(value) for name, value in readings.items()}]


def scores(records: list[Record], method: str, reading: str = "am") -> Floats:
    """Return one entrant's scores, with a row for each set and a column for each split.

    >>> scores([{"dataset": "car", "method": "a", "am": am} for am in (0.7, 0.8)], "a")
    array([[0.7, 0.8]])
    """
    sets = levels(records, "dataset")
    return np.array([column(records, reading, method=method, dataset=name) for name in sets])


def gain(records: list[Record], method: str, over: str) -> str:
    """Return the difference in AM, averaged over the sets, with its 95% margin if there is one.

    The margin allows for the overlap of the splits. It speaks of these sets, not of others.

    >>> place = {"dataset": "car", "split": 0}
    >>> gain([place | {"method": "a", "am": 0.7}, place | {"method": "b", "am": 0.5}], "a", "b")
    '+0.200'
    """
    by_split = (scores(records, method) - scores(records, over)).mean(axis=0)
    if len(by_split) == 1:
        return f"{by_split[0]:+.3f}"
    interval = corrected_interval(by_split, n_train=80, n_test=20)  # only their ratio matters
    return f"{by_split.mean():+.3f} ± {(interval.high - interval.low) / 2:.3f}"


def effort(records: list[Record]) -> str:
    """Say what lies behind each mean.

    >>> effort([{"dataset": "car", "split": 0}, {"dataset": "car", "split": 1}])
    'Sets: car. Stratified 80%-20% splits of each: 2.'
    """
    sets, splits = levels(records, "dataset"), levels(records, "split")
    return f"Sets: {', '.join(sets)}. Stratified 80%-20% splits of each: {len(splits)}."
