"""Do the paper's two cures work on real data?

Source: Menon et al., Figure 2 and Table 3, by the protocol of :mod:`reference.protocol`.

Notation: a cell is one data set, loss and algorithm. Its score on a split is the mean over the
sampler's draws, and its deviation is that of those scores from split to split.

Read next: :mod:`reference.all_sets`, which ranks the algorithms over many more sets.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .evaluation import MEASURES
from .experiment import Record, Report, Run, levels
from .formats import markdown_table
from .paper_plots import LOOKS, NAMES, finish, panels, spoken
from .plots import styled
from .protocol import ALGORITHMS, DRAWS, REPORTED, SPLITS, Cells, cells, run_trial, trials

SETS = ("satimage", "chemo-a1a", "thyroid")


def measure(run: Run) -> list[Record]:
    """Run the protocol on the sets of Table 3."""
    return measure_on(SETS, run, quick_splits=2)


def measure_on(names: Sequence[str], run: Run, quick_splits: int) -> list[Record]:
    """Run the protocol on those of the sets that we have.

    >>> measure_on(["chemo-a1a"], Run(), quick_splits=1)  # it is not bundled
    []
    """
    splits, draws = run.splits or run.size(SPLITS, quick_splits), run.draws or run.size(DRAWS, 1)
    return run.map(run_trial, trials(run.datasets(names), splits, draws, run.seed))


def report(records: list[Record], run: Run) -> Report:
    """Give Table 3, every cell, and Figure 2 with AUC-ROC as a third row."""
    figure = draw_cells(records, REPORTED)
    return Report([*overview(records, run, SETS), *cell_tables(records)], {"": figure})


def overview(records: list[Record], run: Run, names: Sequence[str]) -> list[str]:
    """Return the finding, how it was measured, Table 3, and each algorithm's mean scores.

    >>> fit = {"dataset": "car", "loss": "hinge", "split": 0, "draw": 0, "constant": 0, "short": 0}
    >>> records = [fit | dict.fromkeys(REPORTED, 0.5) | {"method": name} for name in ALGORITHMS]
    >>> print(overview(records, Run(), ["car"])[1].splitlines()[-1])
    | car | 1728 | 6 | 0.0376 |
    """
    counts = [
        [data.name, str(len(data.y)), str(data.features), f"{data.y.mean():.4f}"]
        for data in run.datasets(names)
    ]
    means = [
        [MEASURES[name], *(f"{mean:.3f}" for mean in cells(records, name).means.mean(axis=(0, 1)))]
        for name in REPORTED
    ]
    constant, short = (sum(record[key] for record in records) for key in ("constant", "short"))
    return [
        f"{_finding(records, 'am')}. {effort(records)} Of {len(records)} final fits, {constant} "
        f"have w = 0 as their optimum, and {short} stopped short of the optimum.",
        markdown_table([["data set", "examples", "features", "p"], *counts]),
        *run.not_run(names),
        markdown_table([["mean over sets and losses", *(NAMES[m] for m in ALGORITHMS)], *means]),
    ]


def _finding(records: list[Record], name: str) -> str:
    """Set plain ERM's mean score against the other algorithms'."""
    erm, *others = cells(records, name).means.mean(axis=(0, 1))
    return (
        f"Plain ERM averages {MEASURES[name]} {erm:.3f}; "
        f"the other four average {min(others):.3f} to {max(others):.3f}"
    )


def effort(records: list[Record]) -> str:
    """Say how many repeats lie behind each number.

    >>> effort([{"split": 0, "draw": 0}, {"split": 1, "draw": 0}])
    'Splits: 2. Runs of each sampler per split: 1.'
    """
    splits, draws = (len(levels(records, key)) for key in ("split", "draw"))
    return f"Splits: {splits}. Runs of each sampler per split: {draws}."


def cell_tables(records: list[Record]) -> list[str]:
    """Return one table for each measure, of every cell's mean and deviation.

    >>> fit = {"dataset": "car", "loss": "hinge", "split": 0} | dict.fromkeys(REPORTED, 0.5)
    >>> print(cell_tables([fit | {"method": name} for name in ALGORITHMS])[0].splitlines()[-1])
    | car | hinge | 0.500 | 0.500 | 0.500 | 0.500 | 0.500 |
    """
    tables = []
    for name in REPORTED:
        table = cells(records, name)
        rows = [
            [data, spoken(loss), *map(_plus_minus, table.scores[i, j])]
            for i, data in enumerate(table.sets)
            for j, loss in enumerate(table.losses)
        ]
        header = [MEASURES[name], "loss", *(NAMES[method] for method in ALGORITHMS)]
        tables.append(markdown_table([header, *rows]))
    return tables


def _plus_minus(scores: Sequence[float]) -> str:
    return f"{np.mean(scores):.3f}" + (
        f" ± {np.std(scores, ddof=1):.3f}" if len(scores) > 1 else ""
    )


@styled()
def draw_cells(records: list[Record], names: Sequence[str]) -> Figure:
    """Draw a panel for each measure and data set, with the losses along it.

    >>> fit = {"dataset": "car", "loss": "hinge", "split": 0, "draw": 0, "constant": 0, "short": 0}
    >>> records = [fit | dict.fromkeys(REPORTED, 0.5) | {"method": name} for name in ALGORITHMS]
    >>> figure = draw_cells(records, ["am", "gm"])
    >>> [(ax.get_title(), ax.get_ylabel()) for ax in figure.axes]
    [('car', 'AM'), ('car', 'GM')]
    >>> import matplotlib.pyplot as plt
    >>> plt.close(figure)
    """
    tables = {name: cells(records, name) for name in names}
    sets = tables[names[0]].sets
    figure, axes = panels(len(names) * len(sets), min(len(sets), 4), height=2.1)
    cases = [(name, i) for name in names for i in range(len(sets))]
    for ax, (name, i) in zip(axes, cases, strict=True):
        _draw_set(ax, tables[name], i)
        ax.set(title=sets[i], ylabel=MEASURES[name])
    caption = f"Mean test score ± one standard deviation. {effort(records)}"
    return finish(figure, _finding(records, names[0]), caption)


def _draw_set(ax: Axes, table: Cells, i: int) -> None:
    places = np.arange(len(table.losses))
    for k, method in enumerate(ALGORITHMS):
        scores = table.scores[i, :, k]
        spread = scores.std(axis=1, ddof=1) if scores.shape[1] > 1 else None
        x = places + 0.15 * (k - 2)
        ax.errorbar(x, scores.mean(axis=1), spread, ls="", ms=4, lw=1, **LOOKS[method])
    short = {"exponential": "exp.", "squared_hinge": "sq.\nhinge"}
    ax.set_xticks(places, [short.get(loss, loss) for loss in table.losses], fontsize=8)
    ax.grid(axis="y")
