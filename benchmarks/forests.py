"""Both forests, beside ``RandomForestClassifier`` with as many trees and the same cut-off."""

from __future__ import annotations

from collections.abc import Iterator

from sklearn.ensemble import RandomForestClassifier

from reference.forest import HellingerForest, RandomForest

from .harness import Family, Row
from .inputs import samples
from .trees import fit_and_predict

SMALL = ("breast_cancer", (600, 8), "pc1")
LARGE = ("thyroid", "spambase", "letter", (10_000, 20), (10_000, 20, True))
WIDE = ((500, 1000), "splice")


def rows() -> Iterator[Row]:
    for sample in samples(*SMALL, *LARGE, *WIDE):
        for label, ours in [("Gini", RandomForest()), ("Hellinger", HellingerForest())]:
            peer = RandomForestClassifier(min_samples_split=10, random_state=0)
            yield from fit_and_predict(f"{label} forest", sample, ours, {"gini": peer})


FAMILY = Family(rows, target=0.5)
