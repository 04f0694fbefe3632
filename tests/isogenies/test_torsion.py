"""Torsion bases, pairings and coordinates, against Sage's group structure."""

import pytest

from isokat import _sage
from isokat.base.errors import InputError, RefusedError
from isokat.isogenies import coordinates, torsion_basis, weil_pairing
from isokat.protocols import SIDH


def require_basis(E, n):
    P, Q = torsion_basis(E, n)
    assert torsion_basis(E, n) == (P, Q) and not n * P and not n * Q
    pairing = weil_pairing(P, Q, n)
    assert pairing == P.weil_pairing(Q, n)
    assert all(pairing ** (n // ell) != 1 for ell in _sage.ZZ(n).prime_factors())
    for a, b in (0, 0), (1 % n, 0), (n - 1, n // 2), (n // 3, 2 * n // 3):
        assert coordinates(a * P + b * Q, P, Q, n) == (a, b)


@pytest.mark.parametrize("q", [13, 25, 49, 73, pytest.param(433, marks=pytest.mark.slow)])
def test_a_basis_is_found_exactly_where_there_is_one(q):
    F = _sage.GF(q, "z")
    with _sage.seed(q):
        for j in [0, 1728, *(F.random_element() for _ in range(q // 12))]:
            for E in (M := _sage.EllipticCurve(j=F(j)), M.quadratic_twist()):
                *_, width, _ = 1, 1, *E.abelian_group().invariants()
                for n in {width, 2, 3, 4}:
                    if width % n == 0:
                        require_basis(E, n)
                    else:
                        with pytest.raises(RefusedError, match="does not have all"):
                            torsion_basis(E, n)


def test_large_primes_another_modulus_and_a_long_form():
    F = _sage.GF((4 * 3 * 1009 - 1, 2), "z")
    require_basis(_sage.EllipticCurve(F, [1, 0]).change_weierstrass_model(F.gen(), 1, 2, 3), 12108)


@pytest.mark.slow
def test_full_size():
    require_basis(SIDH("sidh-p434").basis("a")[0].curve(), 2**216 * 3**137)


def test_refusals():
    P, Q = SIDH("sidh-toy").basis("a")
    with pytest.raises(RefusedError, match="not a basis"):
        coordinates(P, P, P + 2 * Q, 16)
    with pytest.raises(RefusedError, match="Q is not a point of order dividing 8"):
        weil_pairing(2 * P, Q, 8)
    with pytest.raises(InputError, match="positive"):
        torsion_basis(P.curve(), 0)
