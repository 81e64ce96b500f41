"""Does the AM-regret really go to 0?

Source: Menon et al., Section 6.1 and Figure 1: two Gaussians in ten dimensions, six algorithms,
the logistic loss and λ = 1/√n. The regret is exact, so no test set adds noise.

Notation: a ``draw`` is one distribution and one sample of n rows from it. Every distribution
has Δ = 1, so the best AM is always Φ(1) = 0.841. The paper leaves Δ to chance.

Read next: :mod:`reference.other_losses`, which goes beyond the paper.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .distributions import Distribution
from .estimator import ConstantFitWarning
from .experiment import Record, Report, Run, column, levels, where
from .formats import markdown_table
from .gaussians import LinearRule, wishart_gaussians
from .inputs import Floats, Indices, rare_count
from .methods import build_method
from .paper_plots import LOOKS, NAMES, draw_band, finish, panels, spoken, two_digits
from .plots import VERMILION, styled
from .regret import am_regret, optimal_am

PRIORS = (0.5, 0.1, 0.05, 0.01)
SIZES = (100, 300, 1000, 3000, 10_000, 30_000, 100_000)
NEIGHBOURS = 5  # SMOTE's k, where there are enough rare rows
BANDS = "Exact AM-regret. Lines: median over the draws. Bands: 10th to 90th percentile."


class Case(NamedTuple):
    """One sample, on which all six algorithms learn."""

    p: float
    n: int
    draw: int
    seed: int = 0
    loss: str = "logistic"
    kernel: str = "linear"

    def randomness(self) -> np.random.Generator:
        """Return a generator of this draw's own. Losses and kernels share their samples."""
        return np.random.default_rng([self.seed, self.draw, self.n])


def measure(run: Run) -> list[Record]:
    """Learn on every sample of Figure 1."""
    draws, sizes = range(run.draws or run.size(15, 3)), run.size(SIZES, SIZES[::2])
    cases = [Case(p, n, draw, run.seed) for draw, p, n in product(draws, PRIORS, sizes)]
    return run.map(on_gaussians, cases)


def on_gaussians(case: Case) -> list[Record]:
    """Draw Section 6.1's distribution and a sample, and return each algorithm's regret.

    >>> erm, plugin, *_ = on_gaussians(Case(p=0.05, n=3000, draw=0))
    >>> erm["regret"] > 0.15, plugin["regret"] < 0.02
    (True, True)
    """
    rng = case.randomness()
    D = wishart_gaussians(case.p, random_state=rng)
    return regrets(case, D, *D.sample(case.n, rng), LinearRule.of)


def regrets(
    case: Case, D: Distribution, X: Floats, y: Indices, rule: Callable[[Any], Any], **settings: Any
) -> list[Record]:
    """Fit the six algorithms, and score what ``rule`` reads off each of them.

    The learners refuse a sample with one class, and SMOTE one with too few rare rows. That is
    right for a user, but leaving such samples out would flatter small n. So here the first
    counts as AM 1/2, as any constant answer does, and the second lowers k. With one rare row k
    is 0, and SMOTE can only copy it.

    >>> D, X, y = wishart_gaussians(0.01), np.zeros((3, 10)), np.array([-1, -1, -1])
    >>> erm, *_ = regrets(Case(p=0.01, n=3, draw=0), D, X, y, LinearRule.of)
    >>> round(erm["regret"], 3)  # Φ(1) - 1/2
    0.341
    """
    rare = rare_count(y)
    k = min(NEIGHBOURS, rare - 1)
    settings |= {"lam": case.n**-0.5, "kernel": case.kernel, "k_neighbors": k}
    records = []
    for method in LOOKS:
        regret = optimal_am(D) - 0.5
        if rare:
            model = _built("oversample" if (method, k) == ("smote", 0) else method, case, settings)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConstantFitWarning)  # its regret says as much
                regret = am_regret(D, rule(model.fit(X, y)))
        records.append(case._asdict() | {"rare_rows": rare, "method": method, "regret": regret})
    return records


def _built(method: str, case: Case, settings: dict[str, Any]) -> Any:
    """Return the method with each setting given to whichever of its parts has one so named."""
    model = build_method(method, case.loss, case.seed + case.draw)
    own = {name: name.rpartition("__")[2] for name in model.get_params()}
    return model.set_params(**{name: settings[end] for name, end in own.items() if end in settings})


def erm_plateau(D: Distribution) -> float:
    r"""Return the regret of sign(η - 1/2), to which plain ERM tends. On the Gaussians:

    .. math::

        \Phi(\Delta) - \tfrac12 \Big[ \Phi\big(\Delta + \tfrac{L}{2\Delta}\big)
        + \Phi\big(\Delta - \tfrac{L}{2\Delta}\big) \Big], \qquad L = \mathrm{logit}\, p

    >>> [round(erm_plateau(wishart_gaussians(p)), 3) for p in PRIORS]
    [0.0, 0.12, 0.186, 0.293]
    """
    return am_regret(D, D.threshold_rule(0.5))


def report(records: list[Record], run: Run) -> Report:
    """Give the median regrets at each power of ten, and Figure 1."""
    decades = [record for record in records if record["n"] in SIZES[::2]]
    paragraphs = [f"{_finding(records)}.", median_table(decades, ["p", "n"]), *too_few(records)]
    return Report(paragraphs, {"": _draw(records)})


def final(records: list[Record], **wanted: Any) -> float:
    """Return the median regret at the largest n.

    >>> final([{"n": 100, "regret": 0.3}, {"n": 1000, "regret": 0.1}])
    0.1
    """
    return float(np.median(column(records, "regret", n=max(levels(records, "n")), **wanted)))


def _finding(records: list[Record]) -> str:
    skewed = [p for p in levels(records, "p") if p != 0.5]
    erm, *rest = ([final(records, p=p, method=method) for p in skewed] for method in LOOKS)
    return (
        f"With a rare class, plain ERM's AM-regret is still {min(erm):.2f} to {max(erm):.2f} after "
        f"{max(levels(records, 'n')):,} rows, while the worst of the other five algorithms has "
        f"fallen to {two_digits(np.max(rest))}"
    )


def median_table(records: list[Record], keys: Sequence[str]) -> str:
    """Return each algorithm's median regret, with a row for each combination of the keys.

    >>> records = [{"n": 100, "method": method, "regret": 0.1} for method in LOOKS]
    >>> print(median_table(records, ["n"]).splitlines()[-1])
    | 100 | 0.10 | 0.10 | 0.10 | 0.10 | 0.10 | 0.10 |
    """
    rows = []
    for values in product(*(levels(records, key) for key in keys)):
        alike = where(records, **dict(zip(keys, values, strict=True)))
        medians = [float(np.median(column(alike, "regret", method=method))) for method in LOOKS]
        rows.append([*(spoken(str(value)) for value in values), *map(two_digits, medians)])
    return markdown_table([[*keys, *NAMES.values()], *rows])


def too_few(records: list[Record]) -> list[str]:
    """Say how often a sample had one class, and how often SMOTE's k was lowered.

    >>> too_few([{"p": 0.1, "n": 100, "draw": 0, "rare_rows": NEIGHBOURS + 1}])
    ['Every sample had enough rare rows.']
    """
    samples = {(one["p"], one["n"], one["draw"]): one for one in records}.values()
    rows = []
    for p, n in product(levels(samples, "p"), levels(samples, "n")):
        rare = column(samples, "rare_rows", p=p, n=n)
        counts = np.sum(rare == 0), np.sum((rare > 0) & (rare <= NEIGHBOURS))
        if any(counts):
            rows.append([str(cell) for cell in (p, n, len(rare), *counts)])
    header = ["p", "n", "draws", "one class, scored as AM 1/2", "SMOTE's k lowered"]
    return [markdown_table([header, *rows])] if rows else ["Every sample had enough rare rows."]


def draw_curves(ax: Axes, records: list[Record], plateau: float = 0) -> None:
    """Draw each algorithm's median regret and its band against n, and plain ERM's limit.

    >>> ax = Figure().subplots()
    >>> draw_curves(ax, [{"n": 100, "method": method, "regret": 0.1} for method in LOOKS], 0.12)
    >>> [line.get_label() for line in ax.lines[-2:]]
    ['SMOTE', "ERM's exact limit"]
    """
    sizes = levels(records, "n")
    for method, look in LOOKS.items():
        draw_band(ax, sizes, [column(records, "regret", method=method, n=n) for n in sizes], **look)
    if plateau:
        ax.axhline(plateau, color=VERMILION, ls="--", lw=1, label="ERM's exact limit")
    ax.set(xlabel="training rows n", ylabel="AM-regret")
    ax.grid(axis="y")


@styled()
def _draw(records: list[Record]) -> Figure:
    priors = levels(records, "p")
    figure, axes = panels(len(priors), len(priors), height=3, sharey=True)
    for ax, p in zip(axes, priors, strict=True):
        draw_curves(ax, where(records, p=p), erm_plateau(wishart_gaussians(p)) * (p != 0.5))
        ax.set_title(f"p = {p}")
        ax.label_outer()
    caption = f"{BANDS} {len(levels(records, 'draw'))} draws, logistic loss."
    return finish(figure, _finding(records), caption)
