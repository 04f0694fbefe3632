"""Sets of CSIDH keys: boxes, parities and batches. Bounds are always for ascending primes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from types import MappingProxyType
from typing import Any

from isokat.base.errors import InputError, brief, unknown
from isokat.base.integers import parse_integer
from isokat.base.randomness import Stream
from isokat.parameters.registry import canonical_name

_MEMBERS = ("min", "max", "parity", "batches")


def _runs(*runs: tuple[int, int]) -> tuple[int, ...]:
    return tuple(bound for bound, length in runs for _ in range(length))


def _pairs(sizes: str, bounds: str) -> tuple[tuple[int, int], ...]:
    return tuple(zip(map(int, sizes.split()), map(int, bounds.split()), strict=True))


# For csidh-512, from thomwiggers/constant-csidh-c-implementation at 1f84e83, a mirror of the code
# of Meyer, Campos and Reith, and from hiroshi-onuki/constant-time-csidh at 7d79503.
MCR_BOUNDS = _runs((13, 28), (11, 18), (8, 7), (7, 20), (5, 1))
ONUKI_BOUNDS = (
    *_runs((5, 1), (6, 1), (7, 5), (8, 3), (9, 1), (10, 4), (9, 3), (8, 1), (7, 12)),
    *_runs((6, 5), (5, 7), (4, 15), (3, 10), (2, 5), (1, 1)),
)

CTIDH_BATCHES = MappingProxyType(
    {
        "ctidh-511": _pairs(
            "2 3 4 4 5 5 5 5 5 7 7 8 7 6 1", "6 9 11 11 12 12 12 12 12 12 12 12 8 6 1"
        ),
        "ctidh-512": _pairs(
            "2 3 4 4 5 5 6 7 7 8 8 6 8 1", "10 14 16 17 17 17 18 18 18 18 18 13 13 1"
        ),
        "ctidh-1024": _pairs(
            "2 3 5 4 6 6 6 6 6 7 7 7 6 7 7 5 6 5 10 3 10 5 1",
            "2 4 5 5 6 6 6 6 6 6 6 6 6 6 6 5 5 3 6 2 6 2 0",
        ),
        "ctidh-2048": _pairs(
            "9 10 8 8 7 10 12 11 10 15 10 9 8 6 10 13 10 9 12 13 10 10 10 1",
            "1 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 2 0 2 0",
        ),
        "ctidh-toy": _pairs("2 2 2 1", "2 1 1 1"),
    }
)
"""Each set's pairs (number of primes, bound), from high-ctidh 20210523. The toy is ours."""

NAMED: Mapping[str, Mapping[str, Any]] = MappingProxyType(
    {
        "mcr": {"min": 0, "max": MCR_BOUNDS},
        "onuki": {"max": ONUKI_BOUNDS},
        "dummy-free": {"max": MCR_BOUNDS, "parity": True},
        **{name: {"batches": batches} for name, batches in CTIDH_BATCHES.items()},
    }
)
"""What each name of a key space declares."""


@dataclass(frozen=True)
class KeySet:
    """A range for each exponent, and batches: ranges of indices with a bound on `sum |e|`."""

    ranges: Sequence[range]
    batches: Sequence[tuple[range, int]]

    def __contains__(self, key: Sequence[int]) -> bool:
        return (
            len(key) == len(self.ranges)
            and all(e in allowed for e, allowed in zip(key, self.ranges, strict=True))
            and all(sum(abs(key[i]) for i in batch) <= bound for batch, bound in self.batches)
        )

    @cached_property
    def _counts(self) -> list[tuple[range, list[list[int]]]]:
        """For each batch, counts[j][b]: the exponents from its prime j on, with sum |e| <= b."""
        found = []
        for batch, bound in self.batches:
            budget = min(bound, sum(max(-self.ranges[i][0], self.ranges[i][-1]) for i in batch))
            counts = [[1] * (budget + 1)]
            for i in reversed(batch):
                sizes = [abs(e) for e in self.ranges[i]]
                later = counts[0]
                row = [sum(later[b - n] for n in sizes if n <= b) for b in range(budget + 1)]
                counts.insert(0, row)
            found.append((batch, counts))
        return found

    def size(self) -> int:
        """Return the number of keys.

        >>> read_key_space("ctidh-toy", 7).size()
        975
        """
        if self.batches:
            return prod(counts[0][-1] for _, counts in self._counts)
        return prod(map(len, self.ranges))

    def uniform(self, stream: Stream) -> list[int]:
        """Return each key of the space with the same probability."""
        if not self.batches:
            return [allowed[stream.below(len(allowed))] for allowed in self.ranges]
        key = []
        for batch, counts in self._counts:
            budget, rank = len(counts[0]) - 1, stream.below(counts[0][-1])
            for i, later in zip(batch, counts[1:], strict=True):
                for e in (e for e in self.ranges[i] if abs(e) <= budget):
                    if rank < later[budget - abs(e)]:
                        break
                    rank -= later[budget - abs(e)]
                key.append(e)
                budget -= abs(e)
        return key

    def within(self, reach: int) -> "KeySet":
        """Return the part with exponents up to about `reach`, or else the nearest ones."""
        ends = ((_nearest(r, -reach + r.step - 1), _nearest(r, reach), r.step) for r in self.ranges)
        return KeySet([range(low, high + 1, step) for low, high, step in ends], self.batches)

    def smallest(self) -> list[int]:
        """Return the key with the fewest steps."""
        return [_nearest(allowed, 0) for allowed in self.ranges]

    def draw(self, stream: Stream, reach: int, extreme: bool = False) -> list[int]:
        """Return a key of the space with exponents up to about `reach`; not a uniform one."""
        key, indices = self.smallest(), list(range(len(self.ranges)))
        while indices:
            index = indices.pop(stream.below(len(indices)))
            allowed, before = self.ranges[index], key[index]
            low, high = _nearest(allowed, -reach), _nearest(allowed, reach)
            wanted = (low, high)[stream.below(2)] if extreme else stream.between(low, high)
            key[index] = _nearest(allowed, wanted)
            while abs(key[index]) > abs(before) and key not in self:
                key[index] -= allowed.step if key[index] > 0 else -allowed.step
        return key


def _nearest(allowed: range, target: int) -> int:
    clamped = max(allowed[0], min(allowed[-1], target))
    return clamped - (clamped - allowed[0]) % allowed.step


def per_prime(value: Any, name: str, primes: int) -> list[int]:
    """Read a list with an entry for each prime, or one number for them all."""
    if not isinstance(value, list | tuple):
        return [parse_integer(value, name)] * primes
    if len(value) != primes:
        raise InputError(f"{name} has {len(value)} entries for {primes} primes")
    return [parse_integer(entry, f"each entry of {name}") for entry in value]


def _batches(declared: Any, primes: int) -> list[tuple[range, int]]:
    wrong = InputError(f"batches must be pairs [size, bound] whose sizes add up to {primes}")
    batches, start = [], 0
    for pair in declared if isinstance(declared, list | tuple) else [None]:
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise wrong
        size, bound = (parse_integer(entry, "each of a batch") for entry in pair)
        if size < 1 or bound < 0:
            raise wrong
        batches.append((range(start, start + size), bound))
        start += size
    if start != primes:
        raise wrong
    return batches


def primes_of(name: str) -> int:
    """Return how many primes the key space of that name is for."""
    members = NAMED[name]
    return len(members.get("max", ())) or sum(size for size, _ in members["batches"])


def _named(given: str, primes: int) -> Mapping[str, Any]:
    name = next((name for name in NAMED if canonical_name(name) == canonical_name(given)), None)
    if name is None:
        raise unknown("key_space", given, NAMED)
    if primes_of(name) != primes:
        raise InputError(
            f"the key_space {name} is for {primes_of(name)} primes, and this set has {primes}"
        )
    return NAMED[name]


def read_key_space(declared: Any, primes: int) -> KeySet:
    """Read a name, a bound, a list of bounds, or an object of `max`, `min`, `parity`, `batches`.

    Lists and batches run from the smallest prime up, however a program stores its keys.

    >>> space = read_key_space({"max": [3, 2, 2], "parity": True}, 3)
    >>> [1, 0, -2] in space, [0, 0, 0] in space
    (True, False)
    """
    if isinstance(declared, float | bool):
        raise InputError(
            f"key_space must be a name, a bound, a list or an object, not {brief(declared)}"
        )
    if isinstance(declared, str):
        declared = _named(declared, primes)
    members = declared if isinstance(declared, Mapping) else {"max": declared}
    for name in members:
        if name not in _MEMBERS:
            raise unknown("member of key_space", name, _MEMBERS)
    batches = _batches(members["batches"], primes) if "batches" in members else []
    if "max" not in members and not batches:
        raise InputError("key_space needs max or batches")
    of_batches = [bound for batch, bound in batches for _ in batch]
    highs = per_prime(members.get("max", of_batches), "max", primes)
    lows = per_prime(members.get("min", [-high for high in highs]), "min", primes)
    if not isinstance(parity := members.get("parity", False), bool):
        raise InputError(f"parity must be true or false, not {brief(parity)}")
    step = 2 if parity else 1
    ends = zip(lows, highs, strict=True)
    space = KeySet([range(high, low - 1, -step)[::-1] for low, high in ends], batches)
    if not all(space.ranges) or space.smallest() not in space:
        raise InputError("the key_space holds no key")
    return space
