"""The curves y^2 = x^3 + a x^2 - x of CSURF, for p = 7 mod 8, and their Montgomery relatives.

A supersingular one lies on the surface. Below it is the floor curve A. It has two Montgomery
coefficients of its own: B, with B + 2 a non-square (Heo's orbit 1), and C, with C + 2 a square.
Every function needs the square root that is itself a square; the other gives another curve.

See Castryck and Decru, "CSIDH on the surface" (IACR ePrint 2019/1404).
"""

from collections.abc import Callable

from isokat.base.errors import RefusedError
from isokat.fields.ring import Element

Root = Callable[[Element], Element]
"""Takes square roots. A proof passes one that returns indeterminates."""


def square_root(x: Element) -> Element:
    """Return the root that is itself a square, x^((p + 1) / 4).

    >>> from isokat.fields import prime_field
    >>> square_root(prime_field(839)(121))
    828
    """
    root = x ** ((int(x.parent().characteristic()) + 1) // 4)
    if root**2 != x:
        raise RefusedError("the element is not a square")
    return root


def to_floor(a: Element, sqrt: Root = square_root) -> Element:
    """Return the A of the quotient by (0, 0)."""
    return -2 * a / sqrt(a**2 + 4)


def from_floor(A: Element, sqrt: Root = square_root) -> Element:
    """Return the a of the quotient of a floor curve by (0, 0), which undoes `to_floor`."""
    return -2 * A / sqrt(4 - A**2)


def to_orbit_one(a: Element, sqrt: Root = square_root) -> Element:
    """Return B, the coefficient that Heo et al. use for the same curve."""
    d = sqrt(a**2 + 4)
    return -(a + 3 * d) / sqrt(2 * d * (d + a))


def from_orbit_one(B: Element, sqrt: Root = square_root) -> Element:
    """Return the a of the same curve."""
    d = sqrt(B**2 - 4)
    return -(B + 3 * d) / sqrt(-2 * d * (d + B))


def to_orbit_two(a: Element, sqrt: Root = square_root) -> Element:
    """Return C, the coefficient of the same curve on which (0, 0) has rational halves."""
    d = sqrt(a**2 + 4)
    return (3 * d - a) / sqrt(2 * d * (d - a))


def from_orbit_two(C: Element, sqrt: Root = square_root) -> Element:
    """Return the a of the same curve."""
    d = sqrt(C**2 - 4)
    return (3 * d - C) / sqrt(2 * d * (C - d))


def halvable_x(a: Element) -> Element:
    """Return the x of the point of order 2 that has rational halves: the kernel of exponent +1."""
    return (square_root(a**2 + 4) - a) / 2


def first_two_isogeny(a: Element, sqrt: Root = square_root) -> Element:
    """Return the B of the quotient by the point at `halvable_x`."""
    d = sqrt(a**2 + 4)
    return 2 * (a - 3 * d) / (a + d)


def next_two_isogeny(B: Element, sqrt: Root = square_root) -> Element:
    """Return the B of the next curve in that direction."""
    return 2 * (3 + B * (sqrt(B**2 - 4) - B))


def walk_two(a: Element, steps: int) -> Element:
    """Apply the ideal above 2 to a valid curve, by Velu's formulas. -a is the twist.

    >>> from isokat.fields import prime_field
    >>> [walk_two(prime_field(839)(0), n) for n in range(-1, 5)]
    [618, 0, 221, 137, 209, 207]
    """
    if steps <= 0:
        return -walk_two(-a, -steps) if steps else a
    B = first_two_isogeny(a)
    for _ in range(steps - 1):
        B = next_two_isogeny(B)
    return from_orbit_one(B)
