"""How close to the Bayes limit do the slides' five classifiers come on noisy moons?

Source: Chakraborty, slides "Simulated Data Sets" and "Simulation Study". The generator and the
sample size are our choices, and VCB-SVM and ISDA are reconstructions.

The slides' table is headed "AUC", which they define as AM, and their figure shows accuracy.
So AM, the ROC area and accuracy are all measured, each beside the best that is possible.

Notation: as in :mod:`reference.moons`. ``CLAIMED`` is the slides' figure for Hellinger Net.

Read next: :mod:`reference.net_regret`.
"""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .distributions import FiniteDistribution
from .estimator import Classifier
from .experiment import Record, Report, Run, column, levels, where
from .formats import markdown_table
from .inputs import Floats, Indices
from .methods import build_method
from .moons import ACROSS, GRID, UP, moons, roc_area, sample_moons
from .paper_plots import finish, panels
from .plots import BLACK, COLOURS, GREEN, GREY, MARKERS, NEGATIVE, POSITIVE, styled
from .regret import optimal_am
from .tree_plots import PALE

NET, BAYES = "Hellinger Net", "Bayes limit"
ROWS = {"HDDT": "hddt", "HDRF": "hdrf", "VCB-SVM": "vcb-svm", "ISDA": "isda", NET: "hellinger-net"}
CLAIMED = {0.2: 0.86, 0.1: 0.92, 0.05: 0.95}
READINGS = {"am": "AM", "auc_roc": "ROC area", "accuracy": "accuracy, with the cut at 1/2"}


class Trial(NamedTuple):
    """One classifier on one sample."""

    p: float
    draw: int
    method: str
    seed: int = 0
    n: int = 1000

    def sample(self) -> tuple[Floats, Indices]:
        """Return the training rows, which all the classifiers share."""
        return sample_moons(self.n, self.p, np.random.default_rng([self.seed, self.draw]))

    def fitted(self) -> Classifier:
        """Return the trained classifier. Both features have one unit, so none is rescaled."""
        model = build_method(ROWS[self.method], random_state=self.seed + self.draw)
        return model.fit(*self.sample())


def measure(run: Run) -> list[Record]:
    """Train the five classifiers at the three class ratios."""
    grid = product(range(run.draws or run.size(10, 1)), CLAIMED, ROWS)
    return run.map(on_moons, [Trial(p, draw, method, run.seed) for draw, p, method in grid])


def on_moons(trial: Trial) -> list[Record]:
    """Score one classifier on the whole distribution.

    >>> [record] = on_moons(Trial(p=0.2, draw=0, method="HDDT", n=200))
    >>> 0.6 < record["am"] < bayes_limits(0.2)["am"]
    True
    """
    model = trial.fitted()
    score, eta_hat = model.decision_function(GRID), model.predict_proba(GRID)[:, 1]
    return [trial._asdict() | readings(moons(trial.p), score, eta_hat)]


def readings(D: FiniteDistribution, score: Floats, eta_hat: Floats) -> Record:
    """Return AM and the ROC area of a score, and the accuracy of an estimate of η.

    Always answering with the common class looks good by one reading of the three:

    >>> readings(FiniteDistribution([1], [0.125]), score=np.zeros(1), eta_hat=np.zeros(1))
    {'am': 0.5, 'auc_roc': 0.5, 'accuracy': 0.875}
    """
    accuracy = D.confusion(eta_hat - 0.5).accuracy
    return {"am": D.confusion(score).am, "auc_roc": roc_area(D, score), "accuracy": accuracy}


def bayes_limits(p: float) -> Record:
    """Return the readings of η itself, which no classifier can beat.

    >>> {name: round(value, 2) for name, value in bayes_limits(0.05).items()}
    {'am': 0.82, 'auc_roc': 0.9, 'accuracy': 0.96}
    """
    D = moons(p)
    return readings(D, D.eta - D.p, D.eta)


def report(records: list[Record], run: Run) -> Report:
    """Give the slides' table under each reading, and their grid of boundaries."""
    setting = "The slides name no generator; two moons with noise 0.5 are our guess."
    tables = [_table(records, key) for key in READINGS]
    figures = {"": _draw_scores(records), "-boundaries": _draw_boundaries(records)}
    return Report([f"{_finding(records)}. {setting} {_effort(records)}", *tables], figures)


def _means(records: list[Record], key: str, method: str) -> list[float]:
    return [float(column(records, key, method=method, p=p).mean()) for p in CLAIMED]


def _table(records: list[Record], key: str) -> str:
    rows = {method: _means(records, key, method) for method in ROWS}
    never = np.zeros(len(GRID))
    rows["always the common class"] = [readings(moons(p), never, never)[key] for p in CLAIMED]
    rows[BAYES] = [bayes_limits(p)[key] for p in CLAIMED]
    rows[f"the slides' {NET}"] = list(CLAIMED.values())
    body = [[title, *(f"{value:.3f}" for value in row)] for title, row in rows.items()]
    return markdown_table([[READINGS[key], *(f"{p:.0%} rare" for p in CLAIMED)], *body])


def _effort(records: list[Record]) -> str:
    return f"Draws of {records[0]['n']:,} training rows: {len(levels(records, 'draw'))}."


def _finding(records: list[Record]) -> str:
    ours, theirs = _means(records, "am", NET), CLAIMED.values()
    return (
        f"On two noisy moons no classifier can pass AM {optimal_am(moons(0.5)):.3f}. Hellinger "
        f"Net reaches {min(ours):.3f} to {max(ours):.3f}; the slides report {min(theirs)} to "
        f"{max(theirs)}"
    )


@styled()
def _draw_scores(records: list[Record]) -> Figure:
    figure, axes = panels(len(READINGS), len(READINGS), height=3.3, sharey=True)
    rates = [f"{p:.0%}" for p in CLAIMED]
    for ax, (key, title) in zip(axes, READINGS.items(), strict=True):
        for method, colour, marker in zip(reversed(ROWS), COLOURS, MARKERS, strict=False):
            means = _means(records, key, method)
            ax.plot(rates, means, color=colour, marker=marker, ms=4, lw=1, label=method)
        ax.plot(rates, [bayes_limits(p)[key] for p in CLAIMED], color=BLACK, label=BAYES)
        ax.plot(rates, list(CLAIMED.values()), "*--", color=GREY, ms=9, label="the slides' net")
        ax.set(title=title, xlabel="share of the rare class")
        ax.grid(axis="y")
    return finish(figure, _finding(records), f"Mean score on the distribution. {_effort(records)}")


@styled()
def _draw_boundaries(records: list[Record]) -> Figure:
    """Draw the first sample's rules. A record holds no model, so these few are fitted again."""
    first = where(records, draw=0)
    figure, axes = panels(len(first), len(ROWS), height=2.1)
    for ax, record in zip(axes, first, strict=True):
        trial = Trial(*(record[field] for field in Trial._fields))
        _draw_rule(ax, trial)
        ax.set_title(f"{trial.method}: AM {record['am']:.3f}")
        ax.set_ylabel(f"{trial.p:.0%} rare" if trial.method == next(iter(ROWS)) else "")
    axes[0].plot([], [], color=BLACK, lw=0.6, label="the fitted rule")
    axes[0].plot([], [], color=GREEN, ls="--", label="the Bayes rule for AM")
    regret = {m: optimal_am(moons(0.5)) - column(first, "am", method=m).mean() for m in ROWS}
    best, *_, worst = sorted(regret, key=regret.__getitem__)
    finding = (
        f"On these samples the mean AM-regret runs from {regret[best]:.3f} for {best} "
        f"to {regret[worst]:.3f} for {worst}"
    )
    return finish(figure, finding, "Training rows, over a tint for the class that is predicted.")


def _draw_rule(ax: Axes, trial: Trial) -> None:
    (X, y), D, shape = trial.sample(), moons(trial.p), (len(UP), len(ACROSS))
    answers = trial.fitted().predict(GRID).reshape(shape)
    ax.contourf(ACROSS, UP, answers, levels=[-2, 0, 2], colors=PALE)
    ax.plot(*X[y < 0].T, "o", color=NEGATIVE, ms=2, mew=0, alpha=0.5, label="common class")
    ax.plot(*X[y > 0].T, "^", color=POSITIVE, ms=3.5, mew=0, label="rare class")
    ax.contour(ACROSS, UP, answers, levels=[0], colors=BLACK, linewidths=0.6, zorder=3)
    ax.contour(ACROSS, UP, D.eta.reshape(shape), [D.p], colors=GREEN, linestyles="--", zorder=4)
    ax.set(xlim=(-2.3, 3.3), ylim=(-1.8, 2.3), xticks=[], yticks=[], aspect="equal")
