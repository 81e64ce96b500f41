"""The explorers of chapters 10 and 13 follow their controls, with no screen."""

import re
from statistics import NormalDist

import matplotlib.pyplot as plt
import pytest

from reference import HellingerTree, am
from tutorials import explore_betas, explore_skew


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def numbers_in_title(figure):
    return [float(number) for number in re.findall(r"-?\d+\.\d+", figure.get_suptitle())]


def rates(cut):
    return 1 - NormalDist(1).cdf(cut), 1 - NormalDist(-1).cdf(cut)


def gini_gain_in_closed_form(cut, skew):
    """Leave out the factor that is the same for every cut."""
    tpr, fpr = rates(cut)
    right = (tpr + skew * fpr) / (1 + skew)
    return (tpr - fpr) ** 2 / (right * (1 - right))


def test_ginis_cut_follows_the_skew_and_hellingers_stays():
    figure, (slider, criterion) = explore_skew.build()
    cuts = [i / 100 for i in range(-300, 400)]
    for power in (0, 1, 3):
        slider.set_val(power)
        best = max(cuts, key=lambda cut: gini_gain_in_closed_form(cut, 10**power))
        tpr, fpr = rates(best)
        assert numbers_in_title(figure) == pytest.approx([best, tpr, (1 + tpr - fpr) / 2], abs=5e-3)

    criterion.set_active(explore_skew.CRITERIA.index("Hellinger"))
    assert figure.get_suptitle().startswith("Hellinger cuts at 0.00")
    assert figure.axes[0].lines[-1].get_xdata()[0] == 0


def test_sharp_betas_give_the_tree_and_a_soft_network_needs_its_training():
    figure, (beta_1, beta_2) = explore_betas.build()
    X_test, y_test = explore_betas.TEST
    tree = HellingerTree(max_leaves=8).fit(*explore_betas.TRAIN)
    trees_am = am(y_test, tree.predict(X_test))

    beta_2.set_val(beta_2.valmin)
    before, after = numbers_in_title(figure)
    assert before == 0.5  # every leaf leaks in, so every output is above the prior
    assert after > 0.7

    beta_1.set_val(beta_1.valmax)
    beta_2.set_val(beta_2.valmax)
    assert numbers_in_title(figure)[0] == pytest.approx(trees_am, abs=0.006)
