"""One hinge fit, beside ``SVC``. ``LinearSVC`` penalises the intercept: another problem."""

from __future__ import annotations

from collections.abc import Iterator

from .harness import Family, Row
from .inputs import samples
from .linear import fit_row


def rows() -> Iterator[Row]:
    wanted = samples((614, 8), "german", "thyroid", "satimage", "spambase", (20_000, 20, True))
    for index, sample in enumerate(wanted):
        yield fit_row("hinge fit", "hinge", sample, weighted=index % 2 == 1)


FAMILY = Family(rows, target=5)
