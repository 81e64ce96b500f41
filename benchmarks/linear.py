"""One linear fit, with each loss that the peer has; ``solvers`` has the exponential loss.

Hinge faces ``SVC``. ``LinearSVC`` penalises the intercept, which is another problem.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from reference.erm import ERM, BalancedERM

from .harness import Family, Row, lower
from .inputs import Sample, samples, synthetic
from .peer_linear import EXACT, SAME_OPTIMUM, objective, quiet_fit, settings

LAM = 2.0**-10
FEW_VECTORS = "with few support vectors, compiled SMO beats whole-array interior-point steps"


def fit_row(feature: str, loss: str, sample: Sample, weighted: bool, lam: float = LAM) -> Row:
    """Compare one fit with every peer setting for the same objective."""
    name, X, y = sample
    peers = settings(loss, lam, len(y), weighted)
    return Row(
        feature,
        name + (", balanced" if weighted else ""),
        ours=quiet_fit((BalancedERM if weighted else ERM)(loss, lam), X, y),
        peers={peer: quiet_fit(model, X, y) for peer, model in peers.items()},
        check=lower("objective", partial(objective, loss, lam, weighted, X, y), SAME_OPTIMUM),
        reason=FEW_VECTORS if loss == "hinge" else EXACT,
    )


def rows() -> Iterator[Row]:
    tall = list(samples((614, 8), "german", "thyroid", "satimage", "shuttle", (50_000, 50)))
    for loss in ("logistic", "square", "squared_hinge"):
        for index, sample in enumerate(tall):
            yield fit_row(f"{loss} fit", loss, sample, weighted=index % 2 == 1)
    for index, sample in enumerate([*tall[:4], *samples("spambase", (20_000, 20, True))]):
        yield fit_row("hinge fit", "hinge", sample, weighted=index % 2 == 1)
    name, X, y = synthetic(1700, 1000)
    mixed = X + X[:, :20] @ np.random.default_rng(0).normal(size=(20, 1000)) / 5
    for sample in Sample(name, X, y), Sample("correlated 1,700 x 1,000", mixed, y):
        yield fit_row("wide logistic fit", "logistic", sample, weighted=False)
    yield fit_row("wide logistic fit", "logistic", synthetic(200, 5000), weighted=True)


TARGETS = {"logistic": 2, "square": 1, "squared_hinge": 1, "hinge": 5, "wide logistic": 1}
FAMILY = Family(rows, target=3, features={f"{loss} fit": goal for loss, goal in TARGETS.items()})
