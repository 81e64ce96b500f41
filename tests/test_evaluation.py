"""``evaluate`` measures the rare class, whatever it is called and whoever made the model."""

import numpy as np
import pytest

from reference.evaluation import MEASURES, evaluate, scores_for


class Cut:
    """Says ``high`` above 0.55, and keeps scikit-learn's convention for its scores."""

    def __init__(self, low, high):
        self.low, self.high, self.classes_ = low, high, np.unique([low, high])

    def predict(self, X):
        return np.where(X[:, 0] > 0.55, self.high, self.low)

    def decision_function(self, X):
        return (X[:, 0] - 0.55) * (1 if self.high == self.classes_[1] else -1)


X = np.array([[0.1], [0.2], [0.3], [0.6], [0.5], [0.9]])
BY_HAND = {  # tp = fn = fp = 1 and tn = 3
    "accuracy": 4 / 6,
    "tpr": 1 / 2,
    "tnr": 3 / 4,
    "precision": 1 / 2,
    "am": 5 / 8,
    "gm": (3 / 8) ** 0.5,
    "hm": 3 / 5,
    "qm": 27 / 32,
    "f1": 1 / 2,
    "g_tp_pr": 1 / 2,
    "auc_roc": 7 / 8,
    "auc_pr": 5 / 6,
}


@pytest.mark.parametrize(("common", "rare"), [(0, 1), (1, 0), (1, 2), ("ok", "fraud"), ("a", "b")])
def test_every_measure_takes_the_rare_class_as_positive(common, rare):
    assert evaluate(Cut(common, rare), X, [common] * 4 + [rare] * 2) == pytest.approx(BY_HAND)
    assert set(MEASURES) == set(BY_HAND)


def test_the_common_class_is_positive_on_request():
    result = evaluate(Cut("ok", "fraud"), X, ["ok"] * 4 + ["fraud"] * 2, pos_label="ok")
    assert (result["tpr"], result["f1"], result["auc_roc"]) == pytest.approx((3 / 4, 3 / 4, 7 / 8))


def test_tiny_probabilities_keep_their_order():
    class Confident:
        classes_ = np.array([0, 1])

        def predict_proba(self, X):
            return np.column_stack([1 - X, X])

    p = np.array([0, 1e-200, 1e-30, 0.5, 1])
    assert (np.diff(scores_for(1, Confident(), p)) > 0).all()
    assert (np.diff(scores_for(0, Confident(), p)) < 0).all()


def test_a_model_fitted_on_other_labels_is_refused():
    with pytest.raises(ValueError, match="use the labels"):
        evaluate(Cut(-1, 1), X, [0] * 4 + [1] * 2)
