"""scikit-learn's ways to minimise our objective, and the objective that judges both sides."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.svm import SVC, LinearSVC

from reference.inputs import Floats, Labels
from reference.losses import as_loss
from reference.weighting import balanced

SAME_OPTIMUM = 1e-7  # the gap that the library promises
EXACT = "we go on until the gap is proven, some steps after the peer has stopped"


def settings(loss: str, lam: float, n: int, weighted: bool = False) -> dict[str, Any]:
    """Return the peer's models for this objective, from loose to tight tolerances."""
    C, weights = 1 / (2 * lam * n), "balanced" if weighted else None
    if loss == "logistic":
        make = partial(LogisticRegression, C=C, class_weight=weights, max_iter=5000)
        return {
            f"{solver}, tol {tol:.0e}": make(solver=solver, tol=tol)
            for solver in ("lbfgs", "newton-cholesky", "newton-cg")
            for tol in (1e-4, 1e-5, 1e-7)
        }
    if loss == "square":
        make = partial(RidgeClassifier, alpha=lam * n, class_weight=weights)
        return {f"Ridge, {solver}": make(solver=solver) for solver in ("cholesky", "lsqr")}
    if loss == "squared_hinge":  # LinearSVC penalises its intercept, less so if it is scaled up
        make = partial(LinearSVC, C=C, class_weight=weights, dual=False, intercept_scaling=100)
        return {f"LinearSVC, tol {tol:.0e}": make(tol=tol) for tol in (1e-4, 1e-6, 1e-8)}
    make = partial(SVC, kernel="linear", C=C, class_weight=weights)
    return {f"SVC, tol {tol:.0e}": make(tol=tol) for tol in (1e-3, 1e-5)}


def quiet_fit(model: Any, X: Floats, y: Labels) -> Callable[[], Any]:
    """Return a call that fits the model. The row's check judges it, so warnings are dropped."""

    def fit() -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return model.fit(X, y)

    return fit


def objective(loss: str, lam: float, weighted: bool, X: Floats, y: Labels, model: Any) -> float:
    """Return mean loss + λ‖w‖² for anyone's fitted linear model."""
    w = np.ravel(model.coef_)
    charge = balanced(loss, float(y.mean())) if weighted else as_loss(loss)
    return float(charge.value(2.0 * y - 1, X @ w + model.intercept_).mean() + lam * w @ w)
