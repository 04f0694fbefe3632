"""The examples in docstrings, in the README and in the manual."""

import doctest
import re
import tomllib
from importlib import import_module

import pytest

from isokat.parameters import built_in_sets, from_definition
from support.paths import ROOT

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
MODULES = [
    ".".join(("isokat", *path.relative_to(ROOT / "sage").with_suffix("").parts))
    for path in sorted((ROOT / "sage").rglob("*.py"))
    if ">>>" in path.read_text()
]
PAGES = [
    path
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
    if ">>>" in path.read_text()
]


@pytest.mark.parametrize("name", MODULES)
def test_docstring_examples(name):
    result = doctest.testmod(import_module(name.removesuffix(".__init__")), optionflags=FLAGS)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_page_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"^```.*$", "", page.read_text(), flags=re.MULTILINE)
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("parameters", built_in_sets(), ids=lambda parameters: parameters.name)
def test_a_sets_toml_is_an_example_of_its_family(parameters):
    table = tomllib.loads(parameters.to_toml())
    assert from_definition(table) is parameters
    assert from_definition(table | {"name": "copy"}).entries() == parameters.entries()
