"""Smith's construction, step by step: Costello, Hisil and Smith (2014), slides 15 to 20.

See Smith, "Families of fast elliptic curves from Q-curves" (IACR ePrint 2013/312).

>>> over_Q = hasegawa_curve(delta=-1, s=2)
>>> W = reduce_modulo(over_Q, 31)
>>> W.curve
WeierstrassCurve(a2=0, a4=5*i + 1, a6=11*i + 25)
>>> montgomery_form(W).A
29*i + 7
"""

from itertools import chain
from typing import Any, NamedTuple

from isokat import _sage
from isokat.base.errors import InputError, RefusedError
from isokat.base.integers import as_integer
from isokat.curves.smith import SmithCurve
from isokat.curves.weierstrass import Point, WeierstrassCurve
from isokat.fields.finite import prime_field, quadratic_field, square_root
from isokat.fields.ring import Element
from isokat.fields.shared import shared_field

__all__ = [
    "HasegawaCurve",
    "from_hasegawa",
    "hasegawa_curve",
    "montgomery_form",
    "reduce_modulo",
    "smith_curve",
    "to_hasegawa",
]


class HasegawaCurve(NamedTuple):
    """y^2 = x^3 - 6(5 - 3t) x + 8(7 - 9t) for t = s sqrt(Delta): slide 15.

    Over Q(sqrt(Delta)) or its reduction F_p^2, conjugation sends t to -t.
    """

    s: Element
    sqrt_delta: Element

    @property
    def t(self) -> Element:
        """s sqrt(Delta)."""
        return self.s * self.sqrt_delta

    @property
    def curve(self) -> WeierstrassCurve:
        """The curve, on which (4, 0) has order 2."""
        return WeierstrassCurve(0 * self.t, -6 * (5 - 3 * self.t), 8 * (7 - 9 * self.t))

    def conjugate(self) -> "HasegawaCurve":
        """Return the Galois conjugate."""
        return HasegawaCurve(self.s, -self.sqrt_delta)

    def quotient_map(self, P: Point) -> Point:
        """Return the image of P under Velu's isogeny with kernel (4, 0): phi-hat of slide 15."""
        if P is None or P[0] == 4:
            return None
        (x, y), k = P, 2 * 9 * (1 + self.t)
        return x + k / (x - 4), y * (1 - k / (x - 4) ** 2)

    def to_conjugate(self, P: Point, rho: Element) -> Point:
        """Return phi_W(P) on the conjugate curve, given rho^2 = -2: slide 15.

        The quotient is scaled by (l^2 x, l^3 y) with l = 1 / rho.
        """
        image = self.quotient_map(P)
        return None if image is None else (image[0] / rho**2, image[1] / rho**3)

    def psi(self, P: Point, rho: Element) -> Point:
        """Return psi_W(P) over F_p^2: slide 18, with the sign that gives slide 21.

        It is phi_W and then the p-power Frobenius, for phi_W's root taken as -conjugate(rho).
        """
        image = self.to_conjugate(P, -rho.conjugate())
        return None if image is None else (image[0].conjugate(), image[1].conjugate())


def hasegawa_curve(delta: int, s: Any) -> HasegawaCurve:
    """Return the Q-curve over Q(sqrt(delta)), for a rational s."""
    delta = as_integer(delta, "delta")
    if _sage.ZZ(delta).is_square():
        raise InputError("delta is a square, so Q(sqrt(delta)) is not a quadratic field")
    try:
        rational = _sage.QQ(s)
    except (TypeError, ValueError):
        raise InputError("s must be a rational number") from None
    return HasegawaCurve(rational, _sage.QuadraticField(delta, "sqrt_delta").gen())


def reduce_modulo(over_Q: HasegawaCurve, p: int) -> HasegawaCurve:
    """Return the curve over F_p^2, for a prime p > 3 that is inert: slide 18.

    F_p^2 is F_p(i) if p = 3 mod 4, and F_p(sqrt(Delta)) otherwise. The reduction is always good.
    """
    F_p = prime_field(p)
    delta = F_p(_sage.QQ(over_Q.sqrt_delta**2))
    if p <= 3 or delta.is_square():
        raise RefusedError("p must be above 3 and inert: Delta must be a non-square modulo p")
    if over_Q.s.denominator() % p == 0:
        raise RefusedError("p divides the denominator of s")
    if p % 4 == 3:
        F = quadratic_field(p)
        return HasegawaCurve(F(over_Q.s), F.gen() if delta == -1 else square_root(F(delta)))
    F = shared_field(int(p), "sqrt_delta", (int(-delta), 0, 1))
    return HasegawaCurve(F(over_Q.s), F.gen())


def montgomery_form(W: HasegawaCurve) -> SmithCurve:
    """Return the curve with 8 / A^2 = 1 + s sqrt(Delta) over F_p^2: slides 19 and 22.

    The two square roots extend the slides' choices: A has its first nonzero coordinate odd, and
    rho is 2^((p + 1) / 4) i if p = 7 mod 8.
    """
    F = W.t.parent()
    p = int(F.characteristic())
    if not (8 / (1 + W.t)).is_square():
        raise RefusedError("this s has no Montgomery form: 1 + s sqrt(Delta) is a non-square")
    rho = F(2) ** ((p + 1) // 4) * F.gen() if p % 8 == 7 else square_root(F(-2))
    return SmithCurve(-square_root(8 / (1 + W.t)), rho, p)


def smith_curve(p: int, s: Any, delta: int | None = None) -> SmithCurve:
    """Take the three steps at once. Delta is by default -1, or else the least non-square modulo p.

    >>> E = smith_curve(31, 2)
    >>> E.order(), E.decomposition().N, E.eigenvalue()
    (908, 227, 15)
    """
    F = prime_field(p)
    if delta is None:
        delta = next((n for n in chain([-1], range(2, int(p))) if not F(n).is_square()), -1)
    return montgomery_form(reduce_modulo(hasegawa_curve(delta, s), int(p)))


def to_hasegawa(P: Point, A: Element) -> Point:
    """Return delta_1(P), from (12 / A) y^2 = x^3 + A x^2 + x to the Hasegawa curve: slide 20."""
    B = 12 / A
    return None if P is None else (B * P[0] + 4, B**2 * P[1])


def from_hasegawa(P: Point, A: Element) -> Point:
    """Invert `to_hasegawa`."""
    B = 12 / A
    return None if P is None else ((P[0] - 4) / B, P[1] / B**2)
