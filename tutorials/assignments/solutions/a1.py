"""A model answer to assignment 1, in plain loops. "Break it" covers the demo IDs only."""

import a1_tools as tools
import numpy as np

STUDENT_ID = "demo1@example.edu"

ANSWER = """
Accuracy peaks near a threshold of 1/2, at 0.96, which is hardly better than the 0.95 of calling
every row negative. AM and GM peak near the prior, at 0.84. Accuracy counts each row alike, so
predicting +1 pays only where eta > 1/2. AM counts a positive 1/p and a negative 1/(1 - p), so
it pays where eta/p > (1 - eta)/(1 - p), that is, where eta > p. To screen for a rare disease I
would use AM, because the threshold that is best for accuracy misses most of the positives.
"""

WITNESSES = {
    (324, 0.18, 0.11): (149, 1676, 324, 1141),
    (208, 0.14, 0.11): (119, 1792, 208, 1423),
    (138, 0.03, 0.19): (77, 1862, 138, 1741),
}


def rates(y, pred):
    on_positives = [guess for label, guess in zip(y, pred, strict=True) if label == 1]
    on_negatives = [guess for label, guess in zip(y, pred, strict=True) if label == -1]
    return on_positives.count(1) / len(on_positives), on_negatives.count(-1) / len(on_negatives)


def am(tpr, tnr):
    return (tpr + tnr) / 2


def gm(tpr, tnr):
    return (tpr * tnr) ** 0.5


def classify(score, threshold):
    return np.array([1 if s > threshold else -1 for s in score])


def estimate_prior(y):
    n, positives = len(y), list(y).count(1)
    if positives == 0:
        return 1 / n
    if positives == n:
        return (n - 1) / n
    return positives / n


def auc_roc(y, score):
    wins = [
        1 if high > low else 0.5 if high == low else 0
        for high in score[y == 1]
        for low in score[y == -1]
    ]
    return sum(wins) / len(wins)


def explore():
    import matplotlib.pyplot as plt

    y, eta = tools.sample()
    figure, ax = plt.subplots(layout="constrained")
    thresholds = np.geomspace(0.002, 0.95, 80)
    curves = {"accuracy": [], "AM": [], "GM": []}
    for threshold in thresholds:
        pred = classify(eta, threshold)
        tpr, tnr = rates(y, pred)
        curves["accuracy"].append(np.mean(pred == y))
        curves["AM"].append(am(tpr, tnr))
        curves["GM"].append(gm(tpr, tnr))
    for (name, curve), style in zip(curves.items(), ["-", "--", "-."], strict=True):
        best = np.argmax(curve)
        ax.semilogx(
            thresholds, curve, style, label=f"{name}: {curve[best]:.2f} at {thresholds[best]:.3f}"
        )
    ax.axvline(estimate_prior(y), color="grey", linestyle=":", label="p_hat")
    ax.set(xlabel="threshold", ylabel="value", title="AM peaks near the prior, accuracy near 1/2")
    ax.legend()
    return figure


def opposite_rankings(positives, negatives, accuracy_lead, am_lead):
    return WITNESSES[positives, accuracy_lead, am_lead]
