"""What goes into the students' zip, and what goes into Gradescope's?

Neither holds a model answer. The handout needs only the four packages in ``requirements.txt``.
The autograder also holds the grader, any private tests and the library, which ``explore`` may use.

Read next: :mod:`grader.gradescope`.
"""

from __future__ import annotations

import io
import shlex
import stat
import zipfile
from collections.abc import Mapping

from .course import FOLDER, ROOT, Assignment, shared_files
from .runner import Rules

# Gradescope unpacks the zip into /autograder/source and copies both scripts to /autograder.
# They find that folder from their own path, so they also work in a local copy of it.
PRELUDE = """\
#!/usr/bin/env bash
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
root=${root%/source}
"""
SETUP = """\
if ! python3 -c 'import ensurepip' 2>/dev/null; then
    apt-get update
    apt-get install -y python3 python3-venv
fi
python3 -m venv "$root/venv"
"$root/venv/bin/python" -m pip install -r "$root/source/requirements.txt"
"""
RUN = """\
export PATH="$root/venv/bin:$PATH"
cd "$root/source"
exec python3 tutorials/assignments/grade.py {arguments} --autograder "$root"
"""


def handout(assignment: Assignment) -> bytes:
    """Return the students' zip: one folder, in which plain pytest runs the checks."""
    files = {path.name: path for path in [*assignment.files, ROOT / "requirements.txt"]}
    files |= {path.relative_to(FOLDER).as_posix(): path for path in shared_files()}
    return _zip({f"{assignment.name}/{name}": path.read_bytes() for name, path in files.items()})


def autograder(rules: Rules) -> bytes:
    """Return the zip to upload to Gradescope, which marks by the same ``rules``."""
    library = [p for p in (ROOT / "reference").rglob("*") if "__pycache__" not in p.parts]
    grader = [FOLDER / "grade.py", *FOLDER.glob("grader/*.py"), ROOT / "requirements.txt"]
    paths = [*rules.assignment.files, *shared_files(), *grader, *library]
    files = {p.relative_to(ROOT).as_posix(): p.read_bytes() for p in paths if p.is_file()}
    private = {f"private/{path.name}": path.read_bytes() for path in rules.extra}
    arguments = [
        rules.assignment.name,
        f"--seconds={rules.seconds:g}",
        f"--megabytes={rules.megabytes}",
        *(f"--extra={name}" for name in private),
        *(f"--task={task}" for task in rules.tasks),
    ]
    scripts = {"setup.sh": SETUP, "run_autograder": RUN.format(arguments=shlex.join(arguments))}
    return _zip(files | private | {name: (PRELUDE + scripts[name]).encode() for name in scripts})


def _zip(files: Mapping[str, bytes]) -> bytes:
    """Return a zip without timestamps, so that packing twice gives the same bytes."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts even if packed on Windows
            entry.external_attr = (stat.S_IFREG | (0o755 if content[:2] == b"#!" else 0o644)) << 16
            packed.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
