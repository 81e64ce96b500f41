"""What does one cell of a user's table mean: a number, a date, a word or nothing?

This is plumbing. People and spreadsheets spell one value in many ways, and the spellings
that we understand are all here.

Notation: a ``mark`` is the decimal mark, "." or ",". The other one may separate thousands.

You can skip this module. Read next: :mod:`reference.delimited`.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

MISSING = frozenset(["", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "<null>", r"\n"])
# Among numbers these mean "missing" too. Among words they may be levels, as in none, half, full.
NO_NUMBER = MISSING | {"none", "missing", "-nan", ".", "-", "--", "–", "—"}

CURRENCY = "[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|INR"
AS_TEXT = "'=\""  # '007 and ="007" keep a spreadsheet from trimming the zeros
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"""(?: \d{{4}} ([-/.]) \d\d? \1 \d\d?  |  \d\d? ([-/]) \d\d? \2 \d\d(?:\d\d)?
           | \d\d? \. \d\d? \. \d{{4}}  |  \d\d? [-\ ] {MONTH} [-\ ] \d\d(?:\d\d)?
           | {MONTH} \ \d\d? ,? \ \d{{4}} )  (?: [\ T] \d\d? : \d\d .* )?""",
    re.VERBOSE | re.IGNORECASE,
)
SPELLINGS = {
    mark: re.compile(
        rf"""(?P<bracket>\()? (?P<before> [-+]? (?:(?P<currency>{CURRENCY}) \s* -?)? )
        (?P<whole> [1-9]\d{{0,2}} (?:{other}\d\d)* (?:[{other}'’\s]\d{{3}})+ | \d+ | (?=[{mark}]\d))
        (?: [{mark}] (?P<fraction>\d*) )?  (?P<exponent> [eE][-+]?\d+ )?  (?P<after>-?)
        \s* (?P<unit> % | {CURRENCY} | (?<!-) °?[^\W\d_]+ (?:/[^\W\d_]+)? )?  (?(bracket)\))""",
        re.VERBOSE,
    )
    for mark, other in [(".", ","), (",", r"\.")]
}


class Number(NamedTuple):
    """A value, and the sign or word that was written beside it."""

    value: float
    unit: str


def as_number(cell: str, mark: str = ".") -> Number | None:
    """Return the number that a cell spells, if it spells one. 5% is 0.05, and (5) is -5.

    >>> as_number("-$1,234.50"), as_number("1.234,5 kg", mark=",")
    (Number(value=-1234.5, unit='$'), Number(value=1234.5, unit='kg'))
    >>> as_number("12,5") is None
    True
    """
    part = SPELLINGS[mark].fullmatch(cell.strip().strip(AS_TEXT).replace("−", "-"))
    if part is None:
        return None
    whole = "".join(filter(str.isdigit, part["whole"]))
    value = float(f"0{whole}.{part['fraction'] or ''}{part['exponent'] or ''}")
    unit = (part["currency"] or "") + (part["unit"] or "")
    negative = part["bracket"] or part["after"] or "-" in part["before"]
    return Number((-value if negative else value) / (100 if unit == "%" else 1), unit)


def is_number(cell: str) -> bool:
    """Say whether a cell is a number with either mark, and with no word beside it.

    >>> [is_number(cell) for cell in ["12,5", "7%", "1st", "?"]]
    [True, True, False, False]
    """
    number = as_number(cell, ".") or as_number(cell, ",")
    return number is not None and not number.unit.isalpha()


def is_present(cell: str) -> bool:
    """Say whether a cell is anything but a way to leave a number out.

    >>> is_present("0"), is_present(" - ")
    (True, False)
    """
    return cell.strip().lower() not in NO_NUMBER


def is_word(cell: str) -> bool:
    """Say whether a cell is neither a number nor a way to leave one out.

    >>> [is_word(cell) for cell in ["age", "12", " N/A"]]
    [True, False, False]
    """
    return is_present(cell) and not is_number(cell)


def proven_mark(cells: Iterable[str]) -> str | None:
    """Return the decimal mark that most of the telling cells need. 1,234 tells nothing.

    >>> proven_mark(["1,234", "7"]), proven_mark(["1,234", "0,5"])
    (None, ',')
    """
    fits = ([mark for mark in SPELLINGS if as_number(cell, mark)] for cell in cells)
    votes = Counter(marks[0] for marks in fits if len(marks) == 1)
    return max(SPELLINGS, key=votes.__getitem__) if votes else None


def folded(text: str) -> str:
    """Return what is left of a word without letter case, spacing, quotes or a final full stop.

    >>> folded(" New  York.") == folded("new york")
    True
    """
    word = " ".join(unicodedata.normalize("NFKC", text).casefold().split()).strip("'")
    return word.removesuffix(".") or word


def meaning(cell: str) -> float | str:
    """Return something that is equal for two spellings of one label.

    >>> meaning("+1") == meaning("1.0"), meaning("Yes ") == meaning("yes")
    (True, True)
    """
    number = as_number(cell, ".") or as_number(cell, ",")
    return number.value if number and not number.unit else folded(cell)
