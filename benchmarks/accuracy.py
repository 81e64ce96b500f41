"""Hellinger Net's test AM beside a balanced random forest and two trees, all untuned.

Run it as ``python -m benchmarks.accuracy``. Every model gets the same 80/20 splits. The net's
defaults were chosen on the design sets, so those and the others are averaged apart.
"""

from __future__ import annotations

import argparse
from collections.abc import Sequence

import numpy as np
from imblearn.ensemble import BalancedRandomForestClassifier

from reference import HellingerNet, HellingerTree, compare, load_dataset
from reference.datasets import Dataset, catalogue
from reference.formats import markdown_table
from reference.inputs import Floats, Labels

DESIGN = [
    "abalone",
    "breast_cancer",
    "german",
    "page_blocks",
    "pc1",
    "satimage",
    "shuttle",
    "thyroid",
]
COPY = "german_numeric"  # the rows of a design set in another coding, so it is in neither group
MODELS = {
    "Hellinger Net": HellingerNet(),
    "balanced forest": BalancedRandomForestClassifier(random_state=0),
    "tree": HellingerTree(cutoff=10),
    "16-leaf tree": HellingerTree(max_leaves=16),
    "literal net": HellingerNet.literal(),
}


def harder(data: Dataset) -> tuple[Floats, Labels]:
    """Keep 15 positives and at most 500 negatives, and add 200 columns of noise."""
    rng = np.random.default_rng(0)
    positives, negatives = (rng.permutation(np.flatnonzero(data.y == y)) for y in (1, 0))
    rows = np.concatenate([positives[:15], negatives[:500]])
    return np.hstack([data.X[rows], rng.normal(size=(len(rows), 200))]), data.y[rows]


def mean_ams(name: str, options: argparse.Namespace) -> list[float]:
    data = load_dataset(name)
    X, y = harder(data) if options.harder else (data.X, data.y)
    board = compare(X, y, MODELS, options.splits, jobs=options.jobs)
    return [board.mean(title, "am") for title in MODELS]


def main(argv: Sequence[str] | None = None) -> None:
    """Print one table: a row for each set, then the means."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("--splits", type=int, default=5, metavar="N")
    parser.add_argument("--jobs", type=int, default=1, metavar="N")
    parser.add_argument("--harder", action="store_true", help=harder.__doc__)
    options = parser.parse_args(argv)
    others = sorted(set(catalogue()) - {*DESIGN, COPY})
    ams = {name: mean_ams(name, options) for name in [*DESIGN, COPY, *others]}
    for title, names in {"design sets": DESIGN, "other sets": others, "sets": list(ams)}.items():
        ams[f"mean of {len(names)} {title}"] = np.mean(
            [ams[name] for name in names], axis=0
        ).tolist()
    cells = [[name, *(f"{am:.3f}" for am in row)] for name, row in ams.items()]
    print(markdown_table([["Test AM", *MODELS], *cells]))


if __name__ == "__main__":
    main()
