"""What every compression shares: a basis of E[ell^e] from the curve alone, and coordinates in it.

Every method takes many curves, so that they share lanes, threads and inversions.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import count, groupby, islice
from typing import NamedTuple

from isokat.backends import choose
from isokat.backends.batching import Batch, Fraction
from isokat.backends.elements import element_field
from isokat.backends.torsion_loops import (
    FullPoint,
    Multiples,
    NativePairings,
    ReferencePairings,
    ScaledCombination,
    TorsionBasis,
)
from isokat.base.errors import InvalidCurveError, RefusedError
from isokat.base.integers import partial_factors
from isokat.curves.basis_points import twice_y_product
from isokat.curves.xline import biquadratics, y_squared
from isokat.fields.encoding import Pair
from isokat.fields.ring import Element

MAX_CANDIDATES = 256
NO_BASIS = "the curve has no basis: it is singular or ordinary"

Coordinates = tuple[int, int]
"""(a, b) for the point [a]R1 + [b]R2."""


class Candidate(NamedTuple):
    """The x of a point on the curve. `r` and `flag` tell which of a sequence it is."""

    x: Pair
    r: int
    flag: int = 0


class Found(NamedTuple):
    """A basis, and the two candidates of which its points are multiples."""

    basis: TorsionBasis
    first: Candidate
    second: Candidate


Candidates = Callable[[Element], Iterator[Candidate]]
"""Yields finitely many points of the curve with the given coefficient."""


def finite(rows: Sequence[Sequence[Pair | None]]) -> list[list[Pair]]:
    """Return quotients that cannot be infinite if the curves and points were valid."""
    if any(None in row for row in rows):
        raise RefusedError("a degenerate curve or point led to a division by zero")
    return [[value for value in row if value is not None] for row in rows]


class TorsionGroup:
    """E[ell^e], for ell = 2 or 3, on Montgomery curves with (p + 1)^2 points over F_p(i).

    The native pairing is Tate's, which is degenerate unless this is the whole ell-power torsion. A
    smaller group therefore takes its coordinates from the whole one, and has no `reverse_` methods.
    """

    def __init__(self, p: int, ell: int, e: int, backend: str) -> None:
        self.p, self.ell, self.order = p, ell, ell**e
        self._cofactor = partial_factors((p + 1) // self.order)
        self._to_lowest, self._to_zero = ((ell, e - 1),), ((ell, 1),)
        self.field = element_field(p, 2, backend)
        self._multiples = Multiples(p, backend)
        f = e + dict(self._cofactor).get(ell, 0)
        is_degenerate = choose(backend, native=f > e, reference=False)
        self._whole = TorsionGroup(p, ell, f, backend) if is_degenerate else None
        pairings = choose(backend, native=NativePairings, reference=ReferencePairings)
        self._make_pairings = partial(pairings, p, ell, e)

    @cached_property
    def _pairings(self) -> NativePairings | ReferencePairings:
        return self._make_pairings()

    def _root(self, a: Element) -> Element:
        try:
            return self.field.root(a)
        except RefusedError:
            raise RefusedError("the point lies on the twist, not on the curve") from None

    def counting(self, A: Element) -> Iterator[Candidate]:
        """Yield those of x = (r mod 16) + (1 + r div 16) i, r = 0, 1, ..., that are on the curve.

        One row would not do: on A = 0, no two points with x = r + i give a basis of E[2^e].
        """
        for r in range(MAX_CANDIDATES):
            if y_squared(x := self.field.element((r % 16, 1 + r // 16)), A).is_square():
                yield Candidate(self.field.value(x), r)

    def have_full_order(self, points: Sequence[tuple[Pair, Pair]], batch: Batch) -> list[bool]:
        """Tell for each (A, x) whether the point, on the curve or its twist, has order ell^e."""
        steps = partial(self._multiples.stages, (self._to_lowest, self._to_zero))
        return [any(low[1]) and not any(zero[1]) for low, zero in batch.map(steps, points)]

    def bases(
        self, curves: Sequence[Pair], batch: Batch, candidates: Candidates | None = None
    ) -> list[Found | None]:
        """Return each curve's basis, or None for one that is singular or shows itself ordinary.

        R1 is the cofactor times the first candidate for which that has full order, and R2 likewise
        for the next that is independent of it. The candidates' relative sign is the one for which
        their difference has x = (sqrt(F_1^2 - 4 F_0 F_2) - F_1) / 2 F_0: see `biquadratics`.
        """
        kept = self._search(curves, candidates or self.counting, batch)
        differences = self._differences(curves, kept, batch)
        points = [(curves[k], x) for k, x in zip(kept, differences, strict=True)]
        found = {
            k: Found(TorsionBasis(curves[k], x1, x2, difference), first, second)
            for (k, ((first, x1), (second, x2))), difference in zip(
                kept.items(), self.clear_cofactor(points, batch), strict=True
            )
        }
        return [found.get(k) for k in range(len(curves))]

    def seeds(
        self, curves: Sequence[Pair], batch: Batch, candidates: Candidates
    ) -> list[tuple[Candidate, Candidate, Pair]]:
        """Return the two candidates that `bases` keeps, and the x of their difference."""
        kept = self._search(curves, candidates, batch)
        if len(kept) < len(curves):
            raise InvalidCurveError(NO_BASIS)
        pairs = zip(kept.values(), self._differences(curves, kept, batch), strict=True)
        return [(first, second, x) for ((first, _), (second, _)), x in pairs]

    def _differences(
        self, curves: Sequence[Pair], kept: dict[int, list[tuple[Candidate, Pair]]], batch: Batch
    ) -> list[Pair]:
        fractions = [
            [self._difference(curves[k], a.x, b.x)] for k, ((a, _), (b, _)) in kept.items()
        ]
        return [x for (x,) in finite(batch.quotients(fractions))]

    def clear_cofactor(self, points: Sequence[tuple[Pair, Pair]], batch: Batch) -> list[Pair]:
        """Return x([cofactor]P) for each (A, x) whose order is a multiple of ell."""
        multiples = batch.map(partial(self._multiples.stages, (self._cofactor,)), points)
        return [x for (x,) in finite(batch.quotients(multiples))]

    def _search(
        self, curves: Sequence[Pair], candidates: Candidates, batch: Batch
    ) -> dict[int, list[tuple[Candidate, Pair]]]:
        """Return by position, for each curve that has a basis, its two candidates and multiples.

        Two points are independent if their multiples of order ell differ in x, as ell <= 3.
        """
        coefficients = enumerate(map(self.field.element, curves))
        searching = {k: candidates(A) for k, A in coefficients if A**2 != 4}
        kept: dict[int, list[tuple[Candidate, Pair]]] = {k: [] for k in searching}
        lowest: dict[int, Pair] = {}
        steps = partial(self._multiples.stages, (self._cofactor, self._to_lowest, self._to_zero))
        while searching:
            ahead = max(1, batch.lanes // 2 // len(searching))  # spare lanes try later candidates
            trials = [(k, c) for k, rest in searching.items() for c in islice(rest, ahead)]
            searching = {k: searching[k] for k, _ in trials}
            multiples = batch.map(steps, [(curves[k], c.x) for k, c in trials])
            for (k, c), (x, low, zero) in zip(trials, batch.quotients(multiples), strict=True):
                if k in searching and x and low and not zero and low != lowest.get(k):
                    kept[k].append((c, x))
                    lowest[k] = low
                if zero or len(kept[k]) == 2:
                    searching.pop(k, None)
        return {k: points for k, points in kept.items() if len(points) == 2}

    def _difference(self, A: Pair, x1: Pair, x2: Pair) -> Fraction:
        field = self.field
        F_0, F_1, F_2 = biquadratics(*map(field.element, (x1, x2, A, (1, 0))))
        return field.value(self._root(F_1**2 - 4 * F_0 * F_2) - F_1), field.value(2 * F_0)

    def _lift(self, A: Pair, xs: Sequence[Pair]) -> list[FullPoint]:
        """Return a point for one x, or P and Q for x(P), x(Q), x(P - Q): both up to one sign."""
        a, elements = self.field.element(A), [self.field.element(x) for x in xs]
        ys = [self._root(y_squared(elements[0], a))]
        if len(xs) == 3 and ys[0]:
            ys.append(twice_y_product(a, *elements) / (2 * ys[0]))
        elif len(xs) == 3:
            ys.append(self._root(y_squared(elements[1], a)))
        return [(x, self.field.value(y)) for x, y in zip(xs, ys, strict=False)]

    def _pair(
        self,
        bases: Sequence[TorsionBasis],
        points: Sequence[Sequence[Pair]],
        batch: Batch,
        with_g: bool,
    ) -> list[list[Pair]]:
        items = [
            (basis.A, self._lift(basis.A, basis[1:]) + self._lift(basis.A, xs))
            for basis, xs in zip(bases, points, strict=True)
        ]
        pairings = partial(self._pairings.pairings, with_generator=with_g)
        return finite(batch.quotients(batch.map(pairings, items)))

    def coordinates(
        self, bases: Sequence[TorsionBasis], points: Sequence[Sequence[Pair]], batch: Batch
    ) -> list[list[Coordinates]]:
        """Write points of E[ell^e] in their bases, by pairings and logarithms.

        An item of `points` is x(P) alone, or x(P), x(Q), x(P - Q). These fix P, or P and Q, up to
        one sign, which is chosen so that the item's first unit is 1 modulo 3, or 4 if ell = 2.
        A point whose order has other primes too stands for its component in E[ell^e].
        """
        if self._whole:
            wholes, results = self._whole_bases(self._whole, bases, batch), []
            found = self._within(self._whole, 2 * wholes, [*(x[1:] for x in bases), *points], batch)
            for ((a, c), (b, d)), columns in zip(found, found[len(bases) :], strict=False):
                unit = pow(a * d - b * c, -1, self.order)
                solved = [n * unit for s, t in columns for n in (d * s - b * t, a * t - c * s)]
                results.append(self._signed(solved))
            return results
        powers = self._pair(bases, points, batch, with_g=True)
        return [self._signed(each) for each in batch.map(self._pairings.logarithms, powers)]

    @staticmethod
    def _whole_bases(
        whole: "TorsionGroup", bases: Sequence[TorsionBasis], batch: Batch
    ) -> list[TorsionBasis]:
        found = [each.basis for each in whole.bases([basis.A for basis in bases], batch) if each]
        if len(found) < len(bases):
            raise InvalidCurveError(NO_BASIS)
        return found

    def _within(
        self,
        whole: "TorsionGroup",
        wholes: Sequence[TorsionBasis],
        points: Sequence[Sequence[Pair]],
        batch: Batch,
    ) -> list[list[Coordinates]]:
        """Write points of E[ell^e] in the multiples of that order of bases of the whole group."""
        index, found = whole.order // self.order, []
        for _, run in groupby(zip(wholes, points, strict=True), lambda item: len(item[1])):
            bases, alike = zip(*run, strict=True)
            found += whole.coordinates(bases, alike, batch)
        if any(n % index for columns in found for column in columns for n in column):
            raise RefusedError("each point must lie on the curve, and the order must kill it")
        return [[(a // index, b // index) for a, b in columns] for columns in found]

    def full_coordinates(
        self, A: Pair, basis: Sequence[FullPoint], points: Sequence[FullPoint], batch: Batch
    ) -> list[Coordinates]:
        """Write points with their y in a basis of the whole torsion. No sign is left open."""
        powers = self._pairings.pairings([(A, [*basis, *points])], with_generator=True)
        [numbers] = self._pairings.logarithms(finite(batch.quotients(powers)))
        return list(zip(numbers[::2], numbers[1::2], strict=True))

    def pairing_exponents(self, bases: Sequence[TorsionBasis], batch: Batch) -> list[int]:
        """Return the logarithm of each basis's Weil pairing, to one base for all curves.

        An isogeny multiplies it by its degree.
        """
        if self._whole:
            wholes = self._whole_bases(self._whole, bases, batch)
            found = self._within(self._whole, wholes, [x[1:] for x in bases], batch)
            pairs = zip(found, self._whole.pairing_exponents(wholes, batch), strict=True)
            return [(a * d - b * c) * n % self.order for ((a, c), (b, d)), n in pairs]
        rows = self._pair(bases, [[basis.difference] for basis in bases], batch, with_g=True)
        powers = [[self._generator, row[0]] for row in rows]
        return [n for (n,) in batch.map(self._pairings.logarithms, powers)]

    def reverse_coordinates(
        self, keys: Sequence[TorsionBasis], seeds: Sequence[Sequence[Pair]], batch: Batch
    ) -> list[list[Coordinates]]:
        """Write each key's P and Q in the basis that is the cofactor times its three seeds.

        Writing the seeds in the key's basis, and inverting, saves their multiplication: see Zanon
        et al., "Faster key compression for isogeny-based cryptosystems".
        """
        n, results = self.order, []
        for (a, b), (c, d) in self.coordinates(keys, seeds, batch):
            scale = pow((a * d - b * c) * ((self.p + 1) // n), -1, n)
            results.append(self._signed([scale * entry for entry in (d, -b, -c, a)]))
        return results

    def reverse_ratios(
        self, keys: Sequence[TorsionBasis], seeds: Sequence[Sequence[Pair]], batch: Batch
    ) -> list[list[Coordinates]]:
        """Return `reverse_coordinates` up to a unit. Any generator then serves the logarithms."""
        powers = [[self._generator, *row] for row in self._pair(keys, seeds, batch, with_g=False)]
        logarithms = batch.map(self._pairings.logarithms, powers)
        return [self._signed([d, -b, -c, a]) for a, b, c, d in logarithms]

    @cached_property
    def _generator(self) -> Pair:
        """An element of order ell^e in F_p(i)."""
        exponent = (self.p**2 - 1) // self.order
        powers = (self.field.element((k, 1)) ** exponent for k in count())
        g: Pair = self.field.value(next(g for g in powers if g ** (self.order // self.ell) != 1))
        return g

    def _signed(self, numbers: Sequence[int]) -> list[Coordinates]:
        """Pair up the numbers, reduced and with the chosen sign."""
        sign = 1 if self.has_chosen_sign(numbers) else -1
        signed = [sign * n % self.order for n in numbers]
        return list(zip(signed[::2], signed[1::2], strict=True))

    def has_chosen_sign(self, numbers: Sequence[int]) -> bool:
        """Tell whether there is a unit, and the first is 1 modulo 3, or 4 if ell = 2."""
        unit = next((n for n in numbers if n % self.ell), 0)
        return unit % (4 if self.ell == 2 else 3) == 1

    def combination(self, basis: TorsionBasis, coordinates: Coordinates) -> ScaledCombination:
        """Write [a]R1 + [b]R2, for a unit a or b, as [k](R1 + [t]R2), or with the two exchanged."""
        n, (A, x1, x2, difference), (a, b) = self.order, basis, coordinates
        if a % self.ell == 0:
            x1, x2, a, b = x2, x1, b, a
        k = a % n if a % n % 2 else -a % n  # x does not see the sign
        return ScaledCombination(TorsionBasis(A, x1, x2, difference), b * pow(a, -1, n) % n, k)

    def points(
        self, bases: Sequence[TorsionBasis], coordinates: Sequence[Coordinates], batch: Batch
    ) -> list[Pair]:
        """Return x([a]R1 + [b]R2) for each basis and pair, of which a or b must be a unit."""
        items = [self.combination(*each) for each in zip(bases, coordinates, strict=True)]
        fractions = batch.map(self._multiples.combinations, items)
        return [x for (x,) in finite(batch.quotients(fractions))]

    def multiples(self, basis: TorsionBasis, times: int, batch: Batch) -> TorsionBasis:
        """Multiply the three points by ell^times, which must not kill them."""
        steps = partial(self._multiples.stages, (((self.ell, times),),))
        rows = finite(batch.quotients(batch.map(steps, [(basis.A, x) for x in basis[1:]])))
        return TorsionBasis(basis.A, *(x for (x,) in rows))

    def triples(
        self, bases: Sequence[TorsionBasis], matrices: Sequence[Sequence[Coordinates]], batch: Batch
    ) -> list[TorsionBasis]:
        """Return x(P), x(Q), x(P - Q) for each pair of coordinates with a unit determinant."""
        n = self.order
        items = [
            (basis, [(a % n or n, b % n or n) for a, b in (P, Q, (P[0] - Q[0], P[1] - Q[1]))])
            for basis, (P, Q) in zip(bases, matrices, strict=True)
        ]
        rows = finite(batch.quotients(batch.map(self._multiples.spans, items)))
        return [TorsionBasis(basis.A, *xs) for basis, xs in zip(bases, rows, strict=True)]
