"""The maximal order O = <1, i, (i + j) / 2, (1 + k) / 2>, with i^2 = -1, j^2 = -p and k = ij."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import gcd
from operator import add, mul

from isokat.deuring.gaussians import Gaussian


@dataclass(frozen=True, slots=True)
class Quaternion:
    """(a + b i + c j + d k) / 2 in O, given by `parts` = (a, b, c, d).

    It is also (X + Y j) / 2, for the Gaussian integers X = a + b i and Y = c + d i.
    """

    p: int
    parts: tuple[int, ...]

    def __add__(self, other: "Quaternion") -> "Quaternion":
        return Quaternion(self.p, tuple(map(add, self.parts, other.parts)))

    def __rmul__(self, n: int) -> "Quaternion":
        return Quaternion(self.p, tuple(n * x for x in self.parts))

    def __floordiv__(self, n: int) -> "Quaternion":
        return Quaternion(self.p, tuple(x // n for x in self.parts))

    def __mul__(self, other: "Quaternion") -> "Quaternion":
        p, (a, b, c, d), (w, x, y, z) = self.p, self.parts, other.parts
        real, i = a * w - b * x - p * (c * y + d * z), a * x + b * w + p * (c * z - d * y)
        j, k = a * y + c * w + d * x - b * z, a * z + d * w + b * y - c * x
        return Quaternion(p, (real // 2, i // 2, j // 2, k // 2))

    @property
    def X(self) -> Gaussian:
        return self.parts[0], self.parts[1]

    @property
    def Y(self) -> Gaussian:
        return self.parts[2], self.parts[3]

    def conjugate(self) -> "Quaternion":
        a, b, c, d = self.parts
        return Quaternion(self.p, (a, -b, -c, -d))

    def norm(self) -> int:
        return self.pairing(self) // 2

    def pairing(self, other: "Quaternion") -> int:
        """Return the trace of conj(self) other, which is n(self + other) - n(self) - n(other)."""
        (a, b, c, d), (w, x, y, z) = self.parts, other.parts
        return (a * w + b * x + self.p * (c * y + d * z)) // 2

    def is_integral(self) -> bool:
        """Tell whether the parts are those of an element of O, as all else here assumes."""
        a, b, c, d = self.parts
        return (a - d) % 2 == (b - c) % 2 == 0

    def content(self) -> int:
        """Return the largest integer that divides it in O."""
        a, b, c, d = self.parts
        return gcd((a - d) // 2, (b - c) // 2, c, d)


def quaternion(p: int, a: int, b: int = 0, c: int = 0, d: int = 0) -> Quaternion:
    """Return a + b i + c j + d k."""
    return Quaternion(p, (2 * a, 2 * b, 2 * c, 2 * d))


def combination(coefficients: Iterable[int], basis: Sequence[Quaternion]) -> Quaternion:
    """Return the sum of the multiples."""
    factors = list(coefficients)
    columns = zip(*(v.parts for v in basis), strict=True)
    return Quaternion(basis[0].p, tuple(sum(map(mul, factors, xs)) for xs in columns))
