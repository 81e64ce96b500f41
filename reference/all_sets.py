"""Which algorithm wins over all of the paper's data sets?

Source: Menon et al., Section 6.2: the rank analysis, and its remarks on the square loss, GM
and AUC-ROC. Twelve of its seventeen sets are bundled.

Notation: on one set with one loss, the algorithm with the best mean score has rank 1.

Read next: :mod:`reference.supplement`, which compares these results with the published ones.
"""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from . import real_data
from .evaluation import MEASURES
from .experiment import Record, Report, Run, average_ranks
from .formats import markdown_table
from .inputs import Floats
from .intervals import corrected_interval
from .paper_plots import LOOKS, NAMES, finish, panels, spoken
from .plots import styled
from .protocol import ALGORITHMS, REPORTED, Cells, cells

SETS = (
    *("abalone", "car", "chemo-a1a", "chemo-pde5", "covtype-binary", "german_numeric"),
    *("kddcup08", "kddcup98", "letter", "optdigits", "pendigits", "satimage", "segment"),
    *("shuttle", "spambase", "splice", "thyroid"),
)


def measure(run: Run) -> list[Record]:
    """Run the protocol on every set that we have."""
    return real_data.measure_on(SETS, run, quick_splits=1)


def report(records: list[Record], run: Run) -> Report:
    """Give the ranks, the differences between losses and in AUC-ROC, and then every cell."""
    tables = {name: cells(records, name) for name in REPORTED}
    header = [NAMES[method] for method in ALGORITHMS]
    ranks = [
        [MEASURES[name], *(f"{rank:.2f}" for rank in _ranks_by_loss(table).mean(axis=0))]
        for name, table in tables.items()
    ]
    by_loss = [
        [spoken(loss), *(f"{mean:.3f}" for mean in means)]
        for loss, means in zip(tables["am"].losses, tables["am"].means.mean(axis=0), strict=True)
    ]
    paragraphs = [
        *real_data.overview(records, run, SETS),
        markdown_table([["average rank", *header], *ranks]),
        markdown_table([["mean AM by loss", *header], *by_loss]),
        *_told_apart(tables),
        *real_data.cell_tables(records),
    ]
    figures = {f"-{name}": real_data.draw_cells(records, [name]) for name in REPORTED}
    return Report(paragraphs, {"-ranks": _draw_ranks(tables, real_data.effort(records))} | figures)


def _ranks_by_loss(table: Cells) -> Floats:
    """Return each algorithm's rank, averaged over the sets: one row for each loss."""
    return np.array([average_ranks(table.means[:, j]) for j in range(len(table.losses))])


def significant(differences: Floats) -> tuple[int, int]:
    """Count the rows of paired differences whose 95% interval lies above 0, and below it.

    >>> significant(np.array([[0.1, 0.11, 0.12], [0.1, -0.1, 0.0], [0.0, 0.0, 0.0]]))
    (1, 0)
    """
    intervals = [corrected_interval(d, n_train=80, n_test=20) for d in differences]
    return sum(one.low > 0 for one in intervals), sum(one.high < 0 for one in intervals)


def _told_apart(tables: dict[str, Cells]) -> list[str]:
    """Say how often each algorithm differs from balanced ERM by more than the splits explain."""
    sets, losses, _, splits = tables["am"].scores.shape
    if splits < 2:
        return []
    others = [method for method in ALGORITHMS if method != "balanced"]
    rows = [["better / worse than balanced ERM", *(NAMES[method] for method in others)]]
    for name, table in tables.items():
        scores = dict(zip(ALGORITHMS, np.moveaxis(table.scores, 2, 0), strict=True))
        gains = [(scores[method] - scores["balanced"]).reshape(-1, splits) for method in others]
        rows.append([MEASURES[name], *("{} / {}".format(*significant(gain)) for gain in gains)])
    lead = f"Of {sets * losses} pairs of a set and a loss, these differ at the 95% level:"
    return [f"{lead}\n\n{markdown_table(rows)}"]


@styled()
def _draw_ranks(tables: dict[str, Cells], effort: str) -> Figure:
    figure, axes = panels(len(tables), len(tables), sharex=True, sharey=True)
    for ax, (name, table) in zip(axes, tables.items(), strict=True):
        by_loss = _ranks_by_loss(table)
        ranks, places = np.vstack([by_loss, by_loss.mean(axis=0)]), np.arange(len(by_loss) + 1)
        for k, method in enumerate(ALGORITHMS):
            ax.plot(ranks[:, k], places + 0.07 * (k - 2), ls="", **LOOKS[method])
        ax.set_yticks(places, [*map(spoken, table.losses), "all losses"])
        ax.set(
            title=MEASURES[name], xlabel="average rank (1 is best)", ylim=(len(ranks) - 0.5, -0.5)
        )
        ax.grid(axis="y")
    overall = _ranks_by_loss(tables["am"]).mean(axis=0)
    first, *_, last = (NAMES[ALGORITHMS[k]] for k in np.argsort(overall))
    title = (
        f"By AM over {len(tables['am'].sets)} sets, {first} ranks first ({overall.min():.2f}) "
        f"and {last} last ({overall.max():.2f})"
    )
    return finish(figure, title, effort)
