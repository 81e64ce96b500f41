"""What does a Hellinger tree gain by being trained as a network?

Source: Chakraborty, slide "Hellinger Net Algorithm": grow a tree, map it to two hidden layers,
replace the steps by tanh, and train by backpropagation.

The slides give no loss, betas, step size or tree size. ``HellingerNet.literal()`` follows
them wherever they speak, and ``HellingerNet()`` takes what works for AM. They are one class,
and ``LITERAL`` lists every difference.

Notation: as in :mod:`reference.tree_network` and :mod:`reference.sgd`.

Read next: :mod:`reference.schedules`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .backprop import Network, random_like
from .estimator import Resample
from .growing import Growth, grow
from .inputs import Floats, check_between, check_choice
from .sgd import Start
from .training import Trained
from .tree import warn_if_too_few
from .tree_network import tree_to_network

LITERAL: dict[str, Any] = {
    # What the slides say or imply.
    "scaling": "minmax",
    "midpoints": False,
    "max_leaves": None,
    "min_leaf": 1,
    "connections": "tree",
    "focus": 0,
    "balanced": False,
    "threshold": 0.5,
    "lam": 0,
    "recentre": False,
    "momentum": 0,
    "decay": False,
    # Our choices, where they are silent. They advise large betas.
    "loss": "squared",
    "beta_1": 100.0,
    "beta_2": 1.0,
    "learning_rate": 0.001,
    "steps": 2000,
    "batch_size": 32,
}
PSEUDO_ROWS = 4  # added to each leaf, in the ratio p̂, so that a pure leaf has finite log-odds
OUTPUT_PENALTY = 1 / 30  # beside 1 for the first layer


def relevance(Z: Floats, y: Floats) -> Floats:
    """Return how far apart each feature's class means lie, as a share of the widest gap.

    A gap is measured in deviations of the feature, each class carrying half of the weight.

    >>> Z = np.array([[0.0, 0, 7], [0, 1, 7], [1, 1, 7], [1, 1, 7]])
    >>> relevance(Z, np.array([-1.0, -1, 1, 1])).round(2)
    array([1.  , 0.58, 0.  ])
    """
    positives, negatives = Z[y > 0], Z[y < 0]
    between = (positives.mean(axis=0) - negatives.mean(axis=0)) ** 2 / 4
    total = between + (positives.var(axis=0) + negatives.var(axis=0)) / 2
    gap = np.sqrt(np.divide(between, total, out=np.zeros_like(total), where=total > 0))
    return np.asarray(gap / gap.max()) if gap.any() else np.ones_like(gap)


@dataclass(eq=False, repr=False, kw_only=True)
class HellingerNet(Trained):
    """A network that starts as a Hellinger tree.

    The penalty pulls the first layer back to the tree's cuts, and the output weights to 0.
    :class:`~reference.training.Trained` explains the training, and
    :class:`~reference.tree.Grown` the tree's size. After ``fit``, ``tree_`` is the tree, whose
    thresholds are on the scale of ``scaling_(X)``, and ``n_leaves_`` is k.

    Args:
        beta_1: The contrast of the first layer's tanh. With ``steps=0`` it may be infinite.
        beta_2: The same for the second layer.
        connections: Which weights train. "tree": only the tree's edges. "oblique": the whole
            first layer too, so that a cut can tilt. "dense": all of them.
        focus: A cut tilts towards a feature with freedom ``relevance ** focus``. Above 0,
            hundreds of useless columns cannot outvote a few good ones.
        start: "tree", or "random" for a control: random weights in the same shape.
        criterion: The tree's criterion; "gini" is another control.

    >>> X, y = [[x] for x in range(40)], [0] * 34 + [1] * 6
    >>> model = HellingerNet().fit(X, y)
    >>> model.predict([[5], [38]]).tolist(), model.n_leaves_, model.n_parameters_
    ([0, 1], 2, 9)
    """

    beta_1: float = 3.0
    beta_2: float = 0.3
    connections: str = "oblique"
    focus: float = 3
    start: str = "tree"
    criterion: str = "hellinger"
    cutoff: int = 10
    max_leaves: int | None = 64
    min_leaf: int = 3
    midpoints: bool = True

    @classmethod
    def literal(cls, **changes: Any) -> HellingerNet:
        """Return the slides' network, with any settings changed.

        Untrained and with steps for activations, it is the slides' tree:

        >>> tree = HellingerNet.literal(steps=0, beta_1=np.inf, beta_2=np.inf)
        >>> tree.fit([[x] for x in range(12)], [0] * 8 + [1, 0, 1, 1]).predict_proba([[9]])
        array([[0.25, 0.75]])
        """
        return cls(**(LITERAL | changes))

    def _learn_resampled(self, X: Floats, y: Floats, resample: Resample) -> None:
        super()._learn_resampled(X, y, resample)
        rows = int(self.tree_.positives[0] + self.tree_.negatives[0])
        warn_if_too_few(rows, self.cutoff, stacklevel=4)  # once, and not for each fold's tree

    def _start(self, Z: Floats, y: Floats, rng: np.random.Generator) -> Start:
        growth = Growth(self.criterion, self.cutoff, self.max_leaves, self.min_leaf, self.midpoints)
        self.tree_ = grow(Z, y, growth)
        self.n_leaves_ = len(self.tree_.leaves)
        betas = float(self.beta_1), float(self.beta_2)
        network = tree_to_network(self.tree_, Z.shape[1], *betas, self._leaf_outputs())
        freedom = self._freedom(network, Z, y)
        penalty, anchor = network.filled(0), network.filled(0)
        penalty.layers[0].W[:], penalty.layers[-1].W[:] = 1, OUTPUT_PENALTY
        if self.start == "tree":
            anchor.layers[0].W[:] = network.layers[0].W
        else:
            network.theta[:] = random_like(network, rng).theta * np.sqrt(freedom)
        return Start(network, freedom, penalty.theta, anchor.theta)

    def _leaf_outputs(self) -> Floats:
        """Return the output that stands for each leaf's share of positives."""
        extra = PSEUDO_ROWS if self.loss == "logistic" else 0
        positives, rows = self.tree_.positives, self.tree_.positives + self.tree_.negatives
        eta = (positives + extra * self.prior_) / (rows + extra)
        return self._output_for(eta[self.tree_.leaves])

    def _freedom(self, network: Network, Z: Floats, y: Floats) -> Floats:
        """Return 1 for the biases, the output weights and the tree's edges; less off the tree."""
        first = 0 if self.connections == "tree" else relevance(Z, y)[:, None] ** self.focus
        second = 1 if self.connections == "dense" else 0
        freedom = network.filled(1)
        freedom.layers[0].W[:] = np.where(network.layers[0].W != 0, 1, first)
        freedom.layers[1].W[:] = np.where(network.layers[1].W != 0, 1, second)
        return freedom.theta

    def _check(self) -> None:
        super()._check()
        check_choice("connections", self.connections, ["tree", "oblique", "dense"])
        check_choice("start", self.start, ["tree", "random"])
        if self.focus != 0:
            check_between("focus, unless it is 0,", self.focus)
        for name, beta in {"beta_1": self.beta_1, "beta_2": self.beta_2}.items():
            if self.steps or beta != np.inf:  # a step function has no slope to train by
                check_between(f"{name}, unless it is infinite and steps=0,", beta)
