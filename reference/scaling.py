"""How do we fill gaps and even out units without looking at the test rows?

Source: none. Menon et al. do not say how they scale features in Section 6.2.

The penalty λ‖w‖² and every distance depend on the columns' units, and no learner here takes
a missing value. Both are mended with numbers learnt from data: a median, a mean and a
standard deviation per column. Learning them inside ``fit`` keeps test rows out of them.

Notation: column j of ``X`` becomes z = (x - mean_j) / sd_j, with median_j in place of NaN.

Read next: :mod:`reference.evaluation`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .estimator import Resample
from .inputs import Floats
from .wrapper import Wrapper

FAR = 1e30  # new rows are held within this many deviations, so that their squares stay finite


def units(X: Floats) -> Floats:
    """Return a power of two near each column's largest size.

    >>> units(np.array([[5.0, np.nan], [-9.0, 0.3]]))
    array([8.  , 0.25])
    """
    largest = np.fmax.reduce(np.abs(X), axis=0, initial=0)  # fmax passes over NaN
    return np.asarray(np.ldexp(0.5, np.frexp(largest)[1]))


@dataclass(frozen=True, eq=False)
class Scaling:
    """What the training rows say about each column, in multiples of its ``unit``.

    The unit is a power of two near the column's largest size. Dividing by it is exact, and
    keeps the squares in a variance from overflowing at 1e200 or vanishing at 1e-200.

    >>> scaling = Scaling.of(np.array([[1.0, 7.0], [3.0, 7.0]]))
    >>> scaling(np.array([[5.0, 9.0], [np.nan, 7.0]]))
    array([[3., 0.],
           [0., 0.]])
    """

    unit: Floats
    median: Floats
    mean: Floats
    sd: Floats

    @classmethod
    def of(cls, X: Floats) -> Scaling:
        """Learn from the training rows.

        A column that is constant or all missing taught the model nothing. It gets an
        infinite deviation, which makes it 0 in new rows too, whatever they hold there.
        """
        unit = units(X)
        columns = np.divide(X.T, unit[:, None], order="C")
        median = np.zeros(len(columns))
        for j, column in enumerate(columns):
            missing = np.isnan(column)
            if not missing.all():
                median[j] = np.median(column[~missing])
            column[missing] = median[j]
        # Compare the ends: the computed deviation of a constant 0.1 is 1e-17, not 0.
        varies = columns.min(axis=1) < columns.max(axis=1)
        return cls(
            unit, median, columns.mean(axis=1), np.where(varies, columns.std(axis=1), np.inf)
        )

    def __call__(self, X: Floats) -> Floats:
        """Return the rows filled in and standardised."""
        with np.errstate(over="ignore"):
            Z: Floats = X / self.unit
        np.clip(Z, -FAR, FAR, out=Z)
        np.copyto(Z, self.median, where=np.isnan(Z))
        Z -= self.mean
        Z /= self.sd
        return np.clip(Z, -FAR, FAR, out=Z)


@dataclass(eq=False, repr=False)
class Prepared(Wrapper):
    """Fill missing values with medians and standardise, then fit a copy of ``classifier``.

    The classifier may be ours or anyone's with ``fit`` and ``predict``. Its fitted copy is
    ``classifier_``, and sees the columns as ``scaling_(X)``. ``threshold_`` is that copy's,
    or 1/2 if it states none.

    >>> from reference.erm import PlugIn
    >>> X, y = [[1e9], [2e9], [np.nan], [3e9], [9e9]], ["ok", "ok", "ok", "ok", "fraud"]
    >>> Prepared(PlugIn(lam=0.01)).fit(X, y).predict([[np.nan], [8e9]]).tolist()
    ['ok', 'fraud']
    """

    classifier: Any
    _takes_nan = True

    def _learn_resampled(self, X: Floats, y: Floats, resample: Resample) -> None:
        """Scale by the original rows, so that a sampler measures distance in even units."""
        self.scaling_ = Scaling.of(X)
        super()._learn_resampled(self.scaling_(X), y, resample)

    def _inner_rows(self, X: Floats) -> Floats:
        return self.scaling_(X)
