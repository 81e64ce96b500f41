"""Time the library beside its peers, at equal accuracy and on one thread.

A ratio above 1 means that we are faster. The exit status is 1 if an accuracy check fails.
"""

from __future__ import annotations

import argparse
import importlib
import pkgutil
from collections.abc import Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from . import report
from .harness import Family, Result, measure

ONLY = "only rows whose feature or input has this text; repeat it to narrow further"


def discover(names: Sequence[str]) -> dict[str, Family]:
    """Return the families with these names, or all of them. Only those are imported."""
    found = {}
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if not module.name.startswith("_") and (not names or module.name in names):
            family = getattr(importlib.import_module(f"benchmarks.{module.name}"), "FAMILY", None)
            if family is not None:
                found[module.name] = family
    return found


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("families", nargs="*", metavar="FAMILY", help="a module of benchmarks/ (default: all)")
    add("-k", "--only", action="append", default=[], metavar="TEXT", help=ONLY)
    add("--budget", type=float, default=0.1, metavar="SECONDS", help="for one call's repeats")
    add("--markdown", type=Path, metavar="FILE", help="write the tables to this file too")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run the families asked for, printing each row as soon as it is measured."""
    parser = _parser()
    options = parser.parse_args(argv)
    families = discover(options.families)
    if unknown := sorted(set(options.families) - set(families)):
        parser.error(f"no family {', '.join(unknown)}; choose from {', '.join(discover([]))}")
    lines: list[str] = []
    results: dict[str, list[Result]] = {name: [] for name in families}

    def say(text: str) -> None:
        print(text, flush=True)
        lines.append(text)
        if options.markdown:  # after every line, so that an interrupted run loses nothing
            options.markdown.write_text("\n".join(lines) + "\n", encoding="utf-8")

    with threadpool_limits(1):  # it reaches only libraries already loaded, so after discover
        say(report.machine())
        for name, family in families.items():
            for row in family.rows():
                title = f"{row.feature} {row.input}".lower()
                if all(text.lower() in title for text in options.only):
                    if not results[name]:
                        say(f"\n## {name}\n\n{report.HEADER}")
                    results[name].append(measure(row, options.budget))
                    say(report.line(results[name][-1]))
            if results[name]:
                say("\n" + "\n".join(report.summary(name, family, results[name])))
    if not any(results.values()):
        parser.error(f"no row matches {options.only}")
    return int(any(not one.verdict.ours_holds for group in results.values() for one in group))


if __name__ == "__main__":
    raise SystemExit(main())
