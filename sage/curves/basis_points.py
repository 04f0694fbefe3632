"""The points from which compression builds a torsion basis of y^2 = x^3 + a x^2 + x.

Both parties must find the same basis from the curve alone. The formulas take Sage's elements or
`Gaussian`s; which candidates are kept is decided in `isokat.protocols.torsion`.
"""

from isokat.curves.xline import y_squared
from isokat.fields.ring import Element


def elligator(a: Element, U: Element, r: int) -> tuple[Element, Element]:
    """Return x = -a / (1 + U r^2) and -x - a, the two candidates of Elligator 2.

    Their values of y^2 differ by the factor U r^2. If U is a non-square, exactly one is on the
    curve; if it is a square, both are or neither is.
    """
    x = -a / (1 + U * r**2)
    return x, -x - a


def entangled_difference(a: Element, x: Element, i: Element, r: int) -> Element:
    """Return x(R1 - R2) for the two points of `elligator(a, 2i, r)`, the first of which has x.

    As 2i r^2 = (r + ri)^2, the choice y2 = (r + ri) y1 fixes the relative sign without a root.
    """
    return (r + 1 + r * i) ** 2 * y_squared(x, a) / (2 * x + a) ** 2


def difference_equation(a: Element, x1: Element, x2: Element) -> tuple[Element, Element, Element]:
    """Return (u, v, w) such that x(R1 - R2) and x(R1 + R2) are the roots of u x^2 - v x + w."""
    return (
        (x1 - x2) ** 2,
        2 * ((x1 * x2 + 1) * (x1 + x2) + 2 * a * x1 * x2),
        (x1 * x2 - 1) ** 2,
    )


def twice_y_product(a: Element, x1: Element, x2: Element, difference: Element) -> Element:
    """Return 2 y1 y2 for the points whose difference has the given x, by the chord rule."""
    return (difference + a + x1 + x2) * (x1 - x2) ** 2 - y_squared(x1, a) - y_squared(x2, a)
