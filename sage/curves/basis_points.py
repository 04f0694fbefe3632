"""The points from which compression builds a torsion basis of y^2 = x^3 + a x^2 + x.

Both parties must find the same basis from the curve alone. Which candidates are kept is decided
in `isokat.backends.torsion_groups`.
"""

from isokat.curves.xline import y_squared
from isokat.fields.ring import Element


def entangled_difference(a: Element, x: Element, i: Element, r: int) -> Element:
    """Return x(R1 - R2) for the two points of `elligator_two.candidates(a, 2i, r)`.

    The first has x. As 2i r^2 = (r + ri)^2, the choice y2 = (r + ri) y1 fixes their relative sign.
    """
    return (r + 1 + r * i) ** 2 * y_squared(x, a) / (2 * x + a) ** 2


def twice_y_product(a: Element, x1: Element, x2: Element, difference: Element) -> Element:
    """Return 2 y1 y2 for the points whose difference has the given x, by the chord rule."""
    return (difference + a + x1 + x2) * (x1 - x2) ** 2 - y_squared(x1, a) - y_squared(x2, a)
