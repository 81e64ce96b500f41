"""How is a submission marked, whatever it does?

One worker process runs all the checks, since starting one costs more than running them. If it
ends early, the check that was running fails, and a new worker takes the rest. So a submission
loses only what it broke.

Read next: :mod:`grader.worker`.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reference.parallel import ONE_THREAD

from .course import FOLDER, ROOT, STARTER, Assignment
from .flags import library_calls
from .limits import TICK
from .marks import Check, Marks
from .submissions import Submission

# A worker cannot time itself while stuck in compiled code, so it is also watched from outside.
# That watch sees only the wall clock, and must allow for a busy machine.
PATIENCE, START_UP_SECONDS = 6, 300
ENDED = (
    "Your code ended the process before it returned: it called os._exit, crashed, or was "
    "killed by the system for want of memory."
)
FLOODED = "Your code printed over a million characters, which were thrown away. Remove the prints."

PARSING = threading.Lock()  # `ast.parse` is not safe in threads on every Python

Event = dict[str, Any]


@dataclass(frozen=True)
class Rules:
    """What to run, and within which limits. Setting ``stop`` ends every worker."""

    assignment: Assignment
    extra: tuple[Path, ...] = ()
    tasks: tuple[str, ...] = ()
    seconds: float = 10
    megabytes: int = 1024
    stop: threading.Event = field(default_factory=threading.Event)


def mark(submission: Submission, rules: Rules) -> Marks:
    """Run the checks on one submission, in a folder of its own."""
    marks = Marks(submission.name, submission.file)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        while not marks.checks or marks.waiting:
            _record(_run_worker(submission, rules, marks, folder), marks, rules)
        if (folder / "figure.png").is_file():
            marks.figure = (folder / "figure.png").read_bytes()
    if submission.problem:
        _give_up(marks, submission.problem)
    with PARSING:
        marks.flags = library_calls(submission.source, rules.assignment.graded_functions)
    return marks


def _run_worker(submission: Submission, rules: Rules, marks: Marks, folder: Path) -> list[Event]:
    """Start a worker on the checks that are left, and return its journal."""
    journal, errors, work = folder / "journal", folder / "errors", folder / "work"
    work.mkdir(exist_ok=True)
    (work / STARTER).write_bytes(submission.source)
    journal.write_bytes(b"")
    order = {
        "arguments": _pytest_arguments(submission, rules, work),
        "checks": str(rules.assignment.checks),
        "journal": str(journal),
        "settled": [check.key for check in marks.checks if check.passed is not None],
        "seconds": rules.seconds,
        "megabytes": rules.megabytes,
    }
    (folder / "order").write_text(json.dumps(order), "ascii")
    command = [sys.executable, "-m", "grader.worker", str(folder / "order")]
    nowhere = subprocess.DEVNULL
    with errors.open("wb") as log:
        process = subprocess.Popen(
            command, stdin=nowhere, stdout=nowhere, stderr=log, cwd=work, env=_environment()
        )
    in_time = _wait(process, journal, rules)
    # A last line that lacks its line break was cut short.
    events = [json.loads(line) for line in journal.read_bytes().split(b"\n")[:-1]]
    _require_plan(events, errors)
    return events if in_time else [*events, {"event": "late"}]


def _pytest_arguments(submission: Submission, rules: Rules, work: Path) -> list[str]:
    return [
        *map(str, [rules.assignment.checks, *rules.extra]),
        *("-c", str(FOLDER / "pytest.ini"), "--noconftest", "--capture=no"),
        *("-p", "no:cacheprovider", "-p", "no:warnings", "-p", "no:logging"),
        f"--submission={work / STARTER}",
        f"--figure={work.parent / 'figure.png'}",
        f"--student={submission.student_id}",
        *(f"--task={task}" for task in rules.tasks),
    ]


def _environment() -> dict[str, str]:
    """Return the worker's environment, less whatever could make two runs differ."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    path = [str(FOLDER), str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {
        **kept,
        **ONE_THREAD,
        "PYTHONPATH": os.pathsep.join(path),
        "PYTHONHASHSEED": "0",
        "PYTHONOPTIMIZE": "",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "MPLBACKEND": "Agg",
    }


def _wait(process: subprocess.Popen[bytes], journal: Path, rules: Rules) -> bool:
    """Wait for a worker. Kill it, and return False, if its journal stands still for too long."""
    size, left = 0, float(START_UP_SECONDS)
    try:
        # Ticks are counted, and no clock is read, so a suspended laptop costs nobody a mark.
        while process.poll() is None and left > 0:
            if rules.stop.wait(TICK):
                raise KeyboardInterrupt
            left -= TICK
            if (grown := journal.stat().st_size) != size:
                size, left = grown, PATIENCE * rules.seconds
        return left > 0
    finally:
        process.kill()
        process.wait()


def _require_plan(events: list[Event], errors: Path) -> None:
    """Refuse to go on if the checks could not be listed. That is never the student's doing."""
    if events and events[0]["event"] == "plan" and events[0]["checks"]:
        return
    said = [event["message"] for event in events if event["event"] == "broken"]
    said += errors.read_text("utf-8", "replace").strip().splitlines()[-1:]
    reason = (
        said[0].removeprefix("E ").removeprefix("ERROR:").strip() if said else "no reason given"
    )
    raise ValueError(f"the checks could not be started: {reason}")


def _record(events: list[Event], marks: Marks, rules: Rules) -> None:
    """Enter one journal in the marks. Each journal settles at least one check."""
    marks.checks = marks.checks or [Check(**check) for check in events[0]["checks"]]
    by_key, before = {check.key: check for check in marks.checks}, len(marks.waiting)
    last = {event["event"]: event for event in events}
    for event in events:
        if event["event"] == "end":
            check = by_key[event["key"]]
            check.passed, check.message = event["passed"], event["message"]
    if "flood" in last:
        marks.remarks = [FLOODED]
    late = f"Your code was still running after {rules.seconds:g} seconds, and was stopped."
    reason = f"{late} Look for a loop that never ends." if "late" in last else ENDED
    if "loaded" not in last:
        return _give_up(marks, f"The file cannot be imported. {reason}")
    marks.student_id, marks.answer = last["loaded"]["student_id"], last["loaded"]["answer"]
    if last["loaded"]["problem"]:
        return _give_up(marks, last["loaded"]["problem"])
    running = by_key[last["start"]["key"]] if "start" in last else None
    if (running and running.passed is None) or len(marks.waiting) == before:
        _blame(marks, reason, whole_task="late" in last)
    return None


def _blame(marks: Marks, reason: str, whole_task: bool) -> None:
    """Fail the check that was running. A hang takes the rest of its task along, to save time."""
    culprit = marks.waiting[0]
    for check in marks.waiting:
        if check is culprit or (whole_task and check.task == culprit.task):
            check.passed, check.message = False, reason


def _give_up(marks: Marks, problem: str) -> None:
    marks.problem = problem
    for check in marks.checks:
        check.passed, check.message = False, ""
