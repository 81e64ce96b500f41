"""Results as Markdown, which reads well enough in a terminal too."""

from __future__ import annotations

import os
import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from threadpoolctl import threadpool_info

from .harness import Family, Result, geometric_mean

PACKAGES = ("numpy", "scipy", "scikit-learn", "imbalanced-learn")
HEADER = (
    "| Feature | Input | Ours | Peer | Ratio | Peer setting | Accuracy check |\n"
    "| --- | --- | ---: | ---: | ---: | --- | --- |"
)


def machine() -> str:
    """Describe the hardware and the versions."""
    blas = {
        f"{pool['internal_api']} for {pool.get('architecture', 'this processor')}"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    hardware = [f"{platform.system()} {platform.machine()}", f"{os.cpu_count()} cores", *blas]
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    return f"{', '.join(hardware)}; one thread. Python {platform.python_version()}, {versions}."


def _duration(seconds: float) -> str:
    if seconds < 0.9995e-3:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def line(result: Result) -> str:
    """Return one row of the table."""
    notes = [result.verdict.evidence]
    if not result.verdict.ours_holds:
        notes.insert(0, "**FAILED**")
    elif not result.verdict.peer_holds:
        notes.append("no peer setting is as accurate")
    if result.ratio < 1 and result.reason:
        notes.append(result.reason)
    times = _duration(result.ours), _duration(result.theirs), f"{result.ratio:.2f}x"
    cells = [result.feature, result.input, *times, result.peer, "; ".join(notes)]
    return f"| {' | '.join(cells)} |"


def summary(name: str, family: Family, results: Sequence[Result]) -> Iterator[str]:
    """Yield the family's geometric mean beside its target, then those of single features."""
    groups = [(name, family.target, results)] + [
        (f"{feature} alone", target, [result for result in results if result.feature == feature])
        for feature, target in family.features.items()
    ]
    for label, target, group in groups:
        if group:
            mean, slower = geometric_mean(group), sum(result.ratio < 1 for result in group)
            yield (
                f"- **{label}: {mean:.2f}x**, target {target:g}x "
                f"({'met' if mean >= target else 'missed'}); "
                f"geometric mean of {len(group)} rows, {slower} under 1x"
            )
