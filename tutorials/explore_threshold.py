"""Where does the threshold belong? Drag it, and the prior, and watch AM and accuracy.

Run ``python -m tutorials.explore_threshold`` from the root of the repository. The positives are
normal about +1 and the negatives about -1, as in Chapter 2, and every rate shown is exact.
"""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.widgets import Slider

from reference import TwoGaussians
from reference.plots import GREEN, GREY, NEGATIVE, POSITIVE, PURPLE, styled

X = np.linspace(-4.5, 6.5, 600)
THRESHOLDS = np.geomspace(0.001, 0.95, 80)


def draw_bells(ax: Axes, D: TwoGaussians, threshold: float) -> None:
    """Draw each class's density, with its mistakes shaded."""
    rule = D.threshold_rule(threshold)
    cut, cells = -rule.b / rule.w[0], D.confusion(rule)
    for y, colour, style, label in (
        (-1, NEGATIVE, "--", f"negatives:\nFPR {cells.fpr:.3f}"),
        (1, POSITIVE, "-", f"positives:\nFNR {cells.fnr:.3f}"),
    ):
        density = np.exp(-((X - y) ** 2) / 2) / np.sqrt(2 * np.pi)
        ax.plot(X, density, style, color=colour, label=label)
        ax.fill_between(X, density, where=y * (X - cut) < 0, color=colour, alpha=0.3)
    ax.axvline(cut, color="black")
    ax.set(xlim=(X[0], X[-1]), yticks=[], xlabel="x (flagged to the right of the line)")
    ax.set_title(f"AM {cells.am:.3f}, accuracy {cells.accuracy:.3f}; mistakes are shaded")
    ax.legend(loc="upper right", fontsize=9)


def draw_measures(ax: Axes, D: TwoGaussians, threshold: float) -> None:
    """Draw both measures at every threshold, and mark the chosen one."""
    curve = [D.confusion(D.threshold_rule(t)) for t in THRESHOLDS]
    ax.semilogx(THRESHOLDS, [cells.am for cells in curve], color=GREEN, label="AM")
    ax.plot(THRESHOLDS, [cells.accuracy for cells in curve], "--", color=PURPLE, label="accuracy")
    ax.axvline(D.p, color=GREY, linestyle=":", label="prior")
    ax.axvline(threshold, color="black")
    ax.set(ylim=(0.2, 1.02), xlabel="threshold on η")
    ax.legend(loc="lower center", ncols=3, fontsize=9, frameon=True)


@styled()
def build() -> tuple[Figure, dict[str, Slider]]:
    """Return the figure and its sliders, which stop working unless they are kept."""
    figure, (bells, measures, *rails) = plt.subplots(
        4, figsize=(6, 5.6), height_ratios=[7, 7, 1, 1]
    )
    figure.suptitle("AM is highest when the threshold equals the prior")
    # A slider holds the logarithm of its value, so that small values get their share of the rail.
    sliders = {
        "threshold": Slider(rails[0], "threshold", -3, np.log10(0.95), valinit=np.log10(0.5)),
        "prior": Slider(rails[1], "prior p", -3, np.log10(0.5), valinit=np.log10(0.02)),
    }

    @styled()
    def redraw(_: float = 0.0) -> None:
        D = TwoGaussians(mu=[1], cov=[[1]], p=10 ** sliders["prior"].val)
        for ax, draw in (bells, draw_bells), (measures, draw_measures):
            ax.clear()
            draw(ax, D, 10 ** sliders["threshold"].val)
        for slider in sliders.values():
            slider.valtext.set_text(f"{10**slider.val:.3f}")
        figure.canvas.draw_idle()

    for slider in sliders.values():
        slider.on_changed(redraw)
    redraw()
    return figure, sliders


if __name__ == "__main__":
    figure, sliders = build()
    plt.show()
