"""What the quick and the slow tests of the assignments share."""

import subprocess
import sys

from grader.cli import mark_all
from grader.course import FOLDER, Assignment
from grader.marks import most, score
from grader.runner import Rules
from grader.submissions import Submission

from reference.parallel import cores


def model(name):
    return (FOLDER / "solutions" / f"{name}.py").read_text("utf-8")


def edited(name, old, new):
    """Return a model answer with one passage replaced."""
    assert model(name).count(old) == 1, old
    return model(name).replace(old, new)


def handout_points(name):
    """Return each automatically marked task's points, as the handout's table gives them."""
    lines = (FOLDER / name / "README.md").read_text("utf-8").splitlines()
    rows = [line.split("|") for line in lines if line.startswith(("| Implement", "| Break it"))]
    return {row[2].strip(" `"): int(row[4]) for row in rows}


def mark_sources(name, sources, **limits):
    """Mark a dict of named source texts, without drawing their figures."""
    rules = Rules(Assignment(name), tasks=tuple(handout_points(name)), **limits)
    submissions = [Submission(key, key, text.encode()) for key, text in sources.items()]
    return dict(zip(sources, mark_all(submissions, rules, min(cores(), 4)), strict=True))


def tasks_lost(marks):
    return [task for task, checks in marks.tasks.items() if score(checks) < most(checks)]


def grade(*arguments, cwd):
    """Run grade.py as an instructor would."""
    command = [sys.executable, FOLDER / "grade.py", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
