"""One split of the paper's Section 6.2: five algorithms, each with its search for λ.

A row is one loss that scikit-learn has, with one run of each sampler. Both sides get the same
split, folds and grid, and the peer gets the savings that ours has: a fold is resampled once for
all 25 values of λ, ERM and the plug-in rule share their fits, and ``LogisticRegression`` starts
each fit from the last. Accuracy is judged on ERM, the plug-in rule and balanced ERM. The two
libraries' samplers draw different rows, so one run of each would compare their luck.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import RandomUnderSampler
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from reference.datasets import Dataset, load_dataset
from reference.experiment import Record
from reference.inputs import Floats, Labels
from reference.learner import LAMBDAS
from reference.protocol import run_trial, trials
from reference.selection import stratified_folds, stratified_splits

from .harness import Family, Row, Verdict

SAME_AM = 0.02  # on thyroid, one rare test row moves AM by 0.015
UNFINISHED = "LinearSVC penalises its intercept and caps its steps; ours certifies the optimum"
Make = Callable[..., Any]

# LinearSVC penalises its intercept, less so if it is scaled up.
PEERS: dict[str, dict[str, Make]] = {
    "logistic": {
        solver: partial(LogisticRegression, solver=solver, warm_start=True)
        for solver in ("lbfgs", "newton-cholesky")
    },
    "square": {"RidgeClassifier": RidgeClassifier},
    "squared_hinge": {"LinearSVC": partial(LinearSVC, dual=False, intercept_scaling=100)},
    "hinge": {"LinearSVC": partial(LinearSVC, loss="hinge", random_state=0)},
}


def ours(data: Dataset, loss: str) -> list[Record]:
    """Return the five algorithms' test scores."""
    work = trials([data], splits=1, draws=1, losses=[loss])
    return [record for trial in work for record in run_trial(trial)]


def _fit(model: Any, lam: float, X: Floats, y: Labels) -> Any:
    ridge = isinstance(model, RidgeClassifier)
    strength = {"alpha": lam * len(y)} if ridge else {"C": 1 / (2 * lam * len(y))}
    return model.set_params(**strength).fit(X, y)


def _plug_in(loss: str, model: Any, X: Floats, y: Labels, X_new: Floats) -> Any:
    """Compare the estimated probability with the share of positives."""
    f = model.decision_function(X_new)
    if loss == "hinge":
        platt = LogisticRegression(C=np.inf).fit(model.decision_function(X)[:, None], y)
        return platt.predict_proba(f[:, None])[:, 1] > y.mean()
    return f > (np.log(y.mean() / (1 - y.mean())) if loss == "logistic" else 2 * y.mean() - 1)


def _sign(model: Any, X: Floats, y: Labels, X_new: Floats) -> Any:
    return model.predict(X_new)


def _searched(
    make: Make, sampler: Any, rules: list[Make], X: Floats, y: Labels, X_test: Floats
) -> Iterator[Any]:
    """Choose λ for each rule from one set of fits, refit, and yield its test answers."""
    resample = sampler.fit_resample if sampler else lambda *sample: sample
    scores = np.zeros((len(rules), len(LAMBDAS)))
    for train, held_out in stratified_folds(y):
        model, sample = make(), resample(X[train], y[train])
        for j, lam in enumerate(LAMBDAS):
            _fit(model, lam, *sample)
            for i, rule in enumerate(rules):
                answers = rule(model, *sample, X[held_out])
                scores[i, j] += balanced_accuracy_score(y[held_out], answers)
    sample = resample(X, y)
    for rule, own in zip(rules, scores, strict=True):
        yield rule(_fit(make(), LAMBDAS[own.argmax()], *sample), *sample, X_test)


def peer(data: Dataset, loss: str, make: Make) -> list[float]:
    """Do the same work with scikit-learn and imbalanced-learn."""
    [(train, test)] = stratified_splits(data.y, splits=1)
    X = StandardScaler().fit(data.X[train]).transform(data.X)
    searches: list[tuple[Make, Any, list[Make]]] = [
        (make, None, [_sign, partial(_plug_in, loss)]),
        (partial(make, class_weight="balanced"), None, [_sign]),
        (make, RandomUnderSampler(random_state=0), [_sign]),
        (make, SMOTE(random_state=0), [_sign]),
    ]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a peer that stops short is judged by its AM
        return [
            balanced_accuracy_score(data.y[test], answers)
            for search in searches
            for answers in _searched(*search, X[train], data.y[train], X[test])
        ]


def same_answers(records: list[Record], theirs: list[float]) -> Verdict:
    """Ours must certify its optima, and the peer must reach the same AM without a sampler."""
    gap = max(abs(record["am"] - am) for record, am in zip(records[:3], theirs[:3], strict=True))
    certified = not any(record["short"] for record in records)
    return Verdict(certified, gap <= SAME_AM, f"AM within {gap:.3f}")


def rows() -> Iterator[Row]:
    for data in map(load_dataset, ["thyroid", "satimage"]):
        for loss, settings in PEERS.items():
            yield Row(
                f"protocol, {loss}",
                f"{data.name} {len(data.y):,} x {data.features}",
                ours=partial(ours, data, loss),
                peers={name: partial(peer, data, loss, make) for name, make in settings.items()},
                check=same_answers,
                reason=UNFINISHED * (loss == "hinge"),
            )


FAMILY = Family(rows, target=5)
