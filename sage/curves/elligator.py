"""A point on the curve and a point on its twist, for one Legendre symbol.

Elligator for CSIDH, as Onuki et al. (2019) use it in Remark 1. It needs p = 3 mod 4.

See Onuki et al., "A Faster Constant-time Algorithm of CSIDH keeping Two Points" (IACR ePrint
2019/353).
"""

from isokat.curves.xline import Curve, XPoint, to_coefficient
from isokat.fields.ring import Element

__all__ = ["candidates", "elligator"]


def candidates(curve: Curve, u: Element) -> tuple[XPoint[Element], XPoint[Element], Element]:
    """Return v = a / (u^2 - 1), -v - a, and a value that is a square if v lies on the curve.

    The right-hand sides at the two differ by the non-square -u^2, for any u but 0, 1 and -1. At
    a = 0 both would be 0, so v = u is chosen instead; it is computed on every curve, so that the
    work does not show when a walk meets a = 0. Cost: 6M + 2S + 7a.
    """
    A, C = to_coefficient(curve)
    w = u**2 - 1
    Z = C * w
    uZ = u * Z
    X = A if A else uZ
    other_X = -(X + A * w)
    return XPoint(X, Z), XPoint(other_X, Z), X * Z * (Z**2 - X * other_X)


def elligator(curve: Curve, u: Element) -> tuple[XPoint[Element], XPoint[Element]]:
    """Return P_0 in E[pi - 1] and P_1 in E[pi + 1], for u other than 0, 1 and -1.

    On each side the map reaches at least (p - 3) / 2 points, none of order 1 or 2. At most
    (p + 1) / 3 - 2 such points lack a given odd torsion, so a walk ends on the smallest fields too.

    >>> from isokat.curves.xline import montgomery_curve
    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> [P.affine() for P in elligator(montgomery_curve(F, 6), F(2))]
    [2, 411]
    """
    P, other, y_squared = candidates(curve, u)
    return (P, other) if y_squared.is_square() else (other, P)
