"""Assignment 2: losses and links.

Fill in this file and hand it in. README.md has the tasks.
"""

import a2_tools as tools
import numpy as np

STUDENT_ID = ""  # your email address; your "Break it" values come from it

ANSWER = """
"""  # your paragraph for "Explore"


def loss(name: str, y: np.ndarray, f: np.ndarray) -> np.ndarray:
    """Task losses: return the loss of each score f[i] on its label y[i], which is +1 or -1.

    The name is "logistic", "exponential", "square", "squared_hinge" or "hinge".
    """
    raise NotImplementedError


def derivative(name: str, y: np.ndarray, f: np.ndarray) -> np.ndarray:
    """Task derivatives: return the derivative of each of those losses with respect to f[i]."""
    raise NotImplementedError


def conditional_risk(if_positive: float, if_negative: float, eta: float, c: float) -> float:
    """Task risk: return the expected cost-sensitive loss at a point where P(y = 1) = eta.

    The first two arguments are the plain losses l(+1, f) and l(-1, f) of one score f.
    """
    raise NotImplementedError


def inverse_link(name: str, f: np.ndarray) -> np.ndarray:
    """Task links: return the probability that each score stands for. The name is never hinge."""
    raise NotImplementedError


def power_link(eta: float, q: float) -> float:
    """Task new_link: return the score of least conditional risk under |1 - y f| ** q, for q > 1."""
    raise NotImplementedError


def explore():
    """Explore: return a Matplotlib figure."""
    import matplotlib.pyplot as plt

    eta, labels = tools.groups()
    figure, ax = plt.subplots(layout="constrained")
    raise NotImplementedError  # draw, then `return figure`


def refute_kappa(name: str, kappa: float, gap: float) -> tuple[float, float]:
    """Break it: return (eta, eta_hat), a gap apart, where kappa is only just too large."""
    raise NotImplementedError


if __name__ == "__main__":
    explore().savefig("explore.png")
    print("Saved explore.png")
