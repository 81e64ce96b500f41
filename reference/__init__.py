"""Classification under class imbalance, in plain NumPy, to be read beside two documents.

"The paper" is Menon, Narasimhan, Agarwal and Chawla, *On the Statistical Consistency of
Algorithms for Binary Classification under Class Imbalance* (ICML 2013). "The slides" are
Chakraborty, *Hellinger Net: A Model for Imbalanced Learning*.

Start reading at :mod:`reference.measures`. Each module ends its opening text with the one to
read next, and that chain passes through them all, in these parts:

================================  =============================
Starts at                         Part
================================  =============================
:mod:`reference.measures`         Measures and losses
:mod:`reference.distributions`    Theory
:mod:`reference.erm`              The paper's algorithms
:mod:`reference.objective`        Solvers and kernels
:mod:`reference.criteria`         Trees
:mod:`reference.backprop`         Networks
:mod:`reference.knn`              The slides' baselines
:mod:`reference.datasets`         Data and comparisons
:mod:`reference.experiment`       The paper's experiments
:mod:`reference.slides_protocol`  The slides' experiments
:mod:`reference.plots`            Figures
:mod:`reference.tables`           Reading files
:mod:`reference.inputs`           Plumbing
================================  =============================

To find an equation, a theorem or a slide by its name, see ``docs/map.md``.
"""

from .ann import ANN, LugosiZegerNetwork
from .bounds import (
    Bound,
    assumption_a,
    at_most,
    decomposition,
    lemma_2_finite_sample,
    lemma_4,
    lemma_7,
    lemma_7_sharp,
    psi_transform,
)
from .comparison import compare
from .conditions import (
    check_calibration,
    check_conditions,
    check_convexity,
    check_growth,
    check_indifference,
    check_properness,
    check_strong_properness,
    proper_loss,
)
from .consistency import theorem_3, theorem_5, theorem_6
from .criteria import (
    confidence,
    entropy,
    gini,
    hellinger_between_densities,
    hellinger_distance,
    impurity_gain,
    information_gain,
    misclassification,
)
from .datasets import Dataset, load_dataset
from .distributions import FiniteDistribution
from .erm import ERM, BalancedERM, PlugIn
from .estimator import ConstantFitWarning, ConvergenceWarning, FitWarning, NotFittedError
from .evaluation import evaluate
from .forest import HellingerForest, RandomForest
from .gaussians import LinearRule, TwoGaussians, wishart_gaussians
from .hellinger_net import HellingerNet
from .isda import ISDA
from .knn import KNearestNeighbours
from .loss import Loss
from .losses import LOSSES, Exponential, Hinge, Logistic, Square, SquaredHinge, ZeroOne
from .measures import Confusion, accuracy, am, confusion, f1, g_tp_pr, gm, hm, qm
from .platt import platt_scaling
from .prior import estimate_prior, sign
from .ranking import auc_pr, auc_roc, pr_curve, roc_curve, threshold_sweep
from .rbfn import RBFNetwork
from .regret import (
    am_regret,
    balanced_regret,
    balanced_risk,
    cost_regret,
    cost_risk,
    optimal_am,
    optimal_balanced_risk,
    optimal_cost_risk,
    optimal_rule,
    optimal_surrogate_risk,
    optimal_zero_one_risk,
    surrogate_regret,
    surrogate_risk,
    zero_one_regret,
    zero_one_risk,
)
from .resampled import Resampled
from .sampling import (
    SMOTE,
    EditedNearestNeighbours,
    RandomOverSampler,
    RandomUnderSampler,
    TomekLinks,
)
from .scaling import Prepared
from .schedules import (
    condition_a1,
    condition_a2,
    condition_a3,
    condition_a4,
    convergence_rate,
    hellinger_schedule,
    lugosi_zeger_condition,
    lugosi_zeger_schedule,
)
from .scoreboard import Scoreboard
from .selection import stratified_folds, stratified_splits
from .splits import cbh, hellinger_by_value
from .tables import read_table
from .thresholds import optimal_threshold
from .tree import ClassificationTree, HellingerTree
from .tree_network import dense_parameters, soft_bounds, sparse_parameters, tree_to_network
from .tuned import TunedThreshold
from .vcb_svm import VCBSVM
from .weighting import balanced, cost_sensitive

__all__ = [
    "ANN",
    "ERM",
    "ISDA",
    "LOSSES",
    "SMOTE",
    "VCBSVM",
    "BalancedERM",
    "Bound",
    "ClassificationTree",
    "Confusion",
    "ConstantFitWarning",
    "ConvergenceWarning",
    "Dataset",
    "EditedNearestNeighbours",
    "Exponential",
    "FiniteDistribution",
    "FitWarning",
    "HellingerForest",
    "HellingerNet",
    "HellingerTree",
    "Hinge",
    "KNearestNeighbours",
    "LinearRule",
    "Logistic",
    "Loss",
    "LugosiZegerNetwork",
    "NotFittedError",
    "PlugIn",
    "Prepared",
    "RBFNetwork",
    "RandomForest",
    "RandomOverSampler",
    "RandomUnderSampler",
    "Resampled",
    "Scoreboard",
    "Square",
    "SquaredHinge",
    "TomekLinks",
    "TunedThreshold",
    "TwoGaussians",
    "ZeroOne",
    "accuracy",
    "am",
    "am_regret",
    "assumption_a",
    "at_most",
    "auc_pr",
    "auc_roc",
    "balanced",
    "balanced_regret",
    "balanced_risk",
    "cbh",
    "check_calibration",
    "check_conditions",
    "check_convexity",
    "check_growth",
    "check_indifference",
    "check_properness",
    "check_strong_properness",
    "compare",
    "condition_a1",
    "condition_a2",
    "condition_a3",
    "condition_a4",
    "confidence",
    "confusion",
    "convergence_rate",
    "cost_regret",
    "cost_risk",
    "cost_sensitive",
    "decomposition",
    "dense_parameters",
    "entropy",
    "estimate_prior",
    "evaluate",
    "f1",
    "g_tp_pr",
    "gini",
    "gm",
    "hellinger_between_densities",
    "hellinger_by_value",
    "hellinger_distance",
    "hellinger_schedule",
    "hm",
    "impurity_gain",
    "information_gain",
    "lemma_2_finite_sample",
    "lemma_4",
    "lemma_7",
    "lemma_7_sharp",
    "load_dataset",
    "lugosi_zeger_condition",
    "lugosi_zeger_schedule",
    "misclassification",
    "optimal_am",
    "optimal_balanced_risk",
    "optimal_cost_risk",
    "optimal_rule",
    "optimal_surrogate_risk",
    "optimal_threshold",
    "optimal_zero_one_risk",
    "platt_scaling",
    "pr_curve",
    "proper_loss",
    "psi_transform",
    "qm",
    "read_table",
    "roc_curve",
    "sign",
    "soft_bounds",
    "sparse_parameters",
    "stratified_folds",
    "stratified_splits",
    "surrogate_regret",
    "surrogate_risk",
    "theorem_3",
    "theorem_5",
    "theorem_6",
    "threshold_sweep",
    "tree_to_network",
    "wishart_gaussians",
    "zero_one_regret",
    "zero_one_risk",
]
