"""Why does one file always get one grade?

Hypothesis tries the same inputs in every run and reads no clock, and the submission's own
generators are seeded.

Read next: :mod:`checking.plugin`.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, settings

settings.register_profile(
    "marking",
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
)
settings.register_profile(
    "unshrunk", settings.get_profile("marking"), phases=[Phase.explicit, Phase.generate]
)


@contextmanager
def repeatable() -> Iterator[None]:
    """Seed the generators that a submission might leave unseeded, so that its grade repeats."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 (submissions use the old interface too)
    seeds, default_rng = itertools.count(), np.random.default_rng

    def seeded_rng(seed: Any = None) -> np.random.Generator:
        return default_rng(next(seeds) if seed is None else seed)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(np.random, "default_rng", seeded_rng)
        yield


@contextmanager
def without_shrinking() -> Iterator[None]:
    """Let a student's own properties stop at their first failure. Shrinking can take minutes."""
    settings.load_profile("unshrunk")
    try:
        yield
    finally:
        settings.load_profile("marking")
