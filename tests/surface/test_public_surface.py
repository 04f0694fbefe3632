"""What a release promised still holds. A failure here is a break, which needs an upgrade step."""

import io
import json
import pickle
import pkgutil
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from isokat import checks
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


def test_a_line_is_dropped_only_if_the_newest_release_names_what_went():
    current = {"isokat.a.f(x)", "isokat.a.C(y)"}
    pinned = current | {"isokat.a.g(x)", "isokat.a.f takes z = 1, keyword", "isokat.a.C.m()"}
    changelog = "# Changelog\n\n## 2\n\nGone are `a.g`, and z and `C`.\n\n## 1\n\n`z`, `m`"
    assert SCRIPT["unannounced"](pinned, current, changelog) == [
        "m, in: isokat.a.C.m()",
        "z, in: isokat.a.f takes z = 1, keyword",
    ]


def test_what_the_manual_places_in_a_package_imports_from_it():
    text = (ROOT / "docs" / "checks.md").read_text()
    names = set(re.findall(r"`(by_\w+|\w+_checks)`", text.partition("## Formula proofs")[0]))
    assert len(names) == 6 and names <= set(checks.__all__)
    for path in (ROOT / "docs").glob("*.md"):
        for dotted in re.findall(r"`(isokat(?:\.\w+)+)", path.read_text()):
            assert pkgutil.resolve_name(dotted), (path.name, dotted)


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
def test_a_released_secret_signs_for_its_key(scheme):
    stored = json.loads((FILES / f"signatures-1-{scheme.__name__.lower()}.json").read_text())
    secret, public, signature = (
        bytes.fromhex(stored[k]) for k in ("secret", "public", "signature")
    )
    assert scheme(stored["set"]).verify(public, stored["message"], signature)
    again = scheme(stored["set"]).sign(secret, stored["message"], stored["seed"])
    assert scheme(stored["set"]).verify(public, stored["message"], again)
    assert again == signature or scheme is SQIsign  # whose signer has changed


def test_an_official_secret_gives_its_stored_signature():
    stored = json.loads((FILES / "signatures-2-sqisign.json").read_text())
    sqisign, message = SQIsign(stored.pop("set")), stored.pop("message")
    data = {name: bytes.fromhex(text) for name, text in stored.items()}
    assert sqisign.keygen(data["key_root"]) == (data["secret"], data["public"])
    assert sqisign.sign(data["secret"], message, data["root"]) == data["signature"]
    assert sqisign.verify(data["public"], message, data["signature"])


PICKLES = json.loads((FILES / "pickles-1.json").read_text())


def test_a_released_group_and_isogeny_unpickle():
    group, phi = (pickle.loads(bytes.fromhex(PICKLES[name])) for name in ("ClassGroup", "Isogeny"))
    assert (group.class_number, group.act(0, 28)) == (27, 158)
    R = phi.domain().lift_x(phi.domain().base_ring()(20))
    assert phi.dual()(phi(R)) == phi.degree() * R


@pytest.mark.parametrize("name", PICKLES)
def test_the_changelogs_step_opens_a_released_pickle(name):
    [step] = re.findall(
        r"(?s)```python\n([^`]*Unpickler.*?)```", (ROOT / "CHANGELOG.md").read_text()
    )
    exec(step, scope := {})
    assert type(scope["Moved"](io.BytesIO(bytes.fromhex(PICKLES[name]))).load()).__name__ == name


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
