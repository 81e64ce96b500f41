"""How does one classifier hand its work on to another?

``Prepared``, ``Resampled`` and ``TunedThreshold`` each add one step to an inner classifier,
which may be ours or another library's. The calling is here, once.

Notation: ``classifier`` is the model as the user gave it, and ``classifier_`` its fitted copy.

You can skip this module. Read next: :mod:`reference.parallel`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .estimator import Classifier, Resample, clone, unchanged
from .evaluation import scores_for
from .inputs import Floats, Labels, as_labels, two_classes

if TYPE_CHECKING:
    from typing_extensions import Self


class Wrapper(Classifier):
    """A classifier whose answers are those of an inner one."""

    classifier: Any

    @property
    def _takes_nan(self) -> bool:  # type: ignore[override]
        return bool(getattr(self.classifier, "_takes_nan", False))

    def fit(self, X: ArrayLike, y: ArrayLike, *, resample: Resample = unchanged) -> Self:
        """Fit a copy of the classifier. It sees the user's labels, which its settings may name."""
        self._labels, _ = two_classes(as_labels(y))
        return super().fit(X, y, resample=resample)

    def _learn(self, X: Floats, y: Floats) -> None:
        self._learn_resampled(X, y, unchanged)

    def _learn_resampled(self, X: Floats, y: Floats, resample: Resample) -> None:
        if not hasattr(self.classifier, "predict") or isinstance(self.classifier, type):
            raise ValueError(f"classifier must be a model such as ERM(), not {self.classifier!r}")
        self.classifier_ = clone(self.classifier)
        if isinstance(self.classifier_, Classifier):  # ours can resample inside their own folds
            self.classifier_.fit(X, self._labels.take(y > 0), resample=resample)
        else:
            X, y = resample(X, y)
            self.classifier_.fit(X, self._labels.take(y > 0))
        self.threshold_ = getattr(self.classifier_, "threshold_", 0.5)

    def _inner_rows(self, X: Floats) -> Floats:
        """Return new rows as the inner classifier expects them."""
        return X

    def _score(self, X: Floats) -> Floats:
        return scores_for(self.classes_[1], self.classifier_, self._inner_rows(X))

    def _eta_hat(self, X: Floats) -> Floats:
        return np.asarray(self.classifier_.predict_proba(self._inner_rows(X)), dtype=float)[:, 1]

    def predict(self, X: ArrayLike) -> Labels:
        """Return the classifier's own answers: another library's may not cut its score at 0."""
        rows = self._inner_rows(self._new_rows(X))
        return np.ravel(self.classifier_.predict(rows))
