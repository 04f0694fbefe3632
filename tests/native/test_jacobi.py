"""The binary Jacobi symbol, which gives each round of the fastest action its sign, against Sage."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat import _sage
from isokat.native import core


def kronecker(a, n):
    return int(_sage.ZZ(a).kronecker(n))


def test_every_small_pair():
    for n in range(1, 200, 2):
        symbols = [core.jacobi_symbol(a, n) for a in range(-1, n + 2)]
        assert symbols == [kronecker(a, n) for a in range(-1, n + 2)]


@pytest.mark.parametrize("bits", [64, 65, 128, 511, 512, 4096])
def test_zero_limbs_long_borrows_and_common_factors(bits):
    powers = [2**k for k in (1, 62, 63, 64, 65, 127, 128, 129, bits - 2)]
    for n in [2**bits - k for k in (1, 3, 5, 7)] + [2 ** (bits - 1) + k for k in (1, 3, 5, 7)]:
        for a in powers + [n - power for power in powers] + [3 * power - 1 for power in powers]:
            assert core.jacobi_symbol(a, n) == kronecker(a, n)
    assert core.jacobi_symbol(2**bits + 1, 3 * (2**bits + 1)) == 0


@given(st.integers(0, 2**1100), st.integers(0, 2**1100))
def test_any_pair(a, half):
    assert core.jacobi_symbol(a, 2 * half + 1) == kronecker(a, 2 * half + 1)


@pytest.mark.parametrize("n", [0, -3, 4])
def test_a_bad_modulus_is_refused(n):
    with pytest.raises(ValueError, match="positive odd modulus"):
        core.jacobi_symbol(1, n)
