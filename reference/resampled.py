"""How do we train on resampled rows without fooling ourselves?

Source: Menon et al., Section 6, where the resampled set goes to ordinary ERM.

Two things go wrong if you resample first and forget about it. Copies of one row land on both
sides of a split, so validation rewards memory. And the model's probabilities describe a world
in which the rare class is common. :class:`Resampled` prevents both.

Notation: ``prior_`` is the share of ``classes_[1]`` in the rows given, and ``resampled_prior_``
its share in the rows that the classifier saw.

Read next: :mod:`reference.neighbours`, or skip to :mod:`reference.objective` for the solvers,
or to :mod:`reference.criteria` for the slides.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .estimator import Resample, clone
from .inputs import Floats
from .prior import estimate_prior, shift_prior
from .wrapper import Wrapper


@dataclass(eq=False, repr=False)
class Resampled(Wrapper):
    """A classifier that resamples inside ``fit``, and inside each fold of its own search.

    Either part can be anyone's. The fitted copies are ``sampler_`` and ``classifier_``.
    Another library's search cannot be reached from here, so put that outside ``Resampled``.

    >>> from reference.erm import ERM
    >>> from reference.sampling import RandomOverSampler
    >>> X, y = [[0], [1], [2], [3], [4], [5], [6], [7]], [0, 0, 0, 0, 0, 1, 0, 1]
    >>> model = Resampled(RandomOverSampler(), ERM(lam=0.1)).fit(X, y)
    >>> model.predict(X), model.threshold_
    (array([0, 0, 0, 0, 0, 1, 1, 1]), 0.25)
    """

    sampler: Any
    classifier: Any

    def _learn_resampled(self, X: Floats, y: Floats, resample: Resample) -> None:
        if not hasattr(self.sampler, "fit_resample") or isinstance(self.sampler, type):
            raise ValueError(f"sampler must be a sampler such as SMOTE(), not {self.sampler!r}")

        def with_sampler(X_part: Floats, y_part: Floats) -> tuple[Floats, Floats]:
            """Resample one fold's training rows or, for the final fit, all of them."""
            final, sampler = len(y_part) == len(y), clone(self.sampler)
            X_part, y_part = resample(X_part, y_part)  # an outer Resampled goes first
            X_new, labels = sampler.fit_resample(X_part, self._labels.take(y_part > 0))
            y_new = np.where(labels == self._labels[1], 1.0, -1.0)
            if (y_new == y_new[:1]).all():
                raise ValueError(f"{self.sampler!r} removed a whole class; use a gentler sampler")
            if final:
                self.sampler_ = sampler
                self.prior_, self.resampled_prior_ = estimate_prior(y_part), estimate_prior(y_new)
            return np.asarray(X_new, dtype=float), y_new

        super()._learn_resampled(X, y, with_sampler)
        self.threshold_ = float(shift_prior(self.threshold_, self.resampled_prior_, self.prior_))

    def _eta_hat(self, X: Floats) -> Floats:
        return shift_prior(super()._eta_hat(X), old=self.resampled_prior_, new=self.prior_)
