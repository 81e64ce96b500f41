"""One tree, beside ``DecisionTreeClassifier`` with the same cut-off and leaf budget.

scikit-learn has no Hellinger criterion, so those rows face the faster of Gini and entropy.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache, partial
from statistics import fmean
from typing import Any

from sklearn.tree import DecisionTreeClassifier

from reference.estimator import clone
from reference.isda import ISDA
from reference.measures import am
from reference.selection import stratified_folds
from reference.tree import ClassificationTree, Grown, HellingerTree

from .harness import Family, Row, higher
from .inputs import Sample, samples
from .peer_linear import EXACT

SMALL = ("breast_cancer", (600, 8), "pc1")
REAL = ("thyroid", "satimage", "spambase", "letter", "shuttle")
LARGE = ((5000, 20), (50_000, 20), (100_000, 5), (5000, 20, True), (50_000, 20, True))
WIDE = ((500, 1000), "splice")
SLOW_FIT = "a level costs about 100 NumPy calls and a sort, however few its rows or values"
SLOW_WALK = "each step down a tree is four gathers in NumPy, and one branch in compiled code"


def fit_and_predict(
    label: str, sample: Sample, ours: Any, peers: Mapping[str, Any], predict: bool = True
) -> Iterator[Row]:
    """Yield the row of a fit on the sample, and that of predicting it.

    Accuracy is judged apart, on held-out folds: all five of a small sample, or one of a
    large one. Every model votes at p̂. Ties and random draws differ between the sides, so
    AM is allowed two standard errors, at most 1 / (2 √positives).
    """
    name, X, y = sample
    reasons = (SLOW_FIT, SLOW_WALK) if isinstance(ours, Grown | ISDA) else (EXACT, "")
    folds = stratified_folds(y)[: 5 if len(y) < 2000 else 1]

    @cache
    def held_out_am(model: Any) -> float:
        etas = (clone(model).fit(X[a], y[a]).predict_proba(X[b])[:, 1] for a, b in folds)
        return fmean(am(y[b], eta > y[a].mean()) for eta, (a, b) in zip(etas, folds, strict=True))

    def predicting(model: Any) -> Any:
        if not hasattr(model, "classes_"):  # the fit's row was filtered out; this call warms up
            model.fit(X, y)
        model.predict(X)
        return model

    check = higher("held-out AM", held_out_am, 0.5 / sum(y[b].sum() for _, b in folds) ** 0.5)
    fits = {peer: partial(model.fit, X, y) for peer, model in peers.items()}
    yield Row(f"{label} fit", name, partial(ours.fit, X, y), fits, check, reasons[0])
    if predict:
        calls = {peer: partial(predicting, model) for peer, model in peers.items()}
        yield Row(f"{label} predict", name, partial(predicting, ours), calls, check, reasons[1])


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
