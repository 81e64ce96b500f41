# %% [markdown]
# # 2. Where does the threshold belong?
#
# Suppose that you knew each patient's exact chance of being ill. Above what chance should you raise
# the alarm? "One half" is the natural answer, and for AM it is badly wrong. You will find the right
# answer by brute force, prove it, and work out exactly what any other choice costs.
#
# **Have open:** the paper's Section 2.2 (cost-sensitive and balanced losses), Proposition 1 and Eq.
# (1).
#
# **Time:** about 35 minutes.
#
# ## A world small enough to see
#
# A data set is only a sample. Behind it stands a *distribution* $D$: the population from which past
# and future patients are drawn. We shall invent one, so that nothing is hidden. In **the clinic** a
# single feature $x$ sorts the patients into three groups.
#
# | Group $x$ | Share of patients | Chance of illness $\eta(x)$ |
# | --- | --- | --- |
# | no symptoms | 0.8 | 0.025 |
# | mild | 0.15 | 0.3 |
# | severe | 0.05 | 0.7 |
#
# The last column is the most important function in the book. It is written with the Greek letter
# eta:
#
# $$\eta(x) = P(y = 1 \mid x)$$
#
# Keep it apart from the prior $p = P(y = 1)$. The prior is the chance of illness before you look at
# the patient, and $\eta(x)$ is the chance afterwards. Averaging $\eta$ over all patients gives $p$
# back.

# %%
from itertools import product

import matplotlib.pyplot as plt
import numpy as np

import reference as ref
from reference.plots import use_style

use_style()

mass = np.array([0.8, 0.15, 0.05])  # each group's share of the patients
eta = np.array([0.025, 0.3, 0.7])
ill, well = mass * eta, mass * (1 - eta)
p = ill.sum()
print("of 1000  none  mild  severe  all")
for name, shares in ("ill", ill), ("well", well), ("all", mass):
    print("{:7} {:5.0f} {:5.0f} {:7.0f} {:4.0f}".format(name, *1000 * shares, 1000 * shares.sum()))
print(f"p = {p:.2f}")

# %% [markdown]
# A classifier gives one answer to each group, so there are just eight classifiers. We can try them
# all.
#
# **Guess first:** most patients with mild symptoms are well. Does the most accurate classifier flag
# that group? Does the one with the best AM?

# %%
clinic = ref.FiniteDistribution(mass, eta)

print("none mild severe    TPR    TNR  accuracy     AM")
for answers in product([-1, 1], repeat=3):
    h = np.array(answers)
    tpr, tnr = ill[h == 1].sum() / p, well[h == -1].sum() / (1 - p)
    accuracy, am = p * tpr + (1 - p) * tnr, (tpr + tnr) / 2
    assert np.isclose(am, clinic.confusion(h).am)  # the library agrees
    print(f"{h[0]:+4} {h[1]:+4} {h[2]:+6} {tpr:6.3f} {tnr:6.3f} {accuracy:9.3f} {am:6.3f}")

# %% [markdown]
# The two measures choose different winners. Accuracy peaks at 0.920, by flagging only the severe
# group. AM peaks at 0.833, by flagging the mild group too. Those 150 patients in every 1,000
# include 45 of the 100 who are ill, but only 105 of the 900 who are well, so flagging them gains
# much more TPR than it loses TNR.
#
# To turn that into a rule for every distribution takes two steps.
#
# ## Step 1: AM is an error count with prices
#
# Charge $1 / (2p)$ for each miss and $1 / (2(1 - p))$ for each false alarm. The average charge per
# patient is called the *balanced error*.
#
# **Proposition 1.** For every classifier, AM is one minus the balanced error.
#
# Follow the proof with the classifier that flags only the severe group. First, an average charge is
# a price times how often it is paid:
#
# $$\frac{P(\text{miss})}{2p} + \frac{P(\text{false alarm})}{2(1 - p)}$$

# %%
h = np.array([-1, -1, 1])
miss, false_alarm = ill[h == -1].sum(), well[h == 1].sum()
balanced_error = miss / (2 * p) + false_alarm / (2 * (1 - p))
print(f"miss:        chance {miss:.3f}, price {1 / (2 * p):.3f}")
print(f"false alarm: chance {false_alarm:.3f}, price {1 / (2 * (1 - p)):.3f}")
print(f"balanced error {balanced_error:.3f}")
assert np.isclose(balanced_error, ref.balanced_risk(clinic, h))

# %% [markdown]
# Second, $P(\text{miss})$ is the share of *all* patients who are ill and not flagged. Divide it by
# $p$, and it becomes the share of the *ill* who are not flagged, which is FNR. In the same way
# $P(\text{false alarm}) / (1 - p)$ is FPR. So the balanced error is
# $(\mathrm{FNR} + \mathrm{FPR}) / 2$.
#
# Third, $\mathrm{FNR} = 1 - \mathrm{TPR}$ and $\mathrm{FPR} = 1 - \mathrm{TNR}$, so their mean is
# $1 - \mathrm{AM}$. That is the whole proof.

# %%
fnr, fpr = miss / p, false_alarm / (1 - p)
print(f"FNR {fnr:.3f}, FPR {fpr:.3f}, their mean {(fnr + fpr) / 2:.3f}")
print(f"1 - AM = {1 - clinic.confusion(h).am:.3f}")

# %% [markdown]
# Why bother? Because an average charge is a sum over patients. We can make it small one group at a
# time, without a thought for the others.
#
# ## Step 2: choose the cheaper answer for each patient
#
# Only the ratio of the two prices affects what is best, so scale them to add up to 1. Let a false
# alarm cost $c$, and a miss cost $1 - c$. The average charge is then called the *cost-sensitive
# error*. For a patient whose chance of illness is $\eta$:
#
# - answering $-1$ risks a miss, and costs $(1 - c) \, \eta$ on average;
# - answering $+1$ risks a false alarm, and costs $c \, (1 - \eta)$ on average.
#
# Subtract the second from the first, and the products cancel:
#
# $$(1 - c) \, \eta - c \, (1 - \eta) = \eta - c$$
#
# So $+1$ is the cheaper answer exactly when $\eta > c$. **The best threshold is the cost of a false
# alarm.** The paper writes this classifier as $\mathrm{sign}(\eta(x) - c)$, where the sign is $+1$
# above zero, and $-1$ at zero or below.
#
# Accuracy charges both mistakes alike, so its $c$ is one half. For AM, multiply both of Proposition
# 1's prices by $2p(1 - p)$. A miss then costs $1 - p$ and a false alarm costs $p$. So its $c$ is
# the prior.

# %%
for measure, c in ("accuracy", 0.5), ("AM", p):
    say_no, say_yes = (1 - c) * eta, c * (1 - eta)
    best = np.where(say_yes < say_no, 1, -1)
    assert np.array_equal(best, ref.sign(eta - c))
    print(f"{measure}, c = {c:.1f}")
    print("  cost of -1:", say_no.round(4))
    print("  cost of +1:", say_yes.round(4))
    print("  cheaper:   ", best)

# %% [markdown]
# These are the two winners that brute force found. The best classifier for AM is
#
# $$h^*(x) = \mathrm{sign}(\eta(x) - p).$$
#
# In words: flag everyone who is more likely to be ill than the average patient.
#
# ## Regret: the price of a wrong answer
#
# Even $h^*$ has an AM of only 0.833, since some ill patients have no symptoms. No classifier should
# be blamed for that. So we judge one by its *regret*: how far it falls short of the best possible.
#
# Step 2 gives the regret too. Where $h$ picks the cheaper answer it loses nothing. Where it picks
# the dearer one, it loses the difference between them, $|\eta - c|$, which we shall call the
# *price* of that wrong answer. Write $R_c$ for the regret in cost-sensitive error, and $E$ for an
# average over patients:
#
# $$R_c[h] = E\big[\, |\eta - c| \cdot 1(h \text{ is wrong}) \,\big]$$
#
# Here "wrong" means that $h$ differs from $\mathrm{sign}(\eta - c)$, and $1(\ldots)$ is 1 if so and
# 0 if not. To get the regret in AM, set $c = p$ and undo our scaling of the prices. This is the
# paper's Eq. (1), in the form that we shall use:
#
# $$R_{\mathrm{AM}}[h] = \frac{R_p[h]}{2p(1 - p)}$$

# %%
wrong = h != ref.sign(eta - p)  # only the mild group
cost_regret = np.sum(mass * np.abs(eta - p) * wrong)
am_regret = cost_regret / (2 * p * (1 - p))
print(f"R_p  = {mass[1]} * {eta[1] - p:.1f} = {cost_regret:.3f}")
print(f"R_AM = {cost_regret:.3f} / {2 * p * (1 - p):.2f} = {am_regret:.3f}")
assert np.isclose(am_regret, ref.am_regret(clinic, h))

# %% [markdown]
# The most accurate classifier has an AM-regret of 0.167, which is the gap between the two winners'
# AM in the table. It already knows $\eta$ perfectly, so no amount of data would close that gap.
#
# ## A smoother world
#
# Now let $x$ be a measurement that follows a bell curve (a Gaussian) with standard deviation 1,
# centred at $+1$ for the positives and at $-1$ for the negatives. Two people in a hundred are
# positive. The library knows the rates of any threshold here exactly, so these curves have no
# sampling noise.
#
# **Guess first:** how much accuracy do we give up by moving the threshold from one half to $p$? How
# much AM do we gain?

# %% mystnb={"image": {"alt": "Accuracy and AM against the threshold on eta. AM peaks at the prior, 0.02, and is near 0.59 at one half, where accuracy peaks."}}
bells = ref.TwoGaussians(mu=[1], cov=[[1]], p=0.02)
for t in 0.5, bells.p:
    cells = bells.confusion(bells.threshold_rule(t))
    print(f"threshold {t:4}: accuracy {cells.accuracy:.3f}, AM {cells.am:.3f}, TPR {cells.tpr:.3f}")

thresholds = np.geomspace(0.001, 0.95, 200)
curve = [bells.confusion(bells.threshold_rule(t)) for t in thresholds]
fig, ax = plt.subplots(figsize=(5.6, 3.4))
ax.semilogx(thresholds, [cells.am for cells in curve], label="AM")
ax.semilogx(thresholds, [cells.accuracy for cells in curve], "--", label="accuracy")
ax.set_xticks([0.001, 0.02, 0.1, 0.5], ["0.001", "p = 0.02", "0.1", "1/2"])
ax.vlines([bells.p, 0.5], 0.3, 1, color="grey", linestyle=":")
ax.set(xlabel="threshold on η", ylabel="measure", title="AM peaks at p; accuracy peaks at 1/2")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# At one half we find 17% of the positives, and at $p$ we find 84%. The price is real: accuracy
# drops from 0.982 to 0.841. AM is a decision that the two classes matter equally. If you know the
# true costs of a miss and a false alarm, use them as $c$ instead.
#
# Notice how flat the top of the AM curve is. A threshold that is slightly off gives wrong answers
# only where $\eta$ is close to $p$, and those are the cheap ones. That is why an estimate of $p$
# will be good enough in Chapter 5.
#
# To feel all this, run the explorer from the root of the repository, and drag its sliders:
#
# ```sh
# python -m tutorials.explore_threshold
# ```
#
# ![The threshold explorer: two bell curves cut by a threshold, AM and accuracy against that threshold, and sliders for the threshold and the prior.](figures/explore_threshold.png)
#
# Leave the threshold at one half and lower the prior: the cut slides away to the right, and the
# misses grow. Then set the threshold equal to the prior. Whatever the prior is, the cut returns to
# where the two bells cross. (Each bell is drawn with area 1, however rare its class.)
#
# ## On real data
#
# In real life nobody hands us $\eta$, so we estimate it with a *model*: a formula with adjustable
# numbers. To *fit* the model is to adjust them to suit some labelled rows. The next two chapters
# explain how, and what `ERM`, `lam` and `Prepared` mean; for now, borrow one. The `satimage` data
# are patches of satellite pictures, and the positives are damp grey soil. We fit the model to four
# fifths of the rows, the *training set*, and measure it on the other fifth, the *test set*.

# %% mystnb={"image": {"alt": "Test AM and accuracy against the threshold on the satimage data. AM is highest near the prior and falls to about one half at a threshold of one half."}}
data = ref.load_dataset("satimage")
X, y = data.X, np.where(data.y == 1, 1, -1)
[(train, test)] = ref.stratified_splits(y, splits=1)  # both parts keep the share of positives
model = ref.Prepared(ref.ERM(lam=0.001)).fit(X[train], y[train])
eta_hat = model.predict_proba(X[test])[:, 1]  # column 1 estimates eta; column 0, 1 - eta
p_hat = np.mean(y[train] == 1)  # the estimate of p

for t in 0.5, p_hat:
    cells = ref.confusion(y[test], ref.sign(eta_hat - t))
    print(f"threshold {t:.3f}: accuracy {cells.accuracy:.2f}, AM {cells.am:.2f}")

thresholds, cells = ref.threshold_sweep(y[test], eta_hat)
fig, ax = plt.subplots(figsize=(5.6, 3.4))
ax.plot(thresholds, cells.am, label="AM")
ax.plot(thresholds, cells.accuracy, "--", label="accuracy")
ax.set_xticks([0, p_hat, 0.3, 0.5], ["0", "prior", "0.3", "1/2"])
ax.vlines([p_hat, 0.5], 0.1, 1, color="grey", linestyle=":")
ax.set(xlim=(0, 0.6), xlabel="threshold on the estimate of η", ylabel="measure on the test set")
ax.set_title("On satimage too, AM is best near the prior")
ax.legend(loc="lower center")
plt.show()

# %% [markdown]
# One model, with one number changed, goes from an AM of 0.50 to 0.72. Its accuracy falls a long
# way, because a simple model finds this class hard to pick out. The peak of AM is not exactly at
# the prior, since the model's $\eta$ is only an estimate and the test set is only a sample.
#
# ## What to remember
#
# - $\eta(x)$ is the chance of a positive at $x$. The prior $p$ is its average.
# - If a false alarm costs $c$ and a miss costs $1 - c$, the best classifier is
#   $\mathrm{sign}(\eta - c)$. Accuracy has $c = 1/2$, and AM has $c = p$.
# - Regret is the shortfall from the best possible. It is the average price paid, where a wrong
#   answer costs $|\eta - c|$ and a right one costs nothing.
#
# ## Exercises
#
# **1.** A missed illness costs 4,900 pounds and a false alarm costs 100. Where does the threshold
# belong, and whom does the clinic flag?
#
# <details><summary>Answer</summary>
#
# Scale the prices to add up to 1: $c = 100 / 5000 = 0.02$. Even the group with no symptoms has
# $\eta = 0.025$, which is above that, so flag everyone.
#
# </details>
#
# **2.** Use the formula for regret to find the AM-regret of flagging everyone in the clinic. Check
# it against the table of eight classifiers.
#
# <details><summary>Answer</summary>
#
# The only wrong answer is for the group with no symptoms. So $R_p = 0.8 \times 0.075 = 0.06$, and
# dividing by 0.18 gives 0.333. In the table, that is 0.833 less 0.500.
#
# </details>
#
# **3.** Show that $\eta(x) > p$ exactly when $x$ is more common among the positives than among the
# negatives. Why does that explain what you saw in the explorer?
#
# <details><summary>Answer</summary>
#
# By Bayes' rule, $P(x \mid y = 1) = P(x) \, \eta / p$ and
# $P(x \mid y = -1) = P(x) \, (1 - \eta) / (1 - p)$. The first is larger when
# $\eta \, (1 - p) > (1 - \eta) \, p$, and cancelling $\eta p$ leaves $\eta > p$. So the best
# classifier for AM depends only on what each class looks like, and not on how common it is. It cuts
# where the bells cross.
#
# </details>
#
# **4.** With the two bells, you believe that the prior is twice what it really is. How much AM do
# you lose? Use `bells.threshold_rule` and `ref.am_regret`.
#
# <details><summary>Answer</summary>
#
# The threshold 0.04 has an AM-regret of 0.015. The threshold one half has 0.256.
#
# </details>

# %% tags=["hide-cell"]
c = 100 / (100 + 4900)
print(f"1. c = {c}, answers {ref.optimal_rule(clinic, c)}")
everyone = [1, 1, 1]
print(f"2. gap {p - eta[0]:.3f}, R_p {ref.cost_regret(clinic, everyone, p):.2f}", end=", ")
print(f"R_AM {ref.am_regret(clinic, everyone):.3f}")
for t in 0.04, 0.5:
    print(f"4. threshold {t}: regret {ref.am_regret(bells, bells.threshold_rule(t)):.3f}")

# %% [markdown]
# **In the library:** [distributions.py](../reference/distributions.py) and
# [regret.py](../reference/regret.py). You are ready for [Assignment 1](assignments/a1/README.md).
#
# **Next:** [3. Which losses recover a probability?](03_losses.ipynb)
