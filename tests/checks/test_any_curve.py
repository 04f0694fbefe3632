"""Supersingularity and its certificates, for Sage curves in any form over any F_p or F_p^2."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from isokat import _sage
from isokat.base.errors import InputError, InvalidCurveError
from isokat.checks import certificate, check, supersingularity_checks
from isokat.protocols import SIDH

GP = shutil.which("gp") or shutil.which("gp", path=Path(sys.executable).parent)
needs_gp = pytest.mark.skipif(not GP, reason="needs gp (conda-forge's pari, or Debian's pari-gp)")
SLOW = [pytest.param(q, marks=pytest.mark.slow) for q in (49, 97, 103, 121, 169, 289, 361, 1369)]


def every_j(q):
    F = _sage.GF(q, "z")
    for j in F:
        E = _sage.EllipticCurve(j=j)
        yield E.change_weierstrass_model(-F.gen() or 1, 1, F.gen(), 1)


def verified(script):
    run = subprocess.run([GP, "-q", "-f"], input=script, text=True, capture_output=True)
    assert (run.stdout.strip() == "verified") == (run.returncode == 0), run
    return run.returncode == 0


@pytest.mark.parametrize("q", [2, 3, 4, 5, 7, 9, 11, 13, 17, 25, *SLOW])
def test_every_test_agrees_with_the_trace(q):
    for E in every_j(q):
        truth = E.trace_of_frobenius() % E.base_ring().characteristic() == 0
        assert {c.passed for c in supersingularity_checks(E)} == {truth}


@needs_gp
@pytest.mark.parametrize("q", [5, 13, 25, *SLOW[:5]])
def test_gp_verifies_exactly_the_supersingular_curves(q):
    script = certificate(next(E for E in every_j(q) if E.is_supersingular()))
    for E in every_j(q):
        invariants = f"curve = {list(E.a_invariants())};".replace("z", "'z")
        assert verified(re.sub(r"^curve = .*?;", invariants, script, flags=re.M)) == (
            E.is_supersingular()
        )
        if not E.is_supersingular():
            with pytest.raises(InvalidCurveError, match="ordinary"):
                certificate(E)


@needs_gp
def test_a_certificate_for_an_sidh_key_and_nothing_falsified():
    sidh = SIDH("sidh-toy")
    E = sidh.curve("a", sidh.public_key("a", 3)).short_weierstrass_model()
    script = certificate("sidh-toy", E)
    assert check("sidh-toy", curve=E).passed and verified(script)
    assert verified(certificate("sidh-toy"))
    for line in "p = 435;", "modulus = 'z^2 - 1;", "modulus = 'z;", "curve = [0, 2, 0, 1, 0];":
        assert not verified(re.sub(rf"^{line.split()[0]} = .*?;", line, script, flags=re.M))
    assert not verified(script[: len(script) // 2])
    with pytest.raises(InputError, match="another field"):
        check("sidh-toy", curve=_sage.EllipticCurve(_sage.GF(419), [1, 0]))
