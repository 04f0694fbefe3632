"""The two endomorphisms that came before Smith's: Costello, Hisil and Smith, slides 7 to 11.

Both square to -1 on the curve's rational points.

See Gallant, Lambert and Vanstone, "Faster Point Multiplication on Elliptic Curves with Efficient
Endomorphisms" (DOI 10.1007/3-540-44647-8_11). Galbraith, Lin and Scott, "Endomorphisms for Faster
Elliptic Curve Cryptography on a Large Class of Curves" (IACR ePrint 2008/194).
"""

from collections.abc import Callable
from typing import NamedTuple

from isokat.curves.weierstrass import Point, WeierstrassCurve
from isokat.fields.ring import Element

__all__ = ["GlsCurve", "GlvCurve", "two_dimensional_multiple"]


class GlvCurve(NamedTuple):
    """y^2 = x^3 + a x over F_p, p = 1 mod 4, with kappa^2 = -1: Gallant, Lambert and Vanstone.

    >>> from isokat.fields import prime_field
    >>> F = prime_field(13)
    >>> GlvCurve(F(3), F(5)).endomorphism((F(1), F(2)))
    (12, 10)
    """

    a: Element
    kappa: Element

    @property
    def curve(self) -> WeierstrassCurve:
        """The curve."""
        return WeierstrassCurve(0 * self.a, self.a, 0 * self.a)

    def endomorphism(self, P: Point) -> Point:
        """Return mu(x, y) = (-x, kappa y): slide 7."""
        return None if P is None else (-P[0], self.kappa * P[1])


class GlsCurve(NamedTuple):
    """The twist over F_p^2 of y^2 = x^3 + a x + b over F_p: Galbraith, Lin and Scott.

    u is a non-square of F_p^2. The twist has (p - 1)^2 + t^2 points, t being the trace over F_p.
    """

    a: Element
    b: Element
    u: Element
    p: int

    @property
    def curve(self) -> WeierstrassCurve:
        """The twist y^2 = x^3 + a u^2 x + b u^3."""
        return WeierstrassCurve(0 * self.u, self.a * self.u**2, self.b * self.u**3)

    def endomorphism(self, P: Point) -> Point:
        """Return psi = phi pi_p phi^-1 for the twisting map phi = (u x, u^(3/2) y): slide 10."""
        if P is None:
            return None
        scale = self.u ** ((self.p - 1) // 2)
        return P[0].conjugate() / scale**2, P[1].conjugate() / scale**3


def two_dimensional_multiple(
    curve: WeierstrassCurve, endomorphism: Callable[[Point], Point], a: int, b: int, P: Point
) -> Point:
    """Return [a]P + [b]endomorphism(P), sharing the doublings: slide 8."""
    first = curve.multiply(-1 if a < 0 else 1, P)
    second = curve.multiply(-1 if b < 0 else 1, endomorphism(P))
    table = (None, first, second, curve.add(first, second))
    result = None
    for k in reversed(range(max(a.bit_length(), b.bit_length()))):
        result = curve.add(result, result)
        result = curve.add(result, table[(abs(a) >> k & 1) + 2 * (abs(b) >> k & 1)])
    return result
