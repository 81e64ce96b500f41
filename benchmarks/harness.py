"""How much faster are we than the fastest peer setting that is just as accurate?

A family is a module with a target and a function that yields rows::

    def rows() -> Iterator[Row]:
        for name, X, y in samples("thyroid", (50_000, 20)):
            yield Row(
                "logistic fit", name,
                ours=partial(fit_ours, X, y),
                peers={"lbfgs": partial(fit_peer, X, y, "lbfgs"), "newton": ...},
                check=lower("objective", partial(objective, X, y), tolerance=1e-7),
            )

    FAMILY = Family(rows, target=3)

A check gets what ``ours`` and one peer returned, and is not timed. Each row is measured
before the next is asked for, so inputs need not all fit in memory at once.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

Call = Callable[[], Any]
MOST_REPEATS = 200


class Verdict(NamedTuple):
    """Whether each side is as accurate as the other, to within a tolerance, and the evidence."""

    ours_holds: bool
    peer_holds: bool
    evidence: str


Check = Callable[[Any, Any], Verdict]


@dataclass(frozen=True)
class Row:
    """One feature on one input. ``reason`` explains a ratio under 1 that has to stay."""

    feature: str
    input: str
    ours: Call
    peers: Mapping[str, Call]
    check: Check
    reason: str = ""


@dataclass(frozen=True)
class Family:
    """Rows that share a geometric mean. ``features`` gives some a target of their own too."""

    rows: Callable[[], Iterable[Row]]
    target: float
    features: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """A measured row. Times are in seconds."""

    feature: str
    input: str
    ours: float
    peer: str
    theirs: float
    verdict: Verdict
    reason: str

    @property
    def ratio(self) -> float:
        """Above 1, we are faster."""
        return self.theirs / self.ours


def same(tolerance: float = 0.0) -> Check:
    """Both sides must return the same numbers."""

    def check(ours: Any, theirs: Any) -> Verdict:
        a, b = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
        if a.shape != b.shape:
            return Verdict(False, False, f"shapes {a.shape} and {b.shape}")
        gap = float(np.abs(a - b).max(initial=0))
        evidence = f"within {gap:.0e}" if gap else "identical"
        return Verdict(gap <= tolerance, gap <= tolerance, evidence)

    return check


def lower(name: str, measure: Callable[[Any], float], tolerance: float = 0.0) -> Check:
    """Judge each side's result by a measure where less is better, such as an objective."""
    return _judged(name, measure, tolerance, sign=1)


def higher(name: str, measure: Callable[[Any], float], tolerance: float = 0.0) -> Check:
    """Judge each side's result by a measure where more is better, such as held-out AM."""
    return _judged(name, measure, tolerance, sign=-1)


def _judged(name: str, measure: Callable[[Any], float], tolerance: float, sign: int) -> Check:
    def check(ours: Any, theirs: Any) -> Verdict:
        a, b = measure(ours), measure(theirs)
        behind = sign * (a - b)
        evidence = f"{name} {a:.4g}, peer {b - a:+.2g}"
        return Verdict(behind <= tolerance, -behind <= tolerance, evidence)

    return check


def best_time(call: Call, budget: float) -> tuple[float, Any]:
    """Return the shortest time of a call, and its result.

    The first call is a warm-up, and at least two more follow. Only a call that takes over
    ten times the budget is run once: a warm-up would be lost in its time.
    """
    start = perf_counter()
    result = call()
    times = [perf_counter() - start]
    if times[0] <= 10 * budget:
        times = []
        while len(times) < 2 or (sum(times) < budget and len(times) < MOST_REPEATS):
            start = perf_counter()
            call()
            times.append(perf_counter() - start)
    return min(times), result


def measure(row: Row, budget: float) -> Result:
    """Time a row. The fastest peer that is as accurate counts; if none is, the fastest of all."""
    seconds, ours = best_time(row.ours, budget)
    results = []
    for peer, call in row.peers.items():
        peer_seconds, theirs = best_time(call, budget)
        verdict = row.check(ours, theirs)
        results.append(
            Result(row.feature, row.input, seconds, peer, peer_seconds, verdict, row.reason)
        )
    return min(results, key=lambda result: (not result.verdict.peer_holds, result.theirs))


def geometric_mean(results: Iterable[Result]) -> float:
    """Average the ratios so that twice as fast and twice as slow cancel."""
    logs = [math.log(result.ratio) for result in results]
    return math.exp(sum(logs) / len(logs))
