"""The main job from end to end: six linear methods, each with the paper's search for λ.

Both sides get the same outer splits and one process. They draw their own folds and resamples,
so the check is on the mean AM of all the methods. The command also starts Python, reads a
file, and saves a table and a figure.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from reference.comparison import compare
from reference.datasets import FOLDER, Dataset, load_dataset
from reference.selection import stratified_splits

from . import peer_compare
from .harness import Family, Row, higher

SPLITS = 2
SOLVERS = ("lbfgs", "newton-cholesky")
AS_GOOD = higher("AM", lambda records: np.mean([r["am"] for r in records]), tolerance=0.015)


def as_function(data: Dataset) -> Any:
    return compare(data, methods=peer_compare.METHODS, splits=SPLITS).results


def as_command(*arguments: object) -> Any:
    command = [sys.executable, "-m", *map(str, arguments)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["results"]


def rows() -> Iterator[Row]:
    for name in ("pc1", "thyroid", "satimage"):
        data, file = load_dataset(name), FOLDER / f"{name}.csv.gz"
        title = f"{name} {len(data.y):,} x {data.features}, {SPLITS} splits"
        splits = stratified_splits(data.y, SPLITS)
        peers = {s: partial(peer_compare.compare, data.X, data.y, splits, s) for s in SOLVERS}
        yield Row("compare, function", title, partial(as_function, data), peers, AS_GOOD)
        with TemporaryDirectory() as out:
            shared = Path(out, "splits.json")
            shared.write_text(json.dumps([[a.tolist(), b.tolist()] for a, b in splits]), "utf-8")
            methods = ",".join(peer_compare.METHODS)
            options = [
                "--methods",
                methods,
                "--splits",
                SPLITS,
                "--jobs",
                1,
                "--json",
                "--out",
                out,
            ]
            ours = partial(as_command, "reference", "compare", file, *options)
            theirs = partial(as_command, "benchmarks.peer_compare", file, shared)
            peers = {solver: partial(theirs, solver, out) for solver in SOLVERS}
            yield Row("compare, command", title, ours, peers, AS_GOOD)


FAMILY = Family(rows, target=2)
