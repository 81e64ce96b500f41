"""What happens between ``fit`` and a fitted ERM, plug-in or balanced model?

Source: Menon et al., line 2 of both algorithms (select a loss, a kernel and λ), the argmin
that follows it, and Section 6.2 for the search over λ.

Notation: ``P`` is the regularised risk, an :class:`~reference.objective.Objective`, and a *gap*
bounds how far P is above its minimum. The three learners differ only in the loss that they
minimise and in where they cut the score, so this module does everything else.

Read next: :mod:`reference.selection`, for the search over λ.
"""

from __future__ import annotations

import warnings
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from .estimator import (
    Classifier,
    ConstantFitWarning,
    ConvergenceWarning,
    FitWarning,
    Resample,
    unchanged,
)
from .inputs import Floats, Seed, check_between, check_choice, check_moderate, rare_count
from .kernels import Kernel, as_kernel
from .loss import Loss
from .objective import ACCEPTED_GAP, TOLERANCE, Objective, Solution
from .platt import platt_scaling
from .selection import first_best, search
from .solvers import SOLVERS, solve, solve_path
from .spaces import KernelSpace, LinearFunction, LinearSpace

LAMBDAS = 2.0 ** np.arange(4, -21, -1)  # Section 6.2's grid, largest first so that it wins ties
SEARCH_TOLERANCE = 1e-8  # a fold only has to get the signs of its held-out scores right
KERNEL_TOLERANCE = 1e-13  # a kernel's score on a new row is only as exact as √(gap / λ)


class Cut(NamedTuple):
    """The last step of a learner: answer +1 where ``slope * f`` is above ``at``."""

    at: float
    slope: float = 1.0

    def __call__(self, f: Floats) -> Floats:
        return self.slope * f - self.at


@dataclass(eq=False, repr=False)
class RiskMinimiser(Classifier):
    """The settings and results of ``ERM``, ``PlugIn`` and ``BalancedERM``.

    Args:
        loss: A name from Table 2, or a :class:`~reference.loss.Loss`.
        lam: λ, or "auto" for the paper's search: the best AM over five folds.
        kernel: "linear", "polynomial", "rbf", or a function of two tables.
        solver: "auto", "newton", "gd" or "accelerated"; see :mod:`reference.solvers`.
        fit_intercept: False gives the paper's version, which has none.
        gamma: The kernel's scale; None is 1 / (total variance of the features).
        degree: The polynomial kernel's degree.
        coef0: The polynomial kernel's constant.
        max_rank: If given, a kernel fit uses at most this many training rows as centres.
        random_state: The seed of the folds.

    Attributes:
        f_: The learnt function, without its intercept.
        intercept_: The intercept of f, before any threshold.
        lam_: The λ used. After a search, ``cv_am_`` has the mean AM of each of ``LAMBDAS``.
        threshold_: The estimated probability at which the answer changes.
        gap_: How far the objective can be above its minimum; None if the loss has no conjugate.
        history_: The objective at each step of the solver.
        slopes_: The dual variables that prove ``gap_``, one for each training row.
    """

    loss: Loss | str = "logistic"
    lam: float | str = "auto"
    kernel: str | Kernel = "linear"
    solver: str = "auto"
    fit_intercept: bool = True
    gamma: float | None = None
    degree: int = 3
    coef0: float = 1.0
    max_rank: int | None = None
    random_state: Seed = 0

    @abstractmethod
    def _loss(self, y: Floats) -> Loss:
        """Return the loss to minimise on a sample with these labels."""

    @abstractmethod
    def _cut(self, f: Floats, y: Floats) -> Cut:
        """Return the rule that turns scores into answers, given the training scores."""

    def _learn(self, X: Floats, y: Floats) -> None:
        self._learn_resampled(X, y, unchanged)

    def _learn_resampled(self, X: Floats, y: Floats, resample: Resample) -> None:
        self._check(X, y)
        X_train, y_train = resample(X, y)
        space = self._space(X_train)  # first, so that a kernel fit too large is refused at once
        self.lam_ = self._search(X, y, resample) if self.lam == "auto" else float(self.lam)
        loss = self._loss(y_train)
        P = Objective(space.features, y_train, loss, self.lam_, self.fit_intercept)
        best = solve(P, self.solver, TOLERANCE if self.kernel == "linear" else KERNEL_TOLERANCE)

        self.f_, self.intercept_ = space.function(best.w), best.b
        self.gap_, self.slopes_ = best.gap, best.proof
        self.history_ = np.array(best.history)
        self.cut_ = self._cut_for(best, y_train)
        self.probability_ = (
            loss.inverse_link if loss.has_link else platt_scaling(best.end.f, y_train)
        )
        self.threshold_ = float(self.probability_(np.array(self.cut_.at / (self.cut_.slope or 1))))
        self._report(best, space.missed)

    def _space(self, X: Floats) -> LinearSpace | KernelSpace:
        if self.kernel == "linear":
            return LinearSpace(X)
        kernel = as_kernel(self.kernel, X, self.gamma, self.degree, self.coef0)
        return KernelSpace(X, kernel, self.max_rank)

    def _cut_for(self, best: Solution, y: Floats) -> Cut:
        """Return the cut. A constant fit that sits on it is a tie, whatever rounding says."""
        cut = self._cut(best.end.f, y)
        if not best.w.any() and abs(cut.slope * best.b - cut.at) < 1e-6:
            return Cut(cut.slope * best.b, cut.slope)
        return cut

    def _search(self, X: Floats, y: Floats, resample: Resample) -> float:
        """Return the λ with the best mean AM on held-out folds (Section 6.2)."""
        winner, self.cv_am_ = search(self._path_scores, X, y, resample, self.random_state)
        return float(LAMBDAS[winner])

    def _path_scores(
        self, X: Floats, y: Floats, X_new: Floats, twins: Sequence[RiskMinimiser] = ()
    ) -> list[Floats]:
        """Fit every λ to one fold, and score its held-out rows; then again for each twin's cut."""
        space = self._space(X)
        P = Objective(space.features, y, self._loss(y), LAMBDAS[0], self.fit_intercept)
        path = solve_path(P, LAMBDAS, self.solver, SEARCH_TOLERANCE)
        weights, intercepts, *cuts = zip(
            *((s.w, s.b, *(model._cut_for(s, y) for model in (self, *twins))) for s in path),
            strict=True,
        )
        scores = space.function(np.transpose(weights))(X_new).T + np.array(intercepts)[:, None]
        return [cut(f) for own in cuts for cut, f in zip(own, scores, strict=True)]

    def _f(self, X: Floats) -> Floats:
        return self.f_(X) + self.intercept_

    def _score(self, X: Floats) -> Floats:
        return self.cut_(self._f(X))

    def _eta_hat(self, X: Floats) -> Floats:
        return self.probability_(self._f(X))

    @property
    def coef_(self) -> Floats:
        """The weights w of a linear fit, one for each feature."""
        self._check_fitted()
        if not isinstance(self.f_, LinearFunction):
            raise AttributeError("a kernel fit has no coef_; see f_.centres and f_.alpha")
        return self.f_.coef

    def _check(self, X: Floats, y: Floats) -> None:
        check_choice("solver", self.solver, SOLVERS)
        check_choice("fit_intercept", self.fit_intercept, [True, False])
        if not isinstance(self.lam, str) or self.lam != "auto":
            check_between("lam, unless it is 'auto',", self.lam)
        elif rare_count(y) < 2:
            raise ValueError(
                "the rare class has 1 row, too few to choose lam by cross-validation; "
                "add rare rows or, in Python, pass a number such as lam=0.01"
            )
        check_moderate(X)
        if isinstance(self.loss, Loss):
            _check_trainable(self.loss)

    def _report(self, best: Solution, missed: float) -> None:
        """Say so if the model is not simply the optimum that was asked for."""
        if not best.excess <= ACCEPTED_GAP:
            gap = "with a gradient left" if best.gap is None else f"at a gap of {best.gap:.1e}"
            cause = (
                "rounding hides further progress; the likely cause is feature scale (use "
                "Prepared) or a kink in the loss"
                if self.solver in ("auto", "newton")
                else "gradient methods are slow with a small lam, a kink or uneven feature "
                "scale; use solver='auto'"
            )
            message = (
                f"the solver stopped short after {len(best.history) - 1} steps, {gap}: {cause}"
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=4)
        elif not best.w.any():
            message = (
                "w = 0 is optimal to within the gap, so the fit is constant and gives every row "
                "the same answer; BalancedERM, another loss or Prepared may find a signal"
            )
            warnings.warn(message, ConstantFitWarning, stacklevel=4)
        if missed:
            message = (
                f"the kernel's factor is truncated at max_rank={self.max_rank} and misses up to "
                f"{missed:.2g} of K(x, x); the fit and gap_ are those of this approximation"
            )
            warnings.warn(message, FitWarning, stacklevel=4)


def search_together(twins: Sequence[RiskMinimiser], X: Floats, y: Floats) -> list[float]:
    """Return the λ that each learner's own search would choose, for the price of one search.

    Twins differ only in their cut, as ERM and the plug-in rule do with the same settings. They
    minimise the same objectives on the same folds, so the first one's fits serve them all.

    >>> from reference.erm import ERM, PlugIn
    >>> X, y = np.arange(10.0)[:, None], np.array([-1.0] * 7 + [1.0] * 3)
    >>> search_together([ERM(), PlugIn()], X, y) == [ERM().fit(X, y).lam_, PlugIn().fit(X, y).lam_]
    True
    """
    first, *others = twins
    first._check(X, y)
    scores = partial(first._path_scores, twins=others)
    _, mean_am = search(scores, X, y, random_state=first.random_state)
    return [float(LAMBDAS[first_best(own)]) for own in np.split(mean_am, len(twins))]


def _check_trainable(loss: Loss) -> None:
    """Refuse a loss with no slope, or whose derivative is not the derivative of its value."""
    y, f, step = np.repeat([1.0, -1.0], 3), np.tile([-0.71, 0.13, 0.59], 2), 1e-6
    slope = loss.derivative(y, f)
    if not np.any(slope):
        raise ValueError(f"{loss!r} has no slope to follow; train with a loss from Table 2")
    measured = (loss.value(y, f + step) - loss.value(y, f - step)) / (2 * step)
    if not np.abs(slope - measured).max() <= 1e-4 * np.abs(measured).max():
        raise ValueError(
            f"the derivative of {loss!r} does not match its value: at y = {y}, f = {f} it gives "
            f"{slope}, but finite differences give {measured}; differentiate by f, not by y * f"
        )
