import pytest

from isokat.backends import BACKENDS
from isokat.base.errors import InputError, LimitError, RefusedError
from isokat.parameters import from_definition
from isokat.protocols import SIDH, SIKE, recover_sidh_secret


@pytest.mark.parametrize("backend", BACKENDS)
def test_every_toy_secret_falls(backend):
    sidh = SIDH("sidh-toy", backend=backend)
    assert [recover_sidh_secret(sidh, sidh.public_key("b", n)) for n in range(27)] == [*range(27)]


@pytest.mark.parametrize(
    ("e2", "e3", "cofactor"), [(13, 7, 1), (33, 19, 1), (18, 13, 1), (5, 3, 1)]
)
def test_a_users_set(e2, e3, cofactor):
    sidh = SIDH(
        from_definition({"name": "own", "family": "sidh", "e2": e2, "e3": e3, "cofactor": cofactor})
    )
    for secret in 0, 1, 3**e3 - 1, *sidh.random_secret("b", "attack"):
        assert recover_sidh_secret(sidh, sidh.public_key("b", secret)) == secret


@pytest.mark.slow
def test_a_key_of_sike():
    sike = SIKE("sike-p434")
    pk, sk = sike.keygen(bytes(48))
    assert recover_sidh_secret(sike, pk) == int.from_bytes(sk[16:44], "little")


def test_what_it_cannot_do_is_refused_by_name():
    with pytest.raises(LimitError, match="cannot attack sidh-p751"):
        recover_sidh_secret("sidh-p751", b"")
    with pytest.raises(InputError, match="esidh-toy"):
        recover_sidh_secret("esidh-toy", b"")
    elsewhere = from_definition(
        {"name": "own", "family": "sidh", "e2": 4, "e3": 3, "start": [397, 236]}
    )
    with pytest.raises(InputError, match="must be A = 6"):
        recover_sidh_secret(elsewhere, b"")
    sidh = SIDH(from_definition({"name": "own", "family": "sidh", "e2": 13, "e3": 7}))
    key, size = sidh.public_key("b", 5), 2 * sidh.parameters.field_bytes
    with pytest.raises(RefusedError, match="no secret"):
        recover_sidh_secret(sidh, key[2 * size :] + key[size : 2 * size] + key[:size])
