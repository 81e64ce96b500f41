"""The slides' experiments measure what they say, and their reports say what was measured."""

from itertools import pairwise, product

import matplotlib.pyplot as plt
import numpy as np
import pytest

from reference import (
    HellingerNet,
    HellingerTree,
    RandomForest,
    ablation,
    compare,
    load_dataset,
    net_regret,
    net_sizes,
    optimal_am,
    optimal_zero_one_risk,
    simulation,
    slides_tables,
    zero_one_regret,
)
from reference.cli import main
from reference.experiment import Run
from reference.hellinger_net import LITERAL
from reference.moons import GRID, moons, roc_area, sample_moons
from reference.selection import stratified_splits
from reference.slides_protocol import READINGS, Fit, gain, measure_entrants, run_fit

GRID_ERROR = 3e-4  # of a sum over cells in place of an integral
SAMPLING_ERROR = 0.006  # about four standard errors of a rate among 100,000 rows


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def invented(methods, am, sets=("breast_cancer", "german"), splits=2):
    """Return records in which AM is ``am(method)``, and the j-th reading is j/100 higher."""
    return [
        {"dataset": name, "method": method, "split": split}
        | {key: am(method) + j / 100 for j, key in enumerate(READINGS)}
        for split, name, method in product(range(splits), sets, methods)
    ]


def words(report):
    return "\n".join(report.paragraphs)


# Real data


def test_a_fit_is_scored_as_compare_scores_it():
    data = load_dataset("breast_cancer")  # it has missing values
    models = {"am": HellingerTree(), "am_at_half": HellingerTree(threshold=0.5)}
    board = compare(data, methods=models, splits=3, random_state=4)
    records = [run_fit(Fit(data, split, "", HellingerTree(), seed=4))[0] for split in range(3)]
    for reading in models:
        assert [one[reading] for one in records] == pytest.approx(board.scores[reading]["am"])
    assert [one["auc_roc"] for one in records] == pytest.approx(board.scores["am"]["auc_roc"])


def test_the_two_flattering_readings_agree_with_brute_force():
    data = load_dataset("german")
    [(train, test)] = stratified_splits(data.y, 1)
    tree = HellingerTree(max_leaves=8).fit(data.X[train], data.y[train])

    def am(rows, cut):
        answers, y = tree.predict_proba(data.X[rows])[:, 1] > cut, data.y[rows]
        return (answers[y == 1].mean() + 1 - answers[y == 0].mean()) / 2

    [record] = run_fit(Fit(data, 0, "", HellingerTree(max_leaves=8)))
    assert record["am_best_cut"] == pytest.approx(max(am(test, c) for c in tree.tree_.mean))
    assert record["am_training"] == pytest.approx(am(train, 0.3))


def test_entrants_are_seeded_by_the_run_and_not_by_the_workers():
    entrants, sets = {"RF": RandomForest(3)}, [load_dataset("breast_cancer")]
    one, two, other = (
        measure_entrants(entrants, sets, run, splits=2) for run in (Run(), Run(jobs=2), Run(seed=1))
    )
    assert one == two != other
    assert not hasattr(entrants["RF"], "classes_")


def test_a_gain_is_paired_by_split_and_its_margin_allows_for_overlap():
    ams = {"a": [[0.6, 0.9], [0.5, 0.7]], "b": [[0.5, 0.8], [0.6, 0.6]]}
    records = [
        {"method": method, "dataset": i, "split": j, "am": ams[method][i][j]}
        for j, i, method in product(range(2), range(2), ams)
    ]
    # The splits' mean gains are 0 and 0.1, and t on one degree of freedom is tan(0.475 π).
    margin = np.tan(0.475 * np.pi) * np.sqrt(0.005) * np.sqrt(1 / 2 + 1 / 4)
    assert gain(records, "a", "b") == f"+0.050 ± {margin:.3f}"


def test_the_data_table_is_the_slides_but_for_one_row_of_page_blocks():
    table = slides_tables.data_table(Run().datasets(slides_tables.SETS))
    assert table.splitlines()[2:] == [
        "| breast_cancer | 286 | 9 | 201 | 85 | 0.41 |",
        "| german | 1000 | 20 | 700 | 300 | 0.40 |",
        "| page_blocks | 5472 | 10 | 4913 | 559 | 0.80 |",
    ]


def test_the_slides_cv_is_the_variation_of_the_class_sizes_in_four_rows_of_five():
    printed = {(201, 85): 0.41, (700, 300): 0.4, (4913, 560): 0.8, (500, 268): 0.3, (400, 80): 0.56}
    ours = {sizes: slides_tables.class_variation(*sizes) for sizes in printed}
    assert ours == pytest.approx({sizes: np.std(sizes) / np.mean(sizes) for sizes in printed})
    assert [sizes for sizes in printed if round(ours[sizes], 2) != printed[sizes]] == [(400, 80)]


def test_the_tables_report_names_the_best_rival_and_keeps_the_readings_apart():
    ams = {"Hellinger Net": 0.7, "RBFN": 0.8, "literal net": 0.9}
    report = slides_tables.report(invented(slides_tables.ROWS, lambda m: ams.get(m, 0.6)), Run())
    assert report.paragraphs[0].startswith(
        "Hellinger Net averages AM 0.700 and ROC area 0.710, where the slides report 0.766. "
        "Its best rival (RBFN) averages AM 0.800."
    )
    text = words(report)
    assert "| RBFN | 0.800 (0.00) | 0.810 | 0.800 (0.00) | 0.810 | 0.800 | 0.820 |" in text
    assert "| Hellinger Net less RBFN | -0.100 ± 0.000 |" in text
    assert "cannot be bundled: indian-business-school, pima" in text


def test_a_users_pima_joins_the_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(slides_tables, "ROWS", dict.fromkeys(slides_tables.ROWS, "ct"))  # for speed
    rows = [f"{i % 7 / 2 + 100 * (i >= 30)},{'ill' if i >= 30 else 'well'}" for i in range(50)]
    (tmp_path / "mine.csv").write_text("\n".join(["glucose,state", *rows]))
    assert (
        main(
            [
                "reproduce",
                "slides-tables",
                "--quick",
                "--jobs=1",
                "--sets=pima",
                "--data=pima=mine.csv",
            ]
        )
        == 0
    )
    page = (tmp_path / "results/report-quick.md").read_text(encoding="utf-8")
    assert "| pima | 50 | 1 | 30 | 20 | 0.20 |" in page
    assert "| the slides' figure | 0.809 |\n| AM | 1.000 |" in page
    assert "cannot be bundled: indian-business-school." in page


# The simulation


def test_the_moons_are_scikit_learns():
    datasets = pytest.importorskip("sklearn.datasets")
    theirs, labels = datasets.make_moons((100_000, 100_000), noise=0.5, random_state=0)
    ours, y = sample_moons(200_000, 0.5)
    D = moons(0.5)
    for a, b, mass in [
        (ours[y > 0], theirs[labels == 1], D.mass * D.eta),
        (ours[y < 0], theirs[labels == 0], D.mass * (1 - D.eta)),
    ]:
        for corner in product((-0.475, 0.525, 1.525), (-0.275, 0.525)):  # on the cells' edges
            exact = 2 * mass @ np.all(corner < GRID, axis=1)
            shares = [np.all(rows > corner, axis=1).mean() for rows in (a, b)]
            assert shares == pytest.approx([exact, exact], abs=SAMPLING_ERROR)


def test_the_bayes_am_agrees_with_a_direct_integral_at_every_class_ratio():
    """The best AM is half of the integral of the larger class density."""
    step, t = 0.03, np.exp(1j * np.pi * (np.arange(40) + 0.5) / 40)
    z = np.add.outer(np.arange(-3.51, 4.5, step), 1j * np.arange(-3.01, 3.5, step))[..., None]
    densities = [np.exp(-2 * abs(z - arc) ** 2).mean(-1) * 2 / np.pi for arc in (t, 1 + 0.5j - t)]
    best = np.maximum(*densities).sum() * step**2 / 2
    for p in simulation.CLAIMED:
        assert optimal_am(moons(p)) == pytest.approx(best, abs=GRID_ERROR)


def test_the_roc_area_agrees_with_a_count_of_pairs():
    D, score = moons(0.1), np.round(GRID[:, 0] - GRID[:, 1])
    plus, minus = (
        {s: mass[score == s].sum() / mass.sum() for s in np.unique(score)}
        for mass in (D.mass * D.eta, D.mass * (1 - D.eta))
    )
    pairs = sum(plus[a] * minus[b] * ((a > b) + (a == b) / 2) for a, b in product(plus, minus))
    assert roc_area(D, score) == pytest.approx(pairs)


def test_the_slides_simulation_is_out_of_reach_as_am_but_not_as_accuracy():
    for p, claimed in simulation.CLAIMED.items():
        limit = simulation.bayes_limits(p)
        assert limit["am"] + 0.03 < claimed < limit["accuracy"] < claimed + 0.02


def test_a_score_on_the_grid_is_the_score_on_new_rows():
    trial = simulation.Trial(0.2, 0, "HDRF", n=300)
    [record], (X, y) = simulation.on_moons(trial), sample_moons(20_000, 0.2, random_state=1)
    model = trial.fitted()
    right = (model.predict_proba(X)[:, 1] > 0.5) == (y > 0)
    assert record["am"] == pytest.approx(model.score(X, y), abs=0.015)
    assert record["accuracy"] == pytest.approx(right.mean(), abs=0.015)


def test_the_grid_of_boundaries_has_a_row_for_each_ratio(monkeypatch):
    monkeypatch.setattr(simulation, "ROWS", {"HDDT": "hddt", simulation.NET: "ct"})
    trials = [simulation.Trial(p, 0, m, n=200) for p in simulation.CLAIMED for m in simulation.ROWS]
    records = [record for trial in trials for record in simulation.on_moons(trial)]
    report = simulation.report(records, Run())
    axes = report.figures["-boundaries"].axes
    assert [ax.get_ylabel() for ax in axes[::2]] == ["20% rare", "10% rare", "5% rare"]
    assert axes[2].get_title() == f"HDDT: AM {records[2]['am']:.3f}"
    assert "| always the common class | 0.800 | 0.900 | 0.950 |" in words(report)


# Regret against n


def test_the_square_agrees_with_integrals_along_the_diagonal():
    """η depends on s = x₁ + x₂ alone, and s has a triangular density."""
    s = (np.arange(20_000) + 0.5) / 10_000
    mass, eta = (1 - abs(s - 1)) / 10_000, 1 / (1 + np.exp(13 - 10 * s))
    D, least = net_regret.square(), mass @ np.minimum(eta, 1 - eta)
    assert optimal_zero_one_risk(D) == pytest.approx(least, abs=GRID_ERROR)
    never = np.zeros(len(D.eta))
    for regret in (zero_one_regret(D, never), net_regret.l1_regret(D, never)):
        assert regret == pytest.approx(mass @ eta - least, abs=GRID_ERROR)


def test_the_trees_regret_falls_and_a_fixed_step_undoes_it():
    records = [r for n in (100, 100_000) for r in net_regret.on_square(net_regret.Sample(n, 0))]
    small, (tree, untrained, fixed, best) = records[0], records[4:]
    assert (small["leaves"], tree["leaves"]) == (2, 10)
    assert tree["regret"] < small["regret"] / 3
    assert untrained["regret"] == pytest.approx(tree["regret"], abs=0.002)
    assert fixed["regret"] > 1.5 * tree["regret"]
    assert best["l1_regret"] <= min(fixed["l1_regret"], untrained["l1_regret"])
    text = words(net_regret.report(records, Run()))
    assert f"untrained tree's from {small['regret']:.2f} to {tree['regret']:.3f}" in text
    assert "| 100,000 | 10 | 46,052 | 4.6 | 1.1 | 0.010 | 0.10 |" in text


# From the literal net to the default


def test_the_path_changes_each_setting_once_and_ends_at_the_default():
    nets = [net.get_params() for net in ablation.path().values()]
    changed = [[key for key in a if a[key] != b[key]] for a, b in pairwise(nets)]
    assert list(map(set, changed)) == list(map(set, ablation.STEPS.values()))
    assert sorted(key for keys in changed for key in keys) == sorted(LITERAL)
    assert (nets[0], nets[-1]) == (HellingerNet.literal().get_params(), HellingerNet().get_params())


def test_the_literal_nets_tree_is_the_net_before_training():
    X, y = sample_moons(300, 0.2)
    hard = HellingerNet.literal(steps=0, beta_1=np.inf, beta_2=np.inf).fit(X, y)
    tree = ablation.entrants()[ablation.FIRST_TREE].fit(X, y)
    assert tree.predict(X).tolist() == hard.predict(X).tolist()


def test_each_row_of_the_ablation_is_set_against_the_right_one():
    order = list(ablation.entrants())
    text = words(ablation.report(invented(order, lambda m: 0.5 + order.index(m) / 100), Run()))
    assert text.count("| +0.010 ± 0.000 |") == len(ablation.STEPS) + 1  # and the first control
    assert "| control: random start | 0.650 | 0.650 | 0.650 | +0.020 ± 0.000 | 0.660 |" in text
    assert "| the literal net's tree | 0.670 | 0.670 | 0.670 | +0.170 ± 0.000 |" in text


def test_each_curve_of_sizes_varies_one_setting_and_a_tie_is_no_win():
    entrants = net_sizes.entrants()
    assert repr(entrants["literal net, beta_2=10"]) == repr(HellingerNet.literal(beta_2=10))
    ams = {"literal net, max_leaves=256": 0.8, "literal net, beta_1=10": 0.9}
    text = words(net_sizes.report(invented(entrants, lambda m: ams.get(m, 0.6)), Run()))
    assert "best AM on 1 of these 6 curves" in text
    assert "| k | 4, 16, 64, 256 | 0.600, 0.600, 0.600, 0.800 | +0.200 ± 0.000 |" in text
