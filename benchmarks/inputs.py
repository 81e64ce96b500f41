"""What do we time things on? Bundled sets by name, and synthetic ones by shape."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reference.datasets import load_dataset
from reference.inputs import Floats, Labels


class Sample(NamedTuple):
    """Finite features, labels 0 and 1 with 1 rare, and a name for the table."""

    name: str
    X: Floats
    y: Labels


def real(name: str) -> Sample:
    """Return a bundled set, standardised, with each missing value at its column's mean."""
    data = load_dataset(name)
    spread = np.nanstd(data.X, axis=0)
    X = np.nan_to_num((data.X - np.nanmean(data.X, axis=0)) / np.where(spread > 0, spread, 1))
    return Sample(f"{name} {len(X):,} x {X.shape[1]}", X, data.y)


def synthetic(n: int, d: int, tied: bool = False, p: float = 0.1, seed: int = 0) -> Sample:
    """Return two Gaussians whose means are 2 apart; if ``tied``, rounded to whole numbers."""
    rng = np.random.default_rng(seed)
    y = (rng.permutation(n) < p * n).astype(np.int64)
    X = rng.normal(size=(n, d)) + y[:, None] * 2 / np.sqrt(d)
    return Sample(f"{'tied' if tied else 'Gaussian'} {n:,} x {d}", X.round() if tied else X, y)


def samples(*wanted: str | tuple[int, int] | tuple[int, int, bool]) -> Iterator[Sample]:
    """Yield a sample for each name, ``(n, d)`` or ``(n, d, tied)``, one at a time."""
    for one in wanted:
        yield real(one) if isinstance(one, str) else synthetic(*one)
