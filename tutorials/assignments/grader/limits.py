"""How does a worker keep a submission within its time, memory and output?

These limits catch accidents. They are no sandbox: a submission runs with the rights of
whoever runs the grader.

Read next: :mod:`grader.flags`.
"""

from __future__ import annotations

import io
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

TICK = 0.1  # seconds between two looks at the clock
ASLEEP = 0.0002  # a tick in which the checks used less processor time than this was spent waiting
LARGEST_FILE = 50 * 2**20


def cap_memory(megabytes: int) -> None:
    """Make an allocation past the cap raise ``MemoryError``. Windows and macOS have no such cap."""
    if sys.platform != "win32":
        import resource

        caps = {resource.RLIMIT_AS: megabytes * 2**20, resource.RLIMIT_FSIZE: LARGEST_FILE}
        for kind, cap in (caps | {resource.RLIMIT_CORE: 0}).items():
            with suppress(ValueError, OSError):  # refused, or a lower cap is already in force
                resource.setrlimit(kind, (cap, cap))


class Sink(io.TextIOWrapper):
    """Stands in for standard output: it throws the text away, and counts it."""

    written = 0

    def write(self, text: str, /) -> int:
        self.written += len(text)
        return len(text)


class Stopwatch:
    """Calls ``expire`` from another thread when one check has used up its seconds.

    It counts processor time and time asleep. It leaves out time spent queueing for a core,
    so a busy machine gives the same grade as an idle one.
    """

    def __init__(self, seconds: float, expire: Callable[[], None]) -> None:
        self._seconds, self._expire, self._left = seconds, expire, seconds
        threading.Thread(target=self._watch, daemon=True).start()

    def restart(self) -> None:
        self._left = self._seconds

    def _watch(self) -> None:
        before = _used_by_others()
        while self._left > 0:
            time.sleep(TICK)
            now = _used_by_others()
            self._left -= TICK if now - before < ASLEEP else now - before
            before = now
        self._expire()


def _used_by_others() -> float:
    """Return the processor time used by this process outside the calling thread."""
    return time.process_time() - time.thread_time()
