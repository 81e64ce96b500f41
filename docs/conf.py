"""Sphinx's settings for the HTML book. Build it with ``python -m tutorials.book html``."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tutorials.book_pages import source_link

project = html_title = "Learning with a rare class"

extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.linkcode",
    "sphinx-mathjax-offline",  # Sphinx's own MathJax would be fetched from the network
    "tutorials.book_pages",
]
include_patterns = [
    "*.md",
    "docs/*.md",
    "docs/api/*.rst",
    "reference/data/README.md",
    "tutorials/*.ipynb",
    "tutorials/README.md",
    "tutorials/assignments/**.md",
]
exclude_patterns = [".*", "**/.*", "build", "mutants", "results"]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # the notebooks hold their outputs
nb_code_prompt_show = "Show the code behind the answers"
nb_code_prompt_hide = "Hide the code behind the answers"

add_module_names = False
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_typehints = "none"  # the source, one click away, has them
default_role = "literal"
linkcode_resolve = source_link

html_theme = "furo"
html_static_path = ["book.css"]
html_css_files = ["book.css"]
html_copy_source = False
html_show_copyright = False
