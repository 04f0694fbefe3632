"""Each set's default keys are those of the scheme that it is named after, and are counted right."""

import re
from itertools import product
from math import log2

import pytest

from isokat.checks import ClassGroup
from isokat.kat import encoding_for
from isokat.parameters import built_in_sets, lookup
from isokat.protocols import CSIDH, SIDH

# The papers' and the authors' figures; for the toy sets and heo-511, the product of the ranges.
KEY_BITS = {
    "csidh-512": 256.0,
    "csidh-1024": 301.9,
    "csidh-toy": log2(5**3),
    "heo-511": 73 * log2(11),
    "heo-toy": log2(5**3),
    "ctidh-511": 220.0,
    "ctidh-512": 256.0,
    "ctidh-1024": 256.1,
    "ctidh-2048": 220.0,
    "ctidh-toy": log2(975),
    "csurf-512": 256.0,
    "crad-512": 256.0,
    "csurf-toy": log2(11 * 7 * 5 * 5),
    "dctidh-2048-226": 221.7,
    "dctidh-2048-205": 221.1,
    "dctidh-2048-194": 221.0,
    "hardened-2048-205": 221.0,
    "hardened-2048-194": 221.1,
    "dctidh-toy": 9.3,
    "hardened-toy": 6.6,
}


def names(prefix):
    return [s.name for s in built_in_sets() if s.name.startswith(prefix)]


def test_the_stated_numbers_of_keys():
    stated = {s.name: re.search(r"2\^([\d.]+) keys", s.summary()) for s in built_in_sets()}
    found = {name: match[1] for name, match in stated.items() if match}
    assert found == {name: f"{bits:.1f}" for name, bits in KEY_BITS.items()}


@pytest.mark.parametrize("name", names("ctidh-"))
def test_a_ctidh_set_draws_and_counts_the_keys_of_ctidh(name):
    ctidh = CSIDH(name, algorithm="ctidh")
    for plain, seed in product((CSIDH(name), CSIDH(name, algorithm="castryck")), range(5)):
        assert ctidh.read_secret(plain.random_secret(seed)) == ctidh.random_secret(seed)
        assert plain.key_space == ctidh.key_space
    assert ctidh.read_secret(CSIDH(name).random_secret())
    assert log2(ClassGroup(name).key_space().size) == pytest.approx(KEY_BITS[name], abs=0.05)


def test_the_classes_that_the_toys_keys_reach_are_its_public_keys():
    toy = CSIDH("ctidh-toy")
    keys = [key for key in product(*toy.key_space) if key in lookup("ctidh-toy").keys]
    counts = ClassGroup("ctidh-toy").key_space().distribution()
    assert (sum(counts.values()), len(counts)) == (975, len(set(toy.public_keys(keys))))


@pytest.mark.parametrize("name", [name for name in names("sike-") if "compressed" not in name])
def test_a_sike_set_draws_keys_that_its_format_holds(name):
    sidh, nist = SIDH(name), encoding_for(name, "nist")
    for side, seed in product("ab", range(50)):
        given = {"side": side, "secret": list(sidh.random_secret(side, seed))}
        assert nist.decode_input(nist.encode_input(given)) == given
