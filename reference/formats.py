"""How does a table of words and numbers become text, CSV or HTML, and where is it saved?

This is plumbing. Its one rule is that users' words stay words and users' files stay whole:
no cell becomes a formula, a tag or a terminal command, and no file is overwritten.

You can skip this module. Read next: :mod:`reference.reproduce`.
"""

from __future__ import annotations

import csv
import html
import io
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path


def printable(text: str) -> str:
    r"""Spell out line breaks and control characters, which a terminal would obey.

    >>> print(printable("café\n\x1b[2J"))
    café\n\x1b[2J
    """
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def text_table(rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> str:
    """Line up the columns: those numbered in ``left`` to the left, the others to the right.

    >>> print(text_table([["method", "AM"], ["erm", "0.85"]]))
    method    AM
    erm     0.85
    """
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    layout = "  ".join(f"{{:{'<' if j in left else '>'}{w}}}" for j, w in enumerate(widths))
    return "\n".join(layout.format(*row).rstrip() for row in cells)


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    r"""Return a table whose first row is its header. No cell can start a link, a tag or maths.

    >>> print(markdown_table([["set", "AM"], ["a|b", "0.85"]]))
    | set | AM |
    | --- | --- |
    | a\|b | 0.85 |
    """
    cells = [[re.sub(r"[\\|\[<$*`]", r"\\\g<0>", printable(cell)) for cell in row] for row in rows]
    lines = [cells[0], ["---"] * len(cells[0]), *cells[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def html_table(rows: Sequence[Sequence[str]]) -> str:
    """Return a table whose first row is its header.

    >>> html_table([["method"], ["<b>"]])
    '<table><tr><th>method</th></tr><tr><td>&lt;b&gt;</td></tr></table>'
    """
    lines = [
        "".join(html_element("td" if i else "th", cell) for cell in row)
        for i, row in enumerate(rows)
    ]
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def html_element(tag: str, text: str) -> str:
    """Return ``text`` inside a tag. A notebook would set what lies between dollars as maths.

    >>> html_element("p", "a < $5")
    '<p>a &lt; <span>$</span>5</p>'
    """
    return f"<{tag}>{html.escape(printable(text)).replace('$', '<span>$</span>')}</{tag}>"


def csv_table(rows: Iterable[Iterable[object]]) -> str:
    """Return CSV. Text that a spreadsheet would run as a formula gets an apostrophe in front.

    >>> print(csv_table([["=1+1", -0.5, None]]), end="")
    '=1+1,-0.5,
    """
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return out.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)


def save_new(folder: Path, stem: str, contents: Mapping[str, bytes]) -> list[Path]:
    """Write one file per suffix, as ``stem``, or else ``stem-2``, ..., whichever is unused.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     [save_new(Path(folder), "run", {".csv": b""})[0].name for _ in range(2)]
    ['run.csv', 'run-2.csv']
    """
    folder.mkdir(parents=True, exist_ok=True)
    taken = {path.name.lower() for path in folder.iterdir()}
    stems = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    free = next(s for s in stems if taken.isdisjoint((s + suffix).lower() for suffix in contents))
    for suffix, content in contents.items():
        with (folder / (free + suffix)).open("xb") as file:  # "x" refuses to overwrite
            file.write(content)
    return [folder / (free + suffix) for suffix in contents]
