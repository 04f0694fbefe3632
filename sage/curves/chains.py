"""Isogenies of degree s^n as chains of n steps along a strategy, where s is 4 or a prime."""

from collections.abc import Callable, Sequence
from functools import partial

from isokat.base.errors import RefusedError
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


def multiply_repeatedly(m: int, times: int, P: XPoint[R], curve: DoublingConstants[R]) -> XPoint[R]:
    """Return x([m^times]P), for every P, by the cheapest formula for m."""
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


def isogeny(
    curve: DoublingConstants[R], K: XPoint[R], degree: int
) -> tuple[DoublingConstants[R], PointMap[R]]:
    """Return the quotient by K and the map to it. K has order `degree`: 2, 4 or any odd number.

    Odd degrees take the eSIDH slides' hybrid: the kernel and the image curve on the Edwards model,
    and points on the Montgomery model.
    """
    if degree == 2:
        if not K.X:
            raise RefusedError("the kernel (0, 0) has no 2-isogeny of this form")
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


def _require_order(K: XPoint[R], degree: int, curve: DoublingConstants[R]) -> None:
    if not (curve.C24 and all(to_edwards_curve(curve))):
        raise RefusedError("singular curve: A^2 = 4")
    T, prime = (x_double(K, curve), 2) if degree == 4 else (K, degree)
    if T.is_infinity() or not multiply_repeatedly(prime, 1, T, curve).is_infinity():
        raise RefusedError("the kernel's generator does not have the order of the chain")


def chain(
    curve: DoublingConstants[R],
    K: XPoint[R],
    degree: int,
    strategy: Strategy,
    points: Sequence[XPoint[R]] = (),
) -> tuple[DoublingConstants[R], list[XPoint[R]]]:
    """Return the quotient by K, and the images of the points.

    K is refused unless its order is degree^steps, which the first kernel shows.

    >>> from isokat.curves.strategy import evaluation_strategy
    >>> from isokat.curves.xline import montgomery_curve, x_point
    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> chain(montgomery_curve(F, 0), x_point(F, 178), 3, evaluation_strategy(1))[0].affine()
    158
    """
    stack = [*points, K]
    for number, step in enumerate(strategy):
        for b in step.splits:
            stack.append(multiply_repeatedly(degree, b, stack[-1], curve))
        generator = stack.pop()
        if number == 0:
            _require_order(generator, degree, curve)
        curve, evaluate = isogeny(curve, generator, degree)
        stack = [evaluate(P) for P in stack]
    return curve, stack
