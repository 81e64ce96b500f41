"""What is the best that any classifier can do in the slides' simulation?

Source: Chakraborty, slides "Simulated Data Sets" and "Simulation Study". They give the class
ratios, Gaussian noise of deviation 0.5 and "nonlinear manifolds", but no generator. Two
interleaved half circles are our guess, so every limit here is a limit for that guess.

Notation: a row is a uniform point of its class's arc, plus noise. The rare class, +1, has the
lower arc. Both densities are known, so expectations are sums over a ``GRID`` of small cells.

Read next: :mod:`reference.simulation`.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from .distributions import FiniteDistribution
from .inputs import Floats, Indices, Seed, as_generator

NOISE = 0.5
# Cells of side 1/20, out to five deviations beyond both arcs.
ACROSS, UP = np.linspace(-3.5, 4.5, 161), np.linspace(-3, 3.5, 131)
GRID = np.stack(np.meshgrid(ACROSS, UP), axis=-1).reshape(-1, 2)
ANGLES = np.pi * (np.arange(100) + 0.5) / 100


def arc(angle: Floats, y: Indices | int) -> Floats:
    """Return the points at these angles, from 0 to π, on the arc of class y.

    >>> arc(np.array([0, np.pi / 2]), np.array([-1, 1])).round(2)
    array([[ 1. ,  0. ],
           [ 1. , -0.5]])
    """
    upper = np.column_stack([np.cos(angle), np.sin(angle)])
    return np.where(np.reshape(y, (-1, 1)) > 0, np.array([1, 0.5]) - upper, upper)


def sample_moons(n: int, p: float, random_state: Seed = 0) -> tuple[Floats, Indices]:
    """Draw n rows, of which a share p are positive.

    >>> X, y = sample_moons(100, p=0.05)
    >>> X.shape, int(np.sum(y > 0))
    ((100, 2), 5)
    """
    rng = as_generator(random_state)
    y = np.where(np.arange(n) < round(p * n), 1, -1)
    return arc(rng.uniform(0, np.pi, n), y) + rng.normal(0, NOISE, (n, 2)), y


@cache
def _class_mass(y: int) -> Floats:
    """Return P(cell | y): a Gaussian bump about each point of the arc, averaged."""
    across, up = (
        np.exp(-((side - centres[:, None]) ** 2) / (2 * NOISE**2))
        for side, centres in zip((ACROSS, UP), arc(ANGLES, y).T, strict=True)
    )
    density = (up.T @ across).ravel()  # a round bump is a product of two flat ones
    return np.asarray(density / density.sum())


def moons(p: float) -> FiniteDistribution:
    """Return the distribution, with one point for each row of ``GRID``.

    AM is made of rates within each class, so its limit does not depend on p:

    >>> from reference.regret import optimal_am
    >>> [round(optimal_am(moons(p)), 3) for p in (0.2, 0.05)]
    [0.823, 0.823]
    """
    positives, negatives = p * _class_mass(1), (1 - p) * _class_mass(-1)
    return FiniteDistribution(mass=positives + negatives, eta=positives / (positives + negatives))


def roc_area(D: FiniteDistribution, score: Floats) -> float:
    """Return the chance that a positive outscores a negative. A tie counts half.

    >>> D = FiniteDistribution(mass=[0.5, 0.5], eta=[0.25, 0.75])
    >>> roc_area(D, D.eta), roc_area(D, np.zeros(2))
    (0.75, 0.5)
    """
    _, level = np.unique(score, return_inverse=True)
    positives = np.bincount(level, D.mass * D.eta / D.p)
    negatives = np.bincount(level, D.mass * (1 - D.eta) / (1 - D.p))
    return float(positives @ (negatives.cumsum() - negatives / 2))
