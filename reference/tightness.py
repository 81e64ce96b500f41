"""How much room do the paper's bounds leave?

Source: Menon et al., Lemmas 2, 4 and 7. Lemma 2 is a statement about limits, so it is drawn in
the finite-sample form of :func:`reference.bounds.lemma_2_finite_sample`.

Two kinds of case go in. Random distributions on one to three points, with random rules, come
close to equality. The two algorithms' fits on Section 6.1's Gaussians show what is usual, and
give Lemma 2's three terms as n grows.

Notation: as in :mod:`reference.bounds`. A case's ``ratio`` is the left side over the right: 1
at equality, and above 1 only if the bound fails.

Read next: :mod:`reference.protocol`, for real data.
"""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .bounds import Bound, Decomposition, decomposition, lemma_2_finite_sample, lemma_4, lemma_7
from .convergence import SIZES, Case
from .distributions import FiniteDistribution
from .erm import ERM, BalancedERM, PlugIn
from .experiment import Record, Report, Run, column, levels, where
from .formats import markdown_table
from .gaussians import LinearRule, wishart_gaussians
from .losses import LOSSES
from .paper_plots import LOOKS, NAMES, finish, panels, two_digits
from .plots import BLACK, BLUE, GREY, MARKERS, ORANGE, styled
from .prior import estimate_prior

PRIOR, BATCH = 0.1, 100
LEMMAS = ("Lemma 2", "Lemma 4", "Lemma 7")
TERMS = ("term 1", "term 2: the regret at cost p̂", "term 3")


class Batch(NamedTuple):
    """A number of random cases, worked on together."""

    number: int
    seed: int


def measure(run: Run) -> list[Record]:
    """Work out both sides on the random cases and on the fits."""
    batches = [Batch(number, run.seed) for number in range(run.size(20, 5))]
    draws, sizes = range(run.draws or run.size(15, 3)), run.size(SIZES[1:], SIZES[2::2])
    cases = [Case(PRIOR, n, draw, run.seed) for draw, n in product(draws, sizes)]
    return run.map(on_random_cases, batches) + run.map(on_fits, cases)


def _sides(source: str, lemma: str, bound: Bound) -> Record:
    sides = {"lhs": bound.lhs, "rhs": bound.rhs, "ratio": bound.ratio, "holds": bound.holds}
    return {"source": source, "lemma": lemma} | sides


def on_random_cases(batch: Batch) -> list[Record]:
    """Try each lemma on random points, costs, powers, losses and rules.

    >>> all(record["holds"] for record in on_random_cases(Batch(0, seed=0)))
    True
    """
    rng, records = np.random.default_rng(batch), []
    for _ in range(BATCH):
        points, c = rng.integers(1, 4), rng.uniform(0.01, 0.99)
        D = FiniteDistribution(rng.dirichlet(np.ones(points)), rng.random(points))
        # A bound is tightest for a rule that is only just wrong, so sizes span three decades.
        f = rng.uniform(-1, 1, points) * 10 ** rng.uniform(-3, 0)
        bounds = [
            lemma_2_finite_sample(D, f, p_hat=c),
            lemma_4(D, np.clip(c + f, 0, 1), c, r=rng.uniform(1, 3)),
            lemma_7(D, f, str(rng.choice(list(LOSSES))), c),
        ]
        records += [_sides("random", *pair) for pair in zip(LEMMAS, bounds, strict=True)]
    return records


def on_fits(case: Case) -> list[Record]:
    """Try each lemma where the paper's proofs use it, and split each regret in three.

    >>> erm, *_ = on_fits(Case(p=0.1, n=300, draw=0))
    >>> round(erm["term1"] + erm["term2"] + erm["term3"], 9) == round(erm["lhs"], 9)
    True
    """
    rng = case.randomness()
    D = wishart_gaussians(case.p, random_state=rng)
    X, y = D.sample(case.n, rng)
    p_hat, lam = estimate_prior(y), case.n**-0.5
    learners = {"erm": ERM(lam=lam), "plugin": PlugIn(lam=lam), "balanced": BalancedERM(lam=lam)}
    f = {method: LinearRule.of(model.fit(X, y)) for method, model in learners.items()}
    records = [
        _sides("fit", "Lemma 2", lemma_2_finite_sample(D, h, p_hat))
        | {"method": method, **decomposition(D, h, p_hat)._asdict()}
        for method, h in f.items()
    ]
    records += [  # the plug-in's estimate of η is σ of plain ERM's score
        _sides("fit", "Lemma 4", lemma_4(D, f["erm"], p_hat)) | {"method": "plugin"},
        _sides("fit", "Lemma 7", lemma_7(D, f["balanced"], "logistic", p_hat))
        | {"method": "balanced"},
    ]
    return [record | {"n": case.n, "draw": case.draw} for record in records]


def report(records: list[Record], run: Run) -> Report:
    """Count the violations, give the ratios of the two sides, and draw both figures."""
    rows = [["bound", "cases", "number", "violations", "median left/right", "largest left/right"]]
    for lemma, source in product(LEMMAS, levels(records, "source")):
        ratio, holds = (column(records, k, lemma=lemma, source=source) for k in ("ratio", "holds"))
        cells = [len(ratio), np.sum(holds == 0), f"{np.median(ratio):.3f}", f"{ratio.max():.3f}"]
        rows.append([lemma, source, *map(str, cells)])
    terms = where(records, lemma="Lemma 2", source="fit")
    paragraphs = [f"{_sides_finding(records)}.", markdown_table(rows), f"{_terms_finding(terms)}."]
    return Report(paragraphs, {"": _draw_sides(records), "-terms": _draw_terms(terms)})


def _sides_finding(records: list[Record]) -> str:
    tightest = min(column(records, "ratio", lemma=lemma).max() for lemma in LEMMAS)
    return (
        f"{len(where(records, holds=False))} of {len(records):,} cases break a bound, and each "
        f"bound has a case that reaches {np.floor(100 * tightest):.0f}% of it or more"
    )


def _size(records: list[Record], term: str, **wanted: object) -> float:
    return float(np.median(np.abs(column(records, term, **wanted))))


def _terms_finding(records: list[Record]) -> str:
    n = max(levels(records, "n"))
    erm, *cures = (_size(records, "term2", n=n, method=m) for m in levels(records, "method"))
    outer = max(
        _size(records, term, n=n, method=method)
        for term, method in product(["term1", "term3"], levels(records, "method"))
    )
    return (
        f"At {n:,} rows Lemma 2's middle term is {two_digits(erm)} for plain ERM and "
        f"{two_digits(max(cures))} for the worse cure; "
        f"the largest outer term is {two_digits(outer)}"
    )


@styled()
def _draw_sides(records: list[Record]) -> Figure:
    figure, axes = panels(len(LEMMAS), len(LEMMAS), height=2.8, sharex=True, sharey=True)
    for ax, lemma in zip(axes, LEMMAS, strict=True):
        _scatter(ax, where(records, lemma=lemma, source="random"), label="random case", color=GREY)
        fits = where(records, lemma=lemma, source="fit")
        for method in levels(fits, "method"):
            _scatter(ax, where(fits, method=method), **LOOKS[method])
        ax.plot([1e-5, 3], [1e-5, 3], color=BLACK, lw=1, label="equality")
        ax.set(title=lemma, xlabel="right side", ylabel="left side", xlim=(1e-5, 3), ylim=(1e-5, 3))
        ax.label_outer()
    caption = "A point above the line would refute the lemma. Left sides under 1e-5 are not drawn."
    return finish(figure, _sides_finding(records), caption)


def _scatter(ax: Axes, records: list[Record], marker: str = ".", **look: object) -> None:
    rhs, lhs = column(records, "rhs"), column(records, "lhs")
    ax.loglog(rhs[lhs > 0], lhs[lhs > 0], marker, ms=3, alpha=0.6, mew=0, **look)


@styled()
def _draw_terms(records: list[Record]) -> Figure:
    methods, sizes = levels(records, "method"), levels(records, "n")
    figure, axes = panels(len(methods), len(methods), height=2.8, sharey=True)
    curves = zip([*Decomposition._fields, "lhs"], [*TERMS, "their sum: AM-regret"], strict=True)
    for (key, label), colour, marker in zip(
        curves, [ORANGE, BLUE, GREY, BLACK], MARKERS, strict=False
    ):
        for ax, method in zip(axes, methods, strict=True):
            size = [_size(records, key, method=method, n=n) for n in sizes]
            ax.loglog(sizes, size, color=colour, marker=marker, ms=4, lw=1.2, label=label)
            ax.set(title=NAMES[method], xlabel="training rows n", ylabel="size")
            ax.label_outer()
    caption = f"Median absolute value over {len(levels(records, 'draw'))} draws; p = {PRIOR}."
    return finish(figure, _terms_finding(records), caption)
