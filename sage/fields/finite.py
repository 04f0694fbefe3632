"""Sage's F_p and F_p^2 = F_p(i), with a fixed choice of square root."""

from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, RefusedError, brief
from isokat.base.integers import as_integer
from isokat.fields.encoding import Value, coordinates
from isokat.fields.ring import Element

Field = Any
"""A Sage finite field."""

# Sage keeps fields with and without `proof` apart. Below this bound ours are the user's `GF(p)`.
_PROVED_AT_ONCE = 2**64


def prime_field(p: int) -> Field:
    """Return F_p. That p is prime is tested (Baillie-PSW) here and proved by `isokat check`.

    >>> prime_field(419)
    Finite Field of size 419
    """
    p = as_integer(p, "p")
    if not _sage.ZZ(p).is_pseudoprime():
        raise InputError(f"p = {brief(p)} is not prime")
    with _sage.without_primality_proofs():
        return _sage.GF(p, proof=p < _PROVED_AT_ONCE)


def quadratic_field(p: int) -> Field:
    """Return F_p(i) with i^2 = -1, for p = 3 mod 4.

    >>> quadratic_field(419).gen() ** 2
    418
    """
    F = prime_field(p)
    if p % 4 != 3:
        raise InputError(f"F_p(i) is a field only if p = 3 mod 4, and p = {brief(p)} is not")
    with _sage.without_primality_proofs():
        modulus = _sage.PolynomialRing(F, "x")([1, 0, 1])
        extension = _sage.GF((p, 2), name="i", modulus=modulus, proof=p < _PROVED_AT_ONCE)
        extension.gen().polynomial()  # caches the prime subfield, whose p Sage would prove later
        return extension


def from_value(F: Field, value: Value) -> Element:
    """Return the element of F for an integer or a pair (real, imaginary), reducing modulo p."""
    return F(value) if isinstance(value, int) else F(value[0]) + F(value[1]) * F.gen()


def square_root(a: Element) -> Element:
    """Return the square root whose first nonzero coordinate is even.

    >>> square_root(prime_field(419)(9)), square_root(quadratic_field(419)(-4))
    (416, 2*i)
    """
    if not a.is_square():
        raise RefusedError(f"{brief(a)} is not a square")
    with _sage.without_primality_proofs():
        root = a.sqrt()
    leading = next((c for c in coordinates(root) if c), 0)
    return -root if leading % 2 else root
