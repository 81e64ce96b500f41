"""Section 6.2's protocol, its rank analysis, and the comparison with the supplement."""

from itertools import product
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

from reference import ERM, PlugIn, all_sets, compare, load_dataset
from reference.cli import main
from reference.experiment import Run, column
from reference.formats import csv_table
from reference.learner import search_together
from reference.protocol import ALGORITHMS, REPORTED, Trial, cells, run_trial, trials
from reference.scaling import Scaling
from reference.supplement import PUBLISHED, pairs, read_records

SUPPLEMENT = Path(__file__).parents[2] / "shared/published/supplement_results.csv"


def test_the_protocol_scores_what_compare_scores():
    data = load_dataset("cm1")
    work = trials([data], splits=2, draws=1, seed=3, losses=["squared_hinge"])
    records = [record for trial in work for record in run_trial(trial)]
    board = compare(data, methods=ALGORITHMS, splits=2, random_state=3, loss="squared_hinge")
    for method, measure in product(ALGORITHMS, REPORTED):
        ours = column(records, measure, method=method)
        assert ours == pytest.approx(board.scores[method][measure])


@pytest.mark.parametrize("loss", ["logistic", "hinge"])
def test_a_shared_search_gives_each_learner_its_own_lambda(loss):
    data = load_dataset("cm1")
    X, y = Scaling.of(data.X[:, :4])(data.X[:, :4]), 2.0 * data.y - 1
    X[:, 0] += y
    alone = [learner(loss).fit(X, y).lam_ for learner in (ERM, PlugIn)]
    assert search_together([ERM(loss), PlugIn(loss)], X, y) == alone
    assert alone[0] != alone[1]


def test_each_draw_resamples_anew():
    data = load_dataset("pc1")
    runs = [run_trial(Trial(data, 0, "square", ("undersample",), draw)) for draw in (0, 1)]
    assert runs[0][0]["auc_roc"] != runs[1][0]["auc_roc"]


def made_up(scores, sets=("car", "german_numeric"), losses=("exponential", "hinge")):
    """Return records in which each algorithm has its score, give or take 0.01 by split."""
    return [
        {"dataset": data, "loss": loss, "method": method, "split": split, "draw": 0}
        | dict.fromkeys(REPORTED, score + 0.01 * (split - 1))
        | {"constant": (data, loss) == ("car", "hinge"), "short": False}
        for data, loss, split in product(sets, losses, range(3))
        for method, score in zip(ALGORITHMS, scores, strict=True)
    ]


def test_the_rank_report_follows_the_records():
    paragraphs, figures = all_sets.report(made_up([0.5, 0.9, 0.8, 0.7, 0.7]), Run())
    text = "\n".join(paragraphs)
    assert "Plain ERM averages AM 0.500; the other four average 0.700 to 0.900" in text
    assert "cannot be bundled: chemo-a1a, chemo-pde5, covtype-binary, kddcup08, kddcup98." in text
    assert "| AM | 5.00 | 1.00 | 2.00 | 3.50 | 3.50 |" in text
    assert "| AM | 0 / 4 | 4 / 0 | 0 / 4 | 0 / 4 |" in text
    assert "| car | hinge | 0.500 ± 0.010 | 0.900 ± 0.010 |" in text
    assert "plug-in ranks first (1.00) and ERM last" in figures["-ranks"].get_suptitle()
    plt.close("all")


def test_results_with_a_hole_are_refused():
    with pytest.raises(ValueError, match=r"results lack.*'smote'"):
        cells(made_up([0.5] * 5)[:-1], "am")


@pytest.fixture
def files(tmp_path):
    records = made_up([0.5, 0.9, 0.8, 0.7, 0.7])
    published = [
        PUBLISHED,
        ("AM", "german", "ERM", "exp", 0.52, 0.001),  # near enough
        ("AM", "german", "SMOTE", "exp", 0.74, 0.03),  # within two deviations
        ("AM", "car", "Balanced ERM", "hinge", 0.86, 0.01),  # far
        ("AM", "car", "Plugin", "hinge", 0.62, 0.01),  # far, but w = 0
        ("AM", "kddcup08", "ERM", "exp", 0.1, 0.01),  # not run
        ("AUC", "car", "ERM", "exp", 0.75, 0.01),
    ]
    tables = {"ours.csv": [records[0], *(one.values() for one in records)], "theirs.csv": published}
    for name, rows in tables.items():
        (tmp_path / name).write_text(csv_table(rows))
    return [str(tmp_path / name) for name in tables]


def test_the_supplement_command_averages_gaps_and_sets_constant_fits_apart(files, capsys):
    assert main(["supplement", *files]) == 0
    gaps, _, far, _, apart = (
        [line.split() for line in part.splitlines()[1:]]
        for part in capsys.readouterr().out.split("\n\n")
    )
    assert gaps[:2] == [["AM", "4", "0.1000", "0.0400"], ["AUC-ROC", "1", "0.2500", "0.2500"]]
    assert [row[:5] for row in far] == [["car", "hinge", "balanced", "0.800", "0.860"]]
    assert [row[:5] for row in apart] == [["car", "hinge", "plugin", "0.900", "0.620"]]


def test_a_later_run_replaces_only_the_cells_that_it_has(files, tmp_path, capsys):
    rerun = made_up([0.52, 0.9, 0.8, 0.7, 0.74], sets=["german_numeric"])
    (tmp_path / "later.csv").write_text(csv_table([rerun[0], *(one.values() for one in rerun)]))
    assert main(["supplement", files[0], str(tmp_path / "later.csv"), files[1]]) == 0
    assert capsys.readouterr().out.splitlines()[1].split() == ["AM", "4", "0.0850", "0.0200"]


def test_files_in_the_wrong_order_are_explained(files, capsys):
    assert main(["supplement", *reversed(files)]) == 2
    assert "the published table last" in capsys.readouterr().err


@pytest.mark.skipif(not SUPPLEMENT.exists(), reason="the supplement's table is not distributed")
def test_the_square_loss_on_satimage_lands_near_the_published_am():
    work = trials([load_dataset("satimage")], splits=4, draws=1, losses=["square"])
    records = [record for trial in work for record in run_trial(trial)]
    matched = pairs(records, read_records(SUPPLEMENT, PUBLISHED), "am")
    assert len(matched) == 5 and not any(pair.far for pair in matched)
    assert np.mean([pair.gap for pair in matched]) < 0.015
