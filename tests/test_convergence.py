"""Figure 1 and its extensions have the shape that the theory predicts. Every run is seeded."""

from itertools import product
from statistics import NormalDist

import matplotlib.pyplot as plt
import numpy as np
import pytest

from reference import convergence, other_losses, ring, tightness
from reference.convergence import Case, erm_plateau, final, on_gaussians, too_few
from reference.experiment import Run, column, where
from reference.gaussians import wishart_gaussians

PHI = NormalDist().cdf
GUESSING = PHI(1) - 0.5
CURES = ["plugin", "balanced", "undersample", "oversample", "smote"]
# Medians of 15 draws at n = 10,000 from an independent implementation, in the order of CURES.
# A median of five draws stays within a factor of three.
EXPECTED = {
    0.5: [0.00032, 0.00032, 0.00029, 0.00031, 0.00030],
    0.1: [0.0010, 0.00088, 0.0013, 0.00091, 0.00097],
    0.01: [0.015, 0.0088, 0.014, 0.0094, 0.0078],
}


@pytest.fixture(autouse=True)
def figures_are_closed():
    yield
    plt.close("all")


def run_all(function, cases):
    return [record for case in cases for record in function(case)]


@pytest.fixture(scope="module")
def figure_1():
    return run_all(on_gaussians, (Case(*c) for c in product(EXPECTED, [100, 10_000], range(5))))


@pytest.mark.parametrize("p", EXPECTED)
def test_the_five_cures_converge_at_the_expected_pace(figure_1, p):
    for method, expected in zip(CURES, EXPECTED[p], strict=True):
        early = np.median(column(figure_1, "regret", p=p, n=100, method=method))
        assert expected / 3 < final(figure_1, p=p, method=method) < min(3 * expected, early / 10)


@pytest.mark.parametrize("p", EXPECTED)
def test_plain_erm_settles_on_its_plateau(figure_1, p):
    half_logit = np.log(p / (1 - p)) / 2
    plateau = PHI(1) - (PHI(1 + half_logit) + PHI(1 - half_logit)) / 2
    assert erm_plateau(wishart_gaussians(p)) == pytest.approx(plateau, abs=1e-12)
    assert plateau < final(figure_1, p=p, method="erm") < 1.2 * plateau + 0.001


def test_a_sample_with_one_class_scores_as_guessing_and_is_counted(figure_1):
    lost = where(figure_1, rare_rows=0)
    assert lost and column(lost, "regret") == pytest.approx(GUESSING)
    rare = [
        np.sum(wishart_gaussians(0.01, random_state=rng).sample(100, rng)[1] > 0)
        for rng in (Case(0.01, 100, draw).randomness() for draw in range(5))
    ]
    assert f"| 0.01 | 100 | 5 | {rare.count(0)} | {5 - rare.count(0)} |" in too_few(figure_1)[0]


def test_smote_with_one_rare_row_copies_it(figure_1):
    copied, smote = (column(figure_1, "regret", rare_rows=1, method=m) for m in CURES[-2:])
    assert len(smote) and smote.tolist() == copied.tolist()


def test_figure_1_states_what_was_measured(figure_1):
    paragraphs, figures = convergence.report(figure_1, Run())
    low, high = (final(figure_1, p=p, method="erm") for p in (0.1, 0.01))
    assert f"still {low:.2f} to {high:.2f}" in paragraphs[0]
    assert figures[""].get_suptitle().split() == paragraphs[0].rstrip(".").split()
    limits = [line.get_ydata()[0] for ax in figures[""].axes for line in ax.lines[6:]]
    assert limits == pytest.approx([0.1199, 0.2930], abs=1e-4)


def test_a_linear_plug_in_stalls_with_the_square_and_hinge_losses_and_balancing_does_not():
    p, losses = 0.01, ["square", "hinge"]
    records = run_all(on_gaussians, [Case(p, 10_000, 0, loss=loss) for loss in losses])
    plateau = PHI(1) - (PHI(2 * p) + PHI(2 * (1 - p))) / 2
    assert final(records, loss="square", method="plugin") == pytest.approx(plateau, abs=0.015)
    assert final(records, loss="hinge", method="plugin") == pytest.approx(GUESSING)
    assert column(records, "regret", method="balanced").max() < 0.03
    finding = other_losses.report(records, Run()).paragraphs[0]
    assert "0.34 for a linear plug-in, with the hinge loss" in finding


def test_on_a_ring_only_a_cure_with_a_kernel_learns():
    records = run_all(ring.on_ring, [Case(0.1, 2000, 0, kernel=k) for k in ("linear", "rbf")])
    assert column(records, "regret", kernel="linear").min() > 0.25
    assert final(records, kernel="rbf", method="erm") > 0.25
    assert max(final(records, kernel="rbf", method=method) for method in CURES) < 0.08
    assert "plain ERM 0.33" in ring.report(records, Run()).paragraphs[0]


def test_the_bounds_hold_and_only_lemma_2s_middle_term_tells_the_learners_apart():
    records = tightness.on_random_cases(tightness.Batch(0, 0))
    records += run_all(tightness.on_fits, [Case(0.1, n, 0) for n in (1000, 30_000)])
    assert all(record["lhs"] <= record["rhs"] + 1e-9 for record in records)
    last = {one["method"]: one for one in where(records, lemma="Lemma 2", n=30_000)}
    assert max(abs(one[term]) for one in last.values() for term in ("term1", "term3")) < 0.02
    assert last["erm"]["term2"] > 0.1 > 0.002 > last["plugin"]["term2"] + last["balanced"]["term2"]
    assert tightness.report(records, Run()).paragraphs[0].startswith("0 of 310 cases break")
    records[0]["holds"] = False
    assert tightness.report(records, Run()).paragraphs[0].startswith("1 of 310 cases break")
