"""How does a check call a submission, and compare what comes back?

A check writes ``student.auc_roc(y=y, score=score)``. The function gets copies of the arguments,
and the call is remembered, so that any failure can open with the input that caused it.

Read next: :mod:`checking.messages`.
"""

from __future__ import annotations

import copy
import random
import sys
import unicodedata
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from .messages import FILE_NAME, Mistake, OutOfMemory, explain, show

# Wide enough for any order of summation, and for expected values found by finite differences.
RELATIVE, ABSOLUTE = 1e-6, 1e-7


def normal_id(text: str) -> str:
    """Return an ID without the differences that typing it twice could make.

    >>> normal_id(" Ada@Example.edu ")
    'ada@example.edu'
    """
    return unicodedata.normalize("NFC", text.strip().casefold())


def as_numbers(value: Any) -> Any:
    """Return a value as an array of floats, or None if it is not made of numbers."""
    try:
        return None if value is None else np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return None


def close(got: Any, expected: Any) -> bool:
    """Say whether two values have one shape and the same numbers, up to rounding.

    >>> close((0.1 + 0.2, 1), [0.3, 1.0]), close([1], 1), close(None, 1)
    (True, False, False)
    """
    a, b = as_numbers(got), as_numbers(expected)
    return a is not None and a.shape == b.shape and bool(np.allclose(a, b, RELATIVE, ABSOLUTE))


def oddities(got: Any, expected: Any) -> list[str]:
    """Name the causes of a wrong value that any task can have.

    >>> oddities([[1], [2]], [1, 2]), oddities(1, 2)
    (['the shape is (2, 1), and should be (2,)'], [])
    """
    a, b = as_numbers(got), as_numbers(expected)
    if a is None:
        return []
    if a.shape != b.shape:
        return [f"the shape is {a.shape}, and should be {b.shape}"]
    return ["nan comes from 0 / 0, or the mean of no rows"] if np.isnan(a).any() else []


class Student:
    """A loaded submission. Any attribute that is not defined here is one of its functions."""

    def __init__(self, path: Path, student_id: str | None = None) -> None:
        self.module = sys.modules["starter"] = ModuleType("starter")
        self.module.__file__ = str(path)
        self._last: tuple[str, tuple[Any, ...], dict[str, Any]] | None = None
        self.load_error = self._load(path)
        self.id = normal_id(student_id or self.text("STUDENT_ID"))

    def _load(self, path: Path) -> str:
        """Run the file as an import would. Return what went wrong, if anything did."""
        source = path.read_bytes()  # `compile` knows about byte-order marks and line endings
        if b"\0" in source:
            return "The file is not Python text. Save it as a .py file, in UTF-8."
        try:
            exec(compile(source, FILE_NAME, "exec", dont_inherit=True), vars(self.module))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return f"The file cannot be imported. {explain(error)}"
        return ""

    def text(self, name: str) -> str:
        """Return one of the file's two settings, ``STUDENT_ID`` or ``ANSWER``."""
        value = vars(self.module).get(name)
        return str(value).strip() if isinstance(value, str | int) else ""

    def seeded(self, assignment: str) -> random.Random:
        """Return the generator of this student's own values for one assignment."""
        if not self.id:
            raise Mistake("STUDENT_ID is empty. Set it at the top of the file to get your values.")
        return random.Random(f"{assignment} {self.id}")

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self._call, name)

    def _call(self, name: str, /, *unnamed: Any, **named: Any) -> Any:
        """Call a function. Names only label the message, so a student may rename arguments."""
        self._last = name, unnamed, named
        function = vars(self.module).get(name)
        if not callable(function):
            raise Mistake(f"The file has no function called {name}. Keep the starter's names.")
        try:
            return function(*copy.deepcopy([*unnamed, *named.values()]))
        except KeyboardInterrupt:
            raise
        except MemoryError:
            pass  # leaving the handler frees the frames that hold the memory
        except BaseException as error:
            raise Mistake(f"{self.last_call()}\n{explain(error)}") from error
        raise OutOfMemory(f"{self.last_call()}\nYour code ran out of memory.")

    def last_call(self) -> str:
        """Return the latest call as a line of a message."""
        if self._last is None:
            return ""
        name, unnamed, named = self._last
        arguments = [*map(show, unnamed), *(f"{key}={show(named[key])}" for key in named)]
        return f"Call:     {name}({', '.join(arguments)})"

    def fail(self, expected: str, got: Any, *causes: str) -> NoReturn:
        """Fail, with the latest call, what was expected in words, and what came instead."""
        if got is None and not causes:
            causes = ("a return statement is missing",)
        lines = [self.last_call(), f"Expected: {expected}", f"Got:      {show(got)}"]
        raise Mistake("\n".join([*lines, *(f"Perhaps:  {cause}" for cause in causes)]))

    def require(self, holds: Any, expected: str, got: Any, *causes: str) -> None:
        """Fail unless a property holds."""
        if not holds:
            self.fail(expected, got, *causes)

    def expect(
        self, got: Any, expected: Any, slips: Mapping[str, Any] | None = None, what: str = ""
    ) -> None:
        """Fail unless two values agree. ``slips`` maps common mistakes to the values they give."""
        if not close(got, expected):
            causes = [cause for cause, value in (slips or {}).items() if close(got, value)]
            causes = causes or oddities(got, expected)
            self.fail(f"{what} {show(expected)}".strip(), got, *causes)

    def numbers(self, got: Any, shape: tuple[int, ...], what: str) -> Any:
        """Return a result as finite floats of the given shape, or fail."""
        array = as_numbers(got)
        if array is not None and array.size == 0 and 0 in shape:
            return array.reshape(shape)
        fits = array is not None and array.shape == shape and np.isfinite(array).all()
        self.require(fits, f"{what}: finite numbers, of shape {shape}", got)
        return array

    def parts(self, got: Any, *names: str) -> Any:
        """Return a result that should be a tuple with the named parts, or fail."""
        fits = isinstance(got, tuple | list) and len(got) == len(names)
        self.require(fits, f"a tuple ({', '.join(names)})", got)
        return got
