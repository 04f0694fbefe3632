"""Every kernel that the CPU has, at every size, against Python's integers."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat.backends.line import ReferenceLine
from isokat.base.errors import InputError
from isokat.base.randomness import Stream
from isokat.native import core
from support.carries import SIZES, moduli, operands


def native_line(p, degree=1):
    return core.Line(p, degree, batch=True)


def test_the_setting_forces_the_kernel(kernel):
    assert native_line(419).field.kernel == kernel
    assert native_line(419).field.lanes == (8 if kernel == "ifma" else 1)


def test_an_unknown_kernel_is_refused(monkeypatch):
    monkeypatch.setenv("ISOKAT_KERNEL", "abacus")
    with pytest.raises(InputError, match="ISOKAT_KERNEL is 'abacus'"):
        native_line(419)


def test_prime_field_carries(kernel):
    for p in (p for bits in SIZES for p in moduli(bits)):
        line, values = native_line(p), operands(p)
        for a, b in product(values, values[:: 1 if p.bit_length() < 1100 else 3]):
            assert line.add(a, b) == (a + b) % p
            assert line.subtract(a, b) == (a - b) % p
            assert line.multiply(a, b) == a * b % p
        assert [line.square(a) for a in values] == [a * a % p for a in values]


def test_quadratic_field_carries(kernel):
    for p in (p for bits in SIZES for p in moduli(bits)):
        line, values = native_line(p, 2), operands(p)
        pairs = [*zip(values, values, strict=True), *zip(values, values[::-1], strict=True)]
        for (a, b), (c, d) in zip(pairs * 2, pairs + pairs[5:] + pairs[:5], strict=True):
            assert line.multiply((a, b), (c, d)) == ((a * c - b * d) % p, (a * d + b * c) % p)
            assert line.square((a, b)) == ((a * a - b * b) % p, 2 * a * b % p)
            assert line.add((a, b), (c, d)) == ((a + c) % p, (b + d) % p)
            assert line.subtract((a, b), (c, d)) == ((a - c) % p, (b - d) % p)


# Primes that are 3 mod 4: tiny; filling the top limb; at the limits of the spare bits; SIDH's;
# SQIsign's.
PRIMES = [
    419,
    2**127 - 1,
    2**256 - 189,
    2**512 - 569,
    2**521 - 1,
    2**216 * 3**137 - 1,
    2**250 * 3**159 - 1,
    2**305 * 3**192 - 1,
    2**372 * 3**239 - 1,
    2**513 * 3**157 * 5**108 - 1,
    3 * 2**324 - 1,
    27 * 2**500 - 1,
    17 * 2**664 - 1,
    2**2203 - 1,
]


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("p", PRIMES, ids=int.bit_length)
def test_loops_agree_with_the_reference(kernel, p, degree):
    ours, reference, stream = native_line(p, degree), ReferenceLine(p, degree), Stream("loops", p)

    def draw():
        return stream.below(p) if degree == 1 else (stream.below(p), stream.below(p))

    edges = [0, 1, p - 1] if degree == 1 else [(0, 0), (1, 0), (p - 1, 0), (0, 1), (p - 1, p - 1)]
    for a in [*edges, draw(), draw()]:
        assert ours.invert(a) == reference.invert(a)
        assert ours.is_square(a) == reference.is_square(a)
        if p.bit_length() < 600:
            assert ours.square_root(a) == reference.square_root(a)
        arguments = draw(), stream.below(2**70), a
        assert ours.ladder(*arguments) == reference.ladder(*arguments)


@given(st.integers(3, 2**2100), st.data())
def test_products_for_any_modulus(half, data):
    p = 2 * half + 1
    a, b = data.draw(st.integers(0, p - 1)), data.draw(st.integers(0, p - 1))
    for line in core.Line(p), native_line(p):
        assert (line.multiply(a, b), line.square(a)) == (a * b % p, a * a % p)


@pytest.mark.parametrize("p", [3, 23])
def test_every_square_root_of_a_small_quadratic_field(kernel, p):
    ours, reference = native_line(p, 2), ReferenceLine(p, 2)
    for a in product(range(p), repeat=2):
        assert ours.square_root(a) == reference.square_root(a)


def test_a_prime_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="at most 4096 bits"):
        core.Field(2**4096 + 1)
