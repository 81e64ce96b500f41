"""The corrected interval has the right t, and covers where the usual interval does not."""

import numpy as np
import pytest

from reference.intervals import corrected_interval, student_t
from reference.selection import stratified_splits


@pytest.mark.parametrize("degrees", [1, 2, 9, 99, 5000])
@pytest.mark.parametrize("level", [0.5, 0.95, 0.99])
def test_t_agrees_with_scipy(level, degrees):
    stats = pytest.importorskip("scipy.stats")
    assert student_t(level, degrees) == pytest.approx(stats.t.ppf((1 + level) / 2, degrees), 1e-6)


def test_a_worked_interval():
    """s² = 2 and 1/J + n_test/n_train = 3/4; on one degree of freedom, t = tan(π level / 2)."""
    margin = np.tan(0.95 * np.pi / 2) * 1.5**0.5
    assert corrected_interval([1, 3], 80, 20) == pytest.approx((2, 2 - margin, 2 + margin))


def test_overlapping_splits_need_the_correction():
    """Two fixed rules differ on each row by noise of mean 0, so an interval should hold 0."""
    rng = np.random.default_rng(0)
    tests = np.array([test for _, test in stratified_splits(np.arange(200) < 40, splits=30)])
    differences = rng.normal(size=(200, 200))[:, tests].mean(axis=2)

    def coverage(n_test):
        intervals = [corrected_interval(d, 160, n_test) for d in differences]
        return np.mean([low < 0 < high for _, low, high in intervals])

    assert coverage(n_test=40) > 0.9
    assert coverage(n_test=0) < 0.6


def test_one_split_has_no_interval():
    with pytest.raises(ValueError, match="at least 2"):
        corrected_interval([0.1], 80, 20)
