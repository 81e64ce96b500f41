"""Each row of the errata names a test, and each test that a page names exists."""

import re

import pytest

from tests.test_docs import PAGES, ROOT

NAME = r"(tests/\w+\.py)::(\w+)"


def test_every_erratum_names_a_test():
    lines = (ROOT / "docs" / "errata.md").read_text("utf-8").splitlines()
    rows = [line for line in lines if re.match(r"\| (?!Where|---)", line)]
    assert rows
    assert [row for row in rows if not re.search(NAME, row)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_tests_that_a_page_names_exist(page):
    named = re.findall(NAME, page.read_text("utf-8"))
    assert [
        name for file, name in named if f"def {name}(" not in (ROOT / file).read_text("utf-8")
    ] == []
