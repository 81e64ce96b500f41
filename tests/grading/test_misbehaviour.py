"""A misbehaving submission loses only what it broke, and the class's run goes on."""

import csv
import json
import signal
import subprocess
import sys
import zipfile

import pytest
from grader.course import FOLDER
from grader.marks import score
from grader.reports import feedback

from tests.course import edited, grade, mark_sources, model, tasks_lost

# Each replaces the body of `gm`, which only the last check of the task "means" calls.
IN_A_FUNCTION = {
    "loops": ("while True: pass", "still running after 3 seconds"),
    "sleeps": ("import time; time.sleep(600)", "still running after 3 seconds"),
    "is stuck in C": ("import re; re.match('(a*)*b', 'a' * 40)", "still running after 3 seconds"),
    "exits": ("import sys; sys.exit(0)", "exits the program"),
    "ends the process": ("import os; os._exit(0)", "ended the process"),
    "ends pytest": ("import pytest; pytest.exit('done', 0)", "exits the program"),
    "interrupts": ("raise KeyboardInterrupt", "ended the process"),
    "skips": ("import pytest; pytest.skip('hard')", "skipped check earns no points"),
    "expects to fail": ("import pytest; pytest.xfail('hard')", "skipped check earns no points"),
    "rejects every input": ("import hypothesis; hypothesis.reject()", "UnsatisfiedAssumption"),
    "waits for input": ("return float(input('GM? '))", "waits for input"),
    "floods": ("while True: print('x' * 100)", "over a million characters"),
    "recurses": ("return gm(tpr, tnr)", "never reaches its stopping case"),
    "raises at length": ("raise ValueError('\\x1b[2J' + 'x' * 10**6)", "ValueError: \\x1b[2Jxxx"),
    "returns words": ("return 'half'", "Got:      'half'"),
}
if sys.platform == "linux":  # both stop at 800 MB by themselves, should the cap fail
    IN_A_FUNCTION |= {
        "asks for too much": ("return np.ones(10**8)[0]", "ran out of memory"),
        "hoards": (
            "gm.heap = []\n    for _ in range(80): gm.heap.append(bytearray(10**7))",
            "ran out of memory",
        ),
    }
LAST_LINE = model("a1").count("\n") + 1
ON_IMPORT = {
    "syntax": ("def broken(:", f"Syntax error on line {LAST_LINE}"),
    "indentation": ("def broken():\npass", f"Syntax error on line {LAST_LINE + 1}"),
    "exit": ("raise SystemExit(0)", f"Line {LAST_LINE} exits the program"),
    "hard exit": ("import os; os._exit(0)", "ended the process"),
    "skip": ("import pytest; pytest.skip(allow_module_level=True)", "skips the check"),
    "input": ("input()", f"Line {LAST_LINE} waits for input"),
    "loop": ("while True: pass", "still running"),
    "missing package": ("import no_such_package", "No module named 'no_such_package'"),
    "not text": ("\0", "Save it as a .py file, in UTF-8"),
}
GM = "return (tpr * tnr) ** 0.5"


@pytest.fixture(scope="module")
def marked():
    sources = {key: edited("a1", GM, code) for key, (code, _) in IN_A_FUNCTION.items()}
    sources |= {key: f"{model('a1')}{code}\n" for key, (code, _) in ON_IMPORT.items()}
    sources["talks"] = edited("a1", GM, f"print('é' * 10**5)\n    {GM}")
    sources["lacks one"] = edited("a1", "def gm(", "def g_mean(")
    return mark_sources("a1", sources, seconds=3, megabytes=512)


@pytest.mark.parametrize("key", IN_A_FUNCTION)
def test_a_misbehaving_function_loses_its_own_check(marked, key):
    assert (tasks_lost(marked[key]), score(marked[key].checks)) == (["means"], 76)
    text = feedback(marked[key])
    assert IN_A_FUNCTION[key][1] in text
    assert len(text) < 3000
    assert "Traceback" not in text


@pytest.mark.parametrize("key", ON_IMPORT)
def test_a_file_that_cannot_be_imported_scores_zero_and_is_told_why(marked, key):
    assert score(marked[key].checks) == 0
    assert ON_IMPORT[key][1] in feedback(marked[key])


def test_a_right_answer_that_prints_too_much_keeps_its_marks(marked):
    assert score(marked["talks"].checks) == 80
    assert "thrown away" in feedback(marked["talks"])


def test_a_missing_function_is_named(marked):
    assert tasks_lost(marked["lacks one"]) == ["means"]
    assert "no function called gm" in feedback(marked["lacks one"])


def test_a_class_as_people_hand_it_in(tmp_path):
    borrowed = edited("a1", "return sum(wins) / len(wins)", "return reference.auc_roc(y, score)")
    files = {
        "class/Zoë O'Neil/a1/starter.py": "\ufeff" + model("a1").replace("\n", "\r\n"),
        "class/Zoë O'Neil/a1/test_a1.py": "raise SystemExit",
        "class/=1+1.py": borrowed + "import reference\n",
        "class/numpy.py": model("a1").replace("demo1@", "@"),
        "class/007.ipynb": "{}",
        "class/notes.pdf": "",
        "__MACOSX/class/._numpy.py": "\0",
    }
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    run = grade("a1", "class.zip", "--json", "--require-full", cwd=tmp_path)
    assert run.returncode == 1
    assert "notes.pdf" in run.stderr
    assert [each["score"] for each in json.loads(run.stdout)] == [0, 80, 50, 80]
    folder = tmp_path / "results" / "a1"
    rows = list(csv.DictReader((folder / "gradebook.csv").read_text("utf-8-sig").splitlines()))
    assert [row["student"] for row in rows] == ["'007", "'=1+1", "numpy", "Zoë O'Neil"]
    assert [row["flags"][:22] for row in rows] == ["", "auc_roc uses reference", "", ""]
    assert "notebook" in rows[0]["notes"]
    assert "demo ID" in rows[3]["notes"]
    assert rows[2]["id"] == "'@example.edu"
    assert len(list(folder.glob("feedback/*.txt"))) == 4


def test_the_name_can_stand_in_for_the_id(tmp_path):
    (tmp_path / "demo2@example.edu.py").write_text(edited("a1", "demo1@", "somebody@"), "utf-8")
    run = grade("a1", "demo2@example.edu.py", "--id-from-name", "--task=break_it", cwd=tmp_path)
    assert run.stdout.startswith("demo2@example.edu: 30 of 30")


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_stops_a_run_without_waiting_for_the_time_limit(tmp_path):
    (tmp_path / "a.py").write_text("")
    (tmp_path / "b.py").write_text("import time\ntime.sleep(100)")
    command = [sys.executable, FOLDER / "grade.py", "a1", ".", "--seconds=1000"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job ignores it
    ) as process:
        assert "Marked 1 of 2\n" in iter(process.stderr.readline, "")
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("interrupted\n", 130)
