"""How do I try all this on my own file?

Source: none. ``docs/files.md`` lists the formats and the limits.

:func:`read_table` turns delimited text, ARFF or KEEL into a
:class:`~reference.datasets.Dataset`. It never changes a column's type or drops a row in
silence: it says what it did in ``notes``, or stops with the line and the column.

Notation: the target is the column of labels. Messages name options as the command line
spells them, so ``--drop`` is ``drop=`` in Python.

Read next: :mod:`reference.sheet`, for the first step, or skip the reading of files and go to
:mod:`reference.inputs`.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .arff import is_arff, read_arff
from .cells import MISSING, NO_NUMBER, is_number, meaning
from .columns import Reader, Values, as_days, holds_dates, is_identifier, reason_to_omit
from .datasets import Dataset, Feature, one_hot
from .delimited import DELIMITERS, read_delimited
from .inputs import check_choice, check_count, rare_label
from .sheet import Choice, Column, Sheet, check_size, listed, quoted, read_text

Choices = Choice | Iterable[Choice]
SHOWN = 26  # classes listed in a message
KEEP = "Such a column can give the class away; --keep brings it back."


def read_table(
    path: str | os.PathLike[str],
    target: Choice | None = None,
    positive: object = None,
    *,
    drop: Choices = (),
    keep: Choices = (),
    categories: Choices = (),
    missing: str | float | Iterable[str | float] = (),
    header: bool | None = None,
    skip: int = 0,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
) -> Dataset:
    r"""Read a file of examples. The labels are in the last column, and the rare one is positive.

    ``target`` and ``positive`` say otherwise; with more than two classes, ``positive`` stands
    against the rest. Row numbers, names and dates are left out unless you ``keep`` them.
    ``categories`` are one-hot coded as written, and ``missing`` adds spellings of "missing".
    ``skip`` passes over the first lines. Other settings left as None are worked out.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "clinic.csv")
    ...     _ = path.write_text("id,age,ill\n1,31,no\n2,?,no\n3,58,yes\n")
    ...     data = read_table(path)
    >>> data.names, data.y.tolist()
    (['age'], [0, 0, 1])
    >>> data.notes[2]
    'Left out id: it identifies the rows.'
    """
    check_choice("decimal", decimal, [None, ".", ","])
    file = Path(path).expanduser()
    try:
        sheet = _read_sheet(read_text(file, encoding), skip, delimiter, header)
        label = sheet.find("--target", sheet.target if target is None else target)
        dropped = sheet.find_all("--drop", _several(drop))
        kept = sheet.find_all("--keep", _several(keep))
        coded = sheet.find_all("--categories", _several(categories))
        if clash := dropped & (kept | {label}):
            raise ValueError(f"--drop names column {min(clash)}, which is kept or is the target")
        columns = [_as_told(c, c.number in coded, _several(missing)) for c in sheet.columns]
        reader = Reader.of(columns, sheet.delimiter, decimal)
        y, chosen, classes = _labels(reader, columns.pop(label - 1), positive)
        values, omitted = _select(reader, sheet, columns, dropped, kept | coded)
        features = _code(reader, values)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    name = Path(file.stem).stem if file.suffix.lower() == ".gz" else file.stem
    data = Dataset.from_features(features, y, name, chosen)
    read = f"Read {file.name} ({sheet.form}): {len(y)} rows, {len(sheet.columns)} columns."
    gaps = [f"Missing cells: {data.missing}."] if data.missing else []
    return replace(data, notes=(read, *sheet.notes, classes, *omitted, *reader.summary(), *gaps))


def _read_sheet(text: str, skip: int, delimiter: str | None, header: bool | None) -> Sheet:
    check_count("skip", skip, least=0)
    if skip:  # blank the lines, so that the rest keep their numbers
        *skipped, rest = (text + "\n").split("\n", skip)
        text = "\n" * len(skipped) + rest
    if delimiter is not None:
        named = {name: sign for sign, name in DELIMITERS.items()} | {r"\t": "\t"}
        delimiter = named.get(delimiter, delimiter)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise ValueError(f"--delimiter must be one character, tab or space, not {delimiter!r}")
    return read_arff(text) if is_arff(text) else read_delimited(text, delimiter, header)


def _several(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _as_told(column: Column, category: bool, missing: Sequence[object]) -> Column:
    """Blank the cells that the user calls missing, and declare the user's categories."""
    if not missing and not category:
        return column
    cells, gaps = column.cells(), {meaning(str(word)) for word in missing}
    usual = MISSING if category and column.kind != "category" else ()
    blank = {cell for cell in set(cells) if cell.strip().lower() in usual or meaning(cell) in gaps}
    text = "\0".join("" if cell in blank else cell for cell in cells)
    return replace(column, text=text, kind="category" if category else column.kind)


def _labels(reader: Reader, column: Column, positive: object) -> tuple[list[bool], str, str]:
    """Return which rows are positive, the positive label, and a sentence about the classes."""
    labels = reader.levels(column)
    counts = Counter(labels)
    words = [label for label in counts if not is_number(label)]
    coded = len(counts) - len(words) >= 2  # beside 0 and 1, "-" is a gap; beside "+", a class
    if gaps := [word for word in words if not word or (coded and word.lower() in NO_NUMBER)]:
        raise column.fault(
            column.cells()[labels.index(gaps[0])],
            "is a missing label; give the row one, delete it, or name another column with --target",
        )
    classes = f"The target, {column.name}, has {listed(_tally(column, labels, counts), SHOWN)}"
    if len(counts) == 1:
        raise ValueError(f"two classes are needed. {classes} only; name another with --target")
    if positive is None and len(counts) > 2:
        raise ValueError(
            f"column {column.number} has {len(counts)} classes. {classes}; set one against the "
            "rest with --positive, or name another column with --target"
        )
    if positive is None:
        chosen, why = rare_label(labels), "the rarer class"
    else:
        chosen = _positive(str(positive), counts, classes)
        why = "against the rest" if len(counts) > 2 else "as --positive asks"
    sentence = f"{classes}. Positive: {quoted(chosen)}, {why}."
    return [label == chosen for label in labels], chosen, sentence


def _tally(column: Column, labels: list[str], counts: Counter[str]) -> list[str]:
    """Give each class its count. A class of one row is often a slip, so say where it is."""
    line = dict(zip(labels, column.lines, strict=True))
    return [
        f"{quoted(label)} ({f'{count} rows' if count > 1 else f'1 row, line {line[label]}'})"
        for label, count in counts.most_common()
    ]


def _positive(wanted: str, labels: Iterable[str], classes: str) -> str:
    found = [label for label in labels if label == wanted] or [
        label for label in labels if meaning(label) == meaning(wanted)
    ]
    if len(found) != 1:
        raise ValueError(f"--positive {wanted} is not one of the classes. {classes}")
    return found[0]


def _select(
    reader: Reader, sheet: Sheet, columns: Sequence[Column], dropped: set[int], kept: set[int]
) -> tuple[dict[Column, Values], list[str]]:
    """Read the columns that a learner should see, and say why the others are left out."""
    headed = any(column.heading for column in sheet.columns)
    chosen: dict[Column, Values] = {}
    omitted: dict[str, list[str]] = {}
    for column in columns:
        why = None
        if column.number in dropped:
            why = "--drop names it"
        elif column.number in kept:
            values = as_days(column) if holds_dates(column) else reader.values(column)
        elif column.number in sheet.unused:
            why = "it is not among the @inputs"
        elif holds_dates(column):
            why = "it holds dates"
        elif is_identifier(column):
            why = "it identifies the rows"
        else:
            values = reader.values(column)
            why = reason_to_omit(values, headed and column.number == 1 and not column.heading)
        if why is None:
            chosen[column] = values
        else:
            omitted.setdefault(why, []).append(column.name)
    notes = [f"Left out {listed(names)}: {why}." for why, names in omitted.items()]
    if not chosen:
        raise ValueError(f"no feature is left. {' '.join(notes)} {KEEP}")
    return chosen, notes + [KEEP] * bool(omitted.keys() - {"--drop names it", "it is empty"})


def _code(reader: Reader, columns: dict[Column, Values]) -> list[Feature]:
    """One-hot code the categories, if the result will be within the limits."""
    levels = {c: len(set(v) - {""}) for c, v in columns.items() if isinstance(v, list)}
    if levels:
        widest = max(levels, key=levels.__getitem__)
        check_size(
            len(widest.lines),
            len(columns) - len(levels) + sum(levels.values()),
            f"one-hot coding makes {levels[widest]:,} of {widest.name}, so --drop it",
        )
    for column, count in levels.items():
        reader.note("One-hot coded", f"{column.name} ({count} levels)")
    return [
        one_hot(column.name, v) if isinstance(v, list) else Feature([column.name], v[:, None])
        for column, v in columns.items()
    ]
