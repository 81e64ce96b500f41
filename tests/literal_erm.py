"""The paper's objective and its dual, transcribed with no help from the library."""

from functools import cache

import numpy as np

from reference import load_dataset


def x_ln_x(a):
    return a * np.log(np.where(a > 0, a, 1))


# For each loss: its value and minus its derivative at the margin m, then g(a) = -conjugate(-a)
# and the ends of the range of a.
TABLE = {
    "logistic": (
        lambda m: np.logaddexp(0, -m),
        lambda m: np.exp(-np.logaddexp(0, m)),
        lambda a: -x_ln_x(a) - x_ln_x(1 - a),
        (0, 1),
    ),
    "exponential": (
        lambda m: np.exp(-m),
        lambda m: np.exp(-m),
        lambda a: a - x_ln_x(a),
        (0, np.inf),
    ),
    "square": (
        lambda m: (1 - m) ** 2,
        lambda m: 2 * (1 - m),
        lambda a: a - a**2 / 4,
        (-np.inf, np.inf),
    ),
    "squared_hinge": (
        lambda m: np.maximum(1 - m, 0) ** 2,
        lambda m: 2 * np.maximum(1 - m, 0),
        lambda a: a - a**2 / 4,
        (0, np.inf),
    ),
    "hinge": (lambda m: np.maximum(1 - m, 0), None, lambda a: a, (0, 1)),
}


@cache
def dataset(name, standardise=True):
    data = load_dataset(name)
    spread = data.X.std(axis=0)
    X = (data.X - data.X.mean(axis=0)) / np.where(spread > 0, spread, 1) if standardise else data.X
    return X, 2.0 * data.y - 1


def shares(y, weighted):
    p = np.mean(y > 0)
    return (np.where(y > 0, 1 / (2 * p), 1 / (2 * (1 - p))) if weighted else np.ones(len(y))) / len(
        y
    )


def primal(loss, lam, X, y, s, w, b):
    return s @ TABLE[loss][0](y * (X @ w + b)) + lam * w @ w


def duality_gap(model, X, y, weighted, own_slopes=False):
    """Recompute P - D from coef_ and intercept_. Any feasible a proves a gap.

    The natural a is minus the loss's derivative. At a kink there is none, and on huge features
    X @ w + b is too rough to give it, so there we take the model's slopes_ and check them.
    """
    _, pull, g, (low, high) = TABLE[model.loss]
    s, w, b = shares(y, weighted), model.coef_, model.intercept_
    a = -y * model.slopes_ if pull is None or own_slopes else pull(y * (X @ w + b))
    force = s * a * y
    if model.fit_intercept:
        up, down = force[force > 0].sum(), -force[force < 0].sum()
        a = a * np.where(force > 0, min(1, down / up), min(1, up / down))
    assert ((low <= a) & (a <= high)).all()
    w_dual = (X - X.mean(axis=0) * model.fit_intercept).T @ (s * a * y) / (2 * model.lam_)
    dual = s @ g(a) - model.lam_ * w_dual @ w_dual
    return primal(model.loss, model.lam_, X, y, s, w, b) - dual
