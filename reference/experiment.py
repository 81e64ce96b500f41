"""What is an experiment, to the ``reproduce`` command?

It is a module with two functions, and a row in :data:`reference.reproduce.EXPERIMENTS`::

    def measure(run: Run) -> list[Record]: ...            # the costly part, through run.map
    def report(records: list[Record], run: Run) -> Report: ...  # the figures and the findings

A record is one row of the raw CSV file. A report is worked out from the records alone, titles
included, so it cannot say more than was measured.

Notation: as a function's name, ``measure`` is the verb. Anywhere else a measure is one of the
paper's Table 1, such as AM.

You can skip this module. Read next: :mod:`reference.convergence`, the first experiment.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from .datasets import Dataset, load_dataset
from .inputs import Floats
from .parallel import ordered_map

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Record = dict[str, Any]  # of plain numbers, booleans and text
Task = TypeVar("Task")
Value = TypeVar("Value")

# The documents use these sets too, but we cannot bundle them; data/README.md says why.
UNBUNDLED = (
    *("chemo-a1a", "chemo-pde5", "covtype-binary", "kddcup08", "kddcup98"),
    *("pima", "indian-business-school"),
)


class Report(NamedTuple):
    """Paragraphs and tables in Markdown, and figures under the ends of their file names."""

    paragraphs: list[str]
    figures: dict[str, Figure]


@dataclass(frozen=True)
class Run:
    """What the user asked for, and the way to get it done.

    ``splits`` and ``draws`` are None unless the user overrides an experiment's own numbers.
    ``sets``, if it is not empty, limits the real data, and ``own`` holds the user's copies of
    unbundled sets. Each finished task is added to the file ``journal``, and with ``resume`` a
    task found there is not run again.
    """

    quick: bool = False
    seed: int = 0
    jobs: int = 1
    splits: int | None = None
    draws: int | None = None
    sets: Sequence[str] = ()
    own: Mapping[str, Dataset] = field(default_factory=dict)
    label: str | None = None
    journal: Path | None = None
    resume: bool = False

    def size(self, full: Value, quick: Value) -> Value:
        """Choose between the full setting and the reduced one.

        >>> Run(quick=True).size(full=10, quick=2)
        2
        """
        return quick if self.quick else full

    def datasets(self, names: Iterable[str]) -> list[Dataset]:
        """Return those of the sets that are wanted, and are bundled or supplied by the user.

        >>> [data.name for data in Run().datasets(["pima", "car"])]
        ['car']
        """
        at_hand = [name for name in names if name in self.own or name not in UNBUNDLED]
        wanted = [name for name in at_hand if name in self.sets or not self.sets]
        if at_hand and not wanted:
            raise ValueError(f"--sets leaves this experiment no data; it has {', '.join(at_hand)}")
        return [self.own[name] if name in UNBUNDLED else load_dataset(name) for name in wanted]

    def not_run(self, names: Iterable[str]) -> list[str]:
        """Return a paragraph that lists the sets of which we have no copy, if there are any.

        >>> Run().not_run(["pima", "car"])
        ['Not run, because they cannot be bundled: pima. Give a copy with `--data pima=FILE`.']
        """
        absent = [name for name in names if name in UNBUNDLED and name not in self.own]
        if not absent:
            return []
        remedy = f"Give a copy with `--data {absent[0]}=FILE`."
        return [f"Not run, because they cannot be bundled: {', '.join(absent)}. {remedy}"]

    def map(self, function: Callable[[Task], list[Record]], tasks: Iterable[Task]) -> list[Record]:
        """Run the tasks in worker processes, and return all their records in the tasks' order.

        A task must hold everything that its records depend on, seeds included, and show it in
        its ``repr``, which is its name in the journal. A named tuple does both.
        """
        named = {repr(task): task for task in tasks}
        done = self._read_journal()

        def keep(task: Task, records: list[Record]) -> None:
            done[repr(task)] = records
            if self.journal:
                with self.journal.open("a", encoding="utf-8") as file:
                    file.write("\n" + json.dumps([repr(task), records]))

        todo = [task for name, task in named.items() if name not in done]
        ordered_map(function, todo, self.jobs, self.label, on_result=keep, apart=True)
        return [record for name in named for record in done[name]]

    def _read_journal(self) -> dict[str, list[Record]]:
        done = {}
        if self.resume and self.journal and self.journal.exists():
            for line in self.journal.read_text(encoding="utf-8").splitlines():
                with suppress(ValueError):  # a line cut short by the interruption
                    name, records = json.loads(line)
                    done[name] = records
        return done


def levels(records: Iterable[Record], key: str) -> list[Any]:
    """Return the values that a key takes, in the order of their first appearance.

    >>> levels([{"n": 30}, {"n": 10}, {"n": 30}], "n")
    [30, 10]
    """
    return list(dict.fromkeys(record[key] for record in records))


def where(records: Iterable[Record], **wanted: Any) -> list[Record]:
    """Return the records that have these values.

    >>> where([{"n": 30, "am": 0.7}, {"n": 10, "am": 0.6}], n=10)
    [{'n': 10, 'am': 0.6}]
    """
    return [record for record in records if wanted.items() <= record.items()]


def column(records: Iterable[Record], key: str, **wanted: Any) -> Floats:
    """Return one number from each record that has these values.

    >>> column([{"n": 30, "am": 0.7}, {"n": 10, "am": 0.6}], "am", n=10)
    array([0.6])
    """
    return np.array([record[key] for record in where(records, **wanted)], dtype=float)


def average_ranks(scores: Sequence[Sequence[float]] | Floats) -> Floats:
    """Rank each row from its highest score, with ties sharing their places, and average.

    >>> average_ranks([[0.9, 0.8, 0.7], [0.6, 0.6, 0.9]])
    array([1.75, 2.25, 2.  ])
    """
    table = np.round(scores, 12)  # equal means can differ by the order of their sums
    mine, others = table[:, :, None], table[:, None, :]
    ranks: Floats = (others > mine).sum(axis=2) + ((others == mine).sum(axis=2) + 1) / 2
    return np.asarray(ranks.mean(axis=0))
