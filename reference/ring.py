"""Do the two algorithms still work where no line separates the classes?

Source: Menon et al., Theorems 5 and 6, which are about kernels, though every experiment in the
paper is linear.

Notation: x is one of the ``GRID`` points of a square. Negatives are uniform on it, and positives
lie about a circle. With finitely many points the regret of any classifier is an exact sum.

Read next: :mod:`reference.tightness`.
"""

from __future__ import annotations

import warnings
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .convergence import BANDS, SIZES, Case, draw_curves, erm_plateau, final, median_table, regrets
from .distributions import FiniteDistribution
from .experiment import Record, Report, Run, levels, where
from .paper_plots import finish, panels
from .plots import styled
from .regret import optimal_am

SIDE = np.linspace(-3, 3, 61)
GRID = np.array(list(product(SIDE, SIDE)))
PRIOR, RADIUS, WIDTH = 0.1, 1.5, 0.3
GAMMA, RANK = 1.0, 120  # the RBF kernel's scale, and how many centres stand for it


def ring(p: float) -> FiniteDistribution:
    """Return the distribution, with one point for each row of ``GRID``.

    >>> D = ring(0.1)
    >>> round(D.p, 12), round(optimal_am(D), 3)
    (0.1, 0.827)
    """
    bump = np.exp(-((np.linalg.norm(GRID, axis=1) - RADIUS) ** 2) / (2 * WIDTH**2))
    positives, negatives = p * bump / bump.sum(), (1 - p) / len(GRID)
    return FiniteDistribution(mass=positives + negatives, eta=positives / (positives + negatives))


def measure(run: Run) -> list[Record]:
    """Learn on the same samples with the linear kernel and with the RBF kernel."""
    draws, sizes = range(run.draws or run.size(7, 2)), run.size(SIZES[:-1], SIZES[:5:2])
    grid = product(draws, ["linear", "rbf"], sizes)
    return run.map(on_ring, [Case(PRIOR, n, draw, run.seed, kernel=k) for draw, k, n in grid])


def on_ring(case: Case) -> list[Record]:
    """Draw a sample, and return each algorithm's regret.

    No line does much better than a coin, whose regret is 0.327:

    >>> min(record["regret"] for record in on_ring(Case(p=0.1, n=300, draw=0))) > 0.2
    True
    """
    D = ring(case.p)
    points, y = D.sample(case.n, case.randomness())
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "the kernel's factor is truncated")  # the report says so
        X = GRID[points[:, 0]]
        return regrets(case, D, X, y, lambda fit: fit.predict(GRID), gamma=GAMMA, max_rank=RANK)


def report(records: list[Record], run: Run) -> Report:
    """Give the median regrets, the distribution and the curves."""
    setting = f"Logistic loss, λ = 1/√n, γ = {GAMMA:g}, and at most {RANK} centres."
    table = median_table(records, ["kernel", "n"])
    return Report([f"{_finding(records)}. {setting}", table], {"": _draw(records)})


def _finding(records: list[Record]) -> str:
    linear = min(final(records, kernel="linear", method=m) for m in levels(records, "method"))
    erm, plugin, balanced = (
        final(records, kernel="rbf", method=method) for method in ("erm", "plugin", "balanced")
    )
    return (
        f"On a ring, linear fits stay at a regret of {linear:.2f}; with the RBF kernel the "
        f"plug-in reaches {plugin:.3f}, balanced ERM {balanced:.3f} and plain ERM {erm:.2f}"
    )


def _draw_distribution(ax: Axes, D: FiniteDistribution) -> None:
    eta = D.eta.reshape(len(SIDE), len(SIDE))
    ax.figure.colorbar(ax.pcolormesh(SIDE, SIDE, eta), ax=ax, shrink=0.7)
    ax.contour(SIDE, SIDE, eta, [D.p], colors="white", linewidths=1)
    ax.set(title=f"η; white: η = p = {D.p:.2g}", aspect="equal", xticks=[], yticks=[])


@styled()
def _draw(records: list[Record]) -> Figure:
    D = ring(PRIOR)
    figure, (left, linear, rbf) = panels(3, 3, height=2.8)
    _draw_distribution(left, D)
    linear.sharey(rbf)
    for ax, kernel, title in [(linear, "linear", "linear kernel"), (rbf, "rbf", "RBF kernel")]:
        draw_curves(ax, where(records, kernel=kernel), erm_plateau(D))
        ax.set_title(title)
    caption = f"{BANDS} {len(levels(records, 'draw'))} draws. The best AM is {optimal_am(D):.3f}."
    return finish(figure, _finding(records), caption)
