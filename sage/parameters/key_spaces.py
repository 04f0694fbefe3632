"""Sets of CSIDH keys: boxes, parities and batches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from isokat.base.errors import InputError, brief, unknown
from isokat.base.integers import parse_integer
from isokat.base.randomness import Stream

_MEMBERS = ("min", "max", "parity", "batches")


@dataclass(frozen=True)
class KeySpace:
    """A range for each exponent, and batches: ranges of indices with a bound on the sum of |e|."""

    ranges: Sequence[range]
    batches: Sequence[tuple[range, int]]

    def __contains__(self, key: Sequence[int]) -> bool:
        return (
            len(key) == len(self.ranges)
            and all(e in allowed for e, allowed in zip(key, self.ranges, strict=True))
            and all(sum(abs(key[i]) for i in batch) <= bound for batch, bound in self.batches)
        )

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


def _per_prime(value: Any, name: str, primes: int) -> list[int]:
    if not isinstance(value, list | tuple):
        return [parse_integer(value, name)] * primes
    if len(value) != primes:
        raise InputError(f"{name} has {len(value)} entries for {primes} primes")
    return [parse_integer(entry, f"each of {name}") for entry in value]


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


def read_key_space(declared: Any, primes: int) -> KeySpace:
    """Read a bound, a list of bounds, or an object of `max`, `min`, `parity` and `batches`.

    >>> space = read_key_space({"max": [3, 2, 2], "parity": True}, 3)
    >>> [1, 0, -2] in space, [0, 0, 0] in space
    (True, False)
    """
    if isinstance(declared, str | float | bool):
        raise InputError(f"key_space must be a bound, a list or an object, not {brief(declared)}")
    members = declared if isinstance(declared, Mapping) else {"max": declared}
    for name in members:
        if name not in _MEMBERS:
            raise unknown("member of key_space", name, _MEMBERS)
    batches = _batches(members["batches"], primes) if "batches" in members else []
    if "max" not in members and not batches:
        raise InputError("key_space needs max or batches")
    of_batches = [bound for batch, bound in batches for _ in batch]
    highs = _per_prime(members.get("max", of_batches), "max", primes)
    lows = _per_prime(members.get("min", [-high for high in highs]), "min", primes)
    if not isinstance(parity := members.get("parity", False), bool):
        raise InputError(f"parity must be true or false, not {brief(parity)}")
    step = 2 if parity else 1
    ends = zip(lows, highs, strict=True)
    space = KeySpace([range(high, low - 1, -step)[::-1] for low, high in ends], batches)
    if not all(space.ranges) or space.smallest() not in space:
        raise InputError("the key_space holds no key")
    return space
