"""The paper's choice of λ: five folds, twenty-five values, and the final fit.

Both sides get the same folds. The peer is ``LogisticRegressionCV``, which also starts each fit
from the last; a setting counts if its fold scores are the same as ours.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegressionCV

from reference.erm import ERM, BalancedERM
from reference.learner import LAMBDAS
from reference.selection import stratified_folds

from .harness import Family, Row, Verdict, same
from .inputs import samples
from .peer_linear import quiet_fit


def same_scores(ours: Any, theirs: Any) -> Verdict:
    """Compare the mean AM of each λ. A rare row on the boundary can move one by 0.005."""
    return same(0.005)(ours.cv_am_, np.mean(theirs.scores_, axis=0).ravel())


def rows() -> Iterator[Row]:
    wanted = samples((614, 8), "german", "thyroid", "satimage", "letter", (50_000, 50))
    for index, (name, X, y) in enumerate(wanted):
        weighted, folds = index % 2 == 1, stratified_folds(y)
        peers = {
            f"LogisticRegressionCV, {solver}, tol {tol:.0e}": LogisticRegressionCV(
                Cs=1 / (2 * LAMBDAS * len(folds[0][0])),
                l1_ratios=(0,),
                cv=folds,
                scoring="balanced_accuracy",
                class_weight="balanced" if weighted else None,
                solver=solver,
                tol=tol,
                max_iter=5000,
                use_legacy_attributes=False,
            )
            for solver in ("lbfgs", "newton-cholesky")
            for tol in (1e-4, 1e-6)
        }
        yield Row(
            "λ search",
            name + (", balanced" if weighted else ""),
            ours=quiet_fit(BalancedERM() if weighted else ERM(), X, y),
            peers={peer: quiet_fit(model, X, y) for peer, model in peers.items()},
            check=same_scores,
        )


FAMILY = Family(rows, target=3)
