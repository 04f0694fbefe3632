"""Multiples of a fixed point on the twisted Edwards form: Costello, Hisil and Smith, slide 37.

y^2 = x^3 + A x^2 + x is birational to a x^2 + y^2 = 1 + d x^2 y^2 with a = A + 2 and d = A - 2.
"""

from typing import Generic, NamedTuple

from isokat.curves.xline import XPoint
from isokat.fields.ring import Element, R

__all__ = ["FixedBase", "from_montgomery"]

WINDOW = 4


class ExtendedPoint(NamedTuple, Generic[R]):
    """The point (X / Z, Y / Z), with T = X Y / Z."""

    X: R
    Y: R
    Z: R
    T: R


def from_montgomery(x: Element, y: Element) -> tuple[Element, Element]:
    """Return the Edwards point for a Montgomery point whose order does not divide 4."""
    return x / y, (x - 1) / (x + 1)


def to_x_line(P: ExtendedPoint[R]) -> XPoint[R]:
    """Return the Montgomery x = (1 + y) / (1 - y). Cost: 2a."""
    return XPoint(P.Z + P.Y, P.Z - P.Y)


def extended_add(P: ExtendedPoint[R], Q: ExtendedPoint[R], a: R, d: R) -> ExtendedPoint[R]:
    """Return P + Q by the unified law, which has no exception among points of odd order.

    Cost: 11M + 7a.
    """
    XX, YY, ZZ, dTT = P.X * Q.X, P.Y * Q.Y, P.Z * Q.Z, d * (P.T * Q.T)
    E, H = (P.X + P.Y) * (Q.X + Q.Y) - XX - YY, YY - a * XX
    F, G = ZZ - dTT, ZZ + dTT
    return ExtendedPoint(E * F, G * H, F * G, E * H)


class FixedBase:
    """The table of [j 16^k]G for G = (x, y) of odd order, for scalars of up to `bits` bits."""

    def __init__(self, a: Element, d: Element, x: Element, y: Element, bits: int) -> None:
        self.a, self.d = a, d
        one = a**0
        self.neutral = ExtendedPoint(0 * one, one, one, 0 * one)
        self.rows: list[list[ExtendedPoint[Element]]] = []
        G = ExtendedPoint(x, y, one, x * y)
        for _ in range(0, bits, WINDOW):
            row = [self.neutral]
            for _ in range(2**WINDOW):
                row.append(extended_add(row[-1], G, a, d))
            G = row.pop()
            self.rows.append(row)

    def multiple(self, m: int) -> XPoint[Element]:
        """Return the Montgomery x of [m]G, with one addition for each window and no doubling."""
        total = self.neutral
        for k, row in enumerate(self.rows):
            total = extended_add(total, row[(m >> WINDOW * k) % 2**WINDOW], self.a, self.d)
        return to_x_line(total)
