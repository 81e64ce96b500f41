"""Assignment 1: measures and thresholds.

Fill in this file and hand it in. README.md has the tasks.
"""

import a1_tools as tools
import numpy as np

STUDENT_ID = ""  # your email address; your "Break it" values come from it

ANSWER = """
"""  # your paragraph for "Explore"


def rates(y: np.ndarray, pred: np.ndarray) -> tuple[float, float]:
    """Task rates: return (TPR, TNR). Labels are +1 and -1, and y holds both."""
    raise NotImplementedError


def am(tpr: float, tnr: float) -> float:
    """Task means: return the arithmetic mean of the two rates."""
    raise NotImplementedError


def gm(tpr: float, tnr: float) -> float:
    """Task means: return the geometric mean of the two rates."""
    raise NotImplementedError


def classify(score: np.ndarray, threshold: float) -> np.ndarray:
    """Task classify: return sign(score - threshold) as +1 and -1, where sign(0) = -1."""
    raise NotImplementedError


def estimate_prior(y: np.ndarray) -> float:
    """Task prior: return p_hat of Eq. (2). There are at least two labels, perhaps all alike."""
    raise NotImplementedError


def auc_roc(y: np.ndarray, score: np.ndarray) -> float:
    """Task auc: return the share of (positive, negative) pairs in order. A tie counts half."""
    raise NotImplementedError


def explore():
    """Explore: return a Matplotlib figure."""
    import matplotlib.pyplot as plt

    y, eta = tools.sample()
    figure, ax = plt.subplots(layout="constrained")
    raise NotImplementedError  # draw, then `return figure`


def opposite_rankings(positives: int, negatives: int, accuracy_lead: float, am_lead: float):
    """Break it: return (tp_a, tn_a, tp_b, tn_b), the rows that A and B get right in each class."""
    raise NotImplementedError


if __name__ == "__main__":
    explore().savefig("explore.png")
    print("Saved explore.png")
