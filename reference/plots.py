"""What do the project's figures look like?

One style serves them all. Its colours are from Okabe and Ito's palette for colour-blind
readers, and a marker or a line style repeats whatever a colour says. A title states the
finding, worked out from the numbers drawn.

In a notebook, call :func:`use_style` once. In a module, put ``@styled()`` on the function
that draws, which leaves the user's own settings alone. ``import reference`` does not load
this module, since it needs Matplotlib.

You can skip this module. Read next: :mod:`reference.tree_plots`.
"""

from __future__ import annotations

import io
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .evaluation import MEASURES
from .formats import printable
from .scoreboard import Scoreboard

BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#000000", "#777777"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, BLACK, GREY)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
POSITIVE, NEGATIVE = VERMILION, BLUE  # the two classes, wherever points are drawn
DPI = 150

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "figure.figsize": (6.4, 3.6),
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "font.size": 10,
    "grid.color": "#E5E5E5",
    "image.cmap": "cividis",
    "legend.frameon": False,
    "savefig.dpi": DPI,
    "text.usetex": False,
}


def use_style() -> None:
    """Give every later figure the project's style.

    >>> with mpl.rc_context():  # only so that this example leaves no trace
    ...     use_style()
    ...     mpl.rcParams["image.cmap"]
    'cividis'
    """
    mpl.rcParams.update(STYLE)


@contextmanager
def styled() -> Iterator[None]:
    """Apply the style within a ``with styled():`` block or a ``@styled()`` function.

    >>> with styled():
    ...     mpl.rcParams["axes.spines.top"]
    False
    """
    with mpl.rc_context(STYLE):
        yield


def plain(text: str, width: int = 70) -> str:
    r"""Return users' text as a wrapped label. Matplotlib would read a pair of $ as maths.

    >>> print(plain("$5 to $10"))
    \$5 to \$10
    """
    return textwrap.fill(printable(text), width, max_lines=3).replace("$", r"\$")


@styled()
def stamp(figure: Figure, notice: str) -> None:
    """Put a notice above the title of a finished figure.

    >>> figure = Figure()
    >>> _ = figure.suptitle("AM peaks at the prior")
    >>> stamp(figure, "[Draft]")
    >>> print(figure.get_suptitle())
    [Draft]
    AM peaks at the prior
    """
    figure.suptitle(f"{notice}\n{figure.get_suptitle()}".strip())


def as_png(figure: Figure) -> bytes:
    """Return the figure as the contents of a PNG file, and close it.

    >>> as_png(Figure(figsize=(1, 1)))[1:4]
    b'PNG'
    """
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=DPI)
    plt.close(figure)
    return image.getvalue()


@styled()
def plot_comparison(board: Scoreboard) -> Figure:
    """Draw each method's accuracy beside its AM, on one scale, under the finding.

    >>> from reference import compare, load_dataset
    >>> figure = plot_comparison(compare(load_dataset("pc1"), methods="erm,plugin", splits=1))
    >>> figure.get_suptitle()
    'erm has the best accuracy and the worst AM'
    >>> plt.close(figure)
    """
    methods = list(board.scores)
    figure, panels = plt.subplots(
        1, 2, sharex=True, sharey=True, figsize=(8, 1.7 + 0.45 * len(methods))
    )
    for ax, measure, colour in zip(panels, ["accuracy", "am"], [GREY, BLUE], strict=True):
        _draw_measure(ax, board, measure, colour)
    panels[0].set_yticks(range(len(methods)), [plain(method, 28) for method in methods])
    panels[0].set_ylim(len(methods) - 0.5, -0.7)
    figure.suptitle(plain(board.finding))
    caption = f"Test scores on {board.data['name']}. Small dots: single splits. Large dots: means."
    figure.supxlabel(plain(caption, 100), fontsize=9, color=GREY)
    return figure


def _draw_measure(ax: Axes, board: Scoreboard, measure: str, colour: str) -> None:
    for row, (method, scores) in enumerate(board.scores.items()):
        mean = board.mean(method, measure)
        ax.plot(scores[measure], np.full(board.splits, row), ".", color=colour, alpha=0.35)
        ax.plot(mean, row, "o", color=colour, markersize=8, markeredgecolor="white")
        ax.annotate(f"{mean:.3f}", (mean, row), (0, 6), textcoords="offset points", ha="center")
    ax.set_title(MEASURES[measure] + (" = (TPR + TNR) / 2" if measure == "am" else ""))
    ax.margins(x=0.08)
    ax.grid(axis="y")
