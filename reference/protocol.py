"""How does the paper test its algorithms on real data?

Source: Menon et al., Section 6.2. Each set is split 80%-20% ten times. On each split five
algorithms learn a linear function with each of five losses, and choose λ by five-fold
cross-validation. The two that resample are run five times. Random over-sampling is left out,
as it is there.

The paper does not say how it scales features or draws splits. Here the splits are stratified
and the features are standardised on the training rows, exactly as in ``compare``.

Notation: a ``draw`` is one run of a sampler, and a trial is one search for λ.

Read next: :mod:`reference.real_data`, which draws the results.
"""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from .datasets import Dataset
from .estimator import ConstantFitWarning, ConvergenceWarning
from .evaluation import evaluate
from .experiment import Record, levels
from .inputs import Floats
from .learner import search_together
from .losses import LOSSES
from .methods import build_method
from .scaling import Scaling
from .selection import stratified_splits

ALGORITHMS = ("erm", "plugin", "balanced", "undersample", "smote")
REPORTED = ("am", "gm", "auc_roc")
SPLITS, DRAWS = 10, 5


class Trial(NamedTuple):
    """The methods that share one search for λ, and where they are to be tested."""

    data: Dataset
    split: int
    loss: str
    methods: tuple[str, ...]
    draw: int = 0
    seed: int = 0


def trials(
    sets: Iterable[Dataset],
    splits: int = SPLITS,
    draws: int = DRAWS,
    seed: int = 0,
    losses: Iterable[str] = LOSSES,
) -> list[Trial]:
    """List the work split by split, so that its pace is even and a shorter run is part of it.

    >>> from reference.datasets import load_dataset
    >>> len(trials([load_dataset("car")]))  # 10 splits x 5 losses x (2 + 2 x 5) searches
    600
    """
    searches = [(("erm", "plugin"), 0), (("balanced",), 0)]
    searches += [((name,), draw) for draw in range(draws) for name in ("undersample", "smote")]
    cases = [(data, loss) for data in sets for loss in losses]
    return [
        Trial(data, split, loss, methods, draw, seed)
        for split in range(splits)
        for data, loss in cases
        for methods, draw in searches
    ]


def run_trial(trial: Trial) -> list[Record]:
    """Fit on the training rows and measure on the test rows: one record for each method.

    >>> from reference.datasets import load_dataset
    >>> erm, plugin = run_trial(Trial(load_dataset("pc1"), 0, "square", ("erm", "plugin")))
    >>> erm["am"] < 0.6 < plugin["am"]
    True
    """
    data, split, loss, methods, draw, seed = trial
    train, test = stratified_splits(data.y, split + 1, random_state=seed)[split]
    X, y = Scaling.of(data.X[train])(data.X), 2.0 * data.y - 1
    models: list[Any] = [build_method(name, loss, seed + draw) for name in methods]
    if len(models) > 1:
        for model, lam in zip(models, search_together(models, X[train], y[train]), strict=True):
            model.set_params(lam=lam)

    records = []
    for name, model in zip(methods, models, strict=True):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model.fit(X[train], y[train])
        warned = {warning.category for warning in caught}
        measures = evaluate(model, X[test], y[test], pos_label=1)
        records.append(
            {"dataset": data.name, "loss": loss, "method": name, "split": split, "draw": draw}
            | {measure: float(measures[measure]) for measure in REPORTED}
            | {"lam": getattr(model, "classifier_", model).lam_}
            | {"constant": ConstantFitWarning in warned, "short": ConvergenceWarning in warned}
        )
    return records


class Cells(NamedTuple):
    """One measure's ``scores``, indexed by set, loss, algorithm and split."""

    sets: list[str]
    losses: list[str]
    scores: Floats

    @property
    def means(self) -> Floats:
        """The mean over the splits, which is what the paper reports."""
        return np.asarray(self.scores.mean(axis=-1))


def cells(records: list[Record], measure: str) -> Cells:
    """Arrange the records as an array, with a sampler's draws averaged within each split.

    >>> place = {"dataset": "car", "loss": "hinge", "split": 0}
    >>> records = [place | {"method": name, "am": 0.5} for name in ALGORITHMS]
    >>> cells([*records, place | {"method": "smote", "am": 1.0}], "am").means.ravel()
    array([0.5 , 0.5 , 0.5 , 0.5 , 0.75])
    """
    keys = ("dataset", "loss", "method", "split")
    draws = defaultdict(list)
    for record in records:
        draws[tuple(record[key] for key in keys)].append(float(record[measure]))
    sets, losses, splits = (levels(records, key) for key in ("dataset", "loss", "split"))
    wanted = list(product(sets, losses, ALGORITHMS, splits))
    if absent := [place for place in wanted if place not in draws]:
        raise ValueError(f"the results lack {dict(zip(keys, absent[0], strict=True))}; rerun them")
    scores = np.array([np.mean(draws[place]) for place in wanted])
    return Cells(sets, losses, scores.reshape(len(sets), len(losses), len(ALGORITHMS), -1))
