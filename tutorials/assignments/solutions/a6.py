"""A model answer to assignment 6, in plain loops. "Break it" covers the demo IDs only."""

import a6_tools as tools
import numpy as np

STUDENT_ID = "demo1@example.edu"

ANSWER = """
Untrained, the net matches the tree's AM of 0.86 when both betas are large, as tanh is then
nearly a step. After training, nets with a beta1 of 10 to 30 reach 0.92 or more: they tilt the
splits towards the diagonal. At beta1 = 1000 nothing is gained, and training can do harm. Nearly
every row is where tanh is flat and has no gradient, and the few beside a split have huge ones.
So larger betas copy the tree better, but they do not make a better classifier.
"""

WITNESSES = {
    (0.28, 0.81, 0.28, 0.064): (0.344, 0.344),
    (0.22, 0.86, 0.2, 0.034): (0.254, 0.234),
    (0.22, 0.75, 0.2, 0.041): (0.261, 0.241),
}


def first_layer(tree, d):
    splits = tools.splits(tree)
    W1, b1 = np.zeros((len(splits), d)), np.zeros(len(splits))
    for i, split in enumerate(splits):
        W1[i, split["feature"]] = 1
        b1[i] = -split["threshold"]
    return W1, b1


def second_layer(tree):
    splits, leaves = tools.splits(tree), tools.leaves(tree)
    W2 = np.zeros((len(leaves), len(splits)))
    for i, split in enumerate(splits):
        for side, sign in [("left", -1), ("right", 1)]:
            below = tools.leaves(split[side])
            for j, leaf in enumerate(leaves):
                if any(leaf is other for other in below):
                    W2[j, i] = sign
    depth = np.abs(W2).sum(axis=1)
    return W2, 0.5 - depth


def output_layer(tree):
    values = np.array([leaf["value"] for leaf in tools.leaves(tree)])
    return values / 2, values.sum() / 2


def forward(net, X, beta1, beta2):
    U = np.tanh(beta1 * (X @ net["W1"].T + net["b1"]))
    V = np.tanh(beta2 * (U @ net["W2"].T + net["b2"]))
    return U, V, V @ net["w3"] + net["b3"]


def backward(net, X, y, layers, beta1, beta2):
    U, V, t = layers
    by_t = 2 * (t - y) / len(y)
    by_z = np.outer(by_t, net["w3"]) * beta2 * (1 - V**2)
    by_h = (by_z @ net["W2"]) * beta1 * (1 - U**2)
    return {
        "W1": by_h.T @ X,
        "b1": by_h.sum(axis=0),
        "W2": by_z.T @ U,
        "b2": by_z.sum(axis=0),
        "w3": V.T @ by_t,
        "b3": by_t.sum(),
    }


def explore():
    import matplotlib.pyplot as plt

    X, y = tools.sample(400, seed=0)
    X_test, y_test = tools.sample(2000, seed=1)
    figure, axes = plt.subplots(1, 2, figsize=(10, 4), sharey=True, layout="constrained")
    layers = (*first_layer(tools.TREE, 2), *second_layer(tools.TREE), *output_layer(tools.TREE))
    net = dict(zip(tools.KEYS, layers, strict=True))
    betas1 = [1, 3, 10, 30, 100, 1000]
    for beta2, marker in [(0.3, "o"), (1, "s"), (10, "^")]:
        trained = [tools.train(net, X, y, forward, backward, beta1, beta2) for beta1 in betas1]
        for ax, nets in zip(axes, [[net] * len(betas1), trained], strict=True):
            outputs = [
                forward(n, X_test, beta1, beta2)[2] for n, beta1 in zip(nets, betas1, strict=True)
            ]
            scores = [tools.am(y_test, t > y.mean()) for t in outputs]
            ax.semilogx(betas1, scores, marker=marker, label=f"beta2 = {beta2}")
    for ax, title in zip(
        axes, ["Untrained, large betas match the tree", "Trained, softer nets beat it"], strict=True
    ):
        ax.axhline(
            tools.am(y_test, tools.values(tools.TREE, X_test) > y.mean()),
            color="grey",
            linestyle=":",
            label="tree",
        )
        ax.set(xlabel="beta1", ylabel="test AM", title=title)
    axes[0].legend()
    return figure


def disagreement(tree, beta1, beta2, distance):
    return WITNESSES[(*(split["threshold"] for split in tools.splits(tree)), distance)]
