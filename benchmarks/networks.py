"""Training and prediction beside ``MLPClassifier``, at the same widths, batch and steps.

Both sides take SGD steps with momentum on the plain logistic loss, and neither scales or
validates. The peer is offered 32-bit rows too. Hellinger Net's time includes its tree.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from reference.ann import ANN
from reference.hellinger_net import HellingerNet
from reference.inputs import Floats, Labels
from reference.training import Trained

from .harness import Family, Row, lower, same
from .inputs import samples
from .peer_linear import quiet_fit

BATCH, RATE, STEPS = 64, 0.02, 1000
PLAIN: dict[str, Any] = {
    "scaling": None,
    "balanced": False,
    "lam": 0,
    "recentre": False,
    "decay": False,
}
TREE = "our time includes growing the tree, which outweighs a few epochs on a large table"


def peer(hidden: tuple[int, ...], epochs: int) -> Any:
    return MLPClassifier(
        hidden,
        "tanh",
        solver="sgd",
        alpha=0,
        batch_size=BATCH,
        learning_rate_init=RATE,
        nesterovs_momentum=False,
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=0,
    )


def training_loss(X: Floats, y: Labels, model: Any) -> float:
    return float(log_loss(y, model.predict_proba(X)))


def with_our_weights(theirs: Any, ours: Trained) -> Any:
    """Give the peer our weights, with each β folded in, so that both compute one function."""
    betas = [getattr(one, "beta", 1) for one in (*ours.network_.activations, None)]
    scaled = [
        (beta * W, beta * b) for beta, (W, b) in zip(betas, ours.network_.layers, strict=True)
    ]
    theirs.coefs_, theirs.intercepts_ = map(list, zip(*scaled, strict=True))
    return theirs


def rows() -> Iterator[Row]:
    for name, X, y in samples("pc1", "satimage", (2000, 200), (100_000, 20)):
        per_epoch = math.ceil(len(X) / BATCH)
        epochs = math.ceil(STEPS / per_epoch)
        shared: dict[str, Any] = {**PLAIN, "steps": epochs * per_epoch, "learning_rate": RATE}
        models: dict[str, Trained] = {
            "ANN (32)": ANN((32,), **shared),
            "ANN (32, 16)": ANN((32, 16), **shared),
            "Hellinger Net": HellingerNet(connections="dense", focus=0, **shared),
        }
        for title, ours in models.items():
            hidden = ours.fit(X, y).network_.widths[1:]
            fits = {
                f"MLPClassifier, {kind}": quiet_fit(peer(hidden, epochs), X.astype(kind), y)
                for kind in ("float64", "float32")
            }
            check = lower("log loss", partial(training_loss, X, y), tolerance=0.05)
            reason = TREE if isinstance(ours, HellingerNet) else ""
            yield Row(f"{title} fit", name, partial(ours.fit, X, y), fits, check, reason)
            theirs = with_our_weights(quiet_fit(peer(hidden, 1), X, y)(), ours)
            peers = {"MLPClassifier": partial(theirs.predict_proba, X)}
            yield Row(f"{title} predict", name, partial(ours.predict_proba, X), peers, same(1e-9))


FAMILY = Family(rows, target=2)
