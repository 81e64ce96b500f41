"""How can a learner's regret be known without a test set?

Source: Menon et al., Section 6.1.

Notation: the class y = ±1 is normal, with mean y ``mu`` and covariance ``cov`` = Σ. A linear
score f(x) = w·x + b is then normal within each class too, so every question about it is a
question about one normal variable. ``delta`` = Δ = √(μᵀΣ⁻¹μ) says how far apart the classes
are: the best AM is Φ(Δ), whatever p is.

Read next: :mod:`reference.regret`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .distributions import Distribution, Rule, power_mean
from .inputs import (
    Floats,
    Indices,
    Seed,
    as_features,
    as_floats,
    as_generator,
    check_between,
    check_count,
)
from .loss import Loss, weigh
from .losses import logit, sigmoid
from .measures import Confusion
from .normal import normal_cdf, normal_nodes
from .weighting import Weighted


@dataclass(eq=False, init=False)
class LinearRule:
    """The score f(x) = w·x + b. As a classifier it is sign(f), and as an estimate of η, σ(f).

    >>> rule = LinearRule(w=[2, -1], b=0.5)
    >>> rule([[1, 1]]), (rule - 2)([[1, 1]])
    (array([1.5]), array([-0.5]))
    """

    w: Floats
    b: float

    def __init__(self, w: ArrayLike, b: float = 0.0) -> None:
        self.w, self.b = _as_vector(w, "w"), float(b)
        if np.isnan(self.b):
            raise ValueError("b is NaN; give a number")

    def __call__(self, X: ArrayLike) -> Floats:
        table = as_features(X)
        if table.shape[1] != len(self.w):
            raise ValueError(f"X has {table.shape[1]} features; pass rows of {len(self.w)}")
        return table @ self.w + self.b

    def __sub__(self, threshold: float) -> LinearRule:
        return LinearRule(self.w, self.b - threshold)

    @classmethod
    def of(cls, model: Any) -> LinearRule:
        """Read off the decision function of anyone's fitted linear model, threshold included."""
        d = model.n_features_in_
        b, *along_axes = model.decision_function(np.vstack([np.zeros(d), np.eye(d)]))
        rule = cls(np.subtract(along_axes, b), b)
        elsewhere = 3 * np.sin(np.arange(8.0 * d)).reshape(8, d)
        if not np.allclose(rule(elsewhere), model.decision_function(elsewhere)):
            raise ValueError(f"{model!r} is not linear; evaluate it on a large D.sample(n) instead")
        return rule


class TwoGaussians(Distribution):
    r"""A positive with probability p, drawn from N(μ, Σ); or else a negative, from N(-μ, Σ).

    .. math:: \eta(x) = \sigma\big( 2 \mu^\top \Sigma^{-1} x + \mathrm{logit}\, p \big)

    The quadratic terms of the two densities cancel, so the log-odds are linear. ``log_odds``
    is that rule. Rates are in closed form, and surrogate risks are integrals along one line.

    >>> D = TwoGaussians(mu=[1], cov=[[1]], p=0.01)
    >>> [round(D.confusion(D.threshold_rule(c)).am, 4) for c in (0.5, D.p)]
    [0.5484, 0.8413]
    """

    def __init__(self, mu: ArrayLike, cov: ArrayLike, p: float) -> None:
        check_between("the prior p", p, 0, 1)
        self.mu, self.p = _as_vector(mu, "mu"), float(p)
        self.cov = np.array(as_floats(cov, "cov"), ndmin=2)
        self._root = _cholesky(self.cov, len(self.mu), "cov")
        self.mu.flags.writeable = self.cov.flags.writeable = False  # or the rest could go stale
        self.log_odds = LinearRule(2 * np.linalg.solve(self.cov, self.mu), float(logit(self.p)))
        self.delta = float(np.linalg.norm(np.linalg.solve(self._root, self.mu)))

    def __repr__(self) -> str:
        return f"TwoGaussians(mu={self.mu.tolist()}, cov={self.cov.tolist()}, p={self.p})"

    def eta(self, X: ArrayLike) -> Floats:
        """Return P(y = 1 | x) for each row."""
        return sigmoid(self.log_odds(X))

    def sample(self, n: int, random_state: Seed = 0) -> tuple[Floats, Indices]:
        check_count("n", n)
        rng = as_generator(random_state)
        y = np.where(rng.random(n) < self.p, 1, -1)
        return y[:, None] * self.mu + rng.standard_normal((n, len(self.mu))) @ self._root.T, y

    def as_rule(self, f: Rule, name: str = "f") -> LinearRule:
        if not isinstance(f, LinearRule) or len(f.w) != len(self.mu):
            raise ValueError(
                f"{name} must be a LinearRule(w, b) with {len(self.mu)} weights; "
                "LinearRule.of(model) reads one off a fitted model"
            )
        return f

    def _in_class(self, f: LinearRule, y: float) -> tuple[float, float]:
        """Return the mean y w·μ + b and the deviation √(wᵀΣw) of f(x) in the class y."""
        return float(y * f.w @ self.mu + f.b), float(np.hypot.reduce(f.w @ self._root, initial=0))

    def _classes(self) -> list[tuple[float, float]]:
        return [(1.0, self.p), (-1.0, 1 - self.p)]

    def confusion(self, h: Rule) -> Confusion[float]:
        """P(f > 0 | y) is Φ(mean / deviation). With w = 0 the rule is the constant sign(b)."""
        cells = []
        for y, share in self._classes():
            mean, sd = self._in_class(self.as_rule(h, "h"), y)
            z = mean / sd if sd else np.inf if mean > 0 else -np.inf
            cells += [share * normal_cdf(z), share * normal_cdf(-z)]
        return Confusion(*cells)

    def plug_in(self, eta_hat: Rule, c: float) -> LinearRule:
        return self.as_rule(eta_hat, "eta_hat") - float(logit(c))

    def threshold_rule(self, c: float) -> LinearRule:
        return self.plug_in(self.log_odds, c)

    def mass_at(self, c: float) -> float:
        return float(self.delta == 0 and c == self.p)

    def risk(self, f: Rule, loss: Loss) -> float:
        total = 0.0
        for y, share in self._classes():
            weights, scores = normal_nodes(*self._in_class(self.as_rule(f), y))
            total += share * float(weigh(weights, loss.value(y, scores)).sum())
        return total

    def bayes_risk(self, loss: Loss) -> float:
        corner = float(logit(loss.c)) if isinstance(loss, Weighted) else 0.0  # where H may kink
        total = 0.0
        for y, share in self._classes():
            weights, log_odds = normal_nodes(*self._in_class(self.log_odds, y), corner)
            total += share * float(weights @ loss.bayes_risk(sigmoid(log_odds)))
        return total

    def estimation_error(self, eta_hat: Rule, r: float) -> float:
        """η and η̂ depend on x through two directions, so sum over a grid in their plane.

        The absolute value has a crease, which limits this one quantity to about three digits.
        """
        rules = self.log_odds, self.as_rule(eta_hat, "eta_hat")
        plane = np.linalg.qr(np.transpose([f.w @ self._root for f in rules]), mode="r")
        z = np.stack(np.meshgrid(*[np.linspace(-8, 8, 401)] * len(plane)), -1)
        z = z.reshape(-1, len(plane))
        density = np.exp(-np.sum(z**2, axis=1) / 2)
        weights, errors = [], []
        for y, share in self._classes():
            eta, estimate = sigmoid(z @ plane + [self._in_class(f, y)[0] for f in rules]).T
            weights.append(share * density / density.sum())
            errors.append(np.abs(estimate - eta))
        return power_mean(np.concatenate(weights), np.concatenate(errors), r)


def wishart_gaussians(
    p: float,
    d: int = 10,
    delta: float | None = 1.0,
    scale: ArrayLike | None = None,
    random_state: Seed = 0,
) -> TwoGaussians:
    """Draw Section 6.1's distribution: μ from {±1}^d, and Σ from a Wishart distribution.

    Σ = GᵀG, where G has 2d rows (the paper's 20) from N(0, S). The paper says only that the
    ``scale`` S is random, yet S decides how far apart the classes are, and so whether plain
    ERM fails at all. Ours is (I + AAᵀ/d)/2 with A standard normal. Σ is then rescaled to make
    Δ equal ``delta``; None leaves it as drawn. The draw does not depend on p.

    >>> D = wishart_gaussians(p=0.05)
    >>> D.cov.shape, round(D.delta, 12)
    ((10, 10), 1.0)
    """
    check_count("d", d)
    rng = as_generator(random_state)
    mu, A = rng.choice([-1.0, 1.0], size=d), rng.standard_normal((d, d))
    S = (np.eye(d) + A @ A.T / d) / 2 if scale is None else as_floats(scale, "scale")
    G = rng.standard_normal((2 * d, d)) @ _cholesky(S, d, "scale").T
    drawn = TwoGaussians(mu, G.T @ G, p)
    if delta is None:
        return drawn
    check_between("delta, unless it is None,", delta)
    return TwoGaussians(mu, drawn.cov * (drawn.delta / delta) ** 2, p)


def _as_vector(values: ArrayLike, name: str) -> Floats:
    vector = np.array(as_floats(values, name), ndmin=1)
    if vector.ndim != 1 or vector.size == 0 or not np.isfinite(vector).all():
        raise ValueError(f"{name} must hold one finite number per feature, in a flat list")
    return vector


def _cholesky(matrix: Floats, d: int, name: str) -> Floats:
    """Return the lower triangle L with L Lᵀ = matrix, which only a covariance has."""
    wanted = f"{name} must be a symmetric, positive definite {d} x {d} matrix"
    if matrix.shape != (d, d) or not np.isfinite(matrix).all():
        raise ValueError(f"{wanted} of finite numbers, one row per feature")
    if np.abs(matrix - matrix.T).max() > 1e-10 * np.abs(matrix).max():
        raise ValueError(f"{wanted}, but differs from its transpose")
    try:
        return np.asarray(np.linalg.cholesky(matrix), dtype=np.float64)
    except np.linalg.LinAlgError as error:
        raise ValueError(f"{wanted}, but has an eigenvalue of 0 or less") from error
