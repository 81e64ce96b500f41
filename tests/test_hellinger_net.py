"""The networks as classifiers: what the defaults achieve, and what they refuse."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from reference import (
    ANN,
    HellingerNet,
    HellingerTree,
    LugosiZegerNetwork,
    RandomOverSampler,
    Resampled,
)
from reference.hellinger_net import LITERAL
from reference.network_plots import plot_history, plot_network
from reference.plots import ORANGE, as_png
from reference.ranks import minmax_scaling, rank_scaling

ONCE = {"lam": 10.0, "recentre": False, "steps": 100}  # one short training, and no folds


def gaussians(positives, negatives, d=3, gap=1.5, seed=0):
    """Only the first three columns carry a signal."""
    y = np.repeat([1, 0], [positives, negatives])
    X = np.random.default_rng(seed).normal(size=(len(y), d))
    X[:, :3] += gap * y[:, None]
    return X, y


X, y = gaussians(20, 180)


def test_a_dozen_positives_among_noise_columns_are_enough():
    train, test = gaussians(12, 300, d=100), gaussians(1000, 1000, d=100, seed=1)
    net = HellingerNet().fit(*train)
    assert net.score(*test) > max(0.8, HellingerTree().fit(*train).score(*test) + 0.04)
    assert net.shift_ > 0  # held-out positives scored lower than the training ones


def test_the_slides_cut_at_one_half_gives_up_am():
    train, test = gaussians(30, 970, gap=0.8), gaussians(2000, 2000, gap=0.8, seed=1)
    half, prior = (HellingerNet(**ONCE, threshold=t).fit(*train) for t in (0.5, "prior"))
    assert prior.score(*test) > half.score(*test) + 0.1


def test_validation_under_resampling_finds_nothing_in_noise():
    noise = gaussians(20, 180, d=20, gap=0)
    inside = Resampled(RandomOverSampler(), HellingerNet(steps=60)).fit(*noise).classifier_
    leaky = HellingerNet(steps=60).fit(*RandomOverSampler().fit_resample(*noise))
    assert inside.cv_am_.max() < 0.6 and leaky.cv_am_.max() > 0.7


@pytest.mark.parametrize("loss", ["logistic", "squared", "l1"])
@pytest.mark.parametrize("balanced", [True, False])
@pytest.mark.parametrize("threshold", ["prior", 0.4])
def test_answers_agree_with_probabilities(loss, balanced, threshold):
    net = HellingerNet(**ONCE, loss=loss, balanced=balanced, threshold=threshold).fit(X, y)
    assert net.threshold_ == (0.1 if threshold == "prior" else 0.4)
    assert (net.predict(X) == (net.predict_proba(X)[:, 1] > net.threshold_)).all()
    assert 0 < net.predict(X).sum() < 100


@pytest.mark.parametrize("loss", ["logistic", "squared"])
@pytest.mark.parametrize("balanced", [True, False])
def test_probabilities_are_at_the_original_class_ratio(loss, balanced):
    rows, labels = (
        np.repeat([[0], [1]], 100, axis=0),
        np.r_[np.arange(100) < 5, np.arange(100) < 30],
    )
    net = ANN((4,), loss=loss, balanced=balanced, lam=0, recentre=False, batch_size=400)
    net.fit(rows, labels)
    assert net.predict_proba([[0], [1]])[:, 1] == pytest.approx([0.05, 0.3], abs=0.02)


@pytest.mark.parametrize("name", LITERAL)
def test_each_difference_from_the_slides_is_one_argument_that_matters(name):
    assert LITERAL[name] != getattr(HellingerNet(), name)
    base = ONCE | {"steps": 20, "max_leaves": 3, "min_leaf": 40}
    value = 30 if name == "steps" else True if name == "recentre" else LITERAL[name]
    sample = gaussians(40, 160, gap=0.5)
    before, after = (HellingerNet(**s).fit(*sample) for s in (base, base | {name: value}))
    assert (before.decision_function(X) != after.decision_function(X)).any()


def test_the_controls_change_only_what_they_name():
    tree, random = (HellingerNet(**ONCE, start=s).fit(X, y) for s in ("tree", "random"))
    assert tree.n_parameters_ == random.n_parameters_
    assert set(np.unique(tree.start_.layers[0].W)) == {0, 1} and random.start_.layers[0].W.all()
    rows, labels = [[1], [3], [4]] + [[2], [5]] * 10, [0, 0, 0] + [1, 1] * 10
    gini = HellingerNet.literal(criterion="gini", steps=0).fit(rows, labels)
    assert gini.tree_.threshold[0] == 0.25  # x = 2, where Hellinger cuts at x = 5


@pytest.mark.parametrize("change", [lambda X: X * 1e-300, lambda X: X * 1e307, np.exp])
def test_the_default_sees_only_the_order_of_values(change):
    plain, changed = HellingerNet(**ONCE).fit(X, y), HellingerNet(**ONCE).fit(change(X), y)
    assert (plain.decision_function(X) == changed.decision_function(change(X))).all()


@pytest.mark.parametrize("scaling", [rank_scaling, minmax_scaling])
def test_scalings_stay_in_range_and_ignore_a_constant_column(scaling):
    scale = scaling(np.array([[-1.7e308, 1e-300], [1.7e308, 1e-300]]), np.array([1.0, -1]))
    Z = scale(np.array([[0, 1e300], [-1.79e308, -5]]))
    assert Z.tolist() == ([[0, 0], [-0.25, 0]] if scaling is rank_scaling else [[0.5, 0], [0, 0]])


@pytest.mark.parametrize("values", [1e-9 * np.arange(4), 1.7e9 + np.arange(4)])
def test_four_close_values_and_one_rare_row_are_learnt(values):
    net = HellingerNet(cutoff=2, min_leaf=1).fit(values[:, None], [0, 0, 0, 1])
    assert net.predict(values[[0, 3], None]).tolist() == [0, 1]


def test_constant_columns_give_the_prior():
    net = HellingerNet(steps=50).fit(np.ones((40, 2)), np.arange(40) < 4)
    assert net.n_leaves_ == 1
    assert net.predict_proba([[1, 5]])[0, 1] == pytest.approx(0.1, abs=1e-3)


def test_the_seed_decides_the_fit_and_training_lowers_the_loss():
    first, again, other = (ANN(**ONCE, random_state=s).fit(X, y) for s in (0, 0, 1))
    assert (first.history_ == again.history_).all() and (first.history_ != other.history_).any()
    assert len(first.history_) == 100 and first.history_[-10:].mean() < first.history_[0] * 0.7


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (HellingerNet(beta_1=np.inf), "beta_1, unless it is infinite and steps=0"),
        (HellingerNet(beta_2=0), "beta_2"),
        (HellingerNet(connections="sparse"), "connections must be one of"),
        (HellingerNet(start="zero"), "start must be one of"),
        (HellingerNet(focus=-1), "focus"),
        (HellingerNet(loss="hinge"), "loss must be one of 'logistic', 'squared', 'l1'"),
        (HellingerNet(lam=-1), "lam, unless"),
        (HellingerNet(scaling="log"), "scaling must be one of"),
        (HellingerNet(batch_size=7), "use an even number"),
        (HellingerNet(momentum=1), "momentum"),
        (HellingerNet(steps=-1), "steps must be a whole number"),
        (ANN(8), "hidden must list widths"),
        (ANN((0,)), "each width in hidden"),
        (ANN((10**6, 10**6)), "the limit is 20,000,000"),
        (ANN(loss="squared", learning_rate=50), "training diverged"),
        (LugosiZegerNetwork(recentre=True), "past the bound"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_settings_are_refused(model, words):
    with pytest.raises(ValueError, match=words):
        model.fit(X, y)


def test_the_picture_lights_the_path_of_the_row():
    rows, labels = [[0, 0], [1, 0], [1, 1]] * 10, [0, 0, 1] * 10
    net = HellingerNet(**ONCE).fit(rows, labels)
    ax = plot_network(net, [0, 0], names=["unused", r"$\bad$"])
    lit = [line for line in ax.lines if line.get_color() == ORANGE]
    assert [line.get_linestyle() for line in lit] == ["-", "--", "-"]  # one turn, to the left
    assert ax.get_title() == "1 of 1 cuts lead to this row's leaf; the net says 0"
    assert as_png(ax.figure)
    ax = plot_history(net)
    assert (ax.lines[0].get_ydata() == net.history_).all()
    plt.close(ax.figure)


def test_a_net_of_one_leaf_is_drawn_and_a_huge_one_is_refused():
    ax = plot_network(HellingerNet(**ONCE, max_leaves=1).fit(X, y), X[0])
    assert len(ax.lines) == 1
    plt.close(ax.figure)
    huge = HellingerNet.literal(steps=0, cutoff=2).fit(np.arange(70)[:, None], np.arange(70) % 2)
    with pytest.raises(ValueError, match="70 leaves, and a picture holds 64"):
        plot_network(huge, [0])
    with pytest.raises(ValueError, match="took no steps"):
        plot_history(huge)
