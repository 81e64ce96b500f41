"""A model answer to assignment 5, in plain loops. "Break it" covers the demo IDs only."""

import math
from functools import partial

import a5_tools as tools
import numpy as np

STUDENT_ID = "demo1@example.edu"

ANSWER = """
Gini's root threshold drifts from about 0.25 to above 1 as negatives are added. Hellinger's and
weighted Gini's stay near 0.2: both use each class's shares, so the class sizes cancel. Yet with
leaves voting at 1/2 the Hellinger tree falls to an AM of 1/2, as no leaf has a positive
majority. Voting at p_hat, all three stay near 0.83. The splits ignore skew, but the vote does
not, and here the vote matters far more than the criterion.
"""

WITNESSES = {
    (20, 10, 5): "01100000001101110111",
    (29, 9, 6): "00100000000000010110101011001",
    (29, 7, 3): "00000001110110000000100000100",
}


def hellinger(pos_left, neg_left, pos_right, neg_right):
    positives, negatives = pos_left + pos_right, neg_left + neg_right
    total = 0.0
    for pos, neg in [(pos_left, neg_left), (pos_right, neg_right)]:
        total += (math.sqrt(pos / positives) - math.sqrt(neg / negatives)) ** 2
    return math.sqrt(total)


def gini_gain(pos_left, neg_left, pos_right, neg_right):
    def impurity(pos, neg):
        return 2 * pos * neg / (pos + neg) ** 2

    n = pos_left + neg_left + pos_right + neg_right
    gain = impurity(pos_left + pos_right, neg_left + neg_right)
    for pos, neg in [(pos_left, neg_left), (pos_right, neg_right)]:
        gain -= (pos + neg) / n * impurity(pos, neg)
    return gain


def best_split(X, y, criterion):
    best, highest = None, -math.inf
    for feature in range(X.shape[1]):
        values = np.unique(X[:, feature])
        for threshold in (values[:-1] + values[1:]) / 2:
            left, right = y[X[:, feature] < threshold], y[X[:, feature] >= threshold]
            pos_left, pos_right = int(left.sum()), int(right.sum())
            value = criterion(pos_left, len(left) - pos_left, pos_right, len(right) - pos_right)
            if value > highest:
                best, highest = (feature, threshold), value
    return best


def grow(X, y, cutoff, find_split):
    pure = y.min() == y.max()
    split = None if pure or len(y) < cutoff else find_split(X, y)
    if split is None:
        return {"value": y.mean()}
    feature, threshold = split
    left = X[:, feature] < threshold
    return {
        "feature": feature,
        "threshold": threshold,
        "left": grow(X[left], y[left], cutoff, find_split),
        "right": grow(X[~left], y[~left], cutoff, find_split),
    }


def predict(tree, X, vote):
    labels = []
    for row in X:
        node = tree
        while "value" not in node:
            node = node["left" if row[node["feature"]] < node["threshold"] else "right"]
        labels.append(int(node["value"] > vote))
    return np.array(labels)


def explore():
    import matplotlib.pyplot as plt

    figure, (root_ax, am_ax) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    ratios = [1, 2, 5, 10, 20]
    X_test, y_test = tools.sample(1000, 1000, seed=1)
    for name, marker in [("Gini", "o"), ("weighted Gini", "s"), ("Hellinger", "^")]:
        roots, at_half, at_prior = [], [], []
        for ratio in ratios:
            X, y = tools.sample(100, 100 * ratio)

            def weighted(a, b, c, d, ratio=ratio):
                return gini_gain(ratio * a, b, ratio * c, d)

            criterion = {"Gini": gini_gain, "weighted Gini": weighted, "Hellinger": hellinger}[name]
            tree = grow(X, y, len(y) // 4, partial(best_split, criterion=criterion))
            roots.append(tree["threshold"])
            at_half.append(tools.am(y_test, predict(tree, X_test, 0.5)))
            at_prior.append(tools.am(y_test, predict(tree, X_test, y.mean())))
        (line,) = root_ax.semilogx(ratios, roots, marker=marker, fillstyle="none", label=name)
        am_ax.semilogx(ratios, at_prior, marker=marker, color=line.get_color())
        am_ax.semilogx(ratios, at_half, "--", marker=marker, color=line.get_color())
    root_ax.set(
        xlabel="negatives per positive",
        ylabel="root threshold",
        title="Gini's split drifts with skew",
    )
    am_ax.set(
        xlabel="negatives per positive",
        ylabel="test AM",
        title="A vote at p_hat (solid) beats one at 1/2 (dashed)",
    )
    root_ax.legend()
    return figure


def flip_gini(rows, positives, copies):
    return [int(label) for label in WITNESSES[rows, positives, copies]]
