"""The work of ``compare``, done with scikit-learn and imbalanced-learn and none of our code.

As a command it takes a CSV file and a JSON file of splits, and saves a table and a figure.
The search is ``LogisticRegressionCV``, whose warm starts make it quicker than a grid search
over a pipeline. Each fold is resampled first, and its rows are stacked below the originals.
"""

from __future__ import annotations

import json
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

LAMBDAS = 2.0 ** np.arange(4, -21, -1)
SAMPLERS = {"undersample": RandomUnderSampler, "oversample": RandomOverSampler, "smote": SMOTE}
METHODS = ["erm", "plugin", "balanced", *SAMPLERS]


def resample(method: str, X: Any, y: Any) -> Any:
    return SAMPLERS[method](random_state=0).fit_resample(X, y) if method in SAMPLERS else (X, y)


def fit(method: str, X: Any, y: Any, solver: str) -> tuple[Any, float]:
    """Return the model with the best λ, and the score above which it says "positive"."""
    cut = np.log(y.mean() / (1 - y.mean())) if method == "plugin" else 0.0
    settings = {"solver": solver, "class_weight": "balanced" if method == "balanced" else None}
    parts, folds = [(X, y)], []
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        start = sum(len(labels) for _, labels in parts)
        parts.append(resample(method, X[train], y[train]))
        folds.append((start + np.arange(len(parts[-1][1])), test))

    def am(model: Any, X: Any, y: Any) -> float:
        said = model.decision_function(X) > cut
        return float(said[y == 1].mean() + 1 - said[y == 0].mean()) / 2

    search = LogisticRegressionCV(
        Cs=1 / (2 * LAMBDAS * len(folds[0][0])),
        l1_ratios=(0,),
        cv=folds,
        scoring=am,
        refit=False,
        use_legacy_attributes=False,
        **settings,
    ).fit(*map(np.concatenate, zip(*parts, strict=True)))
    lam = LAMBDAS[search.scores_.mean(axis=0).argmax()]
    X, y = resample(method, X, y)
    return LogisticRegression(C=1 / (2 * lam * len(y)), **settings).fit(X, y), cut


def measures(y: Any, score: Any) -> dict[str, float]:
    tn, fp, fn, tp = metrics.confusion_matrix(y, score > 0).ravel()
    return {
        "accuracy": (tp + tn) / len(y),
        "am": (tp / (tp + fn) + tn / (tn + fp)) / 2,
        "auc_roc": metrics.roc_auc_score(y, score),
        "auc_pr": metrics.average_precision_score(y, score),
    }


def compare(X: Any, y: Any, splits: Any, solver: str) -> list[dict[str, Any]]:
    """Return one record per method and split."""
    records = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for train, test in splits:
            scale = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
            Z = scale.fit(X[train]).transform(X)
            for method in METHODS:
                model, cut = fit(method, Z[train], y[train], solver)
                score = model.decision_function(Z[test]) - cut
                records.append({"method": method, **measures(y[test], score)})
    return records


def main(data: str, splits: str, solver: str, out: str) -> None:
    import pandas as pd
    from matplotlib.figure import Figure

    table = pd.read_csv(data).to_numpy()
    shared = json.loads(Path(splits).read_text(encoding="utf-8"))
    records = pd.DataFrame(compare(table[:, :-1], table[:, -1].astype(int), shared, solver))
    means = records.groupby("method").mean()
    means.to_csv(Path(out, "peer.csv"))
    figure = Figure(figsize=(8, 4.4), layout="constrained")
    for ax, measure in zip(figure.subplots(1, 2, sharey=True), ["accuracy", "am"], strict=True):
        ax.plot(records[measure], records["method"], ".")
    figure.savefig(Path(out, "peer.png"), dpi=150)
    print(json.dumps({"results": means.reset_index().to_dict("records")}))


if __name__ == "__main__":
    main(*sys.argv[1:])
