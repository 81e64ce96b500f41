"""Does Hellinger Net's 0-1 regret go to 0 under a schedule that meets A1 to A4?

Source: Chakraborty, the first theorem of Chakraborty et al. (2020): X is uniform on the unit
cube, the loss is L1, and the rule cuts at 1/2.

The theorem is about the network with the least empirical L1 risk. Descent need not find that
one, so no curve here can confirm or refute it. They show what the network that we can train
does, and how much of that its tree had already done.

Notation: η(x) = σ(10 (x₁ + x₂ - 1.3)). The best rule is a diagonal, which no finite tree can
draw. Expectations are sums over the centres of a fine ``GRID``, so no test set adds noise.

Read next: :mod:`reference.ablation`.
"""

from __future__ import annotations

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from .convergence import erm_plateau
from .distributions import FiniteDistribution
from .experiment import Record, Report, Run, column, levels
from .formats import markdown_table
from .hellinger_net import HellingerNet
from .inputs import Floats
from .losses import sigmoid
from .paper_plots import draw_band, finish, panels, two_digits
from .plots import BLACK, BLUE, ORANGE, SKY, VERMILION, styled
from .regret import am_regret, optimal_zero_one_risk, zero_one_regret
from .schedules import condition_a1, condition_a3, condition_a4, hellinger_schedule

SIZES = (100, 1000, 10_000, 100_000, 1_000_000)
SIDE = (np.arange(300) + 0.5) / 300
GRID = np.stack(np.meshgrid(SIDE, SIDE), axis=-1).reshape(-1, 2)
RATES = (1e-3, 1e-4, 1e-5)
FIXED, BEST = f"net, step {RATES[0]}", "net, best step"
STAGES: dict[str, dict[str, Any]] = {
    "tree": {"color": VERMILION, "marker": "s"},
    "untrained net": {"color": SKY, "marker": "v", "ls": ":"},
    FIXED: {"color": ORANGE, "marker": "D", "ls": "--"},
    BEST: {"color": BLUE, "marker": "o"},
}
REGRETS = {"regret": "0-1 regret", "l1_regret": "excess L1 risk", "am_regret": "AM-regret"}


class Sample(NamedTuple):
    """One draw of n rows."""

    n: int
    draw: int
    seed: int = 0


def eta(X: Floats) -> Floats:
    """Return P(Y = 1 | x).

    >>> eta(np.array([[0.65, 0.65], [1.0, 1.0]])).round(3)
    array([0.5  , 0.999])
    """
    return sigmoid(10 * (X.sum(axis=1) - 1.3))


def square() -> FiniteDistribution:
    """Return the distribution, with one point for each row of ``GRID``.

    >>> round(square().p, 2)
    0.26
    """
    return FiniteDistribution(np.full(len(GRID), 1 / len(GRID)), eta(GRID))


def l1_regret(D: FiniteDistribution, f: Floats) -> float:
    """Return E abs(f - Y) less its least value, which is the Bayes error.

    >>> D = FiniteDistribution(mass=[1.0], eta=[0.25])
    >>> l1_regret(D, np.array([0.0])), l1_regret(D, np.array([0.25]))
    (0.0, 0.125)
    """
    risk = D.mass @ (D.eta * np.abs(f - 1) + (1 - D.eta) * np.abs(f))
    return float(risk) - optimal_zero_one_risk(D)


def measure(run: Run) -> list[Record]:
    """Grow, map and train on each sample."""
    grid = product(range(run.draws or run.size(9, 2)), run.size(SIZES, SIZES[:-1]))
    return run.map(on_square, [Sample(n, draw, run.seed) for draw, n in grid])


def _scheduled_net(n: int, rate: float, seed: int) -> HellingerNet:
    """Return the theorem's network for n rows, with a descent quieter than the literal net's."""
    theorem = {"loss": "l1", "scaling": None, "midpoints": True, **hellinger_schedule(n)}
    descent = {"learning_rate": rate, "decay": True, "batch_size": 256, "random_state": seed}
    return HellingerNet.literal(**theorem, **descent)


def on_square(sample: Sample) -> list[Record]:
    """Return the regrets of the tree, and of its network before and after training.

    The slope of a cut grows with β₁, so a step size that suits small n throws the cuts out of
    the square at large n. The best step is the one that leaves the least L1 risk on the
    training rows, which is as near as we come to the theorem's minimiser.

    >>> records = on_square(Sample(n=100, draw=0))
    >>> [record["stage"] for record in records]
    ['tree', 'untrained net', 'net, step 0.001', 'net, best step']
    """
    rng = np.random.default_rng([sample.seed, sample.draw, sample.n])
    X = rng.random((sample.n, 2))
    y = rng.random(sample.n) < eta(X)
    nets = [_scheduled_net(sample.n, rate, sample.draw).fit(X, y) for rate in RATES]
    net, best = nets[0], min(nets, key=lambda net: np.abs(net.network_(X) - y).mean())
    tree = net.tree_.mean[net.tree_.leaf_of(GRID)]
    outputs = tree, net.start_(GRID), net.network_(GRID), best.network_(GRID)
    D = square()
    return [
        sample._asdict()
        | {"stage": stage, "leaves": net.n_leaves_, "regret": zero_one_regret(D, f - 0.5)}
        | {"l1_regret": l1_regret(D, f), "am_regret": am_regret(D, f - 0.5)}
        for stage, f in zip(STAGES, outputs, strict=True)
    ]


def report(records: list[Record], run: Run) -> Report:
    """Give the schedule, the median regrets, and the curves."""
    caution = (
        "Descent is not the theorem's global minimiser, so this can neither confirm nor refute "
        "the theorem. It shows what training adds to the tree."
    )
    sizes = levels(records, "n")
    schedule = [["n", "k", "β₁", "β₂", "A1", "A3", "A4"], *map(_schedule_row, sizes)]
    tables = [
        [[f"n (median {title})", *STAGES]]
        + [[f"{n:,}", *(two_digits(_median(records, key, s, n)) for s in STAGES)] for n in sizes]
        for key, title in REGRETS.items()
    ]
    paragraphs = [f"{_finding(records)}. {caution}", *map(markdown_table, [schedule, *tables])]
    return Report(paragraphs, {"": _draw(records)})


def _schedule_row(n: int) -> list[str]:
    schedule = hellinger_schedule(n)
    k, beta_1, beta_2 = schedule["max_leaves"], schedule["beta_1"], schedule["beta_2"]
    ratios = condition_a1(n, k, beta_2), condition_a3(k, beta_2), condition_a4(k, beta_1, beta_2)
    return [f"{n:,}", str(k), f"{beta_1:,.0f}", *map(two_digits, (beta_2, *ratios))]


def _median(records: list[Record], key: str, stage: str, n: int) -> float:
    return float(np.median(column(records, key, stage=stage, n=n)))


def _finding(records: list[Record]) -> str:
    first, *_, last = levels(records, "n")
    net, tree = (
        " to ".join(two_digits(_median(records, "regret", stage, n)) for n in (first, last))
        for stage in (BEST, "tree")
    )
    return (
        f"From {first:,} to {last:,} rows, the best trained net's 0-1 regret goes from {net}, "
        f"and its untrained tree's from {tree}"
    )


@styled()
def _draw(records: list[Record]) -> Figure:
    sizes = levels(records, "n")
    figure, axes = panels(len(REGRETS), len(REGRETS), height=3, sharey=True)
    for ax, (key, title) in zip(axes, REGRETS.items(), strict=True):
        for stage, look in STAGES.items():
            table = [column(records, key, stage=stage, n=n) for n in sizes]
            draw_band(ax, sizes, table, label=stage, **look)
        ax.set(title=title, xlabel="training rows n")
        ax.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_locator=NullLocator())
        ax.yaxis.set_major_formatter("{x:g}")
        ax.grid(axis="y")
    axes[-1].axhline(erm_plateau(square()), color=BLACK, ls="--", lw=1, label="sign(η - 1/2)")
    caption = (
        f"Lines: median of {len(levels(records, 'draw'))} draws. Bands: 10th to 90th percentile. "
        "The best step, of three, leaves the least L1 risk on the training rows. "
        "Descent is not the theorem's global minimiser."
    )
    return finish(figure, _finding(records), caption)
