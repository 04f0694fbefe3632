"""The lattice of relations: the exponent vectors whose class is neutral."""

from collections.abc import Sequence
from functools import cached_property
from math import gcd, lcm
from typing import Any

from isokat import _sage

Row = tuple[int, ...]
LatticeBasis = tuple[Row, ...]


def length(exponents: Sequence[int]) -> int:
    """Return the number of isogenies in a walk."""
    return sum(map(abs, exponents))


def element_order(coordinates: Sequence[int], invariants: Sequence[int]) -> int:
    """Return the order of an element of the product of the groups Z / d."""
    return lcm(*(d // gcd(c, d) for c, d in zip(coordinates, invariants, strict=True)))


def _solve(elements: Sequence[Row], invariants: Row, target: Row) -> Any:
    pari = _sage.pari
    entries = [element[row] for row in range(len(invariants)) for element in elements]
    system = pari.matrix(len(invariants), len(elements), entries)
    return system.matsolvemod(pari(list(invariants)).Col(), pari(list(target)).Col(), 1)


def combination(elements: Sequence[Row], invariants: Row, target: Row) -> Row | None:
    """Return multiples of the elements that add up to the target, if there are any."""
    solution = _solve(elements, invariants, target)
    return tuple(map(int, solution[0])) if solution.type() == "t_VEC" else None


def relation_basis(logarithms: Sequence[Row], invariants: Row, block_size: int = 0) -> LatticeBasis:
    """Return a basis of all relations, reduced by LLL and then, given a block size, by BKZ.

    >>> sorted(map(length, relation_basis([(1,), (5,)], (27,))))
    [6, 7]
    """
    kernel = _solve(logarithms, invariants, (0,) * len(invariants))[1]
    basis = _sage.matrix(_sage.ZZ, [list(map(int, column)) for column in kernel.mathnf()]).LLL()
    if block_size:
        basis = basis.BKZ(block_size=block_size, proof=False)
    return tuple(tuple(map(int, row)) for row in basis)


class Lattice:
    """A lattice of full rank, given by a reduced basis."""

    def __init__(self, basis: LatticeBasis) -> None:
        self.basis = basis
        self._matrix = _sage.matrix(_sage.ZZ, basis)

    @cached_property
    def determinant(self) -> int:
        """The index in Z^n: for relations, the order of the group that the ideals generate."""
        return abs(int(_sage.pari(self._matrix).matdet()))

    def __contains__(self, vector: Sequence[int]) -> bool:
        return not any(self.remainder(vector))

    def equals(self, other: "Lattice") -> bool:
        """Tell whether two bases span one lattice."""
        return self.determinant == other.determinant and all(row in self for row in other.basis)

    @cached_property
    def _planes(self) -> list[Any]:
        """The Gram-Schmidt vectors b*, each divided by its squared norm, exactly."""
        planes: list[Any] = []
        orthogonal: list[Any] = []
        for row in self._matrix.change_ring(_sage.QQ):
            star = row - sum((row * w) * b for w, b in zip(planes, orthogonal, strict=True))
            orthogonal.append(star)
            planes.append(star / (star * star))
        return planes

    def remainder(self, vector: Sequence[int]) -> Row:
        """Subtract a close lattice vector, by Babai's nearest planes in exact arithmetic."""
        rest = _sage.vector(_sage.ZZ, vector)
        for row, plane in zip(self._matrix.rows()[::-1], self._planes[::-1], strict=True):
            rest -= (2 * (rest * plane) + 1).floor() // 2 * row
        return tuple(map(int, rest))
