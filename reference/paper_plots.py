"""What do the figures of the experiments share?

Each of the paper's algorithms has one name, one colour and one marker wherever it appears.

You can skip this module. Read next: :mod:`reference.tables`, for reading a file of your own.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .inputs import Floats
from .plots import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION, plain

LOOKS: dict[str, dict[str, Any]] = {
    "erm": {"label": "ERM", "color": VERMILION, "marker": "s"},
    "plugin": {"label": "plug-in", "color": BLUE, "marker": "o"},
    "balanced": {"label": "balanced ERM", "color": GREEN, "marker": "^"},
    "undersample": {"label": "under-sampling", "color": ORANGE, "marker": "v"},
    "oversample": {"label": "over-sampling", "color": SKY, "marker": "P"},
    "smote": {"label": "SMOTE", "color": PURPLE, "marker": "D"},
}
NAMES: dict[str, str] = {method: look["label"] for method, look in LOOKS.items()}
FLOOR = 1e-6  # a logarithmic axis cannot show a regret of 0


def spoken(loss: str) -> str:
    """Return a loss's name as it is printed.

    >>> spoken("squared_hinge")
    'squared hinge'
    """
    return loss.replace("_", " ")


def two_digits(number: float) -> str:
    """Return a regret to two significant digits, without an exponent.

    >>> two_digits(0.0000456), two_digits(0.3)
    ('0.000046', '0.30')
    """
    return f"{Decimal(f'{number:.1e}'):f}"


def panels(
    count: int, across: int, height: float = 2.5, **shared: Any
) -> tuple[Figure, list[Axes]]:
    """Return a figure with ``count`` panels in reading order, and room for its words.

    >>> figure, axes = panels(5, across=3)
    >>> len(axes), len(figure.axes)  # the sixth place is left empty
    (5, 5)
    >>> plt.close(figure)
    """
    rows = -(-count // across)
    size = (max(8.0, 2.7 * across), 1.3 + height * rows)
    figure, grid = plt.subplots(rows, across, figsize=size, squeeze=False, **shared)
    for spare in grid.flat[count:]:
        spare.remove()
    return figure, list(grid.flat[:count])


def draw_band(ax: Axes, sizes: Sequence[int], regrets: Sequence[Floats], **look: Any) -> None:
    """Draw the median regret at each size, in a band from the 10th to the 90th percentile.

    >>> ax = Figure().subplots()
    >>> draw_band(ax, [100], [np.array([0.1, 0.2, 0.9])], **LOOKS["erm"])
    >>> ax.lines[0].get_ydata()
    array([0.2])
    """
    low, median, high = np.maximum(np.percentile(regrets, [10, 50, 90], axis=1), FLOOR)
    ax.fill_between(sizes, low, high, color=look["color"], alpha=0.12, lw=0)
    ax.loglog(sizes, median, ms=4, lw=1.2, **look)


def finish(figure: Figure, finding: str, caption: str) -> Figure:
    """Put the finding above the panels, and one legend and a caption below them.

    >>> figure = Figure(layout="constrained")
    >>> lines = [ax.plot([0, 1], label="ERM") for ax in figure.subplots(2)]
    >>> [legend] = finish(figure, "ERM stalls", "Five draws.").legends
    >>> [text.get_text() for text in legend.get_texts()]
    ['ERM']
    """
    entries = {
        label: handle
        for ax in figure.axes
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    width = figure.get_figwidth()
    figure.suptitle(plain(finding, round(9 * width)))
    figure.legend(
        entries.values(),
        entries,
        loc="outside lower center",
        ncols=min(len(entries), int(width / 1.5)),
        title=plain(caption, round(15 * width)),
        title_fontsize=9,
    ).get_title().set(color=GREY, multialignment="center")
    return figure
