"""Table 1's eight measures, accuracy and the two curves.

No peer has HM, QM or G-TP/PR. Their baseline is the formula on scikit-learn's confusion
matrix, which is also a second peer setting for every other measure of labels.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from imblearn.metrics import geometric_mean_score
from sklearn import metrics

from reference import measures, ranking
from reference.inputs import Floats, Labels

from .harness import Family, Row, same
from .inputs import samples

AGREE = same(1e-12)
# Our function, and the peer's if it has one.
OF_LABELS: dict[str, tuple[Callable[..., float], Callable[..., float] | None]] = {
    "accuracy": (measures.accuracy, metrics.accuracy_score),
    "AM": (measures.am, metrics.balanced_accuracy_score),
    "GM": (measures.gm, geometric_mean_score),
    "HM": (measures.hm, None),
    "QM": (measures.qm, None),
    "F1": (measures.f1, metrics.f1_score),
    "G-TP/PR": (measures.g_tp_pr, None),
}


def _from_matrix(attribute: str, y: Labels, pred: Labels) -> Any:
    tn, fp, fn, tp = metrics.confusion_matrix(y, pred, labels=[0, 1]).ravel().tolist()
    return getattr(measures.Confusion(tp, fn, fp, tn), attribute)


def _roc_curve(y: Labels, score: Floats) -> Any:
    return metrics.roc_curve(y, score, drop_intermediate=False)[:2]


def _pr_curve(y: Labels, score: Floats) -> Any:
    precision, recall, _ = metrics.precision_recall_curve(y, score)
    return recall[-2::-1], precision[-2::-1]  # in our order, without the made-up point


OF_SCORES: dict[str, tuple[Callable[..., Any], str, Callable[..., Any]]] = {
    "AUC-ROC": (ranking.auc_roc, "roc_auc_score", metrics.roc_auc_score),
    "AUC-PR": (ranking.auc_pr, "average_precision_score", metrics.average_precision_score),
    "ROC curve": (ranking.roc_curve, "roc_curve", _roc_curve),
    "PR curve": (ranking.pr_curve, "precision_recall_curve", _pr_curve),
}


def rows() -> Iterator[Row]:
    """Score each row along the line between the class means, and call the top tenth positive."""
    for name, X, y in samples((200, 1), "thyroid", (30_000, 1, True), "shuttle", (1_000_000, 1)):
        score = X @ (X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0))
        pred = (score >= np.quantile(score, 0.9)).astype(np.int64)
        for feature, (ours, peer) in OF_LABELS.items():
            peers = {"confusion_matrix": partial(_from_matrix, ours.__name__, y, pred)}
            if peer is not None:
                peers[peer.__name__] = partial(peer, y, pred)
            yield Row(feature, name, partial(ours, y, pred), peers, AGREE)
        for feature, (ours, setting, peer) in OF_SCORES.items():
            peers = {setting: partial(peer, y, score)}
            yield Row(feature, name, partial(ours, y, score), peers, AGREE)


FAMILY = Family(rows, target=10)
