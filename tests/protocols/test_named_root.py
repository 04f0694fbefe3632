"""In a field with another modulus, an answer is right for the user's root of -1, or is refused."""

import pickle

import pytest

from isokat import _sage
from isokat.base.errors import InputError, InvalidKeyError, UnnamedRootError
from isokat.checks import certificate, check
from isokat.fields import decode, encode, imaginary_unit, quadratic_field, to_value
from isokat.protocols import (
    ESIDH,
    SIDH,
    Forerunner,
    Identification,
    KeyCompression,
    XLineDH,
    recover_sidh_secret,
)


@pytest.fixture(params=[1, -1])
def root(request):
    """Give either root of -1 in a field whose generator is neither real nor imaginary."""

    def in_characteristic(p):
        with _sage.without_primality_proofs():
            return request.param * imaginary_unit(_sage.GF((p, 2), "z", modulus=[13, 4, 1]))

    return in_characteristic


def moved(values, i):
    return [real + imaginary * i for real, imaginary in values]


@pytest.mark.parametrize(("kind", "name"), [(SIDH, "sidh-toy"), (ESIDH, "esidh-toy")])
def test_a_shared_secret_is_refused_exactly_if_it_is_not_its_own_conjugate(kind, name, root):
    plain = kind(name)
    p, public = plain.parameters.p, plain.public_key("b", plain.random_secret("b", seed=3))
    named, refused = kind(name, i=root(p)), []
    xs = moved(plain.require_valid("b", public), named.i)
    for secret in range(16):
        right = plain.shared_secret("a", secret, public)
        for key in xs, named.points("b", public):
            assert named.shared_secret("a", secret, key) == right
            if decode(right, p, degree=2)[1]:
                with pytest.raises(UnnamedRootError, match="i=root") as refusal:
                    plain.shared_secret("a", secret, key)
                refused.append(refusal)
            else:
                assert plain.shared_secrets("a", iter([(secret, key)])) == [right]
    assert refused and (kind is ESIDH or len(refused) < 32)


def test_what_does_not_depend_on_the_root_needs_none(root):
    plain, named = SIDH("sidh-toy"), SIDH("sidh-toy", i=root(431))
    P, Q = named.points("b", plain.public_key("b", 2))
    assert P.curve().base_field() is named.i.parent()
    assert plain.validate("b", (P, Q)) and not plain.validate("b", (P, 2 * Q))
    with pytest.raises(InvalidKeyError, match="order"):
        plain.shared_secret("a", 1, (P, 2 * Q))
    assert plain.curve("b", (P, Q)) == P.curve()
    assert not plain.isogeny("a", 5, (P, Q))(P + 5 * Q)
    A = P.curve().a2()
    assert A**431 != A and check("sidh-toy", curve=A) and not check("sidh-toy", curve=named.i + 5)
    assert certificate("sidh-toy", A) == certificate(P.curve())
    assert to_value(named.i**2) == (430, 0)


def test_the_other_readers_of_an_sidh_key(root):
    i, sidh = root(431), SIDH("sidh-toy")
    public = sidh.public_key("b", 2)
    xs = moved(sidh.require_valid("b", public), i)
    named = pickle.loads(pickle.dumps(KeyCompression("sidh-toy", i=i)))
    assert named.compress("b", xs) == KeyCompression("sidh-toy").compress("b", public)
    assert b"".join(encode(x, 2, i=i) for x in xs) == public
    assert sidh.public_key("b", recover_sidh_secret(SIDH("sidh-toy", i=i), xs)) == public
    for call in (
        lambda: KeyCompression("sidh-toy").compress("b", xs),
        lambda: recover_sidh_secret(sidh, xs),
        lambda: sidh.require_valid("b", xs),
        lambda: [encode(x, 2) for x in xs],
    ):
        with pytest.raises(UnnamedRootError):
            call()


def test_a_transcript(root):
    i, plain = root(431), Identification("yoo-toy")
    run = plain.commit(5, r=3)
    given = plain.public_key(5), moved(run.commitment, i), 0, run.r
    assert Identification("yoo-toy", i=i).check(*given)
    assert not Identification("yoo-toy", i=-i).check(*given)
    with pytest.raises(UnnamedRootError):
        plain.check(*given)


@pytest.mark.parametrize("name", ["chs-toy", "chs-127"])
def test_the_x_line(name, root):
    plain = XLineDH(name)
    named, public = XLineDH(name, i=root(plain.parameters.p)), plain.public_key(5)
    [x], P = moved([plain.require_valid(public)], named.i), named.point(public)
    right = plain.shared_secret(7, public)
    assert P[0] == x and named.shared_secret(7, x) == right and plain.validate(x)
    assert plain.shared_secret(7, P) == right
    assert named.psi(*P.xy()) == tuple(to_value(c, i=named.i) for c in named.endomorphism()(P).xy())
    for call in plain.psi_x, plain.elligator, plain.point, lambda x: plain.shared_secret(7, x):
        with pytest.raises(UnnamedRootError):
            call(x)


def test_the_gls_curve(root):
    plain = Forerunner("gls")
    G, i = plain.example.generator, root(plain.example.p)
    assert Forerunner("gls", i=i).multiply(5, moved(G, i)) == plain.multiply(5, G)
    with pytest.raises(UnnamedRootError):
        plain.multiply(5, moved(G, i))


def test_a_root_names_only_its_own_field(root):
    plain, standard = SIDH("sidh-toy"), quadratic_field(431).gen()
    key = plain.require_valid("b", plain.public_key("b", 2))
    assert SIDH("sidh-toy", i=-standard).require_valid("b", moved(key, -standard)) == key
    assert SIDH("sidh-toy", i=root(431)).require_valid("b", moved(key, standard)) == key
    with pytest.raises(UnnamedRootError):
        SIDH("sidh-toy", i=standard).require_valid("b", moved(key, root(431)))
    for wrong in 1j, 5, standard + 1, root(419), _sage.GF(431)(1):
        with pytest.raises(InputError, match="square root of -1"):
            SIDH("sidh-toy", i=wrong)
