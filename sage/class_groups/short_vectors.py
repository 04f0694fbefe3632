"""Short exponents for a power of the first ideal, from a reduced basis of relations. No Sage.

Floating point only chooses which relations to subtract. They are subtracted as integers, so a
rounding error could make a vector longer, and could never change its class.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from operator import mul
from typing import Any

from isokat.base.errors import unknown
from isokat.class_groups.csi_fish import figures
from isokat.class_groups.lattice import LatticeBasis, Row

_DIGIT_BITS = 32
_TOY_BASIS, _TOY_ORDER = ((-2, 2, 1), (-2, 1, -2), (3, 2, 0)), 27


def _dot(u: Sequence[Any], v: Sequence[Any]) -> Any:
    return sum(map(mul, u, v))


class ShortVectors:
    """Babai's nearest planes, in a cyclic group of known order that the first ideal generates.

    Lengths are measured with each exponent multiplied by its weight, the cost of its isogeny.

    >>> ShortVectors(((5, -1), (2, 5)), 27, (1, 1)).of_power(11)
    (1, 2)
    """

    def __init__(self, basis: LatticeBasis, order: int, weights: Sequence[int]) -> None:
        self.basis, self.order = basis, order
        self._columns = list(zip(*basis, strict=True))
        # The product of a vector with plane i is its coordinate along Gram-Schmidt vector i.
        self._planes: list[list[float]] = []
        orthogonal: list[list[float]] = []
        for row in basis:
            star = list(map(float, row))
            for plane, earlier in zip(self._planes, orthogonal, strict=True):
                mu = _dot(star, plane)
                star = [x - mu * y for x, y in zip(star, earlier, strict=True)]
            weighted = [x * w**2 for x, w in zip(star, weights, strict=True)]
            norm = _dot(star, weighted)
            orthogonal.append(star)
            self._planes.append([x / norm for x in weighted])
        self._later_rows = [
            [_dot(row, plane) for row in basis[:i:-1]] for i, plane in enumerate(self._planes)
        ]
        # Short vectors for the powers of 2^32 keep every target within a float's precision.
        self._shifts = range(0, order.bit_length(), _DIGIT_BITS)
        powers = [(1,) + (0,) * (len(basis) - 1)]
        for _ in self._shifts[1:]:
            powers.append(self._remainder([e << _DIGIT_BITS for e in powers[-1]]))
        self._powers = list(zip(*powers, strict=True))

    def of_power(self, n: int) -> Row:
        """Return short exponents of the class of the first ideal to the power n."""
        digits = [(n % self.order >> shift) % 2**_DIGIT_BITS for shift in self._shifts]
        return self._remainder([_dot(digits, entries) for entries in self._powers])

    def _remainder(self, target: Sequence[int]) -> Row:
        rounded = list(map(float, target))
        multiples: list[int] = []  # of the last row first
        for plane, later in zip(self._planes[::-1], self._later_rows[::-1], strict=True):
            multiples.append(round(_dot(rounded, plane) - _dot(multiples, later)))
        multiples.reverse()
        pairs = zip(target, self._columns, strict=True)
        return tuple(e - _dot(multiples, column) for e, column in pairs)


@cache
def short_vectors(name: str) -> ShortVectors:
    """Return those of csidh-512 or csidh-toy. `scripts/walking_basis.py` writes the first basis."""
    if name == "csidh-toy":
        return ShortVectors(_TOY_BASIS, _TOY_ORDER, (1, 1, 1))
    if name != "csidh-512":
        raise unknown("set with stored relations", name, ("csidh-512", "csidh-toy"))
    stored = json.loads(files(__package__).joinpath("walking_basis.json").read_text("utf-8"))
    basis = tuple(map(tuple, stored["basis"]))
    return ShortVectors(basis, figures().class_number, stored["weights"])
