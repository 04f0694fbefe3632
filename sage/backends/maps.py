"""Maps of the x-line over a user's Sage field, which are kept so that points can follow later.

A point (X : Z), a curve (A + 2C : 4C) and a map are each in the backend's own form.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from isokat.backends import choose
from isokat.base.errors import RefusedError
from isokat.curves import pair_trees, split_kernel, x_isogenies
from isokat.curves.xline import DoublingConstants, XPoint
from isokat.fields.dual import Dual
from isokat.fields.finite import Field
from isokat.fields.quadratic import GaussianCoordinates
from isokat.fields.ring import Element
from isokat.native import core

Coefficients = Sequence[tuple[Element, Element]]
"""Those of a numerator and a denominator, in pairs from the highest power down."""


def _evaluate_fraction(coefficients: Coefficients, P: XPoint[Element]) -> XPoint[Element]:
    (n_top, d_top), (n_next, d_next), *lower = coefficients
    X, Z = P
    numerator, denominator, Z_power = X * n_top + Z * n_next, X * d_top + Z * d_next, Z
    for n, d in lower:
        Z_power *= Z
        numerator, denominator = numerator * X + Z_power * n, denominator * X + Z_power * d
    return XPoint(numerator, denominator)


class ReferenceMaps:
    """What an isogeny needs, by the formulas of `isokat.curves`, on points of any extension."""

    name = "reference"
    trees_from = 2**10  # the least degree at which trees beat the plain product over pairs

    def __init__(self, field: Field) -> None:
        self.field = field

    def load(self, first: Element, second: Element) -> Any:
        """Return the point or the curve (first : second)."""
        return XPoint(first, second)

    def store(self, pair: Any) -> tuple[Element, Element]:
        """Invert `load`, up to a common factor."""
        return pair[0], pair[1]

    def is_infinity(self, P: Any) -> bool:
        return not P.Z

    def multiply(self, m: int, times: int, P: Any, curve: Any) -> Any:
        """Return [m^times]P, for m >= 1."""
        return x_isogenies.multiply_repeatedly(m, times, P, DoublingConstants(*curve))

    def fraction(self, coefficients: Coefficients) -> Any:
        """Return the map of a rational function in lowest terms."""
        return partial(_evaluate_fraction, coefficients)

    def quotient(self, curve: Any, K: Any, degree: int) -> tuple[Any, Any]:
        """Return the image curve and the map. K has order 4 or a prime, and is not (0, 0)."""
        if b := split_kernel.baby_steps(degree):
            by_trees = degree >= self.trees_from and pair_trees.is_in_finite_field(K.X)
            quotient = pair_trees.quotient if by_trees else split_kernel.quotient
            return quotient(DoublingConstants(*curve), K, degree, b)
        return x_isogenies.quotient(DoublingConstants(*curve), K, degree)

    def push(self, maps: Sequence[Any], P: Any) -> Any:
        """Apply the maps in order."""
        for f in maps:
            P = f(P)
        return P

    def push_tangent(self, maps: Sequence[Any], P: Sequence[Element]) -> Sequence[Element]:
        """Apply them to (X + X' e : Z + Z' e) with e^2 = 0, given as (X, X', Z, Z')."""
        X, Z = self.push(maps, XPoint[Any](Dual(*P[:2]), Dual(*P[2:])))
        return X.value, X.slope, Z.value, Z.slope


class NativeMaps:
    """The same on the native loops."""

    name = "native"
    trees_from = 2**12

    def __init__(self, field: Field) -> None:
        if reason := _why_not_native(field):
            raise RefusedError(f'the native backend {reason}; use backend="reference"')
        self.field = field
        self._loops = core.LineMaps(int(field.characteristic()), int(field.degree()))
        self._value: Callable[[Element], Any] = int
        self._element: Callable[[Any], Element] = field
        if field.degree() == 2:
            chart = GaussianCoordinates(field)
            self._value, self._element = chart.pair, chart.element

    def load(self, first: Element, second: Element) -> Any:
        return self._loops.load([self._value(first), self._value(second)])

    def store(self, pair: Any) -> tuple[Element, Element]:
        first, second = self._loops.store(pair)
        return self._element(first), self._element(second)

    def is_infinity(self, P: Any) -> bool:
        return self._loops.is_infinity(P)

    def multiply(self, m: int, times: int, P: Any, curve: Any) -> Any:
        return self._loops.multiply(m, times, P, curve)

    def fraction(self, coefficients: Coefficients) -> Any:
        return self._loops.fraction([self._value(c) for pair in coefficients for c in pair])

    def quotient(self, curve: Any, K: Any, degree: int) -> tuple[Any, Any]:
        if degree >= self.trees_from:
            return self._loops.quotient_by_trees(curve, K, degree)
        return self._loops.quotient(curve, K, degree, split_kernel.baby_steps(degree))

    def push(self, maps: Sequence[Any], P: Any) -> Any:
        return self._loops.push(maps, P)

    def push_tangent(self, maps: Sequence[Any], P: Sequence[Element]) -> Sequence[Element]:
        image = self._loops.push_tangent(maps, [self._value(c) for c in P])
        return [self._element(c) for c in image]


Maps = ReferenceMaps | NativeMaps


def _why_not_native(field: Field) -> str | None:
    p = int(field.characteristic())
    if field.degree() > 2 or (field.degree() == 2 and p % 4 != 3):
        return "serves only F_p, and F_p^2 with p = 3 mod 4"
    return f"serves primes of up to {core.MAX_BITS} bits" if p >> core.MAX_BITS else None


def maps_for(field: Field, backend: str | None) -> Maps:
    """Return the named backend. Without a name it is the native one, where that serves."""
    if backend is None:
        backend = "reference" if _why_not_native(field) else "native"
    return choose(backend, native=NativeMaps, reference=ReferenceMaps)(field)
