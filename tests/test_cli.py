"""The command line prints what it promises, where it promises, and destroys nothing."""

import csv
import io
import json
from pathlib import Path

import pytest

from reference.cli import main
from reference.datasets import catalogue

QUICK = ["--methods", "erm,balanced", "--splits", "2", "--jobs", "1"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_compare_defaults_to_thyroid_and_keeps_earlier_files(capsys):
    mine = Path("results/compare-thyroid.csv")
    mine.parent.mkdir()
    mine.write_text("my notes")
    assert main(["compare", *QUICK]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("thyroid: 7200 rows, 21 features, 166 positives")
    assert "erm has the best accuracy and the worst AM" in out
    assert "docs/guide.md" in out
    assert "fits: 4 of 4" in err
    assert mine.read_text() == "my notes"
    assert Path("results/compare-thyroid-2.png").read_bytes().startswith(b"\x89PNG")
    assert Path("results/compare-thyroid-2.csv").read_text().startswith("method,accuracy,")


def test_json_is_alone_on_standard_output_and_counts_features_before_coding(capsys):
    assert main(["compare", "breast_cancer", "--json", "--loss", "square", *QUICK]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [report["data"][key] for key in ("rows", "features", "positives")] == [286, 9, 85]
    assert [record["method"] for record in report["results"]] == ["erm", "balanced"]
    assert report["loss"] == "square"


def test_results_are_printed_even_if_they_cannot_be_saved(capsys):
    Path("results").write_text("a file, not a folder")
    assert main(["compare", "cm1", "--csv", *QUICK]) == 2
    out, err = capsys.readouterr()
    assert [row["method"] for row in csv.DictReader(io.StringIO(out))] == ["erm", "balanced"]
    assert "--out" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["thyriod"], "thyroid"),
        (["--methods", "svm!"], "'balanced'"),
        (["absent.csv"], "absent.csv: this cannot be opened"),
        (["."], "cannot be opened"),
        (["pc1", "--target", "1"], "--target is for a file"),
        (["--splits", "0"], "splits must be"),
        (["--seed", "-1"], "whole number"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(capsys, arguments, message):
    assert main(["compare", *arguments]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert not list(Path().iterdir())


def test_datasets_lists_every_set(capsys):
    assert main(["datasets"]) == 0
    rows = {line.split()[0]: line.split() for line in capsys.readouterr().out.splitlines() if line}
    assert set(catalogue()) <= set(rows)
    assert rows["thyroid"][1:5] == ["7200", "21", "166", "2.31%"]


def own_file(name, rare="ill"):
    rows = [f"{i};{rare if i % 5 == 0 else 'well'};{i * i % 17},5;{i % 3}" for i in range(60)]
    Path(name).write_text("\n".join(["Survey", "id;Outcome;dose;ward", *rows]), encoding="utf-8")
    return name


def test_a_file_is_described_once_before_its_results(capsys):
    assert main(["compare", own_file("mine.csv"), "--target", "outcome", *QUICK]) == 0
    out = capsys.readouterr().out
    assert out.startswith("Read mine.csv (semicolon-separated, header on line 2): 60 rows")
    assert out.count("Left out id") == 1
    assert "mine: 60 rows, 2 features, 12 positives" in out


def test_the_reading_options_arrive_and_json_stays_alone(capsys):
    options = "--target 2 --positive WELL --drop dose --keep id --categories ward --missing 59 "
    options += "--header --skip 1 --delimiter ; --decimal , --encoding cp1252 --json"
    assert main(["compare", own_file("mine.csv"), *options.split(), *QUICK]) == 0
    data = json.loads(capsys.readouterr().out)["data"]
    assert [data[key] for key in ("rows", "features", "positives")] == [60, 2, 48]
    assert data["notes"][-2:] == ["One-hot coded: ward (3 levels).", "Missing cells: 1."]


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_any_name_or_label_survives_a_narrow_terminal(monkeypatch, encoding):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    monkeypatch.setattr("sys.stdout", terminal)
    assert main(["compare", own_file("病$_$.csv", "病\x1b[2J"), "--target", "2", *QUICK]) == 0
    assert rb"Positive: \u75c5\x1b[2J" in terminal.buffer.getvalue()
    assert Path("results/compare-病$_$.png").exists()
