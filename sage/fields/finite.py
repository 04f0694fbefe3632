"""Sage's F_p and F_p^2 = F_p(i), with a fixed choice of square root."""

from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, RefusedError, brief
from isokat.base.integers import as_integer, is_probable_prime
from isokat.fields.encoding import Value
from isokat.fields.plain import PlainElement
from isokat.fields.quadratic import GaussianCoordinates
from isokat.fields.ring import Element
from isokat.fields.shared import shared_field

Field = Any
"""A Sage finite field."""


def prime_field(p: int) -> Field:
    """Return Sage's `GF(p)`. That p is prime is tested (Baillie-PSW), and not proved.

    >>> prime_field(419)
    Finite Field of size 419
    """
    p = as_integer(p, "p")
    if not is_probable_prime(p):
        raise InputError(f"p = {brief(p)} is not prime")
    return shared_field(p)


def quadratic_field(p: int) -> Field:
    """Return Sage's `GF((p, 2), "i", modulus=[1, 0, 1])`, for p = 3 mod 4.

    >>> quadratic_field(419).gen() ** 2
    418
    """
    p = int(prime_field(p).order())
    if p % 4 != 3:
        raise InputError(f"F_p(i) is a field only if p = 3 mod 4, and p = {brief(p)} is not")
    return shared_field(p, "i", (1, 0, 1))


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
        return chosen_root(a.sqrt())
    with _sage.own_settings():
        F = a.parent()
        is_gaussian = F.degree() == 2 and F.characteristic() % 4 == 3
        return chosen_root(GaussianCoordinates(F).sqrt(a) if is_gaussian else a.sqrt())


def chosen_root(root: Element) -> Element:
    """Return the one of root and -root whose first nonzero coordinate is even."""
    parts = root.coordinates() if isinstance(root, PlainElement) else root.polynomial().list()
    leading = next((int(c) for c in parts if c), 0)
    return -root if leading % 2 else root
