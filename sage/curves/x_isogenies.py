"""One isogeny, and a chain of them, on the x-line alone. No kernel is tested here.

The x-line does not tell a curve from its twist. `chains` adds the tests, and picks the right twist.
"""

from collections.abc import Callable, Sequence
from functools import partial

from isokat.base.errors import InputError, brief
from isokat.base.notes import Note, unnoted
from isokat.curves import small_degree
from isokat.curves.costello_hisil import evaluate_with_edwards_kernel
from isokat.curves.edwards import (
    EdwardsCurve,
    moody_shumow,
    to_edwards_curve,
    to_edwards_point,
    to_montgomery_curve,
    y_kernel_points,
)
from isokat.curves.strategy import Strategy
from isokat.curves.xline import DoublingConstants, XPoint, multiply, x_double
from isokat.fields.ring import R

PointMap = Callable[[XPoint[R]], XPoint[R]]
QuotientRule = Callable[
    [DoublingConstants[R], XPoint[R], int], tuple[DoublingConstants[R], PointMap[R]]
]


def multiply_repeatedly(m: int, times: int, P: XPoint[R], curve: DoublingConstants[R]) -> XPoint[R]:
    """Return x([m^times]P), for every P, by the cheapest formula for m."""
    if times < 0:
        raise InputError(f"times must not be negative, as {brief(times)} is")
    if m == 4:
        m, times = 2, 2 * times
    edwards = to_edwards_curve(curve)
    for _ in range(times):
        if m == 2:
            P = x_double(P, curve)
        elif m == 3:
            P = small_degree.x_triple(P, edwards)
        elif m == 5 and P.X and P.Z:
            P = small_degree.x_quintuple(P, curve)
        else:
            P = multiply(m, P, curve)
    return P


def quotient(
    curve: DoublingConstants[R], K: XPoint[R], degree: int
) -> tuple[DoublingConstants[R], PointMap[R]]:
    """Return the quotient by K and the map to it. K has order 2, 4 or odd, and is not (0, 0).

    Odd degrees take the eSIDH slides' hybrid: the kernel and the image curve on the Edwards model,
    and points on the Montgomery model.
    """
    if degree == 2:
        evaluate = partial(small_degree.evaluate_degree_2, K=to_edwards_point(K))
        return small_degree.image_of_degree_2(K), evaluate
    if degree == 4:
        return _four_isogeny(curve, K)
    if degree == 3:
        kernel, image = [to_edwards_point(K)], small_degree.image_of_degree_3(K)
    else:
        edwards = to_edwards_curve(curve)
        kernel = y_kernel_points(to_edwards_point(K), degree, edwards)
        image = moody_shumow(edwards, kernel)
    return to_montgomery_curve(image), partial(evaluate_with_edwards_kernel, kernel=kernel)


def _four_isogeny(
    curve: DoublingConstants[R], K: XPoint[R]
) -> tuple[DoublingConstants[R], PointMap[R]]:
    image, kernel = small_degree.image_of_degree_4(K)
    if kernel.Y and kernel.W:
        return image, partial(small_degree.evaluate_degree_4, kernel=kernel)
    edwards = to_edwards_curve(curve)
    if kernel.W:  # t = 1
        evaluate = partial(small_degree.evaluate_over_origin, curve=edwards)
        return small_degree.image_over_origin(edwards), evaluate
    negated = EdwardsCurve(edwards.d, edwards.a)  # x -> -x takes t = -1 to 1, and a to -a
    return (
        small_degree.image_over_origin(negated),
        lambda P: small_degree.evaluate_over_origin(XPoint(-P.X, P.Z), negated),
    )


def leading_coefficient(curve: DoublingConstants[R], K: XPoint[R], degree: int) -> R:
    """Return, up to a square, the c for which the map of `quotient` is c x + O(1).

    Velu's map has c = 1. So y^2 = f(x) goes to c y^2 = f'(x), a twist unless c is a square.
    """
    X, Z = K
    if degree % 2:
        return Z**2
    if degree == 2:
        return X * Z
    a, d = to_edwards_curve(curve)
    if X == Z or X == -Z:
        return -((d if X == Z else a) * curve.C24)
    return -2 * ((X**2 + Z**2) * X * Z)


def walk(
    curve: DoublingConstants[R],
    K: XPoint[R],
    degree: int,
    strategy: Strategy,
    points: Sequence[XPoint[R]],
    *,
    quotient: QuotientRule[R] = quotient,
    note: Note = unnoted,
) -> tuple[DoublingConstants[R], list[XPoint[R]]]:
    """Divide by K, of order degree^steps, one `quotient` at a time; push the points through."""
    stack = [*points, K]
    for step in strategy:
        for b in step.splits:
            stack.append(multiply_repeatedly(degree, b, stack[-1], curve))
        T = stack.pop()
        curve, evaluate = quotient(curve, T, degree)
        note("isogeny", (degree, T, curve))
        stack = [evaluate(P) for P in stack]
    return curve, stack
