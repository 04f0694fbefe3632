"""The quaternion arithmetic, against Sage's and PARI's, at primes that are no SQIsign set's."""

from itertools import product

import pytest

from isokat import _sage
from isokat.backends.batching import Batch
from isokat.backends.torsion_groups import TorsionGroup
from isokat.base.integers import is_probable_prime, next_prime
from isokat.base.randomness import Stream
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.deuring import lattices
from isokat.deuring.gaussians import two_squares
from isokat.deuring.ideal_isogeny import StartCurve
from isokat.deuring.ideals import Ideal, connecting_basis, generated
from isokat.deuring.norm_equations import NoSolutionError, norm_equation, represent
from isokat.deuring.quaternions import Quaternion, quaternion
from isokat.fields.plain import PlainField

P = 5 * 2**248 - 1


def hermite(elements):
    rows = [x for v in elements for x in v.parts]
    return _sage.pari.matrix(len(elements), 4, rows).mattranspose().mathnf()


def basis(I):
    return [u * v for v in I.generators for u in (quaternion(I.p, 1), quaternion(I.p, 0, 1))]


def order(p):
    return [Quaternion(p, x) for x in ((2, 0, 0, 0), (0, 2, 0, 0), (0, 1, 1, 0), (1, 0, 0, 1))]


def random_ideal(p, N, stream):
    return generated(represent(p, N * next_prime(p << 20), stream.between), N)


def test_two_squares_of_every_small_number():
    sums = {x * x + y * y: (x, y) for y in range(45) for x in range(1, y)}
    for n in range(-3, 2000):
        assert two_squares(n) == (sums.get(n) if is_probable_prime(n) else None)


def test_every_small_ideal_is_the_span_of_its_generators():
    p, seen = 23, set()
    for parts in product(range(-2, 5), repeat=4):
        gamma = Quaternion(p, parts)
        for nu in (2, 3, 4, 6, 13) if gamma.is_integral() and gamma.content() == 1 else ():
            if gamma.norm() % nu == 0:
                I = generated(gamma, nu)
                assert I.is_canonical() and I.norm == nu and I.z[0] > 0 <= I.z[1]
                assert hermite(basis(I)) == hermite(
                    [u for v in order(p) for u in (v * gamma, nu * v)]
                )
                assert hermite(I.reduced_basis()) == hermite(basis(I))
                seen.add(I)
    assert len({I for I in seen if I.norm == 13}) == 14 and any(I.z != (1, 0) for I in seen)


def test_products_and_intersections_are_the_spans_of_their_definitions():
    stream = Stream("ideals")
    for _ in range(5):
        I, J = (random_ideal(P, N, stream).inert for N in (next_prime(stream.below(2**99)), 3**40))
        both = [J.N * u for u in basis(I)] + [I.N * v for v in basis(J)]
        assert hermite(basis(I.intersection(J))) == hermite(both)
        products = [u.conjugate() * v for u in basis(I) for v in basis(J)]
        assert hermite(connecting_basis(I, J)) == hermite(products)


def test_the_minima_are_those_of_an_enumeration():
    stream = Stream("minima")
    for _ in range(60):
        B = [[stream.between(-(10**6), 10**6) for _ in range(4)] for _ in range(4)]
        G = lattices.dot_products(B, B)
        U = lattices.successive_minima(G)
        minima = [row[r] for r, row in enumerate(lattices.restricted(G, U))]
        assert abs(lattices.determinant(U)) == 1 and minima == sorted(minima)
        gram = _sage.pari.matrix(4, 4, [x for row in G for x in row])
        short = gram.qfminim(2 * minima[-1], None, 2)[2]
        for rank, length in enumerate(minima):
            shorter = [v for v in short if gram.qfeval(v) < length]
            assert (
                _sage.pari.matrix(len(shorter), 4, [x for v in shorter for x in v]).matrank()
                == rank
            )


def test_the_norm_equation_is_solved_or_refused():
    stream, ell = Stream("equations"), 246
    for N in 3**126, next_prime(2**200), 2**130 * 5:
        J, g, beta1, beta2 = norm_equation(I := random_ideal(P, N, stream), ell, stream.between)
        assert I.equivalent(g) == J and beta1.norm() + beta2.norm() == J.N << ell
        assert beta1.norm() // J.N % 2 and hermite([*basis(J), beta1, beta2]) == hermite(basis(J))
    with pytest.raises(NoSolutionError):
        norm_equation(Ideal(P, 1, 0, 0), ell, stream.between)


def test_an_ideals_isogeny_has_its_norm_as_its_degree():
    F, stream = PlainField(P, 2), Stream("isogeny")
    _, *xs, _ = TorsionGroup(P, 2, 248, "native").bases([(0, 0)], Batch(P, "native"))[0].basis
    E = WeierstrassCurve(F(0), F(1), F(0))
    start = StartCurve(P, *((x, E.y_squared(F(x)).sqrt().coordinates()) for x in xs), "native")
    image = start.isogeny(random_ideal(P, N := 3**126, stream), stream.between)
    before, after = start.torsion.pairing_exponents([start.basis, image], start.batch)
    assert before % 2 and (after - N * before) % 2**247 == 0
