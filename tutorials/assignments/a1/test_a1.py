"""The checks for assignment 1. Run them with `python -m pytest`."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from checking import BREAK_IT, Task, explore_check

rates = Task("rates", "the handout, under 'rates', and Chapter 1")
means = Task("means", "the handout, under 'means', and Chapter 1")
classify = Task("classify", "the handout, under 'classify', and Chapter 2")
prior = Task("prior", "the handout, under 'prior'")
auc = Task("auc", "the handout, under 'auc', and Chapter 1")

labels = st.sampled_from([-1, 1])
tenths = st.integers(0, 10).map(lambda i: i / 10)


def both_classes(values):
    """Draw (y, one value a row), with each class present."""
    rows = st.lists(st.tuples(labels, values), max_size=8)
    rows = st.builds(lambda a, b, rest: [(1, a), (-1, b), *rest], values, values, rows)
    return rows.flatmap(st.permutations).map(
        lambda rows: [np.array(column) for column in zip(*rows, strict=True)]
    )


def check_rates(student, y, pred):
    cells = list(zip(y, pred, strict=True))
    tp, fn, fp, tn = (cells.count(cell) for cell in [(1, 1), (1, -1), (-1, 1), (-1, -1)])
    tpr, tnr = tp / (tp + fn), tn / (tn + fp)
    slips = {
        "the two rates are in the wrong order": (tnr, tpr),
        "the second number is the false positive rate, 1 - TNR": (tpr, 1 - tnr),
        "you divide by all rows; each rate is a share of its own class": (tp / len(y), tn / len(y)),
        "you divide by the predicted positives, which gives precision": (tp / max(tp + fp, 1), tnr),
    }
    student.expect(student.rates(y=y, pred=pred), (tpr, tnr), slips, "(TPR, TNR) =")


@rates(points=4)
def test_rates_of_a_worked_example(student):
    y = np.array([1, 1, 1, 1, -1, -1, -1, -1, -1])
    check_rates(student, y, pred=np.array([1, 1, 1, -1, 1, 1, 1, -1, -1]))


@rates(points=6)
@given(both_classes(labels))
def test_rates_of_any_predictions(student, case):
    check_rates(student, *case)


@means(points=4)
@given(tenths, tenths)
def test_am_is_halfway_between_the_rates(student, tpr, tnr):
    slips = {"a bracket is missing, so only one rate is halved": tpr + tnr / 2}
    student.expect(student.am(tpr=tpr, tnr=tnr), tpr + (tnr - tpr) / 2, slips)


@means(points=4)
@given(tenths, tenths)
def test_gm_of_two_squares_is_the_product_of_their_roots(student, a, b):
    slips = {"the square root is missing": (a * b) ** 2}
    student.expect(student.gm(tpr=a**2, tnr=b**2), a * b, slips)


@classify(points=4)
@given(tenths, st.lists(labels, min_size=1, max_size=6).map(np.array))
def test_scores_on_either_side_of_the_threshold(student, threshold, side):
    got = student.classify(score=threshold + side / 20, threshold=threshold)
    student.expect(got, side, {"you return 0 and 1, but the labels are -1 and +1": side > 0})


@classify(points=4)
@given(tenths)
def test_a_score_on_the_threshold_is_negative(student, threshold):
    slips = {
        "you use >=, which makes sign(0) = +1": [1],
        "you use np.sign, whose sign(0) = 0 is not a label": [0],
    }
    student.expect(student.classify(score=np.array([threshold]), threshold=threshold), [-1], slips)


@prior(points=5)
@given(st.integers(1, 5), st.integers(1, 20))
def test_prior_with_both_classes(student, positives, negatives):
    y = np.repeat([-1, 1], [negatives, positives])
    slips = {"you average the labels, but they are -1 and +1, not 0 and 1": y.mean()}
    student.expect(student.estimate_prior(y=y), positives / len(y), slips)


@prior(points=5)
@given(st.integers(2, 20), labels)
def test_prior_with_one_class_stays_inside_0_and_1(student, n, label):
    slips = {"the cases of Eq. (2) for a sample of one class are missing": label == 1}
    expected = 0.5 + label * (0.5 - 1 / n)
    student.expect(student.estimate_prior(y=np.full(n, label)), expected, slips)


def check_auc(student, y, score):
    """The expected value is the area under the ROC curve, by trapezoids."""
    cuts = [np.inf, *np.unique(score)[::-1]]
    tpr, fpr = (np.array([np.mean(score[y == c] >= cut) for cut in cuts]) for c in (1, -1))
    low, high = tpr[:-1] @ np.diff(fpr), tpr[1:] @ np.diff(fpr)
    area = (low + high) / 2
    slips = {"a tie counts as 0, not as 1/2": low, "a tie counts as 1, not as 1/2": high}
    slips["the order is reversed: positives should score higher"] = 1 - area
    student.expect(student.auc_roc(y=y, score=score), area, slips)


@auc(points=7)
@given(both_classes(st.integers(0, 20)))
def test_auc_without_ties(student, case):
    y, rough = case
    check_auc(student, y, rough + np.arange(len(y)) / 10)


@auc(points=7)
@given(both_classes(st.sampled_from([0.0, 0.5, 1.0])))
def test_auc_with_ties(student, case):
    check_auc(student, *case)


test_explore_gives_a_figure_and_an_answer = explore_check()

ROWS, LEEWAY = 2000, 0.003


def your_values(rng):
    positives = rng.randint(100, 400)
    leads = {"accuracy_lead": rng.randint(2, 20) / 100, "am_lead": rng.randint(2, 20) / 100}
    return {"positives": positives, "negatives": ROWS - positives, **leads}


def leads(student):
    """Return your values, A's lead in accuracy, and B's lead in AM."""
    yours = your_values(student.seeded("a1"))
    counts = student.numbers(student.opposite_rankings(**yours), (4,), "(tp_a, tn_a, tp_b, tn_b)")
    sizes = [yours["positives"], yours["negatives"]] * 2
    possible = (counts == counts.round()) & (counts >= 0) & (counts <= sizes)
    student.require(possible.all(), f"whole numbers, from 0 up to {sizes}", counts)
    return yours, counts @ [1, 1, -1, -1] / ROWS, counts / sizes @ [-0.5, -0.5, 0.5, 0.5]


def require_accuracy_lead(student, yours, lead):
    wanted = yours["accuracy_lead"]
    student.require(abs(lead - wanted) <= LEEWAY, f"accuracy(A) - accuracy(B) = {wanted}", lead)


@BREAK_IT(points=10)
def test_a_leads_in_accuracy_by_your_margin_and_trails_in_am(student):
    yours, accuracy_lead, am_lead = leads(student)
    require_accuracy_lead(student, yours, accuracy_lead)
    student.require(am_lead > 1e-9, "AM(B) - AM(A) > 0", am_lead)


@BREAK_IT(points=20)
def test_both_leads_are_yours(student):
    yours, accuracy_lead, am_lead = leads(student)
    require_accuracy_lead(student, yours, accuracy_lead)
    wanted = yours["am_lead"]
    student.require(abs(am_lead - wanted) <= LEEWAY, f"AM(B) - AM(A) = {wanted}", am_lead)
