"""A threshold for F1, chosen on five held-out folds of a logistic model with a fixed λ.

The peer is ``TunedThresholdClassifierCV``. Each side is judged by F1 on the odd rows, after
fitting on the even ones.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import TunedThresholdClassifierCV

from reference import ERM, TunedThreshold, f1
from reference.inputs import Floats, Labels

from .harness import Family, Row, higher
from .inputs import samples
from .peer_linear import quiet_fit

LAM = 2.0**-10


def held_out_f1(X: Floats, y: Labels, model: Any) -> float:
    return f1(y, model.predict(X))


def rows() -> Iterator[Row]:
    for name, X, y in samples("german", "page_blocks", (50_000, 20)):
        train = X[::2], y[::2]
        C = 1 / (2 * LAM * len(train[1]))
        peers = {
            f"TunedThresholdClassifierCV, {solver}": TunedThresholdClassifierCV(
                LogisticRegression(C=C, solver=solver), scoring="f1"
            )
            for solver in ("lbfgs", "newton-cholesky")
        }
        yield Row(
            "tuned threshold",
            name,
            ours=quiet_fit(TunedThreshold(ERM(lam=LAM), "f1"), *train),
            peers={peer: quiet_fit(model, *train) for peer, model in peers.items()},
            check=higher("F1", partial(held_out_f1, X[1::2], y[1::2]), tolerance=0.02),
        )


FAMILY = Family(rows, target=2)
