"""Table 1's measures of labels, against exact fractions and the peers."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.measures import Confusion, accuracy, am, confusion, f1, g_tp_pr, gm, hm, qm

from .refusals import refused

ROUNDING = 1e-14  # a few operations on numbers no larger than 1
SYMMETRIC = [accuracy, am, gm, hm, qm]
MEASURES = [*SYMMETRIC, f1, g_tp_pr]
SMALL_TABLES = [c for c in itertools.product(range(4), repeat=4) if c[0] + c[1] and c[2] + c[3]]


def table_1(tp, fn, fp, tn):
    """The formulas as printed, in exact arithmetic up to the last root."""
    tpr, tnr = Fraction(tp, tp + fn), Fraction(tn, tn + fp)
    precision, p = Fraction(tp, tp + fp) if tp else 0, Fraction(tp + fn, tp + fn + fp + tn)
    return {
        "tpr": tpr,
        "tnr": tnr,
        "fpr": 1 - tnr,
        "fnr": 1 - tpr,
        "precision": precision,
        "accuracy": p * tpr + (1 - p) * tnr,
        "am": (tpr + tnr) / 2,
        "gm": math.sqrt(tpr * tnr),
        "hm": 2 / (1 / tpr + 1 / tnr) if tp and tn else 0,
        "qm": 1 - ((1 - tnr) ** 2 + (1 - tpr) ** 2) / 2,
        "f1": 2 / (1 / precision + 1 / tpr) if tp else 0,
        "g_tp_pr": math.sqrt(tpr * precision),
    }


def labels_with(cells, negative=0, positive=1):
    order = np.random.default_rng(sum(cells)).permutation(sum(cells))
    y = np.repeat([positive, positive, negative, negative], cells)
    return y[order], np.repeat([positive, negative, positive, negative], cells)[order]


def test_every_small_table_gives_the_exact_values():
    for cells in SMALL_TABLES:
        (y, pred), exact = labels_with(cells), table_1(*cells)
        assert confusion(y, pred) == Confusion(*cells)
        for measure in MEASURES:
            value = measure(y, pred)
            assert type(value) is float and abs(value - exact[measure.__name__]) < ROUNDING


@pytest.mark.parametrize("unit", [1, 1 / 7, 1e-200])
def test_cells_may_be_arrays_of_counts_or_of_probabilities(unit):
    cells = Confusion(*(unit * np.array(SMALL_TABLES).T))
    exact = [table_1(*one) for one in SMALL_TABLES]
    for name in exact[0]:
        expected = [float(one[name]) for one in exact]
        assert getattr(cells, name) == pytest.approx(expected, abs=ROUNDING)


@given(st.tuples(*[st.integers(1, 300)] * 4))
def test_the_three_means_are_ordered(cells):
    table = Confusion(*cells)
    assert table.hm - ROUNDING <= table.gm <= table.am + ROUNDING


@pytest.mark.parametrize("cells", [(7, 3, 40, 950), (0, 5, 0, 20), (5, 0, 20, 0)])
def test_measures_agree_with_the_peers(cells):
    metrics, imbalanced = map(pytest.importorskip, ["sklearn.metrics", "imblearn.metrics"])
    y, pred = labels_with(cells)
    for ours, theirs in [
        (accuracy, metrics.accuracy_score),
        (am, metrics.balanced_accuracy_score),
        (f1, metrics.f1_score),
        (gm, imbalanced.geometric_mean_score),
    ]:
        assert ours(y, pred) == pytest.approx(theirs(y, pred), abs=ROUNDING)


@pytest.mark.parametrize("measure", [*MEASURES, confusion])
def test_a_class_absent_from_the_truth_is_named(measure):
    with pytest.raises(ValueError, match=r"the positive class \(1\) is missing"):
        measure([0] * 5, [0] * 5)
    with pytest.raises(ValueError, match=r"the negative class \(0 or -1\) is missing"):
        measure([1] * 3, [0, 1, 1])


@pytest.mark.parametrize("measure", MEASURES)
def test_one_rule_says_which_label_is_positive(measure):
    cells = (1, 2, 3, 7)
    exact = pytest.approx(float(table_1(*cells)[measure.__name__]), abs=ROUNDING)
    for coding in [(0, 1), (-1, 1), (False, True), (0.0, 1.0)]:
        assert measure(*labels_with(cells, *coding)) == exact
    for negative, positive in [(1, 2), (2, 1), (1, 0), ("ok", "fraud")]:
        assert measure(*labels_with(cells, negative, positive), pos_label=positive) == exact
    with refused("pos_label=2 is not one of the labels [0, 1]"):
        measure(*labels_with(cells), pos_label=2)


@pytest.mark.parametrize("measure", [*MEASURES, confusion])
@pytest.mark.parametrize("coding", [(1, 2), ("ok", "fraud"), (-1, 0)])
def test_a_measure_asks_for_the_positive_label_only_if_it_matters(measure, coding):
    y, pred = labels_with((1, 2, 3, 7), *coding)
    if measure in SYMMETRIC:
        assert measure(y, pred) == pytest.approx(measure(*labels_with((1, 2, 3, 7))))
    else:
        with pytest.raises(ValueError, match="say which is positive with pos_label="):
            measure(y, pred)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    ("pred", "seen"),
    [
        ([0, 0, 0, 0, 0, 1, 1], [-1, 1, 0]),
        (["no"] * 5 + ["yes"] * 2, [-1, 1, "no", "yes"]),
        ([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7], [-1, 1, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6]),
    ],
)
def test_predictions_in_another_coding_are_refused_with_the_labels_seen(measure, pred, seen):
    with refused(
        f"y and pred use the labels {seen} between them; "
        "pred must hold labels from [-1, 1], not scores or another coding"
    ):
        measure([-1] * 5 + [1] * 2, pred)


def test_labels_in_a_column_do_not_broadcast():
    y, pred = np.array([0, 0, 0, 1, 1]), np.array([0, 0, 1, 1, 1])
    for pair in itertools.product([y, y[:, None]], [pred, pred[:, None]]):
        assert am(*pair) == pytest.approx(5 / 6)


def test_errors_name_the_argument_at_fault():
    with pytest.raises(ValueError, match="y has 3 rows, pred has 1 rows"):
        am([0, 1, 1], [1])
    with pytest.raises(ValueError, match=r"^pred has a missing label"):
        am([0, 1], [0, np.nan])
