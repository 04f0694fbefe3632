"""The links of an isogeny on the x-line: quotients, and changes of coordinate between them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from isokat.backends.maps import Coefficients, Maps
from isokat.curves.xline import DoublingConstants
from isokat.fields.ring import Element


def load_curve(maps: Maps, A: Element) -> Any:
    """Return the x-line of y^2 = x^3 + A x^2 + x in a backend's form."""
    return maps.load(A + 2, maps.field(4))


def load_point(maps: Maps, x: Element) -> Any:
    """Return (x : 1) in a backend's form."""
    return maps.load(x, maps.field.one())


def affine(maps: Maps, P: Any) -> Element | None:
    """Return the x of a backend's point, or None at infinity."""
    X, Z = maps.store(P)
    return X / Z if Z else None


Recipe = tuple[Callable[..., "Link"], tuple[Any, ...]]
"""A function, and the arguments that it takes after a backend."""


class Link(ABC):
    """A map of this `degree` from the x-line of y^2 = x (x^2 + a x + b), given as `source`.

    `kernel_x` generates its kernel, and is None if no generator has its x in the field.
    """

    maps: Maps
    map: Any
    degree: int
    source: tuple[Element, Element]
    target: tuple[Element, Element]
    kernel_x: Element | None

    @abstractmethod
    def recipe(self) -> Recipe:
        """Return what makes the link again."""

    def on(self, maps: Maps) -> "Link":
        """Return the same link on another backend."""
        make, arguments = self.recipe()
        return make(maps, *arguments)


def leading_coefficient(maps: Maps, links: Sequence[Link]) -> Element:
    """Return the c for which the links together are x -> c x + O(1), from the image of 1 / e."""
    one, zero = maps.field.one(), maps.field.zero()
    X, _, _, Z_slope = maps.push_tangent([link.map for link in links], (one, zero, zero, one))
    return X / Z_slope


class Move(Link):
    """The change of coordinate x -> s x + r. It has no source or target of its own."""

    degree = 1

    def __init__(self, maps: Maps, s: Element, r: Element) -> None:
        self.maps, self.s, self.r = maps, s, r
        self.map = maps.fraction([(s, maps.field.zero()), (r, maps.field.one())])

    def recipe(self) -> Recipe:
        return Move, (self.s, self.r)


def move(maps: Maps, s: Element, r: Element) -> list[Link]:
    """Return the links of x -> s x + r: none for the identity."""
    return [] if s == 1 and not r else [Move(maps, s, r)]


def move_back(maps: Maps, s: Element, r: Element) -> list[Link]:
    """Return the links of the inverse of x -> s x + r."""
    return move(maps, 1 / s, -r / s)


class Quotient(Link):
    """The quotient of a Montgomery curve by K, which has order 4 or a prime and is not (0, 0).

    The curve and K are in the backend's form, and become Sage elements only on demand.
    """

    def __init__(self, maps: Maps, curve: Any, K: Any, degree: int) -> None:
        self.maps, self.degree, self._curve, self._K = maps, degree, curve, K
        self.image, self.map = maps.quotient(curve, K, degree)

    @classmethod
    def of(cls, maps: Maps, A: Element, x: Element, degree: int) -> "Quotient":
        """Return the quotient of the curve A by the point with this x."""
        return cls(maps, load_curve(maps, A), load_point(maps, x), degree)

    def _line(self, curve: Any) -> tuple[Element, Element]:
        return DoublingConstants(*self.maps.store(curve)).affine(), self.maps.field.one()

    @cached_property
    def source(self) -> tuple[Element, Element]:  # type: ignore[override]
        return self._line(self._curve)

    @cached_property
    def target(self) -> tuple[Element, Element]:  # type: ignore[override]
        return self._line(self.image)

    @cached_property
    def kernel_x(self) -> Element | None:  # type: ignore[override]
        return affine(self.maps, self._K)

    def recipe(self) -> Recipe:
        return Quotient.of, (self.source[0], self.kernel_x, self.degree)


class OriginQuotient(Link):
    """The quotient by (0, 0): x -> (x^2 + a x + b) / x. Its image may have no Montgomery model."""

    degree = 2

    def __init__(self, maps: Maps, a: Element, b: Element) -> None:
        one, zero = maps.field.one(), maps.field.zero()
        self.maps, self.kernel_x = maps, zero
        self.source, self.target = (a, b), (-2 * a, a**2 - 4 * b)
        self.map = maps.fraction([(one, zero), (a, one), (b, zero)])

    def recipe(self) -> Recipe:
        return OriginQuotient, self.source


class IrrationalDual(Link):
    """The dual of an odd `step` as a rational function, where its kernel has no x in the field."""

    kernel_x = None

    def __init__(self, maps: Maps, undone: Recipe, coefficients: Coefficients) -> None:
        step = undone[0](maps, *undone[1])
        self.maps, self.step, self._coefficients = maps, step, coefficients
        self.degree, self.source, self.target = step.degree, step.target, step.source
        self.map = maps.fraction(coefficients)

    def recipe(self) -> Recipe:
        return IrrationalDual, (self.step.recipe(), self._coefficients)
