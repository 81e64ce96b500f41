"""A message is part of the product, so some tests hold it to the letter."""

import re

import pytest


def refused(message):
    """Expect a ``ValueError`` with exactly this text."""
    return pytest.raises(ValueError, match=f"^{re.escape(message)}$")
