"""What the authors' program counts for one action: a function of the failed steps alone.

This states the schedule a second time, with no arithmetic and no key. The tests compare it with the
trace of `curves.ctidh`, and its totals with recorded runs of high-ctidh 20210523.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, pairwise, product
from typing import NamedTuple

from isokat.curves.addition_chains import shortest_chain
from isokat.curves.ctidh import round_order
from isokat.curves.matryoshka import LARGEST_VELU_LO, matryoshka_cost
from isokat.parameters import lookup
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.schedule import batch_schedule_for

_NEGLIGIBLE = 1e-9

Fails = Callable[[int, int], bool]
"""Tells whether the step of a round at a batch fails."""


class _Prices(NamedTuple):
    """Pairs (M, S). Each batch above `LARGEST_VELU_LO` has "M,S,M for each point pushed"."""

    elligator: tuple[int, int]
    inversion: tuple[int, int]
    square_root_velu: str


# Counted by that program, with the sizes of square-root Velu that are tuned for multiplications.
_SQUARINGS_FOR_EACH_POINT = 5
_PRICES: Mapping[str, _Prices] = {
    "ctidh-511": _Prices(
        (101, 508),
        (97, 507),
        "336,60,218 418,86,278 481,80,321 562,93,365 640,106,429 735,110,493 861,120,577 "
        "914,114,605 1194,127,782",
    ),
    "ctidh-512": _Prices(
        (101, 508),
        (97, 507),
        "348,64,226 465,85,305 544,87,353 638,106,425 729,108,489 807,111,541 903,131,628 "
        "1194,127,782",
    ),
    "ctidh-1024": _Prices(
        (179, 1015),
        (174, 1014),
        "412,84,274 495,88,326 556,91,361 638,106,425 721,106,481 807,111,541 865,119,600 "
        "968,124,651 1024,133,677 990,109,668 1108,147,752 1192,146,783 1268,151,834 "
        "1243,120,822 1404,153,926 1426,167,977 1814,145,1265",
    ),
    "ctidh-2048": _Prices(
        (321, 2042),
        (317, 2041),
        "468,102,314 544,87,353 670,116,449 816,133,568 947,145,660 1038,137,689 1248,193,848 "
        "1268,151,834 1329,148,882 1412,163,965 1484,146,990 1576,173,1073 1815,210,1214 "
        "1897,182,1286 1934,173,1329 2093,201,1453 2276,220,1550 2311,207,1593 2510,262,1802 "
        "2443,200,1754 4474,280,3079",
    ),
}


class Work(NamedTuple):
    """The work at one position of a round. `pushed` is None if its step fails."""

    round: int
    batch: int
    fresh_points: int
    chain_steps: int
    pushed: int | None


def _points(i: int, n: int) -> tuple[int, int]:
    """Return how many points position i of n multiplies, and how many its isogeny pushes."""
    kept = 0 if i == n - 1 else 1 if i == n - 2 and n > 2 else 2
    return kept, min(kept, 1) if i == 0 else kept


def _how_many(chances: Iterable[float]) -> list[float]:
    """Return the probability that 0, 1, 2, ... of some independent events happen."""
    found = [1.0]
    for chance in chances:
        found = [b * (1 - chance) + a * chance for a, b in pairwise([0.0, *found, 0.0])]
    return found


class CostRule:
    """The schedule of one of CTIDH's sets, and for the authors' four its price."""

    def __init__(self, name: str) -> None:
        parameters = lookup(name, CsidhParameters)
        self.name, self.schedule = parameters.name, batch_schedule_for(parameters, "ctidh")
        self.batches = self.schedule.batches(parameters.primes)
        self._padded = [batch.chain_length + 2 for batch in self.batches]
        self._own = [sum(shortest_chain(ell).length + 2 for ell in b.primes) for b in self.batches]

    def steps(self, fails: Fails) -> Iterator[Work]:
        """Yield the work of each position, in order."""
        left, padded = list(self.schedule.bounds), self._padded
        for number in count():
            if not (order := round_order([t for t, steps in enumerate(left) if steps])):
                return
            n, later = len(order), sum(padded[t] for t in order)
            clearing = sum(
                (size - 1) * padded[t] if left[t] else self._own[t]
                for t, size in enumerate(self.schedule.batching)
            )
            for i, t in enumerate(order):
                later -= padded[t]
                fresh, (kept, on_success) = 2 if i == 0 else 0, _points(i, n)
                pushed = None if fails(number, t) else on_success
                left[t] -= pushed is not None
                yield Work(number, t, fresh, fresh * clearing + later + kept * padded[t], pushed)

    def cost(self, failures: Iterable[Iterable[int]]) -> tuple[int, int]:
        """Return M and S for the failed pairs (round, batch).

        >>> CostRule("ctidh-512").cost([])
        (313377, 111834)
        """
        failed, prices = set(map(tuple, failures)), _PRICES[self.name]
        M, S = prices.inversion[0] + 1, prices.inversion[1]
        for _, t, fresh, chain_steps, pushed in self.steps(lambda *step: step in failed):
            products, squarings = (0, 0) if pushed is None else self._isogeny(t, pushed)
            M += fresh * (prices.elligator[0] + 8) + 4 * chain_steps + products
            S += fresh * (prices.elligator[1] + 4) + 2 * chain_steps + squarings
        return M, S

    def mean(self) -> float:
        """Return the expectation of M + S, if each step fails with probability 1 / lo.

        The batches fail independently, so this is a finite sum and needs no simulation.
        """
        total = sum(_PRICES[self.name].inversion) + 1.0
        for number in count():
            listed = [
                sum(_how_many([1 - 1 / primes[0]] * number)[:bound])
                for primes, bound in self.batches
            ]
            if max(listed) < _NEGLIGIBLE:
                break
            total += self._mean_of_round(listed)
        return total

    def _mean_of_round(self, listed: Sequence[float]) -> float:
        """Each batch is listed with the given chance. A chain step is 6 of M + S."""
        happens = 1 - _how_many(listed)[0]
        total = 2 * happens * (sum(_PRICES[self.name].elligator) + 12)
        for t, (primes, _) in enumerate(self.batches):
            clearing = listed[t] * (len(primes) - 1) * self._padded[t]
            total += 12 * (clearing + (happens - listed[t]) * self._own[t])
            isogeny = [(1 - 1 / primes[0]) * sum(self._isogeny(t, n)) for n in range(3)]
            neighbours = (enumerate(_how_many(side)) for side in (listed[:t], listed[t + 1 :]))
            for (below, chance), (above, other_chance) in product(*neighbours):
                n = below + 1 + above
                i = round_order(range(n)).index(below)
                kept, pushed = _points(i, n)
                # Its prime also enters the kernel of each of the i earlier positions.
                cost = 6 * (i + kept) * self._padded[t] + isogeny[pushed]
                total += listed[t] * chance * other_chance * cost
        return total

    def _isogeny(self, t: int, pushed: int) -> tuple[int, int]:
        primes = self.batches[t].primes
        if primes[0] <= LARGEST_VELU_LO:
            return matryoshka_cost(primes[-1], pushed)
        row = _PRICES[self.name].square_root_velu.split()[t - len(self.batches)]
        M, S, for_each_point = map(int, row.split(","))
        return M + pushed * for_each_point, S + pushed * _SQUARINGS_FOR_EACH_POINT
