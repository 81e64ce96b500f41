"""How do marks become feedback, a gradebook and Gradescope's results?

Names, answers and error messages come from students, so all three formats keep them as text.
Flags and notes reach the instructor only.

Read next: :mod:`grader.packing`.
"""

from __future__ import annotations

import itertools
import json
import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reference.formats import csv_table, printable, save_new

from .course import DEMO_IDS
from .marks import Check, Marks, most, score

BY_HAND = "Explore (20 points) is marked by your instructor, and is not in this score."


def _plain(text: str) -> str:
    return "\n".join(map(printable, text.splitlines()))


def _failures(checks: Sequence[Check]) -> str:
    """List the failed checks, and give each distinct message once."""
    lines, said = [], {""}
    for check in checks:
        if not check.passed:
            cost = f" (-{check.points:g})" if check.points else ""
            lines.append(f"Failed: {check.title}{cost}")
            if check.message not in said:
                said.add(check.message)
                lines.append(textwrap.indent(check.message, "    "))
    return _plain("\n".join(lines))


def _preamble(marks: Marks) -> list[str]:
    seed = f"Your values come from the ID {marks.student_id}." if marks.student_id else ""
    return [printable(line) for line in [marks.problem, *marks.remarks, seed, BY_HAND] if line]


def feedback(marks: Marks) -> str:
    """Return what one student reads."""
    total = f"{printable(marks.name)}: {score(marks.checks):g} of {most(marks.checks):g}"
    blocks = ["\n".join([total, *_preamble(marks)])]
    for task, checks in {} if marks.problem else marks.tasks.items():
        points = f"{score(checks):g} of {most(checks):g}" if most(checks) else "no points here"
        blocks.append(f"{task}: {points}\n{textwrap.indent(_failures(checks), '  ')}".strip())
    if marks.answer:
        blocks.append(f"Your written answer:\n{textwrap.indent(_plain(marks.answer), '  ')}")
    return "\n\n".join(blocks) + "\n"


def results(marks: Marks) -> dict[str, Any]:
    """Return Gradescope's ``results.json``: one test for each task, and private ones apart."""
    tests = []
    for number, (task, checks) in enumerate(marks.tasks.items(), 1):
        for private in (False, True):
            if group := [check for check in checks if check.private == private]:
                tests.append(_test(str(number), task, group, marks.problem))
    return {
        "score": score(marks.checks),
        "output": "\n".join(_preamble(marks)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
        "extra_data": {"student_id": marks.student_id, "flags": marks.flags, "notes": marks.notes},
    }


def _test(number: str, task: str, checks: list[Check], problem: str) -> dict[str, Any]:
    private = checks[0].private
    return {
        "number": number,
        "name": f"{task} (private)" if private else task,
        "score": score(checks),
        "max_score": most(checks),
        "status": "passed" if all(check.passed for check in checks) else "failed",
        "output": printable(problem) or _failures(checks),
        "visibility": "after_published" if private else "visible",
    }


def as_json(content: object) -> str:
    """Return JSON in ASCII, which every terminal and every reader takes."""
    return json.dumps(content, indent=2) + "\n"


def note_borrowed_ids(everyone: Sequence[Marks]) -> None:
    """Note each ID that would let a student hand in somebody else's witness."""
    uses = Counter(marks.student_id for marks in everyone)
    for marks in everyone:
        if marks.student_id in DEMO_IDS:
            marks.notes.append("the ID is a demo ID, whose answers are public")
        elif marks.student_id and uses[marks.student_id] > 1:
            marks.notes.append(f"the ID is in {uses[marks.student_id]} submissions")


def gradebook(everyone: Sequence[Marks]) -> str:
    """Return a CSV table with one row for each student."""
    tasks = [task for task, checks in everyone[0].tasks.items() if most(checks)]
    header = ["student", "id", "file", *tasks, "total", "out_of", "flags", "notes", "answer"]
    rows = [
        [
            *map(_not_a_number, [marks.name, marks.student_id, marks.file]),
            *(score(marks.tasks[task]) for task in tasks),
            score(marks.checks),
            most(marks.checks),
            "; ".join(marks.flags),
            "; ".join(filter(None, [marks.problem, *marks.notes])),
            " ".join(marks.answer.split()),
        ]
        for marks in everyone
    ]
    return csv_table([header, *rows])


def _not_a_number(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet would change by reading it as a number.

    >>> [_not_a_number(name) for name in ["007", "3-4", "1e5", "20271234", "Ada"]]
    ["'007", "'3-4", "'1e5", '20271234', 'Ada']
    """
    numeric = re.fullmatch(r"\d[\d\s.,:/%eE+-]*", name)
    return f"'{name}" if numeric and not re.fullmatch(r"[1-9]\d{0,10}", name) else name


def new_folder(parent: Path, stem: str) -> Path:
    """Make ``stem``, or else ``stem-2``, ..., so that a gradebook with marks added is kept."""
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    folder = next(parent / name for name in names if not (parent / name).exists())
    folder.mkdir(parents=True)
    return folder


def save_student(marks: Marks, folder: Path) -> None:
    """Write one student's feedback, results and figure, under a name that any system accepts."""
    stem = re.sub(r"[^\w@-]+", "_", marks.name)[:50]
    if re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", stem):  # Windows keeps these for devices
        stem += "_"
    contents = {".txt": feedback(marks).encode(), ".json": as_json(results(marks)).encode()}
    save_new(folder, stem, contents | ({".png": marks.figure} if marks.figure else {}))
