"""A tree, data and a training loop for assignment 6. Do not change this file, or hand it in."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Tree = dict[str, Any]
Net = dict[str, Any]

KEYS = ("W1", "b1", "W2", "b2", "w3", "b3")


def node(feature: int, threshold: float, left: Tree | float, right: Tree | float) -> Tree:
    """Return a split. A number in place of a child is a leaf with that value."""
    low, high = (side if isinstance(side, dict) else {"value": side} for side in (left, right))
    return {"feature": feature, "threshold": threshold, "left": low, "right": high}


def splits(tree: Tree) -> list[Tree]:
    """Return the splits in the order of the first layer: a node, its left side, its right side."""
    return [] if "value" in tree else [tree, *splits(tree["left"]), *splits(tree["right"])]


def leaves(tree: Tree) -> list[Tree]:
    """Return the leaves in the order of the second layer: from left to right."""
    return [tree] if "value" in tree else leaves(tree["left"]) + leaves(tree["right"])


def values(tree: Tree, X: Floats) -> Floats:
    """Return the value of each row's leaf."""
    if "value" in tree:
        return np.full(len(X), float(tree["value"]))
    right = X[:, tree["feature"]] >= tree["threshold"]
    return np.where(right, values(tree["right"], X), values(tree["left"], X))


# A box in the top right corner, as a rough fit to the triangle of `sample`.
TREE = node(0, 0.6, 0.02, node(1, 0.6, 0.15, 0.85))


def sample(n: int, seed: int) -> tuple[Floats, Floats]:
    """Return n points of the unit square, and labels: 1 where x0 + x1 > 1.35, and 0 elsewhere."""
    X = np.random.default_rng(seed).random((n, 2))
    return X, np.where(X.sum(axis=1) > 1.35, 1.0, 0.0)


def am(y: Floats, pred: ArrayLike) -> float:
    """Return (TPR + TNR) / 2, for labels 1 and 0 or True and False."""
    right = np.reshape(pred, len(y)) == y
    return float(right[y == 1].mean() + right[y == 0].mean()) / 2


def train(
    net: Net,
    X: Floats,
    y: Floats,
    forward: Callable[..., tuple[Floats, Floats, Floats]],
    backward: Callable[..., Net],
    beta1: float,
    beta2: float,
) -> Net:
    """Return a new net, after 500 steps of stochastic gradient descent on 32 rows each."""
    rng = np.random.default_rng(0)
    for step in np.linspace(0.1, 0, 500):
        rows = rng.integers(len(y), size=32)
        layers = forward(net, X[rows], beta1, beta2)
        slopes = backward(net, X[rows], y[rows], layers, beta1, beta2)
        # A large beta makes a few gradients huge. Clipping keeps one step from wrecking the net.
        length = max(1.0, float(np.sqrt(sum(np.sum(np.square(slopes[key])) for key in KEYS))))
        net = {key: net[key] - step / length * np.asarray(slopes[key]) for key in KEYS}
    return net
