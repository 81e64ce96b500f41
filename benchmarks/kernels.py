"""Kernel matrices, and one kernel fit with its predictions, beside ``SVC`` and ``KernelRidge``."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import pairwise
from sklearn.svm import SVC

from reference import kernels
from reference.erm import ERM
from reference.inputs import Floats

from .harness import Family, Row, Verdict, same
from .inputs import samples
from .peer_linear import quiet_fit

LAM = 2.0**-10
FACTOR = "one set of solvers serves every kernel, so the Gram matrix is factored first"


def scores(model: Any, X: Floats) -> Floats:
    """Return a model's real-valued output."""
    output: Floats = getattr(model, "decision_function", model.predict)(X)
    return output


def same_scores(X: Floats, ours: Any, theirs: Any) -> Verdict:
    return same(1e-4)(scores(ours, X), scores(theirs, X))


def rows() -> Iterator[Row]:
    for name, X, labels in samples((300, 5), "pc1", (2000, 2), (2000, 20)):
        n, gamma, y = len(X), 1 / X.shape[1], 2 * labels - 1
        for kernel in "rbf", "polynomial":
            ours, peer = (getattr(module, f"{kernel}_kernel") for module in (kernels, pairwise))
            peers: Any = {"pairwise": partial(peer, X, X[::2], gamma=gamma)}
            call = partial(ours, X, X[::2], gamma=gamma)
            yield Row(f"{kernel} matrix", name, call, peers, same(1e-6))
        ridge = ERM("square", LAM, "rbf", gamma=gamma, fit_intercept=False)
        svc = partial(SVC, C=1 / (2 * LAM * n), gamma=gamma, coef0=1, tol=1e-6)
        pairs = {
            "rbf square": (ridge, KernelRidge(alpha=LAM * n, kernel="rbf", gamma=gamma)),
            "rbf hinge": (ERM("hinge", LAM, "rbf", gamma=gamma), svc()),
            "polynomial hinge": (ERM("hinge", LAM, "polynomial", gamma=gamma), svc(kernel="poly")),
        }
        for title, (ours, peer) in pairs.items():
            label, fits = type(peer).__name__, partial(same_scores, X)
            peers = {label: quiet_fit(peer, X, y)}
            yield Row(f"{title} fit", name, quiet_fit(ours, X, y), peers, fits, FACTOR)
            ours.fit(X, y), peer.fit(X, y)
            peers = {label: partial(scores, peer, X)}
            yield Row(f"{title} predict", name, partial(scores, ours, X), peers, same(1e-4))


FAMILY = Family(rows, target=1)
