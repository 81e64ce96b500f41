"""A reader who follows "Read next" meets every module once, and no import goes in a circle."""

import ast
import re
from graphlib import TopologicalSorter

import pytest

from tests.test_docs import ROOT

MODULES = {p.stem: ast.parse(p.read_text("utf-8")) for p in (ROOT / "reference").glob("[!_]*.py")}
OPENINGS = {name: ast.get_docstring(tree) for name, tree in sorted(MODULES.items())}


def offered(module):
    """The next module of the chain, and then any short cuts."""
    return re.findall(r":mod:`reference\.(\w+)`", OPENINGS[module].split("Read next:")[1])


def chain():
    order = ["measures"]
    while offered(order[-1]) and len(order) <= len(MODULES):
        order.append(offered(order[-1])[0])
    return order


def imported_by(module):
    for node in ast.walk(MODULES[module]):  # those inside functions too
        if isinstance(node, ast.ImportFrom) and node.level:
            yield from [node.module] if node.module else [alias.name for alias in node.names]


def test_the_chain_passes_through_every_module_once():
    assert sorted(chain()) == sorted(MODULES)


def test_a_short_cut_leads_forwards():
    order = chain()
    for place, module in enumerate(order):
        assert set(offered(module)) <= set(order[place + 1 :]), module


def test_imports_have_no_cycle():
    sorter = TopologicalSorter({module: set(imported_by(module)) for module in MODULES})
    assert sorted(sorter.static_order()) == sorted(MODULES)


@pytest.mark.parametrize("module", OPENINGS)
def test_a_module_opens_with_its_question_source_and_notation(module):
    opening = OPENINGS[module]
    assert "?" in opening.splitlines()[0]
    if "You can skip this module" not in opening:
        assert "Source:" in opening and "Notation:" in opening
