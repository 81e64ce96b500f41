"""What does ``python -m reference`` do?

Each command is two functions: one declares its arguments, and one runs it. Results go to
standard output and progress to standard error. A mistake in the input ends in one line and
exit status 2.

You can skip this module. Read next: ``docs/guide.md``. This is the last module.
"""

from __future__ import annotations

import argparse
import dataclasses
import io
import os
import sys
import textwrap
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from .comparison import compare
from .datasets import FOLDER, Dataset, catalogue, load_dataset
from .formats import printable, save_new, text_table
from .losses import LOSSES
from .methods import DEFAULT_METHODS, METHODS
from .parallel import cores
from .reproduce import declare_reproduce
from .scoreboard import WIDTH, Scoreboard
from .supplement import declare_supplement
from .tables import read_table

BAD_INPUT, INTERRUPTED = 2, 130
DEFAULT_JOBS = 4  # each worker holds its own copy of the data
DATA = "a bundled set, or a CSV, ARFF or KEEL file of your own (default: thyroid)"


def build_parser() -> argparse.ArgumentParser:
    """Return the parser. A command's function declares its arguments and sets ``run``."""
    parser = argparse.ArgumentParser(
        prog="python -m reference", description="Classification when one class is rare."
    )
    parser.set_defaults(run=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands")
    for name, declare, summary in [
        ("compare", declare_compare, "test several methods on the same splits of one data set"),
        ("reproduce", declare_reproduce, "rerun the experiments of the paper and the slides"),
        ("supplement", declare_supplement, "compare reproduced results with the published ones"),
        ("datasets", declare_datasets, "list the bundled data sets"),
    ]:
        declare(commands.add_parser(name, help=summary, description=summary))
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""

    def command() -> None:
        arguments = build_parser().parse_args(argv)
        arguments.run(arguments)

    return exit_status(command)


def exit_status(command: Callable[[], int | None]) -> int:
    """Run any command of the project, so that bad input or Ctrl-C ends in one line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal can show λ
    try:
        status = command()
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, OSError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return INTERRUPTED
    return status or 0


def declare_compare(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of ``compare``."""
    parser.set_defaults(run=run_compare)
    add = parser.add_argument
    add("data", nargs="?", default="thyroid", metavar="NAME|FILE", help=DATA)
    add(
        "--methods",
        default=",".join(DEFAULT_METHODS),
        metavar="A,B",
        help=f"any of {', '.join(METHODS)} (default: %(default)s)",
    )
    add("--loss", default="logistic", choices=LOSSES, help="for linear methods (default: logistic)")
    add("--splits", type=int, default=10, metavar="N", help="random 80/20 splits (default: 10)")
    add("--seed", type=int, default=0, metavar="N", help="for splits and methods (default: 0)")
    add(
        "--jobs",
        type=int,
        default=min(cores(), DEFAULT_JOBS),
        metavar="N",
        help="processes, or -1 for one per core (default: %(default)s)",
    )
    add(
        "--out",
        type=Path,
        default="results",
        metavar="DIR",
        help="where to save (default: results)",
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print only JSON on standard output")
    form.add_argument("--csv", action="store_true", help="print only CSV on standard output")
    _declare_reading(parser)


def _declare_reading(parser: argparse.ArgumentParser) -> None:
    """Declare the settings of ``read_table``. Each is None unless the user gives it."""
    about = "A COLUMN is a name in any letter case, or a number from 1."
    add = parser.add_argument_group("for a FILE", about).add_argument
    actions = [
        add("--target", metavar="COLUMN", help="where the labels are (default: the last column)"),
        add("--positive", metavar="VALUE", help="a class, against the rest (default: the rarer)"),
        add("--drop", action="append", metavar="A,B", help="columns to leave out"),
        add("--keep", action="append", metavar="A,B", help="IDs, names or dates to use after all"),
        add("--categories", action="append", metavar="A,B", help="columns to code as written"),
        add("--missing", action="append", metavar="TEXT", help="one more spelling of 'missing'"),
        add("--header", action=argparse.BooleanOptionalAction, help="is there a row of names?"),
        add("--skip", type=int, metavar="N", help="lines to pass over at the top"),
        add("--delimiter", metavar="CHAR", help="one character, 'tab' or 'space'"),
        add("--decimal", metavar="MARK", help="'.' or ','"),
        add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: UTF-8)"),
    ]
    parser.set_defaults(reading=[action.dest for action in actions])


def _load(arguments: argparse.Namespace) -> Dataset:
    """Return the user's file if there is one by this name, or else a bundled set."""
    name, path = arguments.data, Path(arguments.data)
    settings = {
        k: v for k, v in vars(arguments).items() if k in arguments.reading and v is not None
    }
    if name in catalogue() and not path.is_file():
        if settings:
            raise ValueError(f"--{min(settings)} is for a file, and {name} is a bundled set")
        return load_dataset(name)
    if name == path.stem and not path.exists():
        raise ValueError(f"{name} is neither a file nor a bundled set: {', '.join(catalogue())}")
    return read_table(path, **settings)


def run_compare(arguments: argparse.Namespace) -> None:
    """Compare the methods, print the table, and save it with its figure."""
    aside = sys.stderr if arguments.json or arguments.csv else sys.stdout
    data = _load(arguments)
    if data.notes:  # now, so that a wrong reading can be stopped before the fits
        notes = [textwrap.fill(printable(n), WIDTH, subsequent_indent="  ") for n in data.notes]
        print(*notes, "", sep="\n", file=aside, flush=True)
    board = compare(
        data if arguments.json else dataclasses.replace(data, notes=()),
        methods=arguments.methods,
        splits=arguments.splits,
        random_state=arguments.seed,
        jobs=arguments.jobs,
        loss=arguments.loss,
        progress=True,
    )
    if arguments.csv:
        print(board.to_csv(), end="")
        for remark in board.remarks:
            print(printable(remark), file=aside)
    else:
        print(board.to_json() if arguments.json else board)
    saved = " and ".join(printable(str(path)) for path in _save(board, arguments.out))
    print(f"\nSaved {saved}.", file=aside)
    print("Read next: docs/guide.md, on why accuracy misleads and what to do.", file=aside)


def _save(board: Scoreboard, folder: Path) -> list[Path]:
    from .plots import as_png, plot_comparison  # Matplotlib is slow to load, so only now

    with warnings.catch_warnings():  # a file's name may be in a script that the font lacks
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        contents = {".png": as_png(plot_comparison(board)), ".csv": board.to_csv().encode()}
    try:
        return save_new(folder, f"compare-{board.data['name']}", contents)
    except OSError as error:
        raise ValueError(f"nothing was saved ({error}); choose a folder with --out") from error


def declare_datasets(parser: argparse.ArgumentParser) -> None:
    """Declare ``datasets``, which has no arguments."""
    parser.set_defaults(run=run_datasets)


def run_datasets(_: argparse.Namespace) -> None:
    """List the bundled sets, the most imbalanced first."""
    entries = sorted(catalogue().values(), key=lambda entry: entry["positives"] / entry["rows"])
    rows = [
        [
            *(str(entry[key]) for key in ("name", "rows", "features", "positives")),
            f"{entry['positives'] / entry['rows']:.2%}",
            entry["positive_class"],
        ]
        for entry in entries
    ]
    header = ["name", "rows", "features", "positives", "share", "positive class"]
    print(text_table([header, *rows], left=(0, 5)))
    print("\nThe sets come from the UCI and PROMISE repositories and keep their own terms.")
    print(f"Credit and terms: {FOLDER / 'README.md'}")
