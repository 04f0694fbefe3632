"""The loops of compression on either backend: multiples, pairings and logarithms.

Each takes one item a lane, and leaves its divisions to `Batch.quotients`.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from isokat.backends.batching import Fraction, fraction_rows
from isokat.backends.line import ReferenceLine
from isokat.backends.sidh import Isogenies, load_columns
from isokat.curves.pohlig_hellman import logarithm, multiple, weil_pairings
from isokat.fields.encoding import Pair
from isokat.native import core
from isokat.parameters.families.sidh import Powers

FullPoint = tuple[Pair, Pair]
"""(x, y)."""

_Row = tuple[Pair, FullPoint, Sequence[FullPoint]]


class TorsionBasis(NamedTuple):
    """A curve with x(R1), x(R2) and x(R1 - R2)."""

    A: Pair
    x1: Pair
    x2: Pair
    difference: Pair


class ScaledCombination(NamedTuple):
    """The point [k](R1 + [t]R2), for an odd k below the basis's order."""

    basis: TorsionBasis
    t: int
    k: int


class Multiples:
    """Scalar multiplications on the x-line, by SIDH's loops."""

    def __init__(self, p: int, backend: str) -> None:
        self._isogenies = Isogenies(p, backend)

    def stages(
        self, factors: Sequence[Powers], points: Sequence[tuple[Pair, Pair]]
    ) -> list[Sequence[Fraction]]:
        """Multiply each (A, x) by one product of powers after another; return every stage."""
        loops, stages = self._isogenies.loops_for(len(points)), []
        curve, P = loops.curves([A for A, _ in points]), loops.points([x for _, x in points])
        for powers in factors:
            for q, e in powers:
                P = loops.multiply(curve, P, q, e)
            stages.append(P)
        return fraction_rows(loops, stages, len(points))

    def combinations(self, items: Sequence[ScaledCombination]) -> list[Sequence[Fraction]]:
        """Return the x of each. [k]T is T + [(k - 1) / 2][2]T, so each lane can have its own k."""
        loops = self._isogenies.loops_for(len(items))
        curve = loops.curves([item.basis.A for item in items])
        basis = loops.basis(curve, *load_columns(loops, [item.basis[1:] for item in items]))
        [T] = loops.combine([(basis, [item.t for item in items], 1, 0)])
        basis = loops.basis(curve, T, loops.multiply(curve, T, 2), T)
        multiple = loops.combine([(basis, [item.k // 2 for item in items], 1, 0)])
        return fraction_rows(loops, multiple, len(items))

    def spans(
        self, items: Sequence[tuple[TorsionBasis, Sequence[tuple[int, int]]]]
    ) -> list[Sequence[Fraction]]:
        """Return, for each basis, x([a]R1 + [b]R2) for each of as many positive pairs (a, b)."""
        loops = self._isogenies.loops_for(len(items))
        curve = loops.curves([basis.A for basis, _ in items])
        R1, R2, D = load_columns(loops, [basis[1:] for basis, _ in items])
        rows = list(zip(*(pairs for _, pairs in items), strict=True))
        return fraction_rows(loops, loops.span(curve, R1, R2, D, rows), len(items))


class FixedBasis:
    """A basis whose doublings are computed once, for scalars of at most `bits` bits."""

    def __init__(self, p: int, basis: TorsionBasis, bits: int, backend: str) -> None:
        self._loops = loops = Isogenies(p, backend).single
        R1, R2, D = load_columns(loops, [basis[1:]])
        self._prepared = loops.basis(loops.curves([basis.A]), R1, R2, D, bits)
        # A static key comes back at every decapsulation.
        self.x = lru_cache(maxsize=64)(self._x)

    def _x(self, t: int) -> Pair | None:
        """Return x(R1 + [t]R2)."""
        return self._loops.affine(self._loops.combine([(self._prepared, [t], 1, 0)]))[0][0]


class ReferencePairings:
    """PARI's Weil pairing on E[ell^e], and logarithms of its values, on Sage's field elements."""

    def __init__(self, p: int, ell: int, e: int) -> None:
        self.ell, self.e = ell, e
        cofactor = (p + 1) // gcd(p + 1, ell ** p.bit_length())
        self._projection = cofactor * pow(cofactor, -1, ell**e)
        self.line: ReferenceLine[Pair] = ReferenceLine(p, 2)

    def pairings(
        self, items: Sequence[tuple[Pair, Sequence[FullPoint]]], with_generator: bool
    ) -> list[Sequence[Fraction]]:
        """Return, for each A and [R1, R2, P, ...], values such as those of `weil_pairings`.

        The native pairing is Tate's, a fixed power of Weil's here, so the logarithms are the same.
        It sees only the component of P in E[ell^e]. The first value, g, is optional.
        """
        element = self.line.element
        results: list[Sequence[Fraction]] = []
        for A, values in items:
            R1, R2, *points = ((element(x), element(y)) for x, y in values)
            points = [multiple(element(A), self._projection, P) for P in points]
            powers = weil_pairings(element(A), self.ell**self.e, R1, R2, points)
            wanted = powers if with_generator else powers[1:]
            results.append([(self.line.value(power), (1, 0)) for power in wanted])
        return results

    def logarithms(self, items: Sequence[Sequence[Pair]]) -> list[Sequence[int]]:
        """Return, for each (g, h, ...), the logarithm of every h to the base g of order ell^e."""
        element = self.line.element
        return [
            [logarithm(element(h), element(g), self.ell, self.e) for h in powers]
            for g, *powers in items
        ]


class NativePairings:
    """The same on the native loops. Where they fit, all pairings or logarithms get a lane."""

    def __init__(self, p: int, ell: int, e: int) -> None:
        if (p + 1) // ell**e % ell == 0:
            raise ValueError(
                "Tate's pairing is degenerate on less than the whole ell-power torsion"
            )
        self._few = core.Pairings(p, ell, e, batch=True, four=True)
        self._many = core.Pairings(p, ell, e, batch=True)

    def _loops(self, count: int) -> core.Pairings:
        return self._few if count <= self._few.lanes else self._many

    def _rows(self, first: Sequence[_Row], second: Sequence[_Row]) -> list[Sequence[Fraction]]:
        """Return for each (A, R, points), of the first and then the second, R's pairings."""
        rows = [*first, *second]
        each = [(A, R, [P]) for A, R, points in rows for P in points]
        if len(each) > self._many.lanes:
            loops = self._loops(len(first))
            return loops.pairings(first) + loops.pairings(second)
        values = iter(self._loops(len(each)).pairings(each))
        return [[next(values)[0] for _ in points] for _, _, points in rows]

    def pairings(
        self, items: Sequence[tuple[Pair, Sequence[FullPoint]]], with_generator: bool
    ) -> list[Sequence[Fraction]]:
        rows = self._rows(
            [(A, R1, [*points, *[R2] * with_generator]) for A, (R1, R2, *points) in items],
            [(A, R2, points) for A, (_, R2, *points) in items],
        )
        results: list[Sequence[Fraction]] = []
        for with_R1, with_R2 in zip(rows, rows[len(items) :], strict=False):
            values = [*with_R1[len(with_R2) :]]
            for by_R1, (numerator, denominator) in zip(with_R1, with_R2, strict=False):
                values += (denominator, numerator), by_R1  # (P, R2) is 1 / (R2, P)
            results.append(values)
        return results

    def logarithms(self, items: Sequence[Sequence[Pair]]) -> list[Sequence[int]]:
        each = [(g, h) for g, *powers in items for h in powers]
        if len(each) > self._many.lanes:
            return self._loops(len(items)).logarithms(items)
        found = iter(self._loops(len(each)).logarithms(each))
        return [[next(found)[0] for _ in powers] for _, *powers in items]
