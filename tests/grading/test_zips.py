"""Both zips work away from the checkout, in a virtual environment that has never seen it."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from grader.course import DEMO_IDS, NAMES, ROOT

from tests.course import edited, grade, model

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Gradescope runs bash")

CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
DOCUMENTED = re.findall(r"```py\n(.*?)```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.S)[0]
PRIVATE = DOCUMENTED + "\n\ndef test_plain(student):\n    assert student.am(0, 1) == 0.25\n"


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, env=CLEAN, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def gradescope(tmp_path_factory):
    """Gradescope's folders, after it has unpacked the zip and run setup.sh."""
    desk, root = tmp_path_factory.mktemp("desk"), tmp_path_factory.mktemp("auto grader")
    (desk / "my tests.py").write_text(PRIVATE, "utf-8")
    assert grade("a1", "--gradescope", "--extra", "my tests.py", cwd=desk).returncode == 0
    with zipfile.ZipFile(desk / "results" / "a1-autograder.zip") as archive:
        assert not [name for name in archive.namelist() if "solutions" in name]
        archive.extractall(root / "source")
        for script in ["setup.sh", "run_autograder"]:
            shutil.copy(root / "source" / script, root)
            (root / script).chmod(archive.getinfo(script).external_attr >> 16)
    setup = run(root / "setup.sh", cwd=root)
    assert setup.returncode == 0, setup.stderr
    assert run(root / "venv/bin/python", "-c", "import reference", cwd=desk).returncode == 1
    return root


def upload(root, files, emails):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for name, text in files.items():
        (root / "submission" / name).write_text(text, "utf-8")
    users = [{"id": number, "email": email} for number, email in enumerate(emails)]
    (root / "submission_metadata.json").write_text(json.dumps({"users": users}))
    finished = run("./run_autograder", cwd=root)
    assert finished.returncode == 0, finished.stderr
    return json.loads((root / "results" / "results.json").read_bytes()), finished.stdout


def test_the_autograder_marks_with_private_tests_and_keeps_them_hidden(gradescope):
    source = edited("a1", "def explore():", "def explore():\n    import reference")
    results, printed = upload(gradescope, {"starter (1).py": source}, DEMO_IDS[:1])
    assert (results["score"], printed) == (85, "")
    assert results["score"] == sum(test["score"] for test in results["tests"])
    hidden = {t["name"]: t["status"] for t in results["tests"] if t["visibility"] != "visible"}
    assert hidden == {"auc (private)": "passed", "extra (private)": "failed"}
    assert [t["status"] for t in results["tests"] if t["name"] == "explore"] == ["passed"]


@pytest.mark.parametrize(
    ("emails", "points"),
    [(["ada@example.edu"], 55), (["ada@example.edu", DEMO_IDS[0].upper()], 85), ([], 85)],
)
def test_the_seed_belongs_to_an_uploader(gradescope, emails, points):
    assert upload(gradescope, {"starter.py": model("a1")}, emails)[0]["score"] == points


def test_an_upload_without_a_python_file_is_told_so(gradescope):
    results, _ = upload(gradescope, {"answers.pdf": ""}, DEMO_IDS[:1])
    assert (results["score"], "holds no .py file" in results["output"]) == (0, True)


@pytest.mark.parametrize("name", NAMES)
def test_the_unpacked_handout_works_with_plain_pytest(name, gradescope, tmp_path):
    """The autograder's environment serves: it has the four requirements and nothing else."""
    assert grade(name, "--handout", cwd=tmp_path).returncode == 0
    shutil.unpack_archive(tmp_path / "results" / f"{name}-handout.zip", tmp_path)
    python, folder = gradescope / "venv/bin/python", tmp_path / name
    untouched = run(python, "-m", "pytest", cwd=folder)
    assert untouched.returncode == 1
    assert re.search(r"^total +0 of 80$", untouched.stdout, re.M)
    assert re.search(r"^explore +not ready", untouched.stdout, re.M)
    (folder / "starter.py").write_text(model(name), "utf-8")
    solved = run(python, "-m", "pytest", cwd=folder)
    assert solved.returncode == 0
    assert re.search(r"^explore +ready", solved.stdout, re.M)
    assert re.search(r"^total +80 of 80$", solved.stdout, re.M)


@pytest.mark.parametrize(
    ("text", "option", "words"),
    [
        ("import no_such_package", "--task=auc", "no_such_package"),
        ("def test_(:", "--task=auc", "SyntaxError"),
        ("", "--task=roc", "there is no task 'roc'"),
    ],
)
def test_the_instructors_own_slips_are_refused_in_one_line(text, option, words, tmp_path):
    (tmp_path / "private.py").write_text(text)
    refusal = grade("a1", "--gradescope", "--extra=private.py", option, cwd=tmp_path)
    assert (refusal.returncode, refusal.stderr.count("\n")) == (2, 1)
    assert words in refusal.stderr
    assert not (tmp_path / "results").exists()
