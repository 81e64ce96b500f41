"""How does a file become columns of text, each cell with its line number?

This is plumbing that delimited text and ARFF share: the limits, the opening of a file, and
the turning of rows into columns.

Notation: lines and columns count from 1, as an editor shows them.

You can skip this module. Read next: :mod:`reference.cells`.
"""

from __future__ import annotations

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from .cells import folded

MEGABYTE = 1_000_000
MOST_MEGABYTES = 400  # after unzipping
MOST_CELLS = 20_000_000  # both as read and after one-hot coding
MOST_COLUMNS = 5_000  # likewise
ROWS_AT_ONCE = 256  # turned into columns together, few enough to stay in the processor's cache

GZIP = b"\x1f\x8b"
SAVE_AS_CSV = "save the sheet as CSV UTF-8, and pass that file"
OTHER_FORMATS = {
    b"PK\x03\x04": f"a workbook (Excel .xlsx, .ods) or a zip archive; unpack it or {SAVE_AS_CSV}",
    b"\xd0\xcf\x11\xe0": f"an Excel workbook (.xls); {SAVE_AS_CSV}",
    b"PAR1\x15": "a Parquet file; convert it with pandas.read_parquet(path).to_csv(new_path)",
    b"\x93NUMPY": "a NumPy file; load it with numpy.load, and call compare(X, y) in Python",
}

Choice = str | int  # a column's name in any letter case, or its number from 1
Row = tuple[int, list[str]]  # the line on which a row starts, and its cells


@dataclass(frozen=True, eq=False)
class Column:
    """A column as the file spells it. ``kind`` is "number" or "category" if that is declared.

    ``text`` holds the cells with a NUL between them. A list of them would take eight times
    the memory, so only the column in hand is split.
    """

    number: int
    heading: str
    text: str
    lines: Sequence[int]
    kind: str | None = None

    @property
    def name(self) -> str:
        """The heading or, without one, the place."""
        return self.heading or f"column {self.number}"

    def cells(self) -> list[str]:
        """Return every cell."""
        return self.text.split("\0")

    def first(self, count: int) -> list[str]:
        """Return the first few cells."""
        return self.text.split("\0", count)[:count]

    def fault(self, cell: str, what: str) -> ValueError:
        """Return an error that says where ``cell`` first stands, and what is wrong with it."""
        line = self.lines[self.cells().index(cell)]
        heading = f" ({self.heading})" if self.heading else ""
        return ValueError(f"line {line}, column {self.number}{heading}: {quoted(cell)} {what}")


@dataclass(frozen=True)
class Sheet:
    """A file's columns, a phrase for its ``form``, and notes on lines that hold no example.

    A KEEL file names its ``target``, and may leave some columns ``unused``.
    """

    columns: list[Column]
    form: str
    delimiter: str = ","
    notes: list[str] = field(default_factory=list)
    target: Choice = -1
    unused: Sequence[int] = ()

    def _named(self, name: str) -> list[int]:
        exact = [column.number for column in self.columns if column.name == name]
        return exact or [c.number for c in self.columns if folded(c.name) == folded(name)]

    def find(self, flag: str, choice: Choice) -> int:
        """Return the number of the column that an option chose. -1 is the last."""
        width = len(self.columns)
        found = self._named(choice) if isinstance(choice, str) else []
        if len(found) > 1:
            raise ValueError(f"{flag} {choice} fits columns {found}; give the number instead")
        numbers = {str(j + 1): j + 1 for j in range(width)} | {"-1": width}
        if number := found[0] if found else numbers.get(str(choice).strip()):
            return number
        names = listed((quoted(column.heading) for column in self.columns if column.heading), 40)
        raise ValueError(
            f"{flag} {choice} is not a column; give a number from 1 to {width}, or "
            + (f"one of {names}" if names else "say with --header that the file has a header")
        )

    def find_all(self, flag: str, choices: Iterable[Choice]) -> set[int]:
        """Return the numbers of several columns. Text that is no name may list a few, as a,b."""
        found = set()
        for choice in choices:
            several = isinstance(choice, str) and not self._named(choice)
            parts: Sequence[Choice] = str(choice).split(",") if several else [choice]
            found |= {self.find(flag, part) for part in parts}
        return found


def quoted(text: str, most: int = 40) -> str:
    """Return users' text for a message.

    >>> print(quoted(" a long story ", most=6))
    'a long...'
    """
    text = text.strip()
    return repr(text if len(text) <= most else text[:most] + "...")


def listed(items: Iterable[str], most: int = 12) -> str:
    """Return the first few items for a message.

    >>> listed("abcd", most=2)
    'a, b and 2 more'
    """
    every = list(items)
    return ", ".join(every[:most]) + (f" and {len(every) - most} more" if every[most:] else "")


def check_size(rows: int, columns: int, remedy: str = "pass a part of it") -> None:
    """Refuse a table beyond the limits.

    >>> check_size(rows=10, columns=6000)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ValueError: the table comes to 10 rows by 6,000 columns, and the limits are 5,000 columns ...
    """
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise ValueError(
            f"the table comes to {rows:,} rows by {columns:,} columns, and the limits are "
            f"{MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells; {remedy}"
        )


def read_text(path: Path, encoding: str) -> str:
    """Return a file's text, with every kind of line end as a newline.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "clinic.csv.gz")
    ...     _ = path.write_bytes(gzip.compress(b"age,ill"))
    ...     read_text(path, "utf-8")
    'age,ill'
    """
    content = _read_bytes(path)
    for start, what in OTHER_FORMATS.items():
        if content.startswith(start):
            raise ValueError(f"this is {what}")
    remedy = "save it as UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16"
    try:
        text = content.decode(encoding)
    except LookupError as error:
        raise ValueError(f"--encoding {encoding} is not known; try cp1252 or utf-16") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not {error.encoding} text; {remedy}") from error
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"line {line} has a NUL character, which text does not; {remedy}")
    return text.removeprefix("\ufeff")


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            source = gzip.open(file) if file.peek(2).startswith(GZIP) else file  # noqa: SIM115
            content = b"".join(
                islice(iter(partial(source.read, MEGABYTE), b""), MOST_MEGABYTES + 1)
            )
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"this is not a whole gzip file ({error}); copy it again") from error
    except OSError as error:
        raise ValueError(f"this cannot be opened ({error.strerror}); check the path") from error
    if len(content) > MOST_MEGABYTES * MEGABYTE:
        raise ValueError(f"the limit is {MOST_MEGABYTES} MB of text; pass a part of the table")
    return content


def lines_of(text: str) -> Iterator[str]:
    r"""Yield the lines one at a time, without a second copy of the text.

    >>> list(lines_of("a\nb"))
    ['a\n', 'b']
    """
    return (line[0] for line in re.finditer(".*\n|.+", text))


def as_columns(rows: Iterable[Row], headings: Sequence[str]) -> list[Column]:
    """Turn rows into columns. Every row must have a cell for each heading, and no more.

    >>> [column.cells() for column in as_columns([(2, ["1", "a"]), (3, ["2", "b", ""])], "xy")]
    [['1', '2'], ['a', 'b']]
    """
    width, waiting = len(headings), iter(rows)
    lines: list[int] = []
    pieces: list[list[str]] = [[] for _ in headings]
    while block := list(islice(waiting, ROWS_AT_ONCE)):
        for line, cells in block:
            if len(cells) != width:
                check_width((line, cells), width)
            lines.append(line)
        for piece, column in zip(pieces, zip(*(c for _, c in block), strict=False), strict=False):
            piece.append("\0".join(column))
    if not lines:
        raise ValueError("there are no rows of data; check that the whole table was saved")
    return [Column(j + 1, headings[j].strip(), "\0".join(pieces[j]), lines) for j in range(width)]


def check_width(row: Row, width: int) -> None:
    """Refuse a row that is too short, or too long by more than empty cells.

    >>> check_width((7, ["31", "no", ""]), width=2)
    >>> check_width((8, ["47"]), width=2)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ValueError: line 8, column 2: the row that starts '47' has 1 cell(s), but the table has 2 ...
    """
    line, cells = row
    if len(cells) < width or "".join(cells[width:]).strip():
        raise ValueError(
            f"line {line}, column {min(len(cells), width) + 1}: the row that starts "
            f"{quoted(cells[0])} has {len(cells)} cell(s), but the table has {width} columns; "
            "mend or delete it, quote any cell that holds the delimiter, or pass over lines "
            "above the table with --skip"
        )
