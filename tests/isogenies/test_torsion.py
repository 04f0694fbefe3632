"""Torsion bases, pairings and coordinates, against Sage's group structure."""

from itertools import product

import pytest

from isokat import _sage
from isokat.base.errors import InputError, RefusedError
from isokat.fields import quadratic_field
from isokat.isogenies import coordinates, tate_pairing, torsion_basis, weil_pairing
from isokat.protocols import SIDH


def require_basis(E, n):
    P, Q = torsion_basis(E, n)
    assert torsion_basis(E, n) == (P, Q) and not n * P and not n * Q
    assert torsion_basis(E, n, backend="reference") == (P, Q)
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


@pytest.mark.parametrize(
    ("q", "invariants"),
    [(7, [0, 2]), (9, [1, 0]), (13, [1, 2, 3, 4, 5]), (17, [-1, 0]), (5, [2, 0]), (25, [0, 1])],
)
def test_every_pairing_on_a_small_curve(q, invariants):
    """Points of every order, dependent ones, and groups that are too small to shift a divisor."""
    E, q = _sage.EllipticCurve(_sage.GF(q, "z"), invariants), _sage.ZZ(q)
    points = E.points()[:13]
    for n in {*(q - 1).divisors(), E.order()}:
        for P, Q in product((P for P in points if not n * P), points):
            if (q - 1) % n == 0:
                assert tate_pairing(P, Q, n) == P.tate_pairing(Q, n, 1, q)
            if not n * Q:
                assert weil_pairing(P, Q, n) == P.weil_pairing(Q, n)


@pytest.mark.parametrize("backend", ["native", "reference"])
@pytest.mark.parametrize("n", [2**34, 2**20, 2, 3 * 2**5])
def test_several_points_of_any_order_in_a_part_of_the_torsion(n, backend):
    """Tate's pairing is degenerate on such a part, so the coordinates must come from Weil's."""
    p = _sage.ZZ(3 * 2**34 - 1)
    E = _sage.EllipticCurve(quadratic_field(p), [1, 0])
    (P, Q), (S, _) = torsion_basis(E, n, backend=backend), torsion_basis(E, p + 1)
    columns = [(1, 0), (0, 0), (n // 2, n // 2), (n - 1, 12344), (0, 16), (-1, 0), (7, n // 3)]
    points = [a * P + b * Q for a, b in columns]
    M = coordinates(points, P, Q, n, backend=backend)
    assert M.base_ring().order() == n and _sage.matrix(M.base_ring(), columns) == M.T
    assert coordinates([], P, Q, n).dimensions() == (2, 0)
    for R in points[2], P, S:
        assert tate_pairing(P, R, n, backend=backend) == P.tate_pairing(R, _sage.ZZ(n), 2, p)


def test_a_seed_gives_the_basis_of_the_first_release():
    E = _sage.EllipticCurve(quadratic_field(431), [1, 0])
    assert (
        str([R.xy() for R in torsion_basis(E, 432, seed=1)])
        == "[(374*i + 317, 138*i + 227), (379*i + 285, 316*i + 392)]"
    )


def test_refusals():
    P, Q = SIDH("sidh-toy").basis("a")
    with pytest.raises(RefusedError, match="not a basis"):
        coordinates(P, P, P + 2 * Q, 16)
    with pytest.raises(RefusedError, match="Q is not a point of order dividing 8"):
        weil_pairing(2 * P, Q, 8)
    with pytest.raises(InputError, match="positive"):
        torsion_basis(P.curve(), 0)
    with pytest.raises(RefusedError, match=r"R\[1\] is not a point of order dividing 8"):
        coordinates([2 * P, Q], 2 * P, 2 * Q, 8)
    with pytest.raises(RefusedError, match="P is not a point of order dividing 2"):
        tate_pairing(P, Q, 2)
    with pytest.raises(RefusedError, match="lacks the roots of unity of order 7"):
        tate_pairing(P, Q, 7)
