"""One tree, beside ``DecisionTreeClassifier`` with the same cut-off and leaf budget.

scikit-learn has no Hellinger criterion, so those rows face the faster of Gini and entropy.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from sklearn.tree import DecisionTreeClassifier

from reference.inputs import Floats, Labels
from reference.measures import am
from reference.selection import stratified_splits
from reference.tree import ClassificationTree, HellingerTree

from .harness import Family, Row, higher
from .inputs import Sample, samples

SMALL = ("breast_cancer", (600, 8), "pc1")
REAL = ("thyroid", "satimage", "spambase", "letter", "shuttle")
LARGE = ((5000, 20), (50_000, 20), (200_000, 5), (5000, 20, True), (50_000, 20, True))
WIDE = ((500, 2000), "splice")


def held_out_am(model: Any, X: Floats, y: Labels) -> float:
    """Score a model at the threshold p̂, so that only the estimate of η is compared."""
    return am(y, model.predict_proba(X)[:, 1] > y.mean())


def fit_and_predict(
    label: str, sample: Sample, ours: Any, peers: Mapping[str, Any], predict: bool = True
) -> Iterator[Row]:
    """Yield the row of a fit on 80% of the sample, and that of predicting all of it.

    Ties and random draws differ between the sides, so AM is allowed about two standard
    errors of its own estimate.
    """
    name, X, y = sample
    train, test = stratified_splits(y, splits=1)[0]
    measure = partial(held_out_am, X=X[test], y=y[test])
    check = higher("held-out AM", measure, tolerance=0.5 / y[test].sum() ** 0.5)
    X_train, y_train = X[train], y[train]
    fits = {peer: partial(model.fit, X_train, y_train) for peer, model in peers.items()}
    yield Row(f"{label} fit", name, partial(ours.fit, X_train, y_train), fits, check)
    if predict:

        def predicting(model: Any) -> Any:
            if not hasattr(model, "classes_"):  # the fit's row was filtered out; this warms up
                model.fit(X_train, y_train)
            model.predict(X)
            return model

        calls = {peer: partial(predicting, model) for peer, model in peers.items()}
        yield Row(f"{label} predict", name, partial(predicting, ours), calls, check)


def peers(*criteria: str, max_leaves: int | None = None) -> dict[str, Any]:
    return {
        criterion: DecisionTreeClassifier(
            criterion=criterion, min_samples_split=10, max_leaf_nodes=max_leaves, random_state=0
        )
        for criterion in criteria
    }


def rows() -> Iterator[Row]:
    for sample in samples(*SMALL, *REAL, *LARGE, *WIDE):
        yield from fit_and_predict("Gini", sample, ClassificationTree(), peers("gini"))
        yield from fit_and_predict("Hellinger", sample, HellingerTree(), peers("gini", "entropy"))
        ours, theirs = ClassificationTree(max_leaves=16), peers("gini", max_leaves=16)
        yield from fit_and_predict("16-leaf", sample, ours, theirs, predict=False)


FAMILY = Family(rows, target=2)
