"""One RBF fit, and its predictions, beside ``SVC`` and ``KernelRidge``."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

from reference.erm import ERM
from reference.inputs import Floats

from .harness import Family, Row, Verdict, same
from .inputs import samples
from .peer_linear import quiet_fit

LAM = 2.0**-10


def scores(model: Any, X: Floats) -> Floats:
    """Return a model's real-valued output."""
    output: Floats = getattr(model, "decision_function", model.predict)(X)
    return output


def same_scores(X: Floats, ours: Any, theirs: Any) -> Verdict:
    return same(1e-4)(scores(ours, X), scores(theirs, X))


def rows() -> Iterator[Row]:
    for name, X, labels in samples((300, 5), "pc1", (2000, 2), (2000, 20)):
        n, gamma, y = len(X), 1 / X.shape[1], 2 * labels - 1
        pairs = {
            "square": (
                ERM("square", LAM, "rbf", gamma=gamma, fit_intercept=False),
                KernelRidge(alpha=LAM * n, kernel="rbf", gamma=gamma),
            ),
            "hinge": (
                ERM("hinge", LAM, "rbf", gamma=gamma),
                SVC(C=1 / (2 * LAM * n), gamma=gamma, tol=1e-6),
            ),
        }
        for loss, (ours, peer) in pairs.items():
            label, fits = type(peer).__name__, partial(same_scores, X)
            yield Row(
                f"RBF {loss} fit", name, quiet_fit(ours, X, y), {label: quiet_fit(peer, X, y)}, fits
            )
            ours.fit(X, y), peer.fit(X, y)
            peers = {label: partial(scores, peer, X)}
            yield Row(f"RBF {loss} predict", name, partial(scores, ours, X), peers, same(1e-4))


FAMILY = Family(rows, target=1)
