"""Inversion by division steps, and Jacobi's symbol, in a field with one lane."""

import pytest

from isokat.base.randomness import Stream
from isokat.native import core
from support.carries import SIZES, moduli, operands


@pytest.mark.parametrize("p", [3, 5, 7, 419, 1021])
def test_every_element_of_a_small_field(kernel, p):
    line = core.Line(p)
    assert [line.invert(a) for a in range(p)] == [a and pow(a, -1, p) for a in range(p)]
    assert {a for a in range(p) if line.is_square(a)} == {a * a % p for a in range(p)}


def test_inverses_at_every_size(kernel):
    """The steps need no prime. Powers of 2 give whole rounds in which g stays even."""
    for p in (p for bits in SIZES for p in moduli(bits)):
        line, stream = core.Line(p), Stream("inversion", p)
        twos = [pow(2, k, p) for k in (-62, -1, 62, 124)]
        for a in *operands(p), *twos, stream.below(p):
            if core.jacobi_symbol(a, p):
                assert line.invert(a) * a % p == 1
