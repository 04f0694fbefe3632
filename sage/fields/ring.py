"""What a formula may assume of its arguments, and the helpers that formulas share."""

import operator
from collections.abc import Iterable
from functools import reduce
from typing import Any, Protocol, Self, TypeVar

Element = Any
"""An element of a Sage field: unlike a formula's argument it can be inverted and compared."""


class RingElement(Protocol):
    """The operations that a formula may use."""

    def __add__(self, other: Self, /) -> Self: ...
    def __sub__(self, other: Self, /) -> Self: ...
    def __mul__(self, other: Self, /) -> Self: ...
    def __rmul__(self, small_integer: int, /) -> Self: ...
    def __neg__(self) -> Self: ...
    def __pow__(self, exponent: int, /) -> Self: ...


R = TypeVar("R", bound=RingElement)


def product(factors: Iterable[R]) -> R:
    """Multiply n >= 1 factors with n - 1 products."""
    return reduce(operator.mul, factors)
