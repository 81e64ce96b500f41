"""The grader's parts, one at a time. tests/grading has the slow tests of the whole."""

import ast
import csv
import doctest
import io
import json
import re
import runpy
import zipfile

import numpy as np
import pytest
from checking import messages, student
from grader import cli, flags, packing, reports
from grader.course import FOLDER, NAMES, Assignment
from grader.marks import Check, Marks
from grader.submissions import find_class

from tests.course import edited, grade, handout_points, model


@pytest.mark.parametrize("module", [messages, student, flags, reports])
def test_the_doctests_hold(module):
    failed, attempted = doctest.testmod(module)
    assert failed == 0 < attempted


def test_one_file_from_the_command_line(tmp_path):
    source = edited("a1", "0.5 if high == low", "0 if high == low")
    (tmp_path / "ada.py").write_text(source, "utf-8-sig", newline="\r\n")
    run = grade("a1", "ada.py", "--json", "--task=auc", "--task=break_it", cwd=tmp_path)
    results = json.loads(run.stdout)
    assert [(t["name"], t["score"], t["max_score"]) for t in results["tests"]] == [
        ("auc", 7, 14),
        ("break_it", 30, 30),
    ]
    manual = (FOLDER.parent.parent / "docs" / "teaching.md").read_text("utf-8")
    assert results["tests"][0]["output"] in manual


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "give either"),
        ([".", "--handout"], "give either"),
        (["nobody.py"], "nobody.py does not exist"),
        (["."], "holds no submission"),
        ([".", "--seconds=nan"], "positive numbers"),
        ([".", "--jobs=0"], "positive numbers"),
        ([".", "--megabytes=10"], "at least 512"),
        ([".", "--extra=."], "--extra takes .py files"),
    ],
)
def test_a_wrong_command_gets_one_line(arguments, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["a1", *arguments]) == 2
    assert re.fullmatch(f"error: .*{words}.*\n", capsys.readouterr().err)


def functions(source):
    body = ast.parse(source).body
    return {f.name: [a.arg for a in f.args.args] for f in body if isinstance(f, ast.FunctionDef)}


@pytest.mark.parametrize("name", NAMES)
def test_the_handout_the_starter_and_the_model_answer_agree(name):
    assignment = Assignment(name)
    assert functions(assignment.starter.read_bytes()) == functions(model(name))
    table = re.findall(r"^\| (?:Imp|Bre).*", (FOLDER / name / "README.md").read_text("utf-8"), re.M)
    listed = [word for row in table for word in re.findall(r"\w+", row.split("|")[3])]
    assert listed == assignment.graded_functions
    assert sum(handout_points(name).values()) == 80
    assert flags.library_calls(model(name).encode(), listed) == []


@pytest.mark.parametrize("name", NAMES)
def test_a_failure_points_to_a_paragraph_that_the_student_has(name):
    handout = (FOLDER / name / "README.md").read_text("utf-8")
    checks = (FOLDER / name / f"test_{name}.py").read_text("utf-8")
    tasks = re.findall(r"""Task\("(\w+)", "the handout, under '\1'""", checks)
    assert [*tasks, "break_it"] == list(handout_points(name))
    assert [task for task in tasks if f"**{task}.**" not in handout] == []


def test_the_tools_read_a_column_of_labels_as_a_row():
    a3, a5, a6 = (runpy.run_path(FOLDER / a / f"{a}_tools.py") for a in ("a3", "a5", "a6"))
    assert a3["am_regret"](np.where(a3["POINTS"] > 0, 1, -1)) == pytest.approx(0, abs=1e-12)
    y = np.array([1, 0, 0])
    assert a5["am"](y, y[:, None]) == a6["am"](y, y[:, None]) == 1


@pytest.mark.parametrize("name", NAMES)
def test_the_students_zip_holds_no_answer(name):
    archive = zipfile.ZipFile(io.BytesIO(packing.handout(Assignment(name))))
    assert {f"{name}/README.md", f"{name}/starter.py"} <= set(archive.namelist())
    text = "".join(archive.read(member).decode() for member in archive.namelist())
    answer = re.search(r'ANSWER = """\n(.*)', model(name))[1]
    assert [word for word in ["WITNESSES", "EXAMPLES", "demo1", answer] if word in text] == []


@pytest.mark.parametrize(
    "source",
    [
        "import reference\ndef am(a): return reference.am(a)",
        "import numpy, reference.measures as m\ndef am(a): return m.am(a)",
        "from reference import am",
        "from reference import *",
        "from reference import *\ndef am(a): return gm(a)",
        "def am(a): pass\nfrom reference import am",
        "def am(a):\n    from sklearn.metrics import recall_score as r\n    return r(a)",
        "from imblearn import metrics\ndef f(a): return metrics.gm(a)\ndef am(a): return f(a)",
        "import reference\nTABLE = {}\nTABLE['x'] = reference.am\ndef am(a): return TABLE['x'](a)",
        "try:\n    from reference import am\nexcept ImportError:\n    def am(a): pass",
        "import importlib\ndef am(a): return importlib.import_module('reference').am(a)",
        "am = __import__('reference').am",
        "import reference\ndef am(a, f=reference.am): return f(a)",
        "from test_a1 import check_auc\ndef am(a): return check_auc(a)",
    ],
)
def test_a_borrowed_function_is_flagged(source):
    (flag,) = flags.library_calls(source.encode(), ["am"])
    assert re.fullmatch(r"am uses \S+ \(imported on line \d\)", flag)


@pytest.mark.parametrize(
    "source",
    [
        "import reference\ndef am(a): return a\ndef explore(): return reference.am(am(1))",
        "import numpy, reference\ndef am(a): return numpy.mean(a)",
        "from reference import *\ndef am(a): return sum(a)",
        "from reference import am\ndef am(a): return a",
        "import reference\ndef am(reference): return reference",
        "from reference import gm\ndef am(a):\n    gm = a\n    return gm",
        "def am(a):\n    'Like reference.am'\n    return a  # import reference",
        "def am(a): return a\nif __name__ == '__main__':\n    from reference import am",
        "from scipy.special import expit\nimport references\ndef am(a): return expit(references)",
        "def am(:",
    ],
)
def test_honest_use_is_not_flagged(source):
    assert flags.library_calls(source.encode(), ["am"]) == []


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return archive.getvalue()


UPLOADS = {
    "ada.py": b"ada",
    "Bo Li.PY": b"bo",
    "cy/a1/starter.py": b"cy",
    "cy/a1/scratch.py": b"",
    "cy/a1/.ipynb_checkpoints/starter.py": b"",
    "cy/env/pyvenv.cfg": b"",
    "cy/env/lib/starter.py": b"",
    "di/homework (1).py": b"di",
    "di/a1_tools.py": b"",
    "di/checking/tasks.py": b"",
    "ed.zip": zipped({"a1/starter.py": "ed", "__MACOSX/a1/._starter.py": ""}),
    "flo/starter.py.txt": b"flo",
    "gus/one.py": b"",
    "gus/two.py": b"",
    "hal.zip": b"not a zip",
    "ivy.zip": zipped({"starter.py": "#" * 2**21}),
    "jo/answers.pdf": b"",
    "kit.ipynb": b"{}",
    "lee/starter.py": b"lee",
    "lee/old.zip": b"not a zip",
    "mo.zip": zipped({"a1\\Starter.py": "mo", "a1\\test_a1.py": ""}),
    ".DS_Store": b"",
    "index.html": b"",
}


@pytest.mark.parametrize("form", ["folder", "zip", "zip of a folder"])
def test_each_students_file_is_found(form, tmp_path):
    path = tmp_path / "class.zip"
    prefix = "class/" if form == "zip of a folder" else ""
    path.write_bytes(zipped({prefix + name: content for name, content in UPLOADS.items()}))
    if form == "folder":
        with zipfile.ZipFile(path) as archive:
            archive.extractall(path := tmp_path / "class")
        (path / "results").mkdir()
    found, left_out = find_class(path, results=path / "results")
    assert left_out == ["index.html"]
    assert {each.name: each.source.decode() for each in found if not each.problem} == {
        "Bo Li": "bo",
        **{name: name for name in ["ada", "cy", "di", "ed", "flo", "lee", "mo"]},
    }
    problems = {"gus": "several", "hal": "zip", "ivy": "1 MB", "jo": "no .py", "kit": "notebook"}
    assert [e.name for e in found if e.problem and problems[e.name] in e.problem] == list(problems)


def marks_of(name, **details):
    return Marks(
        name, "x.py", [Check("key", "title", "auc", 7, False, False, "a\x1b[2J")], **details
    )


def test_names_and_answers_stay_text_in_the_gradebook():
    names = ["=1+1", "@SUM(A1)", "-2", "007", 'a,"b"', "two\nlines", "\udcff", "李"]
    text = reports.gradebook([marks_of(name, answer="=A1\nmore") for name in names])
    rows = list(csv.DictReader(io.StringIO(text.encode().decode())))
    expected = ["'=1+1", "'@SUM(A1)", "'-2", "'007", 'a,"b"', "two\\nlines", "\\udcff", "李"]
    assert [row["student"] for row in rows] == expected
    assert {row["answer"] for row in rows} == {"'=A1 more"}


def test_every_student_gets_a_file_of_their_own_within_the_folder(tmp_path):
    for name in ["Ada", "ada", "../up", "CON", "x" * 300, "李" * 100]:
        reports.save_student(marks_of(name), tmp_path / "feedback")
    stems = {path.stem for path in tmp_path.rglob("feedback/*.txt")}
    assert stems == {"Ada", "ada-2", "_up", "CON_", "x" * 50, "李" * 50}


def test_an_earlier_run_is_never_overwritten(tmp_path):
    assert [reports.new_folder(tmp_path, "a1").name for _ in range(2)] == ["a1", "a1-2"]


def test_feedback_hides_flags_and_disarms_control_characters():
    text = reports.feedback(marks_of("ada", flags=["uses reference"], answer="\x07"))
    assert "reference" not in text
    assert "a\\x1b[2J" in text
    assert text.replace("\n", "").isprintable()


def test_shared_and_demo_ids_are_noted():
    ids = ["a", "a", "b", "", "", "demo2@example.edu"]
    everyone = [marks_of("name", student_id=each) for each in ids]
    reports.note_borrowed_ids(everyone)
    assert [len(marks.notes) for marks in everyone] == [1, 1, 0, 0, 0, 1]
