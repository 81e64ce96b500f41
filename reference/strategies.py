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

from collections.abc import Callable
from itertools import compress
from typing import Any

import numpy as np
from hypothesis import strategies as st

from .distributions import FiniteDistribution
from .inputs import Floats, Indices, check_count

RAREST = 1e-9  # the least p, 1 - p, c or 1 - c. A bound divides its rounding error by these
STEPS = 10_000
NUDGES = [0] * 12 + [1e-6, -1e-6, 2e-16, -2e-16]  # near ties, on the finest grid only
EDGES = [0.0, 1.0, -1.0, 1e-9, -1e-9, 40.0, -40.0, 800.0, -800.0]

# Every number is drawn finely and then rounded to one grid, which a distribution shares with its
# rules and costs. Shrinking that one choice makes a whole case plain, and keeps its ties. Each
# list starts with its plainest entry, which is where shrinking ends.
_GRIDS = st.sampled_from([4, 4, 8, 8, 20, 100, STEPS, STEPS])
_STEPS = st.integers(0, STEPS)
_WEIGHTS = st.sampled_from([0, 1, 1, 1, 2, 3, 4, 97, 10**3, 10**6])
_RARITIES = st.sampled_from([1, 1, 10, 100, 10**4, 10**8])
_RARELY = st.sampled_from([False, False, False, True])
_POINT = st.tuples(_WEIGHTS, _STEPS)
_ANSWER = st.sampled_from([-1, 1])
_PLACE = st.integers(0, 8).map(lambda place: (place,))  # in a list of special values
_ESTIMATE = _STEPS | _PLACE
_SCORE = st.integers(-4 * STEPS, 4 * STEPS) | _PLACE
_COST = st.tuples(_STEPS, _RARITIES, _RARELY) | _PLACE


def _inside(x: float) -> bool:
    return RAREST <= x <= 1 - RAREST


def _rounded(step: int, grid: int) -> float:
    return round(step / STEPS * grid) / grid


def _probability(step: int, grid: int) -> float:
    nudge = NUDGES[step % len(NUDGES)] if grid == STEPS else 0
    return min(max(_rounded(step, grid) + nudge, 0.0), 1.0)


def _cost(drawn: tuple[int, int, bool], grid: int) -> float:
    step, rarity, mirrored = drawn
    c = min(max(_rounded(step, grid), 1 / grid), 1 - 1 / grid)
    if grid >= 100:
        c = max(c / rarity, RAREST)
    return 1 - c if mirrored else c


class _Drawn(FiniteDistribution):
    """A distribution that remembers its grid, and the points that were drawn with weight 0.

    A rule still draws an entry for those. So Hypothesis can remove a point by shrinking one
    weight, and the entries of the other points stay where they are.
    """

    def __init__(self, weight: Floats, eta: Floats, grid: int) -> None:
        self.kept, self.grid = weight > 0, grid
        super().__init__(weight[self.kept] / weight.sum(), eta[self.kept])


def probabilities() -> st.SearchStrategy[float]:
    """Draw a number from 0 to 1, often a round one, so that two draws can tie.

    ``find`` returns the plainest draw that passes a test:

    >>> from hypothesis import find
    >>> find(probabilities(), lambda eta: eta > 0.6)
    0.75
    """
    return st.builds(_probability, _STEPS, _GRIDS)


@st.composite
def distributions(draw: st.DrawFn, max_points: int = 6) -> FiniteDistribution:
    """Draw a distribution on at most ``max_points`` points.

    On the finer grids, weights differ up to a millionfold and every η may be divided by a power
    of ten. At times a point is added at η = p, which keeps p and breaks Assumption A.

    >>> from hypothesis import find
    >>> from reference import assumption_a
    >>> len(find(distributions(), lambda D: not assumption_a(D)).eta)  # one point has η = p
    1
    """
    check_count("max_points", max_points)
    grid, rarity, atom = draw(_GRIDS), draw(_RARITIES), draw(_RARELY)
    points = draw(st.lists(_POINT, min_size=1, max_size=max_points))
    weight, eta = np.array([(w, _probability(step, grid)) for w, step in points]).T
    if grid < 100:
        weight, rarity = np.where(weight > 4, 1, weight), 1
    weight[0] += not weight.any()
    if not _inside(np.average(eta, weights=weight)):
        eta[weight.argmax()] = 0.5  # one class was all but missing
    if _inside(np.average(eta / rarity, weights=weight)):
        eta = eta / rarity
    at_p = weight.sum() if atom and len(eta) < max_points else 0
    return _Drawn(np.append(weight, at_p), np.append(eta, np.average(eta, weights=weight)), grid)


def _reader(
    D: FiniteDistribution, on_grid: Callable[[Any, int], float], special: list[float]
) -> Callable[[Any], float]:
    """Return the function that turns a raw draw into a special value, or a number on D's grid."""
    grid = D.grid if isinstance(D, _Drawn) else 100

    def read(drawn: Any) -> float:
        if isinstance(drawn, tuple) and len(drawn) == 1:
            return special[int(drawn[0]) % len(special)]
        return on_grid(drawn, grid)

    return read


def _per_point(
    D: FiniteDistribution, raw: st.SearchStrategy[Any], read: Callable[[Any], float]
) -> st.SearchStrategy[list[float]]:
    """The raw strategies are built once: building them for each D would double a search's time."""
    kept = D.kept if isinstance(D, _Drawn) else [True] * len(D.mass)
    entries = st.tuples(*[raw] * len(kept))
    return entries.map(lambda drawn: [read(entry) for entry in compress(drawn, kept)])


def classifiers(D: FiniteDistribution) -> st.SearchStrategy[list[float]]:
    """Draw an answer, -1 or +1, for each point of D.

    >>> from hypothesis import find
    >>> D = FiniteDistribution([0.5, 0.5], [0.25, 0.75])
    >>> find(classifiers(D), lambda h: D.confusion(h).am < 0.5)
    [1, -1]
    """
    return _per_point(D, _ANSWER, int)


def scores(D: FiniteDistribution) -> st.SearchStrategy[list[float]]:
    """Draw a score for each point: often 0, next to 0, on a hinge, or large enough to overflow.

    >>> from hypothesis import find
    >>> find(scores(FiniteDistribution([1], [0.5])), lambda f: f[0] > 100)
    [800.0]
    """
    return _per_point(D, _SCORE, _reader(D, _rounded, EDGES))


def estimates(D: FiniteDistribution) -> st.SearchStrategy[list[float]]:
    """Draw an estimate of η for each point: often p, or the true η of some point.

    >>> from hypothesis import find
    >>> find(estimates(FiniteDistribution([1], [1 / 3])), lambda eta_hat: eta_hat == [1 / 3])
    [0.3333333333333333]
    """
    return _per_point(D, _ESTIMATE, _reader(D, _probability, [D.p, *D.eta.tolist()]))


def costs(D: FiniteDistribution | None = None) -> st.SearchStrategy[float]:
    """Draw a cost c or a guess p̂, strictly between 0 and 1. Given D, it is often p or an η.

    >>> from hypothesis import find
    >>> D = FiniteDistribution([1], [1 / 3])
    >>> find(costs(D), lambda c: c == D.p)  # a uniform draw would never tie
    0.3333333333333333
    """
    if D is None:
        return st.builds(_cost, st.tuples(_STEPS, _RARITIES, _RARELY), _GRIDS)
    return _COST.map(_reader(D, _cost, [D.p, *filter(_inside, D.eta.tolist())]))


def samples(
    D: FiniteDistribution, min_size: int = 2, max_size: int = 30
) -> st.SearchStrategy[tuple[Indices, Indices]]:
    """Draw a sample ``(X, y)`` that D could give, however unlikely: it may lack a class.

    >>> from hypothesis import find
    >>> X, y = find(samples(FiniteDistribution([1], [0.5])), lambda sample: sample[1].min() > 0)
    >>> y.tolist()
    [1, 1]
    """
    check_count("min_size", min_size)
    possible = [
        (x, y)
        for x, (mass, eta) in enumerate(zip(D.mass, D.eta, strict=True))
        for y, chance in [(-1, 1 - eta), (1, eta)]
        if mass > 0 and chance > 0
    ]
    rows = st.lists(st.sampled_from(possible), min_size=min_size, max_size=max_size)
    return rows.map(np.array).map(lambda table: (table[:, :1], table[:, 1]))
