"""Is one method really better than another, or were the splits kind to it?

Source: Nadeau and Bengio, "Inference for the Generalization Error", Machine Learning 52
(2003): the corrected resampled t statistic.

Notation: two methods are scored on the same J splits, each with n_train training rows and
n_test test rows. d_j is the difference of their scores on split j, and s² its sample variance.

Read next: :mod:`reference.experiment`, or skip to the first experiment,
:mod:`reference.convergence`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_scores, check_between, check_count

SLICES = 100_000  # enough for six digits of t at the usual levels


class Interval(NamedTuple):
    """A mean difference and the ends of its confidence interval."""

    mean: float
    low: float
    high: float


def student_t(level: float, degrees: int) -> float:
    r"""Return the t for which Student's T lies between -t and t with probability ``level``.

    Substituting :math:`t = \sqrt{\nu} \tan\theta` turns the density on ν degrees of freedom
    into :math:`\cos^{\nu - 1}\theta` on a finite range, where a running sum integrates it.

    >>> round(student_t(0.95, 9), 4)
    2.2622
    """
    theta = np.linspace(0, np.pi / 2, SLICES + 1)
    density = np.cos((theta[:-1] + theta[1:]) / 2) ** (degrees - 1)
    mass = np.append(0, np.cumsum(density))
    return float(np.sqrt(degrees) * np.tan(np.interp(level * mass[-1], mass, theta)))


def corrected_interval(d: ArrayLike, n_train: int, n_test: int, level: float = 0.95) -> Interval:
    r"""Return the mean of paired differences, with an interval that allows for overlap.

    .. math:: \bar d \pm t_{J-1} \, s \sqrt{\frac{1}{J} + \frac{n_\text{test}}{n_\text{train}}}

    The usual interval has 1/J alone, and shrinks to nothing as splits are added. But the
    splits reuse the same rows, so more of them cannot stand in for more data. The second
    term is Nadeau and Bengio's approximation of what remains.

    >>> [round(end, 3) for end in corrected_interval([0.02, 0.04, 0.03, 0.03], 80, 20)]
    [0.03, 0.012, 0.048]
    """
    differences = as_scores(d, "d")
    J = len(differences)
    check_count("the number of splits behind an interval", J, least=2)
    check_between("level", level, 0, 1)
    error = differences.std(ddof=1) * np.sqrt(1 / J + n_test / n_train)
    mean, margin = float(differences.mean()), float(student_t(level, J - 1) * error)
    return Interval(mean, mean - margin, mean + margin)
