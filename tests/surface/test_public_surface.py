"""What a release promised still holds. A failure here is a break: mend the code, not the pins."""

import ast
import json
import pkgutil
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from isokat.kat import verify
from isokat.parameters import lookup
from isokat.protocols import CSIFiSh, SQIsign, Yoo
from support.paths import ROOT
from support.running import run_main

HERE = Path(__file__).parent
FILES = HERE / "files"
SCRIPT = runpy.run_path(str(ROOT / "scripts" / "surface.py"))


def test_the_surface_is_the_pinned_one():
    pinned, current = set((HERE / "surface.txt").read_text().splitlines()), SCRIPT["surface"]()
    assert not sorted(pinned - current), "these promises are broken"
    assert not sorted(current - pinned), "these are new: make them internal, or run `make surface`"


def test_the_api_page_covers_the_public_packages():
    listed = re.findall(r"automodule:: (\S+)", (ROOT / "docs" / "api.md").read_text())
    assert listed == list(SCRIPT["PACKAGES"])


def test_what_the_manual_places_in_a_package_imports_from_it():
    text = (ROOT / "docs" / "checks.md").read_text()
    names = set(re.findall(r"`(by_\w+|\w+_checks)`", text.partition("## Formula proofs")[0]))
    assert len(names) == 6 and names <= set(SCRIPT["exports"]("isokat.checks"))
    for path in (ROOT / "docs").glob("*.md"):
        for dotted in re.findall(r"`(isokat(?:\.\w+)+)", path.read_text()):
            assert pkgutil.resolve_name(dotted), (path.name, dotted)


def example_imports():
    for path in ROOT / "README.md", *(ROOT / "docs").glob("*.md"):
        yield from re.findall(r"^>>> (from isokat.*)", path.read_text(), flags=re.MULTILINE)
    for path in (ROOT / "notebooks").glob("*.ipynb"):
        for cell in json.loads(path.read_text())["cells"]:
            yield from re.findall(r"^from isokat.*", "".join(cell["source"]), flags=re.MULTILINE)


def test_the_manual_and_the_notebooks_import_only_public_names():
    public = set(SCRIPT["PACKAGES"])
    public |= {f"{name}.{key}" for name in SCRIPT["PACKAGES"] for key in SCRIPT["exports"](name)}
    for line in example_imports():
        [node] = ast.parse(line).body
        assert {f"{node.module}.{alias.name}" for alias in node.names} <= public, line


@pytest.mark.parametrize("path", sorted(FILES.glob("vectors-*")), ids=lambda path: path.name)
def test_a_released_vector_file_verifies(path):
    result = verify(path)
    assert result and result.checked >= 1


@pytest.mark.parametrize("path", sorted(FILES.glob("*.toml")), ids=lambda path: path.name)
def test_a_released_parameter_file_opens_whole(path):
    assert lookup(path).to_toml() == path.read_text()


def test_released_signatures_verify():
    stored = json.loads((FILES / "signatures-1.json").read_text())
    yoo, public = Yoo(stored["set"]), bytes.fromhex(stored["public"])
    for form in "plain", "compressed":
        assert yoo.verify(public, stored["message"], bytes.fromhex(stored[form]))


@pytest.mark.parametrize("scheme", [SQIsign, CSIFiSh])
def test_a_released_secret_signs_as_it_did(scheme):
    stored = json.loads((FILES / f"signatures-1-{scheme.__name__.lower()}.json").read_text())
    secret, public, signature = (
        bytes.fromhex(stored[k]) for k in ("secret", "public", "signature")
    )
    assert scheme(stored["set"]).verify(public, stored["message"], signature)
    assert scheme(stored["set"]).sign(secret, stored["message"], stored["seed"]) == signature


def test_released_requests_are_graded(capsys):
    assert (
        run_main(capsys, "grade", FILES / "requests-1.jsonl", FILES / "replies-1.jsonl").status == 0
    )


@pytest.mark.parametrize("version", [1, 2])
def test_a_released_certificate_verifies(version):
    if not shutil.which("gp"):
        pytest.skip("needs PARI/GP's gp")
    script = (FILES / f"certificate-{version}.gp").read_text()
    result = subprocess.run(["gp", "-q", "-f"], input=script, capture_output=True, text=True)
    assert result.returncode == 0 and "verified" in result.stdout
