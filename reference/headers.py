"""Is the first row of a table its header, or its first example?

This is plumbing. A wrong guess either loses an example or makes one up, so each column
votes, and where the votes conflict the user is asked.

You can skip this module. Read next: :mod:`reference.arff`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

from .cells import as_number, is_number, is_present, meaning

ENOUGH = 12  # cells that show whether a column holds numbers
FEW_LEVELS = 20
Texts = Sequence[str]


def is_header(first: Texts, below: Sequence[Texts], labels: Iterable[str] = ()) -> bool | None:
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
    sure = "word" in votes or votes[-1] != "seen"  # a label that recurs outweighs new levels
    if not values or (names > values and sure) or _counts_columns(first, columns):
        return True
    new_label = votes[-1] == "word" or (_is_new(first[-1], columns[-1]) and first[-1] not in labels)
    label_first = votes[0] in ("word", "new") and len(numbers) == len(first) - 1 > 2
    if (new_label or label_first) and _rises(numbers):
        return True
    return None if new_label or "word" in votes or (names >= values and not numbers) else False


def _vote(cell: str, column: Texts) -> str:
    """Say what a cell is: a "word" or a "number" above numbers, or a "new" or "seen" level."""
    if not is_present(cell):
        return "blank"
    some = list(islice(filter(is_present, column), ENOUGH))
    if 2 * sum(map(is_number, some)) > len(some):
        return "number" if is_number(cell) else "word"
    if _is_new(cell, column):
        return "new"
    return "seen" if cell in column else "blank"


def _is_new(cell: str, column: Texts) -> bool:
    """Say whether the column repeats a few levels, and the cell is none of them."""
    levels = set(column)
    few = len(levels) <= min(FEW_LEVELS, len(column) / 2)
    return few and is_present(cell) and meaning(cell) not in map(meaning, levels)


def _counts_columns(first: Texts, columns: Sequence[Texts]) -> bool:
    """Recognise pandas' default names 0, 1, 2, ... above numbers that are not whole."""
    named = [j for j, cell in enumerate(first[:-1]) if cell.strip()]
    counts = len(named) > 1 and all(first[j].strip() == str(k) for k, j in enumerate(named))
    return counts and all("." in x for j in named for x in columns[j][:ENOUGH] if is_present(x))


def _rises(cells: Texts) -> bool:
    """Recognise names such as years or wavelengths: even steps up, or a long climb."""
    values = [number.value for number in map(as_number, cells) if number]
    steps = {b - a for a, b in pairwise(values)}
    even = steps == {1} or (len(steps) == 1 and len(values) > 2)
    return bool(steps) and min(steps) > 0 and (even or len(values) > 7)
