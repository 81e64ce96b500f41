"""Is a column a quantity or a category, and should a learner see it at all?

This is plumbing, with one lesson in it. Files are often sorted by class, or were collected
one class at a time. A row number, a name or a date then predicts the class perfectly, and a
model that uses it has learnt nothing. Such columns are left out unless the user keeps them.

You can skip this module. Read next: :mod:`reference.inputs`.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timezone
from itertools import islice

import numpy as np

from .cells import (
    CURRENCY,
    DATE,
    MISSING,
    NO_NUMBER,
    Number,
    as_number,
    is_present,
    meaning,
    proven_mark,
)
from .inputs import Floats
from .sheet import Column, listed, quoted

SAMPLE = 30  # cells that show a column's decimal mark, or that it holds dates
FEW_LEVELS = 10  # a column such as 2, 4, more is a category if it has no more levels than this,
COMMON = 0.05  # and each of its words fills this share of the rows
UNIQUE = 0.9  # text is a name, not a category, if there are more levels per row than this
IDENTIFIER = re.compile(r"(?i:(.*[ _.-])?id|index|unnamed: 0)|.*[a-z]I[dD]")
AS_NAN = {spell(word): "nan" for word in NO_NUMBER for spell in (str.lower, str.upper, str.title)}

Values = Floats | list[str]  # a quantity with NaN for "missing", or a category with "" for it


@dataclass
class Reader:
    """Reads the columns of one file, and keeps notes of what it took them to mean.

    ``decimal`` is the mark that the user named, and ``usual`` the one that the file proves.
    """

    delimiter: str = ","
    decimal: str | None = None
    usual: str | None = None
    notes: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, columns: list[Column], delimiter: str, decimal: str | None) -> Reader:
        """Return a reader that has looked at the first rows of all the columns."""
        return cls(
            delimiter, decimal, proven_mark(x for c in columns for x in c.first(SAMPLE // 5))
        )

    def note(self, what: str, item: str) -> None:
        """Add to the list of things that were read in one way."""
        self.notes.setdefault(what, []).append(item)

    def values(self, column: Column) -> Values:
        r"""Return a column as numbers or as levels. A stray word among numbers is an error.

        >>> Reader().values(Column(1, "dose", "5%\0n/a", lines=[2, 3]))
        array([0.05,  nan])
        """
        if not column.text.strip("\0"):
            return np.full(len(column.lines), np.nan)
        if column.kind == "category":
            return self.levels(column)
        mark = self._mark(column)
        plain = _plain_numbers(column.text, mark)
        numbers = self._spelt_numbers(column, mark) if plain is None else plain
        if numbers is None:
            return self.levels(column)
        if np.isinf(numbers).any():
            cell = column.cells()[np.isinf(numbers).argmax()]
            raise column.fault(cell, "is not finite; mend it, or name it with --missing")
        if mark == "," and re.search("[.,]", column.text):
            self.note("Read with a decimal comma", column.name)
        elif "," in column.text:
            self.note("Read with commas between thousands", column.name)
        return numbers

    def levels(self, column: Column) -> list[str]:
        r"""Return each cell in the commonest of its spellings. A declared category is exact.

        >>> Reader().levels(Column(1, "ill", "no\0 No\0no\0?", lines=[2, 3, 4, 5]))
        ['no', 'no', 'no', '']
        """
        cells = [cell.strip() for cell in column.cells()]
        if column.kind == "category":
            return cells
        commonest: dict[float | str, str] = {}
        level = {}
        for cell, _ in Counter(cells).most_common():
            level[cell] = (
                "" if cell.lower() in MISSING else commonest.setdefault(meaning(cell), cell)
            )
            if level[cell] not in ("", cell):
                self.note(f"Merged in {column.name}", f"{quoted(cell)} with {quoted(level[cell])}")
        return [level[cell] for cell in cells]

    def _mark(self, column: Column) -> str:
        """Return the decimal mark that the column proves, or else the one that the file does."""
        if self.decimal or (self.usual == "." and "," not in column.text):
            return self.decimal or "."
        if mark := proven_mark(column.first(SAMPLE)) or self.usual:
            return mark
        # 1.234 is in doubt only between semicolons, or in a column that also has the likes of 950.
        doubt = self.delimiter == ";" or re.search(r"(?<![^\0])\d{3}(?![^\0])", column.text)
        if "," not in column.text and not ("." in column.text and doubt):
            return "."
        cells = dict.fromkeys(column.cells())
        if mark := proven_mark(cells):
            return mark
        for cell in cells if self.delimiter != "," else ():
            point, comma = as_number(cell, "."), as_number(cell, ",")
            if point and comma and point != comma:
                raise column.fault(
                    cell,
                    f"could be {point.value:g} or {comma.value:g}; "
                    "name the decimal mark with --decimal . or --decimal ,",
                )
        return "."

    def _spelt_numbers(self, column: Column, mark: str) -> Floats | None:
        """Read numbers with separators, signs and units. Return None for a column of words."""
        cells = column.cells()
        counts = {c: n for c, n in Counter(cells).items() if is_present(c)}
        numbers = {cell: number for cell in counts if (number := as_number(cell, mark))}
        unit = _usual_unit(numbers, counts)
        units = {unit, ""} if re.fullmatch(CURRENCY, unit) else {unit}
        value = {c: n.value for c, n in numbers.items() if n.unit in units or n == (0, "")}
        strays = [cell for cell in counts if cell not in value]
        if strays and column.kind is None and _is_category(counts, strays):
            if any(not number.unit for number in numbers.values()):
                line = column.lines[cells.index(strays[0])]
                word = f"{quoted(strays[0])} on line {line}"
                self.note("Numbers among words, so a category", f"{column.name} ({word})")
            return None
        if strays:
            raise column.fault(
                strays[0],
                f"is not a number{f' in {unit}' if unit else ''} like the rest of the column; mend "
                "it, name it with --missing, or pass the column to --categories or --drop",
            )
        if unit:
            self.note("Read as a share of 1" if unit == "%" else f"Read in {unit}", column.name)
        return np.array([value.get(cell, np.nan) for cell in cells])

    def summary(self) -> list[str]:
        """Return the notes as sentences."""
        return [f"{what}: {listed(items)}." for what, items in self.notes.items()]


def _plain_numbers(text: str, mark: str) -> Floats | None:
    """Read a whole column with ``float``, which is quick, if that is all that it needs."""
    if "_" in text or (mark == "," and "." in text):  # float would misread 1_2, and 1.234 here
        return None
    cells = (text.replace(",", ".") if mark == "," else text).split("\0")
    for spelt in (cells, map(AS_NAN.get, cells, cells)):
        try:
            return np.fromiter(map(float, spelt), np.float64, len(cells))
        except ValueError:
            continue
    return None


def _usual_unit(numbers: dict[str, Number], counts: dict[str, int]) -> str:
    units: Counter[str] = Counter()
    for cell, number in numbers.items():
        units[number.unit] += counts[cell]
    money = [unit for unit in units if re.fullmatch(CURRENCY, unit)]
    return max(money or units, key=units.__getitem__, default="")


def _is_category(counts: dict[str, int], words: list[str]) -> bool:
    """Tell a column of levels, some of which may be numbers, from numbers with stray words."""
    rows, in_words = sum(counts.values()), [counts[word] for word in words]
    numbers, in_numbers = len(counts) - len(words), rows - sum(in_words)
    mostly_words = 2 * in_numbers < rows and numbers <= len(words)
    all_recur = min(in_words) >= max(3, COMMON * rows) and in_numbers >= 2 * numbers
    return mostly_words or (len(counts) <= FEW_LEVELS and all_recur)


def holds_dates(column: Column) -> bool:
    r"""Say whether a column's first cells are mostly dates.

    >>> holds_dates(Column(1, "seen", "31 Jan 2024\0?", lines=[2, 3]))
    True
    """
    filled = (cell[0].strip() for cell in re.finditer("[^\0]+", column.text))
    cells = list(islice(filter(is_present, filled), SAMPLE))
    dates = sum(DATE.fullmatch(cell) is not None for cell in cells)
    return column.kind is None and 2 * dates > len(cells)


def as_days(column: Column) -> Floats:
    """Return ISO dates as days since 1970. Other orders are refused: 01/02/2024 is two dates.

    >>> as_days(Column(1, "seen", "1970-02-01", lines=[2]))
    array([31.])
    """
    cells, days = column.cells(), {}
    for cell in dict.fromkeys(cells):
        try:
            if is_present(cell):
                moment = datetime.fromisoformat(cell.strip().replace("Z", "+00:00"))
                days[cell] = (
                    moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp() / 86400
                )
        except ValueError as error:
            raise column.fault(cell, "must be written like 2024-01-31 to be kept") from error
    return np.array([days.get(cell, np.nan) for cell in cells])


def is_identifier(column: Column) -> bool:
    r"""Say whether a column is headed like an ID, and nearly every row has its own.

    >>> is_identifier(Column(1, "PatientId", "17\0A4", lines=[2, 3]))
    True
    """
    if not IDENTIFIER.fullmatch(column.heading) or re.search(r"\d[.,]\d*[1-9]", column.text):
        return False
    return len(set(column.cells())) > UNIQUE * len(column.lines)


def reason_to_omit(values: Values, row_names: bool = False) -> str | None:
    """Return why a learner should not see these values, if there is a reason.

    ``row_names`` marks the place where R and pandas write theirs, which may have gaps.

    >>> reason_to_omit(np.array([1.0, 2.0, 3.0])), reason_to_omit(["ann", "bob", "eve"])
    ('it counts the rows', 'its text differs from row to row')
    """
    if isinstance(values, list):
        unique = len(set(values) - {""}) > UNIQUE * (len(values) - values.count(""))
        return "its text differs from row to row" if unique else None
    if np.isnan(values).all():
        return "it is empty"
    return "it counts the rows" if _counts_rows(values, row_names) else None


def _counts_rows(values: Floats, row_names: bool) -> bool:
    """Recognise 1, 2, 3, ... from any start: shuffled, or in order with some rows deleted."""
    if not (values == values.round()).all():
        return False
    ordered = np.sort(values)
    if (ordered[1:] == ordered[:-1]).any():
        return False
    next_one = ordered[1:] == ordered[:-1] + 1
    return bool(
        row_names or next_one.all() or ((values == ordered).all() and next_one.mean() > 0.5)
    )
