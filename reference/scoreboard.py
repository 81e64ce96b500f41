"""What did a comparison find?

Source: Menon et al., Section 6.2, which averages each measure over the splits.

A :class:`Scoreboard` keeps every method's every measure on every split. Means, spreads,
paired differences and the one-sentence finding are all worked out from those.

Notation: a spread is the sample standard deviation over the splits. It says how much one
split's score varies. To tell two methods apart, use :meth:`Scoreboard.difference`.

Read next: :mod:`reference.intervals`.
"""

from __future__ import annotations

import json
import textwrap
from dataclasses import dataclass
from typing import Any

from .evaluation import MEASURES
from .formats import csv_table, html_element, html_table, printable, text_table
from .inputs import Floats, check_choice
from .intervals import Interval, corrected_interval

DIGITS = 3
WIDTH = 79
PER_BLOCK = 4  # measures side by side in text, to fit that width


@dataclass(frozen=True, eq=False, repr=False)
class Scoreboard:
    """The result of :func:`~reference.comparison.compare`. Print it, or show it in a notebook.

    ``scores[method][measure]`` has one value per split. ``data`` describes the data, of
    which ``test_rows`` were held out each time. ``failures`` says why a method has no
    scores, and ``notes`` sums up the warnings. The ``linear`` methods used ``loss``.
    """

    scores: dict[str, dict[str, Floats]]
    data: dict[str, Any]
    test_rows: int
    failures: dict[str, str]
    notes: list[str]
    linear: list[str]
    loss: str

    @property
    def splits(self) -> int:
        """The number of splits."""
        return len(next(iter(self.scores.values()))["am"])

    def _values(self, method: str, measure: str) -> Floats:
        if method in self.failures:
            raise ValueError(f"{method} has no scores: it {self.failures[method]}")
        check_choice("method", method, self.scores)
        check_choice("measure", measure, MEASURES)
        return self.scores[method][measure]

    def mean(self, method: str, measure: str = "am") -> float:
        """Return a measure's mean over the splits."""
        return float(self._values(method, measure).mean())

    def sd(self, method: str, measure: str = "am") -> float | None:
        """Return a measure's spread over the splits, or None if there was only one."""
        return float(self._values(method, measure).std(ddof=1)) if self.splits > 1 else None

    def difference(
        self, method: str, baseline: str, measure: str = "am", level: float = 0.95
    ) -> Interval:
        """Return by how much ``method`` beats ``baseline``, split by split, with an interval."""
        d = self._values(method, measure) - self._values(baseline, measure)
        return corrected_interval(d, self.data["rows"] - self.test_rows, self.test_rows, level)

    @property
    def results(self) -> list[dict[str, Any]]:
        """One record per method, with ``am``, ``am_sd`` and so on for each measure."""
        return [
            {"method": method}
            | {
                measure + suffix: summary(method, measure)
                for measure in MEASURES
                for suffix, summary in [("", self.mean), ("_sd", self.sd)]
            }
            for method in self.scores
        ]

    @property
    def differences(self) -> list[dict[str, Any]]:
        """One record per later method: its gain in AM over the first, with a 95% interval."""
        first, *others = self.scores
        return [
            {"method": method, "baseline": first, **self.difference(method, first)._asdict()}
            for method in (others if self.splits > 1 else [])
        ]

    @property
    def finding(self) -> str:
        """One sentence on how accuracy and AM rank the methods, to the digits shown."""
        accuracy, am = (
            {method: round(self.mean(method, measure), DIGITS) for method in self.scores}
            for measure in ("accuracy", "am")
        )
        for opening, group in [("", list(am)), ("Of the linear methods, ", self.linear)]:
            for one in group:
                rest = [method for method in group if method != one]
                if rest and all(accuracy[one] > accuracy[m] and am[one] < am[m] for m in rest):
                    return f"{opening}{one} has the best accuracy and the worst AM"
        top = max(am.values())
        best = [method for method in am if am[method] == top]
        verb = "has an AM of" if len(am) == 1 else "has the best AM,"
        return f"{' and '.join(best)} {verb if len(best) == 1 else 'share the best AM,'} {top:.3f}"

    @property
    def remarks(self) -> list[str]:
        """The failures and the notes, one line each."""
        failed = [f"No result: {method} {why}" for method, why in self.failures.items()]
        return failed + [f"Note: {note}" for note in self.notes]

    def _heading(self) -> list[str]:
        data = self.data
        loss = f" The linear methods use the {self.loss} loss." if self.linear else ""
        over = f"Mean (standard deviation) over {self.splits} splits"
        return [
            *data.get("notes", []),
            f"{data['name']}: {data['rows']} rows, {data['features']} features, "
            f"{data['positives']} positives ({data['positives'] / data['rows']:.2%}). "
            f"Positive: {data['positive']}.",
            f"{over if self.splits > 1 else 'One split'}, with {self.test_rows} rows held out "
            f"for testing.{loss}",
        ]

    def _cell(self, method: str, measure: str) -> str:
        sd = self.sd(method, measure)
        return f"{self.mean(method, measure):.3f}" + ("" if sd is None else f" ({sd:.3f})")

    def _table(self, measures: list[str]) -> list[list[str]]:
        rows = [[method, *(self._cell(method, m) for m in measures)] for method in self.scores]
        return [["method", *(MEASURES[measure] for measure in measures)], *rows]

    def _gains(self) -> list[list[list[str]]]:
        """Return the table of paired differences in a list, which is empty if there are none."""
        rows = [
            [d["method"], f"{d['mean']:+.3f}", f"{d['low']:+.3f} to {d['high']:+.3f}"]
            for d in self.differences
        ]
        header = ["method", f"AM gain over {next(iter(self.scores))}", "95% interval"]
        return [[header, *rows]] if rows else []

    def _closing(self) -> list[str]:
        worst, *others = sorted(self.scores, key=self.mean)
        ends = [f"{self.mean(method):.3f} ({method})" for method in [worst, *others[-1:]]]
        return [
            *self.remarks,
            f"{self.finding}." + (f" AM runs from {' to '.join(ends)}." if others else ""),
            "AM is the mean of TPR and TNR, the shares of positives and of negatives that a "
            "method gets right. Calling every row negative has an AM of 0.500 and an accuracy "
            f"of {1 - self.data['positives'] / self.data['rows']:.3f}.",
        ]

    def __repr__(self) -> str:
        """Return the tables as plain text."""
        names = list(MEASURES)
        blocks = [self._table(names[i : i + PER_BLOCK]) for i in range(0, len(names), PER_BLOCK)]
        heading, closing = (
            "\n".join(textwrap.fill(printable(line), WIDTH) for line in lines)
            for lines in (self._heading(), self._closing())
        )
        return "\n\n".join([heading, *map(text_table, blocks + self._gains()), closing])

    def _repr_html_(self) -> str:
        """Return the tables for a notebook."""
        parts = [html_element("p", line) for line in self._heading()]
        parts += map(html_table, [self._table(list(MEASURES)), *self._gains()])
        parts += [html_element("p", line) for line in self._closing()]
        return "\n".join(parts)

    def to_csv(self) -> str:
        """Return ``results`` as CSV text."""
        records = self.results
        return csv_table([records[0].keys(), *(record.values() for record in records)])

    def to_json(self) -> str:
        """Return the description of the data, the results and the notes as JSON text."""
        fields = "data splits test_rows loss results differences failures notes finding"
        return json.dumps({name: getattr(self, name) for name in fields.split()}, indent=2)
