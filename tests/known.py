"""Worked cases from exact arithmetic, kept in data/known_values.json."""

import json
from pathlib import Path

import pytest

KNOWN = json.loads((Path(__file__).parent / "data" / "known_values.json").read_text("utf-8"))


def cases(kind):
    """Parametrise a test with the inputs and the expected values of every case of this kind."""
    found = [case for case in KNOWN["cases"] if case["kind"] == kind]
    assert found, kind
    values = [pytest.param(case["input"], case["expected"], id=case["id"]) for case in found]
    return pytest.mark.parametrize(("inputs", "expected"), values)


def exactly(value):
    return pytest.approx(value, rel=KNOWN["about"]["rtol"], abs=KNOWN["about"]["atol"])
