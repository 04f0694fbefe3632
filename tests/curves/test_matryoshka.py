import json
from itertools import combinations_with_replacement

import pytest

from isokat.base.errors import InputError
from isokat.base.integers import odd_primes
from isokat.curves.addition_chains import (
    AdditionChain,
    all_chains,
    chain_of_length,
    multiply_by_chain,
    shortest_chain,
)
from isokat.curves.costello_hisil import evaluate, kernel_points
from isokat.curves.image_curve import by_castryck
from isokat.curves.matryoshka import matryoshka, matryoshka_cost
from isokat.curves.xline import montgomery_curve, multiply, to_coefficient, x_point
from isokat.fields import prime_field
from isokat.fields.counting import count
from isokat.native import core
from isokat.parameters import lookup
from support.paths import shared_data

TOY = 19399379
TOY_PRIMES = (3, 5, 7, 11, 13, 17, 19)


def point_of_order(n, p):
    """Return the curve A = 0, and a point whose order is the prime n."""
    F = prime_field(p)
    curve = montgomery_curve(F, 0)
    multiples = (multiply((p + 1) // n, x_point(F, x), curve) for x in range(2, p))
    return curve, next(P for P in multiples if not P.is_infinity())


def end_of(chain):
    r, s, t = 1, 2, 3
    for i in range(chain.length):
        r, s, t = (r, t, r + t) if chain.bits >> i & 1 else (s, t, s + t)
    return t


def test_the_search_finds_every_chain():
    short = [AdditionChain(bits, n) for n in range(11) for bits in range(2**n)]
    for ell in odd_primes(400):
        found = set(all_chains(ell))
        assert {end_of(chain) for chain in found} == {ell}
        assert found >= {chain for chain in short if end_of(chain) == ell}


def test_shortest_chains_are_as_long_as_the_authors():
    sets = json.loads(shared_data("group-actions/ctidh-parameters.json").read_text())
    for given in sets.values():
        assert [shortest_chain(ell).length for ell in given["primes"]] == given["chain_lengths"]


def test_impossible_chains_are_refused():
    curve, P = point_of_order(3, TOY)
    with pytest.raises(InputError, match="no chain for 3 has length 1"):
        chain_of_length(3, 1)
    with pytest.raises(InputError, match="odd number"):
        shortest_chain(2)
    with pytest.raises(InputError, match="cannot be padded"):
        multiply_by_chain(P, shortest_chain(19), curve, 1)


@pytest.mark.parametrize("order", TOY_PRIMES)
def test_a_chain_gives_the_multiple_or_a_point_that_serves_as_well(order):
    curve, P = point_of_order(order, TOY)
    for ell in odd_primes(60):
        for chain in all_chains(ell):
            Q = multiply_by_chain(P, chain, curve, chain.length + 2)
            assert Q.X or Q.Z
            assert Q.affine() == multiply(ell, P, curve).affine() or (Q == P and ell != order)
    cost = count(lambda P, curve: multiply_by_chain(P, shortest_chain(7), curve, 5), P, curve)
    assert (cost.M, cost.S) == (7 * 4, 7 * 2)


CASES = [(TOY, *degrees) for degrees in combinations_with_replacement(TOY_PRIMES, 3)] + [
    (lookup("csidh-512").p, *degrees)
    for degrees in [(3, 61, 137), (97, 97, 137), (97, 137, 137), (293, 313, 373), (587, 587, 587)]
]


def test_both_matryoshkas_agree_with_the_plain_isogeny():
    for p, lo, ell, hi in CASES:
        curve, K = point_of_order(ell, p)
        points = [multiply(4, x_point(prime_field(p), x), curve) for x in (5, p - 7)] + [K]
        kernel = kernel_points(K, ell, curve)
        A = by_castryck(to_coefficient(curve), kernel).affine()
        expected = A, [evaluate(P, kernel).affine() for P in points]
        image, images = matryoshka(curve, K, ell, points, lo=lo, hi=hi)
        assert (image.affine(), [P.affine() for P in images]) == expected
        xs = [int(P.affine()) for P in points]
        assert core.matryoshka_isogeny(p, 0, xs[-1], ell, lo, hi, xs) == expected


@pytest.mark.parametrize("hi", [3, 5, 19, 37, 131, 1277])
def test_the_cost_depends_on_hi_alone(hi):
    for ell in (ell for ell in (3, 5, 19) if ell <= hi):
        curve, K = point_of_order(ell, TOY)
        for n in range(3):
            cost = count(matryoshka, curve, K, ell, [K] * n, lo=3, hi=hi)
            assert matryoshka_cost(hi, n) == (cost.M, cost.S)


def test_a_degree_outside_the_matryoshka_is_refused():
    curve, K = point_of_order(7, TOY)
    with pytest.raises(InputError, match="between 3 and 5"):
        matryoshka(curve, K, 7, [], lo=3, hi=5)
    with pytest.raises(ValueError, match="lo <= ell <= hi"):
        core.matryoshka_isogeny(TOY, 0, 1, 7, 3, 5, [])
