"""How does a network compute its output, and the slope of its loss in every weight?

Source: Chakraborty, slides "First Hidden Layer output" (τ) and "Finishing touches" (tanh and
backpropagation). Every network in the library is one :class:`Network`.

Notation: a layer takes rows ``a`` to ``activation(z)``, where z = a W + b. ``theta`` is all
the weights and biases in one vector. ``delta`` is the slope of the loss in a layer's z.

Read next: :mod:`reference.tree_network`, which turns a tree into one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .inputs import Floats

Array = NDArray[Any]  # 64-bit floats, or 32-bit ones during training
BLOCK = 2**15  # numbers in one layer's output for a block of rows, which then stays in cache
MOST_WEIGHTS = 20_000_000


@dataclass(frozen=True)
class Tanh:
    """The activation tanh(βz). At β = ∞ it is the slides' τ, which is +1 at z = 0.

    >>> Tanh(2)(np.array([-0.5, 0.0])).round(3), Tanh(np.inf)(np.array([-0.5, 0.0]))
    (array([-0.762,  0.   ]), array([-1.,  1.]))
    """

    beta: float = 1.0

    def __call__(self, z: Array) -> Array:
        if self.beta == np.inf:
            return np.where(z >= 0, 1.0, -1.0)
        if z.dtype == np.float32:
            return np.asarray(np.tanh(self.beta * z))
        # In 64 bits, tanh(u) = 1 - 2 / (exp(2u) + 1) takes about half the time of np.tanh.
        with np.errstate(over="ignore"):
            a: Array = 2 * self.beta * z
            np.exp(a, out=a)
        a += 1
        np.divide(-2, a, out=a)
        a += 1
        return a

    def slope(self, a: Array) -> Array:
        """Return the derivative in z, given the output a."""
        return np.asarray(self.beta * (1 - a * a))


@dataclass(frozen=True)
class Squasher:
    """The logistic squasher σ(z) = 1 / (1 + exp(-z)), in a form that cannot overflow.

    >>> Squasher()(np.array([-1000.0, 0.0]))
    array([0. , 0.5])
    """

    def __call__(self, z: Array) -> Array:
        return np.asarray(0.5 + 0.5 * Tanh(0.5)(z))

    def slope(self, a: Array) -> Array:
        """Return the derivative in z, given the output a."""
        return np.asarray(a * (1 - a))


Activation = Tanh | Squasher


class Layer(NamedTuple):
    """``W`` has a row for each input and a column for each unit; ``b`` has an entry per unit."""

    W: Array
    b: Array

    def __call__(self, a: Array) -> Array:
        z: Array = np.dot(a, self.W)
        z += self.b
        return z


class Network:
    """Hidden layers of the given widths, and one linear output. All weights start at 0.

    ``layers`` are views of ``theta``, so writing to either changes both. An optimiser sees
    one vector, and a reader sees matrices.

    >>> network = Network([2, 1], [Tanh()])
    >>> network.theta[:] = [1, -1, 0, 3, 0.5]
    >>> network.layers[0].W.tolist(), network(np.array([[1.0, 1.0]]))
    ([[1.0], [-1.0]], array([0.5]))
    """

    def __init__(
        self, widths: Sequence[int], activations: Sequence[Activation], theta: Array | None = None
    ) -> None:
        """``widths`` counts the features, then the units of each hidden layer."""
        self.widths, self.activations = tuple(map(int, widths)), tuple(activations)
        shapes = list(pairwise([*self.widths, 1]))
        sizes = [(inputs + 1) * units for inputs, units in shapes]
        if sum(sizes) > MOST_WEIGHTS:
            raise ValueError(
                f"layers of widths {self.widths} need {sum(sizes):,} weights, and the limit is "
                f"{MOST_WEIGHTS:,}; use fewer leaves, hidden units or features"
            )
        self.theta = np.zeros(sum(sizes)) if theta is None else theta
        self.layers, start = [], 0
        for (inputs, units), size in zip(shapes, sizes, strict=True):
            block = self.theta[start : start + size].reshape(inputs + 1, units)
            self.layers.append(Layer(block[:-1], block[-1]))
            start += size

    def like(self, theta: Array) -> Network:
        """Return a network of this shape round another vector, such as a gradient."""
        return Network(self.widths, self.activations, theta)

    def filled(self, value: float) -> Network:
        """Return a network of this shape with one value in every place."""
        return self.like(np.full_like(self.theta, value))

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy and pickle the vector alone, so that the copy's layers are views of it too."""
        return Network, (self.widths, self.activations, self.theta)

    def forward(self, X: Array) -> list[Array]:
        """Return what every layer puts out: X first, and the output, as a column, last."""
        outputs = [X]
        for layer, activation in zip(self.layers, self.activations, strict=False):
            outputs.append(activation(layer(outputs[-1])))
        return [*outputs, self.layers[-1](outputs[-1])]

    def __call__(self, X: Floats) -> Floats:
        """Return the output for each row."""
        rows = max(64, BLOCK // max([1, *self.widths[1:]]))
        with np.errstate(over="ignore"):  # z may reach ±∞, where every activation is flat
            blocks = [self.forward(X[i : i + rows])[-1] for i in range(0, len(X), rows)]
        return np.concatenate(blocks)[:, 0]


def backpropagate(network: Network, outputs: list[Array], slopes: Array, into: Network) -> None:
    r"""Write the gradient of a sum of losses into ``into``, by the chain rule.

    ``outputs`` comes from :meth:`Network.forward`, and ``slopes`` is each row's ∂ℓ/∂f, which
    is the last layer's δ. A layer with input a then has

    .. math::

        \nabla W = a^\top \delta, \qquad \nabla b = 1^\top \delta, \qquad
        \delta_{\text{below}} = (\delta W^\top) \odot \text{activation}'

    >>> network = Network([1, 1], [Tanh()], np.array([0.0, 0.0, 3.0, 0.0]))
    >>> gradient = network.filled(0)
    >>> backpropagate(network, network.forward(np.array([[2.0]])), np.ones(1), gradient)
    >>> gradient.theta
    array([6., 3., 0., 1.])
    """
    delta, ones = slopes[:, None], np.ones(len(slopes), slopes.dtype)
    for i in reversed(range(len(network.layers))):
        np.dot(outputs[i].T, delta, out=into.layers[i].W)
        np.dot(ones, delta, out=into.layers[i].b)
        if i > 0:
            delta = np.dot(delta, network.layers[i].W.T)
            delta *= network.activations[i - 1].slope(outputs[i])


def random_like(network: Network, rng: np.random.Generator) -> Network:
    """Return random weights of the size that keeps signals from dying out or saturating.

    They are uniform within ±√(6 / (inputs + units)), as in scikit-learn's networks, and
    divided by β where a layer has one.

    >>> start = random_like(Network([3, 3], [Tanh(10)]), np.random.default_rng(0))
    >>> bool(0 < np.abs(start.layers[0].W).max() < 0.1)
    True
    """
    start = network.like(rng.uniform(-1, 1, len(network.theta)))
    for (W, b), activation in zip(start.layers, [*network.activations, None], strict=True):
        size = np.sqrt(6 / sum(W.shape)) / getattr(activation, "beta", 1)
        W *= size
        b *= size
    return start
