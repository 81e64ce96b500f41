"""Assignment 5: split criteria and trees.

Fill in this file and hand it in. README.md has the tasks.
"""

import a5_tools as tools
import numpy as np

STUDENT_ID = ""  # your email address; your "Break it" values come from it

ANSWER = """
"""  # your paragraph for "Explore"


def hellinger(pos_left: int, neg_left: int, pos_right: int, neg_right: int) -> float:
    """Task hellinger: return the Hellinger distance of a split, from its four counts: Eq. (0.5)."""
    raise NotImplementedError


def gini_gain(pos_left: float, neg_left: float, pos_right: float, neg_right: float) -> float:
    """Task gini: return the node's Gini impurity, less the weighted mean of its children's."""
    raise NotImplementedError


def best_split(X: np.ndarray, y: np.ndarray, criterion) -> tuple[int, float] | None:
    """Task split: return the (feature, threshold) that scores highest, or None if there is none.

    criterion(pos_left, neg_left, pos_right, neg_right) scores a split. y holds both 0 and 1.
    """
    raise NotImplementedError


def grow(X: np.ndarray, y: np.ndarray, cutoff: int, find_split) -> dict:
    """Task grow: return a tree. find_split(X, y) returns (feature, threshold) or None.

    A leaf is {"value": the share of 1s among its rows}.
    Any other node is {"feature": ..., "threshold": ..., "left": a tree, "right": a tree}.
    """
    raise NotImplementedError


def predict(tree: dict, X: np.ndarray, vote: float) -> np.ndarray:
    """Task predict: return 1 for each row whose leaf has a value above vote, and 0 for the rest."""
    raise NotImplementedError


def explore():
    """Explore: return a Matplotlib figure."""
    import matplotlib.pyplot as plt

    figure, (root_ax, am_ax) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    raise NotImplementedError  # draw, then `return figure`


def flip_gini(rows: int, positives: int, copies: int) -> list[int]:
    """Break it: return the labels, 0 or 1, of the points x = 1, 2, ..., rows."""
    raise NotImplementedError


if __name__ == "__main__":
    explore().savefig("explore.png")
    print("Saved explore.png")
