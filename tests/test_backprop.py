"""Gradients match finite differences, and descent takes the steps that it says it takes."""

import copy
import pickle

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from reference.backprop import Network, Squasher, Tanh, backpropagate
from reference.sgd import NETWORK_LOSSES, Descent, Start, batches, descend
from tests.tally import tally

STEP = 1e-6
DIFFERENCING = 1e-6  # rounding costs 1e-16 / STEP times the loss, and curvature STEP² β³
SINGLE = 1e-5  # a few steps in 32-bit floats
ACTIVATIONS = st.sampled_from([Tanh(), Tanh(0.3), Tanh(3), Squasher()])


def differences(function, theta):
    nudges = STEP * np.eye(len(theta))
    return np.array([function(theta + h) - function(theta - h) for h in nudges]) / (2 * STEP)


def random_case(seed, widths, activations):
    rng, network = np.random.default_rng(seed), Network(widths, activations)
    network.theta[:] = rng.normal(size=len(network.theta))
    return network, rng.normal(size=(6, widths[0])), np.array([1.0, -1, -1, -1, 1, -1])


@pytest.mark.theorems
@pytest.mark.parametrize("loss", NETWORK_LOSSES.values(), ids=NETWORK_LOSSES)
@given(st.integers(0, 10**6), st.lists(st.tuples(st.integers(0, 3), ACTIVATIONS), max_size=3))
def test_every_gradient_matches_finite_differences(loss, seed, hidden):
    network, X, y = random_case(seed, [2, *(k for k, _ in hidden)], [a for _, a in hidden])
    assume(np.abs(network(X) - (y > 0)).min() > 1e-3)  # off the kink of the L1 loss
    gradient = network.filled(np.nan)
    backpropagate(network, network.forward(X), loss.derivative(y, network(X)), gradient)
    measured = differences(lambda theta: loss.value(y, network.like(theta)(X)).sum(), network.theta)
    assert gradient.theta == pytest.approx(measured, rel=DIFFERENCING, abs=DIFFERENCING)
    tally("Slides: backpropagation")


@pytest.mark.parametrize("loss", NETWORK_LOSSES)
@pytest.mark.parametrize(("momentum", "decay"), [(0, False), (0.9, True)])
def test_descent_follows_the_stated_objective(loss, momentum, decay):
    network, X, y = random_case(1, [2, 3, 2], [Tanh(2), Tanh(0.5)])
    freedom, penalty, anchor = np.random.default_rng(2).random((3, len(network.theta)))
    freedom[::4] = 0
    free, charge = freedom > 0, NETWORK_LOSSES[loss].value
    descent = Descent(loss, True, 3, 4, 0.1, momentum, decay)
    start = Start(network, freedom, penalty, anchor)
    trained, history = descend(start, X, y, 0.2, descent, np.random.default_rng(3))

    theta, velocity, draws = network.theta, 0, batches(y, 4, True, np.random.default_rng(3))
    for step in range(3):
        rows = next(draws)

        def risk(theta, rows=rows):
            return charge(y[rows], network.like(theta)(X[rows])).mean()

        def objective(theta, risk=risk):
            return risk(theta) + 0.2 * np.sum(
                (penalty * (theta - anchor) ** 2)[free] / freedom[free]
            )

        assert history[step] == pytest.approx(risk(theta), abs=SINGLE)
        rate = 0.1 * (1 - decay * step / 3)
        velocity = momentum * velocity - rate * freedom * differences(objective, theta)
        theta = theta + velocity
    assert trained.theta == pytest.approx(theta, abs=SINGLE)
    assert (trained.theta[~free] == network.theta[~free]).all()


@pytest.mark.parametrize(
    ("balanced", "share"), [(True, [1 / 2] + [1 / 6] * 3), (False, [1 / 4] * 4)]
)
def test_batches_weigh_the_rows_as_the_risk_does(balanced, share):
    draws = batches(np.array([1.0, -1, -1, -1]), 100, balanced, np.random.default_rng(0))
    rows = np.concatenate([next(draws) for _ in range(400)])
    assert np.bincount(rows) / len(rows) == pytest.approx(share, abs=0.01)


def test_blocks_of_rows_give_the_outputs_of_the_formula():
    network, _, _ = random_case(0, [2, 600], [Tanh(2)])
    X = np.random.default_rng(0).normal(size=(200, 2))
    (W, b), (w, c) = network.layers
    assert network(X) == pytest.approx((np.tanh(2 * (X @ W + b)) @ w + c).ravel())


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_a_copy_keeps_its_layers_as_views(duplicate):
    network = Network([1, 1], [Tanh()])
    twin = duplicate(network)
    twin.theta[0] = 7
    assert (twin.layers[0].W[0, 0], network.layers[0].W[0, 0]) == (7, 0)
