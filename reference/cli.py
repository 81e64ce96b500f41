"""What does ``python -m reference`` do?

Each command is two functions: one declares its arguments, and one runs it. Results go to
standard output and progress to standard error. A mistake in the input ends in one line and
exit status 2.

Read next: :mod:`reference.comparison`.
"""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .comparison import compare
from .datasets import FOLDER, catalogue, load_dataset
from .formats import printable, save_new, text_table
from .losses import LOSSES
from .methods import DEFAULT_METHODS, METHODS
from .parallel import cores
from .scoreboard import Scoreboard

BAD_INPUT, INTERRUPTED = 2, 130
DEFAULT_JOBS = 4  # each worker holds its own copy of the data


def build_parser() -> argparse.ArgumentParser:
    """Return the parser. A command's function declares its arguments and sets ``run``."""
    parser = argparse.ArgumentParser(
        prog="python -m reference", description="Classification when one class is rare."
    )
    parser.set_defaults(run=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands")
    for name, declare, summary in [
        ("compare", declare_compare, "test several methods on the same splits of one data set"),
        ("datasets", declare_datasets, "list the bundled data sets"),
    ]:
        declare(commands.add_parser(name, help=summary, description=summary))
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal can show λ
    arguments = build_parser().parse_args(argv)
    try:
        arguments.run(arguments)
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
    return 0


def declare_compare(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of ``compare``."""
    parser.set_defaults(run=run_compare)
    add = parser.add_argument
    add("data", nargs="?", default="thyroid", metavar="NAME", help="a bundled set (thyroid)")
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


def run_compare(arguments: argparse.Namespace) -> None:
    """Compare the methods, print the table, and save it with its figure."""
    aside = sys.stderr if arguments.json or arguments.csv else sys.stdout
    data = load_dataset(arguments.data)
    board = compare(
        data,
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
