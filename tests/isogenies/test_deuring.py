"""Ideals and their isogenies, against Sage's quaternions and Velu's formulas."""

import pickle
from functools import cache
from random import Random

import pytest

from isokat import _sage
from isokat.base.errors import InputError, LimitError, RefusedError
from isokat.isogenies import Deuring, Isogeny, represent_integer, torsion_basis, weil_pairing
from isokat.isogenies.quaternion_orders import standard_order

slow = pytest.mark.slow
deuring = cache(Deuring)


def act(D, alpha, R):
    """Apply an element of Z[i, j], by the definition."""
    E, p = D.curve, D.curve.base_ring().characteristic()

    def by_i(S):
        return E(-S[0], E.base_ring().gen() * S[1]) if S else S

    by_j = E(R[0] ** p, R[1] ** p) if R else R
    return sum(int(m) * S for m, S in zip(alpha, (R, by_i(R), by_j, by_i(by_j)), strict=True))


def applied(D, alpha, R):
    """Apply any element of the order, through the matrix on the 2-part."""
    n, (P, Q) = D.matrix(1).base_ring().order(), D.basis
    c = (D.curve.base_ring().characteristic() + 1) // n
    a, b = D.matrix(alpha) * _sage.vector(D._coordinates(c * R)) * pow(int(c), -1, int(n))
    return int(a) * P + int(b) * Q + act(D, 2 * alpha * pow(2 * int(n), -1, int(c)), n * R)


def times(D, I, gamma):
    return D.order.left_ideal([b * gamma for b in I.basis()], is_basis=True)


def require_alike(D, phi, truth, degree):
    """They agree on the whole group, up to an isomorphism."""
    points = torsion_basis(D.curve, D.curve.base_ring().characteristic() + 1)
    ours, theirs = [*map(phi, points)], [*map(truth, points)]
    assert phi.degree() == degree and phi.domain() == D.curve
    isomorphisms = phi.codomain().isomorphisms(theirs[0].curve())
    assert any([*map(iota, ours)] == theirs for iota in isomorphisms)
    assert phi(points[0] + points[1]) == ours[0] + ours[1] and not phi(0)


def require_kernel(D, K, gamma=None):
    I, velu = D.ideal(K), D.curve.isogeny(K, algorithm="factored")
    assert I.norm() == velu.degree()
    if gamma is None:
        require_alike(D, D.isogeny(I), velu, velu.degree())
    else:
        degree = velu.degree() * gamma.reduced_norm()
        require_alike(
            D, D.isogeny(times(D, I, gamma)), lambda R: velu(applied(D, gamma, R)), degree
        )


def every_cyclic_kernel(D):
    P, Q = D.basis
    while P:
        n = P.order()
        yield from (P + k * Q for k in range(n))
        yield from (k * P + Q for k in range(0, n, 2))
        P, Q = 2 * P, 2 * Q


@pytest.mark.parametrize("p", [7, 23, *(pytest.param(p, marks=slow) for p in (31, 47, 79, 191))])
def test_every_cyclic_kernel(p):
    for K in every_cyclic_kernel(deuring(p)):
        require_kernel(deuring(p), K)


@pytest.mark.parametrize("p", [23, 1279])
def test_matrices_against_the_definition_over_an_extension(p):
    D = deuring(p)
    F, n = D.curve.base_ring(), D.basis[0].order()
    L = _sage.GF(p**4, "z")
    i = L(-1).sqrt()
    E = _sage.EllipticCurve(L, [1, 0])
    P, Q = (E(*(c.polynomial().change_ring(L)(i) for c in R.xy())) for R in D.basis)
    for alpha in (*D.order.basis(), D.order.quaternion_algebra()([3, 1, 5, 7]) / 2):
        for R, (a, b) in zip((P, Q), D.matrix(alpha).columns(), strict=True):
            H = R.division_points(2)[0]
            J = E(H[0] ** p, H[1] ** p)
            units = H, E(-H[0], i * H[1]), J, E(-J[0], i * J[1])
            assert (
                sum(int(2 * m) * S for m, S in zip(alpha, units, strict=True))
                == int(a) * P + int(b) * Q
            )
        assert D.matrix(alpha).det() == alpha.reduced_norm() % n
    assert F.gen() ** 2 == -1 and D.matrix(3) == 3


PRIMES = [(15, 10), (3, 34), *(pytest.param(*x, marks=slow) for x in [(27, 8), (39, 24), (57, 26)])]
PRIMES += [
    pytest.param(*x, marks=slow) for x in [(8189, 24), (87, 32), (287, 64), (4185, 64), (5, 248)]
]


@pytest.mark.parametrize(("c", "f"), PRIMES)
def test_ideals_of_every_kind(c, f):
    """Near O and far from it; even, odd, imprimitive, principal, and above p."""
    p, random = c * 2**f - 1, Random(f)
    D = deuring(p)
    (P, Q), algebra = D.basis, D.order.quaternion_algebra()
    large = represent_integer(D.order, 2**20 * p + 6)
    for n, gamma in zip(
        (f, 2, f // 2, f // 4, 0, f), (None, None, large, 6, large, algebra.gen(1)), strict=True
    ):
        K = 2 ** (f - n) * (P + random.randrange(2**f) * Q)
        K.set_order(2**n)
        require_kernel(D, K, gamma and algebra(gamma))
    gamma = represent_integer(D.order, c * (2**20 * p + 1), seed=1)
    kernel = [applied(D, gamma.conjugate(), R) for R in torsion_basis(D.curve, c)]
    I = D.order.left_ideal([gamma, algebra(c)])
    require_alike(D, D.isogeny(I), D.curve.isogeny(kernel, algorithm="factored"), c)


def test_norms_that_share_factors_with_p_or_exceed_the_torsion():
    D = deuring(1279)
    (P, Q), (_, j, _) = torsion_basis(D.curve, 1280), D.order.quaternion_algebra().gens()
    require_alike(D, D.isogeny(D.order * j), lambda R: act(D, j, R), 1279)
    for N in 2**11, 3 * 1279, 1280, 10**400 + 1:
        gamma = represent_integer(D.order, N * 1000003)
        phi = D.isogeny(I := D.order.left_ideal([gamma, N]))
        assert weil_pairing(phi(P), phi(Q), 1280) == weil_pairing(P, Q, 1280) ** N
        require_alike(D, D.isogeny(times(D, I, j)), lambda R, f=phi: f(act(D, j, R)), 1279 * N)


def test_a_large_prime_norm_at_full_size():
    """The ideal of gamma's other factor must undo it: their codomains are the same."""
    D, n = deuring(5 * 2**248 - 1), 2**248
    (P, Q), N = D.basis, _sage.next_prime(2**200, proof=False)
    gamma = represent_integer(D.order, N * n, seed=2)
    phi = D.isogeny(I := D.order.left_ideal([gamma, gamma.parent()(N)]))
    K = max((applied(D, gamma, R) for R in (P, Q)), key=lambda R: bool(n // 2 * R))
    back = Isogeny(D.curve, K, n).dual()
    assert weil_pairing(phi(P), phi(Q), n) == weil_pairing(P, Q, n) ** N
    assert any(
        all(back(iota(phi(R))) == applied(D, gamma, R) for R in (P, Q))
        or all(D._action.i(back(iota(phi(R)))) == applied(D, gamma, R) for R in (P, Q))
        for iota in phi.codomain().isomorphisms(back.domain())
    )
    assert D.isogeny(I)(P) == phi(P)


def test_both_backends_and_a_copy_agree():
    D, readable = deuring(15359), Deuring(15359, backend="reference")
    P, Q = D.basis
    for K in P + 77 * Q, 256 * P:
        phi = D.isogeny(D.ideal(K))
        assert readable.isogeny(readable.ideal(K))(Q) == phi(Q)
    assert pickle.loads(pickle.dumps(D)).basis == D.basis


@pytest.mark.parametrize("p", [3, 7, 43, 431])
def test_a_small_norm_is_found_exactly_where_there_is_one(p):
    order, span = standard_order(p), range(16)
    norms = {
        x * x + y * y + p * (z * z + w * w)
        for x in span
        for y in span
        for z in range(y % 2, 10, 2)
        for w in range(x % 2, 10, 2)
    }
    for n in range(1, 60):
        if 4 * n in norms:
            gamma = represent_integer(order, n)
            assert gamma in order and gamma.reduced_norm() == n
        else:
            with pytest.raises(LimitError, match="no element of norm"):
                represent_integer(order, n)


def test_large_norms_in_both_orders():
    p = 2**216 * 3**137 - 1
    order = standard_order(p)
    _, i, j, k = one, *_ = order.quaternion_algebra().basis()
    other = order.quaternion_algebra().quaternion_order([one, i, (1 + j) / 2, (i + k) / 2])
    for home, n in (order, 2**500), (other, 3**300), (order, p**3 * 5), (other, 2**450 + 2):
        gamma = represent_integer(home, n)
        assert gamma in home and gamma.reduced_norm() == n and gamma / 2 not in home
    assert gamma == represent_integer(home, n) != represent_integer(home, n, seed="another")


def test_refusals():
    for p in 431, 2**216 * 3**137 - 1, 11, 3:
        with pytest.raises(LimitError, match=r"p = .* is outside the method's range"):
            Deuring(p)
    for p, cause in (13, "3 modulo 4"), (63, "not prime"), (-1, "3 modulo 4"), (7.5, "integer"):
        with pytest.raises(InputError, match=cause):
            Deuring(p)
    D = deuring(47)
    algebra, I = D.order.quaternion_algebra(), D.ideal(D.basis[0] + D.basis[1])
    one, i, j, k = algebra.basis()
    for lattice, cause in [
        (I.conjugate(), "not a left ideal"),
        (algebra.ideal([one, i, j, k]), "not a left ideal"),
        (algebra.ideal([2 * one, 2 * i, (i + j) / 2, (1 + k) / 2]), "not a left ideal"),
        (I.scale(_sage.QQ(1) / 3), "within the order"),
    ]:
        with pytest.raises(RefusedError, match=cause):
            D.isogeny(lattice)
    for call, argument, cause in [
        (D.isogeny, deuring(7).order.unit_ideal(), "must lie in the algebra"),
        (D.isogeny, 5, "must be a Sage ideal"),
        (D.matrix, (1 + j) / 2, "does not lie in the order"),
        (D.ideal, torsion_basis(D.curve, 6)[0], "not a power of 2"),
        (D.ideal, deuring(7).basis[0], "another curve"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call(argument)
    for order, n, cause in [
        (D.order, 0, "positive"),
        (D.order, 2**9000, "more than 8192 bits"),
        (I, 5, "must be a Sage order"),
        (algebra.quaternion_order([one, i, j, k]), 5, "the order must be"),
        (_sage.QuaternionAlgebra(13).maximal_order(), 5, "the algebra must be"),
    ]:
        with pytest.raises(ValueError, match=cause):
            represent_integer(order, n)
