"""What do β₁ and β₂ do to a tree's network, before training and after it?

Run ``python -m tutorials.explore_betas``. It goes with chapter 13, and has its data and tree.

Each move of a slider trains the network afresh. Only the betas change: the loss, the step size
and the batches stay the same. AM is measured on rows that the network has not seen.
"""

from __future__ import annotations

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from matplotlib.widgets import Slider

from reference import HellingerNet, TwoGaussians, am
from reference.plots import styled
from reference.tree_plots import plot_boundary

CLOUDS = TwoGaussians(mu=[0.8, 0.6], cov=np.eye(2), p=0.1)
SAMPLES = CLOUDS.sample(600, random_state=0), CLOUDS.sample(20_000, random_state=1)
TRAIN, TEST = ((X, (y > 0).astype(int)) for X, y in SAMPLES)
STEPS = {"before": 0, "after": 1000}


def fitted(beta_1: float, beta_2: float, steps: int) -> HellingerNet:
    """Return a network like the chapter's: every weight free, squared loss, and a vote at p̂."""
    return HellingerNet.literal(
        beta_1=beta_1,
        beta_2=beta_2,
        steps=steps,
        learning_rate=0.02,
        max_leaves=8,
        midpoints=True,
        scaling=None,
        connections="dense",
        threshold="prior",
    ).fit(*TRAIN)


@styled()
def build() -> tuple[Figure, tuple[Slider, Slider]]:
    """Return the figure and its sliders, which respond only while a name refers to them."""
    figure, axes = plt.subplot_mosaic(
        [list(STEPS), ["beta_1"] * 2, ["beta_2"] * 2], height_ratios=[12, 1, 1], figsize=(6.4, 4.6)
    )
    sliders = (  # in powers of ten
        Slider(axes["beta_1"], r"$\beta_1$", -0.5, 3, valinit=0, valstep=0.25),
        Slider(axes["beta_2"], r"$\beta_2$", -1, 1.5, valinit=-0.25, valstep=0.25),
    )

    @styled()
    def redraw(_: object = None) -> None:
        beta_1, beta_2 = (10**slider.val for slider in sliders)
        for slider in sliders:
            slider.valtext.set_text(f"{10**slider.val:.1f}")
        scores = []
        for when, steps in STEPS.items():
            model = fitted(beta_1, beta_2, steps)
            scores.append(am(TEST[1], model.predict(TEST[0])))
            axes[when].clear()
            plot_boundary(model, *TRAIN, axes[when], resolution=120).set_title(f"{when} training")
        figure.suptitle(f"Training takes the test AM from {scores[0]:.2f} to {scores[1]:.2f}")
        figure.canvas.draw_idle()

    for slider in sliders:
        slider.on_changed(redraw)
    redraw()
    return figure, sliders


if __name__ == "__main__":
    figure, sliders = build()
    plt.show()
