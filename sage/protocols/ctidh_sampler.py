"""CTIDH's key sampler: the key that the authors' program draws from given random bytes.

A batch of N primes with bound m sorts N + m random words, of which N are marked. The runs of
unmarked words are the sizes `|e|`. Rejections then make the signed key uniform.

See Banegas et al., "CTIDH: faster constant-time CSIDH" (IACR ePrint 2021/633).
"""

from collections.abc import Callable, Iterable
from hashlib import shake_256
from itertools import pairwise
from struct import unpack

from isokat.base.randomness import Seed, or_random, seed_bytes

__all__ = ["ShakeReader", "sample_key"]

Read = Callable[[int], bytes]
"""Returns the next so many random bytes."""


class ShakeReader:
    """Reads SHAKE256 of a seed from its start. Text counts as UTF-8, a number as its digits."""

    def __init__(self, seed: Seed | None) -> None:
        self._hash, self._output, self.bytes_read = shake_256(seed_bytes(or_random(seed))), b"", 0

    def __call__(self, length: int) -> bytes:
        start, self.bytes_read = self.bytes_read, self.bytes_read + length
        if self.bytes_read > len(self._output):
            self._output = self._hash.digest(2 * self.bytes_read)
        return self._output[start : self.bytes_read]


def sample_key(batches: Iterable[tuple[int, int]], read: Read) -> tuple[int, ...]:
    """Return a key for batches given as pairs (number of primes, bound).

    >>> key = sample_key([(2, 2), (3, 0)], ShakeReader("alice"))
    >>> abs(key[0]) + abs(key[1]) <= 2, key[2:]
    (True, (0, 0, 0))
    """
    return tuple(e for N, m in batches for e in _sample_batch(N, m, read))


def _sample_batch(N: int, m: int, read: Read) -> list[int]:
    while True:
        drawn = unpack(f"<{N + m}i", read(4 * (N + m)))
        words = sorted([word | 1 for word in drawn[:N]] + [word & ~1 for word in drawn[N:]])
        if any(a >> 1 == b >> 1 for a, b in pairwise(words[:N])):
            continue
        marked = [position for position, word in enumerate(words) if word & 1]
        sizes = [b - a - 1 for a, b in pairwise([-1, *marked])]
        signs = int.from_bytes(read(4 * -(-N // 32)), "little")
        zeros = [j for j, size in enumerate(sizes) if size == 0]
        if not any(signs >> j & 1 for j in zeros[max(0, N - m) :]):
            return [-size if signs >> j & 1 else size for j, size in enumerate(sizes)]
