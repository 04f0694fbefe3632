"""Velu's formulas on Weierstrass curves with full points: the slow, obviously right route.

Velu, "Isogenies entre courbes elliptiques". The fast formulas are tested against these.
"""

from collections.abc import Sequence

from isokat.base.errors import LimitError, RefusedError
from isokat.curves.weierstrass import Point, WeierstrassCurve
from isokat.fields.ring import Element

__all__ = ["cyclic_kernel", "image_curve", "image_point"]

MAX_DEGREE = 2**16

Kernel = Sequence[tuple[Element, Element]]
"""Every point of a finite subgroup except infinity."""


def cyclic_kernel(curve: WeierstrassCurve, K: Point) -> Kernel:
    """Return K, [2]K, ... up to the last multiple before infinity."""
    if K is not None and K[1] ** 2 != curve.y_squared(K[0]):
        raise RefusedError("K does not lie on the curve")
    kernel, multiple = [], K
    while multiple is not None:
        kernel.append(multiple)
        if len(kernel) >= MAX_DEGREE:
            raise LimitError(f"the kernel has more than {MAX_DEGREE} points")
        multiple = curve.add(multiple, K)
    return kernel


def image_curve(curve: WeierstrassCurve, kernel: Kernel) -> WeierstrassCurve:
    """Return the quotient of the curve by a kernel of any order, as `cyclic_kernel` lists it.

    With f the right-hand side, and sums over the kernel, v = sum f'(x_Q) and
    w = sum (2 y_Q^2 + x_Q f'(x_Q)).

    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> E = WeierstrassCurve(F(0), F(1), F(0))
    >>> image_curve(E, cyclic_kernel(E, (F(178), F(52)))).montgomery_coefficients()
    [158]
    """
    a2, a4, a6 = curve
    v = sum(curve.derivative(x) for x, _ in kernel)
    w = sum(2 * y**2 + x * curve.derivative(x) for x, y in kernel)
    return WeierstrassCurve(a2, a4 - 5 * v, a6 - 4 * a2 * v - 7 * w)


def image_point(curve: WeierstrassCurve, kernel: Kernel, P: Point) -> Point:
    """Return the image of P: add to each coordinate its change from Q to P + Q, over the kernel.

    P must lie on the curve.
    """
    if P is None:
        return None
    x, y = P
    for Q in kernel:
        translate = curve.add(P, Q)
        if translate is None:
            return None
        x, y = x + translate[0] - Q[0], y + translate[1] - Q[1]
    return x, y
