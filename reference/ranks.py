"""How do we bring every feature into one range before a network sees it?

Source: Chakraborty, slide "Constructing the HDDT", which assumes features in [0, 1].

A tree sees only the order of a feature's values. tanh(β(x - threshold)) also sees distances,
so one outlier, by squeezing all the other rows together, blurs every cut. Ranks have none.

Notation: each function learns from training rows, and returns the map for any rows.

Read next: :mod:`reference.training`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .inputs import Floats
from .scaling import Scaling, units

Scaler = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Piecewise:
    """For each column, straight lines that join ``values`` to ``levels``, flat past the ends.

    ``values`` are in multiples of the column's ``unit``, so that no slope overflows.
    """

    unit: Floats
    values: list[Floats]
    levels: list[Floats]

    def __call__(self, X: Floats) -> Floats:
        with np.errstate(over="ignore"):
            columns = np.divide(X.T, self.unit[:, None], order="C")
        for column, values, levels in zip(columns, self.values, self.levels, strict=True):
            order = column.argsort()  # looking values up in order is several times as fast
            column[order] = np.interp(column[order], values, levels)
        return columns.T


def rank_scaling(X: Floats, y: Floats) -> Piecewise:
    """Map a value to the share of rows below it, less 1/2. Ties count half.

    Each class carries half of the weight, so the range in which the rare class lives is
    not squeezed into a corner:

    >>> X, y = np.array([[1.0], [2.0], [3.0], [4.0], [1e9]]), np.array([-1.0, -1, -1, -1, 1])
    >>> rank_scaling(X, y)(X).ravel()
    array([-0.4375, -0.3125, -0.1875, -0.0625,  0.25  ])
    """
    unit, values, levels = units(X), [], []
    for column in np.divide(X.T, unit[:, None], order="C"):
        classes = np.sort(column[y > 0]), np.sort(column[y < 0])
        values.append(np.unique(column))
        below_and_up_to = [
            np.searchsorted(rows, values[-1], side=side) / len(rows)
            for rows in classes
            for side in ("left", "right")
        ]
        levels.append(np.mean(below_and_up_to, axis=0) - 0.5)
    return Piecewise(unit, values, levels)


def minmax_scaling(X: Floats, y: Floats) -> Piecewise:
    """Map each column's least value to 0 and its greatest to 1, as the slides assume.

    >>> X = np.array([[1.0], [2.0], [5.0]])
    >>> minmax_scaling(X, np.array([-1.0, -1, 1]))(X).ravel()
    array([0.  , 0.25, 1.  ])
    """
    unit = units(X)
    values = [np.unique(ends) for ends in np.transpose([X.min(axis=0), X.max(axis=0)] / unit)]
    return Piecewise(unit, values, [np.arange(float(len(ends))) for ends in values])


SCALINGS: dict[str | None, Callable[[Floats, Floats], Scaler]] = {
    "rank": rank_scaling,
    "minmax": minmax_scaling,
    "standard": lambda X, y: Scaling.of(X),
    None: lambda X, y: np.asarray,
}
