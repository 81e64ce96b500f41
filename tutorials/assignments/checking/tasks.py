"""Which task does a check belong to, and what is it worth?

Read next: :mod:`checking.student`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from .messages import Mistake
from .student import Student


@dataclass(frozen=True)
class Task:
    """A named group of checks, and what to reread when one fails.

    After ``auc = Task("auc", "Table 1")``, the line ``@auc(points=4)`` marks a check.
    """

    name: str
    reread: str = ""

    def __call__(self, points: float) -> pytest.MarkDecorator:
        return pytest.mark.task(task=self, points=points)


BREAK_IT = Task("break_it", "the handout, under 'Break it'")
EXPLORE = Task("explore", "the handout, under 'Explore'")
EXTRA = Task("extra")


def worth(item: pytest.Item) -> tuple[Task, float]:
    """Return a check's task and points. An unmarked test is one point of the task "extra"."""
    mark = item.get_closest_marker("task")
    return (mark.kwargs["task"], mark.kwargs["points"]) if mark else (EXTRA, 1)


def explore_check() -> Callable[..., None]:
    """Return the check that there is a figure and an answer. A person marks what they say."""

    def check(student: Any, pytestconfig: pytest.Config) -> None:
        figure = student.explore()
        _require_figure(student, figure)
        if path := pytestconfig.getoption("figure"):
            figure.savefig(Path(path), dpi=100)
        if not student.text("ANSWER"):
            raise Mistake("ANSWER is empty: write your paragraph there.")

    marked: Callable[..., None] = EXPLORE(points=0)(check)
    return marked


def _require_figure(student: Student, figure: Any) -> None:
    drawn = hasattr(figure, "savefig") and any(axes.has_data() for axes in figure.axes)
    student.require(drawn, "a Matplotlib figure with something drawn on it", figure)
