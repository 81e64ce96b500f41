"""The five samplers beside imbalanced-learn's.

Random draws cannot be compared row by row, and where distances tie either side may pick
either neighbour. So the random samplers must agree in distribution, and the cleaning rules
on every row that no tie touches.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from imblearn import over_sampling, under_sampling
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors

from reference import sampling
from reference.inputs import Floats, Indices, Labels

from .harness import Family, Row, Verdict
from .inputs import samples

INPUTS = (
    (300, 5), "kc1", "abalone", "thyroid", "optdigits", (1_500, 1_000), (10_000, 4, True),
    "letter", (30_000, 8), (100_000, 2),
)  # fmt: skip
STANDARD_ERRORS = 6  # two honest draws differ by this much less than once in 10^8
ROUNDING = 1e-9
K_D_TREE = "in two or three columns, a compiled k-d tree looks at far fewer pairs than strips do"


def _run(sampler: Any, X: Floats, y: Labels) -> tuple[Floats, Labels, Any]:
    return *sampler.fit_resample(X, y), sampler


def _same_distribution(ours: Any, theirs: Any) -> Verdict:
    """Compare the class sizes exactly, and each class's column means within sampling error."""
    counts, worst = np.bincount(ours[1]), 0.0
    for label, count in enumerate(counts):
        a, b = (X[y == label] for X, y, _ in (ours, theirs))
        error = np.sqrt((a.var(axis=0) + b.var(axis=0)) / count) + ROUNDING
        worst = max(worst, np.max(np.abs(a.mean(axis=0) - b.mean(axis=0)) / error))
    agree = np.array_equal(counts, np.bincount(theirs[1])) and worst < STANDARD_ERRORS
    return Verdict(agree, agree, f"{counts[0]:,} + {counts[1]:,} rows; means within {worst:.1f} SE")


def _tied(X: Floats, row: int, k: int) -> tuple[bool, Indices]:
    """Return whether the row's k-th and next neighbours tie, and its k nearest.

    A duplicate ties with the row itself, and the peer may then take the row for its own neighbour.
    """
    distance = pairwise_distances(X[[row]], X, metric="sqeuclidean")[0]
    distance[row] = np.inf
    order = np.argpartition(distance, [k - 1, k])
    gap = min(distance[order[k]] - distance[order[k - 1]], distance.min())
    return bool(gap < ROUNDING), order[:k]


def _same_but_for_ties(X: Floats, k: int, mutual: bool, ours: Any, theirs: Any) -> Verdict:
    """Compare the rows kept. A tie at a row, or at its partner in a link, excuses it."""
    differ = np.setxor1d(ours[2].sample_indices_, theirs[2].sample_indices_)
    unexplained = 0
    for row in differ:
        tied, nearest = _tied(X, row, k)
        unexplained += not (tied or (mutual and _tied(X, nearest[0], k)[0]))
    evidence = f"{len(differ)} rows differ, {unexplained} without a tie or duplicate"
    return Verdict(not unexplained, not unexplained, evidence if len(differ) else "same rows")


def _searches(make: Callable[[Any], Any], k: int, X: Floats, y: Labels) -> dict[str, Any]:
    """Try the peer with each neighbour search that has a chance on this shape."""
    n, d = X.shape
    chance = {"kd_tree": d <= 30, "brute": d > 4 or n <= 10_000}
    return {
        name: partial(_run, make(NearestNeighbors(n_neighbors=k + 1, algorithm=name)), X, y)
        for name in chance
        if chance[name]
    }


def _smote(search: Any) -> Any:
    return over_sampling.SMOTE(k_neighbors=search, random_state=0)


def _enn(search: Any) -> Any:
    return under_sampling.EditedNearestNeighbours(n_neighbors=search, kind_sel="mode")


def rows() -> Iterator[Row]:
    """Yield every sampler on every input."""
    for name, X, y in samples(*INPUTS):
        run, reason = partial(partial, _run, X=X, y=y), K_D_TREE if X.shape[1] <= 3 else ""
        for ours, peer in (
            (sampling.RandomUnderSampler(), under_sampling.RandomUnderSampler(random_state=0)),
            (sampling.RandomOverSampler(), over_sampling.RandomOverSampler(random_state=0)),
        ):
            feature = type(ours).__name__
            yield Row(feature, name, run(ours), {"default": run(peer)}, _same_distribution)
        peers = _searches(_smote, 5, X, y)
        yield Row("SMOTE", name, run(sampling.SMOTE()), peers, _same_distribution, reason)
        peers = {"default": run(under_sampling.TomekLinks())}
        check = partial(_same_but_for_ties, X, 1, True)
        yield Row("TomekLinks", name, run(sampling.TomekLinks()), peers, check, reason)
        peers, check = _searches(_enn, 3, X, y), partial(_same_but_for_ties, X, 3, False)
        yield Row("ENN", name, run(sampling.EditedNearestNeighbours()), peers, check, reason)


FAMILY = Family(rows, target=2, features={"SMOTE": 2})
