"""Where is the table in a text file, and what separates its cells?

This is plumbing round the standard ``csv`` module. The first rows show the delimiter, the
width, and whether a title or a header stands above the data. Every line that is passed over,
unless it is blank, gets a note.

You can skip this module. Read next: :mod:`reference.headers`.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from .cells import folded, is_number, is_word
from .headers import is_header
from .sheet import (
    Column,
    Row,
    Sheet,
    as_columns,
    check_size,
    check_width,
    lines_of,
    quoted,
)

DELIMITERS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
SAMPLE = 100  # rows that show the layout
SAMPLE_CHARACTERS = 300_000
TOTALS = {"total", "totals", "grand total", "sum"}
SVMLIGHT = re.compile(r"(?:#.*\n)*[-+]?[\d.]+(?:[ \t]+(?:qid|\d+):[-+.\deE]+)+\s*(?:#.*)?$", re.M)


def read_delimited(text: str, delimiter: str | None = None, header: bool | None = None) -> Sheet:
    r"""Return the columns of delimited text. What is left as None is worked out.

    >>> sheet = read_delimited("My survey\n\nage;ill\n31,5;no\n47;yes\n")
    >>> sheet.form, sheet.columns[0].cells()
    ('semicolon-separated, header on line 3', ['31,5', '47'])
    """
    if hint := re.match(r'"?sep=(.)"?[,;\t]*$', text, re.I | re.M):  # Excel's way to name it
        text, delimiter = text[hint.end() :], delimiter or hint[1]
    if delimiter is None:
        _refuse_other_formats(text)
        delimiter = max(DELIMITERS, key=lambda candidate: _fit(text, candidate))
    if '" ' in text and delimiter != " ":  # csv takes padding before a quoted cell, but not after
        text = re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', text, flags=re.M)
    sample = list(islice(_rows(text, delimiter), SAMPLE))
    width = _width(sample)
    check_size(text.count("\n"), width)
    top = _top(sample, width, header)
    headings = _headings(text, delimiter, sample[top:], width, header)
    body = islice(_rows(text, delimiter), top + (headings is not None), None)
    columns, totals = _without_totals(as_columns(body, headings or [""] * width))
    notes = [f"Passed over line {n}, above the table: {quoted(c[0])}." for n, c in sample[:top]]
    if len(sample[top][1]) < width:
        notes.append("The header is one name short, so column 1 is taken for row names, as in R.")
    form = f"{DELIMITERS.get(delimiter, repr(delimiter))}-separated, " + (
        "no header" if headings is None else f"header on line {sample[top][0]}"
    )
    return Sheet(columns, form, delimiter, notes + totals)


def _refuse_other_formats(text: str) -> None:
    start = text[:SAMPLE_CHARACTERS].lstrip()
    if SVMLIGHT.match(start):
        raise ValueError(
            "this is svmlight (LIBSVM) format; load it with sklearn.datasets.load_svmlight_file, "
            "and call compare(X.toarray(), y) in Python"
        )
    if re.match(r'\[\s*[\[{]|\{\s*"|<(!doctype|html|\?xml)', start, re.I):
        raise ValueError("this is JSON, XML or a web page, not a table; export the data as CSV")


def _rows(text: str, delimiter: str, strict: bool = True) -> Iterator[Row]:
    """Yield the rows that are not blank, each with the line on which it starts."""
    lines = lines_of(text)
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if strict and reader.line_num > line and _swallows_rows(cells, delimiter):
                raise csv.Error("it runs on through whole rows")
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ValueError(
                f'line {line} has a cell with a stray quote (") or of great length ({error}); '
                "close the quote, and double any quote inside it"
            ) from error


def _swallows_rows(cells: Sequence[str], delimiter: str) -> bool:
    """Say whether a cell holds just the delimiters of the rows between two stray quotes."""
    breaks = (len(re.findall("\n+", cell)) for cell in cells)
    return len(cells) > 2 and any(
        count and cell.count(delimiter) == count * (len(cells) - 1)
        for cell, count in zip(cells, breaks, strict=True)
    )


def _fit(text: str, delimiter: str) -> tuple[bool, float, float]:
    """Score a delimiter: it should give rows of one width, and leave no cell looking unsplit."""
    rows = [c for _, c in islice(_rows(text[:SAMPLE_CHARACTERS], delimiter, strict=False), SAMPLE)]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return False, 0, 0
    [(width, count)] = widths.most_common(1)
    cells = [cell for row in rows if len(row) == width for cell in row[:20]]
    unsplit = sum(is_word(cell) for cell in cells if re.search(r"[\t;,|]|\d \d", cell.strip()))
    return 2 * count > len(rows), 1 - unsplit / len(cells), count / len(rows)


def _width(sample: Sequence[Row]) -> int:
    """Return the usual number of cells in a row, without empty columns at the end."""
    if not sample:
        raise ValueError("the file is empty; check that the table was saved")
    widths = Counter(len(cells) for _, cells in sample)
    width = max(widths, key=lambda length: (length > 1, widths[length]))
    while width > 1 and not any("".join(cells[width - 1 : width]).strip() for _, cells in sample):
        width -= 1
    if width == 1 or 2 * widths[1] > len(sample):
        raise ValueError(
            f"line {sample[0][0]}, {quoted(sample[0][1][0])}, starts a table of one column, but a "
            "feature and a label are needed; name what separates them with --delimiter, or pass "
            "over text above the table with --skip"
        )
    return width


def _top(sample: Sequence[Row], width: int, header: bool | None) -> int:
    """Return how many rows stand above the table: those above a header, or lone lines of text."""
    rows = [cells for _, cells in sample]
    lone = next((i for i, cells in enumerate(rows) if not _is_remark(cells, width)), 0)
    if header is False:
        return lone
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    used = sum(any("".join(cells[j : j + 1]).strip() for cells in rows) for j in range(width))
    for needed in (used, max(used - 1, 2)):  # R and pandas give their row names no heading
        for i, cells in enumerate(rows):
            comment = cells[0].startswith("#") and i + 1 < len(rows) and _all_words(rows[i + 1])
            if needed <= filled[i] <= width and not comment:
                if i <= lone or is_header(_aligned(cells, width), rows[i + 1 :]):
                    return i
                break
    return lone


def _is_remark(cells: list[str], width: int) -> bool:
    """Say whether a row is a lone line of text, or a comment that cannot be the header."""
    if cells[0].startswith("#"):
        return len(cells) - (cells[0] == "#" and len(cells) > width) != width
    return len(cells) == 1 and is_word(cells[0])


def _all_words(cells: Sequence[str]) -> bool:
    return not any(map(is_number, cells))


def _aligned(cells: list[str], width: int) -> list[str]:
    """Return a would-be header with one cell per column. NumPy starts its headers with "# "."""
    if cells[0] == "#" and len(cells) > width:
        cells = cells[1:]
    return [""] * (width - len(cells)) + [cells[0].removeprefix("# "), *cells[1:width]][:width]


def _headings(
    text: str, delimiter: str, sample: Sequence[Row], width: int, header: bool | None
) -> list[str] | None:
    """Return the names in the table's first row, or None if that row is an example."""
    (line, first), below = sample[0], [cells for _, cells in sample[1:]]
    headings = _aligned(first, width)
    if header is None:
        labels = ("".join(c[width - 1 : width]) for n, c in _rows(text, delimiter) if n > line)
        header = is_header(headings, below, labels)
    starts = [cells[0] for cells in below]
    row_names = len(set(starts)) == len(starts) and not re.search(r"\d[.,]\d", " ".join(starts))
    if not (header and len(first) == width - 1 and row_names):
        check_width((line, first[1:] if first[0] == "#" and first[width:] else first), width)
    if header is None:
        j = next(
            (j for j in range(width) if is_header([first[j]], [c[j : j + 1] for c in below])),
            width - 1,
        )
        raise ValueError(
            f"line {line}, column {j + 1}: {quoted(first[j])} looks like a name, but the rest of "
            "the row looks like data; mend it, or settle it with --header, --no-header or --skip"
        )
    return headings if header else None


def _without_totals(columns: list[Column]) -> tuple[list[Column], list[str]]:
    """Take off a last row that opens with a word such as "Total", found nowhere above it."""
    opening = next((c for c in columns if c.text[c.text.rfind("\0") + 1 :].strip()), columns[0])
    above, _, word = opening.text.rpartition("\0")
    if not above or folded(word).rstrip(":") not in TOTALS or folded(word) in above.casefold():
        return columns, []
    *lines, last = opening.lines
    shorter = [replace(c, text=c.text.rpartition("\0")[0], lines=lines) for c in columns]
    return shorter, [f"Passed over line {last}, a summary of the table: {quoted(word)}."]
