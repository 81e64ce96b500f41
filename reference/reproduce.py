"""What does ``python -m reference reproduce`` do?

It reruns experiments from nothing. As each one ends, its raw results, its figures and its part
of the report are written, so an interrupted run keeps them.

To add an experiment, write a module as :mod:`reference.experiment` describes, and add a row to
``EXPERIMENTS``. Modules are named here and imported when they run, since they need Matplotlib.

You can skip this module. Read next: :mod:`reference.cli`.
"""

from __future__ import annotations

import argparse
import importlib
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from .datasets import Dataset, catalogue
from .experiment import UNBUNDLED, Record, Report, Run
from .formats import csv_table, printable, save_new, text_table
from .inputs import check_choice, check_count
from .tables import read_table


class Experiment(NamedTuple):
    """The module that has ``measure`` and ``report``, a heading, and whether it runs unasked."""

    module: str
    heading: str
    by_default: bool = True


EXPERIMENTS = {
    "figure-1": Experiment("convergence", "The paper's Figure 1: AM-regret against n"),
    "other-losses": Experiment("other_losses", "Figure 1 with the other four losses"),
    "kernel": Experiment("ring", "Figure 1 with an RBF kernel, where no line separates"),
    "bounds": Experiment("tightness", "Lemmas 2, 4 and 7: left side against right side"),
    "figure-2": Experiment("real_data", "The paper's Figure 2 and Table 3: real data"),
    "all-sets": Experiment("all_sets", "All of the paper's sets, with average ranks", False),
    "slides-tables": Experiment("slides_tables", "The slides' data and nine classifiers"),
    "simulation": Experiment("simulation", "The slides' simulation, and its Bayes limit"),
    "net-regret": Experiment("net_regret", "Hellinger Net's 0-1 regret against n"),
    "net-ablation": Experiment("ablation", "From the literal Hellinger Net to the default"),
    "net-sizes": Experiment("net_sizes", "Hellinger Net with larger trees and betas"),
}
REDUCED = "Reduced run (--quick): too small to judge a claim by"
# The settings of read_table that take a value. Its messages may advise any of them.
READING = {
    **{"target": "COLUMN", "positive": "VALUE", "drop": "A,B", "keep": "A,B", "categories": "A,B"},
    **{"missing": "TEXT", "skip": "N", "delimiter": "CHAR", "decimal": "MARK", "encoding": "NAME"},
}


def reproduce(names: Sequence[str], run: Run, folder: Path) -> Path:
    """Run the experiments, or all the default ones, and return the report's path."""
    for name in names:
        check_choice("an experiment", name, EXPERIMENTS)
    chosen = list(dict.fromkeys(names)) or [n for n, e in EXPERIMENTS.items() if e.by_default]
    suffix = "-quick" * run.quick
    opening = f"# Reproduction, seed {run.seed}\n" + f"\n**{REDUCED}.**\n" * run.quick
    [page] = save_new(folder, "report" + suffix, {".md": opening.encode()})
    for place, name in enumerate(chosen, 1):
        module = importlib.import_module(f".{EXPERIMENTS[name].module}", __package__)
        journal = folder / f"{name}{suffix}.unfinished.jsonl"
        label = f"[{place}/{len(chosen)}] {name}"
        records = module.measure(replace(run, label=label, journal=journal))
        report = module.report(records, run)
        table, *images = _save(records, report, run, folder, name + suffix)
        section = [f"## {EXPERIMENTS[name].heading}", *report.paragraphs]
        links = [*(f"![{i.stem}]({i.name})" for i in images), f"Raw results: `{table.name}`"]
        with page.open("a", encoding="utf-8") as file:
            file.write("\n" + "\n\n".join(section + links) + "\n")
        journal.unlink(missing_ok=True)
        prose = [paragraph for paragraph in section if "| --- |" not in paragraph]
        print(*map(printable, prose), sep="\n", end="\n\n", flush=True)
    return page


def _save(records: list[Record], report: Report, run: Run, folder: Path, stem: str) -> list[Path]:
    """Write the records as CSV and then the figures, stamped if the run is reduced."""
    from .plots import as_png, stamp

    header = list(dict.fromkeys(key for record in records for key in record))
    rows = [[record.get(key) for key in header] for record in records]
    contents = {".csv": csv_table([header, *rows]).encode()}
    for ending, figure in report.figures.items():
        if run.quick:
            stamp(figure, f"[{REDUCED}]")
        contents[f"{ending}.png"] = as_png(figure)
    return save_new(folder, stem, contents)


def declare_reproduce(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of ``reproduce``."""
    rows = [
        [f"  {name}", one.heading + " (on request)" * (not one.by_default)]
        for name, one in EXPERIMENTS.items()
    ]
    parser.epilog = "experiments:\n" + text_table(rows, left=(0, 1))
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.set_defaults(run=run_reproduce)
    add = parser.add_argument
    add("experiments", nargs="*", metavar="EXPERIMENT", help="from the list below")
    add("--quick", action="store_true", help="a reduced run of about a minute, labelled as such")
    add("--out", type=Path, default="results", metavar="DIR", help="where to save (results)")
    add("--resume", action="store_true", help="reuse the fits of an interrupted experiment")
    add("--seed", type=int, default=0, metavar="N", help="for all that is random (default: 0)")
    add("--jobs", type=int, default=-1, metavar="N", help="processes (default: one per core)")
    add("--sets", metavar="A,B", help="use only these of an experiment's real data sets")
    add("--splits", type=int, metavar="N", help="random splits of each real data set")
    add("--draws", type=int, metavar="N", help="synthetic samples, or runs of a sampler per split")
    about = f"A SET is one of {', '.join(UNBUNDLED)}. 'compare --help' explains how a FILE is read."
    add = parser.add_argument_group("for your own copy of a set", textwrap.fill(about)).add_argument
    for option, value in {"data": "FILE", **READING}.items():
        add(f"--{option}", action="append", default=[], metavar=f"SET={value}")
    for option in ("--header", "--no-header"):
        add(option, action="append", default=[], metavar="SET", choices=UNBUNDLED)


def run_reproduce(arguments: argparse.Namespace) -> None:
    """Check every argument before the first fit, and then run."""
    check_count("--seed", arguments.seed, least=0)
    for option in ("splits", "draws", "jobs"):
        if (count := getattr(arguments, option)) is not None and (option, count) != ("jobs", -1):
            check_count(f"--{option}", count)
    own = _own_sets(arguments)
    sets = [name.strip() for name in arguments.sets.split(",")] if arguments.sets else []
    for name in sets:
        check_choice("each of --sets, unless --data gives it,", name, [*catalogue(), *own])
    settings = ("quick", "seed", "jobs", "splits", "draws", "resume")
    run = Run(sets=sets, own=own, **{name: getattr(arguments, name) for name in settings})
    page = reproduce(arguments.experiments, run, arguments.out)
    print(f"Saved {printable(str(page))}, with the tables; figures and raw results are beside it.")
    print("Read next: docs/results.md, on which claims hold.")


def _own_sets(arguments: argparse.Namespace) -> dict[str, Dataset]:
    """Read the user's copies, each under the name that the documents give it."""
    files, settings = dict(_by_set("data", arguments.data)), _reading(arguments)
    if stray := sorted(settings.keys() - files.keys()):
        raise ValueError(f"{stray[0]} has no file; add --data {stray[0]}=FILE")
    own = {}
    for name, path in files.items():
        own[name] = replace(read_table(path, **settings.get(name, {})), name=name)
        # Said now, so that a wrong reading can be stopped before the fits.
        print(own[name], flush=True)
    return own


def _reading(arguments: argparse.Namespace) -> dict[str, dict[str, Any]]:
    """Return the settings of ``read_table`` for each set that has any."""
    settings: dict[str, dict[str, Any]] = {}
    for option in READING:
        for name, value in _by_set(option, getattr(arguments, option)):
            own = settings.setdefault(name, {})
            if option in ("drop", "keep", "categories", "missing"):  # these may be repeated
                own.setdefault(option, []).append(value)
            else:
                own[option] = int(value) if option == "skip" and value.isdecimal() else value
    for name in arguments.header + arguments.no_header:
        settings.setdefault(name, {})["header"] = name in arguments.header
    return settings


def _by_set(option: str, texts: Sequence[str]) -> list[tuple[str, str]]:
    """Split each SET=VALUE.

    >>> _by_set("data", ["pima=a=b.csv"])
    [('pima', 'a=b.csv')]
    """
    pairs = [text.partition("=") for text in texts]
    for name, _, value in pairs:
        check_choice(f"the set in --{option} SET=...", name, UNBUNDLED)
        if not value:
            raise ValueError(f"--{option} {name} has no value; write --{option} {name}=...")
    return [(name, value) for name, _, value in pairs]
