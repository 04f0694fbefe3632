"""A search for cheap bounds and batching under the cost model: Onuki et al. (2019), section 5.2."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from math import isqrt, log2
from typing import Any, NamedTuple, TypeVar

from isokat.base.errors import InputError, LimitError, brief
from isokat.base.progress import Progress, silent
from isokat.curves.simba import Batching
from isokat.parameters.schedule import Schedule
from isokat.protocols.csidh.cost_model import (
    in_products,
    isogeny_price,
    model_cost,
    modelled_schedule,
    read_model_set,
)

MAX_PRIMES = 500
MAX_KEY_BITS = 1024
MAX_SEARCHED_BOUND = 100

_POLISHED = 3  # how many of the rough results are refined
_POLISH_WORK = 3_000_000  # a step of refining takes about primes^2 * the largest bound of this
_ROUGH_STEPS = 12
_SHORTLIST = 10  # how many raisings, lowerings and exchanges of bounds are tried at a time

T = TypeVar("T")


class _Outline(NamedTuple):
    """The few numbers that fix a rough schedule."""

    batches: int
    cap: int  # the largest bound
    early: int  # the batches merge so many turns before the cap
    overhead: int  # an isogeny's multiplications are guessed to cost 2^(overhead / 2) products


def _descend(
    start: T, neighbours: Callable[[T], Iterable[T]], cost: Callable[[T], float], steps: int
) -> T:
    """Move to the cheapest neighbour for as long as that helps, but at most `steps` times."""
    for _ in range(steps):
        if (best := min((start, *neighbours(start)), key=cost)) == start:
            break
        start = best
    return start


class _Search:
    def __init__(self, primes: Any, algorithm: str, key_bits: float) -> None:
        self.parameters = read_model_set(primes)
        self.primes, self.key_bits = self.parameters.primes, key_bits
        self.empty = modelled_schedule(self.parameters, algorithm, 0, (1, 0))
        self.cost: Callable[[Schedule], float] = cache(self._cost)
        self.fill: Callable[[_Outline], Schedule] = cache(self._fill)

    def _cost(self, schedule: Schedule) -> float:
        if schedule.key_bits < self.key_bits:
            return float("inf")
        return self.price(schedule)

    def price(self, schedule: Schedule) -> float:
        return in_products(model_cost(self.parameters, schedule).total)

    def bits(self, bound: int) -> float:
        return log2(self.empty.points * bound + 1)

    def _fill(self, outline: _Outline) -> Schedule:
        """Raise the bounds one step at a time, always where a bit of key is cheapest."""
        bounds, bits = [0] * len(self.primes), 0.0

        def offer(i: int) -> tuple[float, int, float]:
            gain = self.bits(bounds[i] + 1) - self.bits(bounds[i])
            isogeny = in_products(isogeny_price(self.primes[i], self.empty.points))
            return (isogeny + 2 ** (outline.overhead / 2)) / gain, i, gain

        offers = sorted(map(offer, range(len(bounds))))
        while offers and bits < self.key_bits + 1e-9:
            _, i, gain = heapq.heappop(offers)
            bounds[i] += 1
            bits += gain
            if bounds[i] < outline.cap:
                heapq.heappush(offers, offer(i))
        batching = Batching(outline.batches, max(0, outline.cap - outline.early), self.primes[::-1])
        return replace(self.empty, bounds=tuple(bounds), batching=batching)

    def rough(self, batches: int, cap: int) -> Schedule:
        def neighbours(outline: _Outline) -> Iterator[_Outline]:
            for field, change in product(("cap", "early", "overhead"), (-2, -1, 1, 2)):
                other = outline._replace(**{field: getattr(outline, field) + change})
                if 1 <= other.cap <= MAX_SEARCHED_BOUND:
                    yield other

        start = _Outline(batches, cap, early=0, overhead=18)
        best = _descend(
            start, neighbours, lambda outline: self.cost(self.fill(outline)), _ROUGH_STEPS
        )
        return self.fill(best)

    def exchanges(self, schedule: Schedule) -> Iterator[Schedule]:
        """Yield the schedule with another merge, and with promising changes to a few bounds."""
        for merge_after in schedule.batching.merge_after - 1, schedule.batching.merge_after + 1:
            batching = schedule.batching._replace(merge_after=max(0, merge_after))
            yield replace(schedule, batching=batching)
        price, slack = self.price(schedule), schedule.key_bits - self.key_bits
        effects = {
            (i, step): (
                self.price(_moved(schedule, [(i, step)])) - price,
                self.bits(bound + step) - self.bits(bound),
            )
            for (i, bound), step in product(enumerate(schedule.bounds), (1, -1))
            if 0 <= bound + step <= MAX_SEARCHED_BOUND
        }
        by_rate = sorted(effects, key=lambda move: effects[move][0] / effects[move][1])
        raisings = [move for move in by_rate if move[1] > 0][:_SHORTLIST]
        lowerings = [move for move in by_rate if move[1] < 0][-_SHORTLIST:]
        options = [
            (sum(effects[move][0] for move in moves), moves)
            for size in (1, 2, 3, 4)
            for moves in combinations(raisings + lowerings, size)
            if slack + sum(effects[move][1] for move in moves) >= 0
        ]
        yield from (_moved(schedule, moves) for _, moves in heapq.nsmallest(_SHORTLIST, options))


def _moved(schedule: Schedule, moves: Iterable[tuple[int, int]]) -> Schedule:
    bounds = list(schedule.bounds)
    for i, step in moves:
        bounds[i] += step
    return replace(schedule, bounds=tuple(bounds))


def search_schedule(
    primes: Any, algorithm: str, *, key_bits: float = 256, progress: Progress = silent
) -> Schedule:
    """Return bounds and batching with at least 2^key_bits keys and a low `expected_cost`.

    The search is local and deterministic, and does not start from the authors' values. It finds a
    good schedule, with no proof that it is the best. Cost is M + 0.8 S + 0.05 a.

    >>> found = search_schedule("csidh-toy", "onuki", key_bits=5)
    >>> found.key_bits >= 5
    True
    """
    try:
        wanted = float(key_bits)
    except (TypeError, ValueError, OverflowError):
        wanted = 0
    if not wanted > 0:
        raise InputError(f"key_bits must be a positive number, not {brief(key_bits)}")
    search = _Search(primes, algorithm, wanted)
    n = len(search.primes)
    if n > MAX_PRIMES or wanted > MAX_KEY_BITS:
        raise LimitError(
            f"the search takes at most {MAX_PRIMES} primes and {MAX_KEY_BITS} key bits"
        )
    caps = [cap for cap in range(1, MAX_SEARCHED_BOUND + 1) if n * search.bits(cap) > wanted]
    if not caps:
        raise LimitError(
            f"2^{wanted:g} keys from {n} primes need bounds above the search's limit of "
            f"{MAX_SEARCHED_BOUND}"
        )
    most_batches, found = min(n, isqrt(n) + 1), []
    total = most_batches + min(most_batches, _POLISHED)
    for batches in range(1, most_batches + 1):
        found.append(search.rough(batches, min(caps[0] + 2, MAX_SEARCHED_BOUND)))
        progress(len(found), total)
    for rough in sorted(found, key=search.cost)[:_POLISHED]:
        steps = _POLISH_WORK // (n * n * max(rough.bounds))
        found.append(_descend(rough, search.exchanges, search.cost, steps))
        progress(len(found), total)
    return min(found, key=search.cost)
