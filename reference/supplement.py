"""Do our results agree with the ones that the paper's authors published?

Source: Menon et al., supplementary material, Tables 5 to 7. We do not distribute them. Give
them as a CSV file with the columns of ``PUBLISHED``, and the names in the ``THEIR_`` tables.

Notation: a cell is one data set, loss and algorithm. It is *far* if its two means differ by
more than both 0.03 and twice the published deviation.

Where w = 0 minimises the hinge loss, an exact solver gives Platt scaling nothing to work on,
while one that stops early leaves a tiny w whose direction Platt scaling magnifies. Such
plug-in cells measure the solver, so they are set apart.

Read next: :mod:`reference.slides_protocol`, where the slides' experiments begin.
``docs/results.md`` explains each far cell.
"""

from __future__ import annotations

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .evaluation import MEASURES
from .experiment import Record, where
from .formats import text_table
from .protocol import ALGORITHMS, REPORTED, cells

PUBLISHED = ("measure", "dataset", "algorithm", "loss", "mean", "sd")
OURS = ("dataset", "loss", "method", "split", "constant", *REPORTED)
THEIR_MEASURES = {"AM": "am", "GM": "gm", "AUC": "auc_roc"}
THEIR_METHODS = dict(
    zip(["ERM", "Plugin", "Balanced ERM", "Undersample", "SMOTE"], ALGORITHMS, strict=True)
)
THEIR_WORDS = {"exp": "exponential", "sq-hinge": "squared_hinge", "german": "german_numeric"}
FAR, DEVIATIONS = 0.03, 2


class Pair(NamedTuple):
    """One cell's mean here and in the supplement. ``constant`` is the share of fits with w = 0."""

    dataset: str
    loss: str
    method: str
    ours: float
    published: float
    sd: float
    constant: float = 0

    @property
    def gap(self) -> float:
        """How far apart the two means are."""
        return abs(self.ours - self.published)

    @property
    def far(self) -> bool:
        """Whether the gap needs explaining.

        >>> [Pair("car", "hinge", "erm", 0.75, 0.8, sd).far for sd in (0.01, 0.03)]
        [True, False]
        """
        return self.gap > max(FAR, DEVIATIONS * self.sd)

    @property
    def apart(self) -> bool:
        """Whether the cell depends on the solver."""
        return (self.method, self.loss) == ("plugin", "hinge") and self.constant > 0


def pairs(ours: list[Record], published: list[Record], measure: str) -> list[Pair]:
    """Match the cells that both files have.

    >>> fit = {"dataset": "car", "loss": "exponential", "split": "0", "constant": "False", "am": 1}
    >>> row = dict(zip(PUBLISHED, ["AM", "car", "Plugin", "exp", "0.75", "0.01"]))
    >>> [pair] = pairs([fit | {"method": name} for name in ALGORITHMS], [row], "am")
    >>> pair.method, pair.loss, pair.gap, pair.far
    ('plugin', 'exponential', 0.25, True)
    """
    table, matched = cells(ours, measure), []
    for row in published:
        data, loss = (str(THEIR_WORDS.get(row[key], row[key])) for key in ("dataset", "loss"))
        method = THEIR_METHODS.get(row["algorithm"], "")
        if THEIR_MEASURES.get(row["measure"]) != measure:
            continue
        if fits := where(ours, dataset=data, loss=loss, method=method):
            place = table.sets.index(data), table.losses.index(loss), ALGORITHMS.index(method)
            numbers = table.means[place], row["mean"], row["sd"]
            constant = np.mean([fit["constant"] == "True" for fit in fits])
            matched.append(Pair(data, loss, method, *map(float, (*numbers, constant))))
    return matched


def _summary(runs: Sequence[list[Record]], published: list[Record]) -> str:
    """Return the mean gap for each measure and each set, and then the cells that stand out.

    A cell that is in several of our runs is taken from the last of them.
    """
    found = {}
    for measure in REPORTED:
        latest = {pair[:3]: pair for ours in runs for pair in pairs(ours, published, measure)}
        found[measure] = list(latest.values())
    if not (am := found["am"]):
        raise ValueError(
            "the files share no AM cell; the published one names its algorithms "
            f"{', '.join(THEIR_METHODS)} and its measures {', '.join(THEIR_MEASURES)}"
        )
    groups = {MEASURES[measure]: group for measure, group in found.items() if group}
    for data in sorted({pair.dataset for pair in am}):
        groups[f"AM, {data}"] = [pair for pair in am if pair.dataset == data]
    gaps = [
        [title, str(len(group)), _mean_gap(group), _mean_gap([p for p in group if not p.apart])]
        for title, group in groups.items()
    ]
    parts = [
        text_table([["", "cells", "mean gap", "without w = 0 cells"], *gaps]),
        f"AM cells off by more than both {FAR} and {DEVIATIONS} published deviations:",
        _listed([pair for pair in am if pair.far and not pair.apart]),
        "Plug-in hinge cells whose optimum is w = 0, which depend on the solver:",
        _listed([pair for pair in am if pair.apart]),
    ]
    return "\n\n".join(parts)


def _mean_gap(group: list[Pair]) -> str:
    return f"{np.mean([pair.gap for pair in group]):.4f}" if group else "-"


def _listed(group: list[Pair]) -> str:
    header = ["set", "loss", "method", "ours", "published", "its sd", "share with w = 0"]
    rows = [[*pair[:3], *(f"{number:.3f}" for number in pair[3:])] for pair in group]
    return text_table([header, *rows], left=(0, 1, 2)) if rows else "none"


def read_records(path: Path, columns: Sequence[str]) -> list[Record]:
    r"""Return the rows of a CSV file that has these columns, with every cell as text.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "results.csv")
    ...     _ = path.write_text("am\n0.9")
    ...     read_records(path, ["am"])
    [{'am': '0.9'}]
    """
    with path.open(encoding="utf-8-sig", newline="") as file:
        records = list(csv.DictReader(file))
    if not records or not all(record.get(name) for record in records for name in columns):
        raise ValueError(
            f"{path} must have rows that fill the columns {', '.join(columns)}; give the results "
            "of `reproduce all-sets` first, and the published table last"
        )
    return records


def declare_supplement(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of ``supplement``."""
    parser.set_defaults(run=run_supplement)
    add = parser.add_argument
    add("results", type=Path, nargs="+", help="CSV files of `reproduce all-sets` or `figure-2`")
    add("published", type=Path, help=f"a CSV file with the columns {', '.join(PUBLISHED)}")


def run_supplement(arguments: argparse.Namespace) -> None:
    """Print the comparison."""
    runs = [read_records(path, OURS) for path in arguments.results]
    print(_summary(runs, read_records(arguments.published, PUBLISHED)))
