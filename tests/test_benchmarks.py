"""The harness credits the right peer and reports honestly. A stand-in replaces the clock."""

import pytest

from benchmarks import harness
from benchmarks.harness import Family, Row, higher, lower, same


@pytest.fixture(autouse=True)
def calls_state_their_own_time(monkeypatch):
    monkeypatch.setattr(harness, "best_time", lambda call, budget: call())


def row(error, **peers):
    calls = {name: lambda outcome=outcome: outcome for name, outcome in peers.items()}
    return Row("fit", "toy", lambda: (1.0, error), calls, lower("error", float, tolerance=0.1))


def test_the_fastest_peer_that_is_as_accurate_counts():
    result = harness.measure(row(0, sloppy=(0.5, 1), fair=(3, 0.05), slow=(9, 0)), budget=0)
    assert (result.peer, result.ratio, result.verdict.ours_holds) == ("fair", 3, True)
    assert harness.measure(row(0, slow=(9, 1), sloppy=(0.5, 1)), budget=0).peer == "sloppy"


@pytest.mark.parametrize(
    ("check", "ours", "theirs", "holds"),
    [
        (same(0.1), [1, 2], [1, 2.05], (True, True)),
        (same(0.1), [1, 2], [1, 2.2], (False, False)),
        (same(0.1), [1, 1], [1], (False, False)),
        (same(0.1), float("nan"), 1, (False, False)),
        (lower("error", float), 2, 1, (False, True)),
        (higher("AM", float), 2, 1, (True, False)),
    ],
)
def test_checks_say_which_side_is_accurate_enough(check, ours, theirs, holds):
    assert check(ours, theirs)[:2] == holds


def test_the_command_reports_means_and_fails_on_a_wrong_answer(monkeypatch, tmp_path, capsys):
    for peer in ("threadpoolctl", "imblearn"):
        pytest.importorskip(peer)
    from benchmarks import __main__ as command

    assert list(command.discover(["measures", "harness"])) == ["measures"]
    family = Family(lambda: [row(0, peer=(8, 0)), row(1, peer=(0.5, 0))], target=3)
    monkeypatch.setattr(command, "discover", lambda names: {"toys": family})
    assert command.main(["--markdown", str(tmp_path / "table.md")]) == 1
    text = (tmp_path / "table.md").read_text(encoding="utf-8")
    assert text == capsys.readouterr().out and text.count("FAILED") == 1
    assert "toys: 2.00x**, target 3x (missed); geometric mean of 2 rows, 1 under 1x" in text
