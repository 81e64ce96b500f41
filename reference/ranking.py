"""How good is a score, before anyone picks a threshold?

Source: Menon et al., Table 1, the last two rows.

Notation: a score rises with the positive class. Each threshold t turns it into a
classifier, "positive if score ≥ t", and a curve visits them all. Rows with equal scores
cross a threshold together, so the order of the rows never matters.

Read next: :mod:`reference.prior`, for the number p on which all the rest turns.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .inputs import (
    Floats,
    as_labels,
    as_scores,
    check_same_length,
    positive_rows,
)
from .measures import Confusion


def _sorted_by_class(y: ArrayLike, score: ArrayLike, pos_label: object) -> tuple[Floats, Floats]:
    """Return the positives' scores and the negatives' scores, each in rising order."""
    labels, scores = as_labels(y), as_scores(score)
    check_same_length(y=labels, score=scores)
    positive = positive_rows(labels, pos_label)
    return np.sort(scores[positive]), np.sort(scores[~positive])


def threshold_sweep(
    y: ArrayLike, score: ArrayLike, pos_label: object = None
) -> tuple[Floats, Confusion[Floats]]:
    """Return each distinct score t, falling, and the cells of "positive if score ≥ t".

    Any measure of Table 1 can then be read off at every threshold:

    >>> t, cells = threshold_sweep([1, 0, 1, 0], [0.9, 0.4, 0.4, 0.1])
    >>> t, cells.am
    (array([0.9, 0.4, 0.1]), array([0.75, 0.75, 0.5 ]))
    """
    positives, negatives = _sorted_by_class(y, score, pos_label)
    scores = np.sort(np.concatenate([positives, negatives]), kind="stable")  # a merge of two runs
    below = np.flatnonzero(np.append(True, scores[1:] != scores[:-1]))  # where each value starts
    thresholds = scores[below]
    # Each positive is a true positive at its own threshold and at every lower one.
    arrivals = np.bincount(np.searchsorted(thresholds, positives), minlength=len(thresholds))
    tp = np.cumsum(arrivals[::-1]).astype(float)
    fp = len(scores) - below[::-1] - tp
    return thresholds[::-1], Confusion(tp, len(positives) - tp, fp, len(negatives) - fp)


def roc_curve(y: ArrayLike, score: ArrayLike, pos_label: object = None) -> tuple[Floats, Floats]:
    """Return FPR and TPR as the threshold falls, from (0, 0) to (1, 1).

    A tie between the classes moves both rates at once, which draws a diagonal:

    >>> roc_curve([1, 0, 1, 0], [0.9, 0.4, 0.4, 0.1])
    (array([0. , 0. , 0.5, 1. ]), array([0. , 0.5, 1. , 1. ]))
    """
    _, cells = threshold_sweep(y, score, pos_label)
    return np.append(0.0, cells.fpr), np.append(0.0, cells.tpr)


def pr_curve(y: ArrayLike, score: ArrayLike, pos_label: object = None) -> tuple[Floats, Floats]:
    """Return recall (TPR) and precision as the threshold falls.

    No point is made up for recall 0, where precision is 0/0. Draw the curve in steps.

    >>> recall, precision = pr_curve([1, 0, 1, 0], [0.9, 0.4, 0.4, 0.1])
    >>> recall, precision.round(2)
    (array([0.5, 1. , 1. ]), array([1.  , 0.67, 0.5 ]))
    """
    _, cells = threshold_sweep(y, score, pos_label)
    return cells.tpr, cells.precision


def auc_roc(y: ArrayLike, score: ArrayLike, pos_label: object = None) -> float:
    r"""Return the area under the ROC curve (Table 1).

    .. math:: \text{AUC-ROC} = P(s_+ > s_-) + \tfrac12 P(s_+ = s_-)

    The area is the chance that a random positive outscores a random negative, with half
    credit for a tie. So it is enough to count, for each positive, the negatives below it.

    >>> auc_roc([1, 0, 1, 0], [0.9, 0.4, 0.4, 0.1])
    0.875
    """
    positives, negatives = _sorted_by_class(y, score, pos_label)
    below = np.searchsorted(negatives, positives, side="left").sum()
    below_or_tied = np.searchsorted(negatives, positives, side="right").sum()
    return float((below + below_or_tied) / (2 * len(positives) * len(negatives)))


def auc_pr(y: ArrayLike, score: ArrayLike, pos_label: object = None) -> float:
    r"""Return the area under the precision-recall curve (Table 1), taken in steps.

    .. math:: \text{AUC-PR} = \frac{1}{n_+} \sum_{i : y_i = 1} \mathrm{Prec}(s \ge s_i)

    Each positive adds 1/n₊ to the recall, at the precision of its own threshold. Joining
    the points by straight lines would flatter: it gives this useless score 0.51.

    >>> auc_pr([1] + [0] * 49, [0.3] * 50)
    0.02
    """
    positives, negatives = _sorted_by_class(y, score, pos_label)
    # A place in a sorted list counts the scores below it.
    tp = len(positives) - np.searchsorted(positives, positives)
    fp = len(negatives) - np.searchsorted(negatives, positives)
    return float(np.mean(tp / (tp + fp)))
