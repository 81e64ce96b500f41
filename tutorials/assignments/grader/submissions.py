"""Which file in a heap of uploads is whose?

A class is a folder or a zip. Each entry in it is one student: a ``.py`` file, a folder or a zip
of their own. What an operating system or an editor leaves behind is passed over, and so are
the handout's own files. Zips are read in place and never unpacked.

Read next: :mod:`grader.runner`.
"""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePath, PureWindowsPath

from .course import STARTER

Entry = Path | zipfile.Path

LARGEST_SOURCE, LARGEST_ZIP, DEEPEST = 2**20, 50 * 2**20, 6
LITTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")
HANDOUT = re.compile(r"checking|conftest\.py|test_a\d\.py|a\d_tools\.py")
UNREADABLE = (OSError, ValueError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Submission:
    """A student's file, or the reason that there is none. An ID here overrides the file's."""

    name: str
    file: str
    source: bytes = b""
    problem: str = ""
    student_id: str = ""


def is_class(path: Path) -> bool:
    """Say whether a path holds several students' work."""
    return path.is_dir() or _suffix(path) == ".zip"


def find_class(path: Path, results: Path) -> tuple[list[Submission], list[str]]:
    """Return the submissions in a folder or a zip, and the names of the files left out."""
    try:
        entries = _entries(path if path.is_dir() else zipfile.Path(path))
    except zipfile.BadZipFile as error:
        raise ValueError(f"{path} is not a readable zip; download it again") from error
    entries = [e for e in entries if not (isinstance(e, Path) and e.resolve() == results.resolve())]
    if len(entries) == 1 and entries[0].is_dir() and _holds_a_class(entries[0]):
        entries = _entries(entries[0])  # zipping a folder wraps the class in that folder
    found = [read_submission(entry) for entry in entries if _is_work(entry)]
    if not found:
        raise ValueError(f"{path} holds no submission: expected .py files, folders or zips")
    return found, [entry.name for entry in entries if not _is_work(entry)]


def read_submission(entry: Entry) -> Submission:
    """Return one student's submission. If it cannot be read, it says why."""
    name = entry.name if entry.is_dir() else PurePath(entry.name.removesuffix(".txt")).stem
    try:
        file = _choose(_sources(entry)) if _is_container(entry) else entry
        if _suffix(file) == ".ipynb":
            raise ValueError(f"it is a notebook; hand in {STARTER}")
        shown = entry.name if file is entry else f"{entry.name}/{file.name}"
        return Submission(name, shown, _read(file, LARGEST_SOURCE))
    except UNREADABLE as error:
        return Submission(name, entry.name, problem=f"The upload cannot be marked: {error}.")


def _suffix(entry: Entry) -> str:
    return PurePath(entry.name).suffix.lower()


def _is_container(entry: Entry) -> bool:
    return entry.is_dir() or _suffix(entry) == ".zip"


def _is_source(entry: Entry) -> bool:
    return entry.name.lower().endswith((".py", ".py.txt"))  # Notepad adds the .txt


def _is_work(entry: Entry) -> bool:
    return _is_container(entry) or _is_source(entry) or _suffix(entry) == ".ipynb"


def _holds_a_class(folder: Entry) -> bool:
    work = [entry for entry in _entries(folder) if _is_work(entry)]
    return len(work) > 1 and all(entry.name.lower() != STARTER for entry in work)


def _entries(folder: Entry) -> list[Entry]:
    """List a folder, without litter and without the handout's files."""
    listed: list[Entry] = list(folder.iterdir())
    kept = [
        entry
        for entry in listed
        if not (LITTER.fullmatch(entry.name) or HANDOUT.fullmatch(entry.name))
    ]
    return sorted(kept, key=lambda entry: (entry.name.casefold(), entry.name))


def _sources(container: Entry, depth: int = DEEPEST) -> list[Entry]:
    """Return the Python files within a folder or a zip. A zip inside it is a last resort."""
    if not container.is_dir():
        container = zipfile.Path(zipfile.ZipFile(io.BytesIO(_read(container, LARGEST_ZIP))))
    if depth == 0 or (container / "pyvenv.cfg").exists():  # a virtual environment, by any name
        return []
    entries = _entries(container)
    found = [entry for entry in entries if _is_source(entry) and not entry.is_dir()]
    found += [file for entry in entries if entry.is_dir() for file in _sources(entry, depth - 1)]
    zips = [entry for entry in entries if _suffix(entry) == ".zip"]
    return found or [file for entry in zips for file in _sources(entry, depth - 1)]


def _choose(sources: list[Entry]) -> Entry:
    """Return the one starter, or else the one Python file. Never guess between two."""
    # PowerShell writes backslashes into a zip, so a name may still hold its folders.
    starters = [entry for entry in sources if PureWindowsPath(entry.name).match(STARTER)]
    candidates = starters or sources
    if not candidates:
        raise ValueError(f"it holds no .py file; hand in {STARTER}")
    if len(candidates) > 1:
        names = ", ".join(entry.name for entry in candidates[:5])
        raise ValueError(f"it holds several Python files ({names}); hand in one {STARTER}")
    return candidates[0]


def _read(entry: Entry, largest: int) -> bytes:
    with entry.open("rb") as file:
        content: bytes = file.read(largest + 1)
    if len(content) > largest:
        raise ValueError(f"{entry.name} is larger than {largest // 2**20} MB")
    return content
