"""Elligator 2 in both directions, on B y^2 = x^3 + A x^2 + x over F_p^2.

The map of Bernstein, Hamburg, Krasnova and Lange that Costello, Hisil and Smith name on slide 24.
"""

from collections.abc import Callable
from typing import NamedTuple

from isokat.curves.xline import y_squared
from isokat.fields.ring import Element

__all__ = ["ElligatorTwo"]


def candidates(a: Element, U: Element, r: Element) -> tuple[Element, Element]:
    """Return x = -a / (1 + U r^2) and -x - a, the two candidates of Elligator 2.

    Their values of y^2 differ by the factor U r^2. If U is a non-square, exactly one is on the
    curve; if it is a square, both are or neither is.
    """
    x = -a / (1 + U * r**2)
    return x, -x - a


class ElligatorTwo(NamedTuple):
    """The map for a non-square n, where `square_root` makes a fixed choice of root."""

    A: Element
    B: Element
    n: Element
    square_root: Callable[[Element], Element]

    def point(self, r: Element) -> tuple[Element, Element]:
        """Return the point for any r; -r gives the same one.

        1 + n r^2 is never 0, since -1 is a square. One of v and -A - v lies on the curve, and the
        sign of y records which.
        """
        v, other = candidates(self.A, self.n, r)
        if (y_squared(v, self.A) / self.B).is_square():
            return v, -self.y(v)
        return other, self.y(other)

    def y(self, x: Element) -> Element:
        """Return the chosen y above an x of the curve."""
        return self.square_root(y_squared(x, self.A) / self.B)

    def representative(self, x: Element, y: Element) -> Element | None:
        """Return the chosen r that gives this point of the curve, or None; about half have one."""
        numerator, denominator = (x, x + self.A) if y == self.y(x) else (x + self.A, x)
        if not denominator:
            return None
        r_squared = -numerator / (self.n * denominator)
        if not r_squared.is_square():
            return None
        r = self.square_root(r_squared)
        return r if self.point(r) == (x, y) else None
