"""How is a tree a network, and how far from the tree does tanh take it?

Source: Chakraborty, from slide "From HDDT to Hellinger Net" to "Finishing touches".

Notation: a tree with k leaves asks k - 1 questions. Unit i of the first layer is node
``tree.splits[i]``, and unit j of the second is node ``tree.leaves[j]``, at depth l_j. With τ
the step from -1 to +1 at 0,

    u_i = τ(x[feature_i] - threshold_i)      which side of cut i is x on?
    v_j = τ(Σ_i b_ij u_i - l_j + 1/2)        did x take every turn on the way to leaf j?
    t   = Σ_j (Ȳ_j / 2) v_j + Σ_j Ȳ_j / 2    the value Ȳ of that one leaf

Read next: :mod:`reference.sgd`, for how it is trained, or skip to
:mod:`reference.hellinger_net`.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .backprop import Layer, Network, Tanh
from .inputs import Floats, as_features
from .losses import sigmoid
from .nodes import Tree


def partition_layer(tree: Tree, d: int) -> Layer:
    """Return the first hidden layer: z_i = x[feature_i] - threshold_i, for d features.

    >>> from reference.tree import HellingerTree
    >>> tree = HellingerTree(cutoff=2).fit([[0, 1], [0, 3]], [0, 1]).tree_
    >>> W, b = partition_layer(tree, d=2)
    >>> W.tolist(), b.tolist()
    ([[0.0], [1.0]], [-2.0])
    """
    asks_about = np.arange(d)[:, None] == tree.feature[tree.splits]
    return Layer(asks_about.astype(float), -tree.threshold[tree.splits])


def path_signs(tree: Tree) -> Floats:
    """Return b_ij: +1 if leaf j lies right of cut i, -1 if left, 0 if it is not below it.

    >>> from reference.tree import HellingerTree
    >>> path_signs(HellingerTree(cutoff=2).fit([[0], [1], [2]], [0, 1, 0]).tree_)
    array([[-1.,  1.,  1.],
           [ 0., -1.,  1.]])
    """
    turns = np.zeros((len(tree.left), len(tree.splits)), np.int8)
    for i, node in enumerate(tree.splits):  # a child's path is its parent's, and one turn more
        children = slice(tree.left[node], tree.left[node] + 2)
        turns[children] = turns[node]
        turns[children, i] = -1, 1
    return turns[tree.leaves].T.astype(float)


def and_layer(tree: Tree) -> Layer:
    """Return the second hidden layer: z_j = Σ_i b_ij u_i - l_j + 1/2.

    A point that takes w wrong turns on the path to leaf j has z_j = 1/2 - 2w. So z is 1/2 at
    its own leaf, and at most -3/2 at every other.

    >>> from reference.tree import HellingerTree
    >>> tree = HellingerTree(cutoff=2).fit([[0], [1], [2]], [0, 1, 0]).tree_
    >>> and_layer(tree)(np.array([[-1.0, 1.0]]))
    array([[ 0.5, -3.5, -1.5]])
    """
    signs = path_signs(tree)
    return Layer(signs, 0.5 - np.abs(signs).sum(axis=0))


def or_layer(values: Floats) -> Layer:
    """Return the output layer: Σ_j Ȳ_j (v_j + 1)/2, which is Ȳ_j if only v_j is +1.

    >>> or_layer(np.array([0.25, 0.75]))(np.array([[-1.0, 1.0]]))
    array([[0.75]])
    """
    return Layer(values[:, None] / 2, np.array([values.sum() / 2]))


def tree_to_network(
    tree: Tree, d: int, beta_1: float = np.inf, beta_2: float = np.inf, values: Floats | None = None
) -> Network:
    """Return the tree as a network on d features: exactly, or softened by finite betas.

    ``values`` gives the output at each leaf, in place of its share of positives.

    >>> from reference.tree import HellingerTree
    >>> X = np.array([[0.0], [1.0], [2.0]])
    >>> tree = HellingerTree(cutoff=2).fit(X, [0, 1, 0]).tree_
    >>> tree_to_network(tree, 1)(X), tree_to_network(tree, 1, 5, 2)(X).round(2)
    (array([0., 1., 0.]), array([0.  , 0.87, 0.  ]))
    """
    network = Network([d, len(tree.splits), len(tree.leaves)], [Tanh(beta_1), Tanh(beta_2)])
    values = tree.mean[tree.leaves] if values is None else values
    layers = partition_layer(tree, d), and_layer(tree), or_layer(values)
    for (W, b), layer in zip(network.layers, layers, strict=True):
        W[:], b[:] = layer
    return network


def soft_bounds(tree: Tree, X: ArrayLike, beta_1: float, beta_2: float) -> tuple[Floats, Floats]:
    r"""Return the least and the most that (soft network - tree) can be at each row.

    Let x lie in a leaf of depth l, at distance δ from the nearest cut on its own path, and let
    ε = 1 - tanh(β₁δ). Its own leaf has z ≥ 1/2 - lε. Every other leaves that path somewhere,
    so it has z ≤ -3/2 + ε. Since (tanh(z) + 1)/2 = σ(2z) and each Ȳ lies in [0, 1],

    .. math::

        -\sigma(-\beta_2 (1 - 2 l \varepsilon)) \le t_{\text{soft}} - t
        \le (k - 1) \, \sigma(-\beta_2 (3 - 2 \varepsilon))

    On a cut ε is 1 whatever β₁ is, and the network can lose the whole of the leaf's value:

    >>> from reference.tree import HellingerTree
    >>> tree = HellingerTree(cutoff=2).fit([[0], [1]], [0, 1]).tree_
    >>> soft_bounds(tree, [[0.5], [0.6]], beta_1=1000, beta_2=5)[0].round(3)
    array([-0.993, -0.007])
    """
    rows = as_features(X)
    on_path = path_signs(tree).T[np.searchsorted(tree.leaves, tree.leaf_of(rows))] != 0
    distance = np.abs(partition_layer(tree, rows.shape[1])(rows))
    epsilon = 1 - np.tanh(beta_1 * distance.min(axis=1, where=on_path, initial=np.inf))
    lower = -sigmoid(-beta_2 * (1 - 2 * on_path.sum(axis=1) * epsilon))
    return lower, len(tree.splits) * sigmoid(-beta_2 * (3 - 2 * epsilon))


def sparse_parameters(tree: Tree) -> int:
    """Count the weights and biases on the tree's own edges: 4k - 1 + Σ l_j.

    For a balanced tree Σ l_j = k log₂ k, which is the slides' O(k log k).

    >>> from reference.tree import HellingerTree
    >>> sparse_parameters(HellingerTree(cutoff=2).fit([[0], [1], [2]], [0, 1, 0]).tree_)
    16
    """
    depth = dict(tree.walk())
    return 4 * len(tree.leaves) - 1 + sum(depth[leaf] for leaf in tree.leaves.tolist())


def dense_parameters(k: int, d: int) -> int:
    """Count them when every unit sees the whole layer below: (d + 1)(k - 1) + k² + k + 1.

    This is the slides' O(pk + k²), and it does not depend on the tree's shape.

    >>> dense_parameters(k=3, d=1)
    17
    """
    return (d + 1) * (k - 1) + k**2 + k + 1
