"""What happens between ``fit`` and a fitted network?

Source: Chakraborty, slide "Hellinger Net Algorithm", for training by descent. The scaling by
ranks, the penalty and the recentring are ours.

The rows are scaled, a subclass supplies the starting network, and descent trains it. Two
things are then settled on held-out folds. One is the strength of the penalty. The other is
the output's bias: a network learns its few rare rows by heart, so new rare rows score lower
than those did, and a cut that suits the training rows misses too many.

Notation: the output f is a log-odds under the logistic loss, and a probability otherwise.
m = 4 n p̂ (1 - p̂) is the size of a balanced sample that says as much about the difference
between the class means. It is about four times the number of rare rows.

Read next: :mod:`reference.hellinger_net`.
"""

from __future__ import annotations

import dataclasses
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .backprop import Network
from .estimator import Resample, clone, unchanged
from .inputs import Floats, Seed, as_generator, check_between, check_choice, rare_count
from .losses import logit, sigmoid
from .prior import estimate_prior, shift_prior
from .ranks import SCALINGS
from .selection import TIE, first_best, validation_folds
from .sgd import Descent, Start, descend
from .tree import Voter

PENALTIES = (60.0, 10.0, 1.5)  # the candidates for lam, strongest first so that it wins ties


def balanced_mean(f: Floats, y: Floats) -> float:
    """Return the mean with half of the weight on each class: half way between their means.

    If each class's outputs f are normal with one spread, it is the cut with the best AM. It
    rests on two means, so a dozen rare rows fix it better than they fix the peak of a curve.

    >>> balanced_mean(np.array([-4.0, -2.0, 1.0]), np.array([-1.0, -1.0, 1.0]))
    -1.0
    """
    return float(f[y > 0].mean() + f[y < 0].mean()) / 2


def smoothed_am(f: Floats, y: Floats) -> float:
    """Return the AM of a cut at the balanced mean, giving part marks to rows near the cut.

    Plain AM jumps whenever one rare row crosses, and so chooses by luck. The blur narrows
    like (rare rows)^(-1/5), the usual rate for a kernel's width.

    >>> round(smoothed_am(np.array([-3.0, -1.0, 1.0, 3.0]), np.array([-1.0, -1, 1, 1])), 3)
    0.954
    """
    classes, cut = (f[y > 0], f[y < 0]), balanced_mean(f, y)
    spread = np.sqrt(np.mean([rows.var() for rows in classes]))
    blur = 0.5 * spread * min(map(len, classes)) ** -0.2 + TIE
    return balanced_mean(sigmoid(y * (f - cut) / blur), y)


@dataclass(eq=False, repr=False, kw_only=True)
class Trained(Voter):
    """The settings and results that every network shares.

    Args:
        scaling: "rank", "minmax", "standard" or None; see :mod:`reference.ranks`.
        loss: "logistic", "squared" or "l1".
        balanced: Whether each class supplies half of every batch.
        lam: The penalty's strength, before it is divided by m; 0 for none. "auto" takes
            the best of ``PENALTIES`` on held-out folds, or the middle one with one rare row.
        recentre: Whether to move the bias until the held-out outputs of the two classes
            lie evenly about the output that stands for η = p̂. It needs two rare rows.
        threshold: The estimate of η above which the answer is +1; "prior" is p̂. A balanced
            fit is corrected back first, so 0.5 always aims at accuracy.
        steps: The number of batches; 0 leaves the network as it starts.
        batch_size: The rows in one batch.
        learning_rate: The size of the first step.
        momentum: The share of each step that carries over to the next.
        decay: Whether the step size falls in a straight line to 0.
        random_state: The seed of the batches, the folds and any random weights.

    Attributes:
        scaling_: The map from the user's rows to the network's inputs.
        start_: The :class:`~reference.backprop.Network` before training.
        network_: The same after training.
        history_: The mean loss of the batch at each step, without the penalty.
        n_parameters_: How many weights and biases are free to move.
        lam_: The strength used. After validation, ``cv_am_`` has each candidate's smoothed AM.
        shift_: What recentring added to the output's bias.
    """

    scaling: str | None = "rank"
    loss: str = "logistic"
    balanced: bool = True
    lam: float | str = "auto"
    recentre: bool = True
    threshold: float | str = "prior"
    steps: int = 500
    batch_size: int = 64
    learning_rate: float = 0.05
    momentum: float = 0.9
    decay: bool = True
    random_state: Seed = 0

    @abstractmethod
    def _start(self, Z: Floats, y: Floats, rng: np.random.Generator) -> Start:
        """Return the untrained network for these scaled rows."""

    def _learn(self, X: Floats, y: Floats) -> None:
        self._learn_resampled(X, y, unchanged)

    def _learn_resampled(self, X: Floats, y: Floats, resample: Resample) -> None:
        self._check()
        X_train, y_train = resample(X, y)
        Z, start = self._begin(X_train, y_train)  # first, so that a refusal comes at once
        self.lam_, centre = self._validate(X, y, resample)
        self.network_, self.history_ = self._train(start, Z, y_train, self.lam_)
        self.shift_ = 0.0 if centre is None else float(self._output_for(self.prior_)) - centre
        self.network_.layers[-1].b[:] += self.shift_

    def _begin(self, X: Floats, y: Floats) -> tuple[Floats, Start]:
        """Learn all that comes before descent; return the scaled rows and the start."""
        self._set_threshold(y)
        self.prior_, self.scaling_ = estimate_prior(y), SCALINGS[self.scaling](X, y)
        Z = self.scaling_(X)
        start = self._start(Z, y, as_generator(self.random_state))
        self.start_, self.n_parameters_ = start.network, int(np.count_nonzero(start.freedom))
        return Z, start

    def _train(self, start: Start, Z: Floats, y: Floats, lam: float) -> tuple[Network, Floats]:
        m = 4 * len(y) * self.prior_ * (1 - self.prior_)
        return descend(start, Z, y, lam / m, self._descent(), as_generator(self.random_state))

    def _validate(self, X: Floats, y: Floats, resample: Resample) -> tuple[float, float | None]:
        """Return the best λ and, if it is wanted, the balanced mean of its held-out outputs.

        Each fold gets its own scaling and its own tree, or they would have seen its rows.
        """
        candidates = PENALTIES if self.lam == "auto" else (float(self.lam),)
        if rare_count(y) < 2 or (len(candidates) == 1 and not self.recentre):
            return candidates[len(candidates) // 2], None
        f = np.empty((len(candidates), len(y)))
        for X_train, y_train, held_out in validation_folds(X, y, resample, self.random_state):
            fold = clone(self)
            Z, start = fold._begin(X_train, y_train)
            Z_new = fold.scaling_(X[held_out])
            f[:, held_out] = [fold._train(start, Z, y_train, lam)[0](Z_new) for lam in candidates]
        self.cv_am_ = np.array([smoothed_am(outputs, y) for outputs in f])
        best = first_best(self.cv_am_)
        return candidates[best], balanced_mean(f[best], y) if self.recentre else None

    def _output_for(self, eta: ArrayLike) -> Floats:
        """Return the output f that stands for a probability η. Balancing tilts p̂ to 1/2."""
        tilted = shift_prior(eta, self.prior_, 0.5) if self.balanced else np.asarray(eta, float)
        return logit(tilted) if self.loss == "logistic" else tilted

    def _eta_hat(self, X: Floats) -> Floats:
        f = self.network_(self.scaling_(X))
        tilted = sigmoid(f) if self.loss == "logistic" else np.clip(f, 0, 1)
        return shift_prior(tilted, 0.5, self.prior_) if self.balanced else tilted

    def _score(self, X: Floats) -> Floats:
        score = self.network_(self.scaling_(X)) - self._output_for(self.threshold_)
        score[np.abs(score) < TIE] = 0  # a leaf on the cut is a tie, whatever rounding says
        return score

    def layer_outputs(self, X: ArrayLike) -> list[Floats]:
        """Return, for these rows, the scaled features and then what each layer puts out."""
        rows = self._new_rows(X)
        return self.network_.forward(self.scaling_(rows))

    def _descent(self) -> Descent:
        return Descent(*(getattr(self, field.name) for field in dataclasses.fields(Descent)))

    def _check(self) -> None:
        self._descent()
        check_choice("scaling", self.scaling, SCALINGS)
        check_choice("recentre", self.recentre, [True, False])
        if self.lam not in ("auto", 0):
            check_between("lam, unless it is 'auto' or 0,", self.lam)
