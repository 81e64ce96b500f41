"""Is the first row of a table its header, or its first example?

This is plumbing. A wrong guess either loses an example or makes one up, so each column
votes, and where the votes conflict the user is asked.

You can skip this module. Read next: :mod:`reference.delimited`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

from .cells import NO_NUMBER, as_number, is_number, is_word, meaning

ENOUGH = 20  # cells that show whether a column holds numbers
Cells = Sequence[str]


def is_header(first: Cells, below: Sequence[Cells], labels: Iterable[str] = ()) -> bool | None:
    """Say whether ``first`` names the columns of the rows ``below`` it. None means "unclear".

    ``labels`` is the rest of the last column, in which a rare label may turn up only late.

    >>> below = [["31", "0.5", "no"], ["47", "0.1", "no"], ["52", "0.7", "no"]]
    >>> is_header(["age", "dose", "ill"], below), is_header(["28", "0.2", "no"], below)
    (True, False)
    >>> print(is_header(["old", "0.2", "no"], below))
    None
    """
    columns = [[row[j] for row in below if j < len(row)] for j in range(len(first))]
    votes = [_vote(cell, column) for cell, column in zip(first, columns, strict=True)]
    numbers = [cell for cell, vote in zip(first, votes, strict=True) if vote == "number"]
    names, values = votes.count("word") + votes.count("new"), votes.count("seen") + len(numbers)
    if names > values or (names == values and not numbers) or _counts_columns(first, columns):
        return True
    new_label = votes[-1] == "word" or (_is_new(first[-1], columns[-1]) and first[-1] not in labels)
    if new_label and _rises(numbers):
        return True
    return None if new_label or "word" in votes else False


def _vote(cell: str, column: Cells) -> str:
    """Say what a cell is: a "word" or a "number" above numbers, or a "new" or "seen" level."""
    if cell.strip().lower() in NO_NUMBER:
        return "blank"
    some = column[:ENOUGH]
    if sum(map(is_number, some)) > sum(map(is_word, some)):
        return "number" if is_number(cell) else "word"
    if _is_new(cell, column):
        return "new"
    return "seen" if cell in column else "blank"


def _is_new(cell: str, column: Cells) -> bool:
    """Say whether the column repeats a few levels, and the cell is none of them."""
    levels = set(column)
    few = len(levels) <= min(ENOUGH, len(column) / 2)
    return (
        few and cell.strip().lower() not in NO_NUMBER and meaning(cell) not in map(meaning, levels)
    )


def _counts_columns(first: Cells, columns: Sequence[Cells]) -> bool:
    """Recognise pandas' default names 0, 1, 2, ... above numbers that are not whole."""
    names = [cell.strip() for cell in first[:-1] if cell.strip()]
    fractions = all(any("." in cell for cell in column[:ENOUGH]) for column in columns[1:-1])
    return len(names) > 2 and names == [str(j) for j in range(len(names))] and fractions


def _rises(cells: Cells) -> bool:
    """Recognise names such as years or wavelengths: even steps up, or a long climb."""
    values = [number.value for number in map(as_number, cells) if number]
    steps = {b - a for a, b in pairwise(values)}
    even = steps == {1} or (len(steps) == 1 and len(values) > 2)
    return bool(steps) and min(steps) > 0 and (even or len(values) > 7)
