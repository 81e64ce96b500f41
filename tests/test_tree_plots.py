"""The pictures show what the models do."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from reference.erm import BalancedERM
from reference.plots import as_png
from reference.tree import HellingerTree
from reference.tree_plots import (
    PALE,
    on_roc_plane,
    plot_boundary,
    plot_criteria,
    plot_partition,
    plot_tree,
)
from tests.test_tree import noisy

X, Y = noisy(200, 2)
TREE = HellingerTree(max_leaves=6).fit(X, Y)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_the_tree_shows_every_node_down_to_the_depth_asked_for():
    model = HellingerTree(2).fit([[0], [1], [2], [3]], ["ok", "$x^$", "ok", "ok"])
    ax = plot_tree(model, names=["$a^$"])
    boxes = {text.get_text(): text.get_position() for text in ax.texts if "\n" in text.get_text()}
    assert boxes == {
        "\\$a^\\$\n< 1.5\n3 of 4": (1.25, 0),
        "\\$a^\\$\n< 0.5\n1 of 2": (0.5, 1),
        "predict ok\n1 of 1": (0, 2),
        "predict \\$x^\\$\n0 of 1": (1, 2),
        "predict ok\n2 of 2": (2, 1),
    }
    assert as_png(ax.figure).startswith(b"\x89PNG")
    assert "more cuts\n1 of 2" in [text.get_text() for text in plot_tree(model, max_depth=1).texts]


def test_each_row_lies_in_one_box_whose_colour_is_its_prediction():
    boxes = plot_partition(TREE, X, Y).collections[-1]
    inside = np.array([path.contains_points(X) for path in boxes.get_paths()])
    assert inside.shape == (6, 200) and (inside.sum(axis=0) == 1).all()
    colours = boxes.get_facecolor()[inside.argmax(axis=0), :3]
    assert colours == pytest.approx(np.array(PALE)[TREE.predict(X)])


def test_the_boundary_of_a_linear_model_is_drawn_where_its_score_is_zero():
    model, (_, ax) = BalancedERM(lam=0.01).fit(X, Y), plt.subplots()
    assert plot_boundary(model, X, Y, ax) is ax
    line = ax.collections[-1].get_paths()[0].vertices
    assert len(line) > 100 and np.abs(model.decision_function(line)).max() < 0.05
    assert ax.get_title() == f"AM {model.score(X, Y):.3f} on these rows"


def test_anyones_classifier_on_a_data_frame_and_one_that_draws_no_boundary():
    frame = pytest.importorskip("pandas").DataFrame(X, columns=["dose", "age"])
    peer = pytest.importorskip("sklearn.naive_bayes").GaussianNB().fit(frame, Y)
    assert plot_boundary(peer, frame, Y).get_xlabel() == "dose"
    assert (
        plot_boundary(HellingerTree(max_leaves=1).fit(X, Y), X, Y).get_title().startswith("AM 0.5")
    )


def test_only_hellingers_contours_stay_put():
    assert plot_criteria().get_suptitle().endswith("changes: Hellinger")
    assert plot_criteria(0.1, ["misclassification"]).get_suptitle().endswith("none")
    fpr, tpr = np.array(0.2), np.array(0.9)
    # Of 20 rows, (9, 2) go one way and (1, 8) the other.
    assert on_roc_plane("gini", fpr, tpr, 0.5) == pytest.approx(0.5 - (36 / 11 + 16 / 9) / 20)


def test_what_cannot_be_drawn_is_refused_before_a_figure_opens():
    with pytest.raises(ValueError, match="the plane has 2 features, but X has 3"):
        plot_boundary(TREE, *noisy(50, 3))
    with pytest.raises(ValueError, match="not fitted"):
        plot_partition(HellingerTree(), X, Y)
    with pytest.raises(ValueError, match="lower max_depth"):
        plot_tree(HellingerTree(2).fit(*noisy(1000, 2)), max_depth=99)
    assert not plt.get_fignums()
