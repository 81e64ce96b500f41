"""How do we learn the threshold for a measure that has no formula for it?

Source: Menon et al., Algorithm 1, carried over to the measures that Section 7 leaves open.

For AM the threshold is p̂. For the other measures it depends on the rates of the very rule that
it defines, so we try every threshold and keep the best. Training scores would flatter the
model, so each row is scored by a copy of the model that has not seen it.

Notation: ``cut_`` is the threshold on the inner classifier's score for ``classes_[1]``, and
``threshold_`` is the same threshold as a probability.

Read next: :mod:`reference.sampling`, for the rival cures.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .estimator import Classifier, Resample, clone
from .evaluation import scores_for
from .inputs import Floats, Labels, Seed, as_scores, check_choice, rare_label
from .losses import logit
from .platt import Sigmoid, platt_scaling
from .ranking import threshold_sweep
from .selection import validation_folds
from .thresholds import THRESHOLD_MEASURES
from .wrapper import Wrapper


def best_cut(y: ArrayLike, score: ArrayLike, measure: str, pos_label: object = None) -> float:
    """Return the t for which "positive if score > t" has the best measure on these rows.

    It lies midway between two scores. Of equally good cuts, the highest is taken.

    >>> best_cut([1, 0, 1, 0, 0], [5, 4, 3, 2, 1], "f1")
    2.5
    """
    check_choice("measure", measure, THRESHOLD_MEASURES)
    if np.isinf(as_scores(score)).any():
        raise ValueError("score has infinity, so no cut lies midway; clip the scores")
    t, cells = threshold_sweep(y, score, pos_label)
    k = int(np.argmax(getattr(cells, measure)))
    below = t[k + 1] if k + 1 < len(t) else t[k] - (t[0] - t[k] or 1)
    return float(min(t[k] / 2 + below / 2, np.nextafter(t[k], -np.inf)))


def _with_fitted_lam(model: Any) -> Any:
    """Return an unfitted copy that keeps the λ which the model has chosen.

    A fold that chose its own λ would give scores on another scale, and the cut would not carry.
    """
    copy = clone(model)
    if isinstance(model, Wrapper):
        copy.classifier = _with_fitted_lam(model.classifier_)
    elif isinstance(model, Classifier) and hasattr(model, "lam_"):
        copy.lam = model.lam_
    return copy


@dataclass(eq=False, repr=False)
class TunedThreshold(Wrapper):
    """A plug-in rule for any measure: cut a classifier's score where held-out rows do best.

    Args:
        classifier: Ours or anyone's, with ``decision_function`` or ``predict_proba``.
        measure: "am", "gm", "hm", "qm", "f1" or "g_tp_pr".
        pos_label: The positive class, which matters to the last two. None is the rare class.
        random_state: The seed of the five folds.

    ``predict_proba`` is Platt scaling of the same held-out scores, so it agrees with ``predict``.

    >>> from reference import PlugIn, TwoGaussians, f1
    >>> D = TwoGaussians(mu=[1], cov=[[1]], p=0.05)
    >>> (X, y), (X_new, y_new) = D.sample(5000, 0), D.sample(20000, 1)
    >>> for model in PlugIn(lam=0.001), TunedThreshold(PlugIn(lam=0.001), "f1"):
    ...     print(round(f1(y_new, model.fit(X, y).predict(X_new)), 1))
    0.4
    0.5
    """

    classifier: Any
    measure: str = "am"
    pos_label: Any = None
    random_state: Seed = 0

    def _learn_resampled(self, X: Floats, y: Floats, resample: Resample) -> None:
        check_choice("measure", self.measure, THRESHOLD_MEASURES)
        positive = rare_label(self._labels.take(y > 0), self.pos_label)
        super()._learn_resampled(X, y, resample)
        score, seen_prior = self._held_out_scores(X, y, resample)

        side = 1 if positive == self._labels[1] else -1  # turn the scores to the positive class
        self.cut_ = side * best_cut(side * y, side * score, self.measure)
        slope, offset = platt_scaling(score, y)
        # Like any inner classifier, speak of the resampled rows: Resampled corrects that back.
        self.probability_ = Sigmoid(
            slope, offset + float(logit(seen_prior) - logit(np.mean(y > 0)))
        )
        self.threshold_ = float(self.probability_(self.cut_))

    def _held_out_scores(self, X: Floats, y: Floats, resample: Resample) -> tuple[Floats, float]:
        """Return each row's score from the fold that held it out, and the folds' share of +1."""
        score, seen = np.empty(len(y)), []
        for X_train, y_train, held_out in validation_folds(X, y, resample, self.random_state):
            model = _with_fitted_lam(self.classifier_)
            model.fit(X_train, self._labels.take(y_train > 0))
            score[held_out] = scores_for(self._labels[1], model, X[held_out])
            seen.append(y_train > 0)
        return score, float(np.concatenate(seen).mean())

    def _score(self, X: Floats) -> Floats:
        return super()._score(X) - self.cut_

    def _eta_hat(self, X: Floats) -> Floats:
        return self.probability_(super()._score(X))

    def predict(self, X: ArrayLike) -> Labels:
        """Return the answers at the tuned cut, not the inner classifier's own."""
        return Classifier.predict(self, X)
