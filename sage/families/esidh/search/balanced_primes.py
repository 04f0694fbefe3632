"""The primes 2^e2 3^e3 - 1 of SIDH and 2^e2 3^e3 5^e5 - 1 of eSIDH whose parts are balanced.

The default tolerances are the least even ones that admit every prime of the eSIDH slides.
"""

from collections.abc import Iterator
from math import log2
from typing import NamedTuple

from isokat.base.integers import is_probable_prime

SIDE_TOLERANCE = 20
PART_TOLERANCE = 16


class Shape(NamedTuple):
    """The exponents of p + 1. SIDH has e5 = 0."""

    e2: int
    e3: int
    e5: int
    cofactor: int = 1

    @property
    def p(self) -> int:
        """The number cofactor 2^e2 3^e3 5^e5 - 1."""
        return int(self.cofactor * 2**self.e2 * 3**self.e3 * 5**self.e5 - 1)

    @property
    def side_gap(self) -> float:
        """The bits by which 2^e2 and the odd part differ."""
        return abs(self.e2 - self.e3 * log2(3) - self.e5 * log2(5))

    @property
    def part_gap(self) -> float:
        """The bits by which 3^e3 and 5^e5 differ; 0 for SIDH."""
        return abs(self.e3 * log2(3) - self.e5 * log2(5)) if self.e5 else 0

    def is_prime(self) -> bool:
        """Test p by Baillie-PSW."""
        return is_probable_prime(self.p)


def balanced_shapes(bits: int, *, extended: bool, cofactor: int = 1) -> Iterator[Shape]:
    """Yield the shapes with a p of exactly that many bits, prime or not.

    >>> Shape(222, 73, 45) in balanced_shapes(443, extended=True)
    True
    """
    for e3 in range(1 if extended else 2, int((bits + SIDE_TOLERANCE) / 2 / log2(3)) + 1):
        low, high = (int((e3 * log2(3) + sign * PART_TOLERANCE) / log2(5)) for sign in (-1, 1))
        for e5 in range(max(low, 1), high + 1) if extended else (0,):
            shape = Shape(bits - (cofactor * 3**e3 * 5**e5).bit_length(), e3, e5, cofactor)
            balanced = shape.side_gap <= SIDE_TOLERANCE and shape.part_gap <= PART_TOLERANCE
            if balanced and shape.e2 >= 2:
                yield shape
