"""Is a Hellinger Net better the larger its tree and its two betas are?

Source: Chakraborty, the remark under the second theorem, that in practice it is.

One setting varies at a time, in the literal net and in the default one. The default's penalty
is held at its middle strength and its bias is left alone, so that no search can make up for
the change. The step size is held too, though a larger β makes each step count for more.

Notation: k is ``max_leaves``; a small set's tree may stop short of it.

Read next: :mod:`reference.plots`, though the mathematics ends here. ``docs/results.md`` gives
the verdicts.
"""

from __future__ import annotations

from itertools import product

from matplotlib.figure import Figure

from .estimator import Classifier, clone
from .experiment import Record, Report, Run
from .formats import markdown_table
from .hellinger_net import HellingerNet
from .paper_plots import finish, panels
from .plots import COLOURS, MARKERS, styled
from .slides_protocol import SETS, effort, gain, measure_entrants, scores
from .training import PENALTIES

NETS = {
    "default net, no search": HellingerNet(lam=PENALTIES[len(PENALTIES) // 2], recentre=False),
    "literal net": HellingerNet.literal(),
}
VALUES = {"max_leaves": (4, 16, 64, 256), "beta_1": (1, 10, 100, 1000), "beta_2": (0.1, 1, 10, 100)}
SYMBOLS = {"max_leaves": "k", "beta_1": "β₁", "beta_2": "β₂"}


def titles(net: str, setting: str) -> list[str]:
    """Return the names of the entrants along one curve.

    >>> titles("literal net", "beta_1")[0]
    'literal net, beta_1=1'
    """
    return [f"{net}, {setting}={value}" for value in VALUES[setting]]


def entrants() -> dict[str, Classifier]:
    """Return each net with each value of each setting.

    >>> entrants()["literal net, beta_1=10"].beta_1
    10
    """
    return {
        title: clone(NETS[net]).set_params(**{setting: value})
        for net, setting in product(NETS, VALUES)
        for title, value in zip(titles(net, setting), VALUES[setting], strict=True)
    }


def measure(run: Run) -> list[Record]:
    """Test them all on the same splits; a quick run takes only the first set."""
    sets = run.datasets(SETS)
    return measure_entrants(entrants(), run.size(sets, sets[:1]), run, splits=5)


def report(records: list[Record], run: Run) -> Report:
    """Give the mean AM along each curve, and the change from one end to the other."""
    rows = [["net", "setting", "values", "mean AM", "largest less smallest, with 95% margin"]]
    for net, setting in product(NETS, VALUES):
        smallest, *_, largest = titles(net, setting)
        values = ", ".join(map(str, VALUES[setting]))
        ams = ", ".join(f"{am:.3f}" for am in _curve(records, net, setting))
        rows.append([net, SYMBOLS[setting], values, ams, gain(records, largest, smallest)])
    opening = f"{_finding(records)}. {effort(records)}"
    return Report([opening, markdown_table(rows), *run.not_run(SETS)], {"": _draw(records)})


def _curve(records: list[Record], net: str, setting: str) -> list[float]:
    return [float(scores(records, title).mean()) for title in titles(net, setting)]


def _finding(records: list[Record]) -> str:
    curves = [_curve(records, net, setting) for net, setting in product(NETS, VALUES)]
    wins = sum(curve[-1] > max(curve[:-1]) for curve in curves)
    return f"The largest value gives the best AM on {wins} of these {len(curves)} curves"


@styled()
def _draw(records: list[Record]) -> Figure:
    figure, axes = panels(len(VALUES), len(VALUES), sharey=True)
    for ax, (setting, values) in zip(axes, VALUES.items(), strict=True):
        ticks = list(map(str, values))
        for net, colour, marker in zip(NETS, COLOURS, MARKERS, strict=False):
            ax.plot(ticks, _curve(records, net, setting), color=colour, marker=marker, label=net)
        ax.set_xlabel(SYMBOLS[setting])
        ax.grid(axis="y")
    axes[0].set_ylabel("mean test AM")
    return finish(figure, _finding(records), effort(records))
