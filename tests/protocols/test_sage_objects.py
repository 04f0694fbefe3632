"""Sage's isogenies and points, against the keys that the schemes compute without Sage."""

from itertools import product
from math import prod

import pytest

from isokat import _sage
from isokat.base.errors import InputError, InvalidCurveError, InvalidKeyError, RefusedError
from isokat.checks import ClassGroup
from isokat.fields import encode, imaginary_unit, prime_field, to_value
from isokat.parameters import from_definition
from isokat.protocols import CSIDH, CSURF, SIDH, XLineDH

ODD_E2 = {"family": "sidh", "name": "odd", "e2": 5, "e3": 3}


def xs(P, Q):
    return tuple(to_value(R[0]) for R in (P, Q, P - Q))


@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_a_csidh_isogeny_ends_on_the_public_curve(name):
    csidh = CSIDH(name)
    start = csidh.public_key([1, 1, 0])
    for key in product((-2, 0, 1), repeat=3):
        phi = csidh.isogeny(start, key)
        assert phi.domain() == csidh.curve(start)
        assert phi.codomain() == csidh.curve(csidh.action(start, key))
        assert phi.degree() == prod(ell ** abs(e) for ell, e in zip((3, 5, 7), key, strict=True))


def test_only_a_positive_exponent_has_a_rational_kernel():
    csidh = CSIDH("csidh-toy")
    K = csidh.curve(0).lift_x(178)
    assert not csidh.isogeny(0, [1, 0, 0])(K) and csidh.isogeny(0, [-1, 0, 0])(K)


def test_a_csidh_isogeny_at_full_size():
    csidh, key = CSIDH("csidh-512"), [1, -1] + [0] * 71 + [1]
    assert csidh.isogeny(0, key).codomain().a2() == csidh.public_key(key)


@pytest.mark.parametrize("side, other", ["ab", "ba"])
@pytest.mark.parametrize(
    "name",
    ["sidh-toy", "esidh-toy", ODD_E2, pytest.param("sidh-p434", marks=pytest.mark.slow)],
    ids=str,
)
def test_an_sidh_isogeny_gives_the_public_key_and_the_shared_secret(name, side, other):
    sidh = SIDH(name if isinstance(name, str) else from_definition(name))
    P, Q = sidh.basis(other)
    assert xs(P, Q) == sidh.parameters.side(other).basis
    for seed in range(1 if name == "sidh-p434" else 6):
        secret = sidh.random_secret(side, seed)
        phi, public = sidh.isogeny(side, secret), sidh.public_key(side, secret)
        assert xs(phi(P), phi(Q)) == sidh.require_valid(side, public)
        assert xs(*sidh.points(side, public)) == xs(phi(P), phi(Q))
        assert phi.degree() == sidh.parameters.side(side).order
        theirs = sidh.public_key(other, sidh.random_secret(other, seed))
        j = sidh.isogeny(side, secret, theirs).codomain().j_invariant()
        assert encode(j, sidh.parameters.field_bytes) == sidh.shared_secret(side, secret, theirs)


@pytest.mark.parametrize("e2", [4, 5])
def test_a_kernel_over_the_origin(e2):
    table = from_definition(ODD_E2 | {"e2": e2}).definition()
    P, Q, difference = table["basis_a"]
    sidh = SIDH(from_definition(table | {"basis_a": [Q, P, difference]}))
    for secret in range(8):
        images = map(sidh.isogeny("a", secret), sidh.basis("b"))
        assert xs(*images) == sidh.require_valid("a", sidh.public_key("a", secret))


@pytest.mark.parametrize("name", ["chs-toy", "chs-127"])
def test_the_endomorphism_has_the_eigenvalue(name):
    dh = XLineDH(name)
    psi, P = dh.endomorphism(), dh.point(dh.public_key(7))
    assert psi.domain() == psi.codomain() == dh.curve() and psi.degree() == 2 * dh.parameters.p
    assert psi(P) == dh.parameters.decomposition.eigenvalue * P != 0


def test_bad_input_is_refused():
    with pytest.raises(InvalidCurveError, match="singular"):
        CSIDH("csidh-toy").isogeny(2, [1, 0, 0])
    with pytest.raises(InvalidKeyError, match="out of range"):
        SIDH("sidh-toy").isogeny("a", 16)
    with pytest.raises(RefusedError, match="twist"):
        XLineDH("chs-127").point((0, 1))


def test_exponents_are_integers_and_never_residues():
    for act in CSIDH("csidh-toy").action, ClassGroup("csidh-toy").act:
        assert act(0, _sage.vector(_sage.ZZ, [-1, 0, 0])) == 261
        for ring in prime_field(419), _sage.Zmod(5):
            with pytest.raises(InputError, match="residue"):
                act(0, _sage.vector(ring, [-1, 0, 0]))


def in_another_field(points, p):
    """Move points over F_p(i) to a long Weierstrass form over a field with another modulus."""
    F = _sage.GF((p, 2), "z", modulus=[13, 4, 1])

    def moved(a):
        real, imaginary = to_value(a)
        return real + imaginary * imaginary_unit(F)

    E = _sage.EllipticCurve(F, [moved(a) for a in points[0].curve().a_invariants()])
    w = E.isomorphism_to(E.change_weierstrass_model(F.gen(), 1, 2, 3))
    return [w(E(*map(moved, P.xy()))) for P in points]


@pytest.mark.parametrize("side, other", ["ab", "ba"])
def test_an_sidh_key_as_points_on_any_model_over_any_modulus(side, other):
    sidh = SIDH("sidh-toy")
    for secret in range(4):
        public = sidh.public_key(side, secret)
        P, Q = sidh.points(side, public)
        assert sidh.require_valid(side, (P, Q)) == sidh.require_valid(side, public)
        moved = in_another_field([P, Q], 431)
        named = SIDH("sidh-toy", i=imaginary_unit(moved[0].base_ring()))
        for key in (P, Q, P - Q), moved:
            assert named.shared_secret(other, 5, key) == sidh.shared_secret(other, 5, public)
    assert not any(sidh.validate(side, key) for key in [(P, P), (P, -P), (P, Q, P)])


def test_a_point_of_the_x_line_on_any_model_over_any_modulus():
    dh = XLineDH("chs-toy")
    [P] = in_another_field([dh.point(dh.public_key(7))], 31)
    assert dh.shared_secret(9, P) == dh.shared_secret(9, dh.public_key(7))


def test_a_dict_of_exponents():
    csurf = CSURF("csurf-toy")
    for act in CSIDH("csidh-toy").action, ClassGroup("csidh-toy").act:
        assert act(0, {_sage.ZZ(7): -2, 3: 1}) == act(0, [1, 0, -2])
        with pytest.raises(InvalidKeyError, match="11 is not one"):
            act(0, {11: 1})
    assert csurf.public_key({2: 1}) == csurf.public_key(
        [1] + [0] * len(csurf.parameters.primes[1:])
    )


def test_a_csurf_curve_in_any_model():
    csurf = CSURF("csurf-toy")
    for seed in range(8):
        a = csurf.public_key(csurf.random_secret(seed))
        E = _sage.EllipticCurve(prime_field(csurf.parameters.p), [0, a, 0, -1, 0])
        assert csurf.action(E.change_weierstrass_model(5, 1, 2, 3), {}) == a
