"""Seeded Hypothesis profiles. Choose the long one with --hypothesis-profile=thorough."""

import matplotlib
from hypothesis import HealthCheck, Phase, settings

from tests.tally import pytest_terminal_summary  # noqa: F401  (a hook, found by its name)

matplotlib.use("Agg")

collect_ignore = ["grading"]  # slow; run by `python -m pytest tests/grading`

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=100_000)
# To kill a mutant it is enough to fail, so this profile does not shrink.
settings.register_profile(
    "mutants", settings.get_profile("quick"), max_examples=25, phases=[Phase.generate]
)
settings.load_profile("quick")
