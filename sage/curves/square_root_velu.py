"""Isogenies of large odd degree from about sqrt(l) kernel points.

The method is that of Bernstein, De Feo, Leroux and Smith, "Faster computation of isogenies of large
prime degree", to which Heo et al. (2020) point in Remark 4. Everything that Costello and Hisil need
is a value of the kernel polynomial h(x) = prod (x - x([s]K)), over s = 1, 3, ..., l - 2. Most such
s are i + j or i - j for a giant step i and a baby step j, and those factors of h are a resultant.

See Bernstein et al., "Faster computation of isogenies of large prime degree" (IACR ePrint
2020/341).
"""

from collections.abc import Callable
from math import isqrt
from typing import NamedTuple

from isokat import _sage
from isokat.curves.costello_hisil import half_degree
from isokat.curves.point_order import require_order
from isokat.curves.xline import biquadratics, montgomery_curve, multiply, x_point
from isokat.fields.ring import Element

__all__ = ["image_coefficient", "image_x", "kernel_polynomial"]


class IndexSystem(NamedTuple):
    """Steps for which the sums i +- j and the rest give each of 1, 3, ..., l - 2 once."""

    giant: range
    baby: range
    rest: range


def index_system(ell: int) -> IndexSystem:
    """Return b baby steps and about as many giant steps, with b near sqrt(l) / 2.

    >>> [list(steps) for steps in index_system(23)]
    [[4, 12], [1, 3], [17, 19, 21]]
    """
    d = half_degree(ell)
    b = isqrt(d // 2)
    covered = 4 * b * (d // (2 * b)) if b else 0
    giant = range(2 * b, covered, 4 * b) if b else range(0)
    return IndexSystem(giant, range(1, 2 * b, 2), range(covered + 1, ell - 1, 2))


def kernel_polynomial(a: Element, x_K: Element, ell: int) -> Callable[[Element], Element]:
    """Return the function h, up to a constant factor, which every use of it cancels.

    A kernel point whose order is not l is refused.
    """
    F = x_K.parent()
    curve, K = montgomery_curve(F, a), x_point(F, x_K)
    require_order(K, 2 * half_degree(int(ell)) + 1, curve)
    giant, baby, rest = ([multiply(s, K, curve).affine() for s in S] for S in index_system(ell))
    ring = _sage.PolynomialRing(F, "Z")
    Z = ring.gen()
    h_giant = ring.prod(Z - x_i for x_i in giant)

    def h(x: Element) -> Element:
        quadratics = (biquadratics(Z, ring(x_j), ring(a), ring.one()) for x_j in baby)
        E_baby = ring.prod(F_0 * x**2 + F_1 * x + F_2 for F_0, F_1, F_2 in quadratics)
        pairs = h_giant.resultant(E_baby) if giant else F(1)
        return pairs * F.prod(x - x_s for x_s in rest)

    return h


def image_coefficient(a: Element, h: Callable[[Element], Element], ell: int) -> Element:
    """Return a' by Moody and Shumow's formula, in which B_y / B_z = +-h(1) / h(-1).

    h must be the `kernel_polynomial` for this a and l.

    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> image_coefficient(F(0), kernel_polynomial(F(0), F(178), 3), 3)
    158
    """
    d = ((a - 2) / (a + 2)) ** ell * (h(1) / h(-1)) ** 8
    return 2 * (1 + d) / (1 - d)


def image_x(x: Element, h: Callable[[Element], Element], ell: int) -> Element | None:
    """Return x^l (h(1 / x) / h(x))^2, which is Theorem 1's f(x), or None in the kernel."""
    if x == 0:
        return x
    denominator = h(x)
    return x**ell * (h(1 / x) / denominator) ** 2 if denominator else None
