"""The stored notebooks, and the script that runs them. `make notebooks` does the running."""

import ast
import json
import re
import subprocess
import sys
from importlib import import_module

import pytest

from support.paths import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in json.loads(path.read_text())["cells"] if cell["cell_type"] == kind]


def text(path, kind):
    return "\n".join("".join(cell["source"]) for cell in cells(path, kind))


def test_the_manual_lists_every_notebook():
    page = (ROOT / "docs" / "notebooks.md").read_text()
    assert len(NOTEBOOKS) >= 6 and all(path.name in page for path in NOTEBOOKS)


@each_notebook
def test_only_public_names_are_used(path):
    """tests/surface compares the others with the pins."""
    for node in ast.walk(ast.parse(text(path, "code"))):
        assert not (isinstance(node, ast.Attribute) and node.attr.startswith("_"))
        assert not (isinstance(node, ast.Import) and "isokat" in ast.unparse(node))


@each_notebook
def test_the_outputs_are_of_one_clean_run(path):
    code = cells(path, "code")
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell["outputs"]):
        assert output["output_type"] != "error" and output.get("name") != "stderr"
        shown = output.get("text") or output["data"]["text/plain"]
        assert not re.search(r"/(home|opt|root|tmp|usr|Users)/", "".join(shown))
    assert path.stat().st_size < 400_000


@each_notebook
def test_links_lead_to_files(path):
    targets = re.findall(r"\]\(([\w./-]+\.(?:md|ipynb))\)", text(path, "markdown"))
    assert targets and all((path.parent / target).is_file() for target in targets)


@pytest.mark.slow
@pytest.mark.parametrize("claim, status", [("2^3 == 8", 0), ("2^3 == 1", 1)])
def test_the_runner_uses_the_preparser_and_fails_on_an_error(claim, status, tmp_path):
    pytest.importorskip("nbclient", reason="`make notebooks` installs Jupyter")
    pytest.importorskip("sage.all_cmdline", reason="`make notebooks` installs the Sage kernel")
    nbformat, path = import_module("nbformat"), tmp_path / "claim.ipynb"
    cell = nbformat.v4.new_code_cell(f"import isokat.protocols\nassert {claim}")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path)
    before = path.read_text()
    command = [sys.executable, ROOT / "scripts" / "notebooks.py", "run", path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == status and ("AssertionError" in result.stdout) == bool(status)
    assert path.read_text() == before
