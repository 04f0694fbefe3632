"""The x-line of the Montgomery curve y^2 = x^3 + a x^2 + x, shared with its quadratic twist.

The formulas are Montgomery's, from "Speeding the Pollard and elliptic curve methods of
factorization", in the forms that Heo et al. (2020) price in section 5.1.2.
"""

from collections.abc import Sequence
from typing import Generic, NamedTuple

from isokat.base.errors import InputError
from isokat.fields.finite import Field
from isokat.fields.ring import Element, R

__all__ = [
    "Coefficient",
    "DoublingConstants",
    "XPoint",
    "ladder",
    "montgomery_curve",
    "multiply",
    "to_coefficient",
    "to_doubling_constants",
    "x_add",
    "x_double",
    "x_double_add",
    "x_point",
    "y_squared",
]


class XPoint(NamedTuple, Generic[R]):
    """The pair of points with x = X / Z. Z = 0 is the point at infinity."""

    X: R
    Z: R

    def is_infinity(self) -> bool:
        """Tell whether Z = 0."""
        return not self.Z

    def affine(self: "XPoint[Element]") -> Element | None:
        """Return x, or None at infinity."""
        return None if self.is_infinity() else self.X / self.Z


class Coefficient(NamedTuple, Generic[R]):
    """The curve with a = A / C."""

    A: R
    C: R

    def affine(self: "Coefficient[Element]") -> Element:
        """Return a."""
        return self.A / self.C


class DoublingConstants(NamedTuple, Generic[R]):
    """The curve as (A24 : C24) = (A + 2C : 4C), the form that doubling uses."""

    A24: R
    C24: R

    def affine(self: "DoublingConstants[Element]") -> Element:
        """Return a."""
        return to_coefficient(self).affine()


Curve = DoublingConstants[Element]
Points = Sequence[XPoint[Element]]


def x_point(F: Field, x: Element | None) -> XPoint[Element]:
    """Return (x : 1) over F, or (1 : 0) for None."""
    return XPoint(F(1), F(0)) if x is None else XPoint(F(x), F(1))


def montgomery_curve(F: Field, a: Element) -> Curve:
    """Return (a + 2 : 4) over F."""
    return DoublingConstants(F(a) + 2, F(4))


def to_doubling_constants(curve: Coefficient[R]) -> DoublingConstants[R]:
    """Return (A + 2C : 4C). Cost: 3a."""
    A, C = curve
    C2 = C + C
    return DoublingConstants(A + C2, C2 + C2)


def to_coefficient(curve: DoublingConstants[R]) -> Coefficient[R]:
    """Return (4 A24 - 2 C24 : C24), which is (A : C) again. Cost: 3a."""
    A24, C24 = curve
    half_A = A24 + A24 - C24
    return Coefficient(half_A + half_A, C24)


def y_squared(x: Element, a: Element) -> Element:
    """Return x^3 + a x^2 + x: a square if x lies on the curve, a non-square on the twist."""
    return ((x + a) * x + 1) * x


def biquadratics(x_P: R, x_Q: R, a: R, one: R) -> tuple[R, R, R]:
    """Return (F_0, F_1, F_2): the roots of F_0 x^2 + F_1 x + F_2 are x(P + Q) and x(P - Q).

    Cost: 3M + 2S + 5a + 2c.
    """
    product = x_P * x_Q
    F_1 = -2 * ((product + one) * (x_P + x_Q) + 2 * (a * product))
    return (x_P - x_Q) ** 2, F_1, (product - one) ** 2


def _double(plus: R, minus: R, curve: DoublingConstants[R]) -> XPoint[R]:
    """Double, given plus = X + Z and minus = X - Z."""
    A24, C24 = curve
    plus_squared, minus_squared = plus**2, minus**2
    XZ4 = plus_squared - minus_squared
    scaled = C24 * minus_squared
    return XPoint(scaled * plus_squared, XZ4 * (scaled + A24 * XZ4))


def _add(plus: R, minus: R, Q: XPoint[R], difference: XPoint[R]) -> XPoint[R]:
    """Add Q to P, given plus = X_P + Z_P and minus = X_P - Z_P."""
    U = minus * (Q.X + Q.Z)
    V = plus * (Q.X - Q.Z)
    return XPoint(difference.Z * (U + V) ** 2, difference.X * (U - V) ** 2)


def x_double(P: XPoint[R], curve: DoublingConstants[R]) -> XPoint[R]:
    """Return x([2]P), for every P. Cost: 4M + 2S + 4a.

    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> x_double(x_point(F, 1), montgomery_curve(F, 0)).affine()
    0
    """
    return _double(P.X + P.Z, P.X - P.Z, curve)


def x_double_with_coefficient(P: XPoint[R], curve: Coefficient[R]) -> XPoint[R]:
    """Return x([2]P) from (A : C). Cost: 4M + 2S + 7a."""
    return x_double(P, to_doubling_constants(curve))


def x_add(P: XPoint[R], Q: XPoint[R], difference: XPoint[R]) -> XPoint[R]:
    """Return x(P + Q), given x(P - Q), which must not be 0 or infinity. Cost: 4M + 2S + 6a."""
    return _add(P.X + P.Z, P.X - P.Z, Q, difference)


def x_double_add(
    P: XPoint[R], Q: XPoint[R], difference: XPoint[R], curve: DoublingConstants[R]
) -> tuple[XPoint[R], XPoint[R]]:
    """Return x([2]P) and x(P + Q): one step of the ladder. Cost: 8M + 4S + 8a."""
    plus, minus = P.X + P.Z, P.X - P.Z
    return _double(plus, minus, curve), _add(plus, minus, Q, difference)


def x_double_add_with_coefficient(
    P: XPoint[R], Q: XPoint[R], difference: XPoint[R], curve: Coefficient[R]
) -> tuple[XPoint[R], XPoint[R]]:
    """Return x([2]P) and x(P + Q) from (A : C). Cost: 8M + 4S + 11a."""
    return x_double_add(P, Q, difference, to_doubling_constants(curve))


def ladder(m: int, P: XPoint[R], curve: DoublingConstants[R]) -> XPoint[R]:
    """Return x([m]P) for m >= 1 of t bits, if x(P) is not 0 or infinity; see `multiply`.

    Cost: (8t - 4)M + (4t - 2)S + (8t - 4)a.
    """
    if m < 1:
        raise InputError("the ladder needs m >= 1; `multiply` takes any integer")
    R0, R1 = P, x_double(P, curve)
    for bit in bin(m)[3:]:
        if bit == "0":
            R0, R1 = x_double_add(R0, R1, P, curve)
        else:
            R1, R0 = x_double_add(R1, R0, P, curve)
    return R0


def multiply(m: int, P: XPoint[R], curve: DoublingConstants[R]) -> XPoint[R]:
    """Return x([m]P) for every integer m and every P.

    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> multiply(420, x_point(F, 2), montgomery_curve(F, 0)).is_infinity()
    True
    """
    if P.is_infinity():
        return P
    if not P.X:  # (0, 0) has order 2
        return P if m % 2 else XPoint(P.Z, P.X)
    if m == 0:
        return XPoint(P.X, 0 * P.Z)
    return ladder(abs(m), P, curve)
