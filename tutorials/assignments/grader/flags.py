"""Does a graded function hand its work to a library?

The file is read, not run. Starting from each graded function, we follow the names it uses through
helpers, aliases and imports. A library that only ``explore`` or the main block reaches is fine.
A flag changes no score: it tells the instructor which line to read. Code that is copied from the
library, or hidden on purpose, is not found.

Read next: :mod:`grader.marks`.
"""

from __future__ import annotations

import ast
import builtins
import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

# The libraries that hold the answers, the checks themselves, and the model answers.
BORROWED = re.compile(r"(reference|sklearn|imblearn|test_a\d|solutions|tutorials)(\..*)?")
IMPORTERS = ("import_module", "__import__")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def library_calls(source: bytes, graded: Iterable[str]) -> list[str]:
    """Return one flag for each graded function that reaches a library.

    >>> library_calls(b"from reference import am as mean\\nam = lambda *a: mean(*a)", ["am"])
    ['am uses reference.am (imported on line 1)']
    """
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []  # it scores zero in any case
    bindings: dict[str, list[ast.AST]] = defaultdict(list)
    for name, node in _bindings(module):
        bindings[name].append(node)
    found = {name: next(_reached(name, bindings), None) for name in graded}
    return [f"{name} uses {what}" for name, what in found.items() if what]


def _bindings(block: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Yield each global name, with a statement that gives it a value."""
    for node in ast.iter_child_nodes(block):
        if isinstance(node, DEFINITIONS):
            yield node.name, node
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                single = copy.copy(node)  # `import numpy, reference` must not taint numpy
                single.names = [alias]
                yield alias.asname or alias.name.partition(".")[0], single
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = (part for target in targets for part in ast.walk(target))
            yield from ((name.id, node) for name in names if isinstance(name, ast.Name))
        elif isinstance(node, ast.stmt | ast.ExceptHandler) and not _is_main_block(node):
            yield from _bindings(node)


def _is_main_block(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"


def _reached(start: str, bindings: dict[str, list[ast.AST]]) -> Iterator[str]:
    """Yield every import of a library that the name ``start`` depends on."""
    waiting, seen = [start], {start}
    while waiting:
        name = waiting.pop()
        unexplained = [] if hasattr(builtins, name) else bindings.get("*", [])
        for node in _in_force(bindings.get(name, unexplained)):
            yield from _imports(node)
            fresh = sorted(_globals_used(node) - seen)
            seen.update(fresh)
            waiting += fresh


def _in_force(nodes: list[ast.AST]) -> list[ast.AST]:
    """Drop what an unconditional ``def`` further down replaces."""
    defined = [i for i, n in enumerate(nodes) if isinstance(n, DEFINITIONS) and n.col_offset == 0]
    return nodes[max(defined, default=0) :]


def _globals_used(node: ast.AST) -> set[str]:
    parts = list(ast.walk(node))
    used = {part.id for part in parts if isinstance(part, ast.Name)}
    local = {part.arg for part in parts if isinstance(part, ast.arg)}
    local |= {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
    local |= {part.name for part in parts if isinstance(part, DEFINITIONS)}
    return used - local


def _imports(node: ast.AST) -> Iterator[str]:
    for part in ast.walk(node):
        for name in _imported_by(part):
            if BORROWED.fullmatch(name):
                yield f"{name} (imported on line {getattr(part, 'lineno', '?')})"


def _imported_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{alias.name}" for alias in node.names]
    if isinstance(node, ast.Call):
        called = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        if called in IMPORTERS:
            return [str(word.value) for word in node.args[:1] if isinstance(word, ast.Constant)]
    return []
