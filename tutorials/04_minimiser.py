# %% [markdown]
# # 4. How is the minimiser found?
#
# Both of the paper's algorithms have a line that says "argmin": take the function with the least
# loss. This chapter opens that line up. You will write gradient descent, watch it crawl, replace it
# with Newton's method, and then use a kernel to make the same machinery draw curves.
#
# **Have open:** lines 2 and 3 of the paper's Algorithm 1.
#
# **Time:** about 40 minutes. You need to know what a derivative is.
#
# ## What is minimised
#
# Start with a linear score, $f(x) = w \cdot x + b$. The *weights* $w$ say how much each feature
# counts, and the *intercept* $b$ shifts every score alike. Given $n$ training rows, we choose them
# to minimise the *objective*
#
# $$J(w, b) = \frac1n \sum_{i=1}^n \ell(y_i, f(x_i)) + \lambda \|w\|^2.$$
#
# The first term is the average loss on the sample, or *empirical risk*, and so the method is called
# *empirical risk minimisation*, ERM. The second term is a *penalty* on the sum of the squared
# weights. It stops the model from using huge weights to fit accidents of the sample, and $\lambda$
# (lambda) sets its strength. The paper has no intercept. We add one, and leave it out of the
# penalty; an exercise in Chapter 5 shows why.
#
# We shall use the logistic loss, and the last chapter's problem: predict a defect from the
# logarithm of a module's length. To treat $w$ and $b$ alike, put them in one vector $\theta$
# (theta), and give every row an extra feature that is always 1.

# %%
import matplotlib.pyplot as plt
import numpy as np

import reference as ref
from reference.plots import NEGATIVE, POSITIVE, use_style

use_style()

data = ref.load_dataset("kc1")
X, y = np.log(data.X[:, [data.names.index("loc")]]), np.where(data.y == 1, 1, -1)
A = np.column_stack([X, np.ones(len(y))])  # so that the scores are A @ theta
lam = 0.001
penalised = np.array([1, 0])  # w is, and b is not


def objective(theta):
    return np.mean(np.logaddexp(0, -y * (A @ theta))) + lam * penalised @ theta**2


start = np.zeros(2)
print(f"J at w = b = 0: {objective(start):.4f}")

# %% [markdown]
# (`np.logaddexp(0, z)` is $\ln(1 + e^z)$, computed without overflow.) With every score at zero,
# every row costs $\ln 2$, which is 0.6931.
#
# ## Which way is down?
#
# The *gradient* $\nabla J$ lists the slope of $J$ along each entry of $\theta$. It points straight
# uphill.
#
# Chapter 3 found the slope of the logistic loss in the score: $\sigma(f) - 1$ for a positive row,
# and $\sigma(f)$ for a negative one. That is the estimated probability less what really happened,
# so call it the row's *residual*. Raising a weight raises a row's score in proportion to that row's
# feature. So, by the chain rule, the slope along a weight is the average of residual times feature,
# plus $2 \lambda w$ from the penalty.
#
# It is easy to get a gradient wrong, and easy to check one: nudge each entry, and see how much $J$
# moves.


# %%
def sigmoid(f):
    return 1 / (1 + np.exp(-f))


def gradient(theta):
    residual = sigmoid(A @ theta) - (y == 1)
    return A.T @ residual / len(y) + 2 * lam * penalised * theta


nudged = [(objective(start + e) - objective(start - e)) / 2e-6 for e in 1e-6 * np.eye(2)]
print("by the formula:", gradient(start).round(4))
print("by nudging:    ", np.round(nudged, 4))

# %% [markdown]
# ## Gradient descent
#
# Both slopes are positive, so $w$ and $b$ should both go down. *Gradient descent* takes a step
# against the gradient, looks again, and repeats. The *step size* $t$ says how far to go:
#
# $$\theta \leftarrow \theta - t \, \nabla J(\theta)$$
#
# **Guess first:** there are only two numbers to find. How many steps will it take to get both right
# to two decimal places?


# %%
def descend(step, count):
    """Return every theta visited, where step(theta) says what to subtract."""
    path = [start]
    for _ in range(count):
        path.append(path[-1] - step(path[-1]))
    return np.array(path)


def show(path, steps):
    print("step       w       b        J")
    for k in steps:
        print(f"{k:4} {path[k, 0]:7.3f} {path[k, 1]:7.3f} {objective(path[k]):8.5f}")


slow_path = descend(lambda theta: 0.8 * gradient(theta), count=2000)
show(slow_path, [0, 1, 2, 3, 10, 100, 500, 1000, 2000])

# %% [markdown]
# It takes hundreds. The first step gains a great deal, and then progress slows to a crawl. Much
# longer steps do not settle at all, as Exercise 1 shows. The picture in the next section explains
# why: $J$ is a long, narrow valley. A step has to be short enough not to bounce up the steep sides,
# and such a step hardly moves along the gentle floor.
#
# ## Newton's method
#
# The cure is to use the *curvature*, the rate at which the slope changes. In one dimension, if the
# slope is $g$ and it changes at the rate $k$, then it will reach zero after a distance $g / k$. So
# step that far: a long way where the ground is gently curved, and a short way where it is sharply
# curved.
#
# With several dimensions, the curvatures form a matrix of second derivatives, the *Hessian*
# $\nabla^2 J$, and dividing by it means solving a linear system:
#
# $$\theta \leftarrow \theta - (\nabla^2 J)^{-1} \, \nabla J$$
#
# For the logistic loss, a row's residual changes with its score at the rate
# $\sigma(f)(1 - \sigma(f))$. So, by the chain rule again, the Hessian's entry for two features is
# the average of that rate times both features. The penalty adds $2 \lambda$ on the diagonal, for
# each weight.


# %% mystnb={"image": {"alt": "Contours of the objective over the weight and the intercept form a long narrow valley. Gradient descent creeps along its floor in hundreds of steps. Newton's method reaches the bottom in about five."}}
def hessian(theta):
    eta_hat = sigmoid(A @ theta)
    return (A.T * eta_hat * (1 - eta_hat)) @ A / len(y) + 2 * lam * np.diag(penalised)


fast_path = descend(lambda theta: np.linalg.solve(hessian(theta), gradient(theta)), count=7)
show(fast_path, range(7))
gentle, steep = np.linalg.eigvalsh(hessian(fast_path[-1]))  # the least and greatest curvature
print(f"curvature: {steep:.2f} across the valley, {gentle:.4f} along it")

ws, bs = np.linspace(-0.8, 1.8, 50), np.linspace(-5.2, 0.5, 50)
heights = [[objective(np.array([w, b])) for w in ws] for b in bs]
fig, ax = plt.subplots(figsize=(5.6, 3.8))
levels = objective(fast_path[-1]) + np.geomspace(0.002, 2, 10)
ax.contour(ws, bs, heights, levels, colors="lightgrey", linewidths=1)
ax.plot(*slow_path[:101].T, ".-", markersize=4, linewidth=0.6, label="gradient descent, 100 steps")
ax.plot(*fast_path[:6].T, "s--", markersize=5, label="Newton, 5 steps")
ax.set(xlabel="weight w", ylabel="intercept b")
ax.set_title("Gradient descent creeps along the valley; Newton strides")
ax.legend(loc="upper right", frameon=True)
plt.show()

# %% [markdown]
# Five steps do what took gradient descent about a thousand. Near the bottom, each Newton step
# roughly doubles the number of correct digits. The valley is about a hundred times more curved
# across than along, and it is this ratio that sets the pace of gradient descent. Newton's method
# divides it out.
#
# A Newton step costs more, because the Hessian has an entry for every pair of features. For tens or
# hundreds of features it is a bargain, and it is the library's default. For the neural networks of
# Chapter 13 we shall return to gradients.
#
# The library adds one safeguard: it halves any step that fails to lower $J$. It should land where
# we did.

# %%
model = ref.ERM(loss="logistic", lam=lam).fit(X, y)
print(f"w = {model.coef_[0]:.3f}, b = {model.intercept_:.3f}")
assert np.allclose([model.coef_[0], model.intercept_], fast_path[-1], atol=1e-4)
assert model.gap_ < 1e-9

# %% [markdown]
# How does it know when to stop? Because $J$ is convex, it has no false bottoms, and its tangents
# can be used to build a floor that $J$ can never go below. `gap_` is the distance from $J$ down to
# that floor. It is a proof that no other $\theta$ is better by more than that much.
#
# ## Choosing the penalty
#
# The objective cannot choose its own $\lambda$, since it would always prefer no penalty. We need
# rows that the fit has not seen. *Cross-validation* deals the training rows into five *folds*, fits
# on four, measures AM on the fifth, and lets each fold take a turn. The paper tries each power of
# two from $2^{-20}$ to $2^4$, and keeps the one with the best mean AM. So does the library, if you
# leave `lam` out.
#
# The penalty treats all weights alike, which is fair only if the features have similar scales.
# Wrapping a model in `ref.Prepared` shifts and scales each feature to have mean 0 and standard
# deviation 1. That usually makes the valley rounder too.
#
# ## When no line will do
#
# Suppose that the positives form a ring, with negatives both inside and outside it. No straight
# line can separate them.
#
# One way out is to invent features, such as $x_1^2$ and $x_2^2$, and to stay linear in those. A
# more general way is to build the score from bumps. A *kernel* $K(a, x)$ measures how alike two
# rows are. The Gaussian kernel, also called RBF, is
#
# $$K(a, x) = e^{-\gamma \|a - x\|^2}.$$
#
# As a function of $x$ it is a bump centred on $a$, and a larger $\gamma$ (gamma) makes it narrower.
# Place bumps at any centres $a_j$, give them any heights $\alpha_j$, and add them up:
#
# $$f(x) = \sum_j \alpha_j K(a_j, x)$$
#
# With enough bumps you can come as close as you like to any continuous score on a bounded region.
# These sums and their limits make up the paper's $\mathcal F_K$, the *reproducing kernel Hilbert
# space* or RKHS. In place of $\|w\|^2$, the penalty is
#
# $$\|f\|_K^2 = \sum_{j,k} \alpha_j \alpha_k K(a_j, a_k),$$
#
# which is large for a tall or jagged $f$.
#
# But now there are infinitely many places to put a bump. How could a computer search them all?
#
# ## The representer theorem
#
# It does not have to. **The minimiser needs bumps only at the training rows.**
#
# The reason is Pythagoras. Treat each bump as a vector, and define the dot product of the bumps at
# $a$ and $x$ to be $K(a, x)$. Multiplying out the sum for $f$ then gives two facts. The dot product
# of $f$ with itself is the penalty, so $\|f\|_K$ is the length of $f$. And the dot product of $f$
# with the bump at $x$ is $\sum_j \alpha_j K(a_j, x)$, which is just the value $f(x)$.
#
# Now split any $f$ into two parts: $f_{\mathrm{in}}$, the sum of bumps at the training rows that
# matches $f$ on those rows, and the rest, $f_{\mathrm{out}}$.
#
# 1. The rest is zero at every training row. So $f$ and $f_{\mathrm{in}}$ have the same loss.
# 2. Those zero values are its dot products with the training bumps. So the rest is at right angles
#    to each of them, and hence to $f_{\mathrm{in}}$.
# 3. By Pythagoras, $\|f\|_K^2 = \|f_{\mathrm{in}}\|_K^2 + \|f_{\mathrm{out}}\|_K^2$.
#
# Dropping the rest keeps the loss and lowers the penalty, so the minimiser has no rest. Let us
# watch that happen, with three training rows and an $f$ made of two bumps elsewhere.


# %%
def kernel(A, B, gamma=1.0):
    """K(a, b) for each row a of A and each row b of B."""
    return np.exp(-gamma * np.sum((A[:, None] - B) ** 2, axis=2))


def penalty(centres, heights):
    return heights @ kernel(centres, centres) @ heights


rows = np.array([[0.0], [1.0], [2.0]])
centres, heights = np.array([[0.5], [3.0]]), np.array([1.0, -1.0])
f_on_rows = kernel(rows, centres) @ heights
heights_in = np.linalg.solve(kernel(rows, rows), f_on_rows)  # match f on the rows
print("f on the rows:   ", f_on_rows.round(3))
print("f_in on the rows:", (kernel(rows, rows) @ heights_in).round(3))

whole, inside = penalty(centres, heights), penalty(rows, heights_in)
rest = penalty(np.vstack([centres, rows]), np.concatenate([heights, -heights_in]))  # f - f_in
print(f"penalty of f {whole:.3f} = f_in {inside:.3f} + f_out {rest:.3f}")
assert np.isclose(whole, inside + rest)

# %% [markdown]
# So the search over functions is a search over $n$ heights. Write $G$ for the matrix of $K$ between
# all pairs of training rows. The scores are $G\alpha$ and the penalty is $\alpha \cdot G\alpha$,
# and Newton's method applies as before.
#
# The square loss needs no steps at all. Since $y = \pm 1$, it equals $(f - y)^2$, and so the
# gradient of $J$ is $\frac2n G \, (G\alpha - y + n \lambda \alpha)$. That is zero when
# $(G + n \lambda I) \, \alpha = y$, where $I$ is the identity matrix. Here is a whole kernel method
# in one line. (A model's `decision_function` gives its scores, and its `score` method gives its
# AM.)


# %% mystnb={"image": {"alt": "A ring of positive points among negative ones. The region where the kernel model's score is positive is a ring that covers them."}}
def ring(n, seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-3, 3, size=(n, 2))
    radius = np.linalg.norm(X, axis=1) + rng.normal(0, 0.1, n)
    return X, np.where(np.abs(radius - 1.6) < 0.35, 1, -1)


X_ring, y_ring = ring(400, seed=0)
X_new, y_new = ring(2000, seed=1)  # a test set
alpha = np.linalg.solve(kernel(X_ring, X_ring) + 400 * lam * np.eye(400), y_ring)

curved = ref.ERM("square", lam, kernel="rbf", gamma=1.0, fit_intercept=False).fit(X_ring, y_ring)
assert np.allclose(kernel(X_new, X_ring) @ alpha, curved.decision_function(X_new), atol=1e-4)
straight = ref.ERM("square", lam).fit(X_ring, y_ring)
print(
    f"test AM: linear {straight.score(X_new, y_new):.2f}, kernel {curved.score(X_new, y_new):.2f}"
)

u, v = np.meshgrid(np.linspace(-3, 3, 80), np.linspace(-3, 3, 80))
f = kernel(np.column_stack([u.ravel(), v.ravel()]), X_ring) @ alpha
fig, ax = plt.subplots(figsize=(5.6, 4))
ax.contourf(u, v, f.reshape(u.shape), [0, np.inf], colors=[POSITIVE], alpha=0.2)
ax.plot(*X_ring[y_ring == -1].T, ".", color=NEGATIVE, markersize=4, label="negative")
ax.plot(*X_ring[y_ring == 1].T, "^", color=POSITIVE, markersize=4, label="positive")
ax.set(aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
ax.set_title("A sum of bumps finds the ring (shaded: f > 0)")
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown]
# The price is that $G$ has $n^2$ entries, so exact kernel fits suit thousands of rows rather than
# millions. The *linear kernel*, $K(a, x) = a \cdot x$, gives back the linear model, which is how
# one line of the paper covers both cases.
#
# ## What to remember
#
# - ERM minimises the average loss plus a penalty. Cross-validation chooses the penalty's strength.
# - Gradient descent is simple, but slow in a narrow valley. Newton's method divides by the
#   curvature, and needs a handful of steps.
# - A kernel builds the score from bumps, and by the representer theorem one bump for each training
#   row is enough.
#
# ## Exercises
#
# **1.** Run gradient descent for 2,000 steps with the step size 1.5, and then with 3. Use the
# curvature across the valley to explain what you see.
#
# <details><summary>Answer</summary>
#
# Where the curvature is $k$, the slope is $k$ times the distance from the bottom. So a step
# multiplies that distance by $1 - t k$. That shrinks only if $t < 2 / k$, which is 1.56 here. With
# 1.5 the descent settles at $J = 0.3583$. With 3 it bounces from side to side for ever, and $J$
# stays above the minimum.
#
# </details>
#
# **2.** At the minimum, the slope along $b$ is zero. What does that say about the average of the
# estimates $\hat\eta$ over the training rows?
#
# <details><summary>Answer</summary>
#
# The slope along $b$ is the average residual, so the average estimate equals the share of
# positives. Both are 0.155 here. This needs the intercept to be free of the penalty.
#
# </details>
#
# **3.** Suppose that the feature were multiplied by 1,000, as by a change of units. Ignoring the
# penalty, what happens to each method?
#
# <details><summary>Answer</summary>
#
# The curvature along $w$ grows a million times, so gradient descent needs a step about a million
# times shorter, and $b$ hardly moves. Newton's method gives the same scores at every step as
# before, since the Hessian changes units along with the gradient.
#
# </details>
#
# **4.** Fit `ref.ERM("square", lam, kernel="rbf", gamma=100)` to the ring. What are the AM on the
# training rows and the AM on the test rows?
#
# <details><summary>Answer</summary>
#
# They are 1.00 and 0.60. The bumps are now so narrow that each one covers little but its own row,
# and the model memorises the sample. This is *overfitting*, and it is why a model is never judged
# on its training rows.
#
# </details>

# %% tags=["hide-cell"]
print(f"1. the limit is {2 / steep:.2f}")
for t in 1.5, 3:
    end = objective(descend(lambda theta, t=t: t * gradient(theta), count=2000)[-1])
    settled = end < objective(fast_path[-1]) + 1e-6
    print(f"   step size {t}:", f"settles at {end:.4f}" if settled else "does not settle")
print(f"2. mean estimate {sigmoid(A @ fast_path[-1]).mean():.3f}, share {np.mean(y == 1):.3f}")
narrow = ref.ERM("square", lam, kernel="rbf", gamma=100).fit(X_ring, y_ring)
print(f"4. training {narrow.score(X_ring, y_ring):.2f}, test {narrow.score(X_new, y_new):.2f}")

# %% [markdown]
# **In the library:** [objective.py](../reference/objective.py),
# [descent.py](../reference/descent.py), [newton.py](../reference/newton.py) and
# [kernels.py](../reference/kernels.py). The hinge loss has a corner and no curvature, so it has
# [a solver of its own](../reference/hinge_solver.py).
#
# **Next:** [5. Is it safe to estimate both η and p?](05_plug_in.ipynb)
