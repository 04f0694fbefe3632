"""Reproducible randomness: SHAKE256 over a label, the same on every machine and backend."""

import secrets
from hashlib import shake_256
from typing import SupportsIndex

from isokat.base.integers import as_integer

Seed = str | bytes | SupportsIndex


def seed_bytes(seed: Seed) -> bytes:
    """Return text as UTF-8, and a number as its digits."""
    if not isinstance(seed, str | bytes):
        seed = str(as_integer(seed, "a seed that is neither text nor bytes"))
    return seed.encode("utf-8", "surrogatepass") if isinstance(seed, str) else seed


def or_random(seed: Seed | None) -> Seed:
    """Take the system's randomness where there is no seed."""
    return secrets.token_bytes(32) if seed is None else seed


class Stream:
    """A stream of random values that its labels determine.

    Draw number k, from 0, is SHAKE256 of the length-prefixed labels and then k as 8 bytes.

    >>> Stream("example", 1).below(1000) == Stream("example", 1).below(1000)
    True
    """

    def __init__(self, *labels: Seed) -> None:
        self._prefix = b"".join(len(x).to_bytes(8, "little") + x for x in map(seed_bytes, labels))
        self._draws = 0

    @classmethod
    def seeded(cls, seed: Seed | None, *labels: Seed) -> "Stream":
        """Return the stream for `seed`, or for the system's randomness if it is None."""
        return cls(*labels, or_random(seed))

    def take(self, length: int) -> bytes:
        """Return `length` bytes."""
        draw = self._draws.to_bytes(8, "little")
        self._draws += 1
        return shake_256(self._prefix + draw).digest(length)

    def below(self, bound: int) -> int:
        """Return a uniform integer in [0, bound), by rejection."""
        if bound < 1:
            raise ValueError(f"no integer lies in [0, {bound})")
        bits = (bound - 1).bit_length()
        while True:
            candidate = int.from_bytes(self.take((bits + 7) // 8), "little") % (1 << bits)
            if candidate < bound:
                return candidate

    def between(self, low: int, high: int) -> int:
        """Return a uniform integer in [low, high]."""
        return low + self.below(high - low + 1)
