"""The lowest layers on either backend: field arithmetic, the ladder and one odd isogeny."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from isokat.backends import choose
from isokat.backends.elements import element_field
from isokat.curves.costello_hisil import evaluate, kernel_points
from isokat.curves.image_curve import by_meyer_reith
from isokat.curves.xline import XPoint, montgomery_curve, multiply, x_point, y_squared
from isokat.fields.encoding import Pair
from isokat.fields.finite import square_root
from isokat.fields.ring import Element
from isokat.native import core

V = TypeVar("V", int, Pair)


class Line(Protocol[V]):
    """Operations on values of F_p or of F_p^2. An x of None is the point at infinity."""

    def add(self, a: V, b: V) -> V: ...
    def subtract(self, a: V, b: V) -> V: ...
    def multiply(self, a: V, b: V) -> V: ...
    def square(self, a: V) -> V: ...
    def is_square(self, a: V) -> bool: ...

    def invert(self, a: V) -> V:
        """Return 1 / a, and 0 for 0."""

    def square_root(self, a: V) -> V | None:
        """Return the root that `isokat.fields.square_root` chooses, or None for a non-square."""

    def ladder(self, A: V, m: int, x: V | None) -> V | None:
        """Return x([m]P) on the curve A or its twist, for every m and x."""

    def odd_isogeny(
        self, A: V, degree: int, kernel_x: V, xs: Sequence[V | None]
    ) -> tuple[V, list[V | None]]:
        """Return the image curve and the images of `xs`; the kernel point has order `degree`."""


class ReferenceLine(Generic[V]):
    """`Line` on Sage's field elements and the formulas of `isokat.curves`."""

    def __init__(self, p: int, degree: int = 1) -> None:
        field = element_field(p, degree, "reference")
        self.field, self.element = field.field, field.element
        self.value: Callable[[Element], V] = field.value

    def point(self, x: V | None) -> XPoint[Element]:
        """Return the projective point for an affine value."""
        return x_point(self.field, None if x is None else self.element(x))

    def affine(self, P: XPoint[Element]) -> V | None:
        """Return the affine value of a projective point."""
        return None if P.is_infinity() else self.value(P.affine())

    def add(self, a: V, b: V) -> V:
        return self.value(self.element(a) + self.element(b))

    def subtract(self, a: V, b: V) -> V:
        return self.value(self.element(a) - self.element(b))

    def multiply(self, a: V, b: V) -> V:
        return self.value(self.element(a) * self.element(b))

    def square(self, a: V) -> V:
        return self.value(self.element(a) ** 2)

    def is_square(self, a: V) -> bool:
        return bool(self.element(a).is_square())

    def invert(self, a: V) -> V:
        element = self.element(a)
        return self.value(1 / element if element else element)

    def square_root(self, a: V) -> V | None:
        return self.value(square_root(self.element(a))) if self.is_square(a) else None

    def ladder(self, A: V, m: int, x: V | None) -> V | None:
        curve = montgomery_curve(self.field, self.element(A))
        return self.affine(multiply(m, self.point(x), curve))

    def odd_isogeny(
        self, A: V, degree: int, kernel_x: V, xs: Sequence[V | None]
    ) -> tuple[V, list[V | None]]:
        curve = montgomery_curve(self.field, self.element(A))
        kernel = kernel_points(self.point(kernel_x), degree, curve)
        images = [self.affine(evaluate(self.point(x), kernel)) for x in xs]
        return self.value(by_meyer_reith(curve, kernel).affine()), images


def prime_line(p: int, backend: str) -> Line[int]:
    """Return the operations over F_p."""
    return choose(backend, native=core.Line, reference=ReferenceLine[int])(p, 1)


def quadratic_line(p: int, backend: str) -> Line[Pair]:
    """Return the operations over F_p(i)."""
    return choose(backend, native=core.Line, reference=ReferenceLine[Pair])(p, 2)


def least_kernel(line: Line[int], p: int, A: int, ell: int, sign: int) -> int:
    """Return x([(p + 1) / l]P), for the least x(P) >= 2 on that side which gives a point."""
    xs = (x for x in range(2, p) if line.is_square(sign * y_squared(x, A) % p))
    return next(filter(None, (line.ladder(A, (p + 1) // ell, x) for x in xs)))
