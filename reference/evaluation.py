"""How does one fitted model do on every measure at once?

Source: Menon et al., Section 2.1 and Table 1.

Notation: the positive class is the rare one unless ``pos_label`` says otherwise. A model's
scores point to ``classes_[1]``, which may be either class, so they are turned round here.

Read next: :mod:`reference.methods`.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, as_scores, rare_label
from .measures import confusion
from .ranking import auc_pr, auc_roc

# Each measure's name in code and in print.
MEASURES = {
    "accuracy": "accuracy",
    "am": "AM",
    "tpr": "TPR",
    "tnr": "TNR",
    "gm": "GM",
    "hm": "HM",
    "qm": "QM",
    "auc_roc": "AUC-ROC",
    "precision": "precision",
    "f1": "F1",
    "g_tp_pr": "G-TP/PR",
    "auc_pr": "AUC-PR",
}


def scores_for(label: object, model: Any, X: ArrayLike) -> Floats:
    """Return scores that rise with ``label``, from anyone's fitted two-class model.

    They are its decision function if it has one, or else its log-odds, or else its answers
    as ±1. A model without ``classes_`` does not say which way its scores point, so only its
    answers are used.

    >>> class Rule:
    ...     def predict(self, X):
    ...         return ["fraud" if amount > 100 else "ok" for (amount,) in X]
    >>> scores_for("fraud", Rule(), [[5], [500]])
    array([-1.,  1.])
    """
    if hasattr(model, "classes_"):
        towards = 1 if model.classes_[1] == label else -1
        if hasattr(model, "decision_function"):
            return towards * as_scores(model.decision_function(X))
        if hasattr(model, "predict_proba"):
            # p - 1/2 would round all the tiny probabilities to one score, and lose their order.
            logs = np.log(np.maximum(model.predict_proba(X), np.finfo(float).tiny, dtype=float))
            return towards * as_scores(logs[:, 1] - logs[:, 0])
    return np.where(np.ravel(model.predict(X)) == label, 1.0, -1.0)


def evaluate(model: Any, X: ArrayLike, y: ArrayLike, pos_label: object = None) -> dict[str, float]:
    """Return accuracy, the three rates and the eight measures of Table 1, by name.

    Pass rows that the model was not fitted on. It may be ours or anyone's.

    >>> class AlwaysOk:
    ...     def predict(self, X):
    ...         return ["ok"] * len(X)
    >>> result = evaluate(AlwaysOk(), np.zeros((50, 1)), ["ok"] * 49 + ["fraud"])
    >>> result["accuracy"], result["am"], result["tpr"], result["auc_pr"]
    (0.98, 0.5, 0.0, 0.02)
    """
    positive = rare_label(y, pos_label)
    cells = confusion(y, model.predict(X), positive)
    score = scores_for(positive, model, X)
    areas = {"auc_roc": auc_roc(y, score, positive), "auc_pr": auc_pr(y, score, positive)}
    return {name: areas[name] if name in areas else getattr(cells, name) for name in MEASURES}
