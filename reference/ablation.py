"""Which of the changes from the literal Hellinger Net to the default one matter?

Source: none. The slides credit the Hellinger tree, so two controls take it away: one grows
the tree by Gini's criterion, and one forgets it and starts from random weights.

Each step keeps all the earlier ones. What a step gains therefore depends on the order: the
threshold and the balanced batches cure the same fault, and the first gets the credit.

Notation: ``STEPS`` names the settings that each step takes over from ``HellingerNet()``.

Read next: :mod:`reference.net_sizes`.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure

from .estimator import Classifier, clone
from .experiment import Record, Report, Run, levels
from .formats import markdown_table
from .hellinger_net import HellingerNet
from .paper_plots import finish, panels
from .plots import BLACK, COLOURS, MARKERS, styled
from .slides_protocol import SETS, effort, gain, measure_entrants, scores
from .tree import HellingerTree

RARER_SETS = ("pc1", "thyroid")  # the slides' own sets are only mildly imbalanced
FIRST = "the literal net"
STEPS = {
    "cuts at midpoints": ["midpoints"],
    "threshold at the prior": ["threshold"],
    "balanced batches": ["balanced"],
    "rank scaling": ["scaling"],
    "a smaller tree": ["max_leaves", "min_leaf"],
    "logistic loss": ["loss"],
    "soft units": ["beta_1", "beta_2"],
    "fewer, longer steps": ["learning_rate", "steps", "batch_size"],
    "momentum and decay": ["momentum", "decay"],
    "cuts may tilt": ["connections"],
    "towards relevant features": ["focus"],
    "bias from held-out rows": ["recentre"],
    "a penalty: the default net": ["lam"],
}
LAST = list(STEPS)[-1]
GINI, RANDOM = "control: Gini splits", "control: random start"
FIRST_TREE, LAST_TREE = "the literal net's tree", "the default net's tree"
# Each row of the table, with the row that it is compared with.
BASELINES = {after: before for before, after in pairwise([FIRST, *STEPS])}
BASELINES |= {GINI: LAST, RANDOM: LAST, LAST_TREE: LAST, FIRST_TREE: FIRST}


def path() -> dict[str, HellingerNet]:
    """Return the unfitted nets, from the literal one to the default.

    >>> path()[LAST]
    HellingerNet()
    """
    default, net = HellingerNet().get_params(), HellingerNet.literal()
    nets = {FIRST: net}
    for title, names in STEPS.items():
        nets[title] = net = clone(net).set_params(**{name: default[name] for name in names})
    return nets


def tree_of(net: HellingerNet) -> HellingerTree:
    """Return the tree from which a net starts, voting at the net's threshold.

    >>> tree_of(HellingerNet.literal())
    HellingerTree(threshold=0.5, midpoints=False)
    """
    return HellingerTree(**{name: getattr(net, name) for name in HellingerTree().get_params()})


def entrants() -> dict[str, Classifier]:
    """Return the path, the two controls, and the untrained tree at each end.

    >>> entrants()[RANDOM]
    HellingerNet(connections='dense', start='random')
    """
    return {
        **path(),
        GINI: HellingerNet(criterion="gini"),
        RANDOM: HellingerNet(start="random", connections="dense"),
        LAST_TREE: tree_of(HellingerNet()),
        FIRST_TREE: tree_of(HellingerNet.literal()),
    }


def measure(run: Run) -> list[Record]:
    """Test every step on the same splits; a quick run takes only the first two sets."""
    sets = run.datasets([*SETS, *RARER_SETS])
    return measure_entrants(entrants(), run.size(sets, sets[:2]), run, splits=5)


def report(records: list[Record], run: Run) -> Report:
    """Give each step's AM on each set, and what it gains."""
    rows = [["AM", *levels(records, "dataset"), "mean", "change, with 95% margin", "ROC area"]]
    for method in levels(records, "method"):
        ams = scores(records, method).mean(axis=1)
        change = gain(records, method, BASELINES[method]) if method in BASELINES else ""
        area = scores(records, method, "auc_roc").mean()
        rows.append([method, *(f"{am:.3f}" for am in (*ams, ams.mean())), change, f"{area:.3f}"])
    key = "A step's change is from the row above, a control's from the default, and a tree's from "
    opening = f"{_finding(records)}. {effort(records)} {key}its net."
    return Report([opening, markdown_table(rows), *run.not_run(SETS)], {"": _draw(records)})


def _finding(records: list[Record]) -> str:
    first, last, gini, random = (scores(records, m).mean() for m in (FIRST, LAST, GINI, RANDOM))
    return (
        f"The changes take mean AM from {first:.3f} to {last:.3f}. With Gini splits it is "
        f"{gini:.3f}, and from a random start {random:.3f}"
    )


@styled()
def _draw(records: list[Record]) -> Figure:
    methods, on_path = levels(records, "method"), len(STEPS) + 1
    table = np.array([scores(records, method).mean(axis=1) for method in methods])
    rows = np.arange(len(methods)) + 0.6 * (np.arange(len(methods)) >= on_path)
    figure, (left, right) = panels(2, 2, height=5, sharey=True)
    means = table.mean(axis=1)
    left.plot(means[:on_path], rows[:on_path], "o-", color=BLACK)
    left.plot(means[on_path:], rows[on_path:], "o", color=BLACK, mfc="white")
    left.axvline(means[on_path - 1], color=BLACK, ls=":", lw=1)
    for mean, row in zip(means, rows, strict=True):
        left.text(means.max() + 0.15 * np.ptp(means), row, f"{mean:.3f}", va="center")
    sets = zip(levels(records, "dataset"), table.T, COLOURS, MARKERS, strict=False)
    for name, ams, colour, marker in sets:
        right.plot(ams[:on_path], rows[:on_path], color=colour, lw=1)
        right.plot(ams, rows, marker, color=colour, ms=4, label=name)
    left.set_yticks(rows, methods)
    left.invert_yaxis()
    left.locator_params(axis="x", nbins=5)
    left.set_xlim(right=means.max() + 0.45 * np.ptp(means) + 0.001)  # room for the numbers
    left.set(title="mean over the sets", xlabel="test AM")
    right.set(title="each set", xlabel="test AM")
    return finish(figure, _finding(records), f"Each step keeps those above it. {effort(records)}")
