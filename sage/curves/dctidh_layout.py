"""The public shape of a dCTIDH set: its batches, slots and strategy, and the schedule they fix.

See Campos et al., "dCTIDH: Fast & Deterministic CTIDH" (IACR ePrint 2025/107). Banegas,
Hellenbrand and Saldanha, "Hardened CTIDH: Dummy-Free and Deterministic CTIDH" (IACR ePrint
2025/1645).
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb, prod
from typing import NamedTuple

from isokat.base.errors import InputError
from isokat.base.integers import Factors
from isokat.curves.addition_chains import AdditionChain, chain_of_length, shortest_chain


class SlotBatch(NamedTuple):
    """Consecutive primes, of which a key picks `slots`. Their chains all run to one length."""

    primes: tuple[int, ...]
    slots: int
    chain_length: int


class Slot(NamedTuple):
    """One isogeny of a key. Its degree lies between lo and hi, in the batch."""

    lo: int
    hi: int
    batch: SlotBatch


class Choice(NamedTuple):
    """What a key puts in a slot: a prime, and the exponent 1, -1, or 0 for a dummy."""

    ell: int
    sign: int


class ChainRun(NamedTuple):
    """In a schedule: one point is multiplied along a chain of this padded length."""

    length: int


class IsogenyRun(NamedTuple):
    """In a schedule: a Matryoshka isogeny that pushes so many points."""

    lo: int
    hi: int
    points: int


@dataclass(frozen=True)
class Layout:
    """p + 1 is the product of the batched primes and the `cofactor`, which has 2 first."""

    batches: tuple[SlotBatch, ...]
    strategy: tuple[int, ...]
    cofactor: Factors
    hardened: bool

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """Every slot, ascending. Slot j of M, among N primes, holds primes j to N - M + j."""
        return tuple(
            Slot(batch.primes[j], batch.primes[j - batch.slots], batch)
            for batch in self.batches
            for j in range(batch.slots)
        )

    @cached_property
    def chains(self) -> Mapping[int, AdditionChain]:
        """The chain of each batched prime: its shortest or, if hardened, of its batch's length."""
        return {
            ell: chain_of_length(ell, batch.chain_length) if self.hardened else shortest_chain(ell)
            for batch in self.batches
            for ell in batch.primes
        }

    @cached_property
    def pushes(self) -> tuple[tuple[tuple[int, int], ...], ...]:
        """For each slot, the entries that the strategy pushes before it, as (parent's end, end).

        At slot i, the points of an entry have as order the product of slots i to end - 1.
        """
        numbers, ends, pushes = iter(self.strategy), [len(self.slots)], []
        for i in range(len(self.slots)):
            pushed = []
            while ends[-1] > i + 1:
                k = next(numbers, 0)
                if not 0 < k < ends[-1] - i:
                    raise InputError(f"the strategy is too short, or does not fit, at slot {i}")
                pushed.append((ends[-1], ends[-1] - k))
                ends.append(ends[-1] - k)
            ends.pop()
            pushes.append(tuple(pushed))
        if next(numbers, None) is not None:
            raise InputError("the strategy is too long: it has one number fewer than the slots")
        return tuple(pushes)

    def batch_keys(self, batch: SlotBatch) -> dict[int, int]:
        """Return how many exponent vectors a batch has, by their number of non-zero entries."""
        weights = [batch.slots] if self.hardened else range(batch.slots + 1)
        return {k: comb(len(batch.primes), k) * 2**k for k in weights}

    def key_space(self) -> int:
        """Return the number of exponent vectors. Dummy slots give one vector several encodings."""
        return prod(sum(self.batch_keys(batch).values()) for batch in self.batches)

    def schedule(self) -> Iterator[ChainRun | IsogenyRun]:
        """Yield the chains and isogenies that every key runs, after the doublings."""
        for q, e in self.cofactor[1:]:
            yield from [ChainRun(shortest_chain(q).length)] * 2 * e
        for batch in self.batches:
            yield from [ChainRun(batch.chain_length)] * 2 * (len(batch.primes) - batch.slots)
        depth = 1
        for i, slot in enumerate(self.slots):
            for parent_end, end in self.pushes[i]:
                for later in reversed(self.slots[end:parent_end]):
                    yield from [ChainRun(later.batch.chain_length)] * (1 if end == i + 1 else 2)
            depth += len(self.pushes[i]) - 1
            yield IsogenyRun(slot.lo, slot.hi, 2 * depth)
            yield from [ChainRun(slot.batch.chain_length)] * depth * (1 if self.hardened else 2)

    def as_authors_apply(self, key: Sequence[Choice]) -> list[Choice]:
        """Return the key that the authors' program applies when it is given this one.

        For a slot of sign -1, dCTIDH (commit ec5df98) swaps the two points of the top entry, and
        afterwards those of the new top, which may be another entry. The hardened program applies
        the key as it stands.
        """
        return self._with_swaps(key, is_applied=False)

    def for_authors_program(self, key: Sequence[Choice]) -> list[Choice]:
        """Invert `as_authors_apply`: return what makes the authors' program apply this key."""
        return self._with_swaps(key, is_applied=True)

    def _with_swaps(self, key: Sequence[Choice], *, is_applied: bool) -> list[Choice]:
        if self.hardened:
            return list(key)
        swaps, converted = [1], []  # -1 for an entry whose points have changed places
        for (ell, sign), pushed in zip(key, self.pushes, strict=True):
            converted.append(Choice(ell, sign * swaps[-1]))
            g = (converted[-1].sign if is_applied else sign) or 1
            swaps[-1] *= g
            swaps += swaps[-1:] * len(pushed)
            swaps.pop()
            if swaps:
                swaps[-1] *= g
        return converted
