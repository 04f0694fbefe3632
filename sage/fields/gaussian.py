"""F_p(i) on Python's integers, so that a formula outside the hot loops can run without Sage."""

from isokat.fields.encoding import Pair, Value


class Gaussian:
    """An immutable element of F_p(i), i^2 = -1. It mixes with integers; `value` is its pair.

    >>> i = Gaussian((0, 1), 419)
    >>> ((1 + i) ** 2 / 2).value
    (0, 1)
    """

    __slots__ = ("p", "value")

    def __init__(self, value: Value, p: int) -> None:
        real, imaginary = (value, 0) if isinstance(value, int) else value
        self.value: Pair = real % p, imaginary % p
        self.p = p

    def _pair(self, other: "Gaussian | int") -> Pair:
        return other.value if isinstance(other, Gaussian) else (other % self.p, 0)

    def __add__(self, other: "Gaussian | int") -> "Gaussian":
        (a, b), (c, d) = self.value, self._pair(other)
        return Gaussian((a + c, b + d), self.p)

    def __neg__(self) -> "Gaussian":
        return self * -1

    def __sub__(self, other: "Gaussian | int") -> "Gaussian":
        return self + -other

    def __rsub__(self, other: int) -> "Gaussian":
        return -self + other

    def __mul__(self, other: "Gaussian | int") -> "Gaussian":
        (a, b), (c, d) = self.value, self._pair(other)
        return Gaussian((a * c - b * d, a * d + b * c), self.p)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: "Gaussian | int") -> "Gaussian":
        c, d = self._pair(other)
        return self * Gaussian((c, -d), self.p) * pow(c * c + d * d, -1, self.p)

    def __pow__(self, exponent: int) -> "Gaussian":
        """Raise to a power that is not negative."""
        result = Gaussian(1, self.p)
        for bit in bin(exponent)[2:]:
            result = result * result * self if bit == "1" else result * result
        return result

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Gaussian | int) and self.value == self._pair(other)

    def __bool__(self) -> bool:
        return any(self.value)

    def __repr__(self) -> str:
        return f"Gaussian({self.value}, {self.p})"
