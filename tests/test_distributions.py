"""The two distributions, against samples from them, closed forms and known values."""

import math
from fractions import Fraction

import numpy as np
import pytest

from reference import (
    ERM,
    LOSSES,
    FiniteDistribution,
    LinearRule,
    PlugIn,
    Prepared,
    TwoGaussians,
    ZeroOne,
    am_regret,
    balanced,
    confusion,
    cost_risk,
    optimal_am,
    optimal_cost_risk,
    optimal_surrogate_risk,
    surrogate_regret,
    surrogate_risk,
    wishart_gaussians,
)
from reference.losses import logit, sigmoid
from reference.normal import normal_cdf
from tests.known import cases, exactly

FINITE = FiniteDistribution([0.7, 0.2, 0.1], [0.02, 0.2, 0.6])
GAUSSIANS = TwoGaussians([1, -1], [[4, 1], [1, 2]], 0.1)
RULE = LinearRule([0.5, -0.25], -0.375)
N = 200_000
NOISE = 4 * 0.5 / math.sqrt(N)  # four standard errors of a mean of numbers from 0 to 1


def from_known(inputs):
    return TwoGaussians(inputs["mu"], inputs["sigma"], inputs["p"]), LinearRule(
        inputs["w"], inputs["b"]
    )


@pytest.mark.parametrize("D", [FINITE, GAUSSIANS], ids=["finite", "gaussians"])
def test_a_large_sample_agrees_with_every_exact_answer(D):
    X, y = D.sample(N, random_state=1)
    if D is FINITE:
        rule = np.array([0.3, 0.0, 0.9])
        f, eta, eta_hat = rule[X[:, 0]], D.eta[X[:, 0]], rule[X[:, 0]]
    else:
        rule, f, eta, eta_hat = RULE, RULE(X), D.eta(X), sigmoid(RULE(X))
    counts = vars(confusion(y, np.where(f > 0, 1, -1)))
    assert vars(D.confusion(rule)) == pytest.approx(
        {k: v / N for k, v in counts.items()}, abs=NOISE
    )
    loss = LOSSES["logistic"]
    assert D.risk(rule, loss) == pytest.approx(loss.value(y, f).mean(), abs=NOISE)
    assert D.bayes_risk(loss) == pytest.approx(loss.value(y, logit(eta)).mean(), abs=NOISE)
    for r in 1, 3:
        error = np.mean(np.abs(eta_hat - eta) ** r) ** (1 / r)
        assert D.estimation_error(rule, r) == pytest.approx(error, rel=0.01)


@pytest.mark.parametrize("D", [FINITE, GAUSSIANS], ids=["finite", "gaussians"])
def test_a_sample_depends_on_the_seed_alone_and_the_repr_rebuilds_the_distribution(D):
    assert np.array_equal(D.sample(50)[0], eval(repr(D)).sample(50, random_state=0)[0])
    assert not np.array_equal(D.sample(50)[0], D.sample(50, random_state=1)[0])


def test_a_distribution_takes_fractions_and_keeps_its_own_copy():
    eta = np.array([0.25, 0.5])
    D = FiniteDistribution([Fraction(1, 3), Fraction(2, 3)], eta)
    eta[0] = 1
    assert (D.eta[0], D.p) == (0.25, exactly(5 / 12))
    with pytest.raises(ValueError, match="read-only"):
        D.eta[0] = 1


def test_a_point_without_mass_counts_for_nothing():
    D = FiniteDistribution([1, 0], [0.5, 0.5])
    assert D.risk([0, np.inf], LOSSES["square"]) == 1
    assert D.estimation_error([0.5001, 1], r=1000) == exactly(1e-4)


@cases("gaussian_rates")
def test_gaussian_rates_known_values(inputs, expected):
    D, rule = from_known(inputs)
    assert D.log_odds.w == exactly(expected["logit_weights"])
    assert {
        "delta": D.delta,
        "am_star": optimal_am(D),
        "logit_intercept": D.log_odds.b,
        "eta_at_x": D.eta([inputs["x"]])[0],
        "tpr": D.confusion(rule).tpr,
        "tnr": D.confusion(rule).tnr,
        "am_regret": am_regret(D, rule),
    } == exactly({name: value for name, value in expected.items() if name != "logit_weights"})


@cases("gaussian_risks")
def test_gaussian_risks_known_values(inputs, expected):
    D, rule = from_known(inputs)
    for loss, risks in expected.items():
        assert surrogate_risk(D, rule, loss) == exactly(risks["risk"])
        assert surrogate_risk(D, rule, balanced(loss, D.p)) == exactly(risks["balanced_risk"])


def least_squares_rule(D):
    """The population's least-squares fit of y on one feature of variance 1 in each class."""
    mean_y, mu = 2 * D.p - 1, D.mu[0]
    w = mu * (1 - mean_y**2) / (1 + mu**2 * (1 - mean_y**2))
    return LinearRule([w], mean_y - w * mu * mean_y)


@cases("gaussian_limits")
def test_a_linear_class_is_enough_for_the_logistic_plug_in_but_not_the_square(inputs, expected):
    for i, p in enumerate(inputs["p"]):
        D = TwoGaussians([inputs["delta"]], [[1]], p)
        assert optimal_am(D) == exactly(expected["am_star"])
        assert am_regret(D, D.log_odds) == exactly(expected["standard_logistic_erm"][i])
        assert am_regret(D, D.log_odds - logit(p)) == exactly(0)
        square = least_squares_rule(D) - (2 * p - 1)
        assert am_regret(D, square) == exactly(expected["square_loss_plugin"][i])


@pytest.mark.parametrize("s", [1e-3, 0.3, 2, 20])
@pytest.mark.parametrize("b", [-3, 0.2, 45])
def test_the_integrals_match_their_closed_forms(s, b):
    D, rule = TwoGaussians([0.7], [[1]], 0.3), LinearRule([s], b)
    expected = dict.fromkeys(["exponential", "square", "hinge", "squared_hinge"], 0)
    for y, share in (1, 0.3), (-1, 0.7):
        a = 0.7 * s + y * b  # the mean margin
        z = (1 - a) / s
        cdf, density = normal_cdf(z), math.exp(-(z**2) / 2) / math.sqrt(2 * math.pi)
        expected["exponential"] += share * math.exp(-a + s**2 / 2)
        expected["square"] += share * ((1 - a) ** 2 + s**2)
        expected["hinge"] += share * s * (z * cdf + density)
        expected["squared_hinge"] += share * s**2 * ((1 + z**2) * cdf + z * density)
    assert {loss: surrogate_risk(D, rule, loss) for loss in expected} == exactly(expected)
    assert surrogate_risk(D, rule, ZeroOne(), 0.2) == exactly(cost_risk(D, rule, 0.2))


@pytest.mark.parametrize("delta", [0, 0.01, 1, 2])
@pytest.mark.parametrize("c", [0.03, 0.5, 0.8])
def test_the_optimal_risks_match_their_closed_forms(delta, c):
    D = TwoGaussians([delta], [[1]], 0.1)
    assert optimal_surrogate_risk(D, "hinge", c) == exactly(2 * optimal_cost_risk(D, c))
    overlap = 2 * math.sqrt(0.1 * 0.9 * c * (1 - c)) * math.exp(-(delta**2) / 2)
    assert optimal_surrogate_risk(D, "exponential", c) == pytest.approx(overlap, rel=1e-9)
    assert surrogate_regret(D, D.log_odds - logit(c), "logistic", c) == exactly(0)


@pytest.mark.parametrize(("b", "tpr"), [(-1, 0), (0, 0), (1e-300, 1)])
def test_a_rule_without_weights_is_constant(b, tpr):
    cells = GAUSSIANS.confusion(LinearRule([0, 0], b))
    assert (cells.tpr, cells.am) == (tpr, 0.5)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_rates_do_not_depend_on_the_length_of_the_rule(scale):
    scaled = LinearRule(RULE.w * scale, RULE.b * scale)
    assert vars(GAUSSIANS.confusion(scaled)) == exactly(vars(GAUSSIANS.confusion(RULE)))


def test_the_estimation_error_has_three_digits():
    """Against a constant estimate of p it is E|η - p|, which the best AM gives exactly."""
    for D in GAUSSIANS, TwoGaussians([3], [[1]], 0.01):
        exact = (optimal_am(D) - 0.5) * 4 * D.p * (1 - D.p)
        constant = LinearRule(0 * D.mu, logit(D.p))
        assert D.estimation_error(constant, 1) == pytest.approx(exact, rel=1e-3)
        assert D.estimation_error(D.log_odds, 2) == exactly(0)


def test_a_rule_is_read_off_a_linear_model_with_its_threshold_and_scaling():
    X, y = GAUSSIANS.sample(300)
    model = Prepared(PlugIn(lam=0.01)).fit(X, y)
    np.testing.assert_allclose(LinearRule.of(model)(X), model.decision_function(X), atol=1e-12)
    with pytest.raises(ValueError, match="is not linear"):
        LinearRule.of(ERM(lam=0.01, kernel="rbf").fit(X, y))


def test_the_wishart_recipe_has_twenty_degrees_of_freedom_and_the_given_scale():
    rng, scale = np.random.default_rng(0), np.eye(10) + 0.5
    draws = [wishart_gaussians(0.1, delta=None, scale=scale, random_state=rng) for _ in range(400)]
    assert np.mean([D.cov for D in draws], axis=0) == pytest.approx(20 * scale, abs=2)
    assert {entry for D in draws for entry in D.mu} == {-1, 1}
    assert wishart_gaussians(0.1, d=3, delta=2.5).delta == exactly(2.5)
    assert np.array_equal(wishart_gaussians(0.1).cov, wishart_gaussians(0.5).cov)


def test_the_unstated_wishart_scale_decides_whether_plain_erm_fails():
    def plateau(scale):
        draws = [wishart_gaussians(0.05, 10, None, scale, seed) for seed in range(21)]
        return np.median([am_regret(D, D.log_odds) for D in draws])

    assert plateau(None) > 0.1
    assert plateau(np.eye(10) / 20) < 1e-4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: FiniteDistribution([1, 1], [0, 1]), "mass sums to 2.0, not 1"),
        (lambda: FiniteDistribution([-0.5, 1.5], [0, 1]), "mass holds -0.5"),
        (lambda: FiniteDistribution([1], [1.5]), "eta holds 1.5"),
        (lambda: FiniteDistribution([1], [np.nan]), "eta has NaN"),
        (lambda: FiniteDistribution([], []), "mass is empty"),
        (lambda: FiniteDistribution([1], [0.5, 0.5]), "eta has 2 entries"),
        (lambda: FiniteDistribution([1, 0], [0, 1]), "only one class"),
        (lambda: FiniteDistribution([0.1] * 10, [1] * 10), "only one class"),
        (lambda: FINITE.confusion([1]), "h has 1 entries and the distribution has 3 points"),
        (lambda: FINITE.confusion(RULE), "h must hold real numbers"),
        (lambda: FINITE.plug_in([0, 1, 2], 0.5), "eta_hat holds 2.0"),
        (lambda: FINITE.estimation_error(FINITE.eta, 0), "r must be above 0"),
        (lambda: FINITE.sample(0), "n must be a whole number"),
        (lambda: GAUSSIANS.sample(1.5), "n must be a whole number"),
        (lambda: GAUSSIANS.confusion([1, 1]), "h must be a LinearRule"),
        (lambda: GAUSSIANS.confusion(LinearRule([1])), "with 2 weights"),
        (lambda: RULE([[1, 2, 3]]), "X has 3 features"),
        (lambda: LinearRule([np.inf]), "w must hold one finite number"),
        (lambda: LinearRule([1], np.nan), "b is NaN"),
        (lambda: TwoGaussians([1], [[1]], 1), "the prior p"),
        (lambda: TwoGaussians([1, 1], [[1]], 0.1), "2 x 2 matrix of finite"),
        (lambda: TwoGaussians([1, 1], [[1, 0.5], [0, 1]], 0.1), "differs from its transpose"),
        (lambda: TwoGaussians([1, 1], [[1, 2], [2, 1]], 0.1), "eigenvalue of 0 or less"),
        (lambda: wishart_gaussians(0.1, delta=0), "delta, unless"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
