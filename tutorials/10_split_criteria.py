# %% [markdown]
# # 10. Why does Gini change its mind under skew?
#
# A *decision tree* classifies a row by asking yes-or-no questions, each chosen in the light of the
# last answer. To build one we need a *criterion*: a formula that tells a good question from a poor
# one. You will compute the usual criteria by hand, see them reverse their verdict when one class
# becomes rare, and meet one that cannot: the Hellinger distance.
#
# **Have open:** the slides from "Effect of Class Imbalance on Decision Tree" to "Hellinger
# Distance", Eqs. (0.1) to (0.5).
#
# **Time:** about 30 minutes.
#
# The slides call the *common* class positive. We keep to the paper's habit, so here the positives
# are the rare ones.

# %%
import matplotlib.pyplot as plt
import numpy as np

from reference import (
    ClassificationTree,
    hellinger_distance,
    impurity_gain,
    information_gain,
    load_dataset,
)
from reference.plots import BLACK, BLUE, GREY, VERMILION, use_style

use_style()

# %% [markdown]
# ## Two questions to choose from
#
# A question such as "is the temperature at least 38?" *splits* a group of rows, the *node*, into
# two *branches*. All that matters about a split is how many rows of each class go each way. Say a
# study has 100 ill patients, the positives, and 100 healthy ones. We can ask them one of two
# questions:
#
# | Question | Ill who say yes | Healthy who say yes |
# | --- | --- | --- |
# | narrow | 50% | 1% |
# | wide | 90% | 20% |
#
# If we took "yes" as a diagnosis, these two columns would be the TPR and the FPR, the false
# positive rate. The narrow question is seldom wrong when it fires, but misses half of the ill. The
# wide one finds nearly all of them, with more false alarms.
#
# The *skew* is the number of negatives for each positive. We will raise it and leave the table as
# it is.

# %%
QUESTIONS = {"narrow": (0.5, 0.01), "wide": (0.9, 0.2)}


def counts(question, skew):
    """Return the positives in the branches (yes, no), and the negatives in them."""
    tpr, fpr = QUESTIONS[question]
    return 100 * np.array([tpr, 1 - tpr]), 100 * skew * np.array([fpr, 1 - fpr])


for skew in (1, 100):
    positives, negatives = counts("wide", skew)
    q = positives / (positives + negatives)
    print(f"skew {skew:3}: q is {q[0]:.3f} after yes, {q[1]:.3f} after no")

# %% [markdown]
# The share of positives in a branch, $q$, is what the slides call *confidence*. The wide question
# is as good a test as it ever was, yet the confidence after "yes" has dropped from 0.818 to 0.043.
# Confidence mixes two things: how good the question is, and how rare the class is.
#
# ## Impurity and gain
#
# The classic criteria are built on $q$. An *impurity* $I(q)$ says how mixed a node is. It is 0 for
# a node of one class, and largest at $q = 1/2$. Two are in common use:
#
# - **Gini**, $2q(1-q)$: the chance that two rows drawn from the node, with replacement, differ in
#   class.
# - **Entropy**, $-q \log_2 q - (1-q)\log_2(1-q)$: the uncertainty in a row's class, on a scale
#   where a fair coin is one *bit*.
#
# The *gain* of a split is the impurity that it removes. If branch $i$ gets $n_i$ of the node's $n$
# rows, and a share $q_i$ of those are positive,
#
# $$\text{gain} = I(q) - \sum_i \frac{n_i}{n} I(q_i).$$
#
# With entropy this is the *information gain*, Eq. (0.1). The first term is the same for every
# question, so the best split is the one with the least impure branches. That is Eq. (0.2), and Eq.
# (0.3) is the same thing written out.
#
# **Guess first:** which question gains more when the classes are even? And at a skew of 100?


# %%
def gini(q):
    return 2 * q * (1 - q)


def entropy(q):
    return -q * np.log2(q) - (1 - q) * np.log2(1 - q)


def gain(impurity, positives, negatives):
    rows = positives + negatives
    before = impurity(positives.sum() / rows.sum())
    return before - (rows / rows.sum()) @ impurity(positives / rows)


assert np.isclose(gain(gini, *counts("wide", 7)), impurity_gain(*counts("wide", 7), "gini"))
assert np.isclose(gain(entropy, *counts("wide", 7)), information_gain(*counts("wide", 7)))

print("        skew  narrow    wide  winner")
for impurity in (gini, entropy):
    for skew in (1, 100):
        narrow, wide = (gain(impurity, *counts(question, skew)) for question in QUESTIONS)
        winner = "narrow" if narrow > wide else "wide"
        print(f"{impurity.__name__:7} {skew:4} {narrow:7.4f} {wide:7.4f}  {winner}")

# %% [markdown]
# All the gains shrink, which does no harm, since a tree only asks which is largest. The harm is
# that the *order* changes.
#
# ## Why the order changes
#
# Let $p$ be the node's share of positives, and let $s$ be the share of all its rows that say yes:
#
# $$s = p \cdot \mathrm{TPR} + (1-p) \cdot \mathrm{FPR}.$$
#
# The branches' $q_i$ average to $p$, so in Gini's gain the terms without a square cancel. What is
# left is twice the variance of $q_i$, which for two branches is
# $2s(1-s)(q_\text{yes} - q_\text{no})^2$. Now $q_\text{yes} = p \, \mathrm{TPR} / s$ and
# $q_\text{no} = p \, (1 - \mathrm{TPR}) / (1 - s)$. Their difference comes to
# $p(1-p)(\mathrm{TPR} - \mathrm{FPR}) / (s(1-s))$, so the gain is
#
# $$2p^2(1-p)^2 \cdot \frac{(\mathrm{TPR} - \mathrm{FPR})^2}{s(1-s)}.$$
#
# The first factor is the same for both questions. The top of the fraction measures how well the
# question parts the classes, and has no $p$ in it. So the change of mind must come from the bottom.

# %%
for skew in (1, 100):
    p = 1 / (1 + skew)
    for question, (tpr, fpr) in QUESTIONS.items():
        s = p * tpr + (1 - p) * fpr
        top, bottom = (tpr - fpr) ** 2, s * (1 - s)
        formula = 2 * p**2 * (1 - p) ** 2 * top / bottom
        assert np.isclose(formula, gain(gini, *counts(question, skew)))
        print(f"skew {skew:3} {question:6}: {top:.3f} / {bottom:.3f} = {top / bottom:5.2f}")

# %% [markdown]
# When positives are rare, $s$ is close to the FPR, which for the narrow question is tiny. Its
# bottom falls from 0.190 to 0.015, and its fraction soars. Under skew, Gini will give up most of
# the positives to get a branch with almost no negatives.
#
# That suits accuracy, for which a rare class hardly counts. But AM is
# $(1 + \mathrm{TPR} - \mathrm{FPR})/2$ at every skew, so it always prefers the wide question.
#
# ## A criterion that never sees the skew
#
# Confidence divides a count by the size of its *branch*, and so mixes the classes. Divide by the
# size of its *class* instead. Let $P_j$ be the share of the positives that go down branch $j$, and
# $Q_j$ the share of the negatives. A good question makes $P$ and $Q$ differ, and the *Hellinger
# distance*, Eq. (0.5), measures by how much:
#
# $$d_H = \sqrt{\sum_j \big(\sqrt{P_j} - \sqrt{Q_j}\big)^2}.$$
#
# It has a simple picture. The shares add up to 1, so $(\sqrt{P_1}, \sqrt{P_2})$ is a point on a
# quarter circle of radius 1, and so is $(\sqrt{Q_1}, \sqrt{Q_2})$. Then $d_H$ is the straight
# distance between the two points. It is 0 if the classes split alike, and $\sqrt2$ if they part
# completely.


# %%
def hellinger(positives, negatives):
    P, Q = positives / positives.sum(), negatives / negatives.sum()
    return np.sqrt(np.sum((np.sqrt(P) - np.sqrt(Q)) ** 2))


assert np.isclose(hellinger(*counts("wide", 7)), hellinger_distance(*counts("wide", 7)))
for skew in (1, 100):
    narrow, wide = (hellinger(*counts(question, skew)) for question in QUESTIONS)
    print(f"skew {skew:3}: narrow {narrow:.3f}, wide {wide:.3f}")

# %% [markdown]
# Multiply the negatives by any number, and it cancels in $Q$. That is the whole proof that the
# distance ignores skew. The slides first give it as an integral, for two densities; that is the
# same sum with very many thin branches.
#
# ## Every question at once
#
# Any split is a point (FPR, TPR) in a square, the *ROC plane*. The perfect split is the top left
# corner, and useless ones lie on the diagonal. The curves below join all the splits that score the
# same as the wide question. A split above a curve beats the wide question at that skew.

# %% mystnb={"image": {"alt": "Two ROC planes with the splits that tie with the wide question at three skews. Gini's curve swings below the narrow question as skew grows. Hellinger's three curves coincide."}}
fpr, tpr = np.meshgrid(np.linspace(0, 0.7, 200) ** 2, np.linspace(0, 1, 200))
CRITERIA = {"Gini": lambda *split: impurity_gain(*split, "gini"), "Hellinger": hellinger_distance}
LINES = [(1, BLUE, "solid"), (10, VERMILION, "dashed"), (100, BLACK, "dotted")]

fig, panels = plt.subplots(1, 2, sharey=True, figsize=(6.4, 3.9))
for ax, (name, score) in zip(panels, CRITERIA.items(), strict=True):
    for skew, colour, style in LINES:
        everywhere = score([tpr, 1 - tpr], [skew * fpr, skew * (1 - fpr)]) * (tpr > fpr)
        level = score(*counts("wide", skew))
        ax.contour(fpr, tpr, everywhere, [level], colors=colour, linestyles=style)
        ax.plot([], [], color=colour, linestyle=style, label=f"skew {skew}")
    for (question, (y, x)), marker in zip(QUESTIONS.items(), "Do", strict=True):
        ax.plot(x, y, marker, color=GREY, markeredgecolor=BLACK, label=f"{question} question")
    ax.set(title=name, xlabel="FPR", xlim=(-0.02, 0.45), ylim=(0, 1))
panels[0].set_ylabel("TPR")
panels[1].legend(loc="lower right")
fig.suptitle("Skew moves Gini's curve, and leaves Hellinger's alone")
plt.show()

# %% [markdown]
# At a skew of 100, Gini's curve dives towards the origin. A question that finds only a few of the
# positives can beat the wide one, so long as it lets in next to no negatives. Hellinger's three
# curves are one, and the narrow question stays just on the losing side of it.
#
# To feel this for yourself, run `python -m tutorials.explore_skew`. It shows two overlapping
# classes and the cut that each criterion likes best. Drag the skew up and down, and then switch the
# criterion.
#
# ![The skew explorer. With few positives, Gini's best cut lies far inside the positive class.](figures/explore_skew.png)
#
# ## On real data
#
# The `kc1` set describes 2,109 software modules, and the positives are those with a defect. We let
# a tree choose one split, from every feature and every value. Then we copy each negative row
# several times, which adds skew and no information, and let it choose again. Call the branch with
# the higher $q$ the *riskier* one.
#
# **Guess first:** with ten copies, what share of the defects lies in the riskier branch of Gini's
# split?

# %% mystnb={"image": {"alt": "Share of the defects in the chosen branch against copies of each negative. Hellinger's stays level, entropy's dips, and Gini's falls almost to zero."}}
data = load_dataset("kc1")
COPIES = [1, 2, 5, 10, 30]

fig, ax = plt.subplots(figsize=(6, 3.4))
print("copies   ", *(f"{copies:5}" for copies in COPIES))
for criterion, marker in [("hellinger", "o"), ("entropy", "s"), ("gini", "^")]:
    found = []
    for copies in COPIES:
        rows = np.repeat(np.arange(len(data.y)), np.where(data.y == 1, 1, copies))
        stump = ClassificationTree(criterion, max_leaves=2).fit(data.X[rows], data.y[rows])
        found.append(stump.predict(data.X[data.y == 1]).mean())  # 1 is the riskier branch
    print(f"{criterion:9}", *(f"{share:5.2f}" for share in found))
    ax.semilogx(COPIES, found, marker=marker, label=criterion.capitalize())
ax.set(xlabel="copies of each negative", ylabel="share of the defects")
ax.set(xticks=COPIES, xticklabels=COPIES, ylim=(0, 1))
ax.set_title("As skew grows, Gini's first split holds fewer of the defects")
ax.legend()
plt.show()

# %% [markdown]
# Gini's branch goes from 57% of the defects to 3%, while Hellinger's holds 92% throughout. Entropy
# moves too, but far less. A larger share is not always better, since the branch holds negatives
# too. The fault is that the copies told Gini nothing new, and still changed its choice. This is
# only the first split, and a tree has more splits with which to find the rest. Whether the whole
# tree ends up better is the next chapter's question.
#
# ## What to remember
#
# - Gini and entropy are built on each branch's share of positives, which depends on the class
#   ratio.
# - Under skew they favour small, pure branches, and so can change which split is best.
# - The Hellinger distance compares shares of each class, so the class ratio cancels.
#
# ## Exercises
#
# **1.** At what whole skew does Gini first prefer the narrow question? And entropy?
#
# <details><summary>Answer</summary>
#
# Call `gain` on both questions for skews of 1, 2, 3 and so on. Gini changes its mind at 4, and
# entropy at 8. So one positive in five rows is already enough.
#
# </details>
#
# **2.** The slides name a third impurity, the misclassification rate $\min(q, 1-q)$. What does the
# wide question gain under it at a skew of 100?
#
# <details><summary>Answer</summary>
#
# Nothing. The negatives are the majority in both branches, so a majority vote gets exactly the
# positives wrong, with the split or without it. Under heavy skew this impurity scores most splits
# 0, and cannot guide a tree.
#
# </details>
#
# **3.** Show that $d_H^2 = 2 - 2\sum_j \sqrt{P_j Q_j}$. Then check that the impurity
# $I(q) = \sqrt{q(1-q)}$ ranks a node's splits just as $d_H$ does.
#
# <details><summary>Answer</summary>
#
# Expand the square, and use $\sum P_j = \sum Q_j = 1$. Next, a branch with $a$ positives and $b$
# negatives has $(a + b)\,I(q) = \sqrt{ab}$. Dividing by the same quantity for the node gives
# $\sqrt{P_j Q_j}$. So the gain, as a share of the node's impurity, is $1 - \sum_j \sqrt{P_j Q_j}$,
# which is $d_H^2/2$: both are 0.293 for the wide question. Being built on $q$ is thus no fault in
# itself. With this one curve, the class ratio factors out.
#
# </details>
#
# **4.** How could the paper's Algorithm 2 make Gini ignore skew? Would it then be the Hellinger
# distance?
#
# <details><summary>Answer</summary>
#
# Weight the rows so that each class of the node has the same total weight. Then every split is
# scored as if the skew were 1. It is a different criterion, as the blue curves of the two panels
# show. So Hellinger is one criterion that ignores skew, and not the only one.
#
# </details>

# %% tags=["hide-cell"]
for impurity in (gini, entropy):
    prefers_narrow = (
        skew
        for skew in range(1, 100)
        if gain(impurity, *counts("narrow", skew)) > gain(impurity, *counts("wide", skew))
    )
    print(f"1. {impurity.__name__} at {next(prefers_narrow)}")
print(f"2. {impurity_gain(*counts('wide', 100), 'misclassification'):.3f}")
share = gain(lambda q: np.sqrt(q * (1 - q)), *counts("wide", 100)) / np.sqrt(1 / 101 * 100 / 101)
print(f"3. {share:.3f} and {hellinger(*counts('wide', 100)) ** 2 / 2:.3f}")

# %% [markdown]
# **In the library:** [criteria.py](../reference/criteria.py).
#
# **Next:** [11. Is a Hellinger tree immune to imbalance?](11_hellinger_trees.ipynb)
