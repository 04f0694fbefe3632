"""CSIDH against answers that other people's programs gave."""

import json
from hashlib import shake_256

import pytest

from isokat.parameters import lookup
from isokat.protocols import CSIDH
from support.paths import shared_data


def recorded(name):
    return json.loads(shared_data(name).read_text())


def unscaled(data, p):
    return int.from_bytes(data, "little") * pow(256, -len(data), p) % p


def test_the_sets_are_the_published_ones():
    for name, published in recorded("csidh-cases.json")["parameter_sets"].items():
        ours = lookup(name)
        assert (ours.p, ours.start) == (int(published["p"]), int(published["A_start"]))
        assert list(ours.primes) == published["primes"]


def check_recorded_cases(backend):
    cases = recorded("csidh-cases.json")["cases"]
    assert len(cases) == 16
    for case in cases:
        csidh = CSIDH(case["params"], backend=backend)
        image = csidh.action(int(case["A_in"]), case["primes_ascending_exponents"])
        assert image == int(case["A_out"]), case["note"]
        if "A_out_other_orbit" in case:
            with pytest.raises(ValueError, match="orbit"):
                csidh.require_valid(int(case["A_out_other_orbit"]))


def test_the_recorded_cases(kernel):
    check_recorded_cases("native")


@pytest.mark.slow
def test_the_recorded_cases_on_the_reference():
    check_recorded_cases("reference")


@pytest.mark.parametrize(
    ("size", "name"),
    [(511, "csidh-512"), (512, "csidh-512"), (1024, "csidh-1024"), (2048, "ctidh-2048")],
)
def test_highctidhs_keys(size, name):
    [entry] = [key for key in recorded("highctidh-keys.json")["keys"] if key["size"] == size]
    data = {field: bytes.fromhex(text) for field, text in entry.items() if field != "size"}
    csidh = CSIDH(name)
    p = csidh.parameters.p
    alice, bob = (memoryview(data[field]).cast("b").tolist() for field in ("sk", "peer_sk"))
    A, B = csidh.public_keys([alice, bob])
    assert (unscaled(data["pk"], p), unscaled(data["peer_pk"], p)) == (A, B)
    shared = csidh.shared_secret(alice, B)
    assert shared == csidh.shared_secret(bob, A) == unscaled(data["shared_raw"], p)
    assert shake_256(data["shared_raw"]).digest(len(data["pk"])) == data["shared"]


def test_the_reference_codes_sample_keys():
    folder, csidh = shared_data("csidh-reference"), CSIDH("csidh-512")
    p = csidh.parameters.p

    def secret(party):
        digits = (folder / f"{party}.montgomery.le.sk").read_text().strip()
        return [(int(digit, 16) + 8) % 16 - 8 for digit in digits]

    def public(party):
        return unscaled(bytes.fromhex((folder / f"{party}.montgomery.le.pk").read_text()), p)

    assert csidh.public_keys(map(secret, "1234")) == list(map(public, "1234"))
    for one, other in "12", "21", "32", "43":
        shared = bytes.fromhex((folder / f"{one}-{other}.ss").read_text())
        assert csidh.shared_secret(secret(one), public(other)) == unscaled(shared[::-1], p)


def test_published_single_steps():
    csidh = CSIDH("csidh-512")
    first, last = (f"{A:x}" for A in csidh.public_keys([[1] + [0] * 73, [0] * 73 + [1]]))
    assert (first[:8], first[-8:]) == ("53baa451", "c00bf340")
    assert (last[:8], last[-8:]) == ("23446fd4", "a4a8a463")
