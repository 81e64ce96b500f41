"""How is a failure put into words that a student can act on?

Read next: :mod:`checking.randomness`.
"""

from __future__ import annotations

import traceback
from typing import Any

import numpy as np
import pytest

FILE_NAME = "starter.py"  # what a traceback calls the submission, whatever its real name
LONGEST_VALUE = 700


class Mistake(AssertionError):
    """A failed check. Hypothesis shrinks the input for as long as this is raised."""


class OutOfMemory(BaseException):
    """Not an ``Exception``, so Hypothesis does not fill the memory again on smaller inputs."""


def shorten(text: str, most: int = LONGEST_VALUE) -> str:
    """Cut a text that is too long to read.

    >>> shorten("abcdef", 3)
    'abc ...'
    """
    return text if len(text) <= most else text[:most] + " ..."


def show(value: Any) -> str:
    """Write a value as it would be typed, with arrays as lists.

    >>> show((np.array([[1, 2]]), np.float64(1 / 3), {"f": abs}))
    "([[1, 2]], 0.33333333, {'f': <abs>})"
    """
    if isinstance(value, np.ndarray) and value.ndim:
        return show(list(value[:LONGEST_VALUE]))
    if isinstance(value, np.ndarray | np.generic):
        return show(float(value) if value.dtype.kind == "f" else value.item())
    if isinstance(value, list | tuple):
        inside = ", ".join(map(show, value[:LONGEST_VALUE]))
        return shorten(f"[{inside}]" if isinstance(value, list) else f"({inside})")
    if isinstance(value, dict):
        return shorten("{" + ", ".join(f"{k!r}: {show(v)}" for k, v in value.items()) + "}")
    if isinstance(value, float):
        return repr(float(f"{value:.8g}"))
    if value is None or isinstance(value, int | str):
        return shorten(repr(value))
    # An object's own repr may hold its address, which differs from run to run.
    return f"<{getattr(value, '__name__', type(value).__name__)}>"


def explain(error: BaseException, who: str = "Your code") -> str:
    """Say what the submission did in place of returning, and on which of its lines."""
    if isinstance(error, SyntaxError) and error.filename == FILE_NAME and error.lineno:
        return f"Syntax error on line {error.lineno}: {error.msg}."
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == FILE_NAME]
    where = f"Line {lines[-1]}" if lines else who
    if isinstance(error, NotImplementedError):
        return f"{where} raises NotImplementedError: this part is not written yet."
    if isinstance(error, SystemExit | pytest.exit.Exception):
        return f"{where} exits the program. Return a value instead."
    if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
        return f"{where} skips the check, and a skipped check earns no points."
    # With its input closed, Python raises the first; under pytest's capture, the second.
    if isinstance(error, EOFError) or (isinstance(error, OSError) and "stdin" in str(error)):
        return f"{where} waits for input, but nobody is there to type. Remove input()."
    if isinstance(error, RecursionError):
        return "Your code raises RecursionError: a recursion never reaches its stopping case."
    return f"{where} raises {type(error).__name__}: {shorten(str(error))}"
