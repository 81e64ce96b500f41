# %% [markdown]
# # 11. Is a Hellinger tree immune to imbalance?
#
# The Hellinger distance ignores the class ratio, so it is tempting to think that a tree grown with
# it does too. You will write the slides' two algorithms, put that thought to the test, and mend
# what fails with one idea from the paper.
#
# **Have open:** the slides "Constructing the HDDT" and "Traversing the HDDT".
#
# **Time:** about 35 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np

from reference import (
    ClassificationTree,
    HellingerForest,
    HellingerTree,
    TwoGaussians,
    am,
    cbh,
    compare,
    hellinger_distance,
    load_dataset,
    optimal_am,
)
from reference.plots import BLUE, GREY, VERMILION, use_style
from reference.tree_plots import plot_partition

use_style()

# %% [markdown]
# We start with two overlapping clouds in the plane, so that we can draw everything. As on the
# slides, labels are now 0 and 1. Unlike on the slides, 1 is the rare class.

# %%
D = TwoGaussians(mu=[0.8, 0.6], cov=np.eye(2), p=0.1)
X, y = D.sample(600, random_state=0)
X_test, y_test = D.sample(20_000, random_state=1)
y, y_test = (y > 0).astype(int), (y_test > 0).astype(int)
print(f"{y.sum()} of {len(y)} rows are positive; best AM {optimal_am(D):.3f}")

# %% [markdown]
# ## The best cut on one feature
#
# A split on a numeric feature $x$ is a *cut*. The cut at $v$ sends the rows with $x < v$ left and
# the rest right. The slides' Algorithm 1, which is no relation of the paper's,
# `Calc_Binary_Hellinger` or CBH, tries each value that the feature takes, and keeps the one with
# the largest Hellinger distance. We skip the smallest value, which has nothing to its left.


# %%
def best_cut(x, y):
    """Return the largest distance, and the value v that gives it."""
    best = (-1.0, None)
    for v in np.unique(x)[1:]:
        left, right = y[x < v], y[x >= v]
        positives = [np.sum(left == 1), np.sum(right == 1)]
        negatives = [np.sum(left == 0), np.sum(right == 0)]
        distance = hellinger_distance(positives, negatives)
        if distance > best[0] + 1e-12:  # a tie goes to the lower value
            best = (distance, v)
    return best


for feature in (0, 1):
    distance, v = best_cut(X[:, feature], y)
    assert np.allclose((distance, v), cbh(X[:, feature], y))
    print(f"feature {feature}: distance {distance:.3f} at v = {v:.3f}")

# %% [markdown]
# ## Cut, and cut again
#
# The slides' Algorithm 2 grows the Hellinger distance decision tree, or HDDT. It makes the best cut
# of the best feature, and then treats each side in the same way. A node with fewer than $C$ rows,
# the *cut-off*, is left whole and becomes a *leaf*, a node with no branches. A leaf remembers the
# mean of its labels, which is its share of positives.
#
# We add two stops that the slides leave out. A node of one class has no Hellinger distance, since
# one of the shares would be $0/0$. And a node whose rows are all alike has no cut.
#
# To use the tree, walk a row from the top node, the *root*, down to its leaf. The slides call that
# leaf's mean $t_n(x)$. In our code a leaf is a number, and any other node is a tuple: the feature,
# the cut, and the two subtrees.


# %%
def grow(X, y, cutoff):
    if len(y) < cutoff or y.min() == y.max() or (X[0] == X).all():
        return y.mean()
    cuts = [best_cut(column, y) for column in X.T]
    feature = np.argmax([round(distance, 12) for distance, _ in cuts])
    v = cuts[feature][1]
    right = X[:, feature] >= v
    return feature, v, grow(X[~right], y[~right], cutoff), grow(X[right], y[right], cutoff)


def leaf_mean(node, x):
    while isinstance(node, tuple):
        feature, v, left, right = node
        node = right if x[feature] >= v else left
    return node


ours = grow(X, y, cutoff=10)
library = HellingerTree(cutoff=10, midpoints=False).fit(X, y)
assert np.allclose([leaf_mean(ours, x) for x in X_test], library.predict_proba(X_test)[:, 1])
print(f"{library.n_leaves_} leaves; all {len(X_test)} test rows agree")

# %% [markdown]
# `midpoints=False` asks for the slides' cut, at a data value. By default the library cuts half way
# between two values, which parts the training rows in the same way. It can also stop at
# `max_leaves` leaves, and then makes the most useful cuts first. Here is a tree small enough to
# read. With `threshold=0.5`, a leaf answers 1 if its mean is above one half.

# %%
print(HellingerTree(max_leaves=5, threshold=0.5).fit(X, y).rules(digits=2))

# %% [markdown]
# ## The test
#
# A leaf's mean is not yet an answer. We call the rule that makes it one the *vote*. The slides take
# a majority vote, as we just did: answer 1 if $t_n(x) > 1/2$.
#
# Now copy every negative row several times, as in the last chapter, and grow a tree of eight leaves
# each time.
#
# **Guess first:** do the cuts move? Does the AM on the test rows change?


# %%
def with_copies(copies):
    rows = np.repeat(np.arange(len(y)), np.where(y == 1, 1, copies))
    return X[rows], y[rows]


def eight_leaves(copies, threshold):
    return HellingerTree(cutoff=2, max_leaves=8, threshold=threshold).fit(*with_copies(copies))


for copies in (1, 3, 10, 30):
    tree = eight_leaves(copies, threshold=0.5)
    cuts = tree.tree_.threshold  # each node's v, not the vote's threshold
    same = np.array_equal(cuts, eight_leaves(1, 0.5).tree_.threshold)
    print(f"{copies:2} copies: same cuts {same}, test AM {am(y_test, tree.predict(X_test)):.3f}")

# %% [markdown]
# Not one cut moves. Yet with ten copies the AM has fallen to that of a coin. The skew that we kept
# out of the cuts has come back in through the vote. A leaf with 10 positives and 5 negatives
# votes 1. With three copies it has 15 negatives, and votes 0.
#
# ## The paper has the cure
#
# A leaf's mean is an estimate of $\eta(x)$, the chance that a row there is positive. We know from
# [Chapter 2](02_threshold.ipynb) what to do with such an estimate. A threshold of $1/2$ aims at
# accuracy. For AM, put the threshold at $\hat p$, the share of positives in the training rows.
#
# Suppose that a leaf has $a$ of the $n_+$ positives and $b$ of the $n_-$ negatives. Its mean is
# above $\hat p$ when its odds, $a / b$, are above the odds of the whole sample, $n_+ / n_-$. That
# is, when
#
# $$\frac{a}{n_+} > \frac{b}{n_-}.$$
#
# The leaf answers 1 if it holds a larger share of the positives than of the negatives. These are
# the very shares that the Hellinger distance compares, and copies cancel in them.

# %% mystnb={"image": {"alt": "One partition of the plane into eight boxes, drawn twice. Voting at one half, few boxes answer 1. Voting at the prior, the boxes that answer 1 cover most of the positives."}}
for copies in (1, 3, 10, 30):
    score = am(y_test, eight_leaves(copies, threshold="prior").predict(X_test))
    print(f"{copies:2} copies, voting at the prior: test AM {score:.3f}")

fig, panels = plt.subplots(1, 2, sharey=True, figsize=(6.6, 3.7))
for ax, threshold, name in zip(panels, (0.5, "prior"), ("1/2", r"$\hat p$"), strict=True):
    tree = eight_leaves(1, threshold)
    plot_partition(tree, X, y, ax)
    ax.set_title(f"vote at {name}: test AM {am(y_test, tree.predict(X_test)):.3f}")
    ax.label_outer()
fig.suptitle("The same boxes find more positives with a better vote")
plt.show()

# %% [markdown]
# Orange boxes answer 1, and blue ones 0. With the vote at $\hat p$, which is the library's default,
# the copies change nothing at all.
#
# ## Which matters more, the criterion or the vote?
#
# We now have two choices to make: Gini or Hellinger for the cuts, and $1/2$ or $\hat p$ for the
# vote. The *ordinary* tree uses Gini and $1/2$. On real data, with 16 leaves, we change the
# criterion, the vote, or both. `compare` trains each tree on the same 80% of the rows and tests it
# on the rest, ten times over.
#
# **Guess first:** which gains more over the ordinary tree, changing the criterion or changing the
# vote?

# %% mystnb={"image": {"alt": "Gain in AM over an ordinary tree on five data sets. Changing only the criterion gains little, changing only the vote gains more, and changing both gains most."}}
TREES = {
    "ordinary": ClassificationTree("gini", max_leaves=16, threshold=0.5),
    "criterion": ClassificationTree("hellinger", max_leaves=16, threshold=0.5),
    "vote": ClassificationTree("gini", max_leaves=16, threshold="prior"),
    "both": ClassificationTree("hellinger", max_leaves=16, threshold="prior"),
}
SETS = ["german", "kc1", "page_blocks", "satimage", "pc1"]
boards = [compare(load_dataset(name), methods=TREES) for name in SETS]
scores = np.array([[board.mean(tree) for tree in TREES] for board in boards])
gains = scores[:, 1:] - scores[:, :1]

print(f"{'test AM':11}", *(f"{tree:>9}" for tree in TREES))
for name, row in zip(SETS, scores, strict=True):
    print(f"{name:11}", *(f"{score:9.3f}" for score in row))
print(f"{'mean gain':21}", *(f"{gain:9.3f}" for gain in gains.mean(axis=0)))

fig, ax = plt.subplots(figsize=(6, 3.4))
BARS = [("Hellinger cuts", GREY, ""), (r"vote at $\hat p$", BLUE, "//"), ("both", VERMILION, "..")]
for i, (label, colour, hatch) in enumerate(BARS):
    place = np.arange(len(SETS)) + 0.27 * (i - 1)
    ax.bar(place, gains[:, i], 0.27, label=label, color=colour, hatch=hatch, edgecolor="white")
ax.set(xticks=range(len(SETS)), xticklabels=SETS, ylabel="gain in test AM")
ax.set_title("The vote gains more than the criterion on every set")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# Alone, the criterion gains 0.008 on average and the vote 0.079. Together they gain 0.106. So the
# Hellinger cuts do help these small trees, but mostly once the vote lets them. Do not count on even
# that: with larger trees on the slides' own data, [the full runs](../docs/results.md#the-slides)
# cannot tell the two criteria apart.
#
# Keep this in mind when you read any comparison of trees. If one method changes both the criterion
# and the vote, the criterion may be getting the credit for the vote's work.
#
# ## Big trees and forests
#
# The vote can matter only in a leaf that holds both classes. A tree that grows until its leaves are
# pure has means of 0 and 1, and every threshold gives the same answers. Such a tree has learnt its
# training rows by heart, which is Chapter 4's overfitting again.
#
# A *forest* is one remedy. It grows many trees, each on rows drawn at random with replacement and
# with a random choice of features at each node, and averages their leaf means. The slides call it
# HDRF. Even if every leaf is pure, the average can lie anywhere between 0 and 1, so the vote
# matters again.

# %%
print(f"{'test AM':14} at 1/2  at the prior")
for name, model in {
    "pure leaves": HellingerTree(cutoff=2),
    "eight leaves": HellingerTree(max_leaves=8),
    "forest": HellingerForest(n_estimators=50),
}.items():
    fitted = (model.set_params(threshold=threshold).fit(X, y) for threshold in (0.5, "prior"))
    half, prior = (am(y_test, one.predict(X_test)) for one in fitted)
    print(f"{name:14} {half:6.3f}  {prior:6.3f}")

# %% [markdown]
# The better vote does nothing for the pure leaves. It lifts both the small tree and the forest
# close to the best possible AM, 0.841.
#
# ## What to remember
#
# - A tree makes two decisions: where to cut, and how each leaf votes.
# - The Hellinger distance makes the cuts immune to skew. A majority vote is not immune.
# - A leaf's mean estimates $\eta$, so the paper's plug-in rule applies: vote at $\hat p$.
# - The vote needs mixed leaves, so keep the tree small or average many trees.
#
# ## Exercises
#
# **1.** A leaf holds 3 positives and 17 negatives, out of 54 and 546. How does it vote at $1/2$,
# and at $\hat p$?
#
# <details><summary>Answer</summary>
#
# Its mean is 0.15, so at $1/2$ it votes 0. But $\hat p$ is 0.09, so at $\hat p$ it votes 1. It
# holds 5.6% of the positives and only 3.1% of the negatives, so answering 1 adds more to the TPR
# than it takes from the TNR.
#
# </details>
#
# **2.** Our test used `cutoff=2`. With `cutoff=10` and no limit on the leaves, can ten copies of
# each negative change the tree?
#
# <details><summary>Answer</summary>
#
# Yes. The cut-off counts rows, and copies are rows. Nodes that were too small to cut become large
# enough, and the tree goes from 32 leaves to 50. This is a second way in for skew.
#
# </details>
#
# **3.** Take the four corners of a square, with label 1 where exactly one coordinate is 1. This is
# XOR. What is the Hellinger distance of each cut at the root? What would happen if `best_cut` did
# not skip the smallest value?
#
# <details><summary>Answer</summary>
#
# Every cut has distance 0, since each side gets half of each class. The smallest value scores 0
# too, and comes first, so it would win. All the rows would go right, and `grow` would call itself
# on the same rows for ever. As printed, the slides' algorithm has this flaw. Stopping at distance 0
# is no cure, since it is the *second* cut that parts the classes. Ours learns XOR with 4 leaves.
#
# </details>

# %% tags=["hide-cell"]
print(f"1. mean {3 / 20:.2f}, prior {y.mean():.2f}, shares {3 / 54:.1%} and {17 / 546:.1%}")
print("2.", *(HellingerTree(cutoff=10).fit(*with_copies(copies)).n_leaves_ for copies in (1, 10)))
corners, labels = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
xor = HellingerTree(cutoff=2).fit(corners, labels)
print(f"3. distance {best_cut(corners[:, 0], labels)[0]:.0f}, {xor.n_leaves_} leaves")

# %% [markdown]
# **In the library:** [growing.py](../reference/growing.py), [tree.py](../reference/tree.py) and
# [forest.py](../reference/forest.py).
#
# Chapters 10 and 11 go with [Assignment 5](assignments/a5/README.md).
#
# **Next:** [12. How is a tree exactly a network?](12_tree_as_network.ipynb)
