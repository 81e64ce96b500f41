"""Each row of the map leads to code, a test and a chapter that exist, and no item is missing."""

import ast
import re
from functools import cache

import pytest

from reference.reproduce import EXPERIMENTS
from tests.test_docs import ROOT

PAGE = (ROOT / "docs" / "map.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^## ([^\n]+)\n(.*?)(?=^## |\Z)", PAGE, re.S | re.M))
NUMBERED = {
    "paper": {"Proposition 1", "Assumption A", "Eq. (1)", "Eq. (2)", "Algorithm 1", "Algorithm 2"}
    | {"Lemma 2", "Theorem 3", "Lemma 4", "Theorem 5", "Theorem 6", "Lemma 7"}
    | {"Table 1", "Table 2", "Table 3", "Figure 1", "Figure 2"},
    "slides": {"Algorithm 1", "Algorithm 2", "(A1)", "(A2)", "(A3)", "(A4)"}
    | {f"Eq. (0.{i})" for i in range(1, 6)},
}


def rows_of(document):
    lines = re.findall(r"^\| (?!Item|---)(.*) \|$", SECTIONS[f"The {document}"], re.M)
    return [line.split(" | ") for line in lines]


def links(cell):
    return [(text, ROOT / path) for text, path in re.findall(r"\[([^]]+)\]\(\.\./([^)]+)\)", cell)]


def numbered(text):
    return re.findall(r"\*\*(.+?)\*\*", text)


@cache
def defined_in(path):
    return {getattr(node, "name", None) for node in ast.parse(path.read_text("utf-8")).body}


def as_test_name(words):
    return "test_" + re.sub(r"\W+", "_", words.lower().replace("'", ""))


@pytest.mark.parametrize(
    ("item", "chapters", "code", "tests"),
    [pytest.param(*row, id=f"{name} {row[0][:24]}") for name in NUMBERED for row in rows_of(name)],
)
def test_a_row_leads_where_it_says(item, chapters, code, tests):
    assert links(code) and links(tests) and links(chapters)
    for name, module in links(code):
        assert name.strip("`") in defined_in(module)
    for words, module in links(tests):
        assert as_test_name(words) in defined_in(module)
    for number, notebook in links(chapters):
        assert notebook.name.startswith(f"{int(number):02}_")
    sources = " ".join(path.with_suffix(".py").read_text("utf-8") for _, path in links(chapters))
    prose = re.sub(r"\s+(# )?", " ", sources)
    assert [label for label in numbered(item) if label not in prose] == []
    assert set(re.findall(r"Experiment `(.+?)`", item)) <= EXPERIMENTS.keys()


@pytest.mark.parametrize("document", NUMBERED)
def test_every_numbered_item_has_a_row(document):
    assert {label for row in rows_of(document) for label in numbered(row[0])} == NUMBERED[document]


@pytest.mark.parametrize("document", NUMBERED)
def test_the_list_of_numbered_items_is_the_documents_own(document):
    path = ROOT.parent / "shared" / "papers" / f"{document}.txt"
    if not path.exists():
        pytest.skip("the documents are not part of the repository")
    text = path.read_text("utf-8")
    kinds = "Proposition|Lemma|Theorem|Algorithm|Table|Figure"
    found = re.findall(rf"(?:{kinds}) \d|Assumption A|\(A\d\)", text)
    found += [f"Eq. {number}" for number in re.findall(r"(?:Eq\.|\\quad)[ }]+(\([\d.]+\))", text)]
    assert set(found) == NUMBERED[document]
