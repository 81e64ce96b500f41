"""How do we run many independent fits on several cores, and show how far along they are?

This is plumbing: one ordered map. A task's result must depend on its arguments alone, seeds
included. Then it does not matter which worker runs it, or how many there are.

You can skip this module. Read next: :mod:`reference.formats`.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from .inputs import check_count

Task = TypeVar("Task")
Result = TypeVar("Result")

# BLAS libraries read these as they load. Left alone, each worker would take every core.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
MOST_WORKERS = 61  # the limit of ProcessPoolExecutor on Windows


def cores() -> int:
    """Return how many cores this process may use.

    >>> cores() >= 1
    True
    """
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    jobs: int = 1,
    progress: str | None = None,
    *,
    on_result: Callable[[Task, Result], None] | None = None,
    apart: bool = False,
) -> list[Result]:
    """Return ``[function(task) for task in tasks]``, using ``jobs`` processes (-1: every core).

    ``progress`` labels a count on standard error; None keeps it quiet. With more than one
    job, the function, tasks and results must pickle. ``on_result`` hears of each task as it
    ends. ``apart`` gives even one job a worker: BLAS rounds differently on several threads,
    so only then is every digit the same for any number of jobs.

    >>> ordered_map(abs, [-2, 1, -3])
    [2, 1, 3]
    """
    if jobs != -1:
        check_count("jobs", jobs)
    todo = list(tasks)
    workers = min(cores() if jobs == -1 else jobs, len(todo), MOST_WORKERS)
    results: dict[int, Result] = {}
    with _counter(progress, len(todo)) as show:

        def keep(place: int, result: Result) -> None:
            results[place] = result
            if on_result:
                on_result(todo[place], result)
            show(len(results))

        if workers > 1 or (apart and todo):
            _run_in_workers(function, todo, workers, keep)
        else:
            for place, task in enumerate(todo):
                keep(place, function(task))
    return [results[place] for place in range(len(todo))]


def progress_line(label: str, done: int, total: int, seconds: float) -> str:
    """Return the count and the time left, if the rest goes at the same pace.

    >>> progress_line("fits", 10, 40, seconds=25)
    'fits: 10 of 40, about 1:15 left'
    """
    left = round(seconds * (total - done) / max(done, 1))
    estimate = f", about {left // 60}:{left % 60:02} left" if 0 < done < total else ""
    return f"{label}: {done} of {total}{estimate}"


@contextmanager
def _counter(label: str | None, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that shows a count: on one line of a terminal, or by fifths in a log."""
    start, live = time.monotonic(), label is not None and sys.stderr.isatty()

    def show(done: int) -> None:
        if label is None or total == 0:
            return
        line = progress_line(label, done, total, time.monotonic() - start)
        if live:
            print(f"\r{line:<60}", end="", file=sys.stderr, flush=True)
        elif 5 * done // total > 5 * (done - 1) // total:
            print(line, file=sys.stderr, flush=True)

    show(0)
    try:
        yield show
    finally:
        if live:
            print(file=sys.stderr)


def _run_in_workers(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    workers: int,
    keep: Callable[[int, Result], None],
) -> None:
    """Hand out a task only when a worker is free, so that Ctrl-C leaves no queue to run down."""
    waiting = enumerate(tasks)
    # Fresh interpreters behave alike on every system, and load BLAS anew.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker) as pool:
        with _inherited_by_workers():
            running = {pool.submit(_run, function, t): i for i, t in islice(waiting, workers)}
        try:
            while running:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    keep(running.pop(future), future.result())
                    running |= {pool.submit(_run, function, t): i for i, t in islice(waiting, 1)}
        except BrokenProcessPool as error:
            raise ValueError(
                "a worker process died. It may be short of memory, or unable to import a class "
                "defined in a notebook, or started by a script that lacks "
                "`if __name__ == '__main__':`; use one job"
            ) from error


@contextmanager
def _inherited_by_workers() -> Iterator[None]:
    """While workers are launched, ask for one BLAS thread and ignore Ctrl-C; they inherit both."""
    before = {name: os.environ[name] for name in ONE_THREAD if name in os.environ}
    os.environ.update(ONE_THREAD)
    in_charge = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if in_charge else None
    try:
        yield
    finally:
        if handler is not None:
            signal.signal(signal.SIGINT, handler)
        for name in ONE_THREAD:
            del os.environ[name]
        os.environ.update(before)


def _start_worker() -> None:
    """Ignore Ctrl-C while idle, where it would print a traceback, and never outlive the parent."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def _run(function: Callable[[Task], Result], task: Task) -> Result:
    """Run one task in a worker. Ctrl-C stops it, and the executor reports that quietly."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return function(task)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
