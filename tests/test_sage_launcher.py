"""The `sage` that `make setup` leaves."""

import subprocess
import sys

import pytest

from support.paths import ROOT


@pytest.mark.slow
def test_it_preparses_files_and_commands_and_sees_isokat(tmp_path):
    pytest.importorskip("sage.repl", reason="needs Sage's preparser")

    def sage(*arguments):
        command = [sys.executable, "-P", ROOT / "scripts" / "sage_launcher.py", *arguments]
        return subprocess.run(command, capture_output=True, text=True, cwd=ROOT)

    code = "from isokat.isogenies import Isogeny; F.<i> = GF(419^2, modulus=[1, 0, 1])\n"
    code += "import sys; print(Isogeny(EllipticCurve(F, [1, 0]), 178).degree()^2, sys.argv[1:])\n"
    script = tmp_path / "my work.sage"
    script.write_text(code, encoding="utf-8-sig", newline="\r\n")
    assert sage(script, "x").stdout == sage("-c", code, "x").stdout == "9 ['x']\n"
    assert sage("-c", "1 / 0").returncode == sage("absent.sage").returncode == 1
    assert list(tmp_path.iterdir()) == [script]
