"""Which model does each method name stand for?

Source: Menon et al., Section 6, for the linear methods.

``compare`` and the command line take these names. To offer another, add a row to a table.

Notation: a *method* is a name such as "smote", and a *model* is the classifier that it builds.

Read next: :mod:`reference.comparison`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .ann import ANN, LugosiZegerNetwork
from .erm import ERM, BalancedERM, PlugIn
from .estimator import Classifier
from .forest import HellingerForest, RandomForest
from .hellinger_net import HellingerNet
from .inputs import Seed, check_choice
from .isda import ISDA
from .knn import KNearestNeighbours
from .rbfn import RBFNetwork
from .resampled import Resampled
from .sampling import (
    SMOTE,
    EditedNearestNeighbours,
    RandomOverSampler,
    RandomUnderSampler,
    TomekLinks,
)
from .tree import ClassificationTree, HellingerTree
from .vcb_svm import VCBSVM

# These learn a linear function, with the loss that the user chooses.
LINEAR: dict[str, Callable[[Any], Classifier]] = {
    "erm": ERM,
    "plugin": PlugIn,
    "balanced": BalancedERM,
    "undersample": lambda loss: Resampled(RandomUnderSampler(), ERM(loss)),
    "oversample": lambda loss: Resampled(RandomOverSampler(), ERM(loss)),
    "smote": lambda loss: Resampled(SMOTE(), ERM(loss)),
    "tomek": lambda loss: Resampled(TomekLinks(), ERM(loss)),
    "enn": lambda loss: Resampled(EditedNearestNeighbours(), ERM(loss)),
}
# The rows of the slides' tables. They have no use for the loss.
TREES_AND_BASELINES: dict[str, Callable[[Any], Classifier]] = {
    "hddt": lambda _: HellingerTree(),
    "hdrf": lambda _: HellingerForest(),
    "ct": lambda _: ClassificationTree(),
    "rf": lambda _: RandomForest(),
    "knn": lambda _: KNearestNeighbours(),
    "rbfn": lambda _: RBFNetwork(),
    "vcb-svm": lambda _: VCBSVM(),
    "isda": lambda _: ISDA(),
    "hellinger-net": lambda _: HellingerNet(),
    "hellinger-net-literal": lambda _: HellingerNet.literal(),
    "ann1": lambda _: ANN((32,)),
    "ann2": lambda _: ANN((32, 16)),
    "lugosi-zeger": lambda _: LugosiZegerNetwork(),
}
METHODS = {**LINEAR, **TREES_AND_BASELINES}
DEFAULT_METHODS = (
    "erm",
    "plugin",
    "balanced",
    "undersample",
    "oversample",
    "smote",
    "hddt",
    "hellinger-net",
)


def build_method(name: str, loss: Any = "logistic", random_state: Seed = 0) -> Classifier:
    """Return the unfitted model behind a name, with every part of it seeded.

    >>> build_method("smote", "hinge")
    Resampled(sampler=SMOTE(), classifier=ERM(loss='hinge'))
    """
    check_choice("a method", name, METHODS)
    model = METHODS[name](loss)
    seeds = [setting for setting in model.get_params() if setting.endswith("random_state")]
    return model.set_params(**dict.fromkeys(seeds, random_state))
