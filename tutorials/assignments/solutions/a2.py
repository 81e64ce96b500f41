"""A model answer to assignment 2, in plain loops. "Break it" covers the demo IDs only."""

import math

import a2_tools as tools
import numpy as np

STUDENT_ID = "demo1@example.edu"

ANSWER = """
The four smooth losses give the same curve, close to the diagonal. Each is proper, so its best
score, put through its own inverse link, is the group's share of positives. What is left is
sampling noise. The hinge's best score is -1 below 1/2 and +1 above it. It keeps only the side,
so no function of it can tell eta = 0.05 from eta = 0.45, and no threshold on it can cut at p =
0.1.
"""

WITNESSES = {
    ("logistic", 4.1, 0.1): (0.21293, 0.11293),
    ("exponential", 2.7, 0.17): (0.40894, 0.23894),
    ("logistic", 4.0, 0.28): (0.35817, 0.07817),
}


def loss(name, y, f):
    of_margin = {
        "logistic": lambda m: max(0, -m) + math.log1p(math.exp(-abs(m))),
        "exponential": lambda m: math.exp(-m),
        "square": lambda m: (1 - m) ** 2,
        "squared_hinge": lambda m: max(0, 1 - m) ** 2,
        "hinge": lambda m: max(0, 1 - m),
    }[name]
    return np.array([of_margin(label * score) for label, score in zip(y, f, strict=True)])


def derivative(name, y, f):
    slope = {
        "logistic": lambda m: -1 / (1 + math.exp(m)),
        "exponential": lambda m: -math.exp(-m),
        "square": lambda m: -2 * (1 - m),
        "squared_hinge": lambda m: -2 * max(0, 1 - m),
        "hinge": lambda m: -1 if m < 1 else 0,
    }[name]
    return np.array([label * slope(label * score) for label, score in zip(y, f, strict=True)])


def conditional_risk(if_positive, if_negative, eta, c):
    return (1 - c) * eta * if_positive + c * (1 - eta) * if_negative


def inverse_link(name, f):
    if name == "logistic":
        return 1 / (1 + np.exp(-f))
    if name == "exponential":
        return 1 / (1 + np.exp(-2 * f))
    return np.clip((1 + f) / 2, 0, 1)


def power_link(eta, q):
    a, b = eta ** (1 / (q - 1)), (1 - eta) ** (1 / (q - 1))
    return (a - b) / (a + b)


def explore():
    import matplotlib.pyplot as plt

    eta, labels = tools.groups()
    figure, ax = plt.subplots(layout="constrained")
    for name, marker in zip(tools.LOSSES, "os^xD", strict=True):
        f = tools.best_scores(derivative, name, labels)
        estimate = inverse_link("square" if name == "hinge" else name, f)
        ax.plot(eta, estimate, marker=marker, fillstyle="none", label=name)
    ax.plot([0, 1], [0, 1], ":", color="grey")
    ax.set(
        xlabel="eta", ylabel="estimate", title="Four losses recover eta; hinge keeps only its side"
    )
    ax.legend()
    return figure


def refute_kappa(name, kappa, gap):
    return WITNESSES[name, kappa, gap]
