# %% [markdown]
# # 6. Can weights replace the threshold?
#
# Algorithm 1 trains as usual and then moves the threshold. The paper's second algorithm leaves the
# threshold at zero, and changes the training: it makes each rare row count for more. You will see
# why that aims at the same classifier, why it rescues the hinge loss, and how Lemma 7 proves it.
#
# **Have open:** the paper's Section 5: Algorithm 2, Theorem 6 and Lemma 7.
#
# **Time:** about 40 minutes.
#
# ## Algorithm 2
#
# Proposition 1 says that to maximise AM is to minimise a count of mistakes, in which a positive row
# has the weight $1/(2p)$ and a negative row has $1/(2(1 - p))$. We cannot minimise a count, since
# it has no slope, and we do not know $p$. So make the two substitutions that we know: a surrogate
# loss for the count, and $\hat p$ for $p$.
#
# 1. Give each positive row the weight $1/(2\hat p)$, and each negative row $1/(2(1 - \hat p))$.
# 2. Minimise the weighted average loss, plus the usual penalty, to get a score $f$.
# 3. Answer $\mathrm{sign}(f(x))$.
#
# This is *balanced ERM*. Here it is on the satellite data of Chapter 2. The loop is Newton's method
# from Chapter 4, with a weight on each row. (These are weights on *rows*, and have nothing to do
# with the model's own weights $w$.)

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np

import reference as ref
from reference.plots import use_style

use_style()

data = ref.load_dataset("satimage")
[(train, test)] = ref.stratified_splits(data.y, splits=1)
X = (data.X - data.X[train].mean(axis=0)) / data.X[train].std(axis=0)
y = np.where(data.y == 1, 1, -1)
positive, lam = y[train] == 1, 0.001

p_hat = positive.mean()
weight = np.where(positive, 1 / (2 * p_hat), 1 / (2 * (1 - p_hat)))
share = weight / len(train)
print(f"a positive weighs {weight.max():.2f}, a negative {weight.min():.2f}")
print(f"the positives hold {share[positive].sum():.2f} of the total weight")

A = np.column_stack([X[train], np.ones(len(train))])
ridge = 2 * lam * np.diag([1] * X.shape[1] + [0])  # the penalty's Hessian; b is free
theta = np.zeros(A.shape[1])
for _ in range(10):
    s = 1 / (1 + np.exp(-A @ theta))
    gradient = A.T @ (share * (s - positive)) + ridge @ theta
    theta -= np.linalg.solve((A.T * share * s * (1 - s)) @ A + ridge, gradient)

model = ref.BalancedERM("logistic", lam).fit(X[train], y[train])
assert np.allclose(theta, [*model.coef_, model.intercept_], atol=1e-3)
print(f"test AM {model.score(X[test], y[test]):.2f}")

# %% [markdown]
# The few positives now hold half of the total weight, so the learner cannot afford to ignore them.
#
# ## Weights tilt the probability
#
# Why does a cut at zero now land in the right place? As in Chapter 2, scale the weights to add up
# to 1: a negative has the weight $c$ and a positive has $1 - c$. Algorithm 2 is the case
# $c = \hat p$. In a group whose chance of illness is $\eta$, the weighted conditional risk is
#
# $$(1 - c) \, \eta \, \ell(1, f) + c \, (1 - \eta) \, \ell(-1, f).$$
#
# The two coefficients no longer add up to 1. Call their sum $m$, the group's mean weight (not
# Chapter 3's margin), and call the positives' share of it $\tilde\eta$ ("eta tilde"):
#
# $$m = (1 - c) \, \eta + c \, (1 - \eta)$$
#
# $$\tilde\eta = (1 - c) \, \eta \, / \, m$$
#
# The weighted risk is then just $m \cdot L(\tilde\eta, f)$: the ordinary conditional risk of
# Chapter 3, at a *tilted* probability. **To weight the rows is to train in a world where the
# positives are more common.** Where is that world's halfway point? Over the denominator $2m$, the
# top of $\tilde\eta - 1/2$ is $(1 - c) \, \eta - c \, (1 - \eta)$, which Chapter 2 simplified:
#
# $$\tilde\eta - \frac12 = \frac{\eta - c}{2m}$$
#
# So $\tilde\eta$ is above one half exactly when $\eta$ is above $c$. In terms of odds, the tilt
# multiplies $\eta / (1 - \eta)$ by $(1 - c) / c$.
#
# **Guess first:** in the clinic, the plain hinge loss gave the score $-1$ both to the group with no
# symptoms and to the mild group. What will the weighted hinge loss give them?

# %% mystnb={"image": {"alt": "The best hinge score against eta, with and without weights. The plain step is at one half, and the weighted step is at the prior, 0.1, between the clinic's first two groups."}}
mass, eta = np.array([0.8, 0.15, 0.05]), np.array([0.025, 0.3, 0.7])
clinic = ref.FiniteDistribution(mass, eta)
c = 0.1  # the clinic's prior

m = (1 - c) * eta + c * (1 - eta)
tilted = (1 - c) * eta / m
assert np.allclose(tilted - 0.5, (eta - c) / (2 * m))
hinge, weighted_hinge = ref.LOSSES["hinge"], ref.cost_sensitive("hinge", c)
print("eta                 ", eta)
print("tilted              ", tilted.round(3))
print("best score, plain   ", hinge.minimiser(eta))
print("best score, weighted", weighted_hinge.minimiser(eta))

etas = np.linspace(0, 1, 1001)
fig, ax = plt.subplots(figsize=(5.6, 3))
ax.plot(etas, weighted_hinge.minimiser(etas), linewidth=3, label="weighted hinge")
ax.plot(etas, hinge.minimiser(etas), "--", label="plain hinge")
ax.plot(eta, weighted_hinge.minimiser(eta), "ko", label="the clinic's groups")
ax.set_xticks([0, c, 0.3, 0.5, 0.7, 1], ["0", "p", "0.3", "1/2", "0.7", "1"])
ax.set(yticks=[-1, 0, 1], xlabel="η", ylabel="best score")
ax.set_title("Weights move the hinge's step from 1/2 to p")
ax.legend(loc="center right")
plt.show()

# %% [markdown]
# The mild group's 0.3 is tilted to 0.794, and its score flips to $+1$. The hinge still keeps only
# one fact about $\eta$, but now it is the fact that we need. Algorithm 2 never decodes a
# probability, so it has no use for a link.
#
# ## Lemma 7: a good score gives good decisions
#
# The *best* score has the right sign. As in Chapter 5, we need more: a *nearly* best score must
# give nearly the best classifier. For that, the wrong sign has to cost a noticeable amount of loss.
# The cheapest way to be wrong is to sit on the fence, with $f = 0$, so the paper asks that the
# fence be expensive enough:
#
# $$L(\eta, 0) - H(\eta) \ge \alpha \, \big|\eta - \tfrac12\big|^r$$
#
# This *growth condition* must hold at every $\eta$, for some constants $\alpha > 0$ and $r \ge 1$.
# (This $\alpha$ has nothing to do with the heights of Chapter 4's bumps.) All five losses meet it,
# which is the second column of ticks in Table 2.

# %%
print("               alpha  r  meets Theorem 6")
for name, loss in ref.LOSSES.items():
    print(f"{name:14} {loss.alpha:5} {loss.r:2}  {bool(ref.check_conditions(loss).theorem_6)}")

# %% [markdown]
# Write $R_c^\ell[f]$ for the regret in the weighted loss: the average weighted loss of $f$, less
# that of the best score. As before, $R_c$ is the regret in weighted mistakes.
#
# **Lemma 7.** Take a convex, classification-calibrated loss that meets the growth condition, and
# for which 0 is a best score at $\eta = 1/2$. Then for every score $f$ and every cost $c$,
#
# $$R_c[\mathrm{sign}(f)] \le 2 \, \big( R_c^\ell[f] \, / \, \alpha \big)^{1/r}.$$
#
# We follow the proof with the logistic loss, which has $\alpha = 2$ and $r = 2$, and with the
# scores $(-1, -0.5, 2)$ for the clinic's three groups. The mild group has the wrong sign, so look
# at that group first.
#
# **Step 1: tilt.** The group's regret in the weighted loss is
# $m \, (L(\tilde\eta, f) - H(\tilde\eta))$.
#
# **Step 2: move to the fence.** Our answer is wrong, and the best score at $\tilde\eta$ is right,
# because the loss is calibrated. So zero lies between the two scores. A convex bowl only rises as
# you walk away from its bottom, so $L(\tilde\eta, f) \ge L(\tilde\eta, 0)$.
#
# **Step 3: use the growth condition.** What remains is at least
# $m \, \alpha \, |\tilde\eta - 1/2|^r$.
#
# **Step 4: undo the tilt.** We know that $|\tilde\eta - 1/2| = |\eta - c| / (2m)$. Putting that in
# gives $m^{1 - r} \, \alpha \, (|\eta - c| / 2)^r$. The factor $m^{1 - r}$ is at least 1, because
# $m \le 1$ and $r \ge 1$, so dropping it cannot make the result larger.

# %%
logistic, f = ref.LOSSES["logistic"], np.array([-1, -0.5, 2])
L, H = logistic.conditional_risk, logistic.bayes_risk
alpha, r = logistic.alpha, logistic.r

steps = {
    "1. the regret in the loss": m * (L(tilted, f) - H(tilted)),
    "2. at the fence": m * (L(tilted, 0) - H(tilted)),
    "3. by the growth condition": m * alpha * np.abs(tilted - 0.5) ** r,
    "4. without the tilt": alpha * (np.abs(eta - c) / 2) ** r,
}
print(f"the mild group, with m = {m[1]:.2f}")
for name, values in steps.items():
    print(f"{name:27} {values[1]:.4f}")

# %% [markdown]
# Each number is smaller than the last. And $|\eta - c|$ is the price of a wrong answer, from
# Chapter 2. So in this group,
#
# $$\text{regret in the loss} \ge \alpha \, (\text{price} / 2)^r.$$
#
# The same is true in a group with the right sign, where the price is zero.
#
# **Step 5: average over the groups.** The left side becomes $R_c^\ell$. On the right, Jensen's
# inequality says that the average of a power is at least the power of the average, and the average
# price is $R_c$. So $R_c^\ell \ge \alpha \, (R_c / 2)^r$. Solve for $R_c$, and you have the lemma.

# %%
price = np.abs(eta - c) * (ref.sign(f) != ref.sign(eta - c))
loss_regret = mass @ steps["1. the regret in the loss"]
print(f"average regret in the loss {loss_regret:.5f}")
print(f">= average of the power    {mass @ (alpha * (price / 2) ** r):.5f}")
print(f">= power of the average    {alpha * (mass @ price / 2) ** r:.5f}")

lhs, rhs = mass @ price, 2 * (loss_regret / alpha) ** (1 / r)
print(f"Lemma 7: {lhs:.3f} <= {rhs:.3f}")
bound = ref.lemma_7(clinic, f, "logistic", c)
assert np.allclose([bound.lhs, bound.rhs], [lhs, rhs])

# %% [markdown]
# One example proves little. Let us draw a thousand random clinics, each with a random score, and
# plot the two regrets against each other.
#
# **Guess first:** will any dot rise above the lemma's curve? Will any touch it?

# %% mystnb={"image": {"alt": "Two scatter plots of the regret in mistakes against the regret in the loss, for random scores. For the logistic loss every dot is well under a square-root curve. For the hinge loss the dots come right up to a straight line."}}
rng = np.random.default_rng(0)
cases = [
    (ref.FiniteDistribution(rng.dirichlet([0.5] * 3), rng.random(3)), rng.normal(0, 0.7, 3))
    for _ in range(1000)
]
fig, panels = plt.subplots(1, 2, figsize=(6, 3.3), sharey=True)
for ax, name in zip(panels, ["logistic", "hinge"], strict=True):
    loss = ref.LOSSES[name]
    bounds = [ref.lemma_7(D, score, loss, c) for D, score in cases]
    assert all(bound.holds for bound in bounds)
    print(f"{name:8} largest left side / right side: {max(b.ratio for b in bounds):.2f}")
    in_loss = [ref.surrogate_regret(D, score, loss, c) for D, score in cases]
    ax.plot(in_loss, [bound.lhs for bound in bounds], ".", markersize=3, alpha=0.5)
    grid = np.linspace(0, 1, 400)
    ax.plot(grid, 2 * (grid / loss.alpha) ** (1 / loss.r), label="Lemma 7")
    ax.set(xlim=(0, 1), ylim=(-0.02, 1), title=name, xlabel="regret in the loss")
panels[0].set_ylabel("regret in mistakes")
panels[1].legend(loc="upper left")
fig.suptitle("A small regret in the loss forces few costly mistakes")
plt.show()

# %% [markdown]
# None rises above it. The hinge's dots come right up to their line, and the logistic's keep their
# distance (Exercise 4 finds out why). What matters now is the bottom left corner. As the regret in
# the loss goes to zero, the curve squeezes the other regret to zero with it.
#
# **Theorem 6** says that with such a loss, Algorithm 2 is AM-consistent, provided that training
# drives the regret in the weighted loss to zero. The lemma's constants do not depend on $c$, so we
# may use it at $c = \hat p$. Then the regret at the cost $\hat p$ goes to zero, and Lemma 2 carries
# that over to AM. As in Theorem 5, the proviso takes a rich enough model.
#
# ## Which algorithm should you use?
#
# With unlimited data and a rich model, both reach the same classifier. With a linear model they can
# differ, because a line cannot fit everywhere, and the weights decide where it tries hardest. Here
# are both on the satellite data, with all five losses.
#
# For the hinge loss, the plug-in rule has no link to use. The paper fits a sigmoid to the scores
# instead, which is called *Platt scaling*.

# %% mystnb={"image": {"alt": "Test AM on satimage for five losses and three methods. Plain ERM is near one half for every loss. The plug-in rule reaches about 0.7 except with the hinge. Balanced ERM reaches about 0.7 or more with all five."}}
learners = {"plain ERM": ref.ERM, "plug-in": ref.PlugIn, "balanced": ref.BalancedERM}
results = {}
print("               plain  plug-in  balanced")
with warnings.catch_warnings():
    warnings.simplefilter("ignore", ref.ConstantFitWarning)  # the plain hinge: see below
    for name in ref.LOSSES:
        fits = [learner(name, lam).fit(X[train], y[train]) for learner in learners.values()]
        results[name] = [fit.score(X[test], y[test]) for fit in fits]
        print("{:14} {:5.2f} {:8.2f} {:9.2f}".format(name, *results[name]))
print("the plain hinge found w = 0:", not fits[0].coef_.any())

fig, ax = plt.subplots(figsize=(5.6, 3.2))
names = [name.replace("_", " ") for name in results]
for label, ams, marker in zip(learners, np.transpose(list(results.values())), "xso", strict=True):
    ax.plot(ams, names, marker, markersize=8, fillstyle="none", markeredgewidth=2, label=label)
ax.set(xlabel="test AM on satimage", ylim=(4.5, -0.5))
ax.grid(axis="y")
ax.set_title("Weights work with all five losses, even the hinge")
fig.legend(loc="outside lower center", ncols=3)
plt.show()

# %% [markdown]
# The last row is Chapter 3's warning come true. The plain hinge finds that its best linear score is
# the constant $-1$, and no threshold or sigmoid can recover anything from a constant. With weights,
# the same loss does as well as any.
#
# This is one split of one data set, so do not read much into the small differences; Chapter 14
# compares the methods properly. There is a practical difference too. If the costs change tomorrow,
# the plug-in rule only moves its threshold, while a weighted hinge has to be trained again.
#
# ## What to remember
#
# - Algorithm 2 gives each class half of the total weight, and cuts the score at zero.
# - Weighting tilts $\eta$ so that $\eta = p$ becomes one half. The loss then has only to find the
#   correct side of one half, which even the hinge can do.
# - Lemma 7: the wrong sign costs a definite amount of loss, so a small regret in the loss leaves
#   little room for mistakes.
#
# ## Exercises
#
# **1.** A balanced logistic model gives a patient the score 0, so that $\sigma(f)$ is one half. The
# prior is 0.1. What is the patient's chance of being ill? What if $\sigma(f)$ is 0.9?
#
# <details><summary>Answer</summary>
#
# The sigmoid gives the tilted $\tilde\eta$, not $\eta$. Tilting multiplied the odds by
# $(1 - p) / p = 9$, so divide them by 9. Even odds become a chance of 0.1, and odds of 9 to 1
# become a chance of 0.5. The library's `predict_proba` makes this correction for you.
#
# </details>
#
# **2.** Show that with the logistic loss, the best weighted score is the best plain score plus a
# constant. What does that say about the two algorithms, if each finds its best score?
#
# <details><summary>Answer</summary>
#
# The best weighted score is the log-odds of $\tilde\eta$, which is the log-odds of $\eta$ plus
# $\ln((1 - p) / p)$. In the clinic that adds 2.197 to every score. Adding it and cutting at zero is
# the same as cutting the plain score at $-2.197$, which is Algorithm 1.
#
# </details>
#
# **3.** Check the growth condition for the hinge loss by hand. Why is $r = 1$ better news than
# $r = 2$?
#
# <details><summary>Answer</summary>
#
# $L(\eta, 0) = 1$ and $H(\eta) = 2 \min(\eta, 1 - \eta)$, so their difference is exactly
# $2 \, |\eta - 1/2|$. With $r = 1$ the lemma takes no root. A regret of 0.01 in the loss bounds
# $R_c$ by 0.01 for the hinge, but only by 0.14 for the logistic loss. That does not make the hinge
# the better loss, since its own regret may be harder to reduce.
#
# </details>
#
# **4.** Which step of the proof gave away the most for the mild group? When would that step give
# away nothing?
#
# <details><summary>Answer</summary>
#
# Step 4, which dropped a factor of $1 / m = 2.94$. It gives away nothing when $r = 1$. With a rare
# class most groups have a small $m$, so the factor is large; `ref.lemma_7_sharp` keeps it.
#
# </details>

# %% tags=["hide-cell"]
print("1.", ref.balanced("logistic", 0.1).inverse_link(logistic.link([0.5, 0.9])).round(3))
print("2.", (ref.balanced("logistic", 0.1).minimiser(eta) - logistic.minimiser(eta)).round(3))
print("3.", *(f"{2 * (0.01 / loss.alpha) ** (1 / loss.r):.2f}" for loss in (hinge, logistic)))
mild = np.array([values[1] for values in steps.values()])
print("4. steps 2, 3 and 4 divide by", (mild[:-1] / mild[1:]).round(2))

# %% [markdown]
# **In the library:** [weighting.py](../reference/weighting.py), [erm.py](../reference/erm.py) and
# [bounds.py](../reference/bounds.py). You are ready for [Assignment 3](assignments/a3/README.md).
#
# **Next:** [7. What does resampling add?](07_resampling.ipynb)
