import json

import pytest

from isokat.base.errors import InputError
from isokat.kat import identify
from isokat.protocols import SQIsign
from support.paths import ROOT


@pytest.mark.parametrize("name", ["sqisign-toy", "sqisign-1"])
def test_a_secret_matches_its_own_public_key_alone(name):
    (secret, public), (_, other) = (SQIsign(name).keygen(seed) for seed in "ab")
    assert identify(name, secret.hex(), public.hex())
    found = identify(name, secret, other)
    assert not found and "another public key" in str(found)
    found = identify(name, secret.replace(public, other), other)
    assert not found and "damaged secret" in str(found)
    with pytest.raises(InputError, match=f"the public key has {len(public) - 1} bytes"):
        identify(name, secret, public[1:])
    with pytest.raises(InputError, match="not lists of numbers"):
        identify(name, [1, 2], public)


def test_a_secret_of_the_first_release_matches():
    kept = json.loads((ROOT / "tests/surface/files/signatures-1-sqisign.json").read_text())
    [match] = identify(kept["set"], kept["secret"], kept["public"]).matches
    assert "0.1.0" in match.secret
