"""What might the slides' "VCB-SVM" be? A reconstruction, which supports no verdict on them.

Source: the slides only give the name. We take it for value-cognitive boosting with a
support vector machine (Ryu, Choi and Baik, 2016). The idea is confirmed by their abstract;
the steps follow a third party's version (CrossPare), and were not checked against the paper.

Notation: the method is meant for training on one software project and predicting another,
the *target*. A row's *similarity* is the share of its features within the target's range.
Without a target every similarity is 1, and what is left is AdaBoost on balanced draws.

Read next: :mod:`reference.isda`.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .estimator import Classifier, Resample, unchanged
from .inputs import (
    Floats,
    Indices,
    Mask,
    Seed,
    as_features,
    as_generator,
    check_count,
    check_moderate,
    rare_count,
)
from .losses import Hinge, logit, sigmoid
from .objective import Objective
from .prior import estimate_prior, sign
from .ranking import auc_roc
from .solvers import solve_path
from .spaces import LinearSpace

LEAST_ERROR = 1e-6  # a perfect round gets a large vote, and not an infinite one
VOTER_GAP = 1e-3  # one voter among several need not be exact


def similarity(X: Floats, target: ArrayLike | None) -> Floats:
    """Return the share of each row's features that lie within the target's range.

    >>> similarity(np.array([[1.0, 9.0], [1.0, 1.0]]), [[0, 0], [2, 2]])
    array([0.5, 1. ])
    """
    if target is None:
        return np.ones(len(X))
    rows = as_features(target)
    if rows.shape[1] != X.shape[1]:
        raise ValueError(f"target has {rows.shape[1]} features and X {X.shape[1]}; pass the same")
    share: Floats = ((rows.min(axis=0) <= X) & (rows.max(axis=0) >= X)).mean(axis=1)
    return share


def linear_svm(X: Floats, y: Floats) -> Floats:
    """Return the weights and, last, the intercept of the SVM with C = 1, which is λ = 1/2n.

    >>> linear_svm(np.array([[1.0], [5.0]]), np.array([-1.0, 1.0])).round(2)
    array([ 0.5, -1.5])
    """
    space, lam = LinearSpace(X), 0.5 / len(X)
    best = next(solve_path(Objective(space.features, y, Hinge(), lam), [lam], tolerance=VOTER_GAP))
    return np.append(space.function(best.w).coef, best.b)


@dataclass(eq=False, repr=False)
class VCBSVM(Classifier):
    """Boost linear SVMs for up to ``rounds``, until AUC-ROC drops on a held-out tenth.

    ``target`` takes the unlabelled rows to be predicted, in the units of ``X``. The original
    reads the test rows there; ``compare`` never passes them. One departure: the first round
    is balanced like the others, since an SVM that ignores the rare class would outvote them.

    >>> X, y = [[x] for x in range(30)], [0] * 24 + [1] * 6
    >>> VCBSVM().fit(X, y).predict([[2], [28]]).tolist()
    [0, 1]
    """

    rounds: int = 5
    target: ArrayLike | None = None
    random_state: Seed = 0

    def _learn(self, X: Floats, y: Floats) -> None:
        self._learn_resampled(X, y, unchanged)

    def _learn_resampled(self, X: Floats, y: Floats, resample: Resample) -> None:
        check_count("rounds", self.rounds)
        check_moderate(X)
        rng = as_generator(self.random_state)
        held = _most_similar_tenth(y, similarity(X, self.target), rng)
        X_train, y_train = resample(X[~held], y[~held])
        self.threshold_ = estimate_prior(resample(X, y)[1])
        self._boost(X_train, y_train, X[held], y[held], rng)

    def _boost(
        self, X: Floats, y: Floats, X_held: Floats, y_held: Floats, rng: np.random.Generator
    ) -> None:
        similar = similarity(X, self.target)
        weight = (similar + LEAST_ERROR) / np.where(y > 0, np.sum(y > 0), np.sum(y < 0))
        self.svms_, self.alphas_, auc = np.empty((0, X.shape[1] + 1)), np.empty(0), 0.0
        for done in range(self.rounds):
            drawn = _balanced_draw(y, similar == 1, weight, rng)
            svm = linear_svm(X[drawn], y[drawn])
            agrees = y * sign(X @ svm[:-1] + svm[-1])
            error = np.clip(weight @ (agrees < 0) / weight.sum(), LEAST_ERROR, 0.5)
            alpha = 0.5 * np.log((1 - error) / error)  # 0 for a round no better than chance
            weight = weight * np.exp(-alpha * agrees)
            self.svms_, self.alphas_ = np.vstack([self.svms_, svm]), np.append(self.alphas_, alpha)
            before, auc = auc, auc_roc(y_held, self._score(X_held)) if len(y_held) else 0.0
            if auc < before:
                self.svms_, self.alphas_ = self.svms_[:done], self.alphas_[:done]
                break

    def _score(self, X: Floats) -> Floats:
        return self.alphas_ @ sign(self.svms_[:, :-1] @ X.T + self.svms_[:, -1:])

    def _eta_hat(self, X: Floats) -> Floats:
        """AdaBoost's vote estimates half the log-odds, here of balanced classes."""
        return sigmoid(2 * self._score(X) + logit(self.threshold_))


def _most_similar_tenth(y: Floats, similar: Floats, rng: np.random.Generator) -> Mask:
    """Mark the most similar fifth of a random half of each class, unless one is under ten rows."""
    held, order = np.zeros(len(y), dtype=bool), rng.permutation(len(y))
    classes = order[y[order] > 0], order[y[order] < 0]
    if min(map(len, classes)) >= 10:
        for rows in classes:
            half = rows[: len(rows) // 2]
            held[half[np.argsort(-similar[half], kind="stable")[: len(half) // 5]]] = True
    return held


def _balanced_draw(y: Floats, inside: Mask, weight: Floats, rng: np.random.Generator) -> Indices:
    """Draw the rare class's size from each class by weight, half of it from inside the range."""
    size, drawn = rare_count(y), []
    for of_class in (y == y[0], y != y[0]):
        groups = [g.nonzero()[0] for g in (of_class & inside, of_class & ~inside) if g.any()]
        for rows in groups:
            chance = weight[rows] / weight[rows].sum()
            drawn.append(rng.choice(rows, max(size // len(groups), 1), p=chance))
    return np.concatenate(drawn)
