"""Does Figure 1 look the same with the other four losses of Table 2?

Source: Menon et al., Section 6.1, which shows only the logistic loss.

It does not. Theorem 5 needs a class of functions that holds the best score ψ(η). On these
Gaussians that is linear for the logistic and exponential losses alone, so with the two square
losses a linear plug-in rule stalls. With the hinge loss and a very rare class the best w is 0,
and Platt scaling has nothing to scale. Balancing makes the problem symmetric, and then the best
linear score has the right sign whatever the loss.

Notation: as in :mod:`reference.convergence`.

Read next: :mod:`reference.ring`.
"""

from __future__ import annotations

from itertools import product

from matplotlib.figure import Figure

from .convergence import BANDS, SIZES, Case, draw_curves, final, median_table, on_gaussians, too_few
from .experiment import Record, Report, Run, levels, where
from .paper_plots import finish, panels, spoken, two_digits
from .plots import styled

OTHER_LOSSES = ("exponential", "square", "squared_hinge", "hinge")
PRIORS = (0.1, 0.01)


def measure(run: Run) -> list[Record]:
    """Repeat Figure 1 at two of its priors, with each of the other losses."""
    draws, sizes = range(run.draws or run.size(7, 2)), run.size(SIZES, SIZES[:5:2])
    grid = product(draws, PRIORS, OTHER_LOSSES, sizes)
    return run.map(on_gaussians, [Case(p, n, draw, run.seed, loss) for draw, p, loss, n in grid])


def report(records: list[Record], run: Run) -> Report:
    """Give the median regrets at the largest n, and the curves."""
    n = max(levels(records, "n"))
    table = median_table(where(records, n=n), ["loss", "p"])
    return Report([f"{_finding(records)}.", table, *too_few(records)], {"": _draw(records)})


def _finding(records: list[Record]) -> str:
    def worst(method: str) -> tuple[float, str]:
        cases = product(levels(records, "loss"), levels(records, "p"))
        return max((final(records, method=method, loss=loss, p=p), loss) for loss, p in cases)

    (balanced, _), (plugin, loss) = worst("balanced"), worst("plugin")
    return (
        f"At {max(levels(records, 'n')):,} rows the worst regret is {two_digits(balanced)} for "
        f"balanced ERM, and {plugin:.2f} for a linear plug-in, with the {spoken(loss)} loss"
    )


@styled()
def _draw(records: list[Record]) -> Figure:
    priors, losses = levels(records, "p"), levels(records, "loss")
    figure, axes = panels(len(priors) * len(losses), len(losses), 2.3, sharex=True, sharey=True)
    for ax, (p, loss) in zip(axes, product(priors, losses), strict=True):
        draw_curves(ax, where(records, p=p, loss=loss))
        ax.set_title(f"{spoken(loss)}, p = {p}")
        ax.label_outer()
    return finish(figure, _finding(records), f"{BANDS} {len(levels(records, 'draw'))} draws.")
