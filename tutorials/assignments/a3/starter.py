"""Assignment 3: the plug-in rule and balanced ERM.

Fill in this file and hand it in. README.md has the tasks.
"""

import a3_tools as tools
import numpy as np

STUDENT_ID = ""  # your email address; your "Break it" values come from it

ANSWER = """
"""  # your paragraph for "Explore"


def objective(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, weights: np.ndarray, lam: float
) -> float:
    """Task objective: return the mean weighted logistic loss of X @ w + b, plus lam * |w|^2."""
    raise NotImplementedError


def gradient(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, weights: np.ndarray, lam: float
) -> tuple[np.ndarray, float]:
    """Task gradient: return the derivatives of the objective, as (by w, by b)."""
    raise NotImplementedError


def plug_in(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, fit) -> np.ndarray:
    """Task plug_in: run Algorithm 1 on (X, y), and return +1 or -1 for each row of X_new.

    Call w, b = fit(X, y, weights) once, with one weight for each row of X.
    """
    raise NotImplementedError


def balanced_erm(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, fit) -> np.ndarray:
    """Task balanced: the same for Algorithm 2."""
    raise NotImplementedError


def cost_regret(mass: np.ndarray, eta: np.ndarray, h: np.ndarray, c: float) -> float:
    """Task regret: return the cost-sensitive 0-1 risk of h, less the least that any rule has."""
    raise NotImplementedError


def explore():
    """Explore: return a Matplotlib figure."""
    import matplotlib.pyplot as plt

    X, y = tools.sample(2000)
    fit = tools.fitter(objective, gradient, lam=0.001)
    figure, ax = plt.subplots(layout="constrained")
    raise NotImplementedError  # draw, then `return figure`


def break_assumption_a(p: float, jump: float, best_am: float) -> tuple[list[float], list[float]]:
    """Break it: return (mass, eta), a distribution whose TPR jumps as the threshold passes p."""
    raise NotImplementedError


if __name__ == "__main__":
    explore().savefig("explore.png")
    print("Saved explore.png")
