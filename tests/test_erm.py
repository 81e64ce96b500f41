"""ERM, Algorithm 1 and Algorithm 2: what they answer, and the faults that peers have."""

import pickle

import numpy as np
import pytest

from reference import (
    ERM,
    LOSSES,
    BalancedERM,
    ConstantFitWarning,
    Loss,
    PlugIn,
    ZeroOne,
    am,
    auc_roc,
    platt_scaling,
    stratified_folds,
)
from tests.literal_erm import dataset, primal, shares

LEARNERS = pytest.mark.parametrize("learner", [ERM, PlugIn, BalancedERM])
EVERY_LOSS = pytest.mark.parametrize("loss", list(LOSSES))
MAY_BE_CONSTANT = pytest.mark.filterwarnings("ignore::reference.ConstantFitWarning")


def column(values):
    return np.array(values, dtype=float)[:, None]


def sample(n=120, shift=1.5):
    y = (np.arange(n) % 5 == 0).astype(int)
    return np.random.default_rng(0).normal(size=(n, 3)) + shift * y[:, None], y


@pytest.mark.parametrize(
    ("loss", "inverse_link"),
    [
        ("logistic", lambda f: 1 / (1 + np.exp(-f))),
        ("exponential", lambda f: 1 / (1 + np.exp(-2 * f))),
        ("square", lambda f: np.clip((1 + f) / 2, 0, 1)),
        ("squared_hinge", lambda f: np.clip((1 + f) / 2, 0, 1)),
    ],
)
def test_algorithm_1_line_by_line(loss, inverse_link):
    X, y = dataset("pc1")
    eta_hat = inverse_link(ERM(loss, 0.01).fit(X, y).decision_function(X))
    model = PlugIn(loss, 0.01).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X)[:, 1], eta_hat, atol=1e-12)
    np.testing.assert_array_equal(model.predict(X), np.where(eta_hat - 77 / 1109 > 0, 1, -1))
    assert model.threshold_ == pytest.approx(77 / 1109)


def test_balanced_probabilities_are_corrected_back_to_the_class_ratio():
    X, y = column([0] * 20 + [1] * 10), [1] + [0] * 19 + [1] * 4 + [0] * 6
    for loss in "logistic", "exponential", "square", "squared_hinge":
        model = BalancedERM(loss, 1e-9).fit(X, y)
        np.testing.assert_allclose(model.predict_proba([[0], [1]])[:, 1], [0.05, 0.4], atol=1e-5)
        assert model.threshold_ == pytest.approx(5 / 30)


@LEARNERS
@EVERY_LOSS
@MAY_BE_CONSTANT
def test_probabilities_never_contradict_the_labels(learner, loss):
    for X, y in (column(range(10)), [0] * 7 + [1, 0, 1]), sample():
        model = learner(loss, 0.01).fit(X, y)
        excess = model.predict_proba(X)[:, 1] - model.threshold_
        clear = np.abs(excess) > 1e-12
        np.testing.assert_array_equal((model.predict(X) == 1)[clear], (excess > 0)[clear])
        if learner is PlugIn:
            assert model.threshold_ == pytest.approx(0.2)
            assert clear.all()


@LEARNERS
@EVERY_LOSS
def test_renaming_the_classes_changes_no_answer(learner, loss):
    X, y = sample(60)
    names = np.array(["ok", "fraud"])  # the rare class now sorts first
    plain, renamed = learner(loss).fit(X, y), learner(loss).fit(X, names[y])
    assert renamed.lam_ == plain.lam_
    np.testing.assert_array_equal(renamed.predict(X), names[plain.predict(X)])
    np.testing.assert_allclose(renamed.predict_proba(X)[:, ::-1], plain.predict_proba(X), atol=1e-5)


@pytest.mark.parametrize(("origin", "unit"), [(1.7e9, 86400), (-4e12, 1e7), (0, 1e5)])
def test_unscaled_features_do_not_stall_the_solver(origin, unit):
    X, y = column(origin + unit * np.arange(10)), np.array([-1] * 5 + [1, -1, -1, 1, 1])
    model = ERM(lam=0.01).fit(X, y)
    eta_hat = model.predict_proba(X)[:, 1]
    objective = primal("logistic", 0.01, X, y, shares(y, False), model.coef_, model.intercept_)
    assert objective == pytest.approx(0.350471, abs=1e-6)
    assert eta_hat[[0, -1]] == pytest.approx([0.0044, 0.8779], abs=1e-4)
    assert auc_roc(y, eta_hat) == pytest.approx(19 / 21)


@pytest.mark.parametrize("copies", [1, 7])
def test_class_weights_leave_the_strength_of_the_penalty_alone(copies):
    X, y = column(list(range(8)) * copies), [0, 0, 0, 0, 0, 1, 0, 1] * copies
    model = BalancedERM(lam=0.1).fit(X, y)
    assert [*model.coef_, model.intercept_] == pytest.approx([0.746061, -3.366888], abs=1e-6)


@pytest.mark.parametrize(
    ("loss", "b"),
    [
        ("logistic", -np.log(9)),
        ("exponential", -np.log(3)),
        ("square", -0.8),
        ("squared_hinge", -0.8),
        ("hinge", -1),
    ],
)
def test_the_intercept_is_free_to_hold_the_base_rate(loss, b):
    X, y = np.zeros((20, 1)), [1, 1] + [0] * 18
    with pytest.warns(ConstantFitWarning):
        model = PlugIn(loss, 1.0).fit(X, y)
    assert model.intercept_ == pytest.approx(b)
    assert model.predict_proba(X)[:, 1] == pytest.approx(0.1)
    assert not model.predict(X).any()  # eta_hat = p_hat, and sign(0) = -1


@LEARNERS
@EVERY_LOSS
def test_separable_data_gives_a_finite_fit_and_nothing_overflows(learner, loss):
    model = learner(loss, 2.0**-20).fit(column([-3, -2, -1, 1]), [0, 0, 0, 1])
    far = column([-1e6, -1000, 1000, 1e6])
    assert model.predict(far).tolist() == [0, 0, 1, 1]
    assert model.predict_proba(far)[:, 1] == pytest.approx([0, 0, 1, 1])
    if (learner, loss) == (ERM, "logistic"):
        assert model.coef_ == pytest.approx([10.158], abs=1e-3)


@pytest.mark.parametrize("name", ["abalone", "satimage"])
@pytest.mark.parametrize("lam", [2.0**-20, 2.0**-6, 2.0**4])
def test_platt_scaling_never_fits_solver_noise(name, lam):
    X, y = dataset(name)
    with pytest.warns(ConstantFitWarning, match="w = 0 is optimal"):
        model = PlugIn("hinge", lam).fit(X, y)
    assert not model.coef_.any()
    assert model.predict_proba(X)[:, 1] == pytest.approx(np.mean(y > 0))
    assert (model.predict(X) == -1).all()


def test_platt_scaling_is_scikit_learns_in_any_units():
    calibration = pytest.importorskip("sklearn.calibration")
    X, y = sample()
    a, b = calibration._sigmoid_calibration(X[:, 0], y)
    for unit, origin in (1, 0), (1e-9, 0), (1e4, 1e9):
        score = unit * X[:, 0] + origin
        expected = 1 / (1 + np.exp(a * X[:, 0] + b))
        np.testing.assert_allclose(platt_scaling(score, y)(score), expected, atol=1e-5)


def test_platt_scaling_does_not_turn_a_score_round():
    X, y = sample()
    assert platt_scaling(-X[:, 0], y)(X[:, 0]) == pytest.approx(0.2)


@pytest.mark.parametrize(
    "model", [ERM(), PlugIn("hinge"), BalancedERM("square"), PlugIn(kernel="rbf")], ids=repr
)
@MAY_BE_CONSTANT
def test_the_search_is_the_one_in_section_6_2(model):
    X, y = sample(60, shift=0.8)
    lams, settings = 2.0 ** np.arange(4, -21, -1), model.get_params()

    def held_out_am(lam, train, test):
        fitted = type(model)(**settings | {"lam": lam}).fit(X[train], y[train])
        return am(y[test], fitted.predict(X[test]))

    table = np.array(
        [np.mean([held_out_am(lam, *fold) for fold in stratified_folds(y, 5)]) for lam in lams]
    )
    model.fit(X, y)
    np.testing.assert_allclose(model.cv_am_, table)
    assert model.lam_ == lams[table > table.max() - 1e-12].max()


def test_few_rare_rows_mean_fewer_folds_and_never_an_undefined_score():
    X = np.random.default_rng(1).normal(size=(40, 2))
    assert ERM().fit(X, [1] * 3 + [0] * 37).cv_am_[0] == 0.5  # all negative, on every fold
    with pytest.raises(ValueError, match=r"1 row.*lam="):
        ERM().fit(X, [1] + [0] * 39)


class Softplus(Loss):
    """The logistic loss, as a user would give it."""

    def value(self, y, f):
        return np.logaddexp(0, -y * f)

    def derivative(self, y, f):
        return -y * np.exp(-np.logaddexp(0, y * f))


@LEARNERS
@pytest.mark.parametrize("solver", ["auto", "gd"])
def test_a_users_loss_trains_from_its_value_and_derivative(learner, solver):
    X, y = sample()
    own, built_in = learner(Softplus(), 0.05, solver=solver).fit(X, y), learner(lam=0.05).fit(X, y)
    assert own.gap_ is None
    np.testing.assert_allclose(own.decision_function(X), built_in.decision_function(X), atol=1e-4)
    np.testing.assert_allclose(own.predict_proba(X), built_in.predict_proba(X), atol=1e-4)


def test_a_derivative_taken_by_the_margin_is_caught():
    class Slip(Softplus):
        def derivative(self, y, f):
            return y * super().derivative(y, f)

    with pytest.raises(ValueError, match="does not match its value"):
        ERM(Slip()).fit(*sample())


@LEARNERS
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0], [np.nan]], [0, 1], "NaN at row 1"),
        ([[0], [np.inf]], [0, 1], "infinity at row 1"),
        ([[0], [1e200]], [0, 1], "rescale"),
        ([], [], "empty"),
        ([[0], [1]], [0, 0], "only one class"),
        ([[0], [1], [2]], [0, 1, 2], "3 classes"),
        ([[0], [1], [2]], [0, 1], "X has 3 rows, y has 2"),
        ([0, 1], [0, 1], "2-D"),
    ],
)
def test_bad_data_gets_a_clear_error(learner, X, y, message):
    with pytest.raises(ValueError, match=message):
        learner(lam=1.0).fit(X, y)


@pytest.mark.parametrize(
    "setting",
    [
        {"lam": 0},
        {"lam": "best"},
        {"lam": None},
        {"solver": "sgd"},
        {"kernel": "rfb"},
        {"loss": "log"},
        {"fit_intercept": "no"},
    ],
    ids=str,
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        ERM(**setting).fit(*sample())


def test_the_zero_one_loss_cannot_be_trained_on():
    with pytest.raises(ValueError, match="no slope"):
        ERM(ZeroOne()).fit(*sample())


@LEARNERS
def test_use_before_fit_or_with_other_columns_is_an_error(learner):
    X, y = sample()
    for method in "predict", "predict_proba", "decision_function":
        with pytest.raises(ValueError, match="not fitted"):
            getattr(learner(), method)(X)
        with pytest.raises(ValueError, match="expecting 3 features"):
            getattr(learner(lam=1.0).fit(X, y), method)(X[:, :2])


@pytest.mark.parametrize(
    "model", [PlugIn("hinge", 0.1), BalancedERM(lam=0.1, kernel="rbf")], ids=repr
)
def test_a_fit_pickles_and_neither_changes_nor_keeps_its_input(model):
    X, y = sample()
    given = X.copy()
    expected = model.fit(given, y).predict_proba(X)
    np.testing.assert_array_equal(given, X)
    given[:] = 0
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(X), expected)
