"""Assignment 4: resampling.

Fill in this file and hand it in. README.md has the tasks.
"""

import a4_tools as tools
import numpy as np

STUDENT_ID = ""  # your email address; your "Break it" values come from it

ANSWER = """
"""  # your paragraph for "Explore"


def undersample(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Task undersample: return the numbers of the rows to keep, in any order.

    Keep each positive (+1) once, and as many different negatives (-1), chosen with rng.
    """
    raise NotImplementedError


def nearest_others(X: np.ndarray, k: int) -> np.ndarray:
    """Task neighbours: return a table whose row i holds the numbers of the k rows nearest X[i]."""
    raise NotImplementedError


def smote(
    X: np.ndarray, neighbours: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Task smote: return count new rows, each between a row of X and one of its neighbours.

    X holds the positive rows only, and neighbours is a table like that of nearest_others.
    """
    raise NotImplementedError


def cross_validate(X: np.ndarray, y: np.ndarray, fold: np.ndarray, resample, score) -> float:
    """Task validation: return the mean score over the folds. Row i is in fold number fold[i].

    resample(X, y) returns a new (X, y). score(X_train, y_train, X_test, y_test) returns a number.
    """
    raise NotImplementedError


def explore():
    """Explore: return a Matplotlib figure."""
    import matplotlib.pyplot as plt

    figure, ax = plt.subplots(layout="constrained")
    raise NotImplementedError  # draw, then `return figure`


def check_near_miss(near_miss, k: int, keep: int) -> None:
    """Break it: call near_miss(X, y), and fail an assert if it is faulty. Return if it is right."""
    raise NotImplementedError


if __name__ == "__main__":
    explore().savefig("explore.png")
    print("Saved explore.png")
