"""The checks for assignment 2. Run them with `python -m pytest`."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from checking import BREAK_IT, Task, explore_check

losses = Task("losses", "the handout, under 'losses', and Chapter 3")
derivatives = Task("derivatives", "the handout, under 'derivatives', and Chapter 3")
risk = Task("risk", "the handout, under 'risk', and Chapter 3")
links = Task("links", "the handout, under 'links', and Chapter 3")
new_link = Task("new_link", "the handout, under 'new_link', and Chapter 3")

TABLE_2 = {
    "logistic": lambda m: np.log(1 + np.exp(-m)),
    "exponential": lambda m: np.exp(-m),
    "square": lambda m: (1 - m) ** 2,
    "squared_hinge": lambda m: ((1 - m) * (m < 1)) ** 2,
    "hinge": lambda m: (1 - m) * (m < 1),
}
STEP = 1e-5

# Scores end in .25 or .75, which keeps them off the hinge's kink.
scores = st.integers(-6, 5).map(lambda i: i / 2 + 0.25)
rows = st.lists(st.tuples(st.sampled_from([1, -1]), scores), min_size=1, max_size=4)
chances = st.integers(1, 19).map(lambda i: i / 20)


def columns(rows):
    return [np.array(column) for column in zip(*rows, strict=True)]


def slope(function, x):
    return (function(x + STEP) - function(x - STEP)) / (2 * STEP)


def check_loss(student, name, y, f):
    expected = TABLE_2[name](y * f)
    slips = {
        "the logarithm is to base 2, not e": expected / np.log(2),
        "the label is ignored: the loss is a function of y * f": TABLE_2[name](f),
    }
    if name == "squared_hinge":
        slips["you square before taking the positive part"] = (1 - y * f) ** 2
    student.expect(student.loss(name=name, y=y, f=f), expected, slips)


@losses(points=4)
@given(st.sampled_from(["logistic", "exponential", "square"]), rows)
def test_the_three_smooth_losses(student, name, rows):
    check_loss(student, name, *columns(rows))


@losses(points=4)
@given(st.sampled_from(["hinge", "squared_hinge"]), rows)
def test_the_two_hinges(student, name, rows):
    check_loss(student, name, *columns(rows))


@losses(points=2)
def test_the_logistic_loss_of_a_huge_score_is_finite(student):
    got = student.loss(name="logistic", y=np.array([1, -1]), f=np.array([1000.0, 1000.0]))
    student.expect(got, [0, 1000], {"exp(1000) overflows; see np.logaddexp": [0, np.inf]})


def check_derivative(student, name, y, f):
    expected = slope(lambda f: TABLE_2[name](y * f), f)
    slips = {
        "the chain rule's factor y is missing": expected * y,
        "a factor 2 is missing": expected / 2,
        "the sign is wrong": -expected,
    }
    student.expect(student.derivative(name=name, y=y, f=f), expected, slips)


@derivatives(points=7)
@given(st.sampled_from(["logistic", "exponential", "square"]), rows)
def test_slopes_of_the_three_smooth_losses(student, name, rows):
    check_derivative(student, name, *columns(rows))


@derivatives(points=5)
@given(st.sampled_from(["hinge", "squared_hinge"]), rows)
def test_slopes_of_the_two_hinges(student, name, rows):
    check_derivative(student, name, *columns(rows))


@risk(points=8)
@given(st.integers(0, 5), st.integers(0, 5), chances, chances)
def test_the_risk_weighs_each_label_by_its_chance_and_its_cost(student, plus, minus, eta, c):
    terms = np.array([eta * plus, (1 - eta) * minus])
    slips = {
        "c and 1 - c are swapped: c is the cost of a false positive": terms @ [c, 1 - c],
        "the costs are left out": terms.sum(),
    }
    got = student.conditional_risk(if_positive=plus, if_negative=minus, eta=eta, c=c)
    student.expect(got, terms @ [1 - c, c], slips)


def best_score(loss, eta):
    """Minimise the conditional risk by bisection on its slope."""
    low, high = -8.0, 8.0
    for _ in range(40):
        f = (low + high) / 2
        falling = slope(lambda f: eta * loss(f) + (1 - eta) * loss(-f), f) < 0
        low, high = (f, high) if falling else (low, f)
    return f


@links(points=7)
@given(st.sampled_from(["logistic", "exponential", "square", "squared_hinge"]), chances)
def test_the_inverse_link_turns_the_best_score_back_into_eta(student, name, eta):
    f = np.array([best_score(TABLE_2[name], eta)])
    slips = {"this is the logistic loss's link; each loss has its own": 1 / (1 + np.exp(-f))}
    student.expect(student.inverse_link(name=name, f=f), [eta], slips)


@links(points=3)
@given(st.sampled_from(["square", "squared_hinge"]), st.integers(1, 5))
def test_a_score_past_1_still_gives_a_probability(student, name, size):
    f = np.array([-size, size], dtype=float)
    slips = {"the result is not clipped to [0, 1]": (1 + f) / 2}
    student.expect(student.inverse_link(name=name, f=f), [0, 1], slips)


def check_power_link(student, eta, q):
    def best(power):
        return best_score(lambda m: abs(1 - m) ** power, eta)

    slips = {"the power is off by one: differentiating turns q into q - 1": best(q + 1)}
    slips["you raise to the power q - 1, where you need that root"] = best(1 + 1 / (q - 1))
    student.expect(student.power_link(eta=eta, q=q), best(q), slips)


@new_link(points=4)
@given(chances)
def test_the_link_of_the_quartic_loss(student, eta):
    check_power_link(student, eta, 4)


@new_link(points=6)
@given(chances, st.sampled_from([2, 3, 1.75, 2.5, 6]))
def test_the_link_for_any_power(student, eta, q):
    check_power_link(student, eta, q)


test_explore_gives_a_figure_and_an_answer = explore_check()

NARROWLY = 0.02
PARTIAL_LOSS = {"logistic": lambda q: -np.log(q), "exponential": lambda q: np.sqrt((1 - q) / q)}


def your_values(rng):
    name = rng.choice(["logistic", "exponential"])
    return {"name": name, "kappa": rng.randint(25, 60) / 10, "gap": rng.randint(5, 30) / 100}


def refutation(student):
    """Return your kappa, and the ratio of the regret to the squared gap at your pair."""
    yours = your_values(student.seeded("a2"))
    pair = student.numbers(student.refute_kappa(**yours), (2,), "(eta, eta_hat)")
    student.require(((pair > 0) & (pair < 1)).all(), "two numbers strictly between 0 and 1", pair)
    (eta, eta_hat), gap, loss = pair, abs(pair[0] - pair[1]), PARTIAL_LOSS[yours["name"]]
    student.require(abs(gap - yours["gap"]) <= 1e-6, f"|eta_hat - eta| = {yours['gap']}", gap)
    regret = eta * (loss(eta_hat) - loss(eta)) + (1 - eta) * (loss(1 - eta_hat) - loss(1 - eta))
    return yours["kappa"], regret / gap**2


@BREAK_IT(points=10)
def test_a_pair_at_your_gap_refutes_your_kappa(student):
    kappa, ratio = refutation(student)
    student.require(ratio < kappa, f"(L - H) / gap^2 < {kappa}", ratio)


@BREAK_IT(points=20)
def test_it_does_so_narrowly(student):
    kappa, ratio = refutation(student)
    wanted = f"{kappa - NARROWLY:g} <= (L - H) / gap^2 < {kappa}"
    student.require(kappa - NARROWLY <= ratio < kappa, wanted, ratio)
