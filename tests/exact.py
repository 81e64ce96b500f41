"""The paper's definitions in fractions, with every optimum found by trying all classifiers."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import strategies as st

from reference import FiniteDistribution
from reference.strategies import classifiers, costs, distributions, estimates, scores

ROUNDING = 1e-13  # a few dozen roundings of numbers no larger than 1

# Arguments for @given, all on one distribution.
DISTRIBUTION = st.shared(distributions(max_points=5))
CLASSIFIER, SCORE, ESTIMATE, COST = (
    DISTRIBUTION.flatmap(rule) for rule in (classifiers, scores, estimates, costs)
)


def near(value, divided_by=1):
    """Match an exact value. A quantity that is divided by a small number has its error so too."""
    return pytest.approx(float(value), rel=0, abs=ROUNDING / float(divided_by))


def finite(inputs):
    return FiniteDistribution(inputs["mass"], inputs["eta"])


class Exact:
    """A finite distribution with no rounding."""

    def __init__(self, D):
        total = sum(map(Fraction, D.mass))
        self.points = [
            (Fraction(m) / total, Fraction(e)) for m, e in zip(D.mass, D.eta, strict=True)
        ]
        self.p = self.mean(lambda eta: eta)
        self.rules = list(product([-1, 1], repeat=len(self.points)))

    def mean(self, function):
        return sum(mass * function(eta) for mass, eta in self.points)

    def joint(self, h, label, answer):
        """P(y = label, h(x) = answer)."""
        pairs = zip(self.points, h, strict=True)
        return sum(m * (eta if label == 1 else 1 - eta) for (m, eta), a in pairs if a == answer)

    def fnr(self, h):
        return self.joint(h, 1, -1) / self.p

    def fpr(self, h):
        return self.joint(h, -1, 1) / (1 - self.p)

    def am(self, h):
        return 1 - (self.fnr(h) + self.fpr(h)) / 2

    def best_am(self):
        return max(map(self.am, self.rules))

    def cost(self, h, c):
        return (1 - Fraction(c)) * self.joint(h, 1, -1) + Fraction(c) * self.joint(h, -1, 1)

    def least_cost(self, c):
        return min(self.cost(h, c) for h in self.rules)

    def above(self, c):
        return [1 if eta > c else -1 for _, eta in self.points]
