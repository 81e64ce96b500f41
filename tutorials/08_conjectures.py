# %% [markdown]
# # 8. How can a computer test a theorem?
#
# So far we have followed the paper's proofs. Now you will hunt for a theorem yourself. You will
# state a conjecture, let the computer break it, read the counterexample, repair the claim, and find
# out whether the repair can be improved. The method is called *property-based testing*.
#
# **Have open:** the paper's Lemma 4.
#
# **Time:** about 30 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
from hypothesis import find, given, settings
from hypothesis import strategies as st

from reference import FiniteDistribution, am_regret, load_dataset
from reference.plots import BLUE, GREY, VERMILION, use_style
from reference.strategies import distributions, estimates

use_style()

# %% [markdown]
# ## A conjecture
#
# Recall that $\eta(x)$ is the chance that $x$ is positive, $p$ is the share of positives, and the
# rule with the best AM answers $+1$ where $\eta(x) > p$. Suppose that we know $p$, but have only an
# estimate $\hat\eta$, and answer $+1$ where $\hat\eta(x) > p$. Two numbers describe how we did:
#
# - the *regret*, which in this chapter means the AM-regret: the best possible AM, minus ours;
# - the *error* of the estimate: $E\,|\hat\eta(x) - \eta(x)|$, its mean distance from the truth.
#
# Lemma 4, in Chapter 5, says that the cost-sensitive regret $R_p$ is at most the error. It is
# natural to guess the same of the AM-regret. A claim that we have not yet proved is a *conjecture*:
#
# > **Conjecture 1.** regret $\le$ error, for every distribution and every estimate.
#
# A computer cannot try every distribution, but it can try small ones *exactly*. Let $x$ take only a
# few values, or *points*, like the clinic's three groups. Point $i$ has probability `mass[i]`. Then
# every expectation is a short sum. No sample is drawn, so a violation cannot be blamed on bad luck.


# %%
def both_sides(mass, eta, eta_hat):
    """Return the regret and the error."""
    p = mass @ eta

    def am(says_yes):
        tpr = mass @ (eta * says_yes) / p
        tnr = mass @ ((1 - eta) * ~says_yes) / (1 - p)
        return (tpr + tnr) / 2

    return am(eta > p) - am(eta_hat > p), mass @ np.abs(eta_hat - eta)


regret, error = both_sides(
    mass=np.array([0.5, 0.3, 0.2]), eta=np.array([0.1, 0.2, 0.8]), eta_hat=np.array([0.2, 0.4, 0.7])
)
print(f"regret {regret:.3f}, error {error:.3f}")

# %% [markdown]
# ## Try to break it
#
# One case proves nothing, so draw two thousand. Each has six equally likely points, with $\eta$ and
# $\hat\eta$ uniform between 0 and 1. A *case* is a table with one row $(\eta, \hat\eta)$ for each
# point.
#
# **Guess first:** does Conjecture 1 survive?

# %%
ROUNDING = 1e-9  # floats are inexact, so a violation has to be larger than this


def sides_of(case):
    eta, eta_hat = np.array(case, dtype=float).T
    return both_sides(np.full(len(eta), 1 / len(eta)), eta, eta_hat)


def breaks(case, factor=1):
    """Say whether regret > factor * error. A case needs both classes, or AM has no meaning."""
    if len(case) == 0 or not 0 < np.mean([eta for eta, _ in case]) < 1:
        return False
    regret, error = sides_of(case)
    return regret > factor * error + ROUNDING


cases = np.random.default_rng(0).random((2000, 6, 2))
failures = [case for case in cases if breaks(case)]
print(f"{len(failures)} of {len(cases)} cases break it.")
print("The first, as rows (eta, estimate):")
print(failures[0].round(3))

# %% [markdown]
# It is false, though it passes most of the time: a few examples by hand would probably have
# convinced you. But twelve untidy numbers do not say *why* it is false.
#
# ## Shrink the counterexample
#
# So simplify the case for as long as it still fails. Try dropping a point, or replacing a number by
# a lower multiple of a quarter. Keep the first change that still breaks the claim, and start again.

# %%
QUARTERS = [0, 0.25, 0.5, 0.75, 1]


def simpler(case):
    for point in range(len(case)):
        yield np.delete(case, point, axis=0)
    for place, value in np.ndenumerate(case):
        for quarter in QUARTERS:
            if quarter < value:
                changed = case.copy()
                changed[place] = quarter
                yield changed


def shrink(case):
    for candidate in simpler(case):
        if breaks(candidate):
            return shrink(candidate)
    return case


print(shrink(failures[0]))

# %% [markdown]
# Drawing and shrinking are what the Hypothesis library does, with far more cunning. You give it a
# *strategy*, a recipe for drawing cases. Ours says: a list of one to six pairs of quarters. Then
# `find` returns the simplest case that it can reach which meets your condition.

# %%
search = settings(max_examples=1000, derandomize=True, database=None, deadline=None)  # repeatable
quarter = st.sampled_from(QUARTERS)
small_cases = st.lists(st.tuples(quarter, quarter), min_size=1, max_size=6)

smallest = find(small_cases, breaks, settings=search)
regret, error = sides_of(smallest)
print(smallest)
print(f"p {np.mean(smallest, axis=0)[0]:.3f}, regret {regret:.3f}, error {error:.3f}")

# %% [markdown]
# It finds the same case, which is small enough for the back of an envelope, so call it *the
# envelope*. There are two equally likely points. One is never positive, and the other is positive a
# quarter of the time, so $p = 1/8$. The estimate is 0 at both.
#
# - The error is $\tfrac12 \cdot \tfrac14 = 1/8$, which sounds small.
# - Our rule never answers $+1$, so its AM is $1/2$.
# - The best rule answers $+1$ at the second point. It finds every positive. The negatives have mass
#   $1/2$ at the first point and $3/8$ at the second, so it clears $4/7$ of them, and its AM is
#   $11/14$. The regret is $2/7$, or 0.286.
#
# Now the reason shows. When positives are rare, "the chance is 0 everywhere" is *nearly right* as
# an estimate and *useless* as a classifier.
#
# ## A lazy repair
#
# The regret was a little over twice the error. Why not leave plenty of room?
#
# > **Conjecture 2.** regret $\le 10 \times$ error.

# %%
print(f"{sum(breaks(case, factor=10) for case in cases)} of {len(cases)} cases break it")

# %% [markdown]
# **Guess first:** is it true, then?
#
# A search finds only what it can draw. The mean of six uniform numbers is seldom far from one half,
# so we have hardly tested a rare class at all. The strategies in `reference.strategies` head for
# the edges on purpose: tiny $p$, chances of exactly 0 or 1, and exact ties. From here on we use
# them, with the library's own regret and error, which we first check against ours. An estimate
# needs one number for each point, so we draw a distribution `D` first, and then an estimate to fit
# it.


# %%
def library_sides(D, eta_hat):
    return am_regret(D, D.plug_in(eta_hat, D.p)), D.estimation_error(eta_hat, r=1)


for case in cases[:100]:
    D = FiniteDistribution(mass=np.full(6, 1 / 6), eta=case[:, 0])
    assert np.allclose(library_sides(D, case[:, 1]), sides_of(case))

any_distribution = st.shared(distributions())  # shared: the estimate belongs to this same draw
any_estimate = any_distribution.flatmap(estimates)  # flatmap: draw D, then draw from estimates(D)


def breaks_conjecture_2(pair):
    regret, error = library_sides(*pair)
    return regret > 10 * error + 0.001


D, eta_hat = find(st.tuples(any_distribution, any_estimate), breaks_conjecture_2, settings=search)
print("Broken. Is one class under 6% of the whole?", min(D.p, 1 - D.p) < 0.06)

# %% [markdown]
# Print `D` and `eta_hat` to see your counterexample; it can differ between versions of Hypothesis.
# It will have a rare class. That suggests making the positives of the envelope example rarer still.

# %%
for chance in (0.25, 0.025, 0.0025):
    regret, error = sides_of([(0, 0), (chance, 0)])
    print(f"p {chance / 2:.5f}: regret {regret:.3f} is {regret / error:5.1f} times the error")

# %% [markdown]
# No constant will ever do. The factor has to grow like $1/p$.
#
# ## A real repair
#
# The computer has told us what shape the answer has. The rest is three short steps. Take one point,
# of mass $m$.
#
# 1. Answering $+1$ there, and not $-1$, raises the TPR by $m\eta/p$ and lowers the TNR by
#    $m(1-\eta)/(1-p)$. So AM changes by half the difference, which is $m(\eta - p) / (2p(1-p))$.
#    The wrong answer costs the size of this number. At the envelope's second point, $m = 1/2$, and
#    it is $\tfrac1{16} \div \tfrac7{32} = \tfrac27$, the whole regret.
# 2. We give the wrong answer only if $\hat\eta$ and $\eta$ lie on opposite sides of $p$. Then
#    $\eta$ is at least as far from $\hat\eta$ as it is from $p$:
#    $|\eta - p| \le |\hat\eta - \eta|$. On the envelope, $\tfrac18 \le \tfrac14$.
# 3. Add up over the points where we are wrong. The regret is at most their sum of
#    $m \, |\hat\eta - \eta|$, divided by $2p(1-p)$. Taking in the other points too can only raise
#    that sum, and makes it the error.
#
# > **Conjecture 3.** regret $\le \dfrac{\text{error}}{2p(1-p)}$.
#
# Written as a test, the claim is an ordinary function with an `assert`. `@given` calls it on many
# cases, and `@search` applies our settings. We multiply through by $2p(1-p)$, since dividing by a
# tiny $p$ would magnify rounding errors.


# %%
@search
@given(any_distribution, any_estimate)
def test_conjecture_3(D, eta_hat):
    regret, error = library_sides(D, eta_hat)
    assert 2 * D.p * (1 - D.p) * regret <= error + 1e-12


test_conjecture_3()
regret, error = sides_of(smallest)
print("No counterexample.")
print(f"On the envelope: {regret:.3f} <= {error / (2 * (1 / 8) * (7 / 8)):.3f}")

# %% [markdown]
# The three steps are the proof: the first is the price of a wrong answer from
# [Chapter 2](02_threshold.ipynb), and the other two are Lemma 4. So the factor that Conjecture 1
# lacked is the one in Eq. (1), which turns $R_p$ into the AM-regret. The test is a guard against
# slips in the proof, such as a lost factor of 2.
#
# ## How tight is it?
#
# A test of an inequality has a blind spot: "regret $\le$ a million" passes too. A bound is *tight*
# if some case makes both sides equal, for then no smaller multiple of it is true. So search again,
# this time for equality. We keep the envelope's first point, and try every pair of quarters at the
# second.


# %%
def attains_the_bound(case):
    p = np.mean([eta for eta, _ in case])
    if not 0 < p < 1:
        return False
    regret, error = sides_of(case)
    return regret > 0.01 and 2 * p * (1 - p) * regret > error - ROUNDING


pairs = [[(0, 0), (eta, estimate)] for eta in QUARTERS for estimate in QUARTERS]
witness = next(filter(attains_the_bound, pairs))
regret, error = sides_of(witness)
print(f"{witness}: regret {regret:.3f}, bound {error / (2 * 0.25 * 0.75):.3f}")

# %% [markdown]
# Here $p = 1/4$, and the estimate at the second point is exactly $p$. That is not *above* $p$, so
# we answer $-1$. The estimate is off by just enough to give the wrong answer, and not a hair more,
# so step 2 gives nothing away. Such a case is called a *witness*.
#
# Tight does not mean typical. Take real data: the 1,109 software modules of `pc1`, some of which
# have a defect. Sort them into eight groups by length, and treat the groups as the points of a
# distribution. Then draw 200 modules at random, and estimate each group's $\eta$ by its share of
# defects among them. Repeat that many times.
#
# **Guess first:** what share of the bound does a typical estimate use?

# %% mystnb={"image": {"alt": "Regret against the repaired bound. Random cases and estimates on real data lie below the diagonal, and the witness lies on it."}}
data = load_dataset("pc1")
length = data.X[:, data.names.index("loc")]
group = np.searchsorted(np.quantile(length, np.arange(1, 8) / 8), length)
size = np.bincount(group)
real = FiniteDistribution(mass=size / size.sum(), eta=np.bincount(group, data.y) / size)


def regret_and_bound(D, eta_hat):
    regret, error = library_sides(D, eta_hat)
    return regret, error / (2 * D.p * (1 - D.p))


def estimated(seed):
    X, y = real.sample(200, random_state=seed)
    return [np.mean(y[X[:, 0] == point] > 0) for point in range(8)]


on_real = np.array([regret_and_bound(real, estimated(seed)) for seed in range(300)])
on_random = np.array(
    [regret_and_bound(FiniteDistribution(np.full(6, 1 / 6), c[:, 0]), c[:, 1]) for c in cases[:300]]
)
at_witness = regret_and_bound(FiniteDistribution([0.5, 0.5], [0, 0.5]), [0, 0.25])
used = np.median(on_real[:, 0] / on_real[:, 1])
print(f"On pc1 the regret is typically {used:.0%} of the bound")

fig, ax = plt.subplots(figsize=(6, 4.2))
ax.plot([0, 0.7], [0, 0.7], color=GREY, linewidth=1, label="regret = bound")
ax.plot(*on_random.T[::-1], ".", color=GREY, alpha=0.5, label="random cases")
ax.plot(*on_real.T[::-1], "^", color=BLUE, markersize=3, label="estimates on pc1")
ax.plot(*at_witness[::-1], "*", color=VERMILION, markersize=14, label="the witness")
ax.set(xlabel="bound: error / (2p(1 - p))", ylabel="AM-regret")
ax.set_title("The witness reaches the bound; ordinary cases stay well below")
fig.legend(loc="outside lower center", ncols=2)
plt.show()

# %% [markdown]
# A real estimate spends most of its error at points where it does not change the answer. The bound
# charges for all of it, since it must also cover the witness.
#
# ## What to remember
#
# - On a distribution with a few points, both sides of a claim are exact sums. One violation refutes
#   it.
# - Shrink a counterexample until you can see why it fails. The reason points to the repair.
# - A search that finds nothing is evidence, not proof, and only about the cases that it can draw.
# - An inequality needs two tests: nothing breaks it, and something attains it.
#
# The library holds the paper's lemmas to this standard: run `python -m pytest -m theorems`.
# [Test a conjecture of your own](../docs/conjectures.md) lists the strategies.
#
# ## Exercises
#
# **1.** Someone copies Conjecture 3 with $4p(1-p)$ below the line, and someone else with $p(1-p)$.
# We have two tests, the search for a counterexample and the check of equality at the witness. Which
# catches each slip?
#
# <details><summary>Answer</summary>
#
# The first bound is too small, so the search for a counterexample catches it: the witness has
# regret 0.333 against a bound of 0.167. The second is true but wasteful, and no search can break
# it. Only the test of equality fails: the bound at the witness is 0.667.
#
# </details>
#
# **2.** Why did no counterexample shrink to a single point?
#
# <details><summary>Answer</summary>
#
# With one point, $\eta = p$. The only rules are "always $+1$" and "always $-1$", and both have AM
# $1/2$. So the regret is 0.
#
# </details>
#
# **3.** Without the allowance for rounding, would `test_conjecture_3` be safe? Think about the
# witness.
#
# <details><summary>Answer</summary>
#
# No. At a witness the two sides are equal, but they are computed in different ways, so the left can
# come out larger in the last digit. The tighter a bound and the better the search, the surer it is
# to find such a case. Keep the allowance far below any violation that you would care about.
#
# </details>
#
# **4.** For AM, a threshold on $\eta$ is always the best rule. Conjecture that the same holds for
# GM, which is $\sqrt{\mathrm{TPR} \cdot \mathrm{TNR}}$. Test it on masses $(1/4, 1/2, 1/4)$ with
# $\eta = (0.3, 0.4, 0.5)$, by trying all eight rules.
#
# <details><summary>Answer</summary>
#
# It is false. Answering $+1$ at the middle point alone gives GM 0.500, and the best threshold gives
# 0.497. GM favours equal rates. The middle point makes both one half, and no threshold comes near
# to making them equal. The gap is small and such cases are scarce, so a short random search may
# well miss them. When you meet one, keep it as a test of its own. The paper leaves these other
# measures open; [thresholds](../docs/thresholds.md) takes them further.
#
# </details>

# %% tags=["hide-cell"]
regret, error = sides_of(witness)
print(f"1. regret {regret:.3f}, bounds {error / (4 * 3 / 16):.3f} and {error / (3 / 16):.3f}")
D = FiniteDistribution(mass=[0.25, 0.5, 0.25], eta=[0.3, 0.4, 0.5])
by_threshold = max(D.confusion(D.threshold_rule(c)).gm for c in (0.25, 0.35, 0.45, 0.55))
print(f"4. middle point {D.confusion([-1, 1, -1]).gm:.3f}, best threshold {by_threshold:.3f}")

# %% [markdown]
# **In the library:** [strategies.py](../reference/strategies.py) and
# [bounds.py](../reference/bounds.py).
#
# Chapters 7 and 8 go with [Assignment 4](assignments/a4/README.md).
#
# **Next:** [9. Does more data cure imbalance?](09_more_data.ipynb)
