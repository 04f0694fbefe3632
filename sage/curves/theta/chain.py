"""A chain of e (2,2)-isogenies from E x E' to another product."""

from collections.abc import Sequence
from typing import NamedTuple

import isokat.curves.theta.gluing as gluing
import isokat.curves.theta.step as step
from isokat.base.errors import InputError
from isokat.base.notes import Note, unnoted
from isokat.curves.strategy import optimal_strategy
from isokat.curves.theta.canonical_model import canonical_coefficient, on_model
from isokat.curves.theta.errors import (
    GluingError,
    KernelError,
    SingularFactorError,
    SplittingError,
    StepError,
)
from isokat.curves.theta.gluing import PointPair
from isokat.curves.theta.splitting import on_first_factor, on_second_factor, product_coordinates
from isokat.curves.theta.structure import HS, H, Theta, double, reciprocal, surface
from isokat.curves.x_isogenies import multiply_repeatedly
from isokat.curves.xline import Curve, Points, XPoint, multiply, x_add, x_double
from isokat.fields.ring import Element


class SplitChain(NamedTuple):
    """The null point (a, b, c, d) of the product at the end, and the theta images of the points."""

    null: Theta[Element]
    images: Sequence[Theta[Element]]

    @property
    def first(self) -> Element:
        """The canonical coefficient of the first factor."""
        return canonical_coefficient(self.null[::2])

    @property
    def second(self) -> Element:
        """The canonical coefficient of the other factor."""
        return canonical_coefficient(self.null[:2])

    def on_first(self, A: Element) -> list[XPoint[Element]]:
        """Return the images on the first factor, in its model with coefficient A."""
        return [on_model(A, self.null[::2], on_first_factor(P)) for P in self.images]

    def on_second(self, A: Element) -> list[XPoint[Element]]:
        """Return the images on the other factor, in its model with coefficient A."""
        return [on_model(A, self.null[:2], on_second_factor(P)) for P in self.images]


def split_chain(
    curves: Sequence[Curve],
    T1: PointPair[Element],
    T2: PointPair[Element],
    e: int,
    points: Points = (),
    *,
    note: Note = unnoted,
) -> SplitChain:
    """Divide E x E' over F_p(i) by [4]T1 and [4]T2, for pairs of points of order 2^(e + 2).

    Each of `points` lies on E, and (P, 0) is mapped. A `RefusedError` is raised unless the
    chain passes through Jacobians alone, and ends on a product in the fixed position. That is what
    SQIsign's verifier demands; `isokat.isogenies.ProductIsogeny` takes every kernel that splits.
    """
    if e < 2:
        raise InputError("a chain from a product to a product needs at least two steps")
    Delta, kernel, images = glue(curves, T1, T2, e, points, note)
    stack, dual_nulls = [kernel], {}
    for s, plan in enumerate(optimal_strategy(e - 1, multiply=2, evaluate=1), start=2):
        null = H(Delta)
        if s < e and not all((*null, *HS(null))):
            raise StepError
        for doublings in plan.splits:
            (P1, P2), on = stack[-1], surface(null)
            for _ in range(doublings):
                P1, P2 = double(P1, on), double(P2, on)
            stack.append([P1, P2])
        Delta = next_dual_null(*stack.pop(), is_last=s == e)
        over_Delta = reciprocal(Delta)
        stack = [[step.image(P, over_Delta) for P in pair] for pair in stack]
        images = [step.image(P, over_Delta) for P in images]
        dual_nulls[s] = Delta
        note("dual_nulls", dual_nulls)
    note("product_null", product_coordinates(Delta))
    return split(Delta, images)


def glue(
    curves: Sequence[Curve],
    T1: PointPair[Element],
    T2: PointPair[Element],
    e: int,
    points: Points,
    note: Note = unnoted,
) -> tuple[Theta[Element], list[Theta[Element]], list[Theta[Element]]]:
    """Take the first step. Return Delta, the images of T1 and T2, and those of the points."""

    def doubled(times: int, pair: PointPair[Element]) -> PointPair[Element]:
        return [multiply_repeatedly(2, times, P, E) for P, E in zip(pair, curves, strict=True)]

    K1, K2 = doubled(e - 1, T1), doubled(e - 1, T2)
    note("K1", K1)
    note("K2", K2)
    for U, V, E in zip(doubled(2, K1), doubled(2, K2), curves, strict=True):
        if not (U.Z and V.Z) or x_double(U, E).Z or x_double(V, E).Z or U.affine() == V.affine():
            raise KernelError
    N = gluing.basis_change(doubled(1, K1), doubled(1, K2))
    note("N", N)
    u, v = HS(gluing.theta(K1, N)), HS(gluing.theta(K2, N))
    if u[3] or v[3] or not all((u[0], u[1], u[2], v[0], v[2])):
        raise GluingError
    Delta = gluing.glued_dual_null(u, v)
    note("gluing_dual_null", Delta)

    def image(
        T: PointPair[Element], K: PointPair[Element], over_J: Theta[Element]
    ) -> Theta[Element]:
        K_minus_T = [multiply(2 ** (e - 1) - 1, P, E) for P, E in zip(T, curves, strict=True)]
        K_plus_T = [x_add(*each) for each in zip(K, T, K_minus_T, strict=True)]
        return gluing.glued_point(gluing.theta(K_minus_T, N), gluing.theta(K_plus_T, N), over_J)

    kernel = [image(T1, K1, gluing.over_J1(u, Delta)), image(T2, K2, gluing.over_J2(v, Delta))]
    note("T1_glued", kernel[0])
    note("T2_glued", kernel[1])
    zero = XPoint(u[0] ** 0, u[3])
    images = [gluing.glued_axis_point(gluing.theta((P, zero), N), Delta) for P in points]
    return Delta, kernel, images


def next_dual_null(K1: Theta[Element], K2: Theta[Element], *, is_last: bool) -> Theta[Element]:
    """Return Delta after a step, for points of order 8. A valid last step may fail isotropy."""
    u, v = HS(K1), HS(K2)
    Delta = step.dual_null(u, v)
    if not all((u[0], u[1], *v)) or not (is_last or step.is_isotropic(u, Delta)):
        raise StepError
    return Delta


def split(Delta: Theta[Element], images: Sequence[Theta[Element]]) -> SplitChain:
    """Return the product that the last Delta is, or refuse."""
    a, b, c, d = null = product_coordinates(Delta)
    if not all(null) or a * d != b * c:
        raise SplittingError
    if (a**2) ** 2 == (b**2) ** 2:
        raise SingularFactorError
    return SplitChain(null, images)
