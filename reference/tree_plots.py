"""What does a tree look like, where does it cut the plane, and why there?

Source: Chakraborty, slides "Partitioned Input Space & HDDT" and "Simulation Study".

Notation: the second of the two sorted classes is drawn in ``POSITIVE``, the first in
``NEGATIVE``. A function that takes ``ax`` draws there, or on a new figure, and returns it.

Read next: :mod:`reference.network_plots`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .criteria import hellinger_distance, impurity_gain
from .inputs import Floats, Labels, Mask, as_sample, check_between, check_count, column_names
from .measures import am
from .nodes import LEAF, Tree
from .plots import BLACK, GREY, NEGATIVE, POSITIVE, SKY, plain, styled
from .tree import HellingerTree

PALE = [tuple(0.8 + 0.2 * np.array(to_rgb(colour))) for colour in (NEGATIVE, POSITIVE)]
MOST_TIPS = 64  # boxes side by side in a drawing of a tree


@styled()
def plot_tree(
    model: HellingerTree,
    names: Sequence[str] | None = None,
    ax: Axes | None = None,
    max_depth: int = 4,
) -> Axes:
    """Draw a fitted tree down to ``max_depth``, with each node's counts and each leaf's answer.

    >>> model = HellingerTree(cutoff=2).fit([[0], [1], [2], [3]], ["ok", "ok", "ok", "sick"])
    >>> plot_tree(model, ["fever"], Figure().subplots()).get_title()
    'A leaf predicts sick if over 25.0% of its rows are sick'
    """
    features, tree = model.feature_labels(names), model.tree_
    place = _layout(tree, max_depth)
    width, depth = (max(values) for values in zip(*place.values(), strict=True))
    ax = ax or plt.subplots(figsize=(max(5, 1.15 * (width + 1)), 1.4 + 0.85 * depth))[1]
    for node, (x, level) in place.items():
        answer, left = int(tree.mean[node] > model.threshold_), int(tree.left[node])
        text, fill = f"predict {plain(str(model.classes_[answer]), 12)}", PALE[answer]
        if tree.feature[node] != LEAF:
            question = f"{plain(features[tree.feature[node]], 18)}\n< {tree.threshold[node]:.4g}"
            text, fill = question if left in place else "more cuts", (1, 1, 1)
        if tree.feature[node] != LEAF and left in place:
            for child, word in [(left, "yes"), (left + 1, "no")]:
                _draw_branch(ax, np.array([place[node], place[child]]), word)
        text += f"\n{tree.positives[node]} of {tree.positives[node] + tree.negatives[node]}"
        box = {"boxstyle": "round", "facecolor": fill, "edgecolor": GREY}
        ax.text(x, level, text, ha="center", va="center", fontsize=8, bbox=box)
    second, cut = plain(str(model.classes_[1]), 20), model.threshold_
    ax.set(xlim=(-0.6, width + 0.6), ylim=(depth + 0.4, -0.4))
    ax.set_title(f"A leaf predicts {second} if over {cut:.1%} of its rows are {second}")
    ax.set_axis_off()
    return ax


def _draw_branch(ax: Axes, ends: Floats, word: str) -> None:
    ax.plot(*ends.T, color=GREY, linewidth=1)
    x, y = ends.mean(axis=0)
    gap = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    ax.text(x, y, word, ha="center", va="center", fontsize=7, color=GREY, bbox=gap)


def _layout(tree: Tree, max_depth: int) -> dict[int, tuple[float, float]]:
    """Space the lowest nodes evenly, and put each parent half way between its children."""
    check_count("max_depth", max_depth, least=0)
    depths = {node: depth for node, depth in tree.walk() if depth <= max_depth}
    tips = [n for n, depth in depths.items() if depth == max_depth or tree.feature[n] == LEAF]
    if len(tips) > MOST_TIPS:
        raise ValueError(f"{len(tips)} boxes will not fit side by side; lower max_depth")
    x = {node: float(i) for i, node in enumerate(tips)}
    for node in sorted(depths.keys() - x.keys(), reverse=True):  # children first
        x[node] = (x[tree.left[node]] + x[tree.left[node] + 1]) / 2
    return {node: (x[node], depth) for node, depth in depths.items()}


@styled()
def plot_partition(
    model: HellingerTree, X: ArrayLike, y: ArrayLike, ax: Axes | None = None
) -> Axes:
    """Draw the exact boxes of a tree on two features, tinted by their answers, under the rows.

    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> plot_partition(HellingerTree(cutoff=2).fit(X, y), X, y, Figure().subplots()).get_title()
    '2 of 4 boxes predict 1'
    """
    ax, frame = _draw_rows(model, X, y, ax)
    boxes = dict(_boxes(model.tree_, frame))
    corners = [[(a, c), (b, c), (b, d), (a, d)] for (a, c), (b, d) in boxes.values()]
    answers = model.tree_.mean[list(boxes)] > model.threshold_
    fills = [PALE[answer] for answer in answers.tolist()]
    ax.add_collection(
        PolyCollection(corners, facecolors=fills, edgecolors=GREY, linewidths=0.6, zorder=0)
    )
    label = plain(str(model.classes_[1]), 20)
    ax.set_title(f"{answers.sum()} of {len(boxes)} boxes predict {label}")
    return ax


def _boxes(tree: Tree, frame: Floats) -> Iterator[tuple[int, Floats]]:
    """Yield each leaf with the lower and upper corners of its box, within the frame."""
    box = {0: frame}
    for node, _ in tree.walk():
        own, feature = box.pop(node), tree.feature[node]
        if feature == LEAF:
            yield node, own
        else:
            left, right = own.copy(), own.copy()
            left[1, feature] = right[0, feature] = np.clip(tree.threshold[node], *own[:, feature])
            box[tree.left[node]], box[tree.left[node] + 1] = left, right


@styled()
def plot_boundary(
    model: Any, X: ArrayLike, y: ArrayLike, ax: Axes | None = None, resolution: int = 200
) -> Axes:
    """Tint the plane by what anyone's fitted classifier predicts, under the rows given.

    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> plot_boundary(HellingerTree(cutoff=2).fit(X, y), X, y, Figure().subplots()).get_title()
    'AM 1.000 on these rows'
    """
    check_count("resolution", resolution, least=2)
    ax, frame = _draw_rows(model, X, y, ax)
    across, up = np.meshgrid(*np.linspace(frame[0], frame[1], resolution).T)
    grid: Any = np.column_stack([across.ravel(), up.ravel()])
    if (names := column_names(X)) is not None:  # a model fitted on a data frame expects one
        grid = type(X)(dict(zip(names, grid.T, strict=True)))  # type: ignore[call-arg, call-overload]
    second = (np.asarray(model.predict(grid)) == np.unique(y)[1]).reshape(across.shape)
    ax.contourf(across, up, second, levels=[-0.5, 0.5, 1.5], colors=PALE, zorder=0)
    if second.any() and not second.all():
        ax.contour(across, up, second, levels=[0.5], colors=BLACK, linewidths=0.8)
    ax.set_title(f"AM {am(y, model.predict(X)):.3f} on these rows")
    return ax


def _draw_rows(model: Any, X: ArrayLike, y: ArrayLike, ax: Axes | None) -> tuple[Axes, Floats]:
    """Scatter the two classes, and return the axes with the corners of their frame."""
    rows, signs, classes = as_sample(X, y)
    if rows.shape[1] != 2:
        raise ValueError(f"the plane has 2 features, but X has {rows.shape[1]}; fit on two columns")
    model.predict(X)  # its own refusal is the clearest, and comes before any figure is opened
    ax = ax or plt.subplots(figsize=(5, 4.2))[1]
    _scatter(ax, rows, signs > 0, classes)
    margin = 0.05 * np.where(np.ptp(rows, axis=0) > 0, np.ptp(rows, axis=0), 10)
    frame = np.array([rows.min(axis=0) - margin, rows.max(axis=0) + margin])
    names = column_names(X)
    across, up = ("x[0]", "x[1]") if names is None else (plain(str(name), 40) for name in names)
    ax.set(xlim=frame[:, 0], ylim=frame[:, 1], xlabel=across, ylabel=up)
    return ax, frame


def _scatter(ax: Axes, rows: Floats, second: Mask, classes: Labels) -> None:
    both = [(~second, NEGATIVE, "o"), (second, POSITIVE, "^")]
    points = [
        ax.scatter(rows[own, 0], rows[own, 1], 12, colour, marker=marker, zorder=3 - own.mean())
        for own, colour, marker in both  # the rarer class lies on top
    ]
    labels = [plain(str(label), 20) for label in classes]
    ax.legend(points, labels, loc="upper right", frameon=True, fontsize=8, handletextpad=0.1)


def on_roc_plane(criterion: str, fpr: Floats, tpr: Floats, p: float) -> Floats:
    """Return a criterion for the cut that sends these shares of the two classes one way.

    >>> print(on_roc_plane("gini", np.array(0.0), np.array(1.0), p=0.5))
    0.5
    """
    positives, negatives = p * np.array([tpr, 1 - tpr]), (1 - p) * np.array([fpr, 1 - fpr])
    if criterion == "hellinger":
        return hellinger_distance(positives, negatives)
    return impurity_gain(positives, negatives, criterion)


@styled()
def plot_criteria(
    p: float = 0.01, criteria: Sequence[str] = ("gini", "entropy", "hellinger")
) -> Figure:
    """Draw the cuts that each criterion rates alike, with even classes and with a share p.

    Every cut is a point of the ROC plane. Each contour passes through a fixed point of the
    anti-diagonal, so two contours differ only if the class ratio changes which cuts are best.

    >>> figure = plot_criteria(p=0.01)
    >>> figure.get_suptitle()
    'Contours that stay put when the class ratio changes: Hellinger'
    >>> plt.close(figure)
    """
    check_between("p", p, 0, 1)
    fpr, tpr = np.meshgrid(*[np.sin(np.linspace(0, np.pi / 2, 151)) ** 2] * 2)  # dense at the edges
    anchors = np.array([0.3, 0.2, 0.1])
    maps = {name: [on_roc_plane(name, fpr, tpr, q) for q in (0.5, p)] for name in criteria}
    figure, panels = plt.subplots(
        1, len(maps), sharey=True, squeeze=False, figsize=(max(3 * len(maps), 6), 3.9)
    )
    lines = [(0.5, SKY, "solid"), (p, BLACK, "dashed")]
    for ax, (name, both) in zip(panels[0], maps.items(), strict=True):
        for values, (q, colour, style) in zip(both, lines, strict=True):
            levels = np.unique(on_roc_plane(name, anchors, 1 - anchors, q).round(12))
            ax.contour(fpr, tpr, values, levels[levels > 0], colors=colour, linestyles=style)
            ax.plot([], [], color=colour, linestyle=style, label=f"{100 * q:g}% positives")
        ax.plot([0, 1], [0, 1], color=GREY, linewidth=0.6)
        ax.set(title=name.capitalize(), xlabel="FPR", aspect="equal")
    panels[0, 0].set_ylabel("TPR")
    figure.legend(handles=panels[0, 0].get_lines()[:2], loc="outside lower center", ncols=2)
    still = [name.capitalize() for name, (even, rare) in maps.items() if np.allclose(even, rare)]
    figure.suptitle(
        f"Contours that stay put when the class ratio changes: {', '.join(still) or 'none'}"
    )
    return figure
