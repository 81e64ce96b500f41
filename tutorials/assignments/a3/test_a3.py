"""The checks for assignment 3. Run them with `python -m pytest`."""

import itertools
import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from checking import BREAK_IT, Task, explore_check

objective = Task("objective", "the handout, under 'objective', and Chapter 4")
gradient = Task("gradient", "the handout, under 'gradient', and Chapter 4")
plug_in = Task("plug_in", "the handout, under 'plug_in', and Chapter 5")
balanced = Task("balanced", "the handout, under 'balanced', and Chapter 6")
regret = Task("regret", "the handout, under 'regret', and Chapter 2")

halves = st.integers(-4, 4).map(lambda i: i / 2)
labels = st.sampled_from([1, -1])


def vectors(values, n):
    return st.lists(values, min_size=n, max_size=n).map(np.array)


@st.composite
def problems(draw, penalties):
    n, d = draw(st.integers(1, 4)), draw(st.integers(1, 2))
    return {
        "w": draw(vectors(halves, d)),
        "b": draw(halves),
        "X": draw(vectors(halves, n * d)).reshape(n, d),
        "y": draw(vectors(labels, n)),
        "weights": draw(vectors(st.sampled_from([1.0, 2.0, 0.5]), n)),
        "lam": draw(st.sampled_from(penalties)),
    }


def terms(w, b, X, y, weights, lam):
    """Return the mean weighted loss, the penalty, and a penalty on b, which does not belong."""
    losses = [math.log(1 + math.exp(-y[i] * (X[i] @ w + b))) for i in range(len(y))]
    return np.array([weights @ losses / len(y), lam * math.hypot(*w) ** 2, lam * b**2])


def slopes(w, b, **data):
    """Return the derivatives of those terms by finite differences: a row for each of w and b."""
    point, step = np.append(w, b), 1e-5
    moves = step * np.eye(len(point))
    up, down = ([terms(p[:-1], p[-1], **data) for p in point + side * moves] for side in (1, -1))
    return np.subtract(up, down) / (2 * step)


def compare_terms(student, got, measure, case, what):
    found, n = measure(**case), len(case["y"])
    unweighted = measure(**case | {"weights": np.ones(n)})
    slips = {
        "the losses are summed, not averaged: a factor 1/n is missing": found @ [n, 1, 0],
        "the penalty's part is half what it should be: a factor 2 is missing": found @ [1, 0.5, 0],
        "the penalty is left out": found @ [1, 0, 0],
        "the intercept b is penalised": found @ [1, 1, 1],
        "the weights are ignored": unweighted @ [1, 1, 0],
        "you divide by the sum of the weights, not by n": found @ [n / case["weights"].sum(), 1, 0],
    }
    student.expect(got, found @ [1, 1, 0], slips, what)


@objective(points=4)
@given(problems([0.0]))
def test_objective_without_a_penalty(student, case):
    compare_terms(student, student.objective(**case), terms, case, "")


@objective(points=4)
@given(problems([1.0, 0.1]))
def test_objective_with_a_penalty(student, case):
    compare_terms(student, student.objective(**case), terms, case, "")


def check_gradient(student, case):
    by_w, by_b = student.parts(student.gradient(**case), "by_w", "by_b")
    by_w, by_b = student.numbers(by_w, case["w"].shape, "by_w"), student.numbers(by_b, (), "by_b")
    compare_terms(student, [*by_w, by_b], slopes, case, "[*by_w, by_b] =")


@gradient(points=7)
@given(problems([0.0]))
def test_gradient_without_a_penalty(student, case):
    check_gradient(student, case)


@gradient(points=5)
@given(problems([1.0, 0.1]))
def test_gradient_with_a_penalty(student, case):
    check_gradient(student, case)


samples = st.tuples(st.integers(1, 3), st.integers(1, 9)).map(lambda n: np.repeat([1, -1], n))
# No score here comes within 0.001 of the log-odds of such a sample, so rounding decides nothing.
new_rows = st.lists(st.integers(-8, 7).map(lambda i: [i / 2 + 0.25]), min_size=1, max_size=4)


def run(student, algorithm, y, X_new, w=1.0, b=0.0):
    """Run an algorithm with a fit that always answers (w, b). Return labels and the weights."""
    X, asked = np.arange(len(y), dtype=float)[:, None], []

    def fit(X, y, weights):
        asked.append((X, y, weights))
        return np.array([w]), b

    fit.__name__ = f"a fit that returns w=[{w}], b={b}"
    got = getattr(student, algorithm)(X=X, y=y, X_new=np.array(X_new), fit=fit)
    student.require(len(asked) == 1, "1 call of fit", len(asked))
    rows, targets, weights = asked[0]
    student.expect(rows, X, what="the rows given to fit to be")
    slips = {"fit takes labels of -1 and +1, not 0 and 1": y == 1}
    student.expect(targets, y, slips, "the labels given to fit to be")
    return got, weights


def side(z):
    return [1 if value > 0 else -1 for value in z]


def check_tie(student, algorithm):
    got, _ = run(student, algorithm, np.array([1, -1]), [[0.0]])
    slips = {"you use >=, which makes sign(0) = +1": [1], "you use np.sign, so sign(0) = 0": [0]}
    student.expect(got, [-1], slips)


@plug_in(points=8)
@given(samples, new_rows, st.sampled_from([1.0, -1.0]), st.sampled_from([0.0, -1.0]))
def test_plug_in_fits_without_weights_and_cuts_at_the_prior(student, y, X_new, w, b):
    got, weights = run(student, "plug_in", y, X_new, w, b)
    student.expect(weights, np.ones(len(y)), what="the weights given to fit to be")
    f, p_hat = w * np.ravel(X_new) + b, np.mean(y == 1)
    cut = math.log(p_hat / (1 - p_hat))
    slips = {
        "you cut eta_hat at 1/2, not at p_hat": side(f),
        "you cut at 1 - p_hat": side(f + cut),
        "you compare the score with p_hat, without the inverse link": side(f - p_hat),
        "p_hat is y.mean(), but the labels are -1 and +1": side(1 / (1 + np.exp(-f)) - y.mean()),
    }
    student.expect(got, side(f - cut), slips)


@plug_in(points=2)
def test_plug_in_calls_a_tie_negative(student):
    check_tie(student, "plug_in")


@balanced(points=5)
@given(samples)
def test_each_class_gets_half_of_the_total_weight(student, y):
    _, weights = run(student, "balanced_erm", y, [[1.0]])
    own = np.array([np.sum(y == label) for label in y])
    slips = {
        "p_hat and 1 - p_hat are swapped: the rare class needs more": len(y) / 2 / (len(y) - own),
        "the factor 1/2 is missing, which halves the penalty's effect": len(y) / own,
        "the weights include 1/n, which the objective applies already": 1 / 2 / own,
        "a bracket is missing: 1 / 2 * p_hat is p_hat / 2": own / len(y) / 2,
    }
    student.expect(weights, len(y) / 2 / own, slips, "the weights given to fit to be")


@balanced(points=3)
@given(samples, new_rows, st.sampled_from([0.0, -1.0]))
def test_balanced_erm_cuts_the_score_at_zero(student, y, X_new, b):
    got, _ = run(student, "balanced_erm", y, X_new, b=b)
    f, cut = np.ravel(X_new) + b, math.log(np.sum(y == 1) / np.sum(y == -1))
    slips = {"you also cut at p_hat, which corrects for the imbalance twice": side(f - cut)}
    student.expect(got, side(f), slips)


@balanced(points=2)
def test_balanced_erm_calls_a_tie_negative(student):
    check_tie(student, "balanced_erm")


tenths = st.integers(0, 10).map(lambda i: i / 10)
points = st.lists(st.tuples(st.integers(1, 4), tenths, labels), min_size=1, max_size=4)


@regret(points=10)
@given(points, st.integers(1, 9).map(lambda i: i / 10))
def test_regret_is_the_gap_to_the_best_of_all_classifiers(student, points, c):
    size, eta, h = (np.array(column) for column in zip(*points, strict=True))
    mass = size / size.sum()

    def risk(h, c):
        return mass @ np.where(np.array(h) == 1, c * (1 - eta), (1 - c) * eta)

    def gap(c):
        return risk(h, c) - min(risk(g, c) for g in itertools.product([1, -1], repeat=len(h)))

    slips = {
        "c and 1 - c are swapped: c is the cost of a false positive": gap(1 - c),
        "this is the risk; the least possible risk is not taken off": risk(h, c),
    }
    student.expect(student.cost_regret(mass=mass, eta=eta, h=h, c=c), gap(c), slips)


test_explore_gives_a_figure_and_an_answer = explore_check()

EXACT, LEEWAY = 1e-6, 0.001


def your_values(rng):
    p, jump, best_am = rng.randint(5, 30), rng.randint(10, 60), rng.randint(55, 68)
    return {"p": p / 100, "jump": jump / 100, "best_am": best_am / 100}


def distribution(student):
    """Check the prior and the jump. Return your values, and the mass of each point's two labels."""
    yours = your_values(student.seeded("a3"))
    got = student.parts(student.break_assumption_a(**yours), "mass", "eta")
    mass, eta = student.numbers(got, (2, np.size(got[0])), "two lists of one length")
    valid = (mass >= 0).all() and abs(mass.sum() - 1) <= EXACT and (abs(eta - 0.5) <= 0.5).all()
    student.require(valid, "masses >= 0 that add up to 1, and each eta in [0, 1]", got)
    p, positive = yours["p"], mass * eta
    student.require(abs(positive.sum() - p) <= EXACT, f"P(y = 1) = {p}", positive.sum())
    jump, wanted = positive[abs(eta - p) <= EXACT].sum() / p, yours["jump"]
    student.require(abs(jump - wanted) <= LEEWAY, f"TPR to jump by {wanted} at p", jump)
    return yours, positive, mass - positive


@BREAK_IT(points=15)
def test_the_prior_and_the_jump_are_yours(student):
    distribution(student)


@BREAK_IT(points=15)
def test_the_best_am_is_yours_too(student):
    yours, positive, negative = distribution(student)
    best = np.maximum(positive / positive.sum(), negative / negative.sum()).sum() / 2
    student.require(abs(best - yours["best_am"]) <= LEEWAY, f"best AM = {yours['best_am']}", best)
