"""A common mistake costs points on its own task only, and the feedback names its cause.

Each mistake is one edit to a model answer: (task, right code, wrong code, words of the feedback).
"""

from functools import cache

import pytest
from grader.reports import feedback

from tests.course import edited, mark_sources, tasks_lost

MISTAKES = {
    "a1": [
        ("rates", "on_negatives.count(-1)", "on_negatives.count(1)", "false positive rate"),
        ("means", "return (tpr + tnr) / 2", "(tpr + tnr) / 2", "return statement is missing"),
        ("means", "return (tpr + tnr) / 2", "return np.mean([])", "the mean of no rows"),
        ("means", "(tpr * tnr) ** 0.5", "tpr * tnr", "square root is missing"),
        ("classify", "s > threshold", "s >= threshold", "sign(0) = +1"),
        (
            "classify",
            "np.array([1 if s > threshold else -1 for s in score])",
            "np.sign(score - threshold)",
            "np.sign",
        ),
        ("prior", "return 1 / n", "return 0", "one class are missing"),
        ("prior", "return positives / n", "return y.mean()", "you average the labels"),
        ("auc", "0.5 if high == low", "0 if high == low", "a tie counts as 0"),
    ],
    "a2": [
        (
            "losses",
            "max(0, -m) + math.log1p(math.exp(-abs(m)))",
            "np.log(1 + np.exp(-m))",
            "overflows",
        ),
        ("losses", "max(0, 1 - m) ** 2", "max(0, (1 - m) ** 2)", "square before"),
        ("derivatives", "label * slope(", "slope(", "factor y is missing"),
        ("derivatives", "-2 * (1 - m)", "-(1 - m)", "factor 2 is missing"),
        (
            "risk",
            "(1 - c) * eta * if_positive + c *",
            "c * eta * if_positive + (1 - c) *",
            "c and 1 - c are swapped",
        ),
        ("links", "np.exp(-2 * f)", "np.exp(-f)", "the logistic loss's link"),
        ("links", "np.clip((1 + f) / 2, 0, 1)", "(1 + f) / 2", "not clipped"),
        ("new_link", "    a, b = eta", "    q += 1\n    a, b = eta", "off by one"),
        ("new_link", "    a, b = eta", "    q = q / (q - 1)\n    a, b = eta", "need that root"),
    ],
    "a3": [
        ("objective", "lam * (w @ w)", "lam * (w @ w + b * b)", "intercept b is penalised"),
        ("gradient", "2 * lam * w", "lam * w", "factor 2 is missing"),
        ("gradient", "+ b))) / len(y)", "+ b)))", "1/n is missing"),
        ("plug_in", "eta_hat > p_hat", "eta_hat > 0.5", "at 1/2, not at p_hat"),
        ("plug_in", "eta_hat > p_hat", "eta_hat >= p_hat", "sign(0) = +1"),
        ("plug_in", "p_hat = np.mean(y == 1)", "p_hat = y.mean()", "p_hat is y.mean()"),
        ("plug_in", "y, np.ones(len(y)))\n    p", "y > 0, np.ones(len(y)))\n    p", "not 0 and 1"),
        ("balanced", "X_new @ w + b > 0", "X_new * w + b > 0", "the shape is (1, 1)"),
        ("balanced", "1 / (2 * share), 1 / (2 *", "1 / 2 * share, 1 / 2 * (", "bracket is missing"),
        ("balanced", "share = np.mean(y == 1)", "share = np.mean(y == -1)", "are swapped"),
        (
            "regret",
            "c * (1 - chance), (1 - c) * chance",
            "(1 - c) * (1 - chance), c * chance",
            "c and 1 - c are swapped",
        ),
    ],
    "a4": [
        ("undersample", ", replace=False", "", "with replacement"),
        ("undersample", "rng.choice(negatives", "np.random.choice(negatives", "in place of rng"),
        (
            "neighbours",
            "[j for j in np.argsort(distance) if j != i]",
            "np.argsort(distance)[1:]",
            "its own neighbour",
        ),
        ("smote", "rng.random()", "rng.random(X.shape[1])", "each column has its own u"),
        (
            "smote",
            "np.zeros((count, X.shape[1]))",
            "np.zeros((count, X.shape[1]), X.dtype)",
            "stored as integers",
        ),
        (
            "validation",
            "resample(X[~test], y[~test])",
            "(part[np.append(~test, y == y)] for part in resample(X, y))",
            "resample before the split",
        ),
        (
            "validation",
            "    scores = []\n",
            "    scores = []\n    X, y = resample(X, y)\n"
            "    fold, resample = np.resize(fold, len(y)), lambda *same: same\n",
            "resample before the split",
        ),
        ("break_it", "assert sorted(near_miss(", "assert list(near_miss(", "That sampler is right"),
    ],
    "a5": [
        ("hellinger", "math.sqrt(total)", "total", "square root is missing"),
        ("gini", "(pos + neg) / n *", "0.5 *", "not weighted by their sizes"),
        ("split", "(values[:-1] + values[1:]) / 2", "values[1:]", "not a midpoint"),
        ("split", "None, -math.inf", "None, 0", "starts too high"),
        ("grow", "len(y) < cutoff", "len(y) <= cutoff", "<= cutoff"),
        ("grow", "pure or ", "", "of one class"),
        ("predict", '] < node["threshold"]', '] <= node["threshold"]', "x <= threshold goes left"),
        ("predict", "> vote", "> 0.5", "vote at 1/2"),
    ],
    "a6": [
        ("first_layer", '-split["threshold"]', 'split["threshold"]', "minus the threshold"),
        ("second_layer", "0.5 - depth", "-depth", "1/2 is missing"),
        ("second_layer", '("left", -1), ("right", 1)', '("left", 1), ("right", -1)', "are swapped"),
        ("second_layer", "any(leaf is other for other in below)", "leaf in below", "use `is`"),
        ("output_layer", "values / 2, values.sum() / 2", "values, 0", "unlit leaf as 0"),
        (
            "forward",
            '(X @ net["W1"].T + net["b1"]))',
            'X @ net["W1"].T + net["b1"])',
            "does not multiply the bias",
        ),
        ("backward", "* beta1 * (1", "* (1", "factor beta1 is missing"),
        ("backward", "2 * (t - y)", "(t - y)", "factor 2 from the square"),
    ],
}


@cache
def marked(name):
    sources = {str(i): edited(name, old, new) for i, (_, old, new, _) in enumerate(MISTAKES[name])}
    return list(mark_sources(name, sources).values())


@pytest.mark.parametrize(
    ("name", "number"), [(name, i) for name in MISTAKES for i in range(len(MISTAKES[name]))]
)
def test_a_mistake_costs_its_own_task_and_is_named(name, number):
    task, _, _, cause = MISTAKES[name][number]
    marks = marked(name)[number]
    assert tasks_lost(marks) == [task]
    for words in [cause, "Call:", "Reread:"]:
        assert words in feedback(marks)


def test_the_input_is_shrunk_and_the_rest_of_the_task_keeps_its_points():
    text = feedback(marked("a1")[-1])
    assert "auc: 7 of 14" in text
    assert "auc_roc(y=[1, -1], score=[0.0, 0.0])\n      Expected: 0.5\n      Got:      0.0" in text
