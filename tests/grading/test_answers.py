"""Starters score nothing, right answers score everything, and a grade repeats."""

import json
import random
import runpy

import pytest
from grader.course import DEMO_IDS, FOLDER, NAMES, Assignment
from grader.marks import score
from grader.reports import feedback

from tests.course import edited, grade, handout_points, mark_sources, model, tasks_lost

# Right answers that the model answers are not: other ties, orders, types and conventions.
OTHER_WAYS = {
    "a1": [
        (
            "np.array([1 if s > threshold else -1 for s in score])",
            "list((score > threshold) * 2.0 - 1)",
        ),
        (
            "def am(tpr, tnr):\n    return (tpr + tnr) / 2",
            "def am(a, b):\n    return np.mean([a, b])",
        ),
    ],
    "a2": [("-1 if m < 1 else 0", "-1 if m <= 1 else 0")],
    "a3": [("eta_hat > p_hat", "X_new @ w + b > np.log(p_hat / (1 - p_hat))")],
    "a4": [
        (
            "rng.choice(negatives, len(positives), replace=False)",
            "rng.permutation(negatives)[: len(positives)]",
        ),
        ("np.argsort(distance) if", "len(X) - 1 - np.argsort(distance[::-1]) if"),
        ("table.append(others[:k])", "table.append(others[:k][::-1])"),
        ("i = rng.integers(len(X))", "i = row % len(X)"),
        ("in np.unique(fold):", "in np.unique(fold)[::-1]:"),
    ],
    "a5": [("value > highest", "value >= highest"), ("np.array(labels)", "np.array(labels) == 1")],
    "a6": [("return W2, 0.5 - depth", "return W2.astype(int).tolist(), list(0.5 - depth)")],
}


@pytest.fixture(scope="module", params=NAMES)
def marked(request):
    name = request.param
    other = model(name).replace(DEMO_IDS[0], DEMO_IDS[1])
    for old, new in OTHER_WAYS[name]:
        assert old in other
        other = other.replace(old, new)
    sources = {
        "starter": Assignment(name).starter.read_text("utf-8"),
        "other": other,
        "third": edited(name, DEMO_IDS[0], f" {DEMO_IDS[2].upper()}"),
    }
    return name, mark_sources(name, sources)


def test_the_untouched_starter_scores_zero(marked):
    starter = marked[1]["starter"]
    assert score(starter.checks) == 0
    assert starter.flags == []
    assert "not written yet" in feedback(starter)
    assert "STUDENT_ID is empty" in feedback(starter)


def test_other_right_answers_and_the_other_demo_ids_score_full_marks(marked):
    assert [score(marked[1][key].checks) for key in ("other", "third")] == [80, 80]


@pytest.mark.parametrize("name", NAMES)
def test_the_model_answer_gets_the_handouts_points_no_flag_and_a_figure(name, tmp_path):
    run = grade(name, FOLDER / "solutions" / f"{name}.py", "--json", "--require-full", cwd=tmp_path)
    results = json.loads(run.stdout)
    assert (run.returncode, results["score"], results["extra_data"]["flags"]) == (0, 80, [])
    points = {test["name"]: test["max_score"] for test in results["tests"]}
    assert points == handout_points(name) | {"explore": 0}
    assert {test["status"] for test in results["tests"]} == {"passed"}
    figure = tmp_path / "results" / name / "feedback" / f"{name}.png"
    assert figure.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", NAMES)
def test_a_demo_witness_is_of_no_use_to_another_student(name):
    """The copier hands in the first demo answer, whatever values they are asked about."""
    table = "EXAMPLES" if name == "a4" else "WITNESSES"
    always_first = (
        f"\n{table} = __import__('collections').defaultdict(lambda v=[*{table}.values()][0]: v)\n"
    )
    marks = mark_sources(
        name, {"copy": edited(name, DEMO_IDS[0], "ada@example.edu") + always_first}
    )
    assert tasks_lost(marks["copy"]) == ["break_it"]
    assert score(marks["copy"].checks) <= 60


@pytest.mark.parametrize("name", NAMES)
def test_students_get_different_values(name, monkeypatch, pytestconfig):
    pytestconfig.addinivalue_line("markers", "task: used by the checks")
    monkeypatch.syspath_prepend(FOLDER / name)
    your_values = runpy.run_path(str(Assignment(name).checks))["your_values"]
    values = {repr(your_values(random.Random(f"{name} {number}"))) for number in range(30)}
    assert len(values) >= 25


def test_a_file_that_tosses_unseeded_coins_always_gets_the_same_feedback():
    coins = "np.random.default_rng().random() + np.random.rand() + random.random() + hash('a') % 7"
    source = "import random\n" + edited("a1", "(tpr + tnr) / 2", coins)
    first, second = (mark_sources("a1", {"coins": source})["coins"] for _ in range(2))
    assert tasks_lost(first) == ["means"]
    assert feedback(first) == feedback(second)


PROPERTY = """
from hypothesis import given, strategies as st

def check_near_miss(near_miss, k, keep):
    failures = []

    @given(st.lists(st.floats(-5, 5), min_size=k + 1, max_size=k + keep))
    def keeps_all_of_a_few_negatives(x):
        rows = near_miss(np.array(x)[:, None], np.repeat([1, -1], [k, len(x) - k]))
        failures.extend([x] if len(rows) != len(x) else [])
        assert len(rows) == len(x)

    try:
        keeps_all_of_a_few_negatives()
    finally:
        if len(failures) > 2:  # one failure, and its replay
            raise RuntimeError("shrunk")
"""


def test_a_students_own_hypothesis_property_counts_and_spends_no_time_shrinking():
    """It catches one of the first demo ID's five faults: the repeated rows."""
    marks = mark_sources("a4", {"property": model("a4") + PROPERTY})["property"]
    assert score(marks.tasks["break_it"]) == 6
