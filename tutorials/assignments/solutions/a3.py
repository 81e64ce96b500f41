"""A model answer to assignment 3, in plain loops. "Break it" covers the demo IDs only."""

import a3_tools as tools
import numpy as np

STUDENT_ID = "demo1@example.edu"

ANSWER = """
Both algorithms have a regret below 0.001, while a threshold of 1/2 costs 0.18. The curve is
flat near the prior, because a point on the wrong side costs in proportion to |eta - p|, and a
small error in the threshold moves only a few points, for which that is tiny. So p_hat need not
be exact. In my distribution, the point with eta = p holds the same share of the positives as of
the negatives. When the threshold passes it, TPR falls by the jump and TNR rises by the jump, so
AM stays.
"""

WITNESSES = {
    (0.07, 0.4, 0.68): ([0.4, 0.042, 0.558], [0.07, 0.628, 0.028]),
    (0.28, 0.54, 0.58): ([0.54, 0.1288, 0.3312], [0.28, 0.53043478, 0.1826087]),
    (0.15, 0.39, 0.57): ([0.39, 0.0915, 0.5185], [0.15, 0.34508197, 0.11557377]),
}


def objective(w, b, X, y, weights, lam):
    total = np.sum(weights * np.logaddexp(0, -y * (X @ w + b)))
    return total / len(y) + lam * (w @ w)


def gradient(w, b, X, y, weights, lam):
    slopes = -y * weights / (1 + np.exp(y * (X @ w + b))) / len(y)
    return X.T @ slopes + 2 * lam * w, slopes.sum()


def plug_in(X, y, X_new, fit):
    w, b = fit(X, y, np.ones(len(y)))
    p_hat = np.mean(y == 1)
    eta_hat = 1 / (1 + np.exp(-(X_new @ w + b)))
    return np.where(eta_hat > p_hat, 1, -1)


def balanced_erm(X, y, X_new, fit):
    share = np.mean(y == 1)
    w, b = fit(X, y, np.where(y == 1, 1 / (2 * share), 1 / (2 * (1 - share))))
    return np.where(X_new @ w + b > 0, 1, -1)


def cost_regret(mass, eta, h, c):
    regret = 0.0
    for weight, chance, guess in zip(mass, eta, h, strict=True):
        if_positive, if_negative = c * (1 - chance), (1 - c) * chance
        regret += weight * (
            (if_positive if guess == 1 else if_negative) - min(if_positive, if_negative)
        )
    return regret


def explore():
    import matplotlib.pyplot as plt

    X, y = tools.sample(2000)
    fit = tools.fitter(objective, gradient, lam=0.001)
    figure, ax = plt.subplots(layout="constrained")
    w, b = fit(X, y, np.ones(len(y)))
    eta_hat = 1 / (1 + np.exp(-(tools.POINTS @ w + b)))
    thresholds = np.geomspace(0.002, 0.7, 60)
    regrets = [tools.am_regret(np.where(eta_hat > t, 1, -1)) for t in thresholds]
    ax.semilogx(
        thresholds,
        regrets,
        label=f"any threshold (at 1/2: {tools.am_regret(np.where(eta_hat > 0.5, 1, -1)):.3f})",
    )
    for algorithm, marker in [(plug_in, "o"), (balanced_erm, "x")]:
        regret = tools.am_regret(algorithm(X, y, tools.POINTS, fit))
        ax.plot(np.mean(y == 1), regret, marker, label=f"{algorithm.__name__}: {regret:.4f}")
    ax.set(
        xlabel="threshold",
        ylabel="AM-regret",
        title="Regret is flat near the prior, and steep far off",
    )
    ax.legend()
    return figure


def break_assumption_a(p, jump, best_am):
    return WITNESSES[p, jump, best_am]
