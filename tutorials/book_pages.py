"""The pages of the HTML book that nobody writes by hand: contents, API and source files.

This is a Sphinx extension, named in ``docs/conf.py``. It gives each module of ``reference`` a
page in ``docs/api``, and makes every link to a source file open that file inside the book.
"""

from __future__ import annotations

import ast
import html
import posixpath
import re
import shutil
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

CONTENTS = {
    "Chapters": "tutorials/README tutorials/[0-9]* docs/map",
    "Course": "docs/teaching tutorials/assignments/README tutorials/assignments/*",
    "Code": "docs/api/*",
    "Manual": "README docs/guide docs/* *",
}
LINK = re.compile(r"(?<!!)\[([^\[\]]+)\]\(([\w./-]+)(?:#L(\d+))?\)")

linked_files: set[str] = set()


@cache
def parsed(path: Path) -> ast.Module:
    return ast.parse(path.read_text("utf-8"))


def docstrings() -> dict[str, str]:
    """Return the opening text of each public module."""
    paths = sorted((ROOT / "reference").glob("[!_]*.py"))
    return {p.stem: ast.get_docstring(parsed(p)) or "" for p in paths}


def reading_order(texts: dict[str, str]) -> dict[str, list[str]]:
    """Follow "Read next" through the modules, and cut the chain where the package's table says."""
    table = ast.get_docstring(parsed(ROOT / "reference" / "__init__.py")) or ""
    titles = dict(re.findall(r"^:mod:`reference\.(\w+)`  +(.+)$", table, re.M))
    parts: dict[str, list[str]] = {}
    unread, module = dict(texts), next(iter(titles))
    while module in unread:
        if module in titles:
            part = parts[titles[module]] = []
        part.append(module)
        found = re.search(r"Read next:\s+:mod:`reference\.(\w+)`", unread.pop(module))
        module = found[1] if found else ""
    if unread:
        raise ValueError(f'no "Read next" leads to {", ".join(unread)}; link them into the chain')
    return parts


def heading(title: str, rule: str) -> str:
    return f"{title}\n{rule * len(title)}\n"


def write_api(app: Any) -> None:
    """Write a page for each module, and an index that gives each module's question."""
    folder, texts = ROOT / "docs" / "api", docstrings()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    index = [heading("The library", "="), ".. automodule:: reference\n"]
    for title, modules in reading_order(texts).items():
        index += [heading(title, "-")]
        index += [f"- :doc:`{m}`: {texts[m].splitlines()[0]}" for m in modules]
        index += ["\n.. toctree::\n   :hidden:\n", *(f"   {m}" for m in modules), ""]
    (folder / "index.rst").write_text("\n".join(index), "utf-8")
    for module in texts:
        linked_files.add(f"reference/{module}.py")
        page = [
            heading(module, "="),
            f"`Read the source <../../source/reference/{module}.py.html>`__\n",
            f".. automodule:: reference.{module}\n   :members:\n",
        ]
        (folder / f"{module}.rst").write_text("\n".join(page), "utf-8")


def first_lines(node: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, int]]:
    """Yield the dotted name and the line number of each function, class and method."""
    for child in node.body:
        if isinstance(child, ast.FunctionDef | ast.ClassDef):
            yield prefix + child.name, child.lineno
        if isinstance(child, ast.ClassDef):
            yield from first_lines(child, f"{prefix}{child.name}.")


def source_link(domain: str, info: dict[str, str]) -> str | None:
    """Return the address of a definition, as seen from its API page."""
    path = info["module"].replace(".", "/") + ".py"
    line = dict(first_lines(parsed(ROOT / path))).get(info["fullname"])
    return f"../../source/{path}.html#L-{line}" if line else None


def format_settings(app: Any, kind: str, name: str, _: Any, options: Any, lines: list[str]) -> None:
    """Lay out a class's "Args:" and "Attributes:".

    Sphinx's own extension for this also takes the words before a property's colon for its type.
    """
    from sphinx.ext.napoleon import Config, GoogleDocstring

    if kind in ("class", "function", "method"):
        # The second setting keeps the last character of a name such as lam_.
        config = Config(napoleon_use_ivar=True, strip_signature_backslash=True)
        lines[:] = GoogleDocstring(lines, config).lines()


def skip_fields(app: Any, kind: str, name: str, member: Any, skip: bool, options: Any) -> bool:
    """Leave out a named tuple's fields, which its signature lists already."""
    return skip or str(member.__doc__).startswith("Alias for field number")


def add_contents(app: Any, page: str, text: list[str]) -> None:
    """Give the front page the sidebar's contents. A page goes in the first section it matches."""
    if page != "index":
        return
    left = sorted(app.env.found_docs - {page})
    for caption, patterns in CONTENTS.items():
        pages = dict.fromkeys(
            p for pattern in patterns.split() for p in left if fnmatch(p, pattern)
        )
        left = [p for p in left if p not in pages]
        listed = "\n".join(p for p in pages if not re.match("docs/api/(?!index)", p))
        text[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{listed}\n```\n"


def named_line(path: Path, label: str) -> int | None:
    """Return the line that defines what a link's label names: a function, a class or a test."""
    lines = dict(first_lines(parsed(path))) if path.suffix == ".py" else {}
    words = re.findall(r"[a-z0-9]+", label.lower().replace("'", ""))
    return lines.get(label.strip("`()")) or lines.get("_".join(["test", *words]))


def link_to_sources(app: Any, page: str, text: list[str]) -> None:
    """Point links at source pages. Left alone, a link to a ``.py`` file would download it."""
    here = posixpath.dirname(page)

    def rewrite(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(here, link[2]))
        if not (ROOT / target).is_file() or target.endswith((".md", ".ipynb", ".png", ".svg")):
            return link[0]
        linked_files.add(target)
        address = posixpath.relpath(f"source/{target}.html", here or ".")
        line = link[3] or named_line(ROOT / target, link[1])
        return f"<a href='{address}{f'#L-{line}' if line else ''}'>{link[1]}</a>"

    text[0] = LINK.sub(rewrite, text[0])


def source_pages(app: Any) -> Iterator[tuple[str, dict[str, str], str]]:
    """Yield a page for each linked file, with an anchor on every line."""
    for name in sorted(linked_files):
        code = app.builder.highlighter.highlight_block(
            (ROOT / name).read_text("utf-8"),
            "python" if name.endswith(".py") else "text",
            linespans="L",
        )
        title = html.escape(name)
        body = f"<h1>{title}</h1><div class='source-file'>{code}</div>"
        yield f"source/{name}", {"title": title, "body": body}, "page.html"


def setup(app: Any) -> None:
    app.connect("builder-inited", write_api)
    app.connect("autodoc-process-docstring", format_settings)
    app.connect("autodoc-skip-member", skip_fields)
    app.connect("source-read", add_contents)
    app.connect("source-read", link_to_sources)
    app.connect("html-collect-pages", source_pages)
