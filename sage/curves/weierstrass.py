"""The affine group law on y^2 = x^3 + a2 x^2 + a4 x + a6, with full points: slow and plain."""

from typing import NamedTuple

from isokat import _sage
from isokat.fields.ring import Element

__all__ = ["WeierstrassCurve"]

Point = tuple[Element, Element] | None
"""(x, y), or None for the point at infinity."""


class WeierstrassCurve(NamedTuple):
    """A curve over any field of odd or zero characteristic. (a, 1, 0) is a Montgomery curve.

    Points must lie on it.
    """

    a2: Element
    a4: Element
    a6: Element

    def y_squared(self, x: Element) -> Element:
        """Return the right-hand side at x."""
        return x**3 + self.a2 * x**2 + self.a4 * x + self.a6

    def derivative(self, x: Element) -> Element:
        """Return the derivative of the right-hand side at x."""
        return 3 * x**2 + 2 * self.a2 * x + self.a4

    def add(self, P: Point, Q: Point) -> Point:
        """Return P + Q, by chord and tangent."""
        if P is None or Q is None:
            return Q if P is None else P
        (x_P, y_P), (x_Q, y_Q) = P, Q
        if x_P == x_Q and y_P == -y_Q:
            return None
        slope = self.derivative(x_P) / (2 * y_P) if x_P == x_Q else (y_Q - y_P) / (x_Q - x_P)
        x = slope**2 - self.a2 - x_P - x_Q
        return x, slope * (x_P - x) - y_P

    def multiply(self, m: int, P: Point) -> Point:
        """Return [m]P, by doubling and adding."""
        if m < 0 and P is not None:
            P = (P[0], -P[1])
        result = None
        for bit in bin(abs(m))[2:]:
            result = self.add(result, result)
            if bit == "1":
                result = self.add(result, P)
        return result

    def montgomery_coefficients(self) -> list[Element]:
        """Return every a for which y^2 = x^3 + a x^2 + x is isomorphic over the finite base field.

        The isomorphism is x -> u^2 x + r, where r is a root and u^4 is the derivative at r.
        """
        with _sage.without_primality_proofs():
            x = _sage.PolynomialRing(self.a2.parent(), "x").gen()
            coefficients = {
                (3 * r + self.a2) / u_squared
                for r in self.y_squared(x).roots(multiplicities=False)
                for u_squared in (x**2 - self.derivative(r)).roots(multiplicities=False)
                if u_squared.is_square()
            }
        return sorted(coefficients)
