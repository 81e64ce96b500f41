# %% [markdown]
# # 13. What do softening and training buy?
#
# We have a network that equals a tree. Two more moves make it a Hellinger Net: smooth its steps,
# and train it. You will do both by hand, backpropagation included, and see when they improve on the
# tree and when they spoil it.
#
# **Have open:** the slides from "Finishing touches" to the theorem with conditions (A1) to (A4).
# **Time:** about 40 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np

from reference import (
    HellingerNet,
    HellingerTree,
    TwoGaussians,
    am,
    compare,
    condition_a1,
    hellinger_schedule,
    load_dataset,
    optimal_am,
    tree_to_network,
)
from reference.backprop import backpropagate
from reference.plots import BLACK, use_style
from reference.tree_plots import plot_boundary

use_style()

# %% [markdown]
# We return to the two clouds of [Chapter 11](11_hellinger_trees.ipynb), and their tree of eight
# leaves. The best boundary is a slanted line, which a tree can only imitate with stairs.

# %%
D = TwoGaussians(mu=[0.8, 0.6], cov=np.eye(2), p=0.1)
X, y = D.sample(600, random_state=0)
X_test, y_test = D.sample(20_000, random_state=1)
y, y_test = (y > 0).astype(int), (y_test > 0).astype(int)

tree = HellingerTree(max_leaves=8).fit(X, y)
print(f"the tree's test AM {am(y_test, tree.predict(X_test)):.3f}, the best {optimal_am(D):.3f}")

# %% [markdown]
# ## Softening
#
# Training nudges each weight in the direction that lowers a loss. With steps for activations there
# is no such direction, since a small nudge almost never changes any output. So the slides replace
# the step by the S-shaped curve $\tanh(\beta z)$, which runs smoothly from $-1$ to $+1$. The number
# $\beta$ sets how sharp it is. The layer of cuts gets $\beta_1$, and the layer of leaves $\beta_2$:
#
# $$u = \tanh\big(\beta_1 (x W_1 + b_1)\big),$$
#
# $$v = \tanh\big(\beta_2 (u W_2 + b_2)\big),$$
#
# $$t = v W_3 + b_3.$$


# %%
def forward(weights, X, beta_1, beta_2):
    W1, b1, W2, b2, W3, b3 = weights
    u = np.tanh(beta_1 * (X @ W1 + b1))
    v = np.tanh(beta_2 * (u @ W2 + b2))
    return u, v, v @ W3 + b3  # t is a column, with one entry for each row of X


def weights_of(tree):
    """Return W1, b1, W2, b2, W3 and b3, built as in Chapter 12."""
    return [
        part for layer in tree_to_network(tree.tree_, tree.n_features_in_).layers for part in layer
    ]


start = weights_of(tree)
assert np.allclose(forward(start, X, 3, 1)[2][:, 0], tree_to_network(tree.tree_, 2, 3, 1)(X))

# %% [markdown]
# The two betas do different things. To see them, take the smallest tree there is: one cut at 0,
# with leaf values 0 and 1.

# %% mystnb={"image": {"alt": "The soft output of a one-cut tree. A smaller beta 1 widens the ramp at the cut. A smaller beta 2 lowers the plateau on the right and raises that on the left."}}
stump = weights_of(HellingerTree(cutoff=2).fit([[-1], [1]], [0, 1]))
line = np.linspace(-1, 1, 401)[:, None]

fig, panels = plt.subplots(1, 2, sharey=True, figsize=(6.4, 3.2))
for ax in panels:
    ax.plot(line, line >= 0, color=BLACK, linewidth=0.8, label="tree")
    ax.set_xlabel("x")
for beta_1, beta_2, style in [(30, 3, "-"), (5, 1, "--"), (2, 0.3, ":")]:
    panels[0].plot(line, forward(stump, line, beta_1, 5)[2], style, label=rf"$\beta_1$ = {beta_1}")
    panels[1].plot(line, forward(stump, line, 30, beta_2)[2], style, label=rf"$\beta_2$ = {beta_2}")
    far = forward(stump, np.array([[-1], [1]]), 30, beta_2)[2][:, 0]
    print(f"beta_2 = {beta_2:3}: far left {far[0]:.2f}, far right {far[1]:.2f}")
panels[0].set(title=r"$\beta_1$ blurs the cut ($\beta_2$ = 5)", ylabel="output t")
panels[1].set(title=r"$\beta_2$ mixes the leaves ($\beta_1$ = 30)")
for ax in panels:
    ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# A small $\beta_1$ widens the strip beside a cut in which the output is wrong. A small $\beta_2$
# changes the output everywhere: the row's own leaf is only partly on, and the other leaves leak in.
#
# Look at $x = 0$ in the left panel. All three curves are near 0 there, though the tree says 1. On a
# cut, $u = \tanh(0) = 0$ *whatever $\beta_1$ is*. That agrees with neither path, so both leaves are
# left with their bias of $-1/2$, and neither fires. The slides put each cut on a data value, so
# some rows always fall into this crack.
#
# **Guess first:** the features of `breast_cancer` are categories, coded as 0 or 1. With the slides'
# cuts and huge betas, how many of the positives that the tree finds does its network find?

# %%
data = load_dataset("breast_cancer")
known = ~np.isnan(data.X).any(axis=1)
rows, labels = data.X[known], data.y[known]
for midpoints in (False, True):
    model = HellingerTree(max_leaves=8, midpoints=midpoints).fit(rows, labels)
    t = forward(weights_of(model), rows, beta_1=1e6, beta_2=50)[2][:, 0]
    by_tree, by_net = model.predict(rows) @ labels, (t > labels.mean()) @ labels
    print(f"midpoints={midpoints!s:5}: tree {by_tree}, network {by_net}")

# %% [markdown]
# None at all. The slides' cut on such a feature is at 1, so every row that goes right lies exactly
# on it. Cutting half way between values costs nothing and closes the crack, so the library does
# that.
#
# ## Backpropagation, on one row
#
# Now for training. Take the square loss, which for labels of 0 and 1 is $(t - y)^2$. Its best
# output is $\eta$ itself, so $t$ needs no link. We need its slope in every weight. A weight of the
# first layer changes $u$, which changes $v$, which changes $t$, which changes the loss. The chain
# rule says to multiply the slopes along the way. *Backpropagation* does so from the loss backwards,
# so that each product is worked out only once.
#
# Follow the one-cut tree, whose network has one $u$ and two $v$, with $\beta_1 = 2$ and
# $\beta_2 = 1$, on a positive row at $x = 0.25$. First go forwards.

# %%
W1, b1, W2, b2, W3, b3 = stump
x, beta_1, beta_2 = np.array([[0.25]]), 2, 1
u, v, t = forward(stump, x, beta_1, beta_2)
print(f"u {u[0].round(3)}, v {v[0].round(3)}, t {t.item():.3f}, loss {(t.item() - 1) ** 2:.3f}")

# %% [markdown]
# The output is 0.481, and should be 1. Going backwards, write $\delta$ for the slope of the loss in
# a unit's *total*, before its activation.
#
# 1. **At the output,** the slope of $(t - y)^2$ is $\delta_3 = 2(t - y)$.
# 2. **At a leaf.** Raising $v_j$ raises $t$ by that leaf's weight in $W_3$. Raising the leaf's
#    total raises $v_j$ by the slope of $\tanh(\beta_2 z)$. The slope of $\tanh$ is $1 - \tanh^2$,
#    so that is $\beta_2(1 - v_j^2)$. Multiply $\delta_3$ by both to get $\delta_2$.
# 3. **At a cut,** do the same. A cut feeds several leaves, so add up their $\delta_2$, each times
#    its weight in $W_2$. Then multiply by $\beta_1(1 - u^2)$ to get $\delta_1$.

# %%
delta_3 = 2 * (t - 1)
delta_2 = delta_3 @ W3.T * beta_2 * (1 - v**2)
delta_1 = delta_2 @ W2.T * beta_1 * (1 - u**2)
print(f"1. 2 * ({t.item():.3f} - 1) = {delta_3.item():.3f}")
print(f"2. {delta_3.item():.3f} * {W3[1, 0]} * {1 - v[0, 1] ** 2:.3f} = {delta_2[0, 1]:.3f}")
print(f"3. {delta_2[0, 1]:.3f} * {W2[0, 1]} * {2 * (1 - u.item() ** 2):.3f} = {delta_1.item():.3f}")

nudged = forward([W1, b1 + 1e-6, W2, b2, W3, b3], x, beta_1, beta_2)[2]
print(f"by nudging b1: {((nudged - 1) ** 2 - (t - 1) ** 2).item() / 1e-6:.3f}")

# %% [markdown]
# Line 2 shows the right leaf only. The left leaf's value is 0, so its weight in $W_3$ and its
# $\delta_2$ are 0.
#
# A bias adds straight to a total, so its slope is that unit's $\delta$, and nudging $b_1$ confirms
# it. The slope is negative, so training will raise $b_1$. That moves the cut to the left, and puts
# our row more firmly on the positive side. A weight is multiplied by its input first, so its slope
# is that input times $\delta$.
#
# For many rows at once, these are matrix products.


# %%
def gradient(weights, X, y, beta_1, beta_2):
    """Return the slope of the mean square loss in each of the six arrays."""
    _, _, W2, _, W3, _ = weights
    u, v, t = forward(weights, X, beta_1, beta_2)
    delta_3 = 2 * (t - y[:, None]) / len(y)
    delta_2 = delta_3 @ W3.T * beta_2 * (1 - v**2)
    delta_1 = delta_2 @ W2.T * beta_1 * (1 - u**2)
    layers = [(X, delta_1), (u, delta_2), (v, delta_3)]
    return [part for inputs, delta in layers for part in (inputs.T @ delta, delta.sum(axis=0))]


net = tree_to_network(tree.tree_, 2, beta_1=3, beta_2=1)
theirs = net.filled(0)  # arrays of the same shapes, to receive the library's slopes
backpropagate(net, net.forward(X), 2 * (net(X) - y) / len(y), into=theirs)
ours = np.concatenate([part.ravel() for part in gradient(start, X, y, 3, 1)])
assert np.allclose(ours, theirs.theta)
print(f"all {len(ours)} slopes agree with the library's")

# %% [markdown]
# ## Training
#
# *Stochastic gradient descent*, or SGD, draws a small *batch* of rows, takes a short step against
# their gradient, and repeats. It is Chapter 4's descent with cheaper, noisier steps, and `rate` is
# the step size. We let every weight move, even those that start at 0, so a cut can tilt. The square
# loss makes $t$ an estimate of $\eta$, so we answer 1 where $t > \hat p$.
#
# **Guess first:** the slides say that larger betas are better. Of a soft, a medium and a sharp
# network, which ends best?


# %% mystnb={"image": {"alt": "Decision boundaries before and after training, for soft, medium and sharp betas. The soft network starts poorly and ends with a smooth slanted boundary. The sharp one keeps the tree's stairs."}}
def train(weights, beta_1, beta_2, steps=2000, rate=0.01):
    rng = np.random.default_rng(0)
    for _ in range(steps):
        batch = rng.integers(len(y), size=32)
        slopes = gradient(weights, X[batch], y[batch], beta_1, beta_2)
        weights = [part - rate * slope for part, slope in zip(weights, slopes, strict=True)]
    return weights


class SoftTree:
    def __init__(self, weights, betas):
        self.weights, self.betas = weights, betas

    def predict(self, X):
        return (forward(self.weights, X, *self.betas)[2][:, 0] > y.mean()).astype(int)


fig, panels = plt.subplots(3, 2, sharex=True, sharey=True, figsize=(5.6, 7.8))
for row, betas in zip(panels, [(1, 0.5), (5, 2), (1000, 20)], strict=True):
    for ax, when, weights in zip(
        row, ("before", "after"), (start, train(start, *betas)), strict=True
    ):
        model = SoftTree(weights, betas)
        score = am(y_test, model.predict(X_test))
        print(f"betas {betas!s:10} {when:6} training: test AM {score:.2f}")
        plot_boundary(model, X[::3], y[::3], ax)  # a third of the rows, so as not to hide the line
        ax.set_title(f"betas {betas}\n{when} training: AM {score:.2f}")
        ax.label_outer()
fig.suptitle("Only a soft network can leave the tree's stairs")
plt.show()

# %% [markdown]
# The sharp network *is* the tree, and stays so. Its units sit at $\pm 1$, where the factors
# $1 - u^2$ and $1 - v^2$ are all but 0, so almost no slope gets back to the cuts. Such a unit is
# *saturated*. The middle network starts with cracks along its cuts, and training does little more
# than fill them.
#
# The softest network starts a little worse than the tree. But every weight can learn, and where the
# rows are, it ends close to the best line. Its test AM even passes the best possible, 0.841, which
# is just the luck of our test rows. To be trainable, the network has to stop being the tree.
#
# Run `python -m tutorials.explore_betas` to move both betas yourself, with the network before and
# after training side by side.
#
# ![The betas explorer: the same network before and after training, above a slider for each beta.](figures/explore_betas.png)
#
# ## On real data
#
# A straight boundary flatters a smooth model, so we need a fairer test. The slides give no loss,
# betas or step size, and the library has two readings of them.
#
# - `HellingerNet.literal()` follows the slides wherever they speak. It cuts at data values, has a
#   large $\beta_1$, trains only the tree's own connections, and votes at $1/2$.
# - `HellingerNet()` uses what this book has taught. It cuts at midpoints, has small betas, and
#   trains on the balanced logistic loss of the paper's Algorithm 2. It also replaces each value by
#   its rank within its feature, so that one $\beta_1$ suits every feature, and has a penalty that
#   pulls the cuts back towards the tree's.
#
# By default the second tunes that penalty and its output's bias on held-out rows. We switch this
# off to save time, and call the result "soft" in the table. To see what the tree adds, we also
# train a dense network of the same size from random weights.
#
# **Guess first:** how much is it worth to start from the tree?

# %%
quick = {"max_leaves": 16, "lam": 10, "recentre": False}
MODELS = {
    "tree, vote at prior": HellingerTree(max_leaves=16),
    "literal net": HellingerNet.literal(max_leaves=16),
    "literal, at prior": HellingerNet.literal(max_leaves=16, threshold="prior"),
    "soft, untrained": HellingerNet(**quick, steps=0),
    "soft, trained": HellingerNet(**quick),
    "soft, random start": HellingerNet(**quick, start="random", connections="dense"),
}
SETS = ["german", "page_blocks", "pc1"]
boards = [compare(load_dataset(name), methods=MODELS, splits=5) for name in SETS]
print(f"{'test AM':19}", *(f"{name:>11}" for name in SETS))
for name in MODELS:
    print(f"{name:19}", *(f"{board.mean(name):11.2f}" for board in boards))
tuned = compare(load_dataset("pc1"), methods={"net": HellingerNet(max_leaves=16)}, splits=5)
print(f"on pc1 with the tuning switched on: {tuned.mean('net'):.2f}")

# %% [markdown]
# The literal net is worse than the tree on all three sets. Chapter 11 warned us to look at the vote
# first, and voting at $\hat p$ does close most of the gap. Softening without training is worse than
# the tree too.
#
# Softened *and* trained, the net is ahead of the tree on `german`, and a little ahead on
# `page_blocks`. On `pc1` it loses until its tuning is switched back on: with so few positives it
# learns them by heart. The random start is behind on `page_blocks` and ahead on the other two. So
# the tree supplies a size and a readable first guess, but these runs cannot show that it raises AM.
#
# Five splits make a rough guide. [The manual](../docs/hellinger_net.md) has fuller measurements,
# and the next chapter says how large a gap has to be before you believe it.
#
# ## What the theorem promises
#
# The slides state that Hellinger Net is consistent for accuracy: its share of mistakes tends to the
# least possible. It is enough that the number of leaves $k$ and both betas grow with the number of
# rows $n$, in such a way that four ratios tend to 0. We do not prove it, but you have now met the
# danger that each one answers.
#
# | Name | Ratio | What it guards against |
# | --- | --- | --- |
# | (A1) | $k^4 \ln(\beta_2 k^4) / n$ | too many parameters for the rows |
# | (A2) | $k^2 / n^a$, for some $a < 1$ | the same; it follows from (A1) |
# | (A3) | $k^2 / e^{2\beta_2}$ | the other leaves leaking in |
# | (A4) | $k^3 \beta_2 / \beta_1$ | the blur round the cuts |
#
# `hellinger_schedule` gives one choice that meets all four: $k$ is $n^{1/5}$ rounded down,
# $\beta_2 = 2 \ln k$ and $\beta_1 = k^4 \beta_2$. The ratio in (A1) then behaves like
# $\ln n / n^{1/5}$, which tends to 0, but so slowly that a billion rows hardly show it.

# %%
print(f"{'n':>13} leaves      beta_1 beta_2    A1")
for n in (1000, 10**6, 10**9):
    k, beta_1, beta_2 = hellinger_schedule(n).values()
    ratio = condition_a1(n, k, beta_2)
    print(f"{n:13,} {k:6} {beta_1:11,.0f} {beta_2:6.1f} {ratio:5.2f}")

# %% [markdown]
# A million rows get 15 leaves, and a $\beta_1$ that saturates every cut. This is no recipe for
# practice, and it does not claim to be one. The theorem is about *accuracy*, not AM. It also uses
# the loss $|t - y|$, and assumes that we have the very best weights for it, which SGD need not
# find. So it does not conflict with small betas doing better here.
#
# Two more theorems on the slides have the same flavour. That of Lugosi and Zeger says that an
# ordinary network with one hidden layer is consistent too, if it grows slowly enough and votes at
# $1/2$, as in Eq. (0.4). The last one says how fast Hellinger Net's error falls: with $d$ features
# it is like $(\ln^6 n / n)^{2/(2+d)}$ at worst. The slides call this free of the dimension, but $d$
# is in the exponent, so with many features the fall is very slow.
#
# ## What to remember
#
# - $\beta_1$ blurs the cuts and $\beta_2$ mixes the leaves. Large betas give back the tree, except
#   exactly on a cut.
# - Backpropagation is the chain rule, run from the loss backwards. Check it by nudging a weight.
# - A saturated unit passes no slope, so a network that is faithful to its tree can hardly learn.
# - A network still needs the paper's lesson: balance the loss, or vote at $\hat p$.
#
# ## Exercises
#
# **1.** A row is far from every cut, so each $u$ is $\pm1$. Its own leaf's value counts in the
# output with the weight $(v + 1)/2$. What is that for $\beta_2 = 1$? How large must $\beta_2$ be to
# make that 0.99?
#
# <details><summary>Answer</summary>
#
# The leaf's total is $1/2$, so the weight is $(\tanh(\beta_2/2) + 1)/2 = 1/(1 + e^{-\beta_2})$.
# That is 0.73 for $\beta_2 = 1$. It reaches 0.99 at $\beta_2 = \ln 99$, about 4.6.
#
# </details>
#
# **2.** Call a row *heard* by a cut if $1 - u^2 > 0.01$. What share of our training rows does the
# root's cut hear, for $\beta_1 = 1$, 10 and 1000?
#
# <details><summary>Answer</summary>
#
# 97.8%, 18.8% and 0.3%. A row is heard within about $3/\beta_1$ of the cut. The few rows that a
# sharp cut does hear have their slopes multiplied by $\beta_1$, so it learns by rare, violent
# jolts.
#
# </details>
#
# **3.** A feature is measured in metres, and you change it to millimetres. What happens to the
# tree? And to the soft network?
#
# <details><summary>Answer</summary>
#
# The tree only compares values, so it makes the same predictions. In the network every distance to
# a cut on that feature grows a thousandfold, just as if its $\beta_1$ had. That is why the slides
# put each feature between 0 and 1, and the library uses ranks.
#
# </details>
#
# **4.** The theorem's loss is $|t - y|$. At a point where $\eta = 0.3$, which output $t$ between 0
# and 1 has the least expected loss? Would a vote at $\hat p$ help such an output?
#
# <details><summary>Answer</summary>
#
# The expected loss is $\eta(1 - t) + (1 - \eta)t$, which rises with $t$ whenever $\eta < 1/2$. So
# $t = 0$ is best. Like the hinge loss in [Chapter 3](03_losses.ipynb), this loss keeps only the
# likelier label, and no threshold can recover $\eta$ from that.
#
# </details>

# %% tags=["hide-cell"]
print(f"1. {1 / (1 + np.exp(-1)):.2f}; 0.99 at {np.log(99):.1f}")
heard = (np.mean(1 - forward(start, X, beta_1, 1)[0][:, 0] ** 2 > 0.01) for beta_1 in (1, 10, 1000))
print("2.", *(f"{share:.1%}" for share in heard))
outputs = np.linspace(0, 1, 101)
print(f"4. best t {outputs[np.argmin(0.3 * (1 - outputs) + 0.7 * outputs)]:.0f}")

# %% [markdown]
# **In the library:** [backprop.py](../reference/backprop.py), [sgd.py](../reference/sgd.py) and
# [hellinger_net.py](../reference/hellinger_net.py).
#
# Chapters 12 and 13 go with [Assignment 6](assignments/a6/README.md).
#
# **Next:** [14. Which method wins, and which claims hold?](14_which_wins.ipynb)
