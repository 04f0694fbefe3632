import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from isokat import _sage
from isokat.__main__ import main
from isokat.base.errors import InvalidCurveError
from isokat.checks import certificate, search
from isokat.checks.certificates import gp_certificate
from isokat.fields import prime_field
from isokat.parameters import lookup
from isokat.protocols import CSIDH
from support.paths import ROOT

GP = shutil.which("gp") or shutil.which("gp", path=Path(sys.executable).parent)
needs_gp = pytest.mark.skipif(not GP, reason="needs gp (conda-forge's pari, or Debian's pari-gp)")


def status(script, *options):
    run = subprocess.run(
        [GP, "-q", "-f", *options], input=script, text=True, capture_output=True, timeout=300
    )
    assert (run.stdout.strip() == "verified") == (run.returncode == 0), run
    return run.returncode


def changed(script, name, value):
    script, times = re.subn(rf"^{name} = \d+;", f"{name} = {value};", script, flags=re.M)
    assert times == 1
    return script


@pytest.fixture(scope="module", params=["csidh-512", "heo-511"])
def full_size(request):
    csidh = CSIDH(request.param)
    A = csidh.public_key([1, -1] + [0] * (len(csidh.parameters.primes) - 2))
    return csidh.parameters.p, A, certificate(request.param, A)


def test_the_script_states_p_and_the_curve_once_and_fails_by_default(full_size):
    p, A, script = full_size
    lines = script.splitlines()
    assert (script.count(str(p)), script.count(str(A))) == (1, 1)
    assert (lines[0], lines[-1], script.count("quit(0)")) == ("default(recover, 0);", "quit(1);", 1)
    assert "format 1" in lines[1]


@needs_gp
def test_gp_accepts_the_key_and_nothing_falsified(full_size):
    p, A, script = full_size
    assert status(script) == 0
    for wrong in 1, 3, A + 1, 2, p - 2, A + p:
        assert status(changed(script, "A", wrong)) == 1
    for small_order in 0, 1, p - 1:
        assert status(changed(script, "witness", small_order)) == 1
    assert status(changed(script, "lucas", 2)) == 1


@needs_gp
def test_the_bound_on_the_order_is_4_sqrt_p():
    script, E = (
        certificate("csidh-toy", 158),
        _sage.EllipticCurve(prime_field(419), [0, 158, 0, 1, 0]),
    )
    for order, x in {P.order(): P[0] for P in sorted(E.points()) if P}.items():
        assert status(changed(script, "witness", x)) == (order < 84), order


@needs_gp
def test_a_composite_p_fails():
    script = certificate("csidh-toy")
    assert all(status(changed(script, "p", n)) for n in (1, 35, 119, 419 * 839, 4619 * 3 + 2, 1155))


@needs_gp
def test_the_level_is_verified_too():
    for A in 0, 463, 839 - 463:
        script = gp_certificate(prime_field(839)(A))
        assert status(script) == 0
        assert status(script.replace("kronecker(", "-kronecker(", 1)) == 1


@needs_gp
@pytest.mark.parametrize("damage", ["1 / 0", "(((", "unbound", "vector(10^8)"])
def test_an_error_or_a_stack_overflow_is_no_success(damage):
    assert status(changed(certificate("csidh-toy"), "witness", damage)) != 0


@needs_gp
def test_a_truncated_script_is_no_success():
    script = changed(certificate("csidh-toy"), "A", 407)
    ends = [match.end() for match in re.finditer("\n", script)]
    for length in [*range(ends[0] + 1, ends[0] + 7), *ends[1:], *range(100, len(script), 97)]:
        assert status(script[:length]) != 0, length


@needs_gp
def test_the_documented_test_cannot_pass_in_silence(tmp_path):
    good = certificate("csidh-toy")
    command = re.search(r"Test: (.*)", good)[1]
    assert command.replace("FILE", "key.gp") in (ROOT / "docs" / "checks.md").read_text()

    def passes(content):
        (tmp_path / "FILE").write_bytes(content)
        run = subprocess.run(command.replace("gp", GP, 1), shell=True, cwd=tmp_path, timeout=60)
        return run.returncode == 0

    bad = changed(good, "A", 407)
    assert passes(good.encode())
    for content in b"", bad.encode(), bad.encode("utf-16"), bad.replace("\n", "\r").encode():
        assert not passes(content)


@needs_gp
def test_windows_line_endings_make_no_difference():
    assert status(certificate("csidh-toy").replace("\n", "\r\n")) == 0


@needs_gp
@pytest.mark.parametrize(("bits", "surface"), [(4, False), (5, False), (5, True), (6, False)])
def test_tiny_primes(bits, surface):
    assert status(certificate(search("csidh", bits, surface=surface))) == 0


@needs_gp
@pytest.mark.slow
def test_large_primes_fit_the_default_stack():
    assert status(certificate("ctidh-2048", 6)) == 0
    assert status(certificate(search("csidh", 4096))) == 0


def test_an_invalid_curve_gets_no_certificate():
    with pytest.raises(InvalidCurveError, match="ordinary"):
        certificate("csidh-toy", 407)
    with pytest.raises(InvalidCurveError, match="ordinary"):
        gp_certificate(prime_field(419)(407))


def test_the_command_writes_only_for_a_valid_curve(tmp_path, capsys):
    path = tmp_path / "key.gp"
    assert main(["check", "csidh-toy", "--curve", "0x9e", "--certificate", str(path)]) == 0
    assert path.read_text() == certificate(lookup("csidh-toy"), 158)
    assert main(["check", "csidh-toy", "--curve", "407", "--certificate", str(path)]) == 1
    output = capsys.readouterr()
    assert "does not kill the witness x = 3" in output.out
    assert "was not written" in output.err
    assert path.read_text() == certificate("csidh-toy", 158)
