"""How is a table read from Weka's ARFF format, or from KEEL's variant of it?

This is plumbing. Both formats declare each column with ``@attribute``, and list the rows
after ``@data``. KEEL adds ranges after the types, and ``@inputs`` and ``@outputs``.

You can skip this module. Read next: :mod:`reference.columns`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from .cells import meaning
from .sheet import Column, Row, Sheet, as_columns, check_size, lines_of, listed, quoted

QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
ATTRIBUTE = re.compile(rf"({QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|(\w+).*)")
COMMENT = re.compile(rf"({QUOTED})|(?<![^\s'\"}}])%.*")
VALUE = re.compile(rf"\s*({QUOTED}|[^,]*)\s*,")
KINDS = {"numeric": "number", "real": "number", "integer": "number", "string": None, "date": None}
GAPS = {"", "?", "<null>"}


class Attribute(NamedTuple):
    """A declared column. Only a nominal one has ``levels``."""

    name: str
    kind: str | None
    levels: list[str]


def is_arff(text: str) -> bool:
    r"""Say whether the text opens with a declaration, comments aside.

    >>> is_arff("% Weather\n@RELATION weather"), is_arff("@name,age")
    (True, False)
    """
    _, first = next(_statements(text), (0, ""))
    return re.match(r"@(relation|attribute)\s", first, re.IGNORECASE) is not None


def read_arff(text: str) -> Sheet:
    r"""Return the columns of a dense ARFF or KEEL file.

    >>> [column] = read_arff("@attribute 'a b' {x, y}\n@data\n'y'\n?").columns
    >>> column.name, column.cells()
    ('a b', ['y', ''])
    """
    statements = _statements(text)
    attributes: list[Attribute] = []
    roles: dict[str, list[str]] = {}
    for line, statement in statements:
        keyword, rest = [*statement.split(maxsplit=1), ""][:2]
        keyword = keyword.lower().removesuffix("s")
        if keyword == "@data" and attributes:
            break
        if keyword == "@attribute":
            attributes.append(_attribute(line, rest))
        elif keyword in ("@input", "@output"):
            roles[keyword] = _values(rest)
        elif keyword != "@relation":
            raise ValueError(f"line {line}: expected @attribute or @data, not {quoted(statement)}")
    check_size(text.count("\n"), len(attributes))
    read = as_columns(_rows(statements, len(attributes)), [a.name for a in attributes])
    columns = [_as_declared(*pair) for pair in zip(read, attributes, strict=True)]
    inputs = {name.lower() for name in roles.get("@input", [a.name for a in attributes])}
    unused = [column.number for column in columns if column.name.lower() not in inputs]
    target = roles["@output"][-1] if "@output" in roles else -1
    return Sheet(columns, "ARFF or KEEL", target=target, unused=unused)


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines without their comments, and none that is then blank."""
    for number, line in enumerate(lines_of(text), 1):
        if statement := (COMMENT.sub(r"\1", line) if "%" in line else line).strip():
            yield number, statement


def _attribute(line: int, declaration: str) -> Attribute:
    parts = ATTRIBUTE.fullmatch(declaration)
    if parts and parts[2] is not None:
        return Attribute(_unquoted(parts[1]), "category", _values(parts[2]))
    if parts and parts[3].lower() in KINDS:
        return Attribute(_unquoted(parts[1]), KINDS[parts[3].lower()], [])
    raise ValueError(
        f"line {line}: {quoted(declaration)} must be a name and then {{levels}} or one of "
        f"{', '.join(KINDS)}; put quotes round a name with spaces"
    )


def _rows(statements: Iterator[tuple[int, str]], width: int) -> Iterator[Row]:
    for line, statement in statements:
        if statement.startswith("{"):
            raise ValueError(
                f"line {line} is sparse ARFF, and only dense ARFF is read; convert the file with "
                "Weka's SparseToNonSparse filter, or load it yourself and call compare(X, y)"
            )
        cells = _values(statement)
        if len(cells) < width and "," not in statement:  # tabs or spaces may separate values too
            cells = [_unquoted(cell) for cell in re.findall(rf"{QUOTED}|\S+", statement)]
        yield line, cells


def _values(text: str) -> list[str]:
    """Split at commas outside quotes. The csv module knows only one kind of quote at a time."""
    if "'" in text or '"' in text:
        return [_unquoted(value.strip()) for value in VALUE.findall(text + ",")]
    return [value.strip() for value in text.split(",")]


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(['\"\\%])", r"\1", value[1:-1])
    return value


def _as_declared(column: Column, attribute: Attribute) -> Column:
    """Give a column its declared kind, and hold a nominal one to its declared levels."""
    if attribute.kind != "category":
        return replace(column, kind=attribute.kind)
    cells = column.cells()
    level = {meaning(name): name for name in attribute.levels}
    spelt = {name: name for name in attribute.levels} | dict.fromkeys(GAPS, "")
    for cell in dict.fromkeys(cells):
        if cell not in spelt:
            if meaning(cell) not in level:
                raise column.fault(cell, f"is not among the declared {listed(attribute.levels)}")
            spelt[cell] = level[meaning(cell)]
    return replace(column, text="\0".join(spelt[cell] for cell in cells), kind="category")
