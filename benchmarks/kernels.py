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
from reference.inputs import Floats, Labels
from reference.kernels import Kernel
from reference.losses import LOSSES

from .harness import Family, Row, lower, same
from .inputs import samples
from .peer_linear import SAME_OPTIMUM, quiet_fit

LAM = 2.0**-10
FACTOR = "one set of solvers serves every kernel, so the Gram matrix is factored first"
CENTRES = "we sum over every pivot of the factor, and SVC over its support vectors"


def scores(model: Any, X: Floats) -> Floats:
    """Return a model's real-valued output."""
    output: Floats = getattr(model, "decision_function", model.predict)(X)
    return output


def objective(loss: str, X: Floats, y: Labels, kernel: Kernel, model: Any) -> float:
    """Return mean loss + λ‖f‖² for anyone's fit. Scores alone cannot say who is further off."""
    if isinstance(model, ERM):
        centres, alpha = (getattr(model.f_, name) for name in ("centres", "alpha"))
    else:
        centres, alpha = getattr(model, "support_vectors_", X), model.dual_coef_.ravel()
    risk = LOSSES[loss].value(1.0 * y, scores(model, X)).mean()
    return float(risk + LAM * alpha @ kernel(centres, centres) @ alpha)


def predicting(model: Any, X: Floats) -> Any:
    scores(model, X)
    return model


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
            name_of_kernel, loss = title.split()
            K = kernels.as_kernel(name_of_kernel, X, gamma, degree=3, coef0=1)
            check = lower("objective", partial(objective, loss, X, y, K), SAME_OPTIMUM)
            peers = {type(peer).__name__: quiet_fit(peer, X, y)}
            yield Row(f"{title} fit", name, quiet_fit(ours, X, y), peers, check, FACTOR)
            ours.fit(X, y), peer.fit(X, y)
            peers = {type(peer).__name__: partial(predicting, peer, X)}
            call = partial(predicting, ours, X)
            yield Row(f"{title} predict", name, call, peers, check, CENTRES)


FAMILY = Family(rows, target=1)
