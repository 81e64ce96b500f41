"""Where are an assignment's files?

Read next: :mod:`grader.submissions`.
"""

from __future__ import annotations

import ast
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent
ROOT = FOLDER.parent.parent
NAMES = ("a1", "a2", "a3", "a4", "a5", "a6")
STARTER = "starter.py"
DEMO_IDS = ("demo1@example.edu", "demo2@example.edu", "demo3@example.edu")


@dataclass(frozen=True)
class Assignment:
    """One of the folders a1 to a6."""

    name: str

    @property
    def checks(self) -> Path:
        return FOLDER / self.name / f"test_{self.name}.py"

    @property
    def starter(self) -> Path:
        return FOLDER / self.name / STARTER

    @property
    def files(self) -> list[Path]:
        """The assignment's own files. They are listed, so a stray answer is never handed out."""
        others = ["README.md", f"{self.name}_tools.py"]
        return [self.starter, self.checks, *(FOLDER / self.name / name for name in others)]

    @property
    def graded_functions(self) -> list[str]:
        """The starter's functions, apart from the experiment, which may use any library."""
        body = ast.parse(self.starter.read_bytes()).body
        names = [node.name for node in body if isinstance(node, ast.FunctionDef)]
        return [name for name in names if name != "explore"]


def shared_files() -> list[Path]:
    """Return what the checks of every assignment need in order to run."""
    return [FOLDER / "conftest.py", FOLDER / "pytest.ini", *sorted(FOLDER.glob("checking/*.py"))]
