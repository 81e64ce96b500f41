"""Which cut does each split criterion like best, as the positives become rare?

Run ``python -m tutorials.explore_skew``. It goes with chapter 10.

One feature is normal with deviation 1, and with mean -1 for negatives and +1 for positives. A
cut at 0 has the best AM at every class ratio. The rates are exact, so nothing here is noise.
"""

from __future__ import annotations

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.widgets import RadioButtons, Slider

from reference.inputs import Floats
from reference.normal import normal_cdf
from reference.plots import BLACK, GREY, NEGATIVE, POSITIVE, styled
from reference.tree_plots import on_roc_plane

CRITERIA = ("Gini", "Entropy", "Hellinger")
CUTS = np.arange(-400, 501) / 100
TPR, FPR = (np.array([normal_cdf(mean - cut) for cut in CUTS]) for mean in (1, -1))


@styled()
def build() -> tuple[Figure, tuple[Slider, RadioButtons]]:
    """Return the figure and its controls, which respond only while a name refers to them."""
    figure, axes = plt.subplot_mosaic(
        [["classes"] * 2, ["score"] * 2, ["skew", "criterion"]],
        height_ratios=[3, 3, 1.2],
        width_ratios=[3, 1],
        figsize=(6.4, 5.6),
    )
    skew = Slider(axes["skew"], "skew", 0, 3, valinit=2)  # in powers of ten
    axes["skew"].set_box_aspect(0.1)
    criterion = RadioButtons(axes["criterion"], CRITERIA)
    axes["criterion"].set_frame_on(False)

    @styled()
    def redraw(_: object = None) -> None:
        negatives, name = 10**skew.val, criterion.value_selected
        score = on_roc_plane(name.lower(), FPR, TPR, p=1 / (1 + negatives))
        best = int(score.argmax())
        skew.valtext.set_text(f"{negatives:.0f} to 1")
        draw_classes(axes["classes"], CUTS[best])
        draw_score(axes["score"], score / score[best], name)
        figure.suptitle(
            f"{name} cuts at {CUTS[best]:.2f}: TPR {TPR[best]:.2f}, "
            f"AM {(1 + TPR[best] - FPR[best]) / 2:.2f}"
        )
        figure.canvas.draw_idle()

    skew.on_changed(redraw)
    criterion.on_clicked(redraw)
    redraw()
    return figure, (skew, criterion)


def draw_classes(ax: Axes, cut: float) -> None:
    """Draw each class's own density, and shade the part that the cut sends right."""
    ax.clear()
    for mean, colour, style, name in [
        (-1, NEGATIVE, "--", "negatives"),
        (1, POSITIVE, "-", "positives"),
    ]:
        density = np.exp(-((CUTS - mean) ** 2) / 2) / np.sqrt(2 * np.pi)
        ax.plot(CUTS, density, style, color=colour, label=name)
        ax.fill_between(CUTS, density, where=cut <= CUTS, color=colour, alpha=0.25)
    ax.axvline(cut, color=BLACK)
    ax.set(xlim=(CUTS[0], CUTS[-1]), ylabel="density in each class")
    ax.legend(loc="upper left")


def draw_score(ax: Axes, score: Floats, name: str) -> None:
    """Draw the criterion's score for every cut."""
    ax.clear()
    ax.plot(CUTS, score, color=BLACK, label=name)
    ax.axvline(0, color=GREY, linestyle=":", label="best cut for AM")
    ax.set(xlim=(CUTS[0], CUTS[-1]), xlabel="cut", ylabel="score / best score")
    ax.legend(loc="upper left")


if __name__ == "__main__":
    figure, controls = build()
    plt.show()
