"""`glv_curve` finds the largest prime of a pairing-friendly curve's order by itself."""

import pytest

from isokat import _sage
from isokat.base.errors import LimitError
from isokat.curves.eigenvalues import _largest_prime
from isokat.curves.glv import glv_curve
from isokat.fields import prime_field

Z = -0xD201000000010000


def bls(z, k):
    r = z ** (k // 3) - z ** (k // 6) + 1
    return (z - 1) ** 2 * r // 3 + z, (z - 1) ** 2 // 3, r


def test_bls12_381():
    p, _, r = bls(Z, 12)
    assert r == glv_curve(_sage.EllipticCurve(prime_field(p), [0, 4])).decomposition.N


@pytest.mark.parametrize(
    ("z", "k"), [(0x8508C00000000001, 12), (-(2**77) + 2**50 + 2**33, 12), (-0xBFCFFFFF, 24)]
)
def test_other_curves_of_the_family(z, k):
    p, cofactor, r = bls(z, k)
    assert _largest_prime(cofactor * r, p) == r


def test_the_twist_of_bls12_381_has_a_larger_prime_than_r():
    p, _, r = bls(Z, 12)
    cofactor = (Z**8 - 4 * Z**7 + 5 * Z**6 - 4 * Z**4 + 6 * Z**3 - 4 * Z**2 - 4 * Z + 13) // 9
    assert _largest_prime(cofactor * r, p * p) == cofactor // (
        13**2 * 23**2 * 2713 * 11953 * 262069
    )


def test_a_small_cofactor_is_found_and_two_large_primes_are_refused():
    assert _largest_prime((2**31 - 1) * (2**255 - 19), 101) == 2**255 - 19
    with pytest.raises(LimitError, match="give N"):
        _largest_prime((2**127 - 1) * (2**107 - 1), 101)
