"""How do time and peak memory grow with ten times the rows? ``python -m benchmarks.growth``"""

from __future__ import annotations

import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import reference as ref
from reference.inputs import Floats, Labels

from .harness import Call, best_time
from .inputs import synthetic

Work = Callable[[Floats, Labels], Call]  # prepares, untimed, the call to time


def fitting(model: Any) -> Work:
    return lambda X, y: partial(getattr(model, "fit_resample", None) or model.fit, X, y)


def predicting(model: Any) -> Work:
    return lambda X, y: partial(model.fit(X[:2000], y[:2000]).predict, X)


def reading(folder: Path, X: Floats, y: Labels) -> Call:
    np.savetxt(folder / "table.csv", np.column_stack([X, y]), "%.6g", delimiter=",")
    return partial(ref.read_table, folder / "table.csv")


def features(folder: Path) -> list[tuple[str, str, int, Work]]:
    """Return each feature's name, the order of its algorithm, its usual rows, and its work."""
    return [
        ("AM", "n", 100_000, lambda X, y: partial(ref.am, y, X[:, 0] > 0)),
        ("AUC-ROC", "n log n", 100_000, lambda X, y: partial(ref.auc_roc, y, X[:, 0])),
        ("logistic fit", "n", 100_000, fitting(ref.BalancedERM(lam=0.001))),
        ("hinge fit", "n a step", 100_000, fitting(ref.BalancedERM("hinge", 0.001))),
        ("λ search", "n", 10_000, fitting(ref.BalancedERM())),
        ("RBF fit", "n³, memory n²", 400, fitting(ref.BalancedERM(lam=0.001, kernel="rbf"))),
        ("RBF predict", "n", 10_000, predicting(ref.BalancedERM(lam=0.001, kernel="rbf"))),
        ("over-sampling", "n", 100_000, fitting(ref.RandomOverSampler())),
        ("SMOTE", "n²", 20_000, fitting(ref.SMOTE())),
        ("ENN", "n²", 5000, fitting(ref.EditedNearestNeighbours())),
        ("tree fit", "n log n a level", 100_000, fitting(ref.HellingerTree())),
        ("forest fit", "n log n a level", 3000, fitting(ref.HellingerForest())),
        ("forest predict", "n", 10_000, predicting(ref.HellingerForest())),
        ("Hellinger Net fit", "its tree's", 10_000, fitting(ref.HellingerNet())),
        ("Hellinger Net predict", "n", 100_000, predicting(ref.HellingerNet())),
        ("read_table", "n", 20_000, partial(reading, folder)),
    ]


def cost(work: Work, n: int) -> tuple[float, float]:
    """Return the seconds, and the megabytes allocated at the peak, on n rows of 20 features."""
    _, X, y = synthetic(n, 20)
    call = work(X, y)
    seconds, _ = best_time(call, budget=0.05)
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def main() -> None:
    print("| Feature | Order | Rows | Seconds | Growth | Peak MB | Growth |")
    print("| --- | --- |" + " ---: |" * 5)
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        for name, order, n, work in features(Path(folder)):
            (time, peak), (time_10, peak_10) = cost(work, n), cost(work, 10 * n)
            grown = f"{time_10:.3g} | {time_10 / time:.0f}x | {peak_10:.0f} | {peak_10 / peak:.1f}x"
            print(f"| {name} | {order} | {10 * n:,} | {grown} |", flush=True)


if __name__ == "__main__":
    main()
