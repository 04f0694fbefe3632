"""F_p, and F_p(i) for p = 3 mod 4, on plain integers.

The elements have the part of Sage's interface that the formulas use, so the same readable code runs
without Sage.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import gmpy2


@dataclass(frozen=True)
class PlainField:
    """Calling it turns an integer or a pair (real, imaginary) into an element.

    >>> F = PlainField(419, 2)
    >>> (F.gen() + 2) ** 2, F(-4).sqrt() ** 2
    ((3, 4), (415, 0))
    """

    p: int
    dimension: int = 1

    def __call__(self, value: Any) -> "PlainElement":
        if isinstance(value, PlainElement):
            return value if value.field is self else PlainElement(self, value.real, value.imaginary)
        real, imaginary = value if isinstance(value, tuple) else (value, 0)
        return PlainElement(self, gmpy2.mpz(int(real)), gmpy2.mpz(int(imaginary)))

    @cached_property
    def modulus(self) -> Any:
        """p, converted for GMP once."""
        return gmpy2.mpz(self.p)

    def characteristic(self) -> int:
        return self.p

    def degree(self) -> int:
        return self.dimension

    def gen(self) -> "PlainElement":
        """Return i."""
        return self((0, 1))


class PlainElement:
    """real + imaginary * i, where the imaginary part is 0 in F_p."""

    __slots__ = ("field", "imaginary", "real")

    def __init__(self, field: PlainField, real: Any, imaginary: Any) -> None:
        p = field.modulus
        self.field, self.real, self.imaginary = field, real % p, imaginary % p

    def parent(self) -> PlainField:
        return self.field

    def coordinates(self) -> tuple[int, ...]:
        return (int(self.real), int(self.imaginary))[: self.field.dimension]

    def __repr__(self) -> str:
        return repr(self.coordinates())

    def __add__(self, other: Any) -> "PlainElement":
        c, d = _parts(other)
        return PlainElement(self.field, self.real + c, self.imaginary + d)

    def __sub__(self, other: Any) -> "PlainElement":
        c, d = _parts(other)
        return PlainElement(self.field, self.real - c, self.imaginary - d)

    def __mul__(self, other: Any) -> "PlainElement":
        a, b, (c, d) = self.real, self.imaginary, _parts(other)
        return PlainElement(self.field, a * c - b * d, a * d + b * c)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: int) -> "PlainElement":
        return -self + other

    def __neg__(self) -> "PlainElement":
        return PlainElement(self.field, -self.real, -self.imaginary)

    def __truediv__(self, other: Any) -> "PlainElement":
        a, b, (c, d) = self.real, self.imaginary, _parts(self.field(other))
        scale = gmpy2.invert(c * c + d * d, self.field.modulus)
        return PlainElement(self.field, (a * c + b * d) * scale, (b * c - a * d) * scale)

    def __rtruediv__(self, other: int) -> "PlainElement":
        return self.conjugate() * int(other * gmpy2.invert(self._norm(), self.field.modulus))

    def __pow__(self, exponent: int) -> "PlainElement":
        if exponent == 2:
            a, b = self.real, self.imaginary
            return PlainElement(self.field, (a + b) * (a - b), 2 * a * b)
        if exponent < 0:
            return (1 / self) ** -exponent
        if not self.imaginary:
            return PlainElement(
                self.field, pow(self.real, exponent, self.field.modulus), self.imaginary
            )
        result = self if exponent else self.field(1)
        for bit in bin(exponent)[3:]:
            result = result * result * self if bit == "1" else result * result
        return result

    def __eq__(self, other: object) -> bool:
        return not self - other

    def __bool__(self) -> bool:
        return bool(self.real or self.imaginary)

    def conjugate(self) -> "PlainElement":
        return PlainElement(self.field, self.real, -self.imaginary)

    def _norm(self) -> Any:
        return (self.real**2 + self.imaginary**2) % self.field.modulus

    def is_square(self) -> bool:
        in_F_p = self.real if self.field.dimension == 1 else self._norm()
        return bool(gmpy2.jacobi(in_F_p, self.field.modulus) >= 0)

    def sqrt(self) -> "PlainElement":
        """Return either root of a square, by two powers in F_p. It needs p = 3 mod 4."""
        F, exponent = self.field, (self.field.p + 1) // 4
        if not self:
            return self
        modulus = F(self._norm()) ** exponent if self.imaginary else self
        half_sum = (modulus + self.real) / 2
        r: PlainElement = half_sum**exponent
        s: PlainElement = F(self.imaginary) / (2 * r)
        return r + s * F.gen() if r * r == half_sum else s + r * F.gen()


def _parts(value: Any) -> tuple[Any, Any]:
    return (value.real, value.imaginary) if isinstance(value, PlainElement) else (value, 0)
