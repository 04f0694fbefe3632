"""`Isogeny` at large degrees and on large fields, its search for the order, and its refusals."""

from itertools import count
from math import prod

import pytest

from isokat import _sage
from isokat.base.errors import InputError, LimitError, RefusedError
from isokat.fields import Cost, prime_field, quadratic_field
from isokat.isogenies import Isogeny
from isokat.isogenies.orders import smooth_part

N = 2**128 * 3**80
P = N * 10007 * 154 - 1


def curve(F, A):
    return _sage.EllipticCurve(F, [0, A, 0, 1, 0])


def point_of_order(E, n, exponent):
    primes = _sage.ZZ(n).prime_factors()
    points = (exponent // n * E.random_point() for _ in range(200))
    return next(K for K in points if all(n // ell * K for ell in primes))


@pytest.fixture(autouse=True)
def seeded_and_quick():
    with _sage.seed(18), _sage.without_primality_proofs():
        yield


def test_costellos_tutorial():
    """The values are those of "Supersingular isogeny key exchange for beginners"."""
    i = quadratic_field(431).gen()
    E = curve(i.parent(), 329 * i + 423)
    P_A, Q_A = E(100 * i + 248, 304 * i + 199), E(426 * i + 394, 51 * i + 79)
    P_B, Q_B = E(358 * i + 275, 410 * i + 104), E(20 * i + 185, 281 * i + 239)
    alice, bob = Isogeny(E, P_A + 11 * Q_A), Isogeny(E, P_B + 2 * Q_B)
    assert (alice.codomain().a2(), bob.codomain().a2()) == (423 * i + 179, 273 * i + 76)
    shared = Isogeny(bob.codomain(), bob(P_A) + 11 * bob(Q_A)).codomain()
    assert shared.j_invariant() == 234
    assert Isogeny(alice.codomain(), alice(P_B + 2 * Q_B)).codomain().j_invariant() == 234


@pytest.mark.parametrize("backend", ["native", "reference"])
@pytest.mark.parametrize("ell", [79, 83, 109, 149, 227])
def test_baby_and_giant_steps_against_velu(ell, backend):
    p = next(p for p in range(4 * ell - 1, 10**6, 4 * ell) if _sage.is_prime(p))
    E = curve(prime_field(p), 0)
    K, R = point_of_order(E, ell, p + 1), E.random_point()
    phi = Isogeny(E, K, backend=backend)
    theirs = E.isogeny(K, codomain=phi.codomain())
    assert phi(R) in (theirs(R), -theirs(R)) and phi.dual()(phi(R)) == ell * R
    assert all(phi.x((k * K)[0]) is None for k in range(1, ell // 2 + 1))


@pytest.mark.parametrize("modulus", [[1, 0, 1], [13, 4, 1]])
def test_full_size_with_any_modulus(modulus):
    F = _sage.GF((P, 2), "z", modulus=modulus)
    E = curve(F, 6).change_weierstrass_model(F.gen(), 1, 2, 3)
    K, R, S = point_of_order(E, N * 10007, P + 1), E.random_point(), E.random_point()
    phi = Isogeny(E, K)
    assert (phi.degree(), phi.backend) == (N * 10007, "native") and not phi(K)
    assert phi(R + S) == phi(R) + phi(S) and phi.dual()(phi(R)) == phi.degree() * R


def test_every_prime_below_the_limit_is_found_beside_a_large_cofactor():
    """PARI's own trial division skips those from 500,000 to 2^20."""
    primes = 2, 65521, 65537, 65539, 499979, 500009, 786433, 2**20 - 3, 2**20 + 7, 2**24 - 3
    factors = tuple((ell, 1 + index % 2) for index, ell in enumerate(primes))
    rest = (2**24 + 43) * (2**127 - 1)
    assert smooth_part(prod(ell**e for ell, e in factors) * rest) == (factors, rest)
    assert smooth_part(1) == ((), 1) and smooth_part(65537 * 65539)[1] == 1


def test_a_degree_near_a_million_is_found():
    ell, cofactor = 999983, 4 * (2**61 - 1)
    p = next(p for p in count(ell * cofactor - 1, ell * cofactor) if _sage.is_pseudoprime(p))
    E = curve(prime_field(p), 0)
    assert Isogeny(E, point_of_order(E, ell, p + 1)).degree() == ell


def test_the_order_is_found_on_a_large_ordinary_curve():
    """Every Montgomery curve has x = 1 of order 4, and A is chosen to give x = 5 the order 3."""
    F = prime_field(2**255 - 19)
    E = curve(F, F(1 - 6 * 5**2 - 3 * 5**4) / (4 * 5**3))
    assert [Isogeny(E, x).degree() for x in (1, 5)] == [4, 3] and not hasattr(E, "_order")


def test_the_reference_runs_where_the_native_loops_cannot():
    E = curve(_sage.GF(13**2, "z"), 3)
    assert Isogeny(E, 1).backend == "reference"
    with pytest.raises(RefusedError, match="p = 3 mod 4"):
        Isogeny(E, 1, backend="native")


def test_the_cost_is_that_of_the_formulas():
    phi = Isogeny(curve(prime_field(419), 0), 178)
    assert phi.steps() == [(3, 0, 178)] and phi.cost() == Cost(M=2, S=3, a=14)
    assert phi.cost(points=2) - phi.cost() == 2 * Cost(M=4, S=2, a=4)


def test_refusals_name_their_cause():
    F = prime_field(419)
    E, big = curve(F, 0), curve(prime_field(2**61 - 1), 7)
    for error, cause, arguments in [
        (RefusedError, "its order is 3", (E, 178, 6)),
        (RefusedError, "does not have the order 5", (E, 178, 5)),
        (InputError, "positive", (E, 178, 0)),
        (InputError, "another curve", (curve(F, 158), E(178, 52))),
        (InputError, "not a point", (E, (178, 53))),
        (InputError, "not the curve's field", (E, prime_field(431)(178))),
        (InputError, "must be an integer", (E, "178")),
        (InputError, "Sage elliptic curve", (0, 178)),
        (RefusedError, "its order is 6", (E, [E(178, 52), E(0, 0)], 12)),
        (RefusedError, "finite field", (curve(_sage.QQ, 0), 0)),
        (LimitError, "not smooth", (big, 3)),
    ]:
        with pytest.raises(error, match=cause):
            Isogeny(*arguments)
    with pytest.raises(InputError, match="another curve"):
        Isogeny(E, 178)(curve(F, 158)(0, 0))


@pytest.mark.parametrize("p, ell", [(43, 43), (31, 29), (65519, 7)])
def test_duals_without_a_rational_kernel_on_ordinary_curves(p, ell):
    """The three are inseparable, of a degree near p, and over a field that PARI implements."""
    F = _sage.GF((p, 2), "z")
    E = next(E for k in range(p * p) if (E := curve(F, F.gen() ** (k + 1))).order() % ell == 0)
    phi, R = Isogeny(E, point_of_order(E, ell, E.order())), E.random_point()
    assert phi.dual()(phi(R)) == ell * R != 0
