"""Assignment 6: a tree as a network.

Fill in this file and hand it in. README.md has the tasks.
"""

import a6_tools as tools
import numpy as np

STUDENT_ID = ""  # your email address; your "Break it" values come from it

ANSWER = """
"""  # your paragraph for "Explore"


def first_layer(tree: dict, d: int) -> tuple[np.ndarray, np.ndarray]:
    """Task first_layer: return (W1, b1), of shapes (k - 1, d) and (k - 1,), for k leaves."""
    raise NotImplementedError


def second_layer(tree: dict) -> tuple[np.ndarray, np.ndarray]:
    """Task second_layer: return (W2, b2), of shapes (k, k - 1) and (k,)."""
    raise NotImplementedError


def output_layer(tree: dict) -> tuple[np.ndarray, float]:
    """Task output_layer: return (w3, b3): k weights and one number."""
    raise NotImplementedError


def forward(
    net: dict, X: np.ndarray, beta1: float, beta2: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Task forward: return (U, V, t), of shapes (n, k - 1), (n, k) and (n,), for n rows.

    net has the keys "W1", "b1", "W2", "b2", "w3" and "b3".
    """
    raise NotImplementedError


def backward(
    net: dict, X: np.ndarray, y: np.ndarray, layers: tuple, beta1: float, beta2: float
) -> dict:
    """Task backward: return the gradient of mean((t - y) ** 2), with the keys and shapes of net.

    layers is (U, V, t), from a forward pass on the same net and rows.
    """
    raise NotImplementedError


def explore():
    """Explore: return a Matplotlib figure."""
    import matplotlib.pyplot as plt

    X, y = tools.sample(400, seed=0)
    X_test, y_test = tools.sample(2000, seed=1)
    figure, axes = plt.subplots(1, 2, figsize=(10, 4), sharey=True, layout="constrained")
    raise NotImplementedError  # draw, then `return figure`


def disagreement(tree: dict, beta1: float, beta2: float, distance: float) -> tuple[float, float]:
    """Break it: return a point, far from every split, where the soft net and the tree disagree."""
    raise NotImplementedError


if __name__ == "__main__":
    explore().savefig("explore.png")
    print("Saved explore.png")
