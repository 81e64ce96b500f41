# %% [markdown]
# # 12. How is a tree exactly a network?
#
# A tree follows one path through a list of questions. A neural network multiplies matrices. They
# look unrelated, yet any tree can be rewritten as a network that gives the same output for every
# input, with no training at all. You will build that network by hand, one layer at a time. It is
# where Hellinger Net starts from.
#
# **Have open:** the slides from "From HDDT to Hellinger Net" to "Output Layer".
#
# **Time:** about 25 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap

from reference import (
    HellingerNet,
    HellingerTree,
    dense_parameters,
    load_dataset,
    sparse_parameters,
    tree_to_network,
)
from reference.network_plots import plot_network
from reference.plots import BLUE, ORANGE, use_style
from reference.tree_plots import plot_tree

use_style()

# %% [markdown]
# ## The tree, and one row to follow
#
# Here is a Hellinger tree for the software modules of `pc1`, where label 1 means a defect. It has
# $k = 4$ leaves. Each cut turns one leaf into two, so a tree with $k$ leaves always has $k - 1$
# cuts. Each box says how many of its rows are positive, and the leaves vote at $\hat p$.

# %% mystnb={"image": {"alt": "A tree with three cuts, on blank lines, Halstead level and comment lines, and four leaves."}}
data = load_dataset("pc1")
names = ["lines_blank", "halstead_level", "lines_comment"]
X, y = data.X[:, [data.names.index(name) for name in names]], data.y
model = HellingerTree(max_leaves=4).fit(X, y)
print(model.rules(names, digits=3))

fig, ax = plt.subplots(figsize=(4.8, 3.8))
plot_tree(model, names, ax)
for letter, place in zip("ABCD", [(3, 1.45), (2, 2.45), (0, 3.45), (1, 3.45)], strict=True):
    ax.text(*place, letter, ha="center", weight="bold")
plt.show()

# %% [markdown]
# Number the cuts 0, 1, 2 from the top. The leaves are A to D.
#
# We will follow a module with 2 blank lines, a Halstead level of 0.1 (a measure of how tersely it
# is written) and 5 lines of comment. It goes left, left and right, so it lands in D. The tree's
# output is that leaf's share of positives.

# %%
x = np.array([2, 0.1, 5])
print(f"the tree says {model.predict_proba([x])[0, 1]:.3f}")

# %% [markdown]
# ## What a network is
#
# A *unit*, or neuron, multiplies each of its inputs by a *weight*, adds them up, adds a constant
# called the *bias* (Chapter 4's intercept), and passes the total through a function called the
# *activation*. A *layer* is several units that read the same inputs. If the inputs are a row $a$,
# the layer's totals are $z = aW + b$: the matrix $W$ has a row for each input and a column for each
# unit. A *network* feeds each layer's outputs to the next. Every layer but the last is called
# *hidden*.
#
# Our activation is a step, which the slides call $\tau$. It gives $+1$ if the total is at least 0,
# and $-1$ otherwise. A unit that gives $+1$ is said to *fire*.


# %%
def step(z):
    return np.where(z >= 0, 1, -1)


# %% [markdown]
# ## Layer 1: ask every question at once
#
# A row goes right at a cut if one feature is at least the cut's threshold, that is, if
#
# $$\text{feature} - \text{threshold} \ge 0.$$
#
# That is already a unit. It has weight 1 on that feature, weight 0 on the others, and minus the
# threshold as its bias. Its output is $+1$ for "go right" and $-1$ for "go left". We give each cut
# one unit, and call their outputs $u$.

# %%
W1 = np.eye(3)  # as it happens, cut i asks about feature i
b1 = -np.array([6.5, 0.46, 2.5])

u = step(x @ W1 + b1)
print("totals", x @ W1 + b1, "-> u =", u)

# %% [markdown]
# Left, left, right. The tree asks only the questions on a row's path, whereas this layer asks all
# of them. The next layer has to pick out the answers that matter.
#
# ## Layer 2: which leaf agrees with all its answers?
#
# A row is in leaf D if it goes left at cut 0 **and** left at cut 1 **and** right at cut 2. Write
# that path as weights: $-1$ for left, $+1$ for right, and 0 for a cut that is not on the path. Each
# leaf gets one unit, and so one column of weights. We call these units' outputs $v$.

# %%
W2 = np.array(
    [
        # A   B   C   D
        [+1, -1, -1, -1],  # cut 0
        [0, +1, -1, -1],  # cut 1
        [0, 0, -1, +1],  # cut 2
    ]
)
depth = np.abs(W2).sum(axis=0)
print("depth of each leaf:", depth)
print("u @ W2:            ", u @ W2)

# %% [markdown]
# Weight times answer is $+1$ where the row agrees with the leaf's path, and $-1$ where it
# disagrees. So a leaf whose path has $l$ cuts, its *depth*, collects $l$ if all agree. Each
# disagreement turns a $+1$ into a $-1$, and so costs 2.
#
# **Guess first:** what bias makes a leaf's unit fire only when all of its answers agree?
#
# The slides take $\tfrac12 - l$. With $m$ disagreements the total is then
#
# $$(l - 2m) + \big(\tfrac12 - l\big) = \tfrac12 - 2m,$$
#
# which is positive only for $m = 0$.

# %%
b2 = 0.5 - depth

v = step(u @ W2 + b2)
print("totals", u @ W2 + b2, "-> v =", v)

# %% [markdown]
# Only D fires. This is so for every row: its own leaf agrees with all its answers, and the path to
# any other leaf turns off the row's path at some cut, where it must disagree.
#
# ## Layer 3: read out that leaf's value
#
# Let $\bar Y_j$ be the share of positives in leaf $j$. The number $(v_j + 1)/2$ is 1 for the leaf
# that fires and 0 for the others. So the tree's output is
#
# $$t = \sum_j \bar Y_j \, \frac{v_j + 1}{2}.$$
#
# Multiply out, and this too is a unit. It has weights $\bar Y_j / 2$, bias $\sum_j \bar Y_j / 2$,
# and no activation. The slides call layer 2 an AND and this layer an OR: the row is in A, or in B,
# and so on.

# %%
means = np.array([59 / 356, 9 / 55, 2 / 591, 7 / 107])
W3, b3 = means / 2, means.sum() / 2
print(f"the network says {v @ W3:.3f} + {b3:.3f} = {v @ W3 + b3:.3f}")

# %% [markdown]
# The same number as the tree's. Here is the whole network, with our row's path lit and each unit's
# output written on it. The leaves run from A at the top to D at the bottom.

# %% mystnb={"image": {"alt": "The network of the tree: three features, three cut units, four leaf units and one output. The three cuts and the one leaf on the row's path are lit."}}
untrained = HellingerNet.literal(
    max_leaves=4, midpoints=True, scaling=None, steps=0, beta_1=np.inf, beta_2=np.inf
).fit(X, y)  # no training and sharp steps: the network that we have just built
print(f"output {untrained.layer_outputs([x])[-1].item():.3f}")

fig, ax = plt.subplots(figsize=(5.4, 3.4))
plot_network(untrained, x, names, ax)
ax.set_xticks(range(4), ["features", "cuts, u", "leaves, v", "output, t"])
ax.set_title("Only the row's own leaf fires, and the output is its value")
plt.show()

# %% [markdown]
# ## Every row, and any tree
#
# Put together, the network is three lines. We check it on all the modules, and check that the
# library's `tree_to_network` writes down the same weights.


# %%
def network(X):
    u = step(X @ W1 + b1)
    v = step(u @ W2 + b2)
    return v @ W3 + b3


assert np.allclose(network(X), model.predict_proba(X)[:, 1])

layers = tree_to_network(model.tree_, d=3).layers
for layer, (W, b) in zip(layers, [(W1, b1), (W2, b2), (W3[:, None], b3)], strict=True):
    assert np.allclose(layer.W, W) and np.allclose(layer.b, b)
print(f"tree and network agree on all {len(X)} rows")

# %% [markdown]
# Nothing in the argument depended on this tree. Take a full-grown one, on all 21 features.
#
# **Guess first:** it is many levels deep. How many hidden layers does its network need?

# %% mystnb={"image": {"alt": "The second layer's weights for a full-grown tree, as a grid of cuts by leaves. Most entries are zero."}}
big = HellingerTree().fit(data.X, y)
net = tree_to_network(big.tree_, d=21)
assert np.allclose(net(data.X), big.predict_proba(data.X)[:, 1])

paths = net.layers[1].W
print(f"{big.n_leaves_} leaves, the deepest at depth {np.abs(paths).sum(axis=0).max():.0f}")
print(f"units in the hidden layers: {net.widths[1:]}")
print(f"weights of layer 2 that are 0: {np.mean(paths == 0):.0%}")

fig, ax = plt.subplots(figsize=(5.2, 4.2))
image = ax.imshow(paths, cmap=ListedColormap([BLUE, "#F2F2F2", ORANGE]), vmin=-1.5, vmax=1.5)
bar = fig.colorbar(image, shrink=0.6)
bar.set_ticks([-1, 0, 1], labels=["-1: left", "0: not on\nthe path", "+1: right"])
ax.set(xlabel="leaf", ylabel="cut", title="Most of the second layer's weights are 0")
plt.show()

# %% [markdown]
# Still two. The tree's depth has turned into the network's width. Each column of the picture is one
# leaf's path, and the top row is full because every path starts at the root.
#
# ## How many numbers is that?
#
# The weights and biases are the network's *parameters*. If we keep only the connections that the
# tree uses, the network is *sparse*:
#
# | Layer | Weights | Biases |
# | --- | --- | --- |
# | cuts | $k - 1$ | $k - 1$ |
# | leaves | $\sum_j l_j$ | $k$ |
# | output | $k$ | 1 |
#
# Here $l_j$ is the depth of leaf $j$. A tree is *balanced* if its leaves are all equally deep,
# which has nothing to do with balanced classes. Each level then doubles the nodes, so every $l_j$
# is $\log_2 k$, and the count grows like $k \log k$, as the slides say. If every unit may read the
# whole layer before it, the network is *dense*, and with $d$ features it has about $dk + k^2$
# parameters.

# %%
k = big.n_leaves_
assert sparse_parameters(big.tree_) == 4 * k - 1 + np.abs(paths).sum()
print(f"sparse {sparse_parameters(big.tree_)}, dense {dense_parameters(k, d=21)}")
print(f"to be learnt from {y.sum()} positive rows")

# %% [markdown]
# So far we have gained nothing: the network is a roundabout way to run the tree. But its thresholds
# and leaf values are now entries of matrices, and those can be *adjusted*. The two counts above
# warn that we shall have to do so with care.
#
# ## What to remember
#
# - A tree with $k$ leaves is a network with hidden layers of $k - 1$ and $k$ units, however deep
#   the tree is.
# - Layer 1 answers every question. Layer 2 finds the one leaf that agrees with all its answers. The
#   output reads that leaf's value.
# - The match is exact, and owes nothing to the Hellinger distance. Any tree will do.
#
# ## Exercises
#
# **1.** Work through the three layers on paper for a module with 10 blank lines, level 0.6 and no
# comments. Why do its answers to cuts 1 and 2 not change the output?
#
# <details><summary>Answer</summary>
#
# $u = (1, 1, -1)$. The totals of layer 2 are $(0.5, -1.5, -3.5, -5.5)$, so only A fires, and the
# output is 0.166. Leaf A has weight 0 on cuts 1 and 2. The other leaves have already lost 2 at cut
# 0, and no other answer can win that back.
#
# </details>
#
# **2.** Could the $\tfrac12$ in the bias of layer 2 be another number? Which would leave the widest
# safety margin?
#
# <details><summary>Answer</summary>
#
# With $c$ in its place, the row's own leaf has total $c$ and the others at most $c - 2$. So any $c$
# with $0 \le c < 2$ works, and $c = 1$ keeps both a distance 1 from the step. The slides say that
# the other leaves get at most $-1/2$. That is true but loose, as they get at most $-3/2$.
#
# </details>
#
# **3.** The paper's $\mathrm{sign}$ gives $-1$ at 0, whereas $\tau$ gives $+1$. For which rows
# would that change the output?
#
# <details><summary>Answer</summary>
#
# For rows that lie exactly on a cut of their own path. The tree sends them right and the network
# would send them left. Layer 2 is safe, since its totals are never 0. This sounds like a quibble,
# but the slides put every cut exactly on a training row. It will matter in the next chapter.
#
# </details>
#
# **4.** Our small tree is a chain: every cut has a leaf on one side. How many parameters has the
# sparse network of a chain with 64 leaves? And that of a balanced tree?
#
# <details><summary>Answer</summary>
#
# The chain's depths are $1, 2, \dots, 63$ and 63 again, so it has 2334 parameters. The balanced
# tree's 64 leaves all have depth 6, so it has 639. The count $k \log k$ really does need balance.
#
# </details>

# %% tags=["hide-cell"]
other = np.array([10, 0.6, 0])
u = step(other @ W1 + b1)
print("1.", u, u @ W2 + b2, f"{network(other):.3f}")
print("4.", 4 * 64 - 1 + sum(range(64)) + 63, "and", 4 * 64 - 1 + 64 * 6)

# %% [markdown]
# **In the library:** [tree_network.py](../reference/tree_network.py).
#
# **Next:** [13. What do softening and training buy?](13_softening.ipynb)
