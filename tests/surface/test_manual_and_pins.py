"""Whatever of isokat the manual, the README and the notebooks show is pinned."""

import ast
import doctest
import json
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from support.paths import ROOT

PINS = (Path(__file__).parent / "surface.txt").read_text()
FOR_DEVELOPERS = {"adding-a-scheme.md", "api.md", "architecture.md"}
PAGES = [
    ROOT / "README.md",
    *(path for path in sorted((ROOT / "docs").glob("*.md")) if path.name not in FOR_DEVELOPERS),
    *sorted((ROOT / "notebooks").glob("*.ipynb")),
]

# isokat has inner names that are these words, but in the manual they mean something else.
NOT_OURS = {
    *("gen", "is_square", "is_zero", "modulus", "parent", "scalar_multiplication", "sqrt"),  # Sage
    *("class_group", "ideal", "intersection", "norm"),  # Sage too
    *("items", "label", "legend", "model", "text", "title"),  # Python, Sage and matplotlib
    *("Exchange", "Surface", "failed", "flags", "hello", "invalid", "nodes", "policy"),  # JSON
    *("schema", "schemas", "plain", "proved", "radical", "validation"),  # JSON too, and values
    *("draws", "large", "signatures"),  # names in a trace, and of a case
    *("H", "build", "inputs", "main", "paths"),  # notation
}


@cache
def defined():
    """Return the full names of modules, functions and classes by their last part.

    A field is under its name after a dot, since alone such a word is nearly always JSON's.
    """
    found = defaultdict(set)

    def visit(node, name):
        found[name.rpartition(".")[2]].add(name)
        for child in [] if isinstance(node, ast.FunctionDef) else node.body:
            if isinstance(child, ast.FunctionDef | ast.ClassDef):
                visit(child, f"{name}.{child.name}")
            elif isinstance(child, ast.AnnAssign) and isinstance(node, ast.ClassDef):
                found[f".{child.target.id}"].add(name)

    for path in (ROOT / "sage").rglob("*.py"):
        parts = path.relative_to(ROOT / "sage").with_suffix("").parts
        visit(ast.parse(path.read_text()), ".".join(("isokat", *parts)).removesuffix(".__init__"))
    return found


def code_and_prose(path):
    if path.suffix == ".ipynb":
        cells = json.loads(path.read_text())["cells"]
        return (
            "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == kind)
            for kind in ("code", "markdown")
        )
    examples = doctest.DocTestParser().get_examples(text := path.read_text())
    return "".join(example.source for example in examples), text


def shown(code, prose):
    """Yield each import, attribute and keyword of the code, and the like of the prose."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("isokat"):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute):
            yield f".{node.attr}"
        elif isinstance(node, ast.keyword) and node.arg:
            yield f"{node.arg}="
    for span in re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", prose)):
        if re.fullmatch(r"[A-Za-z][\w.]*(\(.*\)[\w.()]*|=\S+)?", span):
            yield from re.findall(r"(?<![\w\"])[A-Za-z](?:[\w.]*\w)?(?:=(?!=))?", span)


@cache
def arguments():
    sources = (ast.parse(path.read_text()) for path in (ROOT / "sage").rglob("*.py"))
    return {n.arg for source in sources for n in ast.walk(source) if isinstance(n, ast.arg)}


def is_pinned(name):
    """A dotted name must be pinned with its module or class, and any other as a word."""
    return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", PINS) is not None


def unpinned(code, prose):
    missing = set()
    for name in shown(code, prose):
        if name.endswith("="):
            ours = {name[:-1]} & arguments()
        elif name.startswith("isokat.") or any(
            full.endswith(f".{name}") for full in defined()[name.rpartition(".")[2]]
        ):
            ours = {name}
        else:
            ours = {
                part for part in name.split(".")[1:] if defined()[part] or defined()[f".{part}"]
            }
        missing |= {each for each in ours - NOT_OURS if not is_pinned(each)}
    return missing


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_what_a_page_shows_is_pinned(path):
    assert not unpinned(*code_and_prose(path)), "put these on the API page, and run `make surface`"


def test_an_internal_name_is_noticed_in_code_and_in_prose():
    code = "from isokat.curves.glv import nearest\nsqisign.signer\nquotient(E, plan=mine)"
    prose = "Call `curves.costello_hisil.half_degree(5)`, `sike.compression` or `sample_key`."
    assert unpinned(code, prose) == {
        "isokat.curves.glv.nearest",
        "signer",
        "plan",
        "curves.costello_hisil.half_degree",
        "compression",
    }
