"""Dual numbers: a formula that is run on x + e, with e^2 = 0, gives its value and its slope."""

from typing import Any

from isokat.fields.ring import Element


class Dual:
    """value + slope e. Constants may stand to the right of an operator.

    >>> y = Dual(5, 1) ** 2 * 3 - Dual(5, 1)
    >>> y.value, y.slope
    (70, 29)
    """

    __slots__ = ("slope", "value")

    def __init__(self, value: Element, slope: Element) -> None:
        self.value, self.slope = value, slope

    def __add__(self, other: "Dual") -> "Dual":
        return Dual(self.value + other.value, self.slope + other.slope)

    def __sub__(self, other: "Dual") -> "Dual":
        return Dual(self.value - other.value, self.slope - other.slope)

    def __neg__(self) -> "Dual":
        return Dual(-self.value, -self.slope)

    def __mul__(self, other: Any) -> "Dual":
        if not isinstance(other, Dual):
            return Dual(self.value * other, self.slope * other)
        return Dual(self.value * other.value, self.value * other.slope + self.slope * other.value)

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> "Dual":
        lower = self.value ** (exponent - 1)
        return Dual(lower * self.value, exponent * lower * self.slope)
