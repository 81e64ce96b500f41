"""Which real data can I try this on?

Source: Menon et al., Table 3 and the supplement's Table 4; the slides' table of UCI sets;
and three of NASA's software defect sets. ``data/README.md`` gives their credit and terms.

Notation: ``y`` is 1 for the positive class, which is the rare one, and 0 for the rest.
Nothing here is scaled or filled in, because that must be learnt from training rows alone.

Read next: :mod:`reference.scaling`, which does it.
"""

from __future__ import annotations

import csv
import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .formats import printable
from .inputs import Floats, check_choice

FOLDER = Path(__file__).parent / "data"


class Feature(NamedTuple):
    """One column of a table as numbers: n x 1 for a quantity, n x levels for a category."""

    names: list[str]
    values: Floats


def one_hot(name: str, cells: Sequence[str]) -> Feature:
    """Give each level a column of 0s and 1s. An empty cell is missing, so NaN in them all.

    >>> one_hot("sex", ["m", "f", ""])
    Feature(names=['sex=f', 'sex=m'], values=array([[ 0.,  1.],
           [ 1.,  0.],
           [nan, nan]]))
    """
    levels = sorted(set(cells) - {""})
    place = {level: j for j, level in enumerate(levels)}
    codes = np.array([place.get(cell, -1) for cell in cells])[:, None]
    indicators = np.where(codes < 0, np.nan, codes == np.arange(len(levels)))
    return Feature([f"{name}={level}" for level in levels], indicators)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table ready for :class:`~reference.scaling.Prepared` or ``compare``.

    ``X`` holds floats, with categories one-hot coded and NaN where a value is missing, and
    ``names`` names its columns. ``y`` is 1 where the row is ``positive`` and otherwise 0.
    ``features`` and ``missing`` count columns and missing cells before the coding.
    ``notes`` say how a file was read.
    """

    X: Floats
    y: NDArray[np.int64]
    names: list[str]
    name: str
    positive: str
    features: int
    missing: int
    notes: tuple[str, ...] = ()

    @classmethod
    def from_features(
        cls,
        features: Sequence[Feature],
        y: Sequence[bool],
        name: str,
        positive: str,
        notes: Sequence[str] = (),
    ) -> Dataset:
        """Set coded columns side by side."""
        return cls(
            X=np.hstack([feature.values for feature in features]),
            y=np.array(y, dtype=np.int64),
            names=[column for feature in features for column in feature.names],
            name=name,
            positive=positive,
            features=len(features),
            missing=sum(int(np.isnan(feature.values[:, 0]).sum()) for feature in features),
            notes=tuple(notes),
        )

    def __repr__(self) -> str:
        """Give the size and the imbalance, and how a file was read."""
        size = (
            f"<Dataset {self.name}: {len(self.y)} rows, {self.features} features, "
            f"{self.y.sum()} positives ({self.y.mean():.2%})>"
        )
        return "\n".join([size, *map(printable, self.notes)])


def catalogue() -> dict[str, dict[str, Any]]:
    """Return each bundled set's counts, creators, citation and terms, by name.

    >>> catalogue()["thyroid"]["citation"]
    'Quinlan, J. R. (1986). Thyroid Disease. UCI Machine Learning Repository.'
    """
    entries = json.loads((FOLDER / "datasets.json").read_text(encoding="utf-8"))
    return {entry["name"]: entry for entry in entries}


def load_dataset(name: str) -> Dataset:
    """Return a bundled set. Some are sorted by class, so shuffle before splitting by hand.

    >>> load_dataset("thyroid")
    <Dataset thyroid: 7200 rows, 21 features, 166 positives (2.31%)>
    >>> load_dataset("abalone").names[:4]
    ['sex=F', 'sex=I', 'sex=M', 'length']
    """
    entries = catalogue()
    check_choice("the data set", name, sorted(entries))
    with gzip.open(FOLDER / f"{name}.csv.gz", "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    *columns, labels = np.array(rows, dtype=object).T
    features = [
        one_hot(column, cells)
        if column in entries[name]["categorical"]
        else Feature([column], cells.astype(float)[:, None])
        for column, cells in zip(header[:-1], columns, strict=True)
    ]
    return Dataset.from_features(features, labels == "1", name, entries[name]["positive_class"])
