"""A model answer to assignment 4, in plain loops. "Break it" covers the demo IDs only."""

import a4_tools as tools
import numpy as np

STUDENT_ID = "demo1@example.edu"

ANSWER = """
With SMOTE before the split the mean AM is 0.85, and inside each fold it is 0.48. The features
are noise, so the truth is 1/2. Before the split, a synthetic test row has its parents and
siblings among the training rows, and a real one has its children there. The nearest neighbour
finds a relative, not a signal. Removing synthetic rows from the test fold is not enough, since
the children of the real test rows would still be trained on.
"""

# Worked examples, as (the columns of X, y, the rows to keep). Properties would answer every ID.
EXAMPLES = {
    (5, 11): [
        (
            [
                "8.5 1 2.5 7.5 2.5 0.5 6.5 7.5 6 3 5.5 0 5.5 8.5 0.5 3.5 1.5 3.5 0 8",
                "7.5 2 0.5 5 7 0 7.5 5.5 1.5 1 6.5 1.5 5.5 7 0.5 0.5 2.5 7 5 7.5",
            ],
            "1 -1 1 -1 -1 -1 1 -1 -1 -1 1 1 -1 -1 -1 -1 1 -1 -1 -1",
            "0 1 2 3 4 6 7 9 10 11 12 13 14 15 16 17 19",
        ),
        (["0 1 2 3 4 5"], "1 1 1 1 1 -1", "0 1 2 3 4 5"),
    ],
    (6, 8): [
        (
            [
                "4 4 5.5 1 9 6.5 8 8.5 5.5 0 7 5.5 8 5 8 9.5 3.5 1.5",
                "6 3 9.5 2.5 2.5 3.5 5.5 6 4.5 1 6 1 7.5 2.5 5 2.5 8 3",
            ],
            "1 -1 -1 -1 1 -1 -1 1 -1 1 1 1 -1 -1 -1 -1 -1 1",
            "0 1 3 4 5 6 7 8 9 10 11 13 14 15 17",
        ),
        (["0 1 2 3 4 5 6"], "1 1 1 1 1 1 -1", "0 1 2 3 4 5 6"),
    ],
}


def undersample(y, rng):
    positives, negatives = np.flatnonzero(y == 1), np.flatnonzero(y == -1)
    return np.concatenate([positives, rng.choice(negatives, len(positives), replace=False)])


def nearest_others(X, k):
    table = []
    for i, row in enumerate(X):
        distance = np.sqrt(((X - row) ** 2).sum(axis=1))
        others = [j for j in np.argsort(distance) if j != i]
        table.append(others[:k])
    return np.array(table)


def smote(X, neighbours, count, rng):
    new = np.zeros((count, X.shape[1]))
    for row in range(count):
        i = rng.integers(len(X))
        j = rng.choice(neighbours[i])
        new[row] = X[i] + rng.random() * (X[j] - X[i])
    return new


def cross_validate(X, y, fold, resample, score):
    scores = []
    for number in np.unique(fold):
        test = fold == number
        X_train, y_train = resample(X[~test], y[~test])
        scores.append(score(X_train, y_train, X[test], y[test]))
    return np.mean(scores)


def explore():
    import matplotlib.pyplot as plt

    figure, ax = plt.subplots(layout="constrained")
    rng = np.random.default_rng(0)

    def balance(X, y):
        rare = X[y == 1]
        new = smote(rare, nearest_others(rare, 5), len(y) - 2 * len(rare), rng)
        return np.vstack([X, new]), np.concatenate([y, np.ones(len(new))])

    inside, before = [], []
    for seed in range(10):
        X, y = tools.noise(seed)
        inside.append(cross_validate(X, y, tools.folds(y), balance, tools.nearest_neighbour_am))
        X, y = balance(X, y)
        before.append(
            cross_validate(X, y, tools.folds(y), lambda *same: same, tools.nearest_neighbour_am)
        )
    ax.plot(before, "s", label=f"SMOTE before the split: {np.mean(before):.2f}")
    ax.plot(inside, "o", label=f"SMOTE inside each fold: {np.mean(inside):.2f}")
    ax.axhline(0.5, color="grey", linestyle=":")
    ax.set(
        xlabel="data set", ylabel="AM", title="Resampling before the split finds a signal in noise"
    )
    ax.legend()
    return figure


def check_near_miss(near_miss, k, keep):
    for columns, y, kept in EXAMPLES[k, keep]:
        X = np.array([column.split() for column in columns], dtype=float).T
        assert sorted(near_miss(X, np.array(y.split(), dtype=int))) == list(map(int, kept.split()))
