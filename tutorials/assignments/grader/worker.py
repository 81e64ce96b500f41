"""What happens inside the process that runs a submission?

The worker runs pytest on the checks, and writes one line of JSON to a journal before and after
each. If it dies, the journal shows which check was running. Its exit status means nothing,
since a submission can choose it.

Read next: :mod:`grader.limits`.
"""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any

import pytest

from checking import plugin
from checking.messages import OutOfMemory, shorten
from checking.tasks import worth

from .limits import Sink, Stopwatch, cap_memory

FLOOD = 1_000_000  # characters
LONGEST_ANSWER, LONGEST_ID = 10_000, 200


class Journal:
    """A pytest plugin that records the run for :mod:`grader.runner`."""

    def __init__(self, order: dict[str, Any]) -> None:
        self.order = order
        self.file = Path(order["journal"]).open("a", encoding="ascii")  # noqa: SIM115
        self.sink = Sink(Path(os.devnull).open("wb"), encoding="utf-8")  # noqa: SIM115
        self.failures: list[str] = []

    def write(self, event: str, **details: Any) -> None:
        self.file.write(json.dumps({"event": event, **details}) + "\n")
        self.file.flush()

    def describe(self, item: pytest.Item) -> dict[str, Any]:
        task, points = worth(item)
        return {
            "key": f"{item.path}::{item.nodeid}",
            "title": item.name.removeprefix("test_").replace("_", " "),
            "task": task.name,
            "points": points,
            "private": item.path != Path(self.order["checks"]),
        }

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.write("broken", message=report.longreprtext.strip().splitlines()[-1])

    def pytest_runtestloop(self, session: pytest.Session) -> None:
        """List the checks, drop those that an earlier worker settled, and import the file."""
        self.write("plan", checks=[self.describe(item) for item in session.items])
        done = self.order["settled"]
        session.items[:] = [i for i in session.items if self.describe(i)["key"] not in done]
        cap_memory(self.order["megabytes"])
        self.stopwatch = Stopwatch(self.order["seconds"], self.time_is_up)
        sys.stdout = sys.stderr = self.sink
        option = session.config.getoption
        student = plugin.load(Path(option("submission")), option("student"))
        self.write(
            "loaded",
            problem=student.load_error,
            student_id=shorten(student.id, LONGEST_ID),
            answer=shorten(student.text("ANSWER"), LONGEST_ANSWER),
        )
        if student.load_error:
            os._exit(0)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> None:
        self.key, self.failures = self.describe(item)["key"], []
        self.stopwatch.restart()
        self.write("start", key=self.key)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            self.failures.append(report.longreprtext)
        if report.when == "teardown":
            self.finish()

    def pytest_exception_interact(self, call: pytest.CallInfo[None]) -> None:
        """After a lack of memory, leave the rest to a new worker: a global may still hold it."""
        if call.excinfo is not None and isinstance(call.excinfo.value, OutOfMemory):
            self.finish()
            os._exit(0)

    def finish(self) -> None:
        self.report_flood()
        self.write("end", key=self.key, passed=not self.failures, message="\n".join(self.failures))

    def report_flood(self) -> None:
        if self.sink.written > FLOOD:
            self.write("flood")

    def time_is_up(self) -> None:
        try:
            self.report_flood()
            self.write("late")
        finally:
            os._exit(0)


def main() -> None:
    """Carry out the order in the file named on the command line."""
    order = json.loads(Path(sys.argv[1]).read_bytes())
    pytest.main(order["arguments"], plugins=[plugin, Journal(order)])
    os._exit(0)  # do not wait for a thread that the submission left running


if __name__ == "__main__":
    main()
