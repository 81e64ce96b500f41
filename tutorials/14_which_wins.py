# %% [markdown]
# # 14. Which method wins, and which claims hold?
#
# The paper and the slides both end with experiments, and each names a winner. In this last chapter
# you will run such a contest yourself. You will learn to tell a real gap from luck, and to check
# that two numbers measure the same thing before you compare them.
#
# **Have open:** the paper's Section 6.2, Table 3 and Figure 2, and the slides' two tables of
# results.
#
# **Time:** about 35 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np

from reference import (
    ERM,
    SMOTE,
    BalancedERM,
    HellingerForest,
    HellingerNet,
    HellingerTree,
    PlugIn,
    Prepared,
    Resampled,
    am,
    auc_roc,
    compare,
    load_dataset,
    roc_curve,
    stratified_splits,
)
from reference.intervals import student_t
from reference.plots import BLACK, BLUE, GREY, VERMILION, use_style

use_style()

# %% [markdown]
# ## One split is an anecdote
#
# On real data there is no formula for AM, so we measure it. A *split* now means a random division
# of the rows: we train on 80% and test on the other 20%. It is *stratified*, so both parts have the
# same share of positives. Whatever is learnt, even the scale of a feature, must be learnt from the
# training part alone. `Prepared` sees to that.
#
# Let the paper's two algorithms meet on `german`, which has 1,000 loans, 300 of them bad risks.
#
# **Guess first:** from one split to the next, does AM move in its third decimal, or its second?

# %% mystnb={"image": {"alt": "Test AM of the plug-in rule and balanced ERM on ten splits. Both swing widely from split to split, and they swing together."}}
data = load_dataset("german")
splits = stratified_splits(data.y, splits=10)


def on_each_split(method):
    scores = []
    for train, test in splits:
        model = Prepared(method).fit(data.X[train], data.y[train])
        scores.append(am(data.y[test], model.predict(data.X[test])))
    return np.array(scores)


plug_in, balanced = on_each_split(PlugIn(lam=0.01)), on_each_split(BalancedERM(lam=0.01))
print(f"balanced ERM scores from {balanced.min():.3f} to {balanced.max():.3f}")
print(f"standard deviation of its AM {balanced.std(ddof=1):.3f}")
print(f"standard deviation of the difference {np.std(balanced - plug_in, ddof=1):.3f}")

fig, ax = plt.subplots(figsize=(6, 3.2))
ax.plot(range(1, 11), plug_in, "o", label="plug-in")
ax.plot(range(1, 11), balanced, "s", fillstyle="none", markersize=9, label="balanced ERM")
ax.set(xlabel="split", xticks=range(1, 11), ylabel="test AM")
ax.set_title("The split matters far more than the method")
fig.legend(loc="outside lower center", ncols=2)
plt.show()

# %% [markdown]
# A test set has only 60 positives, and some draws of 60 are easier than others. Give one method a
# lucky split and the other an unlucky one, and you can crown whichever you like.
#
# But the luck is shared: an easy split is easy for both. So test both on the *same* splits and
# study the differences. This is called *pairing*, and it removes most of the noise.
#
# ## An honest interval
#
# Let the differences on $J$ splits have mean $\bar d$ and standard deviation $s$. If they were
# independent, $\bar d$ would be uncertain by about $s/\sqrt J$. They are not independent, because
# every split reuses the same rows. If this data set happens to favour one method, so will all its
# splits, and no number of splits will reveal it. Nadeau and Bengio (2003) allow for that with a
# second term, the number of test rows over the number of training rows, which does not shrink with
# $J$. It is a rule of thumb, and gives this interval for the true difference:
#
# $$\bar d \pm t \, s \sqrt{\frac1J + \frac{n_\text{test}}{n_\text{train}}}.$$
#
# The part after the $\pm$ is the *margin of error*. We want the interval to hold the truth about
# 95% of the time. For a bell curve that takes a multiplier $t$ of about 2. But $s$ is itself
# estimated from a few numbers, so $t$ must be a little larger. It is looked up in *Student's
# distribution*, with $J - 1$ "degrees of freedom".

# %%
d = balanced - plug_in
t = student_t(0.95, degrees=9)
naive, margin = (t * d.std(ddof=1) * np.sqrt(1 / 10 + extra) for extra in (0, 200 / 800))
print(f"t {t:.2f}; mean difference {d.mean():+.3f}")
print(f"margin {naive:.3f} if independent, {margin:.3f} corrected")

board = compare(data, methods={"plug-in": PlugIn(lam=0.01), "balanced": BalancedERM(lam=0.01)})
expected = d.mean(), d.mean() - margin, d.mean() + margin
assert np.allclose(board.difference("balanced", "plug-in"), expected)

# %% [markdown]
# The margin is larger than the difference, so the interval contains 0. These data cannot tell the
# two apart. That does not prove them equal, but it does say that any gap is small.
#
# ## The contest
#
# `compare` does all of the above. We enter four linear methods from the paper and three models from
# the slides. `satimage` is one of the paper's sets, and the other three are the slides'. So that
# this runs in seconds, nothing is tuned: the penalties are fixed, and the forest is small. The
# trees and the net all aim at AM, as in the last three chapters. Each dot below is a method's mean
# gain over balanced ERM, and its bar is the 95% interval.
#
# **Guess first:** will one method win everywhere?

# %% mystnb={"image": {"alt": "For four data sets, each method's AM minus balanced ERM's, with 95% intervals. Plain ERM is behind on all. The trees and the net are well ahead on page blocks and satimage, but not on the two small sets."}}
METHODS = {
    "balanced ERM": BalancedERM(lam=0.001),
    "plain ERM": ERM(lam=0.001),
    "plug-in": PlugIn(lam=0.001),
    "SMOTE": Resampled(SMOTE(), ERM(lam=0.001)),
    "Hellinger tree": HellingerTree(max_leaves=16),
    "Hellinger forest": HellingerForest(n_estimators=30),
    "Hellinger Net": HellingerNet(lam=10, recentre=False),
}
SETS = ["breast_cancer", "german", "page_blocks", "satimage"]
boards = {name: compare(load_dataset(name), methods=METHODS) for name in SETS}


def show(measure, methods=METHODS):
    print(f"{measure:16}", *(f"{name:>7}" for name in ("breast", "german", "pages", "satim.")))
    for method in methods:
        print(f"{method:16}", *(f"{board.mean(method, measure):7.2f}" for board in boards.values()))


show("am")
baseline, *rivals = METHODS
fig, panels = plt.subplots(2, 2, sharex=True, sharey=True, figsize=(6.4, 5))
for ax, (name, board) in zip(panels.flat, boards.items(), strict=True):
    for row, method in enumerate(rivals):
        mean, low, high = board.difference(method, baseline)
        colour, marker = (GREY, "o") if low <= 0 <= high else (BLUE, "D")
        ax.errorbar(mean, row, xerr=high - mean, color=colour, marker=marker, markersize=4)
    ax.axvline(0, color=BLACK, linewidth=0.8)
    ax.set(title=name, yticks=range(len(rivals)), yticklabels=rivals, ylim=(5.5, -0.5))
fig.supxlabel("AM minus balanced ERM's. Blue diamonds: the interval excludes 0.", fontsize=10)
fig.suptitle("Plain ERM trails; flexible models win on the larger sets")
plt.show()

# %% [markdown]
# Read the figure in three steps.
#
# 1. **Plain ERM is behind balanced ERM on every set,** and by most where the positives are rarest:
#    they are a tenth of the rows in the lower two sets. This is the paper's main claim. On
#    `breast_cancer`, with only 286 rows, even this gap could be luck.
# 2. **The paper's cures are close to each other,** with the logistic loss that we use here. SMOTE
#    invents rows and gains nothing over simply weighting them.
# 3. **A flexible model wins where a line is too simple and there are rows enough to learn more,**
#    as on `page_blocks` and `satimage`. On the two small sets it gains nothing that we can detect.
#    The net is about level with the forest on all four, so it is not the clear winner that the
#    slides report.
#
# With 24 intervals on show, one may well exclude 0 by luck. Trust the patterns that repeat.
#
# ## Two things called AUC
#
# The slides report "AUC", and define it as the mean of sensitivity and specificity. Those are other
# names for TPR and TNR, so by that definition their AUC is our AM.
#
# Elsewhere, as in the paper's Table 1, AUC is the area under the *ROC curve* that we met in
# [Chapter 1](01_accuracy.ipynb): the path of (FPR, TPR) as the threshold on a score sweeps from
# high to low. That area is the chance that a random positive outscores a random negative. It judges
# the *ranking*, and knows nothing of the threshold that you use.
#
# The two meet if you first turn the scores into answers of 0 or 1. The curve then has a single
# corner, at (FPR, TPR). A line from that corner to the point $(1, 0)$ divides the area under it
# into two triangles, of areas $\mathrm{TPR}/2$ and $\mathrm{TNR}/2$. Their sum is AM.

# %% mystnb={"image": {"alt": "The ROC curve of plain ERM's scores, and the lower two-segment curve of its yes-or-no answers, whose area is the AM."}}
train, test = splits[0]
model = Prepared(ERM(lam=0.001)).fit(data.X[train], data.y[train])
truth, score, answer = (
    data.y[test],
    model.decision_function(data.X[test]),
    model.predict(data.X[test]),
)

area = np.mean(score[truth == 1, None] > score[truth == 0])  # over every pair; no scores tie
assert np.isclose(area, auc_roc(truth, score))
assert np.isclose(auc_roc(truth, answer), am(truth, answer))
print(f"area of the scores {area:.3f}, of the answers {am(truth, answer):.3f}")

fig, ax = plt.subplots(figsize=(4.8, 4.2))
ax.plot(*roc_curve(truth, score)[:2], label=f"scores: area {area:.3f}")
corner = roc_curve(truth, answer)[:2]
ax.plot(*corner, "o--", color=VERMILION, label=f"answers: area {am(truth, answer):.3f} = AM")
ax.set(xlabel="FPR", ylabel="TPR", title='One model, two different "AUCs"', aspect="equal")
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# **Guess first:** plain ERM lost badly on AM. How does it do on the area under the ROC curve?

# %%
show("auc_roc", ["balanced ERM", "plain ERM", "plug-in"])

# %% [markdown]
# It is level with the plug-in rule, as it must be: they learn the same score, and differ only in
# their threshold. It is close to balanced ERM too, as the paper observes. Here plain ERM ranks
# well, and only its threshold is at fault.
#
# ## The slides' table
#
# Now we can set the slides' figures for Hellinger Net beside ours, under both meanings.

# %%
REPORTED = {"breast_cancer": 0.730, "german": 0.802, "page_blocks": 0.980}  # the slides' "AUC"
print(f"{'':13} slides  our AM  our ROC area")
for name, reported in REPORTED.items():
    ours = (boards[name].mean("Hellinger Net", measure) for measure in ("am", "auc_roc"))
    print(f"{name:13} {reported:6.3f}", *(f"{value:7.2f}" for value in ours))

# %% [markdown]
# Read as AM, the slides' figures are above ours, and above every method in our contest. They lie
# closer to our ROC areas. That hints that the table holds the other AUC, but does not prove it. Our
# net is untuned here, but the full runs, with tuning, find the same. The slides give neither their
# training settings nor their splits, so we cannot rerun just what they ran. The fair verdict is
# *not reproduced*, which is weaker than *wrong*.
#
# Their second table allows a check that needs no training. On simulated data, the net's "AUC" rises
# from 0.86 to 0.95 as the rare class shrinks from 20% to 5%. But TPR and TNR are each worked out
# within one class, so if only the class ratio changes, the best possible AM stays put, and fewer
# rare rows make it harder to reach. What does rise as a class gets rarer is accuracy, which is also
# what the caption of the slides' figure says it shows.

# %%
print("rare class  slides  accuracy of always 0")
for p, reported in [(0.2, 0.86), (0.1, 0.92), (0.05, 0.95)]:
    print(f"{p:10.0%} {reported:7.2f} {1 - p:9.2f}")

# %% [markdown]
# [Which claims hold](../docs/results.md) gives a verdict on each claim of both documents, from full
# runs with tuning. `python -m reference reproduce` repeats them.
#
# ## What to remember
#
# - Compare methods on the same splits, and report the difference with an interval.
# - Check what a measure means before you compare it. AM judges answers, and the ROC area judges a
#   ranking.
# - First aim at the right target, by a threshold at $\hat p$ or by balanced weights. It needs no
#   more data and no larger model, and it is the paper's lesson.
# - Then ask whether a line is too simple. If it is, try a forest or a net, and aim *that* at the
#   right target too.
#
# For your own data, `python -m reference compare FILE` runs such a contest.
#
# ## Exercises
#
# **1.** Which linear method would have won on `satimage`, had we judged by accuracy? How does it
# compare with always answering 0?
#
# <details><summary>Answer</summary>
#
# Plain ERM, with 0.90 against balanced ERM's 0.61. Always answering 0 also scores 0.90. We are back
# at [Chapter 1](01_accuracy.ipynb).
#
# </details>
#
# **2.** You have computer time to spare, and run 1,000 splits in place of 10. By what factor does
# the square root in the interval shrink, with and without the correction?
#
# <details><summary>Answer</summary>
#
# By 10 without it, and by only 1.18 with it. More splits tell you more about these rows. Only more
# rows tell you more about the world.
#
# </details>
#
# **3.** A colleague tries 20 settings of a method on one split, and reports the best test AM.
# Suppose that all 20 truly have AM 0.70, and that each measurement has independent normal noise
# with a standard deviation of 0.03. What will the report say?
#
# <details><summary>Answer</summary>
#
# About 0.76. Choosing on the test rows turns noise into an apparent gain as large as most gaps in
# this chapter. Real settings share much of their noise, which makes the effect smaller but does not
# remove it. Choose by cross-validation on the training rows, as the library does if you leave `lam`
# out.
#
# </details>

# %% tags=["hide-cell"]
accuracy = [boards["satimage"].mean(method, "accuracy") for method in ("plain ERM", "balanced ERM")]
print("1.", *(f"{value:.2f}" for value in [*accuracy, 1 - load_dataset("satimage").y.mean()]))
print(f"2. {np.sqrt(1000 / 10):.0f} and {np.sqrt((1 / 10 + 1 / 4) / (1 / 1000 + 1 / 4)):.2f}")
tries = np.random.default_rng(0).normal(0.70, 0.03, size=(10_000, 20))
print(f"3. {tries.max(axis=1).mean():.2f}")

# %% [markdown]
# **In the library:** [comparison.py](../reference/comparison.py) and
# [intervals.py](../reference/intervals.py).
#
# That is the end of the book. To go back to either document, use [the map](../docs/map.md). It
# leads from every equation, theorem and table to its code, its test and its chapter.
