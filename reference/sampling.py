"""Can we mend the imbalance in the data, and leave the learner alone?

Source: Menon et al., Section 6, compare their algorithms with random under- and
over-sampling and with SMOTE (Chawla et al., 2002). The slides add Tomek links and ENN.

Notation: ``rare`` marks the rows of the smaller class, whatever it is called, and the other
class is the common one. If the two are the same size, the first row's class counts as rare.
Distances are Euclidean on the features as given, so put the columns on one scale first.

Rows that stay keep their order, and new rows follow them. Resample training rows only: a
copy or a child of a test row gives its label away.

Read next: :mod:`reference.resampled`, which sees to that.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .estimator import Estimator
from .inputs import Floats, Indices, Labels, Mask, Seed, as_generator, as_sample, check_count
from .neighbours import nearest_others


class Sampler(Estimator, ABC):
    """A way to change a sample. Subclasses write ``_resample``, on clean arrays."""

    _takes_nan = False

    @abstractmethod
    def _resample(self, X: Floats, rare: Mask) -> tuple[Floats, Indices]:
        """Return the new rows and, for each, the old row whose label it takes."""

    def fit_resample(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Labels]:
        """Return the new sample: features as floats, and labels in the values of ``y``.

        A pandas frame comes back as a frame, so the next step can still check its columns.
        """
        table, signs, classes = as_sample(X, y, self._takes_nan)
        with_first_row = signs == signs[0]
        rare = with_first_row if 2 * with_first_row.sum() <= len(signs) else ~with_first_row
        new, source = self._resample(table, rare)
        if rare[source].all():
            common = classes.tolist()[int(signs[rare.argmin()] > 0)]
            raise ValueError(
                f"{self!r} would remove every row of class {common!r}: the classes are too "
                "mixed to clean; use another sampler, or none"
            )
        self.n_features_in_ = table.shape[1]
        frame: Any = X
        if hasattr(frame, "iloc"):
            new = type(frame)(new, columns=frame.columns)
        return new, classes.take(signs[source] > 0)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Sampler:
        """Choose the rows without returning them. A pipeline's last step must have a ``fit``."""
        self.fit_resample(X, y)
        return self

    def __sklearn_tags__(self) -> Any:
        """Describe the sampler to scikit-learn, which is the only caller."""
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="sampler",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(multi_class=False),  # its one way to say "two classes"
            input_tags=InputTags(allow_nan=self._takes_nan),
        )


class Selector(Sampler):
    """A sampler that makes up nothing: output row i is input row ``sample_indices_[i]``."""

    sample_indices_: Indices

    @abstractmethod
    def _select(self, X: Floats, rare: Mask) -> Indices: ...

    def _resample(self, X: Floats, rare: Mask) -> tuple[Floats, Indices]:
        self.sample_indices_ = self._select(X, rare)
        return X.take(self.sample_indices_, axis=0), self.sample_indices_


def _shortfall(rare: Mask) -> int:
    """Return how many more rows the common class has than the rare one."""
    return len(rare) - 2 * int(np.count_nonzero(rare))


@dataclass(eq=False, repr=False)
class RandomUnderSampler(Selector):
    """Keep every rare row, and as many common rows, drawn without replacement.

    On average this weights the classes as Algorithm 2 does, but it throws rows away to do it.

    >>> sampler = RandomUnderSampler()
    >>> X, y = sampler.fit_resample([[0], [1], [2], [3], [4], [5]], [0, 0, 1, 0, 0, 1])
    >>> sampler.sample_indices_, y
    (array([2, 3, 4, 5]), array([1, 0, 0, 1]))
    """

    random_state: Seed = 0
    _takes_nan = True

    def _select(self, X: Floats, rare: Mask) -> Indices:
        rng, keep = as_generator(self.random_state), rare.copy()
        keep[rng.choice(np.flatnonzero(~rare), np.count_nonzero(rare), replace=False)] = True
        return np.flatnonzero(keep)


@dataclass(eq=False, repr=False)
class RandomOverSampler(Selector):
    """Add copies of rare rows, drawn with replacement, until the classes are the same size.

    A row that appears m times is a row with weight m, so this is Algorithm 2 with noisy weights.

    >>> sampler = RandomOverSampler()
    >>> X, y = sampler.fit_resample([[0], [1], [2], [3]], ["ok", "fraud", "ok", "ok"])
    >>> sampler.sample_indices_
    array([0, 1, 2, 3, 1, 1])
    """

    random_state: Seed = 0
    _takes_nan = True

    def _select(self, X: Floats, rare: Mask) -> Indices:
        copies = as_generator(self.random_state).choice(np.flatnonzero(rare), _shortfall(rare))
        return np.concatenate([np.arange(len(X)), copies])


@dataclass(eq=False, repr=False)
class SMOTE(Sampler):
    r"""Add rare rows between rare neighbours, until the classes are the same size.

    .. math:: x_\text{new} = x_a + u \, (x_b - x_a), \qquad u \sim \mathrm{Uniform}[0, 1)

    Row a is a random rare row, and b is one of the ``k_neighbors`` rare rows nearest to it.
    ``parents_[i]`` is (a, b) for output row i; an original row is both its own parents.
    Whole-number and one-hot columns get fractions, like any other.

    >>> smote = SMOTE(k_neighbors=1)
    >>> X, y = smote.fit_resample([[1], [2], [7], [8], [9]], [1, 1, 0, 0, 0])
    >>> X[-1].round(2), smote.parents_[-1]
    (array([1.73]), array([1, 0]))
    """

    k_neighbors: int = 5
    random_state: Seed = 0

    def _resample(self, X: Floats, rare: Mask) -> tuple[Floats, Indices]:
        rows, n_new = np.flatnonzero(rare), _shortfall(rare)
        self._check_enough(len(rows))
        rng = as_generator(self.random_state)
        drawn = rng.integers(len(rows), size=n_new)
        # Nearly equal classes need few new rows, so only the rows drawn look for neighbours.
        asking = np.flatnonzero(np.bincount(drawn, minlength=len(rows)))
        neighbours = np.empty((len(rows), self.k_neighbors), dtype=np.intp)
        neighbours[asking] = rows[nearest_others(X[rows], self.k_neighbors, asking)]
        a, b = rows[drawn], neighbours[drawn, rng.integers(self.k_neighbors, size=n_new)]

        source = np.concatenate([np.arange(len(X)), a])
        self.parents_ = np.column_stack([source, np.concatenate([np.arange(len(X)), b])])
        new, step = X.take(source, axis=0), X.take(b, axis=0)
        step -= new[len(X) :]  # x_b - x_a; in place, since these are the largest arrays here
        step *= rng.random((n_new, 1))  # u
        new[len(X) :] += step
        return new, source

    def _check_enough(self, n_rare: int) -> None:
        check_count("k_neighbors", self.k_neighbors)
        if n_rare <= self.k_neighbors:
            remedy = f"the largest that works is k_neighbors={n_rare - 1}"
            raise ValueError(
                f"SMOTE with k_neighbors={self.k_neighbors} needs {self.k_neighbors + 1} rows of "
                f"the rare class, but it has {n_rare}; "
                + (remedy if n_rare > 1 else "use RandomOverSampler, which needs only one")
            )


@dataclass(eq=False, repr=False)
class TomekLinks(Selector):
    """Remove the common row of every link: two rows of different classes, each the other's nearest.

    Every link has a rare end, so only the rare rows and their partners need a search.

    >>> sampler = TomekLinks()
    >>> X, y = sampler.fit_resample([[0], [1], [5], [6], [9]], [0, 1, 0, 0, 0])
    >>> sampler.sample_indices_
    array([1, 2, 3, 4])
    """

    def _select(self, X: Floats, rare: Mask) -> Indices:
        rows = np.flatnonzero(rare)
        partner = nearest_others(X, 1, rows)[:, 0]
        rows, partner = rows[~rare[partner]], partner[~rare[partner]]
        mutual = nearest_others(X, 1, partner)[:, 0] == rows
        return np.delete(np.arange(len(X)), partner[mutual])


@dataclass(eq=False, repr=False)
class EditedNearestNeighbours(Selector):
    """Remove each common row that is outvoted by its ``n_neighbors`` nearest rows (ENN).

    More than half of them must be rare; on a tied vote the row stays. imbalanced-learn calls
    this ``kind_sel="mode"``. Its default removes a row for one rare neighbour, which can
    empty the class.

    >>> sampler = EditedNearestNeighbours()
    >>> X, y = sampler.fit_resample([[0], [1], [2], [7], [8], [9]], [1, 0, 1, 0, 0, 0])
    >>> sampler.sample_indices_
    array([0, 2, 3, 4, 5])
    """

    n_neighbors: int = 3

    def _select(self, X: Floats, rare: Mask) -> Indices:
        check_count("n_neighbors", self.n_neighbors)
        k = self.n_neighbors
        suspects = common = np.flatnonzero(~rare)
        # More common rows can only push rare ones out of a neighbourhood. So a row that
        # survives a vote among the rare rows and every m-th common row would survive the
        # full vote. Cheap early rounds clear most rows, and the last round has m = 1.
        ratio = len(common) // (np.count_nonzero(rare) + k)
        for m in [m for m in (256, 32, 6) if m <= ratio] + [1]:
            voters = rare.copy()
            voters[common[::m]] = True
            rare_votes = rare[nearest_others(X, k, suspects, np.flatnonzero(voters))].sum(axis=1)
            suspects = suspects[2 * rare_votes > k]
        return np.delete(np.arange(len(X)), suspects)
