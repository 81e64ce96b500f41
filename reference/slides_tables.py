"""Does Hellinger Net beat eight other classifiers on the slides' data?

Source: Chakraborty, the tables "Characteristics of the UCI data sets" and "AUC results".

The slides do not say where their rivals cut. Ours all cut at p̂, as the default net does, or the
net would get the credit for its threshold. The literal net, which cuts at 1/2, is a tenth row.

Notation: ``CLAIMED`` is the slides' figure for Hellinger Net. They call the common class
positive; AM and the ROC area do not depend on which one is.

Read next: :mod:`reference.moons`, for the slides' simulation.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .datasets import Dataset
from .experiment import Record, Report, Run, levels, where
from .formats import markdown_table
from .methods import build_method
from .paper_plots import finish, panels
from .plots import BLACK, BLUE, ORANGE, styled
from .slides_protocol import READINGS, SETS, effort, gain, measure_entrants, scores

NET, LITERAL_NET = "Hellinger Net", "literal net"
RIVALS = {
    "CT": "ct",
    "RF": "rf",
    "k-NN": "knn",
    "RBFN": "rbfn",
    "HDDT": "hddt",
    "HDRF": "hdrf",
    "ANN, 1 layer": "ann1",
    "ANN, 2 layers": "ann2",
}
ROWS = RIVALS | {NET: "hellinger-net", LITERAL_NET: "hellinger-net-literal"}
CLAIMED = dict(zip(SETS, (0.730, 0.802, 0.968, 0.980, 0.809), strict=True))


def class_variation(common: int, rare: int) -> float:
    """Return the column "CV" of the slides' data table, which they do not define.

    We read it as the coefficient of variation of the two class sizes: their standard deviation
    over their mean. That gives four of its five entries.

    >>> class_variation(700, 300)
    0.4
    """
    return abs(common - rare) / (common + rare)


def measure(run: Run) -> list[Record]:
    """Test the ten classifiers on those of the five sets that we have."""
    entrants = {title: build_method(name) for title, name in ROWS.items()}
    return measure_entrants(entrants, run.datasets(SETS), run, splits=10)


def report(records: list[Record], run: Run) -> Report:
    """Give both tables, and every reading of the net's score beside the slides' figure."""
    pairs = [*((NET, rival) for rival in RIVALS), ("HDDT", "CT"), ("HDRF", "RF")]
    gains = [[f"{one} less {other}", gain(records, one, other)] for one, other in pairs]
    paragraphs = [
        f"{_finding(records)}. {effort(records)}",
        data_table(run.datasets(SETS)),
        *run.not_run(SETS),
        _classifier_table(records),
        _readings_table(records),
        markdown_table([["mean over the sets", "AM, with 95% margin"], *gains]),
    ]
    return Report(paragraphs, {"": _draw(records)})


def data_table(sets: Sequence[Dataset]) -> str:
    """Return the slides' first table, counted from the rows themselves.

    >>> from reference import load_dataset
    >>> print(data_table([load_dataset("german")]).splitlines()[-1])
    | german | 1000 | 20 | 700 | 300 | 0.40 |
    """
    rows = []
    for data in sets:
        common, rare = np.bincount(data.y).tolist()
        counts = map(str, (len(data.y), data.features, common, rare))
        rows.append([data.name, *counts, f"{class_variation(common, rare):.2f}"])
    return markdown_table([["data set", "rows", "features", "common", "rare", "CV"], *rows])


def _classifier_table(records: list[Record]) -> str:
    sets = levels(records, "dataset")
    header = ["classifier", *(title for name in sets for title in (f"{name}: AM (SD)", "ROC area"))]
    rows = [[*header, "mean AM", "cut at 1/2"]]
    for method in ROWS:
        ams, areas, halves = (scores(records, method, r) for r in ("am", "auc_roc", "am_at_half"))
        cells = [
            cell
            for am, area in zip(ams, areas, strict=True)
            for cell in (
                f"{am.mean():.3f}" + (f" ({am.std(ddof=1):.2f})" if len(am) > 1 else ""),
                f"{area.mean():.3f}",
            )
        ]
        rows.append([method, *cells, f"{ams.mean():.3f}", f"{halves.mean():.3f}"])
    return markdown_table(rows)


def _readings_table(records: list[Record]) -> str:
    sets = levels(records, "dataset")
    rows = {"the slides' figure": np.array([CLAIMED[name] for name in sets])}
    rows |= {title: scores(records, NET, key).mean(axis=1) for key, title in READINGS.items()}
    rows["AM on the best split"] = scores(records, NET).max(axis=1)
    body = [[title, *(f"{value:.3f}" for value in row)] for title, row in rows.items()]
    return markdown_table([[NET, *sets], *body])


def _finding(records: list[Record]) -> str:
    claimed = np.mean([CLAIMED[name] for name in levels(records, "dataset")])
    best = max(RIVALS, key=lambda rival: scores(records, rival).mean())
    return (
        f"Hellinger Net averages AM {scores(records, NET).mean():.3f} and ROC area "
        f"{scores(records, NET, 'auc_roc').mean():.3f}, where the slides report {claimed:.3f}. "
        f"Its best rival ({best}) averages AM {scores(records, best).mean():.3f}"
    )


@styled()
def _draw(records: list[Record]) -> Figure:
    sets = levels(records, "dataset")
    figure, axes = panels(len(sets), len(sets), height=3.6, sharey=True)
    for ax, name in zip(axes, sets, strict=True):
        _draw_set(ax, where(records, dataset=name))
        ax.axvline(CLAIMED[name], color=BLACK, ls="--", lw=1, label="the slides' Hellinger Net")
        ax.set_title(name)
    axes[0].set_yticks(range(len(ROWS)), list(ROWS))
    axes[0].invert_yaxis()
    caption = f"Mean test score ± one standard deviation. {effort(records)}"
    return finish(figure, _finding(records), caption)


def _draw_set(ax: Axes, records: list[Record]) -> None:
    for reading, colour, marker, shift in [
        ("am", BLUE, "o", -0.14),
        ("auc_roc", ORANGE, "D", 0.14),
    ]:
        table = np.vstack([scores(records, method, reading) for method in ROWS])
        spread = table.std(axis=1, ddof=1) if table.shape[1] > 1 else None
        means, rows, label = table.mean(axis=1), np.arange(len(ROWS)) + shift, READINGS[reading]
        ax.errorbar(means, rows, xerr=spread, fmt=marker, color=colour, ms=4, lw=1, label=label)
    ax.grid(axis="x")
