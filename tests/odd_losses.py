"""Losses such as a user might write, most of them built to miss one condition."""

import numpy as np

from reference import Loss


class Margin(Loss):
    """A loss φ(y f) with nothing in closed form."""

    def __init__(self, phi, **constants):
        self.phi = phi
        vars(self).update(constants)

    def value(self, y, f):
        return self.phi(y * f)

    def derivative(self, y, f):
        return (self.value(y, f + 1e-6) - self.value(y, f - 1e-6)) / 2e-6


class FalseValley(Margin):
    """The hinge loss on [-1, 1], with a second valley at the margin -2. It is not convex."""

    def __init__(self):
        super().__init__(lambda m: np.interp(m, [-2, -1, 1, 2], [0.5, 2, 0, 1.5]), alpha=2, r=1)


class Backwards(Margin):
    """The square loss, aimed at the wrong label. It is not calibrated."""

    def __init__(self):
        super().__init__(lambda m: (1 + m) ** 2, kappa=4, alpha=4, r=2)


class Scaled(Margin):
    """A loss in other units."""

    def __init__(self, loss, scale):
        super().__init__(lambda m: scale * loss.value(1.0, m), alpha=scale * loss.alpha, r=loss.r)
        self.minimiser = loss.minimiser
