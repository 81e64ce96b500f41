"""What is known about a submission once it is marked?

Read next: :mod:`grader.reports`.
"""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Check:
    """One test. It earns its points only when a worker has said that it passed."""

    key: str
    title: str
    task: str
    points: float
    private: bool
    passed: bool | None = None  # None until it has been run, or given up
    message: str = ""

    @property
    def score(self) -> float:
        return self.points if self.passed else 0


@dataclass
class Marks:
    """Everything about one submission. Flags and notes are for the instructor alone."""

    name: str
    file: str
    checks: list[Check] = field(default_factory=list)
    student_id: str = ""
    answer: str = ""
    figure: bytes = b""
    problem: str = ""  # why nothing could be run
    remarks: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def tasks(self) -> dict[str, list[Check]]:
        """The checks of each task, in the handout's order."""
        tasks: dict[str, list[Check]] = {}
        for check in self.checks:
            tasks.setdefault(check.task, []).append(check)
        return tasks

    @property
    def waiting(self) -> list[Check]:
        return [check for check in self.checks if check.passed is None]


def score(checks: list[Check]) -> float:
    """Return the points earned."""
    return round(sum(check.score for check in checks), 6)


def most(checks: list[Check]) -> float:
    """Return the points on offer."""
    return round(sum(check.points for check in checks), 6)
