"""The maximal order O = <1, i, (i + j) / 2, (1 + k) / 2>, with j^2 = -p, and its left ideals.

PARI reduces the lattices. Their vectors are then chosen by a rule of our own, so that nothing
depends on its choice among equal answers.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from math import isqrt
from typing import NamedTuple

from isokat import _sage
from isokat.base.integers import is_probable_prime, next_prime
from isokat.base.randomness import Stream


@dataclass(frozen=True)
class Quaternion:
    """(a + b i + c j + d k) / 2, given by `parts` = (a, b, c, d)."""

    p: int
    parts: tuple[int, ...]

    def __add__(self, other: "Quaternion") -> "Quaternion":
        return Quaternion(self.p, tuple(map(int.__add__, self.parts, other.parts)))

    def __rmul__(self, n: int) -> "Quaternion":
        return Quaternion(self.p, tuple(n * x for x in self.parts))

    def __floordiv__(self, n: int) -> "Quaternion":
        return Quaternion(self.p, tuple(x // n for x in self.parts))

    def __mul__(self, other: "Quaternion") -> "Quaternion":
        p, (a, b, c, d), (w, x, y, z) = self.p, self.parts, other.parts
        real, i = a * w - b * x - p * (c * y + d * z), a * x + b * w + p * (c * z - d * y)
        j, k = a * y + c * w + d * x - b * z, a * z + d * w + b * y - c * x
        return Quaternion(p, (real, i, j, k)) // 2

    def conjugate(self) -> "Quaternion":
        a, b, c, d = self.parts
        return Quaternion(self.p, (a, -b, -c, -d))

    def norm(self) -> int:
        a, b, c, d = self.parts
        return (a * a + b * b + self.p * (c * c + d * d)) // 4


def order_basis(p: int) -> list[Quaternion]:
    """Return the basis of O."""
    return [Quaternion(p, x) for x in ((2, 0, 0, 0), (0, 2, 0, 0), (0, 1, 1, 0), (1, 0, 0, 1))]


def combination(coefficients: Iterable[int], basis: Sequence[Quaternion]) -> Quaternion:
    """Return the sum of the multiples."""
    factors = list(coefficients)
    columns = zip(*(v.parts for v in basis), strict=True)
    return Quaternion(basis[0].p, tuple(sum(map(int.__mul__, factors, xs)) for xs in columns))


def shortest_vectors(generators: Sequence[Quaternion]) -> list[Quaternion]:
    """Return the successive minima of a lattice of rank 4; of equal ones, the least `parts`."""
    pari, p = _sage.pari, generators[0].p
    hermite = pari.matrix(len(generators), 4, [x for v in generators for x in v.parts])
    hermite = hermite.mattranspose().mathnf()
    gram = hermite.mattranspose() * pari.matdiagonal([1, 1, p, p]) * hermite
    reduced = [Quaternion(p, tuple(map(int, v))) for v in hermite * gram.qflllgram()]
    near = (combination(cs, reduced) for cs in product(range(-2, 3), repeat=4) if cs > (0,) * 4)
    signed = (Quaternion(p, min(v.parts, (-1 * v).parts)) for v in near)
    found: list[Quaternion] = []
    for v in sorted(signed, key=lambda v: (v.norm(), v.parts)):
        rows = [x for w in (*found, v) for x in w.parts]
        if pari.matrix(len(found) + 1, 4, rows).matrank() > len(found):
            found.append(v)
            if len(found) == 4:
                break
    return found


class Ideal(NamedTuple):
    """A left ideal of O, by short generators."""

    basis: Sequence[Quaternion]
    norm: int

    def equivalent(self, g: Quaternion) -> "Ideal":
        """Return I conj(g) / N(I), for g in the ideal."""
        generators = [v * g.conjugate() // self.norm for v in self.basis]
        return ideal(generators, g.norm() // self.norm)

    def intersection(self, other: "Ideal") -> "Ideal":
        """Return N(J) I + N(I) J, for coprime norms."""
        generators = [other.norm * v for v in self.basis] + [self.norm * v for v in other.basis]
        return ideal(generators, self.norm * other.norm)

    def small_equivalent(self, accepts: Callable[[int], bool], stream: Stream) -> "Ideal":
        """Return an equivalent ideal of about the least norm that is accepted."""
        attempts = 0
        while True:
            attempts += 1
            reach = isqrt(isqrt(attempts)) + 1
            g = combination((stream.between(-reach, reach) for _ in range(4)), self.basis)
            if accepts(g.norm() // self.norm):
                return self.equivalent(g)


def ideal(generators: Sequence[Quaternion], norm: int) -> Ideal:
    """Return the ideal that is their span."""
    return Ideal(shortest_vectors(generators), norm)


def two_squares(n: int) -> tuple[int, int] | None:
    """Return the odd x and even y, both positive, of a prime n = x^2 + y^2."""
    if n % 4 != 1 or not is_probable_prime(n):
        return None
    x, y = (abs(int(part)) for part in _sage.pari.qfbcornacchia(1, n))
    return (x, y) if x % 2 else (y, x)


def ideal_of_norm(p: int, N: int, stream: Stream) -> Ideal:
    """Return O gamma + O N for a random gamma of norm N m, where N is odd and m a large prime."""
    m = next_prime(p << 20)
    bound = isqrt(N * m // (2 * p))
    while True:
        z, w = stream.below(bound), stream.below(bound)
        if xy := two_squares(N * m - p * (z * z + w * w)):
            gamma = 2 * Quaternion(p, (*xy, z, w))
            return ideal([u for v in order_basis(p) for u in (v * gamma, N * v)], N)
