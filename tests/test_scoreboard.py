"""The table, the finding and the figure say what the scores say, and users' text stays text."""

import csv
import io
import json
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest

from reference.evaluation import MEASURES
from reference.plots import as_png, plot_comparison
from reference.scoreboard import Scoreboard

DATA = {"name": "toy", "rows": 100, "features": 2, "positives": 10, "positive": "1"}


def board_of(pairs, linear=(), spread=(-0.01, 0.01)):
    """Each method has an (accuracy, AM); its other measures copy the AM."""
    scores = {
        method: {m: np.add(accuracy if m == "accuracy" else am, spread) for m in MEASURES}
        for method, (accuracy, am) in pairs.items()
    }
    return Scoreboard(scores, DATA, 20, {}, [], list(linear), "logistic")


@pytest.mark.parametrize(
    ("pairs", "finding"),
    [
        ({"a": (0.9, 0.6), "b": (0.8, 0.7)}, "a has the best accuracy and the worst AM"),
        (
            {"a": (0.9, 0.6), "b": (0.8, 0.7), "tree": (0.95, 0.8)},
            "Of the linear methods, a has the best accuracy and the worst AM",
        ),
        ({"a": (0.9, 0.8), "b": (0.8, 0.7)}, "a has the best AM, 0.800"),
        ({"a": (0.9, 0.7), "b": (0.8, 0.7001)}, "a and b share the best AM, 0.700"),
        ({"a": (0.9, 0.6)}, "a has an AM of 0.600"),
    ],
)
def test_the_finding_follows_the_scores(pairs, finding):
    board = board_of(pairs, linear=[method for method in pairs if method != "tree"])
    assert board.finding == finding
    assert finding in str(board)


def test_text_csv_and_json_agree():
    board = board_of({"a": (0.9, 0.6), "b": (0.8, 0.7)})
    from_csv = next(csv.DictReader(io.StringIO(board.to_csv())))
    for record in (from_csv, json.loads(board.to_json())["results"][0]):
        values = [float(record[key]) for key in ("accuracy", "am", "am_sd")]
        assert values == pytest.approx([0.9, 0.6, 0.01 * 2**0.5])
    text = str(board)
    assert "a       0.900 (0.014)  0.600 (0.014)" in text
    assert all(label in text for label in MEASURES.values())
    assert text.isascii()
    assert max(map(len, text.splitlines())) < 80


def test_differences_are_paired():
    """Both methods vary from split to split, but their difference does not."""
    board = board_of({"a": (0.9, 0.6), "b": (0.8, 0.7)})
    assert board.difference("b", "a") == pytest.approx((0.1, 0.1, 0.1))
    assert board.difference("b", "a", "accuracy").mean == pytest.approx(-0.1)
    assert "+0.100 to +0.100" in str(board)


def test_one_split_has_no_spread():
    report = json.loads(board_of({"a": (0.9, 0.6), "b": (0.8, 0.7)}, spread=[0]).to_json())
    assert (report["results"][0]["am_sd"], report["differences"]) == (None, [])


def test_a_methods_title_stays_text_everywhere():
    title = "=A1<b>$\\bad{$\x1b"
    board = board_of({title: (0.9, 0.6), "b": (0.8, 0.7)})
    assert board.to_csv().splitlines()[1].startswith("'=A1")
    assert "\x1b" not in str(board)
    page = ElementTree.fromstring(f"<div>{board._repr_html_()}</div>")
    assert "".join(page.find(".//td").itertext()) == title.replace("\x1b", "\\x1b")
    assert page.find(".//b") is None
    assert as_png(plot_comparison(board)).startswith(b"\x89PNG")  # as maths, it would not parse


def test_the_figure_draws_the_means_under_the_finding_and_leaves_the_settings_alone():
    board, before = board_of({"a": (0.9, 0.6), "b": (0.8, 0.7)}), dict(mpl.rcParams)
    figure = plot_comparison(board)
    assert figure.texts[0].get_text() == board.finding
    means = [line.get_xdata()[0] for ax in figure.axes for line in ax.lines[1::2]]
    assert means == pytest.approx([0.9, 0.8, 0.6, 0.7])
    assert {key for key in before if before[key] != mpl.rcParams[key]} <= {"backend"}
    mpl.pyplot.close(figure)
