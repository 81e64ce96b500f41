"""What happens when Gradescope runs the autograder?

Gradescope puts the upload in ``submission/`` and describes it in ``submission_metadata.json``.
It reads ``results/results.json`` afterwards, and shows standard output to staff alone.

Read next: :mod:`grader.cli`.
"""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path

from checking.student import normal_id

from .reports import as_json, results
from .runner import Rules, mark
from .submissions import read_submission

UNFINISHED = "The autograder did not finish. Please tell your instructor."


def mark_upload(root: Path, rules: Rules) -> None:
    """Mark the upload under ``root``, with the seed taken from the uploader's email address."""
    target = root / "results" / "results.json"
    target.parent.mkdir(exist_ok=True)
    target.write_text(as_json({"score": 0, "output": UNFINISHED}), "ascii")
    submission = read_submission(root / "submission")
    emails = _emails(root / "submission_metadata.json")
    marks = mark(submission, rules) if len(emails) != 1 else None
    if marks is None or (emails and marks.student_id not in emails):  # a group may use any member's
        marks = mark(replace(submission, student_id=emails[0]), rules)
    target.write_text(as_json(results(marks)), "ascii")
    for flag in marks.flags:
        print(f"Flag: {flag}")


def _emails(metadata: Path) -> list[str]:
    """Return the uploaders' addresses. A trial run may have none, and then the file's ID counts."""
    users = json.loads(metadata.read_bytes()).get("users") if metadata.exists() else None
    return [normal_id(user["email"]) for user in users or [] if user.get("email")]
