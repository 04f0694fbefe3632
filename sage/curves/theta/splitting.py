"""From the end of a chain back to two Montgomery curves, in one fixed position."""

from isokat.curves.theta.structure import H, Theta
from isokat.fields.ring import Element, R


def product_coordinates(dual: Theta[R]) -> Theta[R]:
    """Return the (a, b, c, d) for a dual null point. It is a product if a d = b c. Cost: 4a."""
    return dual[0] + dual[2], dual[1] + dual[3], dual[1] - dual[3], dual[0] - dual[2]


def on_first_factor(P: Theta[Element]) -> tuple[Element, Element]:
    """Return a point's theta coordinates (y : z) on the factor whose null point is (a : c)."""
    t = product_coordinates(H(P))
    return (t[0], t[2]) if t[0] or t[2] else (t[1], t[3])


def on_second_factor(P: Theta[Element]) -> tuple[Element, Element]:
    """Return a point's theta coordinates (y : z) on the factor whose null point is (a : b)."""
    t = product_coordinates(H(P))
    return (t[0], t[1]) if t[0] or t[1] else (t[2], t[3])
