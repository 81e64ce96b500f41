# %% [markdown]
# # 1. Why can 98% accuracy be worthless?
#
# When one class is rare, the obvious way to judge a classifier rewards it for doing nothing. In
# this chapter you will see that happen on real patients, find the cause in one line of algebra, and
# meet the measure that the rest of the book uses instead.
#
# **Have open:** Section 2.1 and Table 1 of *the paper*: Menon, Narasimhan, Agarwal and Chawla, *On
# the Statistical Consistency of Algorithms for Binary Classification under Class Imbalance* (ICML
# 2013).
#
# **Time:** about 25 minutes.
#
# ## A doctor who never looks
#
# Here are the records of some patients who were tested for thyroid disease. Each row of `X` is a
# patient, and each column is a *feature*: their age, say, or the level of a hormone. The *label*
# $y$ is $+1$ if the patient has one rare diagnosis, and $-1$ if not.
#
# Throughout this book **the rare class is the positive one**. Its share of the population is called
# the *prior*, and written $p$.
#
# The code calls this repository's library `ref`. We shall build each idea in NumPy first, and then
# `assert` that the library agrees.

# %%
import matplotlib.pyplot as plt
import numpy as np

import reference as ref
from reference.plots import use_style

use_style()

data = ref.load_dataset("thyroid")
X, y = data.X, np.where(data.y == 1, 1, -1)
p = np.mean(y == 1)
print(f"{len(y)} patients, {np.sum(y == 1)} positive, so p = {p:.3f}")

# %% [markdown]
# A *classifier* $h$ is any rule that looks at a row $x$ and answers $h(x) = +1$ or $-1$. Its
# *accuracy* is the share of rows that it gets right. Here are two classifiers:
#
# - The **lazy** one tells every patient that they are fine.
# - The **blood test** answers $+1$ when the hormone TSH is above a cut-off.
#
# **Guess first:** which is more accurate?

# %%
tsh = X[:, data.names.index("tsh")]
lazy = np.full(len(y), -1)
blood_test = np.where(tsh > 0.006, 1, -1)

print(f"lazy:       accuracy {np.mean(lazy == y):.3f}")
print(f"blood test: accuracy {np.mean(blood_test == y):.3f}")

# %% [markdown]
# The lazy rule wins, with 97.7%, and it has never found a single case. If we chose classifiers by
# accuracy, we would throw the blood test away.
#
# ## Two kinds of mistake
#
# Accuracy adds together two mistakes that we should keep apart. Sort the patients into four
# *cells*, by the truth and by the answer:
#
# | | answer $+1$ | answer $-1$ |
# | --- | --- | --- |
# | **truly $+1$** | true positive (`tp`) | false negative (`fn`): a miss |
# | **truly $-1$** | false positive (`fp`): a false alarm | true negative (`tn`) |


# %%
def count_cells(y, answer):
    tp = np.sum((y == 1) & (answer == 1))
    fn = np.sum((y == 1) & (answer == -1))
    fp = np.sum((y == -1) & (answer == 1))
    tn = np.sum((y == -1) & (answer == -1))
    return tp, fn, fp, tn


for name, answer in ("lazy", lazy), ("blood test", blood_test):
    tp, fn, fp, tn = count_cells(y, answer)
    print(f"{name:10}  tp {tp:3}  fn {fn:3}  fp {fp:3}  tn {tn}")

# %% [markdown]
# Now grade each class on its own. The *true positive rate* is the share of the positives that are
# found. The *true negative rate* is the share of the negatives that are left alone.
#
# $$\mathrm{TPR} = \frac{tp}{tp + fn}, \quad \mathrm{TNR} = \frac{tn}{tn + fp}$$
#
# Their complements are the *false negative rate*, $\mathrm{FNR} = 1 - \mathrm{TPR}$, and the *false
# positive rate*, $\mathrm{FPR} = 1 - \mathrm{TNR}$. Elsewhere you will see TPR called recall or
# sensitivity, and TNR called specificity.

# %%
tp, fn, fp, tn = count_cells(y, blood_test)
tpr, tnr = tp / (tp + fn), tn / (tn + fp)
print(f"blood test: TPR {tpr:.3f}, TNR {tnr:.3f}")

cells = ref.confusion(y, blood_test)  # the library's version
assert (cells.tpr, cells.tnr) == (tpr, tnr)

# %% [markdown]
# The blood test finds every case, and clears about nine in ten of the others. That is a useful
# test.
#
# ## What accuracy really averages
#
# A share $p$ of the patients are positive, and we are right about a share TPR of those. The
# remaining $1 - p$ are negative, and we are right about a share TNR of those. So
#
# $$\text{accuracy} = p \cdot \mathrm{TPR} + (1 - p) \cdot \mathrm{TNR}.$$

# %%
print(f"{p:.3f} * {tpr:.3f} + {1 - p:.3f} * {tnr:.3f}", end=" = ")
print(f"{p * tpr + (1 - p) * tnr:.3f}")
assert np.isclose(p * tpr + (1 - p) * tnr, ref.accuracy(y, blood_test))

# %% [markdown]
# There is the trouble. Accuracy is an exam in which finding the ill carries 2.3% of the marks, so a
# candidate can skip that question and still come top.
#
# The repair is to give the two questions equal marks. The result is the *arithmetic mean* of the
# rates, also known as balanced accuracy:
#
# $$\mathrm{AM} = \frac{\mathrm{TPR} + \mathrm{TNR}}{2}$$
#
# **Guess first:** what is the AM of the lazy rule? And of a rule that ignores the patient, and
# answers $+1$ at random three times in ten?

# %%
rng = np.random.default_rng(0)
at_random = np.where(rng.random(len(y)) < 0.3, 1, -1)

print("            accuracy    AM")
for name, answer in ("lazy", lazy), ("at random", at_random), ("blood test", blood_test):
    print(f"{name:10} {ref.accuracy(y, answer):9.3f} {ref.am(y, answer):6.3f}")
assert ref.am(y, blood_test) == (tpr + tnr) / 2

# %% [markdown]
# A rule that ignores the patient says $+1$ equally often in both classes. If it does so with
# probability $a$, then $\mathrm{TPR} = a$ and $\mathrm{TNR} = 1 - a$, and their mean is one half,
# give or take the luck of the draw. So AM has a fixed scale: **guessing earns one half, and a
# perfect rule earns 1**, however rare the class.
#
# ## The rest of Table 1
#
# AM is not the only repair. Three more measures combine the same two rates. Unlike AM, they prefer
# two middling rates to one good and one poor rate with the same sum. Two others use *precision*,
# the share of the alarms that are real: $\mathrm{Prec} = tp / (tp + fp)$.
#
# | Measure | Formula |
# | --- | --- |
# | GM, the geometric mean | $\sqrt{\mathrm{TPR} \cdot \mathrm{TNR}}$ |
# | HM, the harmonic mean | $2 / (1/\mathrm{TPR} + 1/\mathrm{TNR})$ |
# | QM, the quadratic mean | $1 - (\mathrm{FPR}^2 + \mathrm{FNR}^2) / 2$ |
# | F1 | $2 / (1/\mathrm{TPR} + 1/\mathrm{Prec})$ |
# | G-TP/PR | $\sqrt{\mathrm{TPR} \cdot \mathrm{Prec}}$ |
#
# To see how they differ, fix one classifier, with TPR 0.6 and TNR 0.95, and carry it to places
# where the disease is rarer and rarer. The classifier does not change; only $p$ does.
#
# **Guess first:** which measures rise, which fall, and which stay put?


# %% mystnb={"image": {"alt": "Seven measures of one fixed classifier as the prior falls from one half to one in a thousand. Accuracy rises to 0.95; AM, GM, HM and QM are flat; F1 and G-TP/PR fall towards zero."}}
def cells_at(p, tpr=0.6, tnr=0.95):
    """The four cells, as shares of the population."""
    return ref.Confusion(p * tpr, p * (1 - tpr), (1 - p) * (1 - tnr), (1 - p) * tnr)


print("    p  accuracy     AM  precision     F1")
for prior in 0.5, 0.1, 0.001:
    c = cells_at(prior)
    print(f"{prior:5} {c.accuracy:9.3f} {c.am:6.3f} {c.precision:10.3f} {c.f1:6.3f}")

priors = np.geomspace(0.5, 0.001, 100)
c = cells_at(priors)
curves = {"accuracy": c.accuracy, "QM": c.qm, "AM": c.am, "GM": c.gm, "HM": c.hm}
curves |= {"G-TP/PR": c.g_tp_pr, "F1": c.f1}
fig, ax = plt.subplots(figsize=(5.6, 4))
for (name, values), lift in zip(curves.items(), [3, -2, 5, -1, -7, 0, 0], strict=True):
    [line] = ax.semilogx(priors, values, linewidth=3 if name in ("accuracy", "AM") else 1.3)
    end = priors[-1], values[-1]
    ax.annotate(name, end, (4, lift - 3), textcoords="offset points", color=line.get_color())
ax.set(xlim=(0.5, 0.001), ylim=(0, 1), xlabel="prior p (rarer to the right)", ylabel="measure")
ax.set_title("One classifier: as p falls, accuracy rises,\nF1 collapses, and AM stays put")
plt.show()

# %% [markdown]
# Accuracy climbs from 0.775 to 0.950 while the classifier gets no better. The four means of TPR and
# TNR do not move, because each rate is measured within one class.
#
# F1 falls because precision does. At $p = 0.001$ the false alarms from a huge healthy crowd swamp
# the real cases, and only 1.2% of alarms are real. That is a true and useful fact if you must
# follow up each alarm. But it is a fact about the classifier *and* the population, so F1 cannot be
# compared across populations.
#
# ## Judging a score
#
# The last two measures of Table 1 judge something else. TSH itself is a *score*: a number that is
# higher when the patient is more likely to be positive. It became a classifier only when we chose a
# cut-off, or *threshold*.
#
# Slide the threshold from high to low, and both TPR and FPR grow from 0 to 1. The path that they
# trace is the *ROC curve*. The area under it, AUC-ROC, has a plain meaning: pick one positive and
# one negative at random, and it is the chance that the positive has the higher score. A tie counts
# as half.


# %% mystnb={"image": {"alt": "ROC curves of three scores on the thyroid data. TSH hugs the top left corner, low T3 lies below it, and age follows the diagonal."}}
def share_of_pairs_in_order(y, score):
    lead = score[y == 1][:, None] - score[y == -1]  # every positive against every negative
    return np.mean(lead > 0) + np.mean(lead == 0) / 2


t3, age = X[:, data.names.index("t3")], X[:, data.names.index("age")]
fig, ax = plt.subplots(figsize=(5.6, 3.8))
for name, score, style in ("TSH", tsh, "-"), ("low T3", -t3, "--"), ("age", age, "-."):
    auc = share_of_pairs_in_order(y, score)
    assert np.isclose(auc, ref.auc_roc(y, score))
    print(f"{name:7} AUC-ROC {auc:.3f}")
    ax.plot(*ref.roc_curve(y, score), style, label=name)
ax.plot(cells.fpr, cells.tpr, "ko", label="our blood test")
ax.plot([0, 1], [0, 1], ":", color="grey", label="guessing")
ax.set(xlabel="FPR: negatives wrongly flagged", ylabel="TPR: positives found")
ax.set_title("A score is a whole curve; a classifier is one point")
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# The hormone T3 is low in these patients, so its negative is the score. Age tells us next to
# nothing. The other area, AUC-PR, lies under the curve of precision against TPR.
#
# A high AUC says that a good threshold exists. It does not say that you have found it: put the
# threshold above every patient's TSH, and this excellent score becomes the lazy rule. Choosing the
# threshold is the subject of the next chapter.
#
# ## What to remember
#
# - Accuracy gives the rare class the weight $p$, so ignoring that class costs almost nothing.
# - AM gives each class half. It is one half for any rule that ignores its input, and it does not
#   depend on $p$.
# - Precision, and the measures built on it, change with $p$ even when the classifier does not.
# - AUC judges a score. AM judges a classifier, which is a score and a threshold.
#
# ## Exercises
#
# **1.** A fraud detector has TPR 0.9 and TNR 0.9. One payment in a hundred is a fraud. What are its
# accuracy, AM and precision? Does it beat the lazy rule on accuracy?
#
# <details><summary>Answer</summary>
#
# Accuracy and AM are both 0.9, since any average of two equal rates is that rate. In 1,000 payments
# it finds 9 frauds and raises 99 false alarms, so its precision is 0.083. The lazy rule has
# accuracy 0.99, and wins.
#
# </details>
#
# **2.** How common would the diagnosis have to be for the blood test to be as accurate as the lazy
# rule?
#
# <details><summary>Answer</summary>
#
# Solve $p \cdot \mathrm{TPR} + (1 - p) \cdot \mathrm{TNR} = 1 - p$. It gives
# $p = \mathrm{FPR} / (\mathrm{TPR} + \mathrm{FPR})$, which is 0.072 here. Below that prior,
# accuracy prefers to do nothing.
#
# </details>
#
# **3.** A classifier has an AM of 0.3. Can you make any use of it?
#
# <details><summary>Answer</summary>
#
# Yes: do the opposite of what it says. That turns TPR into $1 - \mathrm{TPR}$ and TNR into
# $1 - \mathrm{TNR}$, so AM becomes 0.7.
#
# </details>
#
# **4.** You measure AM on 1,000 rows, of which 10 are positive. How far does AM move if you miss
# one more positive? And if you raise one more false alarm?
#
# <details><summary>Answer</summary>
#
# One miss takes a tenth off TPR, and so 0.05 off AM. One false alarm takes only 0.0005. A measured
# AM is as noisy as its few positives make it, however many rows there are, so distrust small
# differences.
#
# </details>

# %% tags=["hide-cell"]
fraud = cells_at(0.01, tpr=0.9, tnr=0.9)
print(f"1. accuracy {fraud.accuracy:.2f}, AM {fraud.am:.2f}, precision {fraud.precision:.3f}")
print(f"   lazy accuracy {cells_at(0.01, tpr=0, tnr=1).accuracy:.2f}")
print(f"2. p = {cells.fpr / (cells.tpr + cells.fpr):.3f}")
print(f"3. AM {cells_at(0.01, 0.2, 0.4).am:.1f} becomes {cells_at(0.01, 0.8, 0.6).am:.1f}")
print(f"4. a miss {1 / 10 / 2:.2f}, a false alarm {1 / 990 / 2:.4f}")

# %% [markdown]
# **In the library:** [measures.py](../reference/measures.py) and
# [ranking.py](../reference/ranking.py).
#
# **Next:** [2. Where does the threshold belong?](02_threshold.ipynb)
