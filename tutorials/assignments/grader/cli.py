"""What does ``grade.py`` do?

Results go to standard output, and progress to standard error. A mistake in the command ends in one
line and exit status 2. A bad submission is no such mistake: it gets its marks like any other.

Read next: :mod:`grader.course`.
"""

from __future__ import annotations

import argparse
import importlib
import math
import sys
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from reference.cli import exit_status
from reference.formats import printable, save_new, text_table
from reference.parallel import cores

from . import packing, reports
from .course import NAMES, Assignment
from .gradescope import mark_upload
from .marks import Marks, most, score
from .runner import Rules, mark
from .submissions import Submission, find_class, is_class, read_submission

NOT_FULL_MARKS = 1
LEAST_MEGABYTES = 512  # Python, NumPy and Matplotlib need most of this before any check runs
MOST_DEFAULT_JOBS = 4  # each may fill its share of memory


def build_parser() -> argparse.ArgumentParser:
    """Return the parser."""
    parser = argparse.ArgumentParser(description="Mark submissions, or pack an assignment.")
    parser.add_argument("assignment", choices=NAMES)
    parser.add_argument("path", nargs="?", type=Path, help="one file, or a class's folder or zip")
    add = parser.add_argument_group("in place of a path").add_argument
    add("--handout", action="store_true", help="pack the students' zip")
    add("--gradescope", action="store_true", help="pack the autograder's zip")
    add("--autograder", type=Path, metavar="DIR", help="mark the upload in Gradescope's folders")
    add = parser.add_argument
    add("--json", action="store_true", help="print only JSON: for one file, its results.json")
    add("--out", type=Path, default=Path("results"), metavar="DIR", help="default: results")
    add("--extra", type=Path, action="append", default=[], metavar="FILE", help="private tests")
    add("--task", action="append", default=[], metavar="NAME", help="mark only this task")
    add("--id-from-name", action="store_true", help="seed by file or folder name, not STUDENT_ID")
    add("--require-full", action="store_true", help="exit with 1 unless all have full marks")
    add("--seconds", type=float, default=Rules.seconds, help="for each check (default: 10)")
    add("--megabytes", type=int, default=Rules.megabytes, help="for each file (default: 1024)")
    add("--jobs", type=int, default=min(cores(), MOST_DEFAULT_JOBS), help="files marked at once")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    warnings.filterwarnings("ignore", module="<unknown>")  # from parsing students' files
    arguments = build_parser().parse_intermixed_args(argv)
    return exit_status(lambda: _run(arguments, _rules(arguments)))


def _rules(arguments: argparse.Namespace) -> Rules:
    packs = arguments.handout or arguments.gradescope
    if sum(map(bool, [arguments.path, packs, arguments.autograder])) != 1:
        raise ValueError("give either a file or folder to mark, or --handout or --gradescope")
    if not 0 < arguments.seconds < math.inf or arguments.jobs < 1:
        raise ValueError("--seconds and --jobs must be positive numbers")
    if arguments.megabytes < LEAST_MEGABYTES:
        raise ValueError(f"--megabytes must be at least {LEAST_MEGABYTES}, for Python's own needs")
    for path in filter(None, [arguments.path, arguments.autograder, *arguments.extra]):
        if not path.exists():
            raise ValueError(f"{path} does not exist; check the spelling and the current folder")
    assignment = Assignment(arguments.assignment)
    extra = tuple(path.resolve() for path in arguments.extra)
    names = [path.name for path in [*extra, *assignment.files]]
    if len(set(names)) < len(names) or any(path.suffix != ".py" for path in extra):
        raise ValueError("--extra takes .py files, named unlike each other and the handout's files")
    return Rules(assignment, extra, tuple(arguments.task), arguments.seconds, arguments.megabytes)


def _run(arguments: argparse.Namespace, rules: Rules) -> int:
    # Matplotlib's first import indexes the system's fonts, which must not be on a student's clock.
    importlib.import_module("matplotlib.font_manager")
    if arguments.autograder:
        mark_upload(arguments.autograder, rules)
    elif arguments.path:
        everyone = _mark_and_report(arguments, rules)
        if arguments.require_full and any(score(m.checks) < most(m.checks) for m in everyone):
            return NOT_FULL_MARKS
    if arguments.handout:
        _save_zip(arguments, "handout", packing.handout(rules.assignment))
    if arguments.gradescope:
        mark(Submission("trial", "trial"), rules)  # broken private tests are refused here and now
        _save_zip(arguments, "autograder", packing.autograder(rules))
    return 0


def _save_zip(arguments: argparse.Namespace, kind: str, content: bytes) -> None:
    (path,) = save_new(arguments.out, f"{arguments.assignment}-{kind}", {".zip": content})
    print(f"Saved {printable(str(path))}")


def _mark_and_report(arguments: argparse.Namespace, rules: Rules) -> list[Marks]:
    several = is_class(arguments.path)
    if several:
        submissions, left_out = find_class(arguments.path, arguments.out)
    else:
        submissions, left_out = [read_submission(arguments.path)], []
    for name in left_out:
        print(f"Left out, as it is no submission: {printable(name)}", file=sys.stderr)
    if arguments.id_from_name:
        submissions = [replace(each, student_id=each.name) for each in submissions]
    everyone = mark_all(submissions, rules, arguments.jobs)
    if several:
        reports.note_borrowed_ids(everyone)
    try:
        folder = _save_reports(everyone, arguments.out, arguments.assignment)
    finally:  # marks that cannot be saved are still shown
        print(_summary(everyone, several, arguments.json), end="", flush=True)
    print(f"\nSaved gradebook.csv and feedback/ in {printable(str(folder))}", file=sys.stderr)
    return everyone


def _save_reports(everyone: list[Marks], out: Path, assignment: str) -> Path:
    folder = reports.new_folder(out, assignment)
    # Excel takes a CSV file for UTF-8 only if it opens with a byte-order mark.
    (folder / "gradebook.csv").write_bytes(reports.gradebook(everyone).encode("utf-8-sig"))
    for marks in everyone:
        reports.save_student(marks, folder / "feedback")
    return folder


def mark_all(submissions: Sequence[Submission], rules: Rules, jobs: int) -> list[Marks]:
    """Mark the submissions in order, ``jobs`` at a time. Threads do, as each waits on a process."""
    everyone = []
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for marks in pool.map(lambda each: mark(each, rules), submissions):
                everyone.append(marks)
                if len(submissions) > 1:
                    print(f"Marked {len(everyone)} of {len(submissions)}", file=sys.stderr)
        except BaseException:
            rules.stop.set()
            raise
    return everyone


def _summary(everyone: list[Marks], several: bool, as_json: bool) -> str:
    if as_json:
        listed = [{"student": marks.name, **reports.results(marks)} for marks in everyone]
        return reports.as_json(listed if several else reports.results(everyone[0]))
    if not several:
        flags = "".join(f"\nFlag: {printable(flag)}\n" for flag in everyone[0].flags)
        return reports.feedback(everyone[0]) + flags
    rows = [
        [m.name, f"{score(m.checks):g}", "; ".join(filter(None, [m.problem, *m.flags, *m.notes]))]
        for m in everyone
    ]
    header = ["student", f"of {most(everyone[0].checks):g}", "to look at"]
    return text_table([header, *rows], left=(0, 2)) + "\n"
