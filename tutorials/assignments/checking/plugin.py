"""What turns a pytest run into a marked assignment?

This plugin loads the submission, makes every run try the same inputs, puts a short message in
place of each traceback, and adds up the points. Students and the grader both run it.

Read next: any assignment's checks, such as ``test_a1.py``.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Generator
from functools import cache
from pathlib import Path
from typing import Any

import pytest
from hypothesis import settings

from .messages import FILE_NAME, Mistake, OutOfMemory, explain, shorten
from .randomness import repeatable, without_shrinking
from .student import Student
from .tasks import worth

LONGEST_MESSAGE = 3000
CHECKS = pytest.StashKey[list[pytest.Item]]()

settings.load_profile("marking")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("assignment").addoption
    add("--task", action="append", metavar="NAME", help="run only this task's checks")
    add("--submission", metavar="FILE", help="check this file in place of starter.py")
    add("--student", metavar="ID", help="use this ID in place of the file's STUDENT_ID")
    add("--figure", metavar="FILE", help="save the figure that explore() returns")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "task(task, points): what a check counts towards")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Keep the tasks that ``--task`` asks for."""
    names = list(dict.fromkeys(worth(item)[0].name for item in items))
    wanted = config.getoption("task") or names
    if unknown := [name for name in wanted if name not in names]:
        raise pytest.UsageError(f"there is no task {unknown[0]!r}; choose from {', '.join(names)}")
    items[:] = [item for item in items if worth(item)[0].name in wanted]


@cache
def load(path: Path, student_id: str | None) -> Student:
    """Import a submission, once."""
    with repeatable(), without_shrinking():
        return Student(path, student_id)


@pytest.fixture(scope="module")
def student(request: pytest.FixtureRequest) -> Student:
    """The submission. If it cannot be imported, every check fails with the reason."""
    option = request.config.getoption
    loaded = load(
        Path(option("submission") or request.path.with_name(FILE_NAME)), option("student")
    )
    if loaded.load_error:
        raise Mistake(loaded.load_error)
    return loaded


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, None, None]:
    with repeatable():
        yield


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Count anything but a clean return as a failure, a skip included, and word it."""
    report = yield
    if call.excinfo is not None:
        report.outcome, report.longrepr = "failed", _message(item, call.excinfo.value)
    return report


def _message(item: pytest.Item, error: BaseException) -> str:
    if isinstance(error, Mistake | OutOfMemory):
        text = str(error)
    else:  # a plain assert failed, or the check could not use what was returned
        caller = getattr(item, "funcargs", {}).get("student")
        text = f"{caller.last_call() if caller else ''}\n{explain(error, 'The check')}".strip()
    reread = worth(item)[0].reread
    return shorten(text, LONGEST_MESSAGE) + (f"\nReread:   {reread}" if reread else "")


def pytest_collection_finish(session: pytest.Session) -> None:
    session.config.stash[CHECKS] = session.items


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    """Print the points of each task that was run."""
    passed = {report.nodeid for report in terminalreporter.stats.get("passed", [])}
    earned: dict[str, float] = defaultdict(float)
    possible: dict[str, float] = defaultdict(float)
    unfinished = set()
    for item in config.stash.get(CHECKS, []):
        task, points = worth(item)
        if item.nodeid not in passed:
            unfinished.add(task.name)
        earned[task.name] += points * (item.nodeid in passed)
        possible[task.name] += points
    terminalreporter.section("points")
    for name, most in possible.items():
        state = "not ready to be" if name in unfinished else "ready to be"
        marks = f"{earned[name]:g} of {most:g}" if most else f"{state} marked by your instructor"
        terminalreporter.line(f"{name:<14}{marks}")
    terminalreporter.line(f"{'total':<14}{sum(earned.values()):g} of {sum(possible.values()):g}")
