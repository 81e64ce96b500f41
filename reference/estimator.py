"""What does every classifier here have in common?

Source: scikit-learn's conventions for estimators.

A small protocol, the same as scikit-learn's, so that its tools work on our models though
we do not need it. A model is a dataclass of settings. ``fit`` adds attributes that end in
an underscore.

Notation: ``classes_`` holds the user's two labels, sorted. Inside, ``classes_[1]`` is
y = +1, so scores and ``eta_hat`` point to it whether or not it is the rare class.

Read next: :mod:`reference.wrapper`.
"""

from __future__ import annotations

import copy
import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, Labels, as_features, as_sample, column_names
from .measures import am

if TYPE_CHECKING:
    from typing_extensions import Self

Model = TypeVar("Model")
Resample = Callable[[Floats, Floats], tuple[Floats, Floats]]


class NotFittedError(ValueError, AttributeError):
    """A model was asked to predict before ``fit``."""


class FitWarning(UserWarning):
    """The fit ended, but the model is not quite what was asked for."""


class ConvergenceWarning(FitWarning):
    """The solver stopped short of the optimum."""


class ConstantFitWarning(FitWarning):
    """The best fit ignores the features, so every row gets the same answer."""


def unchanged(X: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Return the sample as it is: the resampling step of a model that has none.

    >>> unchanged(np.zeros((2, 1)), np.array([-1.0, 1.0]))[1]
    array([-1.,  1.])
    """
    return X, y


def clone(model: Model) -> Model:
    """Return an unfitted model with the same settings. It takes anyone's model.

    >>> @dataclasses.dataclass(repr=False)
    ... class Tree(Estimator):
    ...     depth: int = 3
    >>> clone(Tree(depth=5))
    Tree(depth=5)
    """
    if isinstance(model, Estimator):
        settings = model.get_params(deep=False)
        return type(model)(**{name: clone(value) for name, value in settings.items()})
    if hasattr(model, "__sklearn_clone__"):
        fresh: Model = model.__sklearn_clone__()
        return fresh
    return copy.deepcopy(model)


@dataclasses.dataclass(eq=False, repr=False)
class Estimator:
    """Anything with settings: a classifier or a sampler."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the settings; if ``deep``, those of inner models too, as ``outer__inner``."""
        settings = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        for outer, value in list(settings.items()):
            if deep and hasattr(value, "get_params") and not isinstance(value, type):
                settings |= {f"{outer}__{name}": v for name, v in value.get_params().items()}
        return settings

    def set_params(self, **settings: Any) -> Self:
        """Change settings by the names that ``get_params`` gives."""
        own = list(self.get_params(deep=False))
        for name in sorted(settings, key=len):  # replace an inner model before adjusting it
            outer, _, inner = name.partition("__")
            if outer not in own:
                raise ValueError(f"{type(self).__name__} has no setting {outer!r}; it has {own}")
            if inner:
                getattr(self, outer).set_params(**{inner: settings[name]})
            else:
                setattr(self, outer, settings[name])
        return self

    def __repr__(self) -> str:
        """Show the call that builds this model, without the settings left at their defaults."""
        changed = [
            f"{field.name}={getattr(self, field.name)!r}"
            for field in dataclasses.fields(self)
            if repr(getattr(self, field.name)) != repr(field.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"


class Classifier(Estimator, ABC):
    """A two-class learner. Subclasses write three methods, on clean arrays with y = ±1.

    ``_learn`` fits, ``_score`` is positive where the answer is +1, and ``_eta_hat``
    estimates P(y = 1 | x). The public methods put the checks and the user's labels round
    them. ``_learn`` also sets ``threshold_``, the value of ``_eta_hat`` at score 0.
    """

    classes_: Labels
    n_features_in_: int
    feature_names_in_: Labels
    threshold_: float
    _takes_nan = False

    @abstractmethod
    def _learn(self, X: Floats, y: Floats) -> None: ...

    @abstractmethod
    def _score(self, X: Floats) -> Floats: ...

    @abstractmethod
    def _eta_hat(self, X: Floats) -> Floats: ...

    def _learn_resampled(self, X: Floats, y: Floats, resample: Resample) -> None:
        """Learn from ``resample(X, y)``.

        A learner that validates on its own training rows overrides this, to split first and
        resample afterwards. Otherwise it would validate on copies of rows it has seen.
        """
        self._learn(*resample(X, y))

    def fit(self, X: ArrayLike, y: ArrayLike, *, resample: Resample = unchanged) -> Self:
        """Learn from the rows of ``X`` and their labels ``y``, which take any two values.

        ``resample`` is how :class:`~reference.resampled.Resampled` hands over its sampler.
        """
        table, signs, classes = as_sample(X, y, self._takes_nan)
        for learnt in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, learnt)  # nothing from an earlier fit may describe this one
        self._learn_resampled(table, signs, resample)
        self.classes_, self.n_features_in_ = classes, table.shape[1]
        if (names := column_names(X)) is not None:
            self.feature_names_in_ = names
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return a score for each row, above 0 where the answer is ``classes_[1]``."""
        return self._score(self._new_rows(X))

    def predict(self, X: ArrayLike) -> Labels:
        """Return a label for each row. A score of exactly 0 gives ``classes_[0]``."""
        positive = self.decision_function(X) > 0
        return self.classes_.take(positive)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the probability of each class, under the class ratio of the original rows.

        ``predict`` compares the second column with ``threshold_``, which need not be 1/2.
        """
        eta_hat = self._eta_hat(self._new_rows(X))
        return np.column_stack([1 - eta_hat, eta_hat])

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the AM. scikit-learn's models return accuracy, which imbalance misleads."""
        return am(y, self.predict(X))

    def _check_fitted(self) -> None:
        if not hasattr(self, "classes_"):
            raise NotFittedError(f"{type(self).__name__} is not fitted yet; call fit(X, y) first")

    def _new_rows(self, X: ArrayLike) -> Floats:
        """Check that the model is fitted, and that ``X`` has the columns it was fitted on."""
        self._check_fitted()
        names, fitted = column_names(X), getattr(self, "feature_names_in_", None)
        if names is not None and fitted is not None and names.tolist() != fitted.tolist():
            raise ValueError(
                f"the columns are {names.tolist()}, but fit saw {fitted.tolist()}; "
                "pass the same columns in the same order"
            )
        table = as_features(X, self._takes_nan)
        if table.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input; pass the columns that fit saw"
            )
        return table

    def __sklearn_tags__(self) -> Any:
        """Describe the model to scikit-learn, which is the only caller."""
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(multi_class=False),
            input_tags=InputTags(allow_nan=self._takes_nan),
        )
