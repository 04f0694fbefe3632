"""The keys, curves and seeds from which dCTIDH's test cases are made."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import prod
from typing import NamedTuple

from isokat.backends.line import prime_line
from isokat.base.randomness import Stream
from isokat.curves.dctidh_layout import Choice
from isokat.parameters.families.dctidh import SETS
from isokat.protocols.dctidh import DCTIDH
from isokat.protocols.dctidh.backend import SeededAction, seeded_action
from isokat.protocols.dctidh.keys import encode_public, encode_secret, random_key

_TOY_BITS = 32
_TOY_SEEDS = 1000


class Flaw(NamedTuple):
    """The one way in which a seed's points fall short: T_+ (0) or T_- (1) lacks a factor l."""

    u: int
    side: int
    ell: int


class KnownSeeds(NamedTuple):
    """Searches that only save time: seeds of `Samples.curve`, and the least good one of A = 6."""

    least: int
    long: int
    surface: int
    flaws: Sequence[tuple[int, int, int]]


_FLAWS_226 = ((18, 0, 3), (30, 1, 3), (58, 0, 5), (229, 1, 1231))
_FLAWS_205 = ((10, 1, 3), (184, 0, 3), (73, 0, 5), (156, 1, 13), (451, 1, 1259))
_FLAWS_194 = ((33, 0, 3), (41, 1, 3), (141, 0, 5), (138, 1, 7), (2, 1, 787))

_KNOWN: Mapping[str, KnownSeeds] = {
    "dctidh-2048-226": KnownSeeds(108, 0xF1E2D3C4B5A697E0, 60, _FLAWS_226),
    "dctidh-2048-205": KnownSeeds(44, 0xF1E2D3C4B5A697DE, 16, _FLAWS_205),
    "dctidh-2048-194": KnownSeeds(48, 0xF1E2D3C4B5A6978F, 75, _FLAWS_194),
    "hardened-2048-205": KnownSeeds(10, 0xF1E2D3C4B5A697DE, 16, _FLAWS_205),
    "hardened-2048-194": KnownSeeds(33, 0xF1E2D3C4B5A6978F, 20, _FLAWS_194),
}


class Samples:
    """Made on demand, on the native backend: they are inputs, and the same for every backend."""

    def __init__(self, dctidh: DCTIDH) -> None:
        self.parameters = parameters = dctidh.parameters
        self.p, self.layout = parameters.p, parameters.layout
        self.is_toy = self.p.bit_length() <= _TOY_BITS
        self.known = _KNOWN.get(parameters.name) if parameters in SETS else None
        self.line = prime_line(self.p, "native")

    @cached_property
    def loops(self) -> SeededAction:
        """The native loops."""
        return seeded_action(self.parameters, "native")

    def secret(self, key: Sequence[Choice]) -> bytes:
        """Return a key's bytes."""
        return encode_secret(key, self.parameters)

    def public(self, A: int, u: int | None = None) -> bytes:
        """Return a public key, by default with the least good seed."""
        return encode_public(A, self.seed(A) if u is None else u, self.parameters)

    def seed(self, A: int) -> int:
        """Return the least good seed of a supersingular curve, or 2 if it has none."""
        return self.loops.least_seed(A) or 2

    def random_key(self, stream: Stream) -> list[Choice]:
        """Draw a key."""
        return random_key(self.layout, stream)

    def act(self, A: int, key: Sequence[Choice]) -> int:
        """Apply any choice of distinct batched primes. The native action needs no seed."""
        return self.loops.act(A, 0, key)

    @cached_property
    def curve(self) -> int:
        """A curve with no special form: one step from the start, at the largest prime."""
        return self.act(0, [Choice(self.parameters.primes[-1], 1)])

    def edge_keys(self) -> Iterator[tuple[str, list[Choice], list[str]]]:
        """Yield a comment, a key and its flags."""
        slots = self.layout.slots
        lowest, highest = [s.lo for s in slots], [s.hi for s in slots]
        one_minus = [Choice(ell, 1 if i else -1) for i, ell in enumerate(lowest)]
        alternating = [Choice(ell, 1 - 2 * (i % 2)) for i, ell in enumerate(highest)]
        yield "lowest primes, all +", [Choice(ell, 1) for ell in lowest], ["SlotEnds"]
        yield "highest primes, all -", [Choice(ell, -1) for ell in highest], ["SlotEnds"]
        yield "one - in the first slot", one_minus, []
        yield "highest primes, + and - in turn", alternating, ["SlotEnds"]
        if not self.layout.hardened:
            yield "all dummy", [Choice(ell, 0) for ell in highest], ["Dummy"]

    def sign_flags(self, key: Sequence[Choice]) -> list[str]:
        """Flag a key that the authors' program reads otherwise."""
        return ["Signs"] if self.layout.as_authors_apply(key) != list(key) else []

    def flaw(self, u: int) -> Flaw | None:
        """Return the flaw of a seed of `curve`, if it is only that one point lacks one prime."""
        A, p, parameters = self.curve, self.p, self.parameters
        xs = self.loops.points(A, u)
        lacking = (
            Flaw(u, side, ell)
            for ell in parameters.odd_primes
            for side in (0, 1)
            if self.line.ladder(A, (p + 1) // ell, xs[side]) is None
        )
        first = next(lacking, None)
        return first if first and self.has_only(first) else None

    def has_only(self, flaw: Flaw) -> bool:
        """Tell whether that is a flaw of the seed, and its only one."""
        A, p, (u, side, ell) = self.curve, self.p, flaw
        xs = self.loops.points(A, u)
        lacks = [self.line.ladder(A, (p + 1) // ell, x) is None for x in xs]
        others = tuple(q for q in self.parameters.odd_primes if q != ell)
        without = replace(self.parameters, primes=others, cofactor=(p + 1) // prod(others))
        is_sided = lacks == [side == 0, side == 1]
        return is_sided and bool(others) and seeded_action(without, "native").is_good(A, u)

    def flaws(self) -> list[Flaw]:
        """Return seeds of `curve` with one flaw each. A toy has many kinds."""
        if not self.is_toy:
            return [Flaw(*flaw) for flaw in self.known.flaws] if self.known else []
        flaws = filter(None, map(self.flaw, self._toy_seeds()))
        least = {(flaw.ell, flaw.side): flaw for flaw in sorted(flaws, reverse=True)}
        return [least[kind] for kind in sorted(least)]

    def key_with(self, ell: int, sign: int) -> list[Choice]:
        """Return a key that takes this step, if l is batched, and otherwise the lowest primes."""
        key: list[Choice] = []
        for batch in self.layout.batches:
            primes = sorted(batch.primes, key=lambda q: q != ell)[: batch.slots]
            key += [Choice(q, sign) for q in sorted(primes)]
        return key

    def other_seeds(self) -> list[int]:
        """Return a good seed of `curve` that is not the least: of eight bytes, where p allows."""
        if not self.is_toy:
            return [self.known.long] if self.known else []
        return [u for u in self._toy_seeds() if self.loops.is_good(self.curve, u)][1:][-1:]

    def is_good(self, u: int) -> bool:
        """Tell whether a seed is good for `curve`."""
        return self.loops.is_good(self.curve, u % self.p)

    def long_good_seeds(self) -> Iterator[int]:
        """Yield good seeds of `curve`. A toy's are bad if cut short or read as signed."""
        if not self.is_toy:
            yield from self.other_seeds()
            return
        for top in self.p - 2, 2**64 - 1:
            for u in filter(self.is_good, range(top, max(1, top - _TOY_SEEDS), -1)):
                misread = {u % 2**bits for bits in (*range(8, 64, 8), 63)} | {u - (u >> 63 << 64)}
                if not any(map(self.is_good, misread - {u})):
                    yield u
                    break

    def _toy_seeds(self) -> range:
        return range(2, min(_TOY_SEEDS, self.p // 2))
