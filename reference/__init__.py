"""Classification under class imbalance, in plain NumPy, to be read beside two documents.

"The paper" is Menon, Narasimhan, Agarwal and Chawla, *On the Statistical Consistency of
Algorithms for Binary Classification under Class Imbalance* (ICML 2013). "The slides" are
Chakraborty, *Hellinger Net: A Model for Imbalanced Learning*.

Start reading at :mod:`reference.measures`; each module says what to read next.
"""

from .comparison import compare
from .datasets import Dataset, load_dataset
from .erm import ERM, BalancedERM, PlugIn
from .estimator import ConstantFitWarning, ConvergenceWarning, FitWarning, NotFittedError
from .evaluation import evaluate
from .loss import Loss
from .losses import LOSSES, Exponential, Hinge, Logistic, Square, SquaredHinge, ZeroOne
from .measures import Confusion, accuracy, am, confusion, f1, g_tp_pr, gm, hm, qm
from .platt import platt_scaling
from .prior import estimate_prior, sign
from .ranking import auc_pr, auc_roc, pr_curve, roc_curve, threshold_sweep
from .resampled import Resampled
from .sampling import (
    SMOTE,
    EditedNearestNeighbours,
    RandomOverSampler,
    RandomUnderSampler,
    TomekLinks,
)
from .scaling import Prepared
from .scoreboard import Scoreboard
from .selection import stratified_folds, stratified_splits
from .weighting import balanced, cost_sensitive

__all__ = [
    "ERM",
    "LOSSES",
    "SMOTE",
    "BalancedERM",
    "Confusion",
    "ConstantFitWarning",
    "ConvergenceWarning",
    "Dataset",
    "EditedNearestNeighbours",
    "Exponential",
    "FitWarning",
    "Hinge",
    "Logistic",
    "Loss",
    "NotFittedError",
    "PlugIn",
    "Prepared",
    "RandomOverSampler",
    "RandomUnderSampler",
    "Resampled",
    "Scoreboard",
    "Square",
    "SquaredHinge",
    "TomekLinks",
    "ZeroOne",
    "accuracy",
    "am",
    "auc_pr",
    "auc_roc",
    "balanced",
    "compare",
    "confusion",
    "cost_sensitive",
    "estimate_prior",
    "evaluate",
    "f1",
    "g_tp_pr",
    "gm",
    "hm",
    "load_dataset",
    "platt_scaling",
    "pr_curve",
    "qm",
    "roc_curve",
    "sign",
    "stratified_folds",
    "stratified_splits",
    "threshold_sweep",
]
