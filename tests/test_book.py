"""The chapters keep their shape, their prose agrees with their output, and staleness is caught.

Running the chapters takes too long for this suite: `python -m tutorials.book check` does that.
"""

import json
import re
from decimal import Decimal
from statistics import NormalDist

import matplotlib.pyplot as plt
import numpy as np
import pytest

from tests.test_reading_order import chain
from tutorials import book, book_pages, explore_threshold

NOTEBOOKS = sorted(book.HERE.glob("[0-9]*.ipynb"))
each_chapter = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
DECIMAL = re.compile(r"(?<![\w.])\d+\.\d+")
CITATION = re.compile(r"(Sections?|Eqs?\.|Python|NumPy)(\s+(and |to )?\(?\d+\.\d+\)?,?)+|\(0\.\d\)")


def read(path):
    return json.loads(path.read_text("utf-8"))


def text(notebook, kind):
    return "\n".join("".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == kind)


def unprinted(prose, evidence):
    """Return the decimals in the prose that no number in the evidence rounds to."""
    known = {Decimal(number) for number in re.findall(r"\d+(?:\.\d+)?(?:e-\d+)?", evidence)}
    missing = []
    for number, percent in re.findall(rf"({DECIMAL.pattern})(\\?%)?", CITATION.sub("", prose)):
        half_a_place = Decimal("0.5").scaleb(Decimal(number).as_tuple().exponent)
        candidates = known | {100 * k for k in known} if percent else known
        if not any(abs(k - Decimal(number)) <= half_a_place for k in candidates):
            missing.append(number)
    return missing


def test_a_number_that_was_never_printed_is_noticed():
    prose = "In Section 6.1 and Eq. (0.5), AM is 0.84, or 84.1%, and not 0.85 or 0.8420."
    assert unprinted(prose, "AM 0.8413") == ["0.85", "0.8420"]


@each_chapter
def test_every_decimal_in_the_prose_is_printed_or_set_by_a_cell(path):
    notebook = read(path)
    evidence = book.printed(notebook) + text(notebook, "code")
    assert unprinted(text(notebook, "markdown"), evidence) == []


@each_chapter
def test_every_figure_is_there_and_has_alt_text(path):
    for cell in read(path)["cells"]:
        if cell["cell_type"] == "code":
            drawn = any("image/png" in output.get("data", {}) for output in cell["outputs"])
            described = bool(cell["metadata"].get("mystnb", {}).get("image", {}).get("alt"))
            assert drawn == described == ("plt.show()" in "".join(cell["source"]))


@each_chapter
def test_a_chapter_has_every_part_and_its_links_lead_to_files(path):
    prose = text(read(path), "markdown")
    for part in "**Have open:**", "**Guess first:**", "## What to remember", "## Exercises":
        assert part in prose
    assert prose.count("<details>") == prose.count("</details>") >= 3
    assert "\\operatorname" not in prose  # GitHub refuses to draw it
    links = re.findall(r"\]\((?!https?:|#)([\w./-]+\.\w+)", prose)
    assert [link for link in links if not (path.parent / link).exists()] == []


def test_the_list_of_chapters_is_complete():
    listed = re.findall(r"\((\d\d_\w+)\.ipynb\)", (book.HERE / "README.md").read_text("utf-8"))
    assert listed == [script.stem for script in sorted(book.HERE.glob("[0-9]*.py"))]


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("AM 0.841", "AM 0.842", True),
        ("AM 0.841", "AM 0.843", False),
        ("w = [ 0.000  9.99]", "w = [-0.000 10.00]", True),
        ("w = 0.5", "w = -0.5", False),
        ("19 rows", "20 rows", False),
        ("AM 0.841", "GM 0.841", False),
        ("AM 0.841", "AM nan", False),
        ("AM 0.841", "", False),
    ],
)
def test_only_rounding_is_forgiven(old, new, same):
    assert book.same_line(old, new) == same


@pytest.fixture
def chapter(tmp_path):
    """A one-cell chapter with a fresh notebook. What it prints is read from a file."""
    script, answer = tmp_path / "01_tiny.py", tmp_path / "01_tiny.txt"
    source = "import pathlib\nprint(pathlib.Path(__file__).with_suffix('.txt').read_text())\n"
    output = {"name": "stdout", "text": ["AM 0.84\n"]}
    notebook = {"cells": [{"source": [source], "outputs": [output]}]}
    notebook["metadata"] = {"fingerprint": book.fingerprint(source, notebook)}
    script.write_text(source)
    answer.write_text("AM 0.84")
    script.with_suffix(".ipynb").write_text(json.dumps(notebook))
    return script


def test_a_fresh_notebook_passes(chapter):
    assert book.check([chapter]) == 0


@pytest.mark.parametrize(
    ("suffix", "old", "new", "fault"),
    [
        (".py", "import", "# A new sentence.\nimport", "edited"),
        (".ipynb", "import", "import  ", "edited"),
        (".txt", "0.84", "0.74", "prints 'AM 0.74'"),
        (".txt", "0.84", "0.84\nmore", "prints 'more'"),
        (".py", "print", "1 / 0, print", "ZeroDivisionError"),
    ],
)
def test_a_stale_notebook_fails(chapter, capsys, suffix, old, new, fault):
    file = chapter.with_suffix(suffix)
    file.write_text(file.read_text().replace(old, new))
    assert book.check([chapter]) == 1
    report = capsys.readouterr().out
    assert fault in report
    assert "tutorials.book refresh 1" in report


def test_a_missing_notebook_fails(chapter):
    chapter.with_suffix(".ipynb").unlink()
    assert book.check([chapter]) == 1


def test_the_api_follows_the_reading_order():
    texts = book_pages.docstrings()
    parts = book_pages.reading_order(texts)
    assert [module for part in parts.values() for module in part] == chain()
    assert parts["Trees"][0] == "criteria" and parts["Trees"][-1] == "forest"
    with pytest.raises(ValueError, match="leads to new;"):
        book_pages.reading_order(texts | {"new": "Why? Read next: :mod:`reference.ranking`."})


def test_a_source_link_points_at_the_definition():
    address = book_pages.source_link("py", {"module": "reference.measures", "fullname": "am"})
    file, line = re.fullmatch(r"\.\./\.\./source/(.*)\.html#L-(\d+)", address).groups()
    assert (book.ROOT / file).read_text("utf-8").splitlines()[int(line) - 1].startswith("def am(")


@pytest.mark.parametrize(("threshold", "prior"), [(0.1, 0.1), (0.95, 0.001), (0.001, 0.5)])
def test_the_threshold_explorer_follows_its_sliders(threshold, prior):
    figure, sliders = explore_threshold.build()
    sliders["threshold"].set_val(np.log10(threshold))
    sliders["prior"].set_val(np.log10(prior))
    title = figure.axes[0].get_title()
    plt.close(figure)

    cut = np.log(threshold / (1 - threshold) * (1 - prior) / prior) / 2
    tpr, tnr = 1 - NormalDist(1).cdf(cut), NormalDist(-1).cdf(cut)
    accuracy = prior * tpr + (1 - prior) * tnr
    assert title.startswith(f"AM {(tpr + tnr) / 2:.3f}, accuracy {accuracy:.3f}")


def test_a_link_opens_the_source_at_the_name_that_it_shows():
    page = ["[`am`](../reference/measures.py), [the guide](guide.md)"]
    book_pages.link_to_sources(None, "docs/map", page)
    source = (book.ROOT / "reference" / "measures.py").read_text("utf-8")
    line = source[: source.index("\ndef am(")].count("\n") + 2
    address = f"../source/reference/measures.py.html#L-{line}"
    assert page == [f"<a href='{address}'>`am`</a>, [the guide](guide.md)"]
