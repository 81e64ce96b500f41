"""What does one point do on its way through a Hellinger Net, and how did training go?

Source: Chakraborty, the figures of the slides "From HDDT to Hellinger Net".

Notation: as in :mod:`reference.tree_network`. Only the tree's own edges are drawn.

Read next: :mod:`reference.paper_plots`.
"""

from __future__ import annotations

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .hellinger_net import HellingerNet
from .inputs import Floats, Mask, as_floats
from .plots import BLACK, BLUE, GREY, ORANGE, plain, styled
from .training import Trained
from .tree_network import partition_layer, path_signs

MOST_DRAWN = 64  # leaves
COLUMNS = "scaled features", "cuts", "leaves", "output"


@styled()
def plot_network(
    model: HellingerNet, x: ArrayLike, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a fitted net with the path of the row ``x`` lit, and each unit's output on it.

    The path is that of the leaf which x reaches in the tree. The numbers come from the
    trained network, so they show how far it has moved from the tree's ±1.

    >>> from matplotlib.figure import Figure
    >>> model = HellingerNet.literal(steps=0, cutoff=2).fit([[0], [1], [2]], [0, 1, 0])
    >>> plot_network(model, [0], ax=Figure().subplots()).get_title()
    "1 of 2 cuts lead to this row's leaf; the net says 0"
    """
    row = as_floats(x, "x").reshape(1, -1)
    outputs = [layer[0] for layer in model.layer_outputs(row)]
    _check_room(model.n_leaves_)
    labels, tree = model.feature_labels(names), model.tree_
    leaf = tree.leaves == tree.leaf_of(outputs[0][None])
    used, signs = np.unique(tree.feature[tree.splits]), path_signs(tree)
    edges = [partition_layer(tree, row.size).W[used], signs, np.ones((len(leaf), 1))]
    cuts = signs @ leaf != 0
    lit = [edges[0] @ cuts > 0, cuts, leaf, np.ones(1, bool)]
    outputs[0] = outputs[0][used]

    ax = ax or plt.subplots(figsize=(7.5, 1.8 + 0.42 * len(leaf)))[1]
    for column, weights in enumerate(edges):
        _draw_edges(ax, column, weights, lit[column], lit[column + 1])
    for column, (values, on) in enumerate(zip(outputs, lit, strict=True)):
        _draw_units(ax, column, values, on)
    for height, j in zip(_heights(len(used)), used, strict=True):
        ax.text(-0.17, height, plain(labels[j], 16), ha="right", va="center", fontsize=8)
    ax.set(xlim=(-0.75, 3.25), ylim=(1, 0), yticks=[], xticks=range(4), xticklabels=COLUMNS)
    ax.set_frame_on(False)
    ax.set_xlabel("Solid: weight +1 at the start (go right). Dashed: -1 (go left).", color=GREY)
    answer = plain(str(model.predict(row)[0]), 20)
    ax.set_title(f"{cuts.sum()} of {len(cuts)} cuts lead to this row's leaf; the net says {answer}")
    return ax


def _check_room(leaves: int) -> None:
    if leaves > MOST_DRAWN:
        raise ValueError(
            f"the net has {leaves} leaves, and a picture holds {MOST_DRAWN}; "
            "fit one with max_leaves=8 to look at"
        )


def _heights(units: int) -> Floats:
    return (np.arange(units) + 0.5) / max(units, 1)


def _draw_edges(ax: Axes, column: int, weights: Floats, source: Mask, target: Mask) -> None:
    left, right = map(_heights, weights.shape)
    for i, j in np.argwhere(weights):
        on = source[i] and target[j]
        ax.plot(
            [column, column + 1],
            [left[i], right[j]],
            "-" if weights[i, j] > 0 else "--",
            color=ORANGE if on else "#CCCCCC",
            linewidth=2.5 if on else 0.8,
            zorder=2 if on else 1,
        )


def _draw_units(ax: Axes, column: int, values: Floats, lit: Mask) -> None:
    for height, value, on in zip(_heights(len(values)), values, lit, strict=True):
        fill, edge = (ORANGE, BLACK) if on else ("white", GREY)
        box = {"boxstyle": "round", "facecolor": fill, "edgecolor": edge}
        ax.text(column, height, f"{value:+.2f}", ha="center", va="center", fontsize=8, bbox=box)


@styled()
def plot_history(model: Trained, ax: Axes | None = None) -> Axes:
    """Draw a fitted network's loss on each batch, and its mean over each twentieth of them.

    >>> from matplotlib.figure import Figure
    >>> model = HellingerNet(lam=0, cutoff=2, steps=40).fit([[0], [1], [2]], [0, 1, 0])
    >>> plot_history(model, Figure().subplots()).get_ylabel()
    'balanced logistic loss'
    """
    model._check_fitted()
    steps = np.arange(len(model.history_))
    if not len(steps):
        raise ValueError("this network took no steps, so it has no history; fit it with steps > 0")
    parts = np.array_split(steps, min(20, len(steps)))
    means = [model.history_[part].mean() for part in parts]
    ax = ax or plt.subplots()[1]
    ax.plot(steps, model.history_, color=GREY, alpha=0.4, linewidth=0.6, label="one batch")
    ax.plot([part.mean() for part in parts], means, "o-", color=BLUE, label="mean of nearby steps")
    ax.set(xlabel="step", ylabel=f"{'balanced ' if model.balanced else ''}{model.loss} loss")
    ax.set_title(f"Training takes the loss from {means[0]:.3g} to {means[-1]:.3g}")
    ax.legend()
    return ax
