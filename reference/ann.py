"""How well does a network do without a tree to start from?

Source: Chakraborty, the rows "ANN (with 1HL)" and "ANN (with 2HL)" of the results table, and
slide "Consistency Results for FeedForward Neural Network Classifier", Eq. (0.4).

Notation: in Lugosi and Zeger's network ψ(z) = Σ c_i σ(a_i · z + b_i) + c_0, the output
weights obey Σ abs(c_i) ≤ β, c_0 included.

Read next: :mod:`reference.knn`, the first of the slides' other rivals. For real data, skip to
:mod:`reference.datasets`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from .backprop import Array, Network, Squasher, Tanh, random_like
from .inputs import Floats, check_between, check_count
from .schedules import lugosi_zeger_schedule
from .sgd import Start
from .training import Trained

WEIGHT_PENALTY = 1 / 10  # scales the shared candidates for lam to weights that start near 0


def _random_start(shape: Network, rng: np.random.Generator) -> Start:
    """Return random weights, all free, with a penalty that pulls them, biases aside, to 0."""
    penalty = shape.filled(0)
    for layer in penalty.layers:
        layer.W[:] = WEIGHT_PENALTY
    ones, zeros = shape.filled(1).theta, shape.filled(0).theta
    return Start(random_like(shape, rng), ones, penalty.theta, zeros)


@dataclass(eq=False, repr=False)
class ANN(Trained):
    """A fully connected tanh network. ``hidden`` gives the width of each hidden layer.

    The slides only name this baseline. It is surely a multilayer perceptron, but their
    widths, activation and training are unknown. Ours gets the same training as Hellinger
    Net (see :class:`~reference.training.Trained`), so a comparison measures the start.

    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 20, [0, 1, 1, 0] * 20
    >>> ANN(hidden=(8, 8)).fit(X, y).predict(X[:4]).tolist()
    [0, 1, 1, 0]
    """

    hidden: Sequence[int] = (32,)

    def _start(self, Z: Floats, y: Floats, rng: np.random.Generator) -> Start:
        if np.ndim(self.hidden) != 1:
            raise ValueError(
                f"hidden must list widths, as in (32,) or (32, 16), not {self.hidden!r}"
            )
        for width in self.hidden:
            check_count("each width in hidden", width)
        return _random_start(Network([Z.shape[1], *self.hidden], [Tanh()] * len(self.hidden)), rng)


def project_on_l1_ball(c: Array, beta: float) -> Array:
    """Return the nearest vector to c with Σ abs(c_i) ≤ β.

    Every entry moves towards 0 by one amount, and stops there. If the j largest stay above
    0, that amount is (their sum - β) / j, and the right j is the one that makes it largest.

    >>> project_on_l1_ball(np.array([3.0, -2.0, 0.5]), beta=3)
    array([ 2., -1.,  0.])
    """
    sizes = np.sort(np.abs(c))[::-1]
    amount = max(0, ((sizes.cumsum() - beta) / np.arange(1, len(c) + 1)).max())
    nearest: Array = c - np.clip(c, -amount, amount)
    return nearest


def _bound_output(beta: float, network: Network) -> None:
    c = network.theta[-network.widths[-1] - 1 :]  # the output weights, then c_0
    c[:] = project_on_l1_ball(c, beta)


@dataclass(eq=False, repr=False, kw_only=True)
class LugosiZegerNetwork(Trained):
    """One layer of ``k`` logistic units, whose output weights sum in size to at most ``beta``.

    Either, if None, follows :func:`~reference.schedules.lugosi_zeger_schedule`. The fit is
    projected descent on the L1 loss, so it finds a local minimum where the theorem wants a
    global one. The defaults are the theorem's, and aim at accuracy: with a rare class that
    can mean one answer for every row. ``balanced=True, threshold="prior"`` aims at AM.

    >>> X, y = [[x] for x in range(64)], [0] * 40 + [1] * 24
    >>> model = LugosiZegerNetwork().fit(X, y)
    >>> model.k_, round(model.beta_, 6), model.predict([[5], [60]]).tolist()
    (4, 2.0, [0, 1])
    """

    k: int | None = None
    beta: float | None = None
    scaling: str | None = "standard"
    loss: str = "l1"
    balanced: bool = False
    lam: float | str = 0
    recentre: bool = False
    threshold: float | str = 0.5
    steps: int = 2000

    def _start(self, Z: Floats, y: Floats, rng: np.random.Generator) -> Start:
        k, beta = lugosi_zeger_schedule(len(y))
        self.k_ = k if self.k is None else self.k
        self.beta_ = beta if self.beta is None else self.beta
        check_count("k", self.k_)
        check_between("beta", self.beta_)
        if self.recentre:
            raise ValueError("recentring would move c_0 past the bound; leave recentre=False")
        start = _random_start(Network([Z.shape[1], self.k_], [Squasher()]), rng)
        _bound_output(self.beta_, start.network)
        return start._replace(project=partial(_bound_output, self.beta_))
