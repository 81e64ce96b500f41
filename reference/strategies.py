"""How do we search for a counterexample to a statement about classifiers?

Source: none. These are strategies for the Hypothesis library, which draws cases until one
fails and then shrinks it. ``import reference`` does not load this module, or Hypothesis.

Inequalities break at their edges, which uniform numbers never hit. So these strategies often
give ties, η of 0 and 1, an atom of η at p, and p as small as 1e-9. They shrink towards one or
two points, and towards quarters.

Notation: a rule or a cost depends on the distribution, so share one between the arguments:

>>> from hypothesis import given
>>> from reference import lemma_4
>>> D = st.shared(distributions())
>>> @given(D, D.flatmap(estimates), D.flatmap(costs))
... def test_lemma_4(D, eta_hat, c):
...     assert lemma_4(D, eta_hat, c)
>>> test_lemma_4()

Read next: :mod:`reference.thresholds`.
"""

from __future__ import annotations

import numpy as np
from hypothesis import strategies as st

from .distributions import FiniteDistribution
from .inputs import Indices, check_count

RAREST = 1e-9  # the least p, 1 - p, c or 1 - c. A bound divides its rounding error by these
STEPS = 10_000


def _inside(x: float) -> bool:
    return RAREST <= x <= 1 - RAREST


def _rounded(step: int, grid: int) -> float:
    return round(step / STEPS * grid) / grid


def _probability(step: int, grid: int, nudge: float) -> float:
    return min(max(_rounded(step, grid) + nudge, 0.0), 1.0)


def _cost(step: int, grid: int, rarity: int, mirrored: bool) -> float:
    c = max(min(max(_rounded(step, grid), 1 / grid), 1 - 1 / grid) / rarity, RAREST)
    return 1 - c if mirrored else c


# A number is drawn finely and then put on a grid, so that shrinking the grid rounds a failing
# value where it stands. Each list starts with its plainest entry, which is where shrinking ends.
_FINE = st.integers(0, STEPS)
_GRIDS = st.sampled_from([4, 8, 10, 100, STEPS])
_NUDGES = st.sampled_from([0] * 12 + [1e-6, -1e-6, 2e-16, -2e-16])  # near ties
_RARITIES = st.sampled_from([1, 1, 1, 1, 10, 100, 10**4, 10**8])
_RARELY = st.sampled_from([False, False, False, True])

_PROBABILITIES = st.builds(_probability, _FINE, _GRIDS, _NUDGES)
_COSTS = st.builds(_cost, _FINE, _GRIDS, _RARITIES, _RARELY)
_POINTS = st.tuples(st.integers(1, 4) | st.integers(1, 10**6), _PROBABILITIES)
_EDGES = st.sampled_from([0.0, 1.0, -1.0, 1e-9, -1e-9, 40.0, -40.0, 800.0, -800.0])
_SCORES = st.builds(_rounded, st.integers(-4 * STEPS, 4 * STEPS), _GRIDS) | _EDGES


def probabilities() -> st.SearchStrategy[float]:
    """Draw a number from 0 to 1, often a round one, so that two draws can tie."""
    return _PROBABILITIES


@st.composite
def distributions(draw: st.DrawFn, max_points: int = 6) -> FiniteDistribution:
    """Draw a distribution on at most ``max_points`` points.

    Half of the time every η is divided by a power of ten, which makes the positives rare. A
    quarter of the time a point is added at η = p, which keeps p and breaks Assumption A.
    """
    check_count("max_points", max_points)
    weight, eta = np.array(draw(st.lists(_POINTS, min_size=1, max_size=max_points))).T
    rarer = eta / draw(_RARITIES)
    if _inside(weight @ rarer / weight.sum()):
        eta = rarer
    elif not _inside(weight @ eta / weight.sum()):
        eta[weight.argmax()] = 0.5  # one class was all but missing
    if draw(_RARELY) and len(eta) < max_points:
        eta = np.append(eta, weight @ eta / weight.sum())
        weight = np.append(weight, weight.sum())
    return FiniteDistribution(weight / weight.sum(), eta)


def _per_point(
    D: FiniteDistribution, values: st.SearchStrategy[float]
) -> st.SearchStrategy[list[float]]:
    return st.lists(values, min_size=len(D.mass), max_size=len(D.mass))


def classifiers(D: FiniteDistribution) -> st.SearchStrategy[list[float]]:
    """Draw an answer, -1 or +1, for each point of D."""
    return _per_point(D, st.sampled_from([-1, 1]))


def scores(D: FiniteDistribution) -> st.SearchStrategy[list[float]]:
    """Draw a score for each point: often 0, next to 0, on a hinge, or large enough to overflow."""
    return _per_point(D, _SCORES)


def estimates(D: FiniteDistribution) -> st.SearchStrategy[list[float]]:
    """Draw an estimate of η for each point: often p, or the true η of some point."""
    return _per_point(D, _PROBABILITIES | st.sampled_from([D.p, *D.eta.tolist()]))


def costs(D: FiniteDistribution | None = None) -> st.SearchStrategy[float]:
    """Draw a cost c or a guess p̂, strictly between 0 and 1. Given D, it is often p or an η."""
    if D is None:
        return _COSTS
    return _COSTS | st.sampled_from([D.p, *filter(_inside, D.eta.tolist())])


def samples(
    D: FiniteDistribution, min_size: int = 2, max_size: int = 30
) -> st.SearchStrategy[tuple[Indices, Indices]]:
    """Draw a sample ``(X, y)`` that D could give, however unlikely: it may lack a class."""
    check_count("min_size", min_size)
    possible = [
        (x, y)
        for x, (mass, eta) in enumerate(zip(D.mass, D.eta, strict=True))
        for y, chance in [(-1, 1 - eta), (1, eta)]
        if mass > 0 and chance > 0
    ]
    rows = st.lists(st.sampled_from(possible), min_size=min_size, max_size=max_size)
    return rows.map(np.array).map(lambda table: (table[:, :1], table[:, 1]))
