"""The index system of `square_root_velu` without polynomials, so that it can be counted.

The resultant is taken as the product over all pairs of a giant step i and a baby step j. That is
linear in l, at about half of Costello and Hisil's cost, and needs memory for sqrt(l) points.
`pair_trees` gives the same products in less time where l is large.

For a point with (y, z) = (X - Z, X + Z), write Y = y^2 and W = z^2. On the Edwards curve (a : d),
the pair's two kernel points contribute W_i alpha_j + Y_i beta_j +- (y_i z_i) gamma_j to X and Z:

    alpha_j = Y g_j - W a_j,    beta_j = W g_j - Y d_j,    gamma_j = (y z) t_j,
    a_j = a (W_j - Y_j),  d_j = d (W_j - Y_j),  g_j = (a - d) Y_j + a_j,  t_j = 2 (a - d) y_j z_j.

See Bernstein et al., "Faster computation of isogenies of large prime degree" (IACR ePrint
2020/341).
"""

from functools import partial
from math import isqrt
from typing import Generic, NamedTuple

from isokat.curves.costello_hisil import evaluate_with_edwards_kernel, kernel_points
from isokat.curves.edwards import (
    EdwardsCurve,
    YPoint,
    to_edwards_curve,
    to_edwards_point,
    to_montgomery_curve,
)
from isokat.curves.x_isogenies import PointMap
from isokat.curves.xline import DoublingConstants, XPoint, ladder, x_add, x_double
from isokat.fields.ring import R, product

LEAST_DEGREE = 83
"""Below it, listing the whole kernel is as cheap."""


class SplitKernel(NamedTuple, Generic[R]):
    """(g, a, d, t) for j = 1, 3, ..., 2b - 1; (Y, W, y z) for i = 2b, 6b, ...; and the rest."""

    babies: list[tuple[R, R, R, R]]
    giants: list[tuple[R, R, R]]
    others: list[YPoint[R]]


def baby_steps(ell: int) -> int:
    """Return the number b of baby steps for a prime l, or 0 if the kernel is better listed."""
    return isqrt(ell) // 3 if ell >= LEAST_DEGREE else 0


def _squares(P: XPoint[R]) -> tuple[R, R, R]:
    y, z = to_edwards_point(P)
    return y**2, z**2, y * z


def _odd_multiples(P: XPoint[R], count: int, curve: DoublingConstants[R]) -> list[XPoint[R]]:
    twice, multiples = x_double(P, curve), [P, P]  # from -P on
    while len(multiples) <= count:
        multiples.append(x_add(multiples[-1], twice, multiples[-2]))
    return multiples[1:]


def split(K: XPoint[R], ell: int, b: int, curve: DoublingConstants[R]) -> SplitKernel[R]:
    """Return the kernel of K, of prime order l."""
    giants, others = divmod(ell // 2, 2 * b)
    a, a_minus_d = curve
    babies = []
    for Y, W, yz in map(_squares, _odd_multiples(K, b, curve)):
        difference, half_t = W - Y, a_minus_d * yz
        a_j = a * difference
        babies.append((a_minus_d * Y + a_j, a_j, a_j - a_minus_d * difference, half_t + half_t))
    rest = kernel_points(x_double(K, curve), 2 * others + 1, curve) if others else []
    return SplitKernel(
        babies,
        [_squares(P) for P in _odd_multiples(ladder(2 * b, K, curve), giants, curve)],
        [to_edwards_point(P) for P in rest],
    )


def quadratics(P: XPoint[R], kernel: SplitKernel[R]) -> list[tuple[R, R, R]]:
    """Return (alpha, gamma, beta) for each baby step."""
    Y, W, yz = _squares(P)
    return [
        (Y * g_j - W * a_j, yz * t_j, W * g_j - Y * d_j) for g_j, a_j, d_j, t_j in kernel.babies
    ]


def image_point(P: XPoint[R], kernel: SplitKernel[R], plus: R, minus: R) -> XPoint[R]:
    """Return the image of P, given the pairs' products for X and for Z."""
    X, Z = evaluate_with_edwards_kernel(P, kernel.others) if kernel.others else P
    return XPoint(X * plus**2, Z * minus**2)


def image_curve(
    curve: DoublingConstants[R], kernel: SplitKernel[R], ell: int, pairs_y: R, pairs_z: R
) -> DoublingConstants[R]:
    """Return the image by Moody and Shumow's formula, given the pairs' share of B_y and B_z."""
    B_y = product([pairs_y, *(P.Y for P in kernel.others)])
    B_z = product([pairs_z, *(P.Z for P in kernel.others)])
    a, d = to_edwards_curve(curve)
    return to_montgomery_curve(EdwardsCurve(a**ell * B_z**8, d**ell * B_y**8))


def evaluate(P: XPoint[R], kernel: SplitKernel[R]) -> XPoint[R]:
    """Return the image of any P."""
    plus, minus = [], []
    for alpha, gamma, beta in quadratics(P, kernel):
        terms = [(alpha * W_i + beta * Y_i, gamma * yz_i) for Y_i, W_i, yz_i in kernel.giants]
        plus.append(product(even + odd for even, odd in terms))
        minus.append(product(even - odd for even, odd in terms))
    return image_point(P, kernel, product(plus), product(minus))


def quotient(
    curve: DoublingConstants[R], K: XPoint[R], ell: int, b: int
) -> tuple[DoublingConstants[R], PointMap[R]]:
    """Return the image curve, and the map to it."""
    kernel = split(K, ell, b, curve)
    for_y, for_z = [], []
    for g_j, a_j, d_j, _ in kernel.babies:
        for_y.append(product(Y_i * g_j - W_i * a_j for Y_i, W_i, _ in kernel.giants))
        for_z.append(product(W_i * g_j - Y_i * d_j for Y_i, W_i, _ in kernel.giants))
    image = image_curve(curve, kernel, ell, product(for_y), product(for_z))
    return image, partial(evaluate, kernel=kernel)
