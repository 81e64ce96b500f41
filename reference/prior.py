"""How rare is the positive class, and what changes if we pretend otherwise?

Source: Menon et al., Eq. (2), and footnote 3 for the sign.

Notation: ``p`` = P(y = 1) is the prior and ``p_hat`` its estimate from a sample.
``eta`` = P(y = 1 | x) is the probability at one point. The classifier with the best AM is
sign(η - p), which is why both of the paper's algorithms need ``p_hat``.

Read next: :mod:`reference.loss`, for what a learner minimises.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, as_labels, positive_index, two_classes


def sign(z: ArrayLike) -> Floats:
    """Return +1 where z > 0 and -1 elsewhere (footnote 3).

    ``np.sign`` would answer 0 at 0, which is not a label.

    >>> sign([-2, 0, 3])
    array([-1., -1.,  1.])
    """
    return np.where(np.asarray(z) > 0, 1.0, -1.0)


def estimate_prior(y: ArrayLike, pos_label: object = None) -> float:
    r"""Return the share of positives, kept away from 0 and 1: Eq. (2).

    .. math::

        \hat p = \begin{cases} n_+ / n & \text{if } 0 < n_+ < n \\
        1 / n & \text{if } n_+ = 0 \\ (n - 1) / n & \text{if } n_+ = n \end{cases}

    Algorithm 2 divides by p̂ and by 1 - p̂, so neither may vanish. With a single row the
    equation gives 0 or 1 after all, so two are required.

    >>> estimate_prior([1, 0, 0, 1, 0]), estimate_prior([0] * 10), estimate_prior([1] * 10)
    (0.4, 0.1, 0.9)
    """
    n, n_positive = _count_positives(y, pos_label)
    if n_positive == 0:
        return 1 / n
    if n_positive == n:
        return (n - 1) / n
    return n_positive / n


def _count_positives(y: ArrayLike, pos_label: object) -> tuple[int, int]:
    """Return n and n₊. Unlike a measure, Eq. (2) accepts a sample of one class."""
    labels = as_labels(y)
    if len(labels) < 2:
        raise ValueError("Eq. (2) needs n >= 2 labels to stay inside (0, 1), but y has 1")
    if (labels != labels[0]).any():
        classes, _ = two_classes(labels)
        pos_label = classes[positive_index(classes, pos_label)]
    elif pos_label is None:
        only = labels[:1].tolist()[0]
        if only not in (-1, 0, 1):
            raise ValueError(f"every label is {only!r}: say which is positive with pos_label=")
        pos_label = 1
    return len(labels), int(np.count_nonzero(labels == pos_label))


def shift_prior(eta: ArrayLike, old: float, new: float) -> Floats:
    r"""Return what η becomes if the share of positives moves from ``old`` to ``new``.

    .. math::

        \frac{\eta'}{1 - \eta'} = \frac{\eta}{1 - \eta}
        \cdot \frac{\text{new} / (1 - \text{new})}{\text{old} / (1 - \text{old})}

    This is Bayes' rule: weighting or resampling changes the odds of the classes, and not
    what each class looks like. An even chance in a balanced world is p in the real one:

    >>> shift_prior([0.5, 0.9], old=0.5, new=0.1)
    array([0.1, 0.5])
    """
    before = np.asarray(eta, dtype=np.float64)
    positive = before * new / old
    negative = (1 - before) * (1 - new) / (1 - old)
    return positive / (positive + negative)
