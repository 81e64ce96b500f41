"""What does a tree answer, and why?

Source: Chakraborty, slides "Constructing the HDDT" and "Traversing the HDDT".

Notation: t_n(x) is the share of positives in the leaf of x, an estimate of η(x). The
slides answer 1 where t_n > 1/2, which aims at accuracy. The default here is t_n > p̂, the
paper's plug-in rule, which aims at AM.

Read next: :mod:`reference.forest`.
"""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from .estimator import Classifier, ConstantFitWarning
from .formats import printable
from .growing import Growth, grow
from .inputs import Floats, Indices, check_between, check_count
from .nodes import LEAF, Tree
from .prior import estimate_prior

DEEPEST_INDENT = 40  # below this the rules give their depth as a number, to stay short


def warn_if_too_few(rows: int, cutoff: int, stacklevel: int = 5) -> None:
    """Say so if the sample is too small for even the root to be cut.

    >>> warn_if_too_few(rows=10, cutoff=10)
    """
    if rows < cutoff:
        message = (
            f"there are fewer training rows than cutoff={cutoff}, so the tree is one leaf and "
            "gives every row the same answer; pass a smaller cutoff, or more rows"
        )
        warnings.warn(message, ConstantFitWarning, stacklevel=stacklevel)


class Voter(Classifier):
    """A classifier that compares its estimate of η with p̂, or with a given number."""

    threshold: float | str

    def _set_threshold(self, y: Floats) -> None:
        if isinstance(self.threshold, str) and self.threshold == "prior":
            self.threshold_ = estimate_prior(y)
        else:
            check_between('threshold, unless it is "prior",', self.threshold, 0, 1)
            self.threshold_ = float(self.threshold)

    def _score(self, X: Floats) -> Floats:
        return self._eta_hat(X) - self.threshold_

    def feature_labels(self, names: Sequence[str] | None = None) -> list[str]:
        """Return what to call each feature: ``names``, a data frame's columns, or x[j]."""
        self._check_fitted()
        numbered = [f"x[{j}]" for j in range(self.n_features_in_)]
        chosen = getattr(self, "feature_names_in_", numbered) if names is None else names
        if len(chosen) != len(numbered):
            raise ValueError(f"{len(chosen)} names for {len(numbered)} features; pass one each")
        return [printable(str(name)) for name in chosen]


@dataclass(eq=False, repr=False)
class Grown(Voter):
    """The settings that every tree and forest shares, with the same defaults.

    A node with fewer than ``cutoff`` rows is a leaf. With ``max_leaves``, the cuts that
    gain most are made first, until the tree has that many leaves. No leaf has fewer than
    ``min_leaf`` rows. ``threshold=0.5`` is the slides' vote. ``midpoints=False`` is their
    cut, at a data value; half way between two values parts the training rows alike.
    """

    cutoff: int = 10
    max_leaves: int | None = None
    threshold: float | str = "prior"
    min_leaf: int = 1
    midpoints: bool = True

    def _growth(self) -> Growth:
        criterion = getattr(self, "criterion", "hellinger")
        return Growth(criterion, self.cutoff, self.max_leaves, self.min_leaf, self.midpoints)


class HellingerTree(Grown):
    """The Hellinger distance decision tree (HDDT). :class:`Grown` explains the settings.

    After ``fit``, ``tree_`` holds the nodes and ``n_leaves_`` counts the leaves.

    >>> X, y = [[x] for x in range(12)], [0] * 8 + [1, 0, 0, 1]
    >>> print(HellingerTree().fit(X, y))
    if x[0] < 7.5:
      predict 0  (0 of 8 rows are 1)
    else:
      predict 1  (2 of 4 rows are 1)
    >>> HellingerTree(threshold=0.5).fit(X, y).predict([[11]]).tolist()
    [0]
    """

    tree_: Tree
    n_leaves_: int

    def _learn(self, X: Floats, y: Floats) -> None:
        self._set_threshold(y)
        self.tree_ = grow(X, y, self._growth())
        self.n_leaves_ = len(self.tree_.leaves)
        warn_if_too_few(len(y), self.cutoff)

    def _eta_hat(self, X: Floats) -> Floats:
        return self.tree_.mean.take(self.tree_.leaf_of(X))

    def apply(self, X: ArrayLike) -> Indices:
        """Return the number of the leaf that each row reaches."""
        rows = self._new_rows(X)
        return self.tree_.leaf_of(rows)

    def rules(self, names: Sequence[str] | None = None, digits: int = 17) -> str:
        """Return the tree as nested rules. ``names`` defaults to a data frame's columns.

        Thresholds are exact unless ``digits`` rounds them to fewer significant digits.
        """
        check_count("digits", digits)
        labels = self._node_labels(names, digits)
        right_children = set((self.tree_.left[self.tree_.splits] + 1).tolist())
        lines = []
        for node, depth in self.tree_.walk():
            if node in right_children:
                lines.append(_indent(depth - 1) + "else:")
            form = "{}" if self.tree_.feature[node] == LEAF else "if {}:"
            lines.append(_indent(depth) + form.format(labels[node]))
        return "\n".join(lines)

    def _node_labels(self, names: Sequence[str] | None, digits: int) -> list[str]:
        """Return each node in words: its question or, for a leaf, its answer and evidence."""
        features, tree = self.feature_labels(names), self.tree_
        classes = [printable(str(label)) for label in self.classes_.tolist()]
        answers = (tree.mean > self.threshold_).tolist()
        return [
            f"predict {classes[answer]}  ({plus} of {plus + minus} rows are {classes[1]})"
            if feature == LEAF
            else f"{features[feature]} < {float(f'{threshold:.{digits}g}')}"
            for feature, threshold, plus, minus, answer in zip(
                tree.feature, tree.threshold, tree.positives, tree.negatives, answers, strict=True
            )
        ]

    def __str__(self) -> str:
        return self.rules() if hasattr(self, "classes_") else repr(self)


@dataclass(eq=False, repr=False)
class _Criterion:
    """Inherited last, so that ``criterion`` is the first setting."""

    criterion: str = "gini"


@dataclass(eq=False, repr=False)
class ClassificationTree(HellingerTree, _Criterion):
    """The same tree under "gini", "entropy", "misclassification" or "hellinger".

    Only the choice of cuts differs, so a comparison measures the criterion and nothing
    else. Ten copies of each positive move Gini's cut, and leave Hellinger's where it was:

    >>> X, y = [[1], [3], [4]] + [[2], [5]] * 10, [0, 0, 0] + [1, 1] * 10
    >>> for criterion in ("gini", "hellinger"):
    ...     print(ClassificationTree(criterion).fit(X, y).tree_.threshold[0])
    1.5
    4.5
    """


def _indent(depth: int) -> str:
    return "  " * min(depth, DEEPEST_INDENT) + (f"[{depth}] " if depth > DEEPEST_INDENT else "")
