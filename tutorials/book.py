"""Turn the chapters' scripts into notebooks, check the notebooks, and build the HTML book.

    python -m tutorials.book refresh [CHAPTER ...]   run the scripts and rewrite their notebooks
    python -m tutorials.book check [CHAPTER ...]     run the scripts and fail on a stale notebook
    python -m tutorials.book html                    write the book to build/html

A CHAPTER is a number; with none, all are taken. `check` needs only requirements.txt, and the
other two need `pip install -e ".[book]"`.
"""

import argparse
import hashlib
import importlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
NUMBER = re.compile(r"([-+]?\d+\.\d+)")
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}

Notebook = dict[str, Any]


def fingerprint(script: str, notebook: Notebook) -> str:
    """Return a digest that changes when the script or the text of any cell is edited."""
    texts = [script, *("".join(cell["source"]) for cell in notebook["cells"])]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()


def outputs(notebook: Notebook) -> list[dict[str, Any]]:
    return [output for cell in notebook["cells"] for output in cell.get("outputs", [])]


def printed(notebook: Notebook, stream: str = "stdout") -> str:
    """Return all that the notebook's cells wrote to one stream."""
    return "".join("".join(out["text"]) for out in outputs(notebook) if out.get("name") == stream)


def same_line(old: str, new: str) -> bool:
    """Say whether two printed lines agree, letting each decimal move by one in its last place.

    Another processor can round a number the other way, and that makes no notebook stale.
    """
    a, b = NUMBER.split(old), NUMBER.split(new)  # words at even places, decimals at odd ones
    if [words.split() for words in a[::2]] != [words.split() for words in b[::2]]:
        return False
    return all(
        abs(Decimal(x) - Decimal(y)) <= Decimal(10) ** -len(x.partition(".")[2])
        for x, y in zip(a[1::2], b[1::2], strict=True)
    )


def faults(script: Path) -> Iterator[str]:
    """Run a chapter, and yield each way in which its notebook is out of date."""
    if not script.with_suffix(".ipynb").exists():
        yield "there is no notebook"
        return
    notebook = json.loads(script.with_suffix(".ipynb").read_text("utf-8"))
    if notebook["metadata"].get("fingerprint") != fingerprint(script.read_text("utf-8"), notebook):
        yield "the script or the notebook was edited after the last refresh"
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-W", "error::RuntimeWarning", str(script)],
        cwd=ROOT,
        env={**os.environ, "MPLBACKEND": "Agg", "PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    if run.returncode:
        yield f"the script failed\n{run.stderr}"
        return
    lines = zip_longest(printed(notebook).splitlines(), run.stdout.splitlines(), fillvalue="")
    for old, new in lines:
        if not same_line(old, new):
            yield f"the notebook shows {old!r}, but the script prints {new!r}"


def check(scripts: list[Path]) -> int:
    """Report on each chapter, and return 1 if any is stale."""
    stale = []
    for script in scripts:
        found = list(faults(script))
        print(f"{script.name}: {'STALE' if found else 'ok'}", *found, sep="\n  ", flush=True)
        if found:
            stale.append(script.name[:2].lstrip("0"))
    if stale:
        print("Run `python -m tutorials.book refresh", *stale, end="`, then reread the prose.\n")
    return int(bool(stale))


def write_notebook(script: Path) -> None:
    """Execute a chapter and save it, with nothing in it that depends on the time or machine."""
    import jupytext
    import nbclient
    import nbformat

    source = script.read_text("utf-8")
    notebook = jupytext.reads(source, fmt="py:percent")
    client = nbclient.NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    # With MPLBACKEND set to anything else, the kernel would silently drop every figure.
    inline = "module://matplotlib_inline.backend_inline"
    client.execute(cwd=str(HERE), env={**os.environ, "MPLBACKEND": inline, "PYTHONPATH": str(ROOT)})
    if warnings := printed(notebook, "stderr"):
        sys.exit(f"{script.name} gave a warning, so its notebook was not written:\n{warnings}")
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    notebook.metadata = {
        "kernelspec": KERNEL,
        "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "python"},
        "fingerprint": fingerprint(source, notebook),
    }
    nbformat.write(notebook, script.with_suffix(".ipynb"))


def refresh(scripts: list[Path]) -> int:
    """Rewrite the notebooks, and the still of each explorer that they show."""
    for script in scripts:
        write_notebook(script)
        for name in re.findall(r"\(figures/(explore_\w+)\.png\)", script.read_text("utf-8")):
            figure, _ = importlib.import_module(f"tutorials.{name}").build()
            figure.savefig(HERE / "figures" / f"{name}.png", metadata={"Software": None})
        print(f"wrote {script.with_suffix('.ipynb').name}", flush=True)
    return 0


def html() -> int:
    """Build the book afresh. Any warning is a failure."""
    from sphinx.cmd.build import main as sphinx

    build = ROOT / "build"
    folders = ["-c", ROOT / "docs", "-d", build / "doctrees", ROOT, build / "html"]
    status: int = sphinx(["-W", "-E", "-q", *map(str, folders)])
    if not status:
        print(f"open {(build / 'html' / 'index.html').as_uri()}")
    return status


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m tutorials.book",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("action", choices=["refresh", "check", "html"])
    parser.add_argument("chapters", nargs="*", type=int, metavar="CHAPTER")
    args = parser.parse_args()
    scripts = {int(path.name[:2]): path for path in sorted(HERE.glob("[0-9][0-9]_*.py"))}
    if unknown := set(args.chapters) - set(scripts):
        parser.error(f"there is no chapter {min(unknown)}; choose from {list(scripts)}")
    chosen = [scripts[number] for number in args.chapters or scripts]
    try:
        if args.action == "html":
            return html()
        return refresh(chosen) if args.action == "refresh" else check(chosen)
    except ModuleNotFoundError as error:
        parser.error(f'{error.name} is missing; run `pip install -e ".[book]"`')


if __name__ == "__main__":
    sys.exit(main())
