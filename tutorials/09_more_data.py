# %% [markdown]
# # 9. Does more data cure imbalance?
#
# "Just collect more data" is good advice for most troubles in machine learning. In this chapter you
# will see which part of the trouble with imbalance it cures, and which part it cannot touch. You
# will rebuild the paper's Figure 1, and predict the height of its flat line before you fit
# anything.
#
# **Have open:** the paper's Section 6.1 and Figure 1.
#
# **Time:** about 30 minutes.

# %%
from math import erf, log, sqrt

import matplotlib.pyplot as plt
import numpy as np

from reference import (
    ERM,
    SMOTE,
    BalancedERM,
    LinearRule,
    PlugIn,
    Prepared,
    RandomOverSampler,
    RandomUnderSampler,
    Resampled,
    am,
    am_regret,
    load_dataset,
    stratified_splits,
    wishart_gaussians,
)
from reference.plots import GREY, MARKERS, use_style

use_style()

# %% [markdown]
# ## A world with no test set
#
# The *AM-regret* of a classifier is the best possible AM minus its own. A learning algorithm is
# *consistent* for AM if the regret of what it learns tends to 0 as the number of training rows,
# $n$, grows.
#
# To watch that happen we need to measure very small regrets, and a test set is too noisy. So the
# paper picks a world in which the regret has a formula: the ten-dimensional bells that we used on
# trust in Chapters 5 and 7. A row is positive with probability $p$. Its ten features are normal,
# with mean $\mu$ if it is positive and $-\mu$ if it is negative, and with the same *covariance
# matrix* $\Sigma$ in both classes. Entry $(i, j)$ of $\Sigma$ is the covariance of features $i$ and
# $j$, so it sets the bell's width and tilt.
#
# A linear classifier answers $+1$ where the score $w \cdot x + b$ is above 0. A weighted sum of
# normal variables is normal, so within each class the score is one bell curve. Its mean is
# $\pm w \cdot \mu + b$, and its standard deviation is $s = \sqrt{w \cdot \Sigma w}$. TPR is the
# share of the positives' bell above 0, and TNR the share of the negatives' bell below it. With
# $\Phi(z)$ for the chance that a standard normal variable is below $z$,
#
# $$\mathrm{TPR} = \Phi\Big(\frac{w \cdot \mu + b}{s}\Big),$$
#
# $$\mathrm{TNR} = \Phi\Big(\frac{w \cdot \mu - b}{s}\Big).$$


# %%
def Phi(z):
    return (1 + erf(z / sqrt(2))) / 2


def exact_am(D, w, b):
    s = sqrt(w @ D.cov @ w)
    return (Phi((w @ D.mu + b) / s) + Phi((w @ D.mu - b) / s)) / 2


D = wishart_gaussians(p=0.05)  # draws mu and Sigma at random, as the paper does
model = ERM(lam=0.01).fit(*D.sample(1000))
ours = exact_am(D, model.coef_, model.intercept_)
assert np.isclose(ours, D.confusion(LinearRule.of(model)).am)

X_test, y_test = D.sample(200_000, random_state=1)
print(f"by formula {ours:.3f}; on 200,000 test rows {am(y_test, model.predict(X_test)):.3f}")

# %% [markdown]
# ## Predict the limit first
#
# By Bayes' rule, the odds of a positive at $x$ are the prior odds, $p/(1-p)$, times the ratio of
# the two bells' heights there. In one dimension, with variance 1, that ratio is
# $e^{-(x - \mu)^2/2} / e^{-(x + \mu)^2/2} = e^{2 \mu x}$: the terms in $x^2$ cancel. They cancel in
# ten dimensions too, so the log-odds are linear in $x$:
#
# $$\ln \frac{\eta(x)}{1 - \eta(x)} = w^* \cdot x + b^*,$$
#
# where $w^* = 2\Sigma^{-1}\mu$ and $b^* = \ln\frac{p}{1-p}$. A linear model with the logistic loss
# fits log-odds of just this form, so with endless data it learns $\eta$ perfectly. What remains is
# where we cut.
#
# - The best rule for AM cuts at $\eta = p$, where the log-odds are $b^*$. That is the score
#   $w^* \cdot x$, with $b = 0$.
# - Plain ERM, which minimises the mean loss with no thought for imbalance, cuts at $\eta = 1/2$,
#   where the log-odds are 0. That is the same direction, with $b = b^*$.

# %%
w_star, b_star = 2 * np.linalg.solve(D.cov, D.mu), log(D.p / (1 - D.p))
best, limit = exact_am(D, w_star, 0), exact_am(D, w_star, b_star)
plateau = best - limit
assert np.isclose(plateau, am_regret(D, D.threshold_rule(0.5)))
print(f"best AM {best:.3f}, ERM's {limit:.3f}, regret {plateau:.3f}")

# %% [markdown]
# So we predict that plain ERM never gets its regret down to 0, but settles at 0.186.
#
# ## Figure 1
#
# Here are the paper's six algorithms, all with the logistic loss and with the penalty
# $\lambda = 1/\sqrt n$. Each point is the median regret over seven training samples.
#
# **Guess first:** which does better, plain ERM with 30,000 rows or the plug-in rule with 300?

# %% mystnb={"image": {"alt": "AM-regret against training rows on logarithmic axes. Plain ERM levels off at the predicted limit, and the five other algorithms keep falling."}}
ALGORITHMS = {
    "plain ERM": ERM,
    "plug-in": PlugIn,
    "balanced ERM": BalancedERM,
    "under-sampling": lambda lam: Resampled(RandomUnderSampler(), ERM(lam=lam)),
    "over-sampling": lambda lam: Resampled(RandomOverSampler(), ERM(lam=lam)),
    "SMOTE": lambda lam: Resampled(SMOTE(), ERM(lam=lam)),
}
SIZES = [300, 1000, 3000, 10_000, 30_000]


def median_regret(D, algorithm, n, **settings):
    models = (algorithm(lam=n**-0.5, **settings).fit(*D.sample(n, seed)) for seed in range(7))
    return np.median([am_regret(D, LinearRule.of(model)) for model in models])


fig, ax = plt.subplots(figsize=(6, 4.2))
print(f"{'n':14}", *(f"{n:6}" for n in SIZES))
for (name, algorithm), marker in zip(ALGORITHMS.items(), MARKERS, strict=False):
    regrets = [median_regret(D, algorithm, n) for n in SIZES]
    print(f"{name:14}", *(f"{regret:6.4f}" for regret in regrets))
    ax.loglog(SIZES, regrets, marker=marker, label=name)
ax.axhline(plateau, color=GREY, linestyle="--", label="predicted limit of plain ERM")
ax.set(xlabel="training rows n", ylabel="AM-regret")
ax.set_title("Plain ERM levels off; the other five keep improving")
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# The plug-in rule wins with a hundredth of the data. Plain ERM sinks towards the line that we
# predicted, slowly, because the penalty still shrinks its $w$ a little. A regret has two parts, and
# the figure separates them.
#
# - One comes from **not knowing enough**. A small sample gives a noisy $w$. More data cures this,
#   and on these logarithmic axes the cure is a falling line.
# - The other comes from **aiming at the wrong target**. Here plain ERM is consistent for accuracy.
#   More data only takes it closer to the most accurate classifier, which misses most of the
#   positives.
#
# Of the five that aim well, under-sampling trails balanced ERM at every size, because it throws
# most of the negatives away. Over-sampling stays close to balanced ERM, as it should: copying a row
# is a noisy way of giving it more weight.
#
# ## Which rows count?
#
# Once the aim is right, does imbalance still cost anything? Let us run balanced ERM at three class
# ratios, and choose $n$ so that each sample has about the same number of positives, $np$.
#
# **Guess first:** is it better to have 1,000 rows with 10% positives, or 10,000 rows with 1%?

# %% mystnb={"image": {"alt": "Two panels of balanced ERM's regret for three class ratios. Against all rows the curves lie apart; against positive rows they nearly coincide."}}
POSITIVES = np.array([30, 100, 300, 1000])
fig, (by_rows, by_positives) = plt.subplots(1, 2, sharey=True, figsize=(6.4, 3.4))
print("positives", *(f"{count:7}" for count in POSITIVES))
for p, marker in zip((0.1, 0.03, 0.01), MARKERS, strict=False):
    rows = np.rint(POSITIVES / p).astype(int)
    regrets = [median_regret(wishart_gaussians(p), BalancedERM, n) for n in rows]
    print(f"p = {p:<5}", *(f"{regret:7.4f}" for regret in regrets))
    by_rows.loglog(rows, regrets, marker=marker, label=f"p = {p}")
    by_positives.loglog(POSITIVES, regrets, marker=marker)
by_rows.set(xlabel="all rows, n", ylabel="AM-regret")
by_positives.set(xlabel="positive rows, np")
by_rows.legend()
fig.suptitle("The number of positives sets the regret")
plt.show()

# %% [markdown]
# The larger sample is better, but not by much. Both hold about 100 positives, and the 9,000 extra
# negatives only halve the regret. In the other columns they do even less, and a median of seven is
# itself noisy. Ten times the *positives* cut the regret about tenfold. To place the boundary we
# must locate both classes, and the one with fewer rows is the one we know worst. So when someone
# offers you a million rows, ask how many are positive.
#
# ## The small print
#
# Theorem 5 says that the plug-in rule is consistent *if* the learnt score approaches the best score
# for its loss. A linear model can do so only if that best score is linear. For the logistic loss it
# is the log-odds, which are linear here. For the square loss it is $2\eta - 1$, which follows an
# S-shaped curve as $x$ moves from one class to the other.
#
# **Guess first:** does the square loss harm the plug-in rule, balanced ERM, or both?

# %%
print(f"{'n':23}", *(f"{n:7}" for n in SIZES[::2]))
for name in ("plug-in", "balanced ERM"):
    for loss in ("logistic", "square"):
        regrets = [median_regret(D, ALGORITHMS[name], n, loss=loss) for n in SIZES[::2]]
        print(f"{name:13} {loss:9}", *(f"{regret:7.4f}" for regret in regrets))

# %% [markdown]
# Only the plug-in rule stalls. Its $\hat\eta$ is a straight line fitted to an S, and crosses the
# level $p$ in the wrong place, however many rows it sees. Balanced ERM is saved by the symmetry of
# this world: with equal weights the two classes are mirror images, so the line crosses 0 half way
# between them. The theorem is not wrong; we did not meet its condition.
#
# ## On real data
#
# The `letter` set has 20,000 images, described by 16 numbers each. The positives are the letter Z.
# The best AM is unknown here, so we plot AM itself, on rows that are held out. `Prepared` puts the
# features on one scale.

# %% mystnb={"image": {"alt": "Test AM against training rows on the letter data. Plain ERM stays below the plug-in rule and balanced ERM at every size."}}
data = load_dataset("letter")
sizes = [300, 1000, 3000, 10_000]
splits = stratified_splits(data.y, splits=5, test_size=0.5)


def held_out_am(algorithm, n, train, test):
    rows = np.random.default_rng(0).permutation(train)[:n]
    model = Prepared(algorithm(lam=1 / n)).fit(data.X[rows], data.y[rows])
    return am(data.y[test], model.predict(data.X[test]))


fig, ax = plt.subplots(figsize=(6, 3.4))
print(f"{'n':13}", *(f"{n:6}" for n in sizes))
for name, marker in zip(list(ALGORITHMS)[:3], MARKERS, strict=False):
    scores = [
        np.mean([held_out_am(ALGORITHMS[name], n, *split) for split in splits]) for n in sizes
    ]
    print(f"{name:13}", *(f"{score:6.3f}" for score in scores))
    ax.semilogx(sizes, scores, marker=marker, label=name)
ax.set(xlabel="training rows n", ylabel="test AM, mean of five splits")
ax.set_title("On real data too, plain ERM stays behind at every size")
ax.legend()
plt.show()

# %% [markdown]
# We used the lighter penalty $\lambda = 1/n$ here, so that plain ERM is not held back by the
# penalty. It does improve with $n$, but with 10,000 rows it is still well below what the other two
# reach with 300.
#
# ## What to remember
#
# - More data cures noise. It does not cure aiming at accuracy when you want AM.
# - The plug-in rule, balanced ERM and resampling all correct the aim. They differ far less from
#   each other than from plain ERM.
# - With the aim corrected, the number of *rare* rows is what limits you.
# - Consistency is a promise with conditions. Above all, the model must be able to express what the
#   loss asks for.
#
# `python -m reference reproduce figure-1` runs the whole of Figure 1, and
# [the results](../docs/results.md) go through it claim by claim.
#
# ## Exercises
#
# **1.** Work out plain ERM's limiting regret at $p = 0.5$, $0.1$ and $0.01$. What does it approach
# as $p \to 0$?
#
# <details><summary>Answer</summary>
#
# It is 0.000, 0.120 and 0.293. At $p = 1/2$ we have $b^* = 0$, so the two cuts are the same. As
# $p \to 0$, plain ERM stops answering $+1$ at all. Its AM falls to $1/2$, and its regret rises to
# 0.341.
#
# </details>
#
# **2.** `wishart_gaussians(p, delta=...)` sets how far apart the classes are: each mean lies
# `delta` standard deviations from the best boundary. We used 1. At $p = 0.05$, what happens to the
# plateau with 2 and with 4?
#
# <details><summary>Answer</summary>
#
# It falls to 0.030, and then to nothing at three decimals. If the classes hardly overlap, $\eta$ is
# nearly 0 or 1 almost everywhere, and any threshold will do. Imbalance hurts only together with
# overlap. The paper does not say how far apart its classes are.
#
# </details>
#
# **3.** You test a classifier whose TPR and TNR are both 0.84 on 10,000 rows with $p = 0.01$. What
# is the standard deviation of the measured AM? Could this test set show a regret of 0.001?
#
# <details><summary>Answer</summary>
#
# A rate $r$ measured on $m$ rows has variance $r(1-r)/m$. There are 100 positives and 9,900
# negatives, and AM is the mean of the two rates, so its standard deviation is 0.018. A regret of
# 0.001 is lost in that noise, which is why Figure 1 uses a formula.
#
# </details>

# %% tags=["hide-cell"]
worlds = [wishart_gaussians(p) for p in (0.5, 0.1, 0.01)]
print("1.", *(f"{am_regret(W, W.threshold_rule(0.5)):.3f}" for W in worlds), f"{best - 0.5:.3f}")
worlds = [wishart_gaussians(0.05, delta=delta) for delta in (2, 4)]
print("2.", *(f"{am_regret(W, W.threshold_rule(0.5)):.3f}" for W in worlds))
print(f"3. {sqrt(0.84 * 0.16 * (1 / 100 + 1 / 9900)) / 2:.3f}, against a regret of 0.001")

# %% [markdown]
# **In the library:** [gaussians.py](../reference/gaussians.py) and
# [convergence.py](../reference/convergence.py).
#
# That completes the paper's theory. The slides attack the same problem with trees.
#
# **Next:** [10. Why does Gini change its mind under skew?](10_split_criteria.ipynb)
