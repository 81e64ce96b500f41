"""The ordered map keeps its order, limits BLAS, reports progress and fails cleanly."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import pytest

from reference.parallel import ordered_map


def after_a_wait(seconds):
    time.sleep(seconds)
    return seconds, os.getpid(), os.environ.get("OPENBLAS_NUM_THREADS")


def test_workers_keep_the_order_and_get_one_blas_thread(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "7")
    monkeypatch.delenv("MKL_NUM_THREADS", raising=False)
    environment, handler = dict(os.environ), signal.getsignal(signal.SIGINT)
    waits, processes, threads = zip(*ordered_map(after_a_wait, [0.3, 0, 0.01, 0], 2), strict=True)
    assert waits == (0.3, 0, 0.01, 0)
    assert len(set(processes) - {os.getpid()}) == 2
    assert set(threads) == {"1"}
    assert (dict(os.environ), signal.getsignal(signal.SIGINT)) == (environment, handler)


def test_a_tasks_error_reaches_the_caller():
    with pytest.raises(ValueError, match="invalid literal"):
        ordered_map(int, ["1", "x", "3"], jobs=2)


def test_a_dead_worker_is_explained():
    with pytest.raises(ValueError, match=r"worker process died.*use one job"):
        ordered_map(os._exit, [1, 1], jobs=2)


def test_a_log_gets_a_few_progress_lines_on_standard_error(capsys):
    ordered_map(abs, range(100), progress="fits")
    out, err = capsys.readouterr()
    counts = [line.partition(",")[0] for line in err.splitlines()]
    assert counts == [f"fits: {done} of 100" for done in range(0, 101, 20)]
    assert (out, err.count("left")) == ("", 4)


@pytest.mark.parametrize("jobs", [0, -2, 1.5])
def test_a_senseless_number_of_jobs_is_refused(jobs):
    with pytest.raises(ValueError, match="jobs must be"):
        ordered_map(abs, [1], jobs)


@pytest.mark.skipif(not hasattr(os, "killpg"), reason="presses Ctrl-C by a POSIX signal")
def test_ctrl_c_ends_the_command_in_one_line(tmp_path):
    command = ["compare", "--methods=erm", "--splits=500", "--jobs=2", "--out"]
    script = (  # a shell starts background jobs deaf to Ctrl-C, so listen again
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from reference.cli import main; sys.exit(main())"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, *command, tmp_path],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert process.stderr.readline() == "fits: 0 of 500\n"
        while process.poll() is None:
            time.sleep(0.5)
            os.killpg(process.pid, signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
        assert (process.returncode, process.stderr.read()) == (130, "interrupted\n")
    assert not list(tmp_path.iterdir())
