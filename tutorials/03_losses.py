# %% [markdown]
# # 3. Which losses recover a probability?
#
# The best classifier for AM compares $\eta(x)$ with $p$. But data hold only labels, never
# probabilities. In this chapter you will see how minimising a *loss* on labels can reveal $\eta$,
# and why one popular loss hides exactly the part of $\eta$ that a rare class needs.
#
# **Have open:** the paper's Section 2.2 (proper and strongly proper losses) and Table 2.
#
# **Time:** about 30 minutes.
#
# ## Why not just count mistakes?
#
# A learner gives each row a score $f$, which can be any real number, and answers with its sign. The
# product $y f$ is the *margin*. It is positive when the answer is right, and large when the answer
# is right and confident.
#
# A *loss* $\ell(y, f)$ is the charge for giving the score $f$ to a row whose label is $y$. Learning
# means adjusting the scores until the average charge is small. The obvious choice is the *0-1
# loss*, which charges 1 for a mistake and 0 otherwise. But it is flat: nudge a wrong score towards
# zero and the charge stays at 1, so nothing tells the learner that it is getting warmer.
#
# We therefore use a stand-in with a slope, called a *surrogate* loss. Table 2 of the paper lists
# five, each a function of the margin.
#
# | Loss | $\ell(y, f)$ | Known from |
# | --- | --- | --- |
# | logistic | $\ln(1 + e^{-yf})$ | logistic regression |
# | exponential | $e^{-yf}$ | boosting |
# | square | $(1 - yf)^2$ | least squares |
# | hinge | $\max(0, 1 - yf)$ | support vector machines |
# | squared hinge | $\max(0, 1 - yf)^2$ | the same |

# %% mystnb={"image": {"alt": "The 0-1 loss and five surrogate losses against the margin. Every surrogate slopes down where the margin is negative; only the square loss rises again beyond a margin of 1."}}
import matplotlib.pyplot as plt
import numpy as np

import reference as ref
from reference.plots import use_style

use_style()

losses = {  # each as a function of the margin m = y * f
    "logistic": lambda m: np.log(1 + np.exp(-m)),
    "exponential": lambda m: np.exp(-m),
    "square": lambda m: (1 - m) ** 2,
    "squared_hinge": lambda m: np.maximum(0, 1 - m) ** 2,
    "hinge": lambda m: np.maximum(0, 1 - m),
}
styles = dict(zip(losses, ["-", "--", "-", ":", "-."], strict=True))

margins = np.linspace(-2, 2.5, 451)
fig, ax = plt.subplots(figsize=(5.6, 3.6))
print("margin            -1      0      2")
for name, loss in losses.items():
    assert np.allclose(loss(margins), ref.LOSSES[name].value(1, margins))
    print(f"{name:13} {loss(-1):6.2f} {loss(0):6.2f} {loss(2):6.2f}")
    ax.plot(margins, loss(margins), styles[name], label=name.replace("_", " "), linewidth=2)
ax.plot(margins, margins <= 0, color="black", linewidth=1, label="0-1")
ax.set(ylim=(-0.1, 4), xlabel="margin y f (right answers are above 0)", ylabel="loss")
ax.set_title("Unlike the 0-1 loss, a surrogate slopes towards the right answer")
ax.legend(loc="upper right", ncols=2)
plt.show()

# %% [markdown]
# All five are *convex*: they bend only upwards, like a bowl, which will make them easy to minimise
# in Chapter 4. They look much alike. The difference that matters is not visible in this picture.
#
# ## The best score for one group
#
# Return to the clinic's patients with mild symptoms, of whom a share $\eta = 0.3$ are ill. They all
# have the same $x$, so they must all get the same score. The ill ones pull it up, and the well ones
# pull it down. Their average loss is called the *conditional risk*:
#
# $$L(\eta, f) = \eta \, \ell(1, f) + (1 - \eta) \, \ell(-1, f)$$
#
# "Risk" always means an average loss. The least value of $L$, over all scores, is written
# $H(\eta)$. Let us find the best score by trying a fine grid.
#
# **Guess first:** seven in ten of these patients are well. Is the best score as negative as
# possible?


# %% mystnb={"image": {"alt": "Conditional risk against the score when eta is 0.3. The logistic and square losses have smooth minima at -0.85 and -0.4. The hinge has its minimum at a corner, at -1."}}
def conditional_risk(loss, eta, f):
    return eta * loss(f) + (1 - eta) * loss(-f)


scores = np.linspace(-6, 6, 12001)


def best_score(loss, eta):
    return scores[np.argmin(conditional_risk(loss, eta, scores))]


fig, ax = plt.subplots(figsize=(5.6, 3.4))
for k, (name, loss) in enumerate(losses.items()):
    f = best_score(loss, 0.3)
    least = conditional_risk(loss, 0.3, f)
    assert np.isclose(f, ref.LOSSES[name].minimiser(0.3), atol=0.001)
    print(f"{name:13} best score {f:6.3f}, H = {least:.3f}")
    if name in ("logistic", "square", "hinge"):
        ax.plot(scores, conditional_risk(loss, 0.3, scores), styles[name], c=f"C{k}", label=name)
        ax.plot(f, least, "o", color=f"C{k}")
ax.set(xlim=(-2.5, 1), ylim=(0.5, 1.5), xlabel="score f", ylabel="conditional risk L(0.3, f)")
ax.set_title("The best score is a compromise between the two labels")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# No: a very negative score would be punished heavily on the three in ten who are ill. The best
# score settles where the two pulls balance, and where they balance depends on $\eta$. So the score
# carries information about $\eta$. Can we get it back out?
#
# ## The link
#
# At the bottom of a smooth bowl the slope is zero. For the square loss,
#
# $$L(\eta, f) = \eta \, (1 - f)^2 + (1 - \eta) (1 + f)^2.$$
#
# Its slope in $f$ is $2 (f + 1 - 2\eta)$, which is zero at $f = 2\eta - 1$. At $\eta = 0.3$ that is
# $-0.4$, as the grid found.
#
# For the logistic loss it helps to name the *sigmoid*, $\sigma(f) = 1 / (1 + e^{-f})$, which
# squeezes any score into the range from 0 to 1. The slope of $\ell(-1, f) = \ln(1 + e^f)$ is
# $e^f / (1 + e^f)$, which is $\sigma(f)$. In the same way, the slope of $\ell(1, f)$ is
# $\sigma(f) - 1$. Mix them in the shares $\eta$ and $1 - \eta$, and the slope of $L$ is simply
# $\sigma(f) - \eta$. It is zero where $\sigma(f) = \eta$. Solving that gives
# $e^f = \eta / (1 - \eta)$, a ratio called the *odds*. So the best score is the *log-odds*.
#
# The map from $\eta$ to the best score is called the *link*, $\psi$ (psi). Its inverse $\psi^{-1}$
# reads a probability off a score. The squared hinge shares the square loss's link, because the two
# agree for scores between $-1$ and $1$.
#
# | Loss | Link $\psi(\eta)$ | Inverse $\psi^{-1}(f)$ |
# | --- | --- | --- |
# | logistic | $\ln \frac{\eta}{1 - \eta}$ | $\sigma(f)$ |
# | exponential | $\frac12 \ln \frac{\eta}{1 - \eta}$ | $\sigma(2f)$ |
# | square, squared hinge | $2\eta - 1$ | $(1 + f) / 2$, clipped to $[0, 1]$ |

# %%
inverse_links = {
    "logistic": lambda f: 1 / (1 + np.exp(-f)),
    "exponential": lambda f: 1 / (1 + np.exp(-2 * f)),
    "square": lambda f: np.clip((1 + f) / 2, 0, 1),
    "squared_hinge": lambda f: np.clip((1 + f) / 2, 0, 1),
}
for name, inverse_link in inverse_links.items():
    f = best_score(losses[name], 0.3)
    assert np.isclose(inverse_link(f), ref.LOSSES[name].inverse_link(f))
    print(f"{name:13} score {f:6.3f} means eta = {inverse_link(f):.3f}")

# %% [markdown]
# The scores differ, but each one decodes to 0.3. A loss with such a link is called *proper
# composite*. "Proper" means that reporting the true probability is the cheapest thing to do, and
# "composite" means that the report is made through a link.
#
# ## The hinge forgets
#
# The hinge loss is missing from that table.
#
# **Guess first:** its best score at $\eta = 0.3$ was $-1$. What is it for the group with no
# symptoms, where $\eta = 0.025$?

# %% mystnb={"image": {"alt": "The best score against eta for five losses. Four of them rise steadily. The hinge is a step from -1 to +1 at one half, so it is the same on both sides of the prior."}}
print("eta             0.025    0.3    0.7")
for name in "logistic", "hinge":
    print(f"{name:14}", *(f"{best_score(losses[name], e):6.2f}" for e in (0.025, 0.3, 0.7)))

etas = np.linspace(0.005, 0.995, 200)
fig, ax = plt.subplots(figsize=(5.6, 3.6))
for name, loss in losses.items():
    best = [best_score(loss, eta) for eta in etas]
    width = 3 if name == "squared_hinge" else 1.8  # it lies on top of the square loss
    ax.plot(etas, best, styles[name], label=name.replace("_", " "), linewidth=width)
ax.axvline(0.1, color="grey", linestyle=":")
ax.set_xticks([0, 0.1, 0.3, 0.5, 0.7, 1], ["0", "p", "0.3", "1/2", "0.7", "1"])
ax.set(ylim=(-3, 3), xlabel="η", ylabel="best score")
ax.set_title("Four losses keep η; the hinge keeps only its side of 1/2")
ax.legend(loc="lower right", ncols=2, fontsize=9)
plt.show()

# %% [markdown]
# It is $-1$ again. Between the scores $-1$ and $1$, the hinge's conditional risk is the straight
# line $1 + (1 - 2\eta) f$. Going further out only adds to one label's loss, and saves nothing on
# the other's. So the best score is at an end of the line: at $-1$ whenever $\eta < 1/2$, and at
# $+1$ whenever $\eta > 1/2$.
#
# For accuracy that is all we need, since the best score has the right sign. A loss with this weaker
# property is called *classification-calibrated* at one half, and all five have it. For AM it is a
# disaster. We must flag the mild group and not the group with no symptoms, and the hinge has given
# them the same score. No threshold can separate them now.
#
# ## Nearly the best score, nearly the right probability
#
# A learner never finds exactly the best score, so we need one thing more: a nearly minimal risk
# must force a nearly correct probability. Write $\hat\eta$ for the estimate that the score decodes
# to; a hat always marks an estimate. A loss is *strongly proper* if there is a constant
# $\kappa > 0$ (kappa) such that, for every $\eta$ and $\hat\eta$,
#
# $$L(\eta, \psi(\hat\eta)) - H(\eta) \ge \kappa \, (\hat\eta - \eta)^2.$$
#
# The left side is the *extra loss* that you pay for believing $\hat\eta$ when the truth is $\eta$.
# The right side is a parabola. The bowl must be at least as steep as the parabola, so that you
# cannot be far from the truth and still be near the bottom.

# %% mystnb={"image": {"alt": "The extra logistic loss from a wrong estimate when eta is 0.3. It lies above the parabola with kappa equal to 2, and touches it at the truth."}}
logistic = ref.LOSSES["logistic"]


def extra_loss(loss, eta, eta_hat):
    return loss.conditional_risk(eta, loss.link(eta_hat)) - loss.bayes_risk(eta)  # L - H


for eta_hat in 0.1, 0.4:
    extra, parabola = extra_loss(logistic, 0.3, eta_hat), 2 * (eta_hat - 0.3) ** 2
    print(f"estimate {eta_hat}: extra loss {extra:.3f} >= {parabola:.3f}")

fig, ax = plt.subplots(figsize=(5.6, 3.2))
ax.plot(etas, extra_loss(logistic, 0.3, etas), label="extra logistic loss")
ax.plot(etas, 2 * (etas - 0.3) ** 2, "--", label="the parabola, κ = 2")
ax.set(ylim=(-0.02, 0.8), xlabel="estimate of η (the truth is 0.3)", ylabel="extra loss")
ax.set_title("A wrong probability always costs at least a parabola")
ax.legend(loc="upper center")
plt.show()

# %% [markdown]
# The library can search a loss for a breach of each condition. Here is the first column of ticks in
# the paper's Table 2, with the largest $\kappa$ that each loss allows. The other column belongs to
# Chapter 6.

# %%
print("               calibrated  strongly proper  kappa")
for name, loss in ref.LOSSES.items():
    calibrated, strong = ref.check_calibration(loss), ref.check_strong_properness(loss)
    print(f"{name:14} {bool(calibrated)!s:11} {bool(strong)!s:16} {loss.kappa}")

# %% [markdown]
# ## On real data
#
# So far each group was free to have its own score. A real model ties the scores together, for
# instance by making them a weighted sum of the features plus a constant, and then it may be unable
# to give every $x$ its best score.
#
# The `kc1` data describe modules of a NASA program, and the positives are those with a reported
# defect. We fit such a *linear* model to one feature, the logarithm of a module's length. To check
# its probabilities, we sort the modules into bands by length, each twice as wide as the last, and
# count the defects in each.

# %% mystnb={"image": {"alt": "The share of defective modules in eight bands of length, with two fitted curves. The logistic curve follows the dots. The square loss gives a straight line, clipped at zero for the shortest modules."}}
data = ref.load_dataset("kc1")
X, y = np.log(data.X[:, [data.names.index("loc")]]), data.y  # loc: lines of code
band_of = np.digitize(X[:, 0], np.log([1.5, 3.5, 7.5, 15.5, 31.5, 63.5, 127.5]))
bands = [band_of == k for k in range(8)]
shares = np.array([y[band].mean() for band in bands])

fig, ax = plt.subplots(figsize=(5.6, 3.4))
ax.semilogx([np.exp(X[band].mean()) for band in bands], shares, "ko", label="counted in a band")
lengths = np.geomspace(1, 200, 100)
print("            shortest  longest")
print(f"counted     {shares[0]:8.3f} {shares[-1]:8.3f}")
for name, style in ("logistic", "-"), ("square", "--"):
    model = ref.ERM(loss=name, lam=1e-6).fit(X, y)  # minimises the average loss
    eta_hat = model.predict_proba(X)[:, 1]  # the inverse link of the score
    print(f"{name:11} {eta_hat[bands[0]].mean():8.3f} {eta_hat[bands[-1]].mean():8.3f}")
    ax.plot(lengths, model.predict_proba(np.log(lengths)[:, None])[:, 1], style, label=name)
ax.set(xlabel="lines of code", ylabel="chance of a defect")
ax.set_title("From labels alone, a proper loss finds the probabilities")
ax.legend()
plt.show()

# %% [markdown]
# Neither model was ever shown a probability, and both follow the dots. But the square loss has a
# straight link, so its linear score can only draw a straight line here, and it declares that the
# shortest modules *cannot* have a defect. A proper loss aims at $\eta$. Whether it arrives depends
# on whether the model can take the shape $\psi(\eta(x))$.
#
# ## What to remember
#
# - We minimise a surrogate loss because the count of mistakes has no slope.
# - The best score at $x$ depends only on $\eta(x)$. If the loss has a link, the inverse link turns
#   that score back into $\eta(x)$.
# - With a strongly proper loss, a small extra loss means a small error in $\eta$.
# - The hinge loss keeps only whether $\eta > 1/2$, which is no help in finding whether $\eta > p$.
#
# ## Exercises
#
# **1.** Derive the link of the exponential loss.
#
# <details><summary>Answer</summary>
#
# The conditional risk is $\eta e^{-f} + (1 - \eta) e^{f}$. Its slope is zero where
# $e^{2f} = \eta / (1 - \eta)$, so $f$ is half the log-odds. At $\eta = 0.3$ that is $-0.424$.
#
# </details>
#
# **2.** You want to flag the rows with $\hat\eta > 0.1$, without computing $\hat\eta$. At what
# score do you cut, for the logistic and the square loss?
#
# <details><summary>Answer</summary>
#
# A link only ever rises, so $\hat\eta > p$ exactly when $f > \psi(p)$. Cut at $-2.197$ for the
# logistic loss, and at $-0.8$ for the square loss.
#
# </details>
#
# **3.** Show that for the square loss, the extra loss is exactly $4 (\hat\eta - \eta)^2$.
#
# <details><summary>Answer</summary>
#
# Expand the risk and complete the square: $L(\eta, f) = (f - (2\eta - 1))^2 + 4\eta(1 - \eta)$. The
# second term is $H(\eta)$. Put $f = 2\hat\eta - 1$ in the first. For $\eta = 0.3$ and
# $\hat\eta = 0.1$ it is 0.16.
#
# </details>
#
# **4.** The absolute loss $|y - f|$ looks like a gentler square loss. Does it have a link? Guess,
# and then ask `best_score`.
#
# <details><summary>Answer</summary>
#
# No. Between $-1$ and $1$ it equals the hinge, so its best score is the same step. The square loss
# finds the *mean* of the labels, which is $2\eta - 1$. The absolute loss finds their *median*,
# which is just the more common label.
#
# </details>

# %% tags=["hide-cell"]
print(f"1. {np.log(0.3 / 0.7) / 2:.3f}")
print(f"2. logistic {logistic.link(0.1):.3f}, square {ref.LOSSES['square'].link(0.1):.1f}")
print(f"3. {extra_loss(ref.LOSSES['square'], 0.3, 0.1):.2f}")
print("4.", *(f"{best_score(lambda m: np.abs(1 - m), eta):.0f}" for eta in (0.025, 0.3, 0.7)))

# %% [markdown]
# **In the library:** [loss.py](../reference/loss.py), [losses.py](../reference/losses.py) and
# [conditions.py](../reference/conditions.py). You are ready for
# [Assignment 2](assignments/a2/README.md).
#
# **Next:** [4. How is the minimiser found?](04_minimiser.ipynb)
