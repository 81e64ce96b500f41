"""How good is a classifier when one class is rare?

Source: Menon et al., Section 2.1 (the rates) and Table 1 (the measures).

Notation: every measure here is a function of four cells. ``tp`` and ``fn`` are the
positives called positive and negative; ``fp`` and ``tn`` are the negatives called positive
and negative. The cells can be counts from a sample or probabilities under a distribution,
so :class:`Confusion` holds each formula once for both. The functions below it count the
cells from labels.

Read next: :mod:`reference.ranking`, for the two measures of Table 1 that judge a score.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, as_labels, check_same_length, positive_index, two_classes

Cell = TypeVar("Cell", float, Floats)


def _share(part: Cell, whole: Cell) -> Cell:
    """Divide, taking 0/0 as 0: a classifier that finds nothing earns nothing."""
    share: Cell = part / (whole + (whole == 0))
    return share


@dataclass(frozen=True)
class Confusion(Generic[Cell]):
    """The four cells of one classifier or, given arrays, of many at once.

    >>> cells = Confusion(tp=3, fn=1, fp=9, tn=27)
    >>> cells.tpr, cells.tnr, cells.precision, cells.am
    (0.75, 0.75, 0.25, 0.75)
    """

    tp: Cell
    fn: Cell
    fp: Cell
    tn: Cell

    @property
    def tpr(self) -> Cell:
        """TPR = P(h = 1 | y = 1), also called recall or sensitivity."""
        return self.tp / (self.tp + self.fn)

    @property
    def tnr(self) -> Cell:
        """TNR = P(h = -1 | y = -1), also called specificity."""
        return self.tn / (self.tn + self.fp)

    @property
    def fpr(self) -> Cell:
        """FPR = P(h = 1 | y = -1) = 1 - TNR."""
        return self.fp / (self.tn + self.fp)

    @property
    def fnr(self) -> Cell:
        """FNR = P(h = -1 | y = 1) = 1 - TPR."""
        return self.fn / (self.tp + self.fn)

    @property
    def precision(self) -> Cell:
        """Prec = P(y = 1 | h = 1), and 0 if nothing is called positive."""
        return _share(self.tp, self.tp + self.fp)

    @property
    def accuracy(self) -> Cell:
        """Accuracy = P(h = y) = p TPR + (1 - p) TNR."""
        return (self.tp + self.tn) / (self.tp + self.fn + self.fp + self.tn)

    @property
    def am(self) -> Cell:
        """AM = (TPR + TNR) / 2."""
        return (self.tpr + self.tnr) / 2

    @property
    def gm(self) -> Cell:
        """GM = √(TPR · TNR)."""
        mean: Cell = (self.tpr * self.tnr) ** 0.5
        return mean

    @property
    def hm(self) -> Cell:
        """HM = 2 / (1/TPR + 1/TNR), multiplied out so that a rate of 0 gives 0."""
        return _share(2 * self.tpr * self.tnr, self.tpr + self.tnr)

    @property
    def qm(self) -> Cell:
        """QM = 1 - (FPR² + FNR²) / 2."""
        return 1 - (self.fpr**2 + self.fnr**2) / 2

    @property
    def f1(self) -> Cell:
        """F1 = 2 / (1/Prec + 1/TPR), multiplied out so that a rate of 0 gives 0."""
        return _share(2 * self.precision * self.tpr, self.precision + self.tpr)

    @property
    def g_tp_pr(self) -> Cell:
        """G-TP/PR = √(TPR · Prec)."""
        mean: Cell = (self.tpr * self.precision) ** 0.5
        return mean


def confusion(y: ArrayLike, pred: ArrayLike, pos_label: object = None) -> Confusion[float]:
    """Count the four cells; the rates of Section 2.1 are attributes of the result.

    >>> cells = confusion([1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0])
    >>> cells, cells.fpr
    (Confusion(tp=1, fn=1, fp=1, tn=3), 0.25)
    """
    return _count(y, pred, pos_label, symmetric=False)


def _count(y: ArrayLike, pred: ArrayLike, pos_label: object, symmetric: bool) -> Confusion[float]:
    """Count the cells. A symmetric measure need not be told which class is positive."""
    truth, guess = as_labels(y), as_labels(pred, "pred")
    check_same_length(y=truth, pred=guess)
    classes, second = two_classes(truth)
    positive = 1 if symmetric and pos_label is None else positive_index(classes, pos_label)
    is_positive, called = second if positive else ~second, guess == classes[positive]

    n, n_positive, n_called = len(truth), np.count_nonzero(is_positive), np.count_nonzero(called)
    if n_called + np.count_nonzero(guess == classes[1 - positive]) != n:
        seen = list(dict.fromkeys(classes.tolist() + np.unique(guess)[:6].tolist()))
        raise ValueError(
            f"y and pred use the labels {seen} between them; "
            f"pred must hold labels from {classes.tolist()}, not scores or another coding"
        )
    tp = int(np.count_nonzero(is_positive & called))
    fn, fp = int(n_positive) - tp, int(n_called) - tp
    return Confusion(tp, fn, fp, tn=n - tp - fn - fp)


def accuracy(y: ArrayLike, pred: ArrayLike, pos_label: object = None) -> float:
    r"""Return the share of rows classified correctly, one minus the 0-1 error of Section 2.2.

    .. math:: \mathrm{Accuracy} = p \, \mathrm{TPR} + (1 - p) \, \mathrm{TNR}

    The rare class has weight p only, so ignoring it costs almost nothing:

    >>> accuracy([1] * 2 + [0] * 98, [0] * 100)
    0.98
    """
    return _count(y, pred, pos_label, symmetric=True).accuracy


def am(y: ArrayLike, pred: ArrayLike, pos_label: object = None) -> float:
    r"""Return the arithmetic mean of the two rates (Table 1), also called balanced accuracy.

    .. math:: \mathrm{AM} = \frac{\mathrm{TPR} + \mathrm{TNR}}{2}

    Each class counts for half however rare it is, so ignoring one scores like a coin:

    >>> am([1] * 2 + [0] * 98, [0] * 100)
    0.5
    """
    return _count(y, pred, pos_label, symmetric=True).am


def gm(y: ArrayLike, pred: ArrayLike, pos_label: object = None) -> float:
    r"""Return the geometric mean of the two rates (Table 1).

    .. math:: \mathrm{GM} = \sqrt{\mathrm{TPR} \cdot \mathrm{TNR}}

    It punishes unequal rates more than AM does. TPR = 1 and TNR = 1/4 have AM 0.625, but:

    >>> gm([1, 0, 0, 0, 0], [1, 1, 1, 1, 0])
    0.5
    """
    return _count(y, pred, pos_label, symmetric=True).gm


def hm(y: ArrayLike, pred: ArrayLike, pos_label: object = None) -> float:
    r"""Return the harmonic mean of the two rates (Table 1), and 0 if either is 0.

    .. math:: \mathrm{HM} = \frac{2}{1 / \mathrm{TPR} + 1 / \mathrm{TNR}}

    It stays closer still to the worse rate: HM ≤ GM ≤ AM.

    >>> hm([1, 0, 0, 0, 0], [1, 1, 1, 1, 0])
    0.4
    """
    return _count(y, pred, pos_label, symmetric=True).hm


def qm(y: ArrayLike, pred: ArrayLike, pos_label: object = None) -> float:
    r"""Return one minus the mean squared error rate (Table 1).

    .. math:: \mathrm{QM} = 1 - \frac{\mathrm{FPR}^2 + \mathrm{FNR}^2}{2}

    Squaring makes one large error rate worse than two middling ones. The paper takes no
    root; a version with one ranks classifiers the same way, with other values.

    >>> qm([1, 0, 0, 0, 0], [1, 1, 1, 1, 0])
    0.71875
    """
    return _count(y, pred, pos_label, symmetric=True).qm


def f1(y: ArrayLike, pred: ArrayLike, pos_label: object = None) -> float:
    r"""Return the harmonic mean of precision and TPR (Table 1), and 0 if either is 0.

    .. math:: F_1 = \frac{2}{1 / \mathrm{Prec} + 1 / \mathrm{TPR}}

    True negatives play no part, so it matters which class is positive:

    >>> y, pred = ["ok", "ok", "ok", "ok", "fraud"], ["ok", "ok", "fraud", "fraud", "fraud"]
    >>> f1(y, pred, pos_label="fraud"), round(f1(y, pred, pos_label="ok"), 3)
    (0.5, 0.667)
    """
    return confusion(y, pred, pos_label).f1


def g_tp_pr(y: ArrayLike, pred: ArrayLike, pos_label: object = None) -> float:
    r"""Return the geometric mean of precision and TPR (Table 1).

    .. math:: \text{G-TP/PR} = \sqrt{\mathrm{TPR} \cdot \mathrm{Prec}}

    Like F1, it falls as the positives get rarer, even if both rates stay as they are.

    >>> g_tp_pr([1, 0, 0, 0, 0], [1, 1, 1, 1, 0])
    0.5
    """
    return confusion(y, pred, pos_label).g_tp_pr
