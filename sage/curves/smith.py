"""Smith's endomorphism in Montgomery form: Costello, Hisil and Smith (2014), slides 19 to 21, 35.

E is y^2 = f(x) = x (x^2 + A x + 1) over F_p^2 with 8 / A^2 = 1 + s sqrt(Delta), and E' is
B y^2 = f(x) with B = 12 / A. A name that ends in `_bar` is a conjugate: a p-th power.

See Costello, Hisil and Smith, "Faster Compact Diffie-Hellman: Endomorphisms on the x-line" (IACR
ePrint 2013/692).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from isokat import _sage
from isokat.base.errors import RefusedError
from isokat.curves.eigenvalues import count_points, eigenvalue_on, prime_subgroup
from isokat.curves.glv import Decomposition, glv_decomposition
from isokat.curves.weierstrass import Point
from isokat.curves.xline import Curve, DoublingConstants, XPoint, x_double, y_squared
from isokat.fields.encoding import to_value
from isokat.fields.finite import from_value, quadratic_field
from isokat.fields.plain import PlainElement
from isokat.fields.ring import Element, R

__all__ = ["SmithCurve", "cross_term", "psi_neighbours", "psi_x", "psi_y"]


def psi_x(P_bar: XPoint[R], A_bar: R, c: R) -> XPoint[R]:
    """Return x(psi(P)) for every P, from its conjugate and c = -A / (2 A_bar).

    Slide 35 has, with its A and A^p exchanged as they must be, the form on the left::

        (A (X^2 + A X Z + Z^2)^p : A^p (-2 X Z)^p)  =  (c (X^2 + A X Z + Z^2)^p : (X Z)^p)

    Cost: 3M + 2S + 2a.
    """
    X, Z = P_bar
    XZ = X * Z
    return XPoint(c * (X**2 + A_bar * XZ + Z**2), XZ)


def psi_y(x_bar: Element, y_bar: Element, kappa: Element) -> Element:
    """Return y(psi(P)) for x != 0: slide 21, with its constants gathered in kappa.

    Cost: 2M + 1S + 1a + 1I.
    """
    return kappa * y_bar * (1 - 1 / x_bar**2)


def cross_term(x_bar: Element, f_power: Element, K: Element) -> Element:
    """Return 2 B y_P y_Q Z^2 for Q = psi(P), without any y: slide 34. On E, B is 1.

    K = 2 kappa, and f_power = f(x)^((p + 1) / 2), which on E is y y_bar. Cost: 2M + 1S + 1a.
    """
    return K * (x_bar**2 - 1) * f_power


def psi_neighbours(x: R, Q: XPoint[R], G: R, A: R) -> tuple[XPoint[R], XPoint[R]]:
    """Return x(Q - P) and x(Q + P), for Q = `psi_x` of (x : 1) and G = `cross_term`: slide 35.

    Cost: 5M + 1S + 7a.
    """
    X, Z = Q
    xX, xZ = x * X, x * Z
    cross = A * (xX * Z)
    F = (xX + Z) * (xZ + X) + cross + cross
    denominator = (xZ - X) ** 2
    return XPoint(F + G, denominator), XPoint(F - G, denominator)


@dataclass(frozen=True)
class SmithCurve:
    """E and E' with their endomorphisms, given rho^2 = -2.

    E' is the quadratic twist if A is a non-square. The maps on the x-line serve every x.

    >>> from isokat.fields import quadratic_field
    >>> i = quadratic_field(31).gen()
    >>> E = SmithCurve(7 + 29 * i, rho=8 * i, p=31)
    >>> P = XPoint(2 + i, i**4)
    >>> E.psi_x(E.psi_x(P)).affine() == x_double(P, E.doubling_constants).affine()
    True
    """

    A: Element
    rho: Element
    p: int

    def __post_init__(self) -> None:
        A, A_bar = self.A, self.A.conjugate()
        if self.rho**2 != -2 or not A or 4 * (A**2 + A_bar**2) != (A * A_bar) ** 2:
            raise RefusedError("a Smith curve needs rho^2 = -2 and 8 / A^2 = 1 + s sqrt(Delta)")
        if self.p != A.parent().characteristic():
            raise RefusedError("p must be the characteristic of the field of A")

    @cached_property
    def one(self) -> Element:
        """1 in the curve's field."""
        return self.A**0

    @cached_property
    def doubling_constants(self) -> Curve:
        """(A + 2 : 4)."""
        return DoublingConstants(self.A + 2, 4 * self.one)

    @cached_property
    def B(self) -> Element:
        """The coefficient of y^2 on E'."""
        return 12 / self.A

    @cached_property
    def c(self) -> Element:
        """The constant of psi's x-coordinate."""
        return -self.A / (2 * self.A.conjugate())

    @cached_property
    def kappa(self) -> Element:
        """The constant of psi's y-coordinate, a square root of c^3."""
        return -(self.B ** ((self.p - 1) // 2)) * self.c / self.rho

    @cached_property
    def kappa_twist(self) -> Element:
        """The constant of the y-coordinate of psi'."""
        return self.kappa * self.B ** ((self.p - 1) // 2)

    @cached_property
    def K(self) -> Element:
        """The constant of the starting difference."""
        return 2 * self.kappa

    def psi(self, P: Point, *, twist: bool = False) -> Point:
        """Return psi(P) on E, or psi'(P) on E'.

        With n = (A^p / A)(x^2 + A x + 1), d = -2x and m = n' d - n d', slide 21 has the left side::

            x(psi(P)) = n^p / d^p                                   = c (x + A + 1/x)^p
            y(psi(P)) = -B^((p - 1) / 2) y^p m^p / (rho d^(2p))     = kappa y^p (1 - 1/x^2)^p
        """
        if P is None or not P[0]:
            return None
        x, y = P
        kappa = self.kappa_twist if twist else self.kappa
        return self.psi_x(XPoint(x, self.one)).affine(), psi_y(x.conjugate(), y.conjugate(), kappa)

    def psi_x(self, P: XPoint[Element]) -> XPoint[Element]:
        """Return x(psi(P))."""
        return psi_x(XPoint(P.X.conjugate(), P.Z.conjugate()), self.A.conjugate(), self.c)

    def images(self, x: Element) -> tuple[XPoint[Element], XPoint[Element], XPoint[Element]]:
        """Return psi, psi - 1 and psi + 1 of the points above x, on either curve."""
        P = XPoint(x, self.one)
        Q = self.psi_x(P)
        G = cross_term(x.conjugate(), y_squared(x, self.A) ** ((self.p + 1) // 2), self.K)
        # If Q = P or -P, which needs a point of order 3, one of the two is (0 : 0) for [2]P.
        minus, plus = (
            image if any(image) else x_double(P, self.doubling_constants)
            for image in psi_neighbours(x, Q, G, self.A)
        )
        return Q, minus, plus

    @cached_property
    def _in_sage(self) -> "SmithCurve":
        if not isinstance(self.A, PlainElement):
            return self
        F = quadratic_field(self.p)
        return SmithCurve(
            from_value(F, to_value(self.A)), from_value(F, to_value(self.rho)), self.p
        )

    @cached_property
    def _curves(self) -> list[Any]:
        """E and E', kept so that Sage remembers their orders."""
        A, B = self._in_sage.A, self._in_sage.B
        with _sage.without_primality_proofs():
            return [_sage.EllipticCurve(A.parent(), [0, A * b, 0, b**2, 0]) for b in (1, B)]

    def curve(self, *, twist: bool = False) -> Any:
        """Return E as a Sage curve, or E' with the coordinates (B x, B^2 y)."""
        return self._curves[bool(twist)]

    def order(self, *, twist: bool = False) -> int:
        """Return the number of points of E or E'. `curve().set_order` saves counting."""
        if twist and not self.B.is_square():
            return 2 * self.p**2 + 2 - self.order()
        return count_points(self.curve())

    def eigenvalue(self, N: int | None = None, *, twist: bool = False) -> int:
        """Return the scalar by which psi acts on the points of order N. Its square is 2 or -2.

        N is an odd prime that divides the order once, by default the largest.
        """
        return self.decomposition(N, twist=twist).eigenvalue

    @_sage.own_settings()
    def decomposition(self, N: int | None = None, *, twist: bool = False) -> Decomposition:
        """Return the reduced lattice for that N and its eigenvalue."""
        E, B = self.curve(twist=twist), self._in_sage.B if twist else 1
        N, P = prime_subgroup(E, self.order(twist=twist), N)
        x, y = self._in_sage.psi((P[0] / B, P[1] / B**2), twist=twist) or (0, 0)
        image = E(B * x, B**2 * y)
        return glv_decomposition(N, eigenvalue_on(P, image, N, ([-2, 0, 1], [2, 0, 1])))
