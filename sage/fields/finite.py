"""Sage's F_p and F_p^2 = F_p(i), with a fixed choice of square root."""

from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, RefusedError, brief
from isokat.base.integers import as_integer, is_probable_prime
from isokat.fields.encoding import Value
from isokat.fields.plain import PlainElement
from isokat.fields.quadratic import GaussianCoordinates
from isokat.fields.ring import Element

Field = Any
"""A Sage finite field."""


def _users_field(order: Any, **options: Any) -> Field:
    """Return the very object that the user's `GF(order, **options)` is, without proving p prime.

    Sage's fields are equal only if they are one object, and it files each under the options that
    made it. So a field that skipped the proof is filed under the options that did not. It
    also serves the other setting of `proof`, which our own code switches to for a while.
    """
    GF = _sage.GF
    version = GF(2)._factory_data[1]
    key, extra = GF.create_key_and_extra_args(order, **options)
    if (F := GF._cache.get((version, key))) is None:
        unchecked, _ = GF.create_key_and_extra_args(order, check_prime=False, **options)
        F = GF._cache[version, key] = GF.get_object(version, unchecked, extra)
        F._factory_data = GF, version, key, extra
    for proof in True, False:
        GF._cache.setdefault(
            (version, GF.create_key_and_extra_args(order, proof=proof, **options)[0]), F
        )
    return F


def prime_field(p: int) -> Field:
    """Return Sage's `GF(p)`. That p is prime is tested (Baillie-PSW), and not proved.

    >>> prime_field(419)
    Finite Field of size 419
    """
    p = as_integer(p, "p")
    if not is_probable_prime(p):
        raise InputError(f"p = {brief(p)} is not prime")
    return _users_field((p, 1))


def quadratic_field(p: int) -> Field:
    """Return Sage's `GF((p, 2), "i", modulus=[1, 0, 1])`, for p = 3 mod 4.

    >>> quadratic_field(419).gen() ** 2
    418
    """
    F = prime_field(p)
    if p % 4 != 3:
        raise InputError(f"F_p(i) is a field only if p = 3 mod 4, and p = {brief(p)} is not")
    return _users_field((F.order(), 2), name="i", modulus=[1, 0, 1])


def is_in_finite_field(a: Any) -> bool:
    """Tell an element of F_q from an indeterminate or a number."""
    if isinstance(a, PlainElement):
        return True
    return hasattr(a, "parent") and bool(a.parent().is_finite())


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
    if isinstance(a, PlainElement):
        root = a.sqrt()
        parts = root.coordinates()
    else:
        with _sage.without_primality_proofs():
            F = a.parent()
            is_gaussian = F.degree() == 2 and F.characteristic() % 4 == 3
            root = GaussianCoordinates(F).sqrt(a) if is_gaussian else a.sqrt()
        parts = root.polynomial().list()
    leading = next((int(c) for c in parts if c), 0)
    return -root if leading % 2 else root
