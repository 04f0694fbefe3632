"""The methods of Sage's `EllipticCurveHom`: against Sage at small degrees, and at large ones."""

import pickle
from itertools import islice

import pytest

from isokat import _sage
from isokat.base.errors import LimitError, RefusedError
from isokat.checks import ClassGroup
from isokat.fields import prime_field, quadratic_field
from isokat.isogenies import Isogeny, torsion_basis
from isokat.protocols import CSIDH

slow = pytest.mark.slow


@pytest.fixture(autouse=True)
def seeded_and_quick():
    with _sage.seed(28), _sage.without_primality_proofs():
        yield


@pytest.fixture(params=[(18, 13), pytest.param((216, 137), marks=slow)])
def sidh(request):
    a, b = request.param
    E = _sage.EllipticCurve(quadratic_field(2**a * 3**b - 1), [0, 6, 0, 1, 0])
    return E, 2**a, 3**b, torsion_basis(E, 2**a), torsion_basis(E, 3**b)


def test_preimages_and_kernels(sidh):
    E, A, B, (P, Q), (S, T) = sidh
    phi, R = Isogeny(E, [P + S, A // 4 * Q]), E.random_point()
    assert phi.degree() == 4 * A * B and phi(phi.inverse_image(phi(R))) == phi(R)
    assert [phi(K) for K in islice(phi.kernel_points(), 3)] == [phi.codomain()(0)] * 3
    assert phi.kernel_subgroup().invariants() == (4, A * B)
    assert Isogeny(E, phi.kernel_gens(), codomain=phi.codomain()) in (phi, -phi)
    outside = next(U for U in iter(phi.codomain().random_point, None) if A * B // 4 * U)
    assert not list(phi.inverse_image(outside, all=True))
    with pytest.raises(RefusedError, match="no inverse image"):
        phi.inverse_image(outside)
    for too_large in phi.as_morphism, phi.minimal_polynomial, lambda: list(phi.kernel_points()):
        with pytest.raises(LimitError):
            too_large()


def test_matrices_subgroups_sums_and_quotients(sidh):
    E, A, B, (P, Q), (S, T) = sidh
    phi = Isogeny(E, P)
    assert phi.matrix_on_subgroup((S, T), (phi(S + T), phi(T))).list() == [1, B - 1, 0, 1]
    K, x = B // 9 * S, E.base_ring()["x"].gen()
    h = Isogeny(E, K).kernel_polynomial() * (x - (A // 2 * P)[0])
    assert phi.push_subgroup(h) == Isogeny(phi.codomain(), phi(K)).kernel_polynomial()
    psi, other = Isogeny(phi.codomain(), phi(S)), Isogeny(E, S)
    both = psi * phi
    assert both.divide_right(phi) == psi and both.divide_left(psi) == phi
    assert both.divide_right(other) * other == both
    with pytest.raises(RefusedError, match="not divisible"):
        both.divide_right(Isogeny(E, T))
    assert (phi.dual() * phi) / A == E.identity_morphism()
    assert (both + both + both).degree() == 9 * A * B and (both - both).is_zero()
    assert both + both == both * E.scalar_multiplication(2) and len({both, psi * phi, -both}) == 2
    assert (_sage.ZZ(2**40 + 1) * phi)(S) == (2**40 + 1) * phi(S)
    assert (_sage.ZZ(5) * both).degree() == 25 * A * B
    assert (both.dual() * both + E.identity_morphism()).trace() == 2 * A * B + 2


@pytest.mark.parametrize("q", [9, pytest.param(4, marks=slow), pytest.param(49, marks=slow)])
def test_traces_satisfy_the_characteristic_polynomial(q):
    F, seen = _sage.GF(q, "z"), 0
    for E in (E for j in islice(F, 4) for E in _sage.EllipticCurve(j=j).twists()[:2]):
        R = E.change_ring(F.extension(12, "v")).random_point()
        for phi in (Isogeny(E, K) for K in {P[0]: P for P in E if P}.values()):
            for w in phi.codomain().isomorphisms(E)[:2]:
                f, seen = w * phi, seen + 1
                t, d = f.trace(), f.degree()
                assert f._eval(f._eval(R)) + d * R == t * f._eval(R) and t * t <= 4 * d
                assert seen > 3 or (f * f * f).trace() == t**3 - 3 * d * t
    assert seen > 3


@pytest.mark.parametrize(("q", "n"), [(419, 6), (5, 2), (4, 3)])
def test_formal_series_and_rational_maps_are_sages(q, n):
    E = _sage.EllipticCurve(_sage.GF(q, "z"), [0, 0, 1, 0, 0])
    K = next(P for P in E if P.order() == n)
    phi, theirs = Isogeny(E, K, model="sage"), E.isogeny(K, algorithm="traditional")
    assert phi.rational_maps() == theirs.rational_maps() and phi.formal(8) == theirs.formal(8)
    assert phi.formal(8).prec() == theirs.formal(8).prec()


def test_a_small_sum_is_written_out_and_pickled():
    E = _sage.EllipticCurve(prime_field(419), [1, 0])
    total, product = (phi := Isogeny(E, 178)) + phi, phi * E.scalar_multiplication(2)
    assert total.kernel_polynomial() == product.kernel_polynomial() and hash(total) == hash(product)
    assert pickle.loads(pickle.dumps(total)) == product


@pytest.mark.parametrize("q", [5, pytest.param(4, marks=slow), pytest.param(9, marks=slow)])
def test_a_product_with_frobenius_has_its_trace_and_dual(q):
    F = _sage.GF(q, "z")
    for E in (_sage.EllipticCurve(j=F(j)) for j in (0, 1)):
        pi = Isogeny(E, []) * E.frobenius_endomorphism()
        R = E.change_ring(F.extension(7, "v")).random_point()
        assert pi.trace() == E.trace_of_frobenius() and pi.dual()._eval(pi._eval(R)) == q * R
        assert pi.inseparable_degree() == q and pi.push_subgroup(F["x"](1)) == 1


def test_a_subgroup_that_goes_to_x_zero_is_kept():
    E = _sage.EllipticCurve(prime_field(419), [1, 0])
    x = E.base_ring()["x"].gen()
    assert Isogeny(E, 178).push_subgroup(x) == x


def test_preimages_need_no_point_count():
    F = prime_field(2**255 - 19)
    E = _sage.EllipticCurve(F, [0, F(1 - 6 * 5**2 - 3 * 5**4) / (4 * 5**3), 0, 1, 0])
    phi, R = Isogeny(E, 5), E.random_point()
    phi = Isogeny(phi.codomain(), 1) * phi * E.scalar_multiplication(2)
    assert phi(phi.inverse_image(phi(R))) == phi(R) and not hasattr(E, "_order")


@pytest.mark.parametrize("name", ["csidh-toy", pytest.param("csidh-512", marks=slow)])
def test_two_walks_are_compared_and_inverted(name):
    csidh = CSIDH(name)
    a = [(-1) ** i * (i % 3 + 1) for i in range(len(csidh.parameters.primes))]
    b = [e // abs(e) for e in a]
    first = csidh.isogeny(0, a)
    phi = csidh.isogeny(csidh.action(0, a), b) * first
    psi = csidh.isogeny(0, [e + f for e, f in zip(a, b, strict=True)])
    assert (phi == psi) != (phi == -psi) and first == csidh.isogeny(0, a)
    R = phi.domain().random_point()
    assert phi(phi.inverse_image(phi(R))) == phi(R)
    assert (phi.dual() * phi).trace() == 2 * phi.degree()
    assert phi.dual() * phi == phi.domain().scalar_multiplication(phi.degree())


@pytest.mark.parametrize("name", ["csidh-toy", pytest.param("csidh-512", marks=slow)])
def test_the_trace_of_a_relation_solves_its_norm_equation(name):
    csidh, key = CSIDH(name), ClassGroup(name).relations[0]
    phi = csidh.isogeny(0, key)
    assert _sage.QQ((4 * phi.degree() - phi.trace() ** 2, 4 * csidh.parameters.p)).is_square()
