"""Each named solver, the exponential loss, Platt scaling, and a linear model's predictions.

scikit-learn has no gradient descent and no exponential loss. The baseline for descent is the
textbook loop with the step 1/L, and for the exponential loss it is SciPy's L-BFGS.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.calibration import _sigmoid_calibration
from sklearn.linear_model import LogisticRegression

from reference.erm import ERM
from reference.inputs import Floats, Labels
from reference.platt import platt_scaling

from .harness import Family, Row, lower, same
from .inputs import samples
from .peer_linear import SAME_OPTIMUM, objective, quiet_fit, settings

LAM = 2.0**-6
BARE = "the baseline is a bare call of L-BFGS, which checks no input and stops sooner"
TO_LEARN_FROM = "the named solvers are plain ones, to learn from, and go three digits further"


def signed_rows(X: Floats, y: Labels) -> tuple[Floats, Floats]:
    """Return A, such that Aθ holds the margins, and the penalty's curvature along each axis."""
    A = np.column_stack([X, np.ones(len(X))]) * (2 * y - 1)[:, None]
    return A, np.append(np.full(X.shape[1], 2 * LAM), 0)


def textbook_descent(X: Floats, y: Labels, momentum: bool) -> Any:
    """Minimise the logistic objective until the gradient vouches for a gap of 10⁻⁷."""
    A, ridge = signed_rows(X, y)
    L = np.linalg.eigvalsh(A.T @ A)[-1] / (4 * len(A)) + 2 * LAM
    theta = z = np.zeros(A.shape[1])
    for k in range(1, 100_000):
        g = ridge * z - expit(-A @ z) @ A / len(A)
        theta, before = z - g / L, theta
        z = theta + momentum * (k - 1) / (k + 2) * (theta - before)
        if g @ g / (4 * LAM) < SAME_OPTIMUM:
            break
    return SimpleNamespace(coef_=theta[:-1], intercept_=theta[-1])


def scipy_exponential(X: Floats, y: Labels, tolerance: float) -> Any:
    A, ridge = signed_rows(X, y)

    def value_and_gradient(theta: Floats) -> tuple[float, Floats]:
        loss = np.exp(-A @ theta) / len(A)
        return loss.sum() + ridge @ theta**2 / 2, ridge * theta - loss @ A

    start = np.zeros(A.shape[1])
    theta = minimize(value_and_gradient, start, jac=True, method="L-BFGS-B", tol=tolerance).x
    return SimpleNamespace(coef_=theta[:-1], intercept_=theta[-1])


def peer_platt(score: Floats, y: Labels) -> Any:
    """Return slope and offset from the routine behind ``CalibratedClassifierCV``."""
    return np.negative(_sigmoid_calibration(score, y))


def rows() -> Iterator[Row]:
    for name, X, y in samples((614, 8), "page_blocks", "optdigits", (50_000, 20, True)):
        newtons = settings("logistic", LAM, len(y))
        baselines: dict[str, dict[str, Any]] = {
            "gd": {"fixed step": partial(textbook_descent, X, y, False)},
            "accelerated": {"fixed step": partial(textbook_descent, X, y, True)},
            "newton": {k: quiet_fit(m, X, y) for k, m in newtons.items() if "cholesky" in k},
        }
        check = lower("objective", partial(objective, "logistic", LAM, False, X, y), SAME_OPTIMUM)
        for solver, peers in baselines.items():
            ours = quiet_fit(ERM(lam=LAM, solver=solver), X, y)
            yield Row(f"solver {solver}", name, ours, peers, check, TO_LEARN_FROM)

        peers = {
            f"L-BFGS, {tol:.0e}": partial(scipy_exponential, X, y, tol) for tol in (1e-7, 1e-9)
        }
        judge = partial(objective, "exponential", LAM, False, X, y)
        ours = quiet_fit(ERM("exponential", LAM), X, y)
        check = lower("objective", judge, SAME_OPTIMUM)
        yield Row("exponential fit", name, ours, peers, check, BARE)

        model = ERM(lam=LAM, solver="newton").fit(X, y)
        peer = LogisticRegression(C=1 / (2 * LAM * len(y)), solver="newton-cholesky", tol=1e-10)
        peer.fit(X, y)
        for method in "predict", "predict_proba":
            ours, theirs = (partial(getattr(one, method), X) for one in (model, peer))
            yield Row(f"linear {method}", name, ours, {"LogisticRegression": theirs}, same(1e-6))
        score = model.decision_function(X)
        peers = {"sigmoid calibration": partial(peer_platt, score, y)}
        yield Row("Platt scaling", name, partial(platt_scaling, score, y), peers, same(1e-3), BARE)


FAMILY = Family(rows, target=1)
