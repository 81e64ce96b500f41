"""The hard network is its tree, and the soft one stays within the stated bound."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from reference import HellingerNet, HellingerTree
from reference.nodes import LEAF, Tree
from reference.tree_network import (
    dense_parameters,
    path_signs,
    soft_bounds,
    sparse_parameters,
    tree_to_network,
)
from tests.known import cases, exactly
from tests.tally import tally

ROUNDING = 1e-12  # the output is a sum of a few dozen numbers no larger than 1
GRID = st.integers(0, 4).map(float)
EXTREME = st.sampled_from(
    [-1.7e308, -1e-320, 0.0, 5e-324, 1.0, 1 + 2e-16, 1.7e9, 1.7e9 + 1, 1.7e308]
)


@st.composite
def samples(draw, values=GRID):
    n = draw(st.integers(2, 25))
    X = draw(arrays(float, (n, 2), elements=values, fill=st.nothing()))
    y = draw(arrays(bool, n, fill=st.nothing()))
    y[:2] = True, False
    return X, y


def points_of_interest(X, tree):
    """Every pair of training values and thresholds, so that ties occur at every cut."""
    values = np.unique(np.r_[X.ravel(), tree.threshold[tree.splits]])
    return np.stack(np.meshgrid(values, values), axis=-1).reshape(-1, 2)


@pytest.mark.theorems
@given(samples() | samples(EXTREME), st.booleans())
def test_the_hard_network_equals_its_tree_everywhere(sample, midpoints):
    model = HellingerTree(cutoff=2, midpoints=midpoints).fit(*sample)
    points = points_of_interest(sample[0], model.tree_)
    expected = model.predict_proba(points)[:, 1]
    assert tree_to_network(model.tree_, 2)(points) == pytest.approx(expected, abs=ROUNDING)
    tally("Slides: hard net = tree")


@given(samples())
@pytest.mark.filterwarnings("ignore::reference.ConstantFitWarning")
def test_the_untrained_hard_net_votes_as_the_tree_does_even_on_a_tied_leaf(sample):
    net = HellingerNet.literal(steps=0, beta_1=np.inf, beta_2=np.inf, cutoff=5).fit(*sample)
    tree = HellingerTree(cutoff=5, threshold=0.5, midpoints=False).fit(*sample)
    assert net.predict(sample[0]).tolist() == tree.predict(sample[0]).tolist()


@pytest.mark.theorems
@given(samples(), st.floats(0.1, 50), st.floats(0.1, 5))
def test_the_soft_network_obeys_its_bound(sample, beta_1, beta_2):
    tree = HellingerTree(cutoff=2).fit(*sample).tree_
    points = points_of_interest(sample[0], tree)
    error = tree_to_network(tree, 2, beta_1, beta_2)(points) - tree.mean[tree.leaf_of(points)]
    lower, upper = soft_bounds(tree, points, beta_1, beta_2)
    assert (lower - ROUNDING <= error).all() and (error <= upper + ROUNDING).all()
    tally(
        "Slides: soft-net bound",
        (np.abs(error) / (np.where(error < 0, -lower, upper) + ROUNDING)).max(),
    )


def test_a_stump_attains_both_sides_of_the_bound():
    tree, X = HellingerTree(cutoff=2).fit([[0], [1]], [0, 1]).tree_, np.array([[0.2], [0.9]])
    lower, upper = soft_bounds(tree, X, 3, 2)
    assert tree_to_network(tree, 1, 3, 2)(X) - [0, 1] == pytest.approx([upper[0], lower[1]])


@cases("net_output")
def test_known_outputs(inputs, expected):
    root, child = inputs["nodes"]
    positives = np.array([11, 1, 10, 4, 6])
    tree = Tree(
        np.array([root["feature"], LEAF, child["feature"], LEAF, LEAF]),
        np.array([root["threshold"], np.inf, child["threshold"], np.inf, np.inf]),
        np.array([1, 1, 3, 3, 4]),
        positives,
        np.array([24, 8, 16, 8, 8]) - positives,
    )
    assert path_signs(tree).tolist() == inputs["path_signs_node_by_leaf"]
    assert tree.mean[tree.leaves].tolist() == inputs["leaf_means"]
    x, hard = np.array([inputs["x"]]), tree_to_network(tree, 2)
    _, u, _, t = hard.forward(x)
    assert u[0].tolist() == expected["hard_layer1"]
    assert hard.layers[1](u)[0].tolist() == expected["hard_layer2_preactivation"]
    assert t.item() == exactly(expected["tree_output"])
    soft = tree_to_network(tree, 2, inputs["beta1"], inputs["beta2"])
    assert soft(x).item() == exactly(expected["soft_output"])


def test_a_cut_at_a_data_value_loses_the_rows_on_it_and_a_midpoint_does_not():
    X, y = [[0]] * 10 + [[1]] * 2, [0] * 10 + [1] * 2
    for midpoints, eta_hat in [(False, 0), (True, 1)]:
        net = HellingerNet.literal(steps=0, beta_1=1e9, beta_2=50, midpoints=midpoints).fit(X, y)
        assert net.predict_proba([[1]])[0, 1] == pytest.approx(eta_hat, abs=ROUNDING)


def test_the_counts_are_those_of_the_weights_that_move():
    rng = np.random.default_rng(0)
    X, y = rng.random((200, 3)), rng.random(200) < 0.3
    for connections in ("tree", "dense"):
        net = HellingerNet.literal(connections=connections, beta_1=2, beta_2=0.2, steps=50)
        net.set_params(learning_rate=0.05, max_leaves=8).fit(X, y)
        count = sparse_parameters(net.tree_) if connections == "tree" else dense_parameters(8, 3)
        assert (
            np.count_nonzero(net.network_.theta != net.start_.theta) == count == net.n_parameters_
        )


def test_only_the_sparse_network_of_a_balanced_tree_has_k_log_k_parameters():
    corners = (np.arange(64)[:, None] >> np.arange(6)) & 1
    tree = HellingerTree(cutoff=2).fit(corners, corners.sum(axis=1) % 2).tree_  # parity
    assert sparse_parameters(tree) == 4 * 64 - 1 + 64 * 6
    assert dense_parameters(64, 6) == len(tree_to_network(tree, 6).theta) > 64**2
