"""Isogenies of any odd degree l = 2d + 1 between Montgomery curves.

The formulas are as in Heo et al. (2020), section 3.1. A kernel is x(K), x([2]K), ..., x([d]K).

See Costello and Hisil, "A simple and compact algorithm for SIDH with arbitrary degree isogenies"
(IACR ePrint 2017/504). Renes, "Computing isogenies between Montgomery curves using the action of
(0,0)" (IACR ePrint 2017/1198).
"""

from collections.abc import Sequence

from isokat.base.errors import InputError
from isokat.curves.edwards import YPoint, to_edwards_point
from isokat.curves.xline import DoublingConstants, XPoint, x_add, x_double
from isokat.fields.ring import Element, R, product

__all__ = [
    "evaluate",
    "evaluate_with_edwards_kernel",
    "kernel_points",
    "theorem_1",
    "theorem_1_map",
]


def half_degree(ell: int) -> int:
    """Return d = (l - 1) / 2."""
    if ell < 3 or ell % 2 == 0:
        raise InputError(f"the degree must be odd and at least 3, not {ell}")
    return (ell - 1) // 2


def kernel_points(K: XPoint[R], ell: int, curve: DoublingConstants[R]) -> list[XPoint[R]]:
    """Return the kernel that K, of odd order l, generates.

    Nothing is computed for l = 3. Otherwise, Cost: (4d - 4)M + (2d - 2)S + (6d - 8)a.
    """
    d = half_degree(ell)
    kernel = [K] if d == 1 else [K, x_double(K, curve)]
    while len(kernel) < d:
        kernel.append(x_add(kernel[-1], K, kernel[-2]))
    return kernel


def theorem_1(a: Element, b: Element, xs: Sequence[Element]) -> tuple[Element, Element]:
    """Return (a', b') of the image of b y^2 = x^3 + a x^2 + x, from the kernel's affine x.

    Heo et al., Theorem 1, equation (1).

    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> theorem_1(F(0), F(1), [F(178)])[0]
    158
    """
    sigma = sum(xs)
    sigma_tilde = sum(1 / x for x in xs)
    pi = product(xs)
    return (6 * sigma_tilde - 6 * sigma + a) * pi**2, b * pi**2


def theorem_1_map(x: Element, y: Element, xs: Sequence[Element]) -> tuple[Element, Element]:
    """Return (f(x), y f'(x)) for a point outside the kernel: Theorem 1, equation (2)."""
    g, g_derivative = 1, 0  # f = x g^2, by the product rule
    for x_i in xs:
        factor = (x * x_i - 1) / (x - x_i)
        factor_derivative = (1 - x_i**2) / (x - x_i) ** 2
        g, g_derivative = g * factor, g_derivative * factor + g * factor_derivative
    return x * g**2, y * (g**2 + 2 * x * g * g_derivative)


def evaluate(P: XPoint[R], kernel: Sequence[XPoint[R]]) -> XPoint[R]:
    """Return the image of any P. Heo et al., equations (3) and (4).

    Cost: (4d)M + 2S + (4d + 2)a.
    """
    return evaluate_with_edwards_kernel(P, [to_edwards_point(K) for K in kernel])


def evaluate_with_edwards_kernel(P: XPoint[R], kernel: Sequence[YPoint[R]]) -> XPoint[R]:
    """Return the image of P, given each kernel point as (X_i - Z_i : X_i + Z_i).

    Several evaluations can share those sums. Cost: (4d)M + 2S + (2d + 2)a.
    """
    X, Z = P
    minus, plus = X - Z, X + Z
    terms = [(minus * plus_i, plus * minus_i) for minus_i, plus_i in kernel]
    return XPoint(
        X * product(u + v for u, v in terms) ** 2,
        Z * product(u - v for u, v in terms) ** 2,
    )
