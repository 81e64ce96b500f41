"""The mean of each loss over a sample. The peer has no exponential loss or squared hinge.

For those two the baseline is the formula as one line of NumPy, which is all that ours is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.metrics import hinge_loss, log_loss, mean_squared_error

from reference.inputs import Floats
from reference.losses import LOSSES

from .harness import Family, Row, same

PEERS: dict[str, tuple[str, Callable[[Floats, Floats], Any]]] = {
    "logistic": ("log_loss", lambda y, f: log_loss(y, expit(f))),
    "exponential": ("the formula", lambda y, f: np.mean(np.exp(-y * f))),
    "square": ("mean_squared_error", mean_squared_error),
    "squared_hinge": ("the formula", lambda y, f: np.mean(np.clip(1 - y * f, 0, None) ** 2)),
    "hinge": ("hinge_loss", hinge_loss),
}
SAME_WORK = "the baseline is the same line of NumPy"


def mean_loss(name: str, y: Floats, f: Floats) -> float:
    return float(LOSSES[name].value(y, f).mean())


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    for n in 1000, 1_000_000:
        y = np.where(rng.random(n) < 0.1, 1.0, -1.0)
        f = y + rng.normal(size=n)
        for name, (label, peer) in PEERS.items():
            ours, peers = partial(mean_loss, name, y, f), {label: partial(peer, y, f)}
            reason = SAME_WORK if label == "the formula" else ""
            yield Row(f"{name} loss", f"{n:,} scores", ours, peers, same(1e-12), reason)


FAMILY = Family(rows, target=1)
