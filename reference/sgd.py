"""How does a network learn from a few rows at a time?

Source: Chakraborty, slide "Finishing touches", which names stochastic gradient descent and
gives no loss, step size or batch; the slides' theorems use the L1 loss.

Notation: descent minimises, over the weights θ,

    mean loss + lam * Σ penalty_i (θ_i - anchor_i)² / freedom_i.

A weight's *freedom*, from 0 to 1, also multiplies its step. At 0 the weight never moves,
which is how a network keeps to the edges of its tree.

Read next: :mod:`reference.ranks`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .backprop import Array, Network, backpropagate
from .inputs import Floats, Indices, check_between, check_choice, check_count
from .loss import Loss, Numbers
from .losses import Logistic

DRAWN_AT_ONCE = 2**14  # row numbers; a call to the generator for each step would cost too much


class SquaredError(Loss):
    """(f - Y)², where Y = (y + 1)/2 is the slides' label, 0 or 1. Its minimiser is η.

    >>> SquaredError().value(np.array([1.0, -1.0]), np.array([0.25, 0.25]))
    array([0.5625, 0.0625])
    """

    def value(self, y: Numbers, f: Floats) -> Floats:
        return (f - (y > 0)) ** 2

    def derivative(self, y: Numbers, f: Floats) -> Floats:
        return 2 * (f - (y > 0))


class AbsoluteError(Loss):
    """The L1 loss abs(f - Y). Its minimiser is the likelier label, and not η.

    >>> AbsoluteError().value(np.array([1.0, -1.0]), np.array([0.25, 0.25]))
    array([0.75, 0.25])
    """

    def value(self, y: Numbers, f: Floats) -> Floats:
        return np.abs(f - (y > 0))

    def derivative(self, y: Numbers, f: Floats) -> Floats:
        return np.sign(f - (y > 0))


NETWORK_LOSSES = {"logistic": Logistic(), "squared": SquaredError(), "l1": AbsoluteError()}


class Start(NamedTuple):
    """A network before training, and three vectors like its ``theta``: see the notation.

    ``project``, if given, puts the network back among the allowed ones after each step.
    """

    network: Network
    freedom: Floats
    penalty: Floats
    anchor: Floats
    project: Callable[[Network], None] | None = None


@dataclass(frozen=True)
class Descent:
    """Checked settings, which :class:`~reference.training.Trained` explains."""

    loss: str
    balanced: bool
    steps: int
    batch_size: int
    learning_rate: float
    momentum: float
    decay: bool

    def __post_init__(self) -> None:
        check_choice("loss", self.loss, NETWORK_LOSSES)
        check_choice("balanced", self.balanced, [True, False])
        check_choice("decay", self.decay, [True, False])
        check_count("steps", self.steps, least=0)
        check_count("batch_size", self.batch_size)
        check_between("learning_rate", self.learning_rate)
        if self.momentum != 0:
            check_between("momentum, unless it is 0,", self.momentum, 0, 1)
        if self.balanced and self.batch_size % 2:
            raise ValueError(
                f"batch_size is {self.batch_size}, but a balanced batch takes half of its rows "
                "from each class; use an even number"
            )

    def rates(self) -> list[float]:
        """Return each step's size. Decay lets the noise of the batches die down by the end."""
        last = 0 if self.decay else self.learning_rate
        return list(np.linspace(self.learning_rate, last, self.steps, endpoint=False).tolist())


def batches(y: Floats, size: int, balanced: bool, rng: np.random.Generator) -> Iterator[Indices]:
    """Yield row numbers without end, drawn with replacement; if ``balanced``, half per class.

    The mean loss of such a batch estimates the paper's balanced risk without bias. Weights
    would too, but then most batches would hold no rare row and a few would jolt the network.

    >>> y = np.array([1.0] + [-1.0] * 99)
    >>> y[next(batches(y, 4, True, np.random.default_rng(0)))]
    array([ 1.,  1., -1., -1.])
    """
    groups = [np.flatnonzero(y == y[0]), np.flatnonzero(y != y[0])]
    groups = groups if balanced else [np.arange(len(y))]
    shape = 1 + DRAWN_AT_ONCE // size, size // len(groups)
    while True:
        yield from np.hstack([rows[rng.integers(len(rows), size=shape)] for rows in groups])


def descend(
    start: Start, X: Array, y: Floats, lam: float, descent: Descent, rng: np.random.Generator
) -> tuple[Network, Floats]:
    r"""Return the trained network, and the mean loss of the batch at each step.

    .. math:: v \leftarrow \text{momentum} \cdot v - \text{rate} \cdot g, \qquad
        \theta \leftarrow \theta + v

    g is the objective's gradient on one batch, times the freedom. The work is done in 32-bit
    floats, which halves its cost; their rounding is far below the noise of a batch.

    A network with no hidden layer, on a feature that is always 0, can only learn its bias. The
    squared error leads it to the share of positives, and balanced batches lead it to 1/2:

    >>> start = Start(Network([1], []), freedom=np.ones(2), penalty=np.zeros(2), anchor=np.zeros(2))
    >>> X, y = np.zeros((10, 1)), np.array([1.0] + [-1.0] * 9)
    >>> for balanced in (False, True):
    ...     descent = Descent("squared", balanced, 200, 64, 0.1, momentum=0, decay=True)
    ...     network, _ = descend(start, X, y, 0, descent, np.random.default_rng(0))
    ...     print(network.layers[-1].b.round(1))
    [0.1]
    [0.5]
    """
    # Any harder, and one step of the penalty would carry a weight past its anchor.
    pull = np.minimum(2 * lam * start.penalty * (start.freedom > 0), 1 / descent.learning_rate)
    loss, history = NETWORK_LOSSES[descent.loss], np.empty(descent.steps)
    draws = batches(y, descent.batch_size, descent.balanced, rng)
    with np.errstate(over="ignore", invalid="ignore"):  # _checked looks at where it ended
        X, y, theta = map(_single, (X, y, start.network.theta))
        freedom, pull, anchor = map(_single, (start.freedom, pull, start.anchor))
        network, velocity = start.network.like(theta), np.zeros_like(theta)
        gradient = network.filled(0)
        for step, (rate, rows) in enumerate(zip(descent.rates(), draws, strict=False)):
            outputs, labels = network.forward(X.take(rows, axis=0)), y.take(rows)
            f = outputs[-1][:, 0]
            history[step] = loss.value(labels, f).sum()
            slopes = loss.derivative(labels, f).astype(np.float32) / len(rows)
            backpropagate(network, outputs, slopes, gradient)
            velocity *= descent.momentum
            velocity -= rate * (freedom * gradient.theta + pull * (theta - anchor))
            theta += velocity
            if start.project:
                start.project(network)
    return _checked(start.network, theta), history / descent.batch_size


def _single(values: Array) -> Array:
    return np.array(values, np.float32, order="C")


def _checked(start: Network, theta: Array) -> Network:
    """Return the result in 64 bits. A weight that never moved gets its exact value back."""
    if not np.isfinite(theta).all():
        raise ValueError(
            "training diverged: a weight is no longer finite; lower learning_rate, or scale "
            "the features with scaling='rank'"
        )
    return start.like(np.where(theta == _single(start.theta), start.theta, theta))
