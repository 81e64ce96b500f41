"""The reproduce command saves as it goes, labels a reduced run, and ignores the worker count."""

import csv
import json
import sys
from pathlib import Path
from types import ModuleType

import matplotlib.pyplot as plt
import numpy as np
import pytest

from reference import plots
from reference.cli import main
from reference.convergence import Case, on_gaussians
from reference.experiment import Report, Run, average_ranks
from reference.reproduce import EXPERIMENTS, REDUCED, Experiment


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def add_experiment(monkeypatch):
    """Register an experiment whose tasks are JSON texts; a worker fails on any other text."""

    def report(records, run):
        figure = plt.figure()
        figure.suptitle("The finding")
        return Report([f"The sum is {sum(record['x'] for record in records)}."], {"": figure})

    def add(name, measure):
        module = ModuleType(f"reference.{name}")
        module.measure, module.report = measure, report
        monkeypatch.setitem(sys.modules, module.__name__, module)
        monkeypatch.setitem(EXPERIMENTS, name, Experiment(name, name.title()))

    return add


def test_an_interrupted_run_keeps_what_has_finished(add_experiment, capsys):
    def interrupted(run):
        raise KeyboardInterrupt

    add_experiment("first", lambda run: [{"x": 2}, {"x": 3, "note": "=1"}])
    add_experiment("second", interrupted)
    assert main(["reproduce", "first", "second"]) == 130
    assert Path("results/first.csv").read_text() == "x,note\n2,\n3,'=1\n"
    assert Path("results/first.png").read_bytes().startswith(b"\x89PNG")
    page = Path("results/report.md").read_text(encoding="utf-8")
    assert "## First\n\nThe sum is 5.\n\n![first](first.png)" in page
    assert "Second" not in page and "Reduced" not in page
    assert "The sum is 5." in capsys.readouterr().out


def test_a_quick_run_is_labelled_everywhere_and_overwrites_nothing(add_experiment, monkeypatch):
    titles, as_png = [], plots.as_png
    monkeypatch.setattr(plots, "as_png", lambda f: titles.append(f.get_suptitle()) or as_png(f))
    add_experiment("toy", lambda run: [{"x": run.size(full=100, quick=1)}])
    Path("mine").mkdir()
    Path("mine/toy-quick.csv").write_text("my notes")
    assert main(["reproduce", "toy", "--quick", "--out", "mine"]) == 0
    assert titles == [f"[{REDUCED}]\nThe finding"]
    assert Path("mine/toy-quick.csv").read_text() == "my notes"
    assert Path("mine/toy-quick-2.csv").read_text() == "x\n1\n"
    page = Path("mine/report-quick.md").read_text(encoding="utf-8")
    assert REDUCED in page and "(toy-quick-2.png)" in page


def test_resume_runs_only_the_unfinished_tasks(add_experiment, capsys):
    tasks = ['[{"x": 1}]', "not JSON"]
    add_experiment("toy", lambda run: run.map(json.loads, tasks))
    assert main(["reproduce", "toy", "--jobs", "1"]) == 2
    journal = Path("results/toy.unfinished.jsonl")
    journal.write_text(journal.read_text() + '\n["cut sho')
    tasks[1] = '[{"x": 10}]'
    capsys.readouterr()
    assert main(["reproduce", "toy", "--jobs", "1", "--resume"]) == 0
    out, err = capsys.readouterr()
    assert "The sum is 11." in out and "toy: 1 of 1" in err
    assert not journal.exists()


def test_without_resume_an_old_journal_is_not_believed():
    journal = Path("journal")
    journal.write_text(json.dumps([repr('[{"x": 1}]'), [{"x": -1}]]))
    assert Run(journal=journal, resume=True).map(json.loads, ['[{"x": 1}]']) == [{"x": -1}]
    assert Run(journal=journal).map(json.loads, ['[{"x": 1}]']) == [{"x": 1}]


def test_every_digit_is_the_same_for_any_number_of_workers():
    cases = [Case(0.1, n, draw) for n in (10_000, 100) for draw in (0, 1)]
    one, two = (Run(jobs=jobs).map(on_gaussians, cases) for jobs in (1, 2))
    assert one == two
    assert len({record["regret"] for record in one}) == 4 * 6


def test_a_users_copy_is_read_as_told_and_run(capsys):
    x = np.random.default_rng(0).normal(size=60)
    kinds = np.where(np.arange(60) < 15, "active", np.where(np.arange(60) < 20, "odd", "inert"))
    lines = [
        f"{kind},{value + 9 * (kind == 'active')}" for kind, value in zip(kinds, x, strict=True)
    ]
    Path("a=1.csv").write_text("\n".join(["kind,size", *lines]))
    own = "--data chemo-a1a=a=1.csv --target chemo-a1a=kind --positive chemo-a1a=active"
    assert main(f"reproduce figure-2 --sets chemo-a1a --splits 1 --draws 1 {own}".split()) == 0
    with Path("results/figure-2.csv").open() as file:
        records = list(csv.DictReader(file))
    assert len(records) == 25
    assert {(one["dataset"], one["auc_roc"]) for one in records} == {("chemo-a1a", "1.0")}
    assert "| chemo-a1a | 60 | 1 | 0.2500 |" in Path("results/report.md").read_text("utf-8")
    assert "Not run" not in capsys.readouterr().out


def test_a_users_copy_takes_every_option_that_the_reader_may_advise(monkeypatch):
    text = "by hand\nid:âge:ward:a:b:ill\n1:1,5:7:0:0:no\n2:x:8:0:0:no\n3:2,5:7:0:0:yes\n"
    Path("p.csv").write_text(text, encoding="cp1252")
    options = "data=p.csv target=ill positive=no drop=a drop=b keep=id categories=ward missing=x"
    options += " skip=1 delimiter=: decimal=, encoding=cp1252"
    words = [word.replace("=", "=pima=") for word in options.split()]
    runs = []
    monkeypatch.setattr("reference.reproduce.reproduce", lambda _, run, __: runs.append(run))
    assert main(["reproduce", "--header", "pima", *(f"--{word}" for word in words)]) == 0
    data = runs[0].own["pima"]
    np.testing.assert_array_equal(data.X, [[1, 1.5, 1, 0], [2, np.nan, 0, 1], [3, 2.5, 1, 0]])
    assert data.y.tolist() == [1, 1, 0]

    Path("p.csv").write_text("a,b\nc,d\nc,b\nc,b\n")
    assert main(["reproduce", "--data", "pima=p.csv", "--no-header", "pima"]) == 0
    assert runs[1].own["pima"].y.tolist() == [0, 1, 0, 0]


def test_sets_limits_the_data_and_may_not_leave_none():
    run = Run(sets=["car", "pc1"])
    assert [data.name for data in run.datasets(["thyroid", "car", "pima"])] == ["car"]
    with pytest.raises(ValueError, match="no data; it has thyroid"):
        run.datasets(["thyroid", "pima"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("figure-9", "'figure-1'"),
        ("--splits 0", "--splits must be"),
        ("--draws -1", "--draws must be"),
        ("--jobs 0", "--jobs must be"),
        ("--seed -1", "--seed must be"),
        ("--sets car,pima", "unless --data gives it"),
        ("--data mine.csv", "'pima'"),
        ("--data pima", "--data pima=..."),
        ("--data pima=absent.csv", "absent.csv"),
        ("--target pima=3", "--data pima=FILE"),
        ("--no-header pima", "--data pima=FILE"),
        ("--keep id", "--keep SET=..."),
    ],
)
def test_a_mistake_is_one_line_before_anything_is_written(capsys, arguments, message):
    assert main(["reproduce", *arguments.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert not list(Path().iterdir())


def test_average_ranks_agree_with_scipy():
    stats = pytest.importorskip("scipy.stats")
    scores = np.random.default_rng(0).integers(4, size=(30, 5)) / 10
    assert average_ranks(scores) == pytest.approx(stats.rankdata(-scores, axis=1).mean(axis=0))
