# %% [markdown]
# # 5. Is it safe to estimate both η and p?
#
# The best classifier for AM is $\mathrm{sign}(\eta(x) - p)$, and we know neither $\eta$ nor $p$.
# The paper's first algorithm estimates both and plugs them in. You will write it in four lines, and
# then follow the proof that the two errors cannot conspire against you.
#
# **Have open:** the paper's Sections 3 and 4: Eq. (2), Algorithm 1, Lemmas 2 and 4, and Theorems 3
# and 5.
#
# **Time:** about 40 minutes.
#
# ## Algorithm 1
#
# Every piece is ready.
#
# 1. Minimise a proper loss on the sample, to get a score $f$ (Chapter 4).
# 2. Decode the score with the inverse link: $\hat\eta = \psi^{-1}(f)$ (Chapter 3).
# 3. Estimate the prior by the share of positives, $\hat p$.
# 4. Answer $\mathrm{sign}(\hat\eta(x) - \hat p)$ (Chapter 2).
#
# The paper's Eq. (2) adds one detail to step 3. If a sample happens to lack a class, it pretends
# that one row belongs to that class, so that $\hat p$ is never 0 or 1. Here is the algorithm on the
# thyroid patients of Chapter 1.

# %%
import matplotlib.pyplot as plt
import numpy as np

import reference as ref
from reference.plots import use_style

use_style()

data = ref.load_dataset("thyroid")
X, y = data.X, np.where(data.y == 1, 1, -1)
[(train, test)] = ref.stratified_splits(y, splits=1)

erm = ref.Prepared(ref.ERM("logistic", lam=0.001)).fit(X[train], y[train])
eta_hat = 1 / (1 + np.exp(-erm.decision_function(X[test])))
p_hat = np.mean(y[train] == 1)
answers = ref.sign(eta_hat - p_hat)

plug_in = ref.Prepared(ref.PlugIn("logistic", lam=0.001)).fit(X[train], y[train])
assert np.array_equal(answers, plug_in.predict(X[test]))
for name, model in ("ERM", erm), ("plug-in", plug_in):
    cells = ref.confusion(y[test], model.predict(X[test]))
    print(f"{name:8} TPR {cells.tpr:.2f}  TNR {cells.tnr:.2f}  AM {cells.am:.2f}")

# %% [markdown]
# It works here. But one success is no guarantee, and there is reason to worry: we compare one
# small, noisy number with another.
#
# ## What would "safe" mean?
#
# The classifier that we learn depends on the sample, so its regret is random. An unlucky sample can
# always mislead us. The most that we can ask is that bad luck becomes rare: for any tolerance you
# name, the chance that the regret exceeds it should fall to zero as the sample size $n$ grows. The
# regret is then said to *converge in probability* to zero, which the paper writes with a $P$ over
# an arrow. An algorithm whose AM-regret does so is *AM-consistent*.
#
# The proof that Algorithm 1 is consistent is a chain of three steps. It starts from the *regret in
# the loss*: the average loss of our score on the whole population, less that of the best possible
# score. That is the quantity which training pushes down.
#
# | If this is small | then so is this | by |
# | --- | --- | --- |
# | the regret in the loss | the error in $\hat\eta$ | strong properness |
# | the error in $\hat\eta$ | the regret at the cost $\hat p$ | Lemma 4 |
# | the regret at the cost $\hat p$, and the error in $\hat p$ | the AM-regret | Lemma 2 |
#
# We shall follow it in the clinic of Chapter 2, where $p = 0.1$. Suppose that an unlucky sample
# gave us these estimates.

# %%
mass, eta = np.array([0.8, 0.15, 0.05]), np.array([0.025, 0.3, 0.7])
clinic = ref.FiniteDistribution(mass, eta)
p = clinic.p

eta_hat, p_hat = np.array([0.04, 0.1, 0.6]), 0.12
h = ref.sign(eta_hat - p_hat)
print("our answers:", h, " the best:", ref.sign(eta - p))
print(f"AM-regret {ref.am_regret(clinic, h):.4f}")

# %% [markdown]
# The mild group's 0.3 was estimated as 0.1, which falls below our threshold of 0.12. We miss that
# group, and the AM-regret is 0.1667.
#
# ## Lemma 4: good probabilities give good decisions
#
# Recall that $R_c$ is the regret when a false alarm costs $c$ and a miss costs $1 - c$, and that it
# is the average price paid, where the price of a wrong answer is $|\eta - c|$.
#
# **Lemma 4.** For any threshold $c$, any estimate $\hat\eta$ and any power $r \ge 1$, the
# classifier $h = \mathrm{sign}(\hat\eta - c)$ has
#
# $$R_c[h] \le \big( E \, |\hat\eta - \eta|^r \big)^{1/r}.$$
#
# **Step 1: one group at a time.** If the answer is right, it costs nothing. If it is wrong, then
# $\eta$ and $\hat\eta$ lie on opposite sides of $c$. The way from $\eta$ to $\hat\eta$ passes
# through $c$, so the price $|\eta - c|$ is at most the error $|\hat\eta - \eta|$.

# %% mystnb={"image": {"alt": "Three number lines, one for each group of the clinic, each with the true eta and its estimate. Only in the mild group does the estimate cross the threshold, and there the distance from eta to the threshold is shorter than the error."}}
c = p_hat
price = np.abs(eta - c) * (h != ref.sign(eta - c))
error = np.abs(eta_hat - eta)
print("price:", price.round(3))
print("error:", error.round(3))

fig, ax = plt.subplots(figsize=(5.6, 2.8))
groups = np.arange(3)
ax.hlines(groups, eta, eta_hat, color="grey", label="error")
ax.hlines(1.2, c, eta[1], color="C1", linewidth=4, label="price")
ax.plot(eta, groups, "o", color="C0", label="truth η")
ax.plot(eta_hat, groups, "x", color="black", label="estimate")
ax.axvline(c, color="grey", linestyle=":")
ax.set_xticks([0, c, 0.3, 0.5, 0.7], ["0", "c = 0.12", "0.3", "0.5", "0.7"])
ax.set_yticks(groups, ["none", "mild", "severe"])
ax.set(ylim=(-0.4, 2.4), xlabel="chance of illness")
ax.set_title("An error costs only if it crosses c,\nand then it costs at most its length")
ax.legend(loc="lower right", ncols=2)
plt.show()

# %% [markdown]
# **Step 2: average over the groups.** The average price is $R_c$, so
# $R_c \le E\,|\hat\eta - \eta|$. That is the lemma for $r = 1$.
#
# **Step 3: raise the power.** Taking powers, averaging, and then taking the root gives extra weight
# to the large errors, so the result is never below the plain average. (This is *Jensen's
# inequality*. For $r = 2$ it says that a variance cannot be negative, and the result is called the
# *root mean square*, or RMS, error.)

# %%
print(f"average price, R_c      {mass @ price:.3f}")
print(f"average error           {mass @ error:.3f}")
print(f"root mean square error  {np.sqrt(mass @ error**2):.3f}")

bound = ref.lemma_4(clinic, eta_hat, c, r=2)  # the two sides of the lemma
assert np.allclose([bound.lhs, bound.rhs], [mass @ price, np.sqrt(mass @ error**2)])

# %% [markdown]
# So $0.027 \le 0.047 \le 0.082$. Notice that the right side of the lemma does not mention $c$. It
# holds for all thresholds at once, so it holds for $\hat p$, even though $\hat p$ came from the
# same sample as $\hat\eta$.
#
# ## Lemma 2: nearly the right prices are good enough
#
# Lemma 4 says that we play well at the cost $\hat p$. But AM is the game with the cost $p$. We have
# been practising for a slightly different exam.
#
# **Lemma 2.** If $\hat p$ converges to $p$, and the regret at the cost $\hat p$ converges to zero,
# then so does the AM-regret.
#
# The first condition comes free: $\hat p$ is a share of $n$ independent rows, so it converges to
# $p$ by the law of large numbers.
#
# By Proposition 1, $1 - \mathrm{AM}$ is the balanced error, which charges $1/(2p)$ for a miss and
# $1/(2(1 - p))$ for a false alarm. Call it the *true bill*. Put $\hat p$ in place of $p$ in those
# prices, and call the result the *estimated bill*. It is the cost-sensitive error at $\hat p$,
# divided by $2 \hat p (1 - \hat p)$.
#
# The AM-regret is our true bill less the lowest possible true bill. The proof walks from one to the
# other by way of the two estimated bills.


# %%
def bill(h, prior):
    cells = clinic.confusion(h)  # cells.fn is P(miss), and cells.fp is P(false alarm)
    return cells.fn / (2 * prior) + cells.fp / (2 * (1 - prior))


stops = {
    "our true bill": bill(h, p),
    "our estimated bill": bill(h, p_hat),
    "lowest estimated bill": bill(ref.sign(eta - p_hat), p_hat),
    "lowest true bill": bill(ref.sign(eta - p), p),
}
for name, value in stops.items():
    print(f"{name:22} {value:.4f}")

terms = -np.diff(list(stops.values()))  # the drop from each stop to the next
print("three terms:", terms.round(4), f" sum {terms.sum():.4f}")
assert np.allclose(terms, ref.decomposition(clinic, h, p_hat))

# %% [markdown]
# The three drops add up to the AM-regret, 0.1667, as they must. Now see why each one vanishes.
#
# **Term 1** is the same classifier billed at two sets of prices. A miss has the chance
# $p \cdot \mathrm{FNR}$, so misses add $\mathrm{FNR} / 2$ to the true bill, and $p / \hat p$ times
# as much to the estimated one. False alarms go the same way, with $1 - p$ for $p$. So the two bills
# differ by
#
# $$\frac{\mathrm{FNR}}{2} \Big(1 - \frac{p}{\hat p}\Big) + \frac{\mathrm{FPR}}{2} \Big(1 - \frac{1 - p}{1 - \hat p}\Big).$$
#
# As $\hat p$ nears $p$, both brackets near zero. The rates lie between 0 and 1, so they cannot make
# up for that, whatever classifier we learnt.
#
# **Term 2** is our regret in the estimated game, $R_{\hat p} / (2 \hat p (1 - \hat p))$. The top
# goes to zero by assumption, and the bottom settles at $2p(1 - p)$, which is not zero.
#
# **Term 3** compares the lowest bills under the two sets of prices. We have just seen that the
# change of prices moves *every* classifier's bill only a little: by no more than half the sum of
# the brackets' sizes. If every price tag in a shop moves by at most a penny, then so does the price
# of the cheapest item.

# %%
cells = clinic.confusion(h)
brackets = np.array([1 - p / p_hat, 1 - (1 - p) / (1 - p_hat)])
print("brackets:", brackets.round(4))
print(f"term 1 = {brackets @ [cells.fnr, cells.fpr] / 2:.4f}")
print(f"term 2 = {mass @ price:.3f} / {2 * p_hat * (1 - p_hat):.4f} = {terms[1]:.4f}")
print(f"term 3 has size {abs(terms[2]):.4f} <= {np.abs(brackets).sum() / 2:.4f}")

# %% [markdown]
# All three terms go to zero, and the lemma is proved.
#
# The paper treats term 3 differently. It shows that the rates of $\mathrm{sign}(\eta - \hat p)$
# converge to those of $\mathrm{sign}(\eta - p)$, and for that it needs **Assumption A**: no lump of
# patients has $\eta$ exactly equal to $p$. Our argument compared only the bills, so the lemma is
# true even without the assumption.
#
# ## Watching the terms shrink
#
# Let us run the real algorithm on ever larger samples. The distribution is the paper's own test
# case, a pair of bell curves in ten dimensions, on which the library computes the regret of any
# linear rule exactly.
#
# **Guess first:** with $p = 0.05$ and a hundred times more data, by what factor does the AM-regret
# fall?

# %% mystnb={"image": {"alt": "The sizes of the three terms of Lemma 2, and the AM-regret, against the sample size on logarithmic axes. All four fall steadily. The first and third terms fall more slowly than the regret."}}
bells = ref.wishart_gaussians(p=0.05)
sizes, medians = [300, 1000, 3000, 10000, 30000], []
print("     n  |term 1|  term 2  |term 3|  AM-regret")
for n in sizes:
    draws = []
    for seed in range(21):
        X_n, y_n = bells.sample(n, random_state=seed)
        rule = ref.LinearRule.of(ref.PlugIn(lam=1 / n).fit(X_n, y_n))  # its w and b
        three = ref.decomposition(bells, rule, ref.estimate_prior(y_n))
        draws.append([*np.abs(three), ref.am_regret(bells, rule)])
    medians.append(np.median(draws, axis=0))
    print("{:6} {:9.4f} {:7.4f} {:9.4f} {:10.4f}".format(n, *medians[-1]))

fig, ax = plt.subplots(figsize=(5.6, 3.6))
labels = ["size of term 1", "term 2", "size of term 3", "AM-regret"]
for values, label, style in zip(
    np.transpose(medians), labels, ["^:", "s--", "v:", "ko-"], strict=True
):
    ax.loglog(sizes, values, style, label=label)
ax.set(xlabel="sample size n", ylabel="median of 21 samples")
ax.set_title("Every term of Lemma 2 shrinks as the sample grows")
ax.legend()
plt.show()

# %% [markdown]
# By more than a hundred. Terms 1 and 3 fall only ten- or twentyfold, much like the error in
# $\hat p$, and end up larger than the regret itself. They tend to have opposite signs and to
# cancel, because a change of prices affects our classifier and the best one in almost the same way.
#
# ## The two theorems
#
# **Theorem 3** joins the lemmas. Take *any* estimator of $\eta$ whose error
# $E \, |\hat\eta - \eta|^r$ converges to zero, for some $r \ge 1$. By Lemma 4, so does the regret
# at the cost $\hat p$. By Lemma 2, so does the AM-regret.
#
# **Theorem 5** adds the first step of the chain. The regret in the loss is the average of Chapter
# 3's "extra loss". So for a strongly proper loss it is at least $\kappa \, E(\hat\eta - \eta)^2$,
# and if it converges to zero, Theorem 3 applies with $r = 2$.

# %%
logistic = ref.LOSSES["logistic"]
loss_regret = ref.surrogate_regret(clinic, logistic.link(eta_hat), logistic)
print(f"regret in the loss           {loss_regret:.3f}")
print(f"so the RMS error is at most  {np.sqrt(loss_regret / logistic.kappa):.3f}")
print(f"and in fact it is            {np.sqrt(mass @ error**2):.3f}")

# %% [markdown]
# Read the condition carefully. Theorem 5 *assumes* that the regret in the loss goes to zero. That
# takes a model rich enough to come as close as we like to the best score $\psi(\eta(x))$, such as
# one with a Gaussian kernel, and a penalty that fades as $n$ grows, but not too fast. A linear
# model on data that are not linear has no such guarantee.
#
# ## What to remember
#
# - Algorithm 1 is ordinary training with a proper loss, and a threshold at $\hat p$.
# - Lemma 4: a wrong answer costs no more than the error in $\hat\eta$ that caused it.
# - Lemma 2: slightly wrong prices change every classifier's bill only slightly.
# - So if the regret in a strongly proper loss vanishes, the AM-regret vanishes too.
#
# ## Exercises
#
# **1.** Find an estimate $\hat\eta$ for the clinic that is far from $\eta$ and still has no
# AM-regret, at the threshold 0.1. What does that say about Lemma 4?
#
# <details><summary>Answer</summary>
#
# Any estimate on the same side of the threshold as $\eta$ will do. With $(0, 1, 1)$ the regret is 0
# and the average error is 0.14. The lemma goes one way only: good probabilities are enough for good
# decisions, but they are not needed.
#
# </details>
#
# **2.** Can Lemma 4 be an equality, with both sides above zero?
#
# <details><summary>Answer</summary>
#
# Yes, if every error ends exactly on the threshold, on the wrong side. With $c = 0.1$, estimate the
# mild group as 0.1 and the others perfectly. Since the sign of zero is $-1$, the mild group is
# missed, and for $r = 1$ both sides are 0.03.
#
# </details>
#
# **3.** The brackets in term 1 depend on the *ratio* $p / \hat p$. The standard deviation of
# $\hat p$ is $\sqrt{p (1 - p) / n}$. How many rows make that a tenth of $p$, when $p$ is 0.1? When
# it is 0.001?
#
# <details><summary>Answer</summary>
#
# Solving gives $n = 100 (1 - p) / p$, which is 900 and 99,900. Either way it is about a hundred
# positives. With a rare class, the size of a sample is the number of its positives.
#
# </details>
#
# **4.** The paper's algorithm has no intercept. Fit `ref.PlugIn(lam=1e-4, fit_intercept=False)` to
# 10,000 rows from `bells`. What goes wrong?
#
# <details><summary>Answer</summary>
#
# With no intercept the score at $x = 0$ is zero, so $\hat\eta(0)$ is one half. But that point is
# midway between the bells, where $x$ tells us nothing, so the truth is $p$. The estimates are far
# too high, and most of the negatives are flagged: the AM-regret is 0.180, against 0.001 with an
# intercept. A penalty on the intercept pulls the same way, which is why the library leaves it
# unpenalised. Theorem 5 is not contradicted, because the regret in the loss does not go to zero.
#
# </details>

# %% tags=["hide-cell"]
for number, estimate in (1, [0, 1, 1]), (2, [0.025, 0.1, 0.7]):
    bound = ref.lemma_4(clinic, estimate, c=0.1, r=1)
    print(f"{number}. regret {bound.lhs:.2f}, average error {bound.rhs:.2f}")
print("3.", *(round(100 * (1 - prior) / prior) for prior in (0.1, 0.001)))
for intercept in False, True:
    model = ref.PlugIn(lam=1e-4, fit_intercept=intercept).fit(*bells.sample(10000))
    rule = ref.LinearRule.of(model)
    print(f"4. intercept {intercept}: FPR {bells.confusion(rule).fpr:.2f}", end=", ")
    print(f"AM-regret {ref.am_regret(bells, rule):.3f}")

# %% [markdown]
# **In the library:** [erm.py](../reference/erm.py), [bounds.py](../reference/bounds.py) and
# [consistency.py](../reference/consistency.py), which turns each theorem into an inequality that
# holds at every $n$.
#
# **Next:** [6. Can weights replace the threshold?](06_balanced.ipynb)
