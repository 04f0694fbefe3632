"""A frame for proving formulas: run them on indeterminates, and compare with the group law.

An identity over Q(x, y, ...) holds for generic points in every characteristic that divides none of
its constants. Exceptional points are for exhaustive tests at toy sizes.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, brief
from isokat.base.integers import is_probable_prime
from isokat.checks.results import Check, proved
from isokat.curves import velu
from isokat.curves.weierstrass import Point, WeierstrassCurve
from isokat.curves.xline import DoublingConstants, XPoint
from isokat.fields.ring import Element

GROUP_LAW = "the affine group law"

Identity = tuple[Any, Element]
"""What a formula returned, as an element or a projective pair (X, Z), and the affine truth."""


def indeterminates(names: str) -> tuple[Element, ...]:
    """Return the generators of the field Q(names), for two or more names apart by spaces."""
    return tuple(_sage.PolynomialRing(_sage.QQ, names.split()).fraction_field().gens())


def point_of(x: Element, scale: Element) -> XPoint[Element]:
    """Return (X : Z) with Z = `scale`."""
    return XPoint(x * scale, scale)


def constants_of(a: Element, scale: Element) -> DoublingConstants[Element]:
    """Return (A + 2C : 4C) with C = `scale`."""
    return DoublingConstants((a + 2) * scale, 4 * scale)


def prove(
    name: str, against: str, identities: Callable[[], Iterable[Identity]], *, modulo: Any = None
) -> Check:
    """Check identities of rational functions, or on the zeros of the polynomial `modulo`.

    A projective pair whose Z vanishes fails, so that (0 : 0) proves nothing.

    >>> x, y = indeterminates("x y")
    >>> bool(prove("a square", "the product", lambda: [((x * x - y * y, x - y), x + y)]))
    True
    >>> bool(prove("a square", "the product", lambda: [((x * x + y * y, x - y), x + y)]))
    False
    """
    method = f"run over a fraction field against {against}"
    try:
        verdicts = [_holds(found, truth, modulo) for found, truth in identities()]
    except ZeroDivisionError:
        return proved(name, False, method, "it divides by zero")
    if not verdicts:
        raise ValueError(f"{name}: there is no identity to prove")
    evidence = f"{sum(verdicts)} of {len(verdicts)} identities hold"
    return proved(name, all(verdicts), method, evidence)


def _holds(found: Any, truth: Element, modulo: Any) -> bool:
    X, Z = found if isinstance(found, tuple) else (found, 1)
    X, Z, truth = map(_sage.Sequence([X, Z, truth]).universe().fraction_field(), (X, Z, truth))
    if modulo is None:
        return bool(Z != 0 and truth * Z == X)
    left = X.numerator() * Z.denominator() * truth.denominator()
    right = Z.numerator() * X.denominator() * truth.numerator()
    units = (Z.numerator(), Z.denominator(), X.denominator(), truth.denominator())
    return all(modulo.gcd(u).is_constant() for u in units) and bool(modulo.divides(left - right))


@dataclass(frozen=True)
class GenericCurve:
    """The curve b y^2 = x^3 + a x^2 + c x under the affine group law; c = 1 is Montgomery's.

    Its points are those of `weierstrass`, whose coordinates are (b x, b^2 y).
    """

    a: Element
    b: Element
    c: int = 1

    @classmethod
    def through(cls, a: Element, x: Element, c: int = 1) -> tuple["GenericCurve", Point]:
        """Return the twist on which x has a point, and that point."""
        curve = cls(a, x**3 + a * x**2 + c * x, c)
        return curve, curve.point(x, 1)

    @classmethod
    def through_two(
        cls, x_P: Element, x_Q: Element, y_Q: Element, c: int = 1
    ) -> tuple["GenericCurve", Point, Point]:
        """Return the curve through (x_P, 1) and (x_Q, y_Q), and those two generic points."""
        a = (x_Q**3 + c * x_Q - y_Q**2 * (x_P**3 + c * x_P)) / (y_Q**2 * x_P**2 - x_Q**2)
        curve, P = cls.through(a, x_P, c)
        return curve, P, curve.point(x_Q, y_Q)

    @property
    def weierstrass(self) -> WeierstrassCurve:
        """The model whose `add` and `multiply` are the truth."""
        return WeierstrassCurve(self.a * self.b, self.c * self.b**2, 0 * self.b)

    def point(self, x: Element, y: Element) -> Point:
        """Return the point (x, y)."""
        return self.b * x, self.b**2 * y

    def x(self, P: Point) -> Element:
        """Return the x-coordinate of a finite point."""
        if P is None:
            raise ZeroDivisionError("the point is at infinity")
        return P[0] / self.b


def require_odd_prime(ell: int) -> None:
    """Refuse another degree. Its division polynomial also vanishes on points of lower order."""
    if ell == 2 or not is_probable_prime(int(ell)):
        raise InputError(f"proofs need an odd prime degree, and {brief(ell)} is not one")


class GenericIsogeny:
    """Velu's isogeny of odd prime degree l from y^2 = x^3 + a x^2 + c x, with x = k in its kernel.

    Its values hold modulo `relation`, the division polynomial. The image is moved so that (0, 0)
    maps to (0, 0), and x is multiplied by the square `scale`; see `normal_form`.
    """

    def __init__(self, ell: int, a: Element, k: Element, c: int = 1) -> None:
        require_odd_prime(ell)
        self.curve, K = GenericCurve.through(a, k, c)
        E, b = self.curve.weierstrass, self.curve.b
        multiples = [K]
        for _ in range(ell // 2):
            multiples.append(E.add(multiples[-1], K))
        *self.xs, beyond = map(self.curve.x, multiples)
        self.relation = (beyond - self.xs[-1]).numerator()
        kernel = [(Q[0], sign * Q[1]) for Q in multiples[:-1] if Q for sign in (1, -1)]
        a2, a4, a6 = velu.image_curve(E, kernel)
        self._image = WeierstrassCurve(a2 / b, a4 / b**2, a6 / b**3)
        self._origin = self._velu_x(0)
        self.scale = _sage.prod(self.xs) ** 2
        self.image_coefficient = self.scale * (3 * self._origin + self._image.a2)

    def _velu_x(self, x: Element) -> Element:
        return x + sum(velu_term(self.curve, x, x_Q) for x_Q in self.xs)

    def image_x(self, x: Element) -> Element:
        """Return the image of x on the curve with `image_coefficient`."""
        return self.scale * (self._velu_x(x) - self._origin)

    def normal_form(self) -> list[Identity]:
        """Return the identities that make the image y^2 = x^3 + a' x^2 + c x, and not its twist."""
        return [
            (self._image.y_squared(self._origin), 0),
            (self._image.derivative(self._origin), self.curve.c / self.scale**2),
        ]


def velu_term(curve: GenericCurve, x: Element, x_Q: Element) -> Element:
    """Return x(P + Q) + x(P - Q) - 2 x(Q), what Q and -Q add to Velu's map, without any y."""
    plain = WeierstrassCurve(curve.a, curve.c, 0)
    return 2 * plain.derivative(x_Q) / (x - x_Q) + 4 * plain.y_squared(x_Q) / (x - x_Q) ** 2
