"""Which primes a round of a constant-time action takes: Onuki et al. (2019), section 3.3.

SIMBA is from Meyer, Campos and Reith, "On Lions and Elligators: An efficient constant-time
implementation of CSIDH" (IACR ePrint 2018/1198).
"""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from isokat.base.errors import InputError

__all__ = ["Batching"]


class Batching(NamedTuple):
    """SIMBA-nu-mu: nu `batches` take turns, and merge after each has had mu = `merge_after` turns.

    `order` lists the primes as they are worked through, by default the largest first. The prime at
    index i of it belongs to batch i mod nu.

    >>> Batching(2, 1, order=(7, 5, 3)).split(0), Batching(2, 1, order=(7, 5, 3)).split(1)
    ([(7, 3), (5,)], [(7, 5, 3)])
    """

    batches: int
    merge_after: int
    order: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"SIMBA-{self.batches}-{self.merge_after}"

    def split(self, turn: int) -> list[tuple[int, ...]]:
        """Return the batches of a turn, counted from 0. Each prime is in one of them."""
        batches = self.batches if turn < self.merge_after else 1
        return [self.order[index::batches] for index in range(batches)]

    def rounds(self, left: Mapping[int, int], first: int = 0) -> Iterator[list[int]]:
        """Yield each round's set S, while the caller counts down the isogenies `left` per prime.

        Each turn begins with batch number `first`.
        """
        ordered = self._replace(order=tuple(self.order or sorted(left, reverse=True)))
        if self.batches < 1:
            raise InputError("a batching needs at least one batch")
        if any(left[ell] and ordered.order.count(ell) != 1 for ell in left):
            raise InputError("the batching's order must list each prime once")
        for turn in count():
            if not any(left.values()):
                return
            batches = ordered.split(turn)
            for batch in batches[first:] + batches[:first]:
                if S := [ell for ell in batch if left.get(ell)]:
                    yield S
