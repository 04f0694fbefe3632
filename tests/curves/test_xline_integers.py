"""The decomposition, and the semi-reduced field."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat import _sage
from isokat.base.randomness import Stream
from isokat.curves.glv import glv_decomposition
from isokat.families.xline.cases.samples import edge_scalars
from isokat.fields import semi_reduced
from isokat.native import core
from isokat.parameters import lookup
from isokat.protocols.xline import XLineDH

FULL = lookup("chs-127")
P = FULL.p
EDGES = (0, 1, 2, 2**63, 2**64 - 1, 2**64, 2**126 - 1, 2**126, P - 2**64, P - 2**64 + 1, P - 1, P)


def test_every_small_lattice_and_scalar():
    for N in range(1, 30):
        for eigenvalue in range(N):
            lattice = glv_decomposition(N, eigenvalue)
            (a_low, a_high), (b_low, b_high) = lattice.bounds()
            for m in range(-N, N):
                a, b = lattice.decompose(m)
                assert (a + b * eigenvalue - m) % N == 0
                assert a_low <= a <= a_high and b_low <= b <= b_high


@given(st.integers(1, 2**256), st.integers())
def test_the_basis_is_as_short_as_that_of_lll(N, eigenvalue):
    lattice = glv_decomposition(N, eigenvalue)
    rows = _sage.matrix(_sage.ZZ, [[N, 0], [-eigenvalue, 1]]).LLL()
    ours = _sage.matrix(_sage.ZZ, [lattice.e1, lattice.e2])
    assert ours.det() == N and ours.hermite_form() == rows.hermite_form()
    assert all(e * e <= f * f for e, f in zip(ours, sorted(rows, key=lambda f: f * f), strict=True))


def test_reduction_finds_the_slides_basis():
    slides = FULL.decomposition
    assert glv_decomposition(slides.N, slides.eigenvalue)[:4] == slides[:4]


@pytest.mark.parametrize("lattice", [FULL.decomposition, FULL.twist_decomposition])
def test_extreme_scalars_come_within_two_of_the_bounds(lattice):
    pairs = [lattice.decompose(m) for m in lattice.extreme_scalars()]
    for parts, (low, high) in zip(zip(*pairs, strict=True), lattice.bounds(), strict=True):
        assert 2**127 < low < min(parts) < low + 2
        assert high - 2 < max(parts) < high < 2**128


@pytest.mark.parametrize("name", ["chs-127", "chs-toy"])
def test_native_decomposition_is_exact(name):
    """Ties are nearest at the edge scalars, and the error is largest for the longest m."""
    dh, stream = XLineDH(name), Stream("decompose")
    lattice = dh.parameters.decomposition
    edges = [m for _, m, _ in edge_scalars(lattice)]
    longest = [m + (2**256 - 1 - m) // lattice.N * lattice.N for m in edges]
    random = [stream.between(-(2**257), 2**257) for _ in range(2000)]
    for m in [*edges, *longest, *random, *range(-300, 300), 2**256 - 1, 2**256]:
        assert dh.decompose(m) == lattice.decompose(m)


@pytest.mark.parametrize("n", [2, 3, 5, 7])
def test_the_semi_reduced_model_on_small_mersenne_primes(n):
    p = 2**n - 1
    for a, b in product(range(p + 1), repeat=2):
        total = semi_reduced.semi_add(a, b, n)
        difference = semi_reduced.semi_sub(a, b, n)
        result = semi_reduced.semi_mul(a, b, n)
        for found, truth in (total, a + b), (difference, a - b), (result, a * b):
            assert 0 <= found <= p and (found - truth) % p == 0
        assert (total == 0) == (a == b == 0)
        assert (difference == p) == ((a, b) == (p, 0))
        assert (result == 0) == (a * b == 0)


@pytest.mark.parametrize("name", ["semi_add", "semi_sub", "semi_mul"])
def test_the_native_field_gives_the_models_form_of_zero(name):
    stream = Stream(name)
    for a, b in product([*EDGES, *(stream.below(P) for _ in range(20))], repeat=2):
        assert getattr(core, name)(a, b) == getattr(semi_reduced, name)(a, b)


def test_the_native_quadratic_field_at_carries(kernel):
    arithmetic, stream = core.QuadraticArithmetic(P), Stream("carries")

    def times(x, y):
        return (x[0] * y[0] - x[1] * y[1]) % P, (x[0] * y[1] + x[1] * y[0]) % P

    random = [[stream.below(P) for _ in range(4)] for _ in range(500)]
    for a0, a1, b0, b1 in [*product(EDGES, repeat=4), *random]:
        a, b = (a0, a1), (b0, b1)
        *results, quotient = arithmetic.evaluate(a, b)
        sums = [((a0 + sign * b0) % P, (a1 + sign * b1) % P) for sign in (1, -1)]
        assert results == [*sums, times(a, b), times(a, a)]
        if b0 % P or b1 % P:
            assert times(quotient, b) == (a0 % P, a1 % P)
        else:
            assert quotient is None
