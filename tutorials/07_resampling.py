# %% [markdown]
# # 7. What does resampling add?
#
# The most popular cure for imbalance changes neither the threshold nor the loss. It changes the
# data, by dropping common rows or adding rare ones. You will build three such *samplers*, see that
# they are mostly Chapter 6's weights in disguise, and learn to avoid the mistake that makes them
# look miraculous.
#
# **Have open:** the start of the paper's Section 6, and the slide on sampling techniques in *the
# slides*: Chakraborty, *Hellinger Net: A Model for Imbalanced Learning*.
#
# **Time:** about 30 minutes.
#
# ## Three ways to even the classes
#
# We start with a cloud of points in two dimensions, drawn from two bell curves, so that we can see
# the data and also compute any linear rule's AM exactly.
#
# - **Under-sampling** keeps every positive, and an equal number of negatives chosen at random.
# - **Over-sampling** keeps everything, and adds random copies of positives until the classes are
#   equal.
# - **SMOTE**, the synthetic minority over-sampling technique, adds new positives instead of copies.
#   It picks a positive $a$, picks one of the five positives nearest to it, $b$, and puts a point
#   somewhere on the line between them: $a + u \, (b - a)$, with $u$ drawn evenly between 0 and 1.

# %%
import matplotlib.pyplot as plt
import numpy as np

import reference as ref
from reference.plots import NEGATIVE, POSITIVE, use_style

use_style()

cloud = ref.TwoGaussians(mu=[0.7, 0.7], cov=np.eye(2), p=0.05)
X, y = cloud.sample(400, random_state=1)
rare, common = X[y == 1], X[y == -1]
shortfall = len(common) - len(rare)
rng = np.random.default_rng(0)

distances = np.linalg.norm(rare[:, None] - rare, axis=2)  # SMOTE
nearest = np.argsort(distances, axis=1)[:, 1:6]  # column 0 is the row itself
a = rng.integers(len(rare), size=shortfall)
b = nearest[a, rng.integers(5, size=shortfall)]
invented = rare[a] + rng.random((shortfall, 1)) * (rare[b] - rare[a])

kept = rng.choice(common, len(rare), replace=False)  # under-sampling
copies = rng.choice(rare, shortfall)  # over-sampling

print("                positives  negatives")
print(f"as drawn       {len(rare):10} {len(common):10}")
print(f"under-sampled  {len(rare):10} {len(kept):10}")
print(f"over-sampled   {len(rare) + len(copies):10} {len(common):10}")
print(f"SMOTE          {len(rare) + len(invented):10} {len(common):10}")

X_smote, _ = ref.SMOTE(random_state=0).fit_resample(X, y)  # the same seed, so the same draws
assert np.allclose(X_smote[len(X) :], invented)  # the new rows come last

# %% [markdown]
# The slides name two more samplers, which *clean* the border between the classes rather than even
# their sizes.
#
# - **Tomek links** finds each positive and negative that are each other's nearest neighbour, and
#   drops the negative.
# - **Edited nearest neighbours** (ENN) drops each negative whose three nearest neighbours are
#   mostly positive.
#
# After any of these, we train by plain ERM and cut the score at zero. The line on which the score
# is zero is the *boundary* between the two answers.
#
# **Guess first:** which of the five will move the boundary to where AM wants it?

# %% mystnb={"image": {"alt": "Six panels show one cloud of points as drawn and after each of five samplers, with the fitted boundary and the best boundary. Under-sampling, over-sampling and SMOTE bring the fitted line close to the best one. Tomek links and ENN hardly move it."}}
samplers = {
    "under-sampling": ref.RandomUnderSampler(),
    "over-sampling": ref.RandomOverSampler(),
    "SMOTE": ref.SMOTE(),
    "Tomek links": ref.TomekLinks(),
    "ENN": ref.EditedNearestNeighbours(),
}
samples = {"as drawn": (X, y)} | {name: s.fit_resample(X, y) for name, s in samplers.items()}

fig, panels = plt.subplots(3, 2, figsize=(5.4, 7.2), sharex=True, sharey=True)
ends = np.array([-4, 4])
print(f"the best possible AM is {ref.optimal_am(cloud):.3f}")
for ax, (name, (X_new, y_new)) in zip(panels.flat, samples.items(), strict=True):
    rule = ref.LinearRule.of(ref.ERM(lam=0.001).fit(X_new, y_new))
    am = cloud.confusion(rule).am
    print(f"{name:15} {len(y_new):4} rows, AM {am:.3f}")
    ax.plot(*X_new[y_new == -1].T, ".", color=NEGATIVE, markersize=3, label="negative")
    ax.plot(*X_new[y_new == 1].T, "^", color=POSITIVE, markersize=3, label="positive")
    ax.plot(ends, -(rule.w[0] * ends + rule.b) / rule.w[1], "k", label="fitted")
    ax.plot(ends, -ends, ":", color="grey", label="best for AM")
    ax.set(xlim=(-4, 4), ylim=(-4, 4), xticks=[], yticks=[], title=f"{name}: AM {am:.2f}")
fig.suptitle("Equalising the classes moves the boundary;\ncleaning hardly does")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4, markerscale=2)
plt.show()

# %% [markdown]
# The three that even the classes all work, and about equally well. The two cleaners remove a
# handful of rows, so the positives stay rare and the boundary stays far out. (The over-sampled
# panel looks unchanged because each copy hides behind its original.)
#
# ## Copies are weights
#
# It is no accident that the three agree. A row that appears $k$ times adds its loss to the total
# $k$ times, which is exactly what a weight of $k$ does. To check, take 10 positives and 190
# negatives, and repeat each positive 19 times.

# %%
X_few, y_few = np.vstack([rare[:10], common[:190]]), np.repeat([1, -1], [10, 190])
times = np.where(y_few == 1, 19, 1)

copied = ref.ERM(lam=0.001).fit(np.repeat(X_few, times, axis=0), np.repeat(y_few, times))
weighted = ref.BalancedERM(lam=0.001).fit(X_few, y_few)
for name, model in ("ERM on copies", copied), ("balanced ERM", weighted):
    print(f"{name:14} w = {model.coef_.round(3)}, b = {model.intercept_:.3f}")
assert np.allclose(copied.decision_function(X), weighted.decision_function(X), atol=1e-4)

# %% [markdown]
# So over-sampling is Algorithm 2, except that it draws the copies at random, which makes the
# weights a little noisy, and that it nearly doubles the number of rows to train on.
#
# Under-sampling is weighting too. Each negative gets the weight 1 or 0 by lottery. Its average
# weight is $\hat p / (1 - \hat p)$ against a positive's 1, which is Algorithm 2's ratio, but any
# one draw throws away most of what we knew about the negatives.
#
# SMOTE is the only one to make new points. Do they hold new information? Each lies between two old
# positives, so SMOTE can fill the gaps in the sample, but can never reach beyond it.

# %% mystnb={"image": {"alt": "The rare points of the cloud with SMOTE's invented points. The invented ones lie along straight lines between neighbours, inside the outline of the originals, while fresh positives from the distribution spread more widely."}}
X_fresh, y_fresh = cloud.sample(6000, random_state=3)
fresh = X_fresh[y_fresh == 1]
for name, points in ("the originals", rare), ("invented", invented), ("fresh positives", fresh):
    print(f"{name:16} variance {points.var(axis=0).mean():.2f}")

fig, panels = plt.subplots(1, 2, figsize=(6, 3.3), sharex=True, sharey=True)
for ax, name, points in zip(panels, ["SMOTE's", "real ones"], [invented, fresh], strict=True):
    ax.plot(*points.T, ".", color=POSITIVE, markersize=3)
    ax.plot(*rare.T, "k^", markersize=5, label="the sample's positives")
    ax.set(title=f"more positives: {name}", xticks=[], yticks=[])
fig.suptitle("SMOTE joins the dots; it does not find new ones")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center")
plt.show()

# %% [markdown]
# The invented points are huddled closer together than the originals. SMOTE is a guess that the
# space between neighbouring positives is positive too. The guess can help a flexible model that
# would otherwise memorise exact copies. It hurts when the space between two positives belongs to
# the negatives.
#
# ## A fair race
#
# One cloud is an anecdote. Let us draw 40 samples from the paper's ten-dimensional bells, each of
# 2,000 rows with $p = 0.05$, and compute every method's exact AM-regret on each.
#
# **Guess first:** will any sampler beat the two algorithms that leave the data alone?

# %% mystnb={"image": {"alt": "The AM-regret of six methods on 40 samples, on a logarithmic axis. Plain ERM is near 0.18. The plug-in rule, balanced ERM, over-sampling and SMOTE are all below 0.01, and under-sampling is about twice as high as they are."}}
bells = ref.wishart_gaussians(p=0.05)
erm = ref.ERM(lam=0.001)
methods = {
    "plain ERM": erm,
    "plug-in": ref.PlugIn(lam=0.001),
    "balanced": ref.BalancedERM(lam=0.001),
    "under-sampling": ref.Resampled(ref.RandomUnderSampler(), erm),  # resample, then fit
    "over-sampling": ref.Resampled(ref.RandomOverSampler(), erm),
    "SMOTE": ref.Resampled(ref.SMOTE(), erm),
}
draws = [bells.sample(2000, random_state=seed) for seed in range(40)]

fig, ax = plt.subplots(figsize=(5.6, 3.4))
for row, (name, method) in enumerate(methods.items()):
    regrets = [ref.am_regret(bells, ref.LinearRule.of(method.fit(*draw))) for draw in draws]
    print(f"{name:15} median AM-regret {np.median(regrets):.4f}")
    ax.semilogx(regrets, row + rng.uniform(-0.2, 0.2, len(draws)), ".", color="C0", alpha=0.4)
    ax.plot(np.median(regrets), row, "k|", markersize=20, markeredgewidth=2)
ax.set_yticks(range(len(methods)), list(methods))
ax.invert_yaxis()
ax.set(xlabel="AM-regret (dots: samples; bars: medians)")
ax.set_title("No sampler beats a threshold or weights here")
plt.show()

# %% [markdown]
# Every cure removes most of plain ERM's regret. Over-sampling matches the weights that it imitates,
# SMOTE adds nothing to that, and under-sampling pays for the rows that it threw away. The paper's
# experiments reach much the same verdict.
#
# Resampling still has its uses. It works with a learner that accepts no weights and gives no score.
# And when there are millions of negatives, under-sampling makes training far cheaper at little
# cost.
#
# ## The leak
#
# Now for the mistake. It is tempting to resample the whole data set once, and then split it into
# training and test rows as usual.
#
# To see what that does, take the thyroid patients and **shuffle the labels**, so that there is
# nothing left to learn and every honest method must have an AM near one half. The classifier is
# *nearest neighbour*: it answers with the label of the closest training row.
#
# **Guess first:** what AM will we measure if SMOTE comes before the split?

# %% mystnb={"image": {"alt": "Measured AM on data with shuffled labels, over five splits. With SMOTE after the split it is near one half, which is the truth. With SMOTE before the split it is above 0.9."}}
data = ref.load_dataset("thyroid")
X_real, y_shuffled = data.X, rng.permutation(data.y)
neighbour = ref.KNearestNeighbours(n_neighbors=1)


def measure(model, X, y):
    """Return the test AM on each of five splits."""
    splits = ref.stratified_splits(y, splits=5)
    return [model.fit(X[train], y[train]).score(X[test], y[test]) for train, test in splits]


measured = {
    "SMOTE, then split": measure(neighbour, *ref.SMOTE().fit_resample(X_real, y_shuffled)),
    "split, then SMOTE": measure(ref.Resampled(ref.SMOTE(), neighbour), X_real, y_shuffled),
}
fig, ax = plt.subplots(figsize=(6, 2.4))
for name, ams in measured.items():
    print(f"{name}: AM {np.mean(ams):.2f}")
    ax.plot(ams, [name] * len(ams), "o", alpha=0.6)
ax.axvline(0.5, color="grey", linestyle=":")
ax.set(xlim=(0.35, 1), ylim=(1.6, -0.6), xlabel="measured AM (the truth is 0.5)")
ax.set_title("Resampling before the split finds a signal in noise")
plt.show()

# %% [markdown]
# An AM of 0.91, on labels that mean nothing. The invented positives lie along a few short lines,
# and the split scatters each line over both sides. Nearly every positive test row then has a
# sibling in the training set, right beside it. The test measures memory, and a new patient will
# have no sibling there.
#
# The rule is: **split first, and resample only the training rows**. It applies again inside
# cross-validation, to every fold. `ref.Resampled` sees to both, because it resamples inside `fit`.
#
# ## What to remember
#
# - Over-sampling and under-sampling are Algorithm 2 with random weights. One costs time, and the
#   other costs information.
# - SMOTE fills in between the positives that you have. It cannot tell you about those that you
#   lack.
# - Cleaning methods do not even the classes, so they still need a threshold or weights.
# - Never let a test row, or a copy or child of one, into training.
#
# ## Exercises
#
# **1.** You under-sample 10,000 rows with $p = 0.01$. How many rows are left? How many would
# over-sampling give?
#
# <details><summary>Answer</summary>
#
# There are 100 positives. Under-sampling leaves 200 rows, and over-sampling gives 19,800.
#
# </details>
#
# **2.** Fit plain ERM to the over-sampled cloud, and average its estimates of $\eta$ over fresh
# rows. Is the average near $p$?
#
# <details><summary>Answer</summary>
#
# No: it is 0.26, when $p$ is 0.05. The model describes the even world that it was trained in, like
# the tilted $\tilde\eta$ of Chapter 6. `ref.Resampled` corrects the odds, and its average is 0.06.
#
# </details>
#
# **3.** To be safe, a colleague uses SMOTE and then also cuts the model's estimate of $\eta$ at the
# original prior. What happens on the cloud?
#
# <details><summary>Answer</summary>
#
# The imbalance is corrected twice. The estimate is already tilted, so its right threshold is one
# half. Cutting at 0.05 flags far too much: TNR falls to 0.43, and AM to 0.70.
#
# </details>
#
# **4.** A feature records a category as 0 or 1. What does SMOTE do to it? And what if the positives
# form two distant clusters of three rows each?
#
# <details><summary>Answer</summary>
#
# It invents fractions, which no real row has. With clusters of three, a row's five nearest
# positives include the whole of the other cluster, so three in five of the new points are laid
# across the gap, where there may be only negatives.
#
# </details>

# %% tags=["hide-cell"]
labels = np.repeat([1, -1], [100, 9900])
sizes = [
    len(samplers[name].fit_resample(labels[:, None], labels)[1]) for name in list(samplers)[:2]
]
print("1.", *sizes)
raw = ref.ERM(lam=0.001).fit(*samples["over-sampling"])
corrected = ref.Resampled(ref.RandomOverSampler(), erm).fit(X, y)
print("2.", *(f"{model.predict_proba(X_fresh)[:, 1].mean():.2f}" for model in (raw, corrected)))
score = ref.LinearRule.of(ref.ERM(lam=0.001).fit(*samples["SMOTE"]))
twice = cloud.confusion(cloud.plug_in(score, 0.05))
print(f"3. TNR {twice.tnr:.2f}, AM {twice.am:.2f}")

# %% [markdown]
# **In the library:** [sampling.py](../reference/sampling.py) and
# [resampled.py](../reference/resampled.py).
#
# **Next:** [Chapter 8](08_conjectures.ipynb) sets the computer to hunt for counterexamples.
