"""``read_table`` beside the least that could work: ``csv.reader`` and ``float`` in a loop.

The loop is told the layout and checks nothing, so the target is to take at most twice as long.
"""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from reference.datasets import Dataset
from reference.tables import read_table

from .harness import Family, Row, Verdict
from .inputs import synthetic

Table = list[list[float]]


def plain_loop(reader: Iterator[list[str]]) -> Table:
    return [[float(cell) for cell in row] for row in reader]


def loop_with_gaps(reader: Iterator[list[str]]) -> Table:
    return [[np.nan if cell == "?" else float(cell) for cell in row] for row in reader]


def loop_with_commas(reader: Iterator[list[str]]) -> Table:
    return [[float(cell.replace(",", ".")) for cell in row] for row in reader]


def bare(path: Path, delimiter: str, loop: Callable[[Iterator[list[str]]], Table]) -> Table:
    with path.open(encoding="utf-8", newline="") as file:
        reader = csv.reader(file, delimiter=delimiter)
        next(reader)
        return loop(reader)


def same_table(ours: Dataset, theirs: Table) -> Verdict:
    equal = np.array_equal(np.column_stack([ours.X, ours.y]), theirs, equal_nan=True)
    return Verdict(equal, equal, "identical" if equal else "different")


def write(path: Path, n: int, d: int, spell: Callable[[float], str], delimiter: str) -> None:
    _, X, y = synthetic(n, d)
    lines = [delimiter.join([*(f"x{j}" for j in range(d)), "label"])]
    lines += [delimiter.join([*map(spell, x), str(k)]) for x, k in zip(X.tolist(), y, strict=True)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def rows() -> Iterator[Row]:
    cases: list[tuple[str, int, int, Callable[[float], str], str, Callable[..., Table]]] = [
        ("4 decimals", 100_000, 30, "{:.4f}".format, ",", plain_loop),
        ("17 digits", 100_000, 30, repr, ",", plain_loop),
        ("whole numbers", 100_000, 30, lambda x: str(int(3 * x)), ",", plain_loop),
        ("2% missing", 100_000, 30, lambda x: "?" if x < -2 else f"{x:.4f}", ",", loop_with_gaps),
        ("commas", 100_000, 30, lambda x: f"{x:.4f}".replace(".", ","), ";", loop_with_commas),
        ("4 decimals", 1_000, 1_000, "{:.4f}".format, ",", plain_loop),
    ]
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, n, d, spell, delimiter, loop in cases:
            write(path, n, d, spell, delimiter)
            peers = {"csv.reader and float": partial(bare, path, delimiter, loop)}
            yield Row(
                "read_table",
                f"{n:,} x {d:,}, {name}",
                partial(read_table, path),
                peers,
                same_table,
                reason="the loop is told the layout, and checks nothing",
            )


FAMILY = Family(rows, target=0.5)
