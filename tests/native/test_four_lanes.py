"""F_p(i) in four lanes, and the loops that pack one computation into them."""

from itertools import product

import pytest

from isokat import _sage
from isokat.base.randomness import Stream
from isokat.curves.strategy import evaluation_strategy, multiplication_strategy, optimal_strategy
from isokat.families.sidh.oracle import is_same_key, lift_basis
from isokat.fields import quadratic_field, to_value
from isokat.native import core
from isokat.parameters import lookup
from support.carries import SIZES, moduli, operands

pytestmark = pytest.mark.skipif(core.best_kernel() != "ifma", reason="four lanes need IFMA")

LONGEST = 15 * 52 - 6
MODULI = [p for bits in SIZES if bits <= LONGEST for p in moduli(bits)]


def x_of(T):
    return to_value(T[0]) if T else None


def edge_pairs(p):
    values = operands(p)
    return [*zip(values, values, strict=True), *zip(values, values[::-1], strict=True)]


def test_a_longer_prime_keeps_one_lane_or_eight():
    for bits, lanes in (LONGEST, 4), (LONGEST + 1, 8):
        p = 2**bits - 5
        assert core.SidhLoops(p, batch=True, four=True).lanes == lanes
        assert core.SidhLoops(p).packed == (lanes == 4)
    assert not core.SidhLoops(431, packed=False).packed


def test_carries():
    for p in MODULI:
        line, pairs = core.Line(p, 2, batch=True, four=True), edge_pairs(p)
        for (a, b), (c, d) in zip(pairs * 2, pairs + pairs[5:] + pairs[:5], strict=True):
            assert line.multiply((a, b), (c, d)) == ((a * c - b * d) % p, (a * d + b * c) % p)
            assert line.square((a, b)) == ((a * a - b * b) % p, 2 * a * b % p)
            assert line.add((a, b), (c, d)) == ((a + c) % p, (b + d) % p)
            assert line.subtract((a, b), (c, d)) == ((a - c) % p, (b - d) % p)


def test_the_formulas_are_the_same_polynomials_at_every_size():
    """They reach the loose sums and the shuffles, and hold for any modulus."""

    def results(loops, values):
        P, Q, D = (loops.points([x]) for x in values)
        curve = loops.curve_through(P, Q, D)
        points = [loops.multiply(curve, P, m, 5) for m in (2, 3)]
        for bits in 0, 7:  # without and with a table of doublings
            points += loops.combine([(loops.basis(curve, P, Q, D, bits), [0b1001101], 1, 0)])
        points += loops.multiply_each(loops.curves(values[:1]), [P, Q, D], 2, 2)
        for degree in 3, 4:
            image, images, _ = loops.chain(curve, P, degree, [1], [Q])
            points += [image, *images]
        return [loops.projective(T)[0] for T in points]

    for p in MODULI:
        plain, pairs = core.SidhLoops(p, packed=False), edge_pairs(p)
        for values in zip(pairs[1::3], pairs[2::3], pairs[3::3], strict=False):
            expected = results(plain, values)
            assert results(core.SidhLoops(p), values) == expected
            assert results(core.SidhLoops(p, batch=True, four=True), values) == expected


@pytest.fixture(scope="module")
def toy():
    """The curve of sidh-toy, and bases of E[16] and E[27]."""
    found, E = lookup("sidh-toy"), _sage.EllipticCurve(quadratic_field(431), [0, 6, 0, 1, 0])
    return E, lift_basis(E, found.basis_a), lift_basis(E, found.basis_b)


def test_packed_multiples_and_combinations_are_sages(toy):
    _, (P2, Q2), (P3, Q3) = toy
    loops, P, Q = core.SidhLoops(431), P2 + P3, Q2 + Q3
    curve, given = loops.curves([(6, 0)]), [loops.points([x_of(T)]) for T in (P, Q, P - Q)]
    for (a, b), m in product(product((0, 1, 5, 48, 144, 216), repeat=2), (2, 3)):
        multiple = loops.multiply(curve, loops.points([x_of(T := a * P + b * Q)]), m, 5)
        assert loops.affine([multiple]) == [[x_of(m**5 * T)]]
    basis = loops.basis(curve, *given)
    for n, m in product(range(432), (1, 4, 5)):
        assert loops.affine(loops.combine([(basis, [n], m, 1)])) == [[x_of(m * (P + n * Q))]]
    pairs = list(product((0, 1, 2, 7, 216, 431), repeat=2))[:-1]
    found = loops.affine(loops.span(curve, *given, [[pair] for pair in pairs]))
    assert found == [[x_of(a * P + b * Q)] for a, b in pairs]


@pytest.mark.parametrize(("degree", "steps"), [(3, 3), (4, 2)])
def test_every_packed_toy_chain_is_sages_with_any_number_of_points(toy, degree, steps):
    E, two, three = toy
    loops, ((P, Q), others) = core.SidhLoops(431), (three, two) if degree == 3 else (two, three)
    ell, basis = 3 if degree == 3 else 2, [others[0], others[1], others[0] - others[1]]
    kernels = [K for n in range(degree**steps) for K in (P + n * Q, Q + ell * n * P)]
    for number, K in enumerate(kernels):
        strategy = (evaluation_strategy, multiplication_strategy)[number % 2](steps)
        points = [loops.points([x_of(T)]) for T in (basis * 4)[: 3 + number % 7]]
        image, images, refused = loops.chain(
            loops.curves([(6, 0)]), loops.points([x_of(K)]), degree, strategy.splits, points
        )
        [j], *xs = loops.affine([loops.j_invariant(image), *images])
        phi = E.isogeny(K, algorithm="factored")
        assert (refused, j) == (0, to_value(phi.codomain().j_invariant()))
        assert is_same_key([phi(T) for T in others], [x for [x] in xs[:3]])
        assert xs == (xs[:3] * 4)[: len(xs)]


def test_a_packed_chain_at_full_size_is_the_plain_one():
    sike, stream = lookup("sidh-p751"), Stream("packed chain")
    scalar, splits = stream.below(3**239), optimal_strategy(239, 3, 1).splits

    def key(loops):
        curve = loops.curves([sike.start_curve])
        own, other = ([loops.points([x]) for x in basis] for basis in (sike.basis_b, sike.basis_a))
        [K] = loops.combine([(loops.basis(curve, *own), [scalar], 1, 0)])
        _, images, refused = loops.chain(curve, K, 3, splits, other)
        return refused, loops.affine(images), loops.chain(curve, other[0], 3, splits, [])[2]

    packed = key(core.SidhLoops(sike.p))
    assert packed == key(core.SidhLoops(sike.p, packed=False))
    assert (packed[0], packed[2]) == (0, 1)
