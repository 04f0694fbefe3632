"""The examples in docstrings, in the README and in the manual."""

import doctest
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from isokat.parameters import built_in_sets, from_definition
from support.paths import ROOT

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
MODULES = [
    ".".join(("isokat", *path.relative_to(ROOT / "sage").with_suffix("").parts))
    for path in sorted((ROOT / "sage").rglob("*.py"))
    if ">>>" in path.read_text()
]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def pages_with(text):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if text in page.read_text()], ids=lambda path: path.name
    )


@pytest.mark.parametrize("name", MODULES)
def test_docstring_examples(name):
    result = doctest.testmod(import_module(name.removesuffix(".__init__")), optionflags=FLAGS)
    assert result.attempted and not result.failed


@pages_with(">>>")
def test_page_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"^```.*$", "", page.read_text(), flags=re.MULTILINE)
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert result.attempted and not result.failed


@pytest.mark.slow
@pages_with("\n$ isokat ")
def test_page_commands(page, tmp_path):
    """Run each line after a `$`, but for `make`, which CI runs."""
    commands = re.findall(r"^\$ (?!make )(.*)", page.read_text(), flags=re.MULTILINE)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    if not shutil.which("gp", path=path):
        commands = [command for command in commands if not command.startswith("gp ")]
    script = ["bash", "-exo", "pipefail", "-c", "\n".join(commands)]
    environment = os.environ | {"PATH": path}
    result = subprocess.run(script, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]


@pytest.mark.parametrize("parameters", built_in_sets(), ids=lambda parameters: parameters.name)
def test_a_sets_toml_is_an_example_of_its_family(parameters):
    table = tomllib.loads(parameters.to_toml())
    assert from_definition(table) is parameters
    assert from_definition(table | {"name": "copy"}).entries() == parameters.entries()
