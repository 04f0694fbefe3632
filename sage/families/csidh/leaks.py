"""The keys that `isokat leaks` compares, for CSIDH and CTIDH.

A sound action takes a random time, so two keys must differ in every way at once to be told apart in
few calls: real against dummy steps, negative against positive, large primes against small ones.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import inf
from typing import Any, cast

from isokat.base.errors import InputError
from isokat.base.randomness import Stream
from isokat.families.csidh.encodings import CsidhEncoding
from isokat.families.csidh.library import CsidhBinding, CsidhInterface
from isokat.kat.encoding import encoding_for
from isokat.kat.leaks.classes import Comparison, SecretClass, Secrets
from isokat.kat.library.calling import Call, Function
from isokat.kat.library.interface import Bound, Specimen
from isokat.kat.library.loading import Library
from isokat.parameters.key_spaces import KeySet, read_key_space

_PRIMES_FOR_A_SHORT_WALK = 20


def extreme_key(space: KeySet, sign: int, order: Iterable[int]) -> list[int]:
    """Move each exponent in turn as far in that direction as the space allows.

    >>> extreme_key(read_key_space("ctidh-toy", 7), -1, reversed(range(7)))
    [0, -2, 0, -1, 0, -1, -1]
    """
    key = space.smallest()
    for i in order:
        spare = (m - sum(abs(key[j]) for j in batch) for batch, m in space.batches if i in batch)
        room = abs(key[i]) + next(spare, inf)
        key[i] = next(e for e in space.ranges[i][::-sign] if abs(e) <= room)
    return key


def covering_keys(space: KeySet) -> Iterator[list[int]]:
    """Yield keys that give each prime each exponent or, within batches, both its extremes.

    >>> list(covering_keys(read_key_space({"min": [0, -1], "max": 1}, 2)))
    [[0, -1], [1, 0], [0, 1]]
    """
    if not space.batches:
        for k in range(max(map(len, space.ranges))):
            yield [allowed[k % len(allowed)] for allowed in space.ranges]
        return
    for k in range(max(len(batch) for batch, _ in space.batches)):
        for sign in -1, 1:
            yield extreme_key(space, sign, [batch[k % len(batch)] for batch, _ in space.batches])


def one_step(space: KeySet, order: Iterable[int]) -> list[int]:
    """Return the smallest key, with one more step at the first prime that allows it."""
    key = space.smallest()
    keys = ([*key[:i], key[i] + space.ranges[i].step, *key[i + 1 :]] for i in order)
    return next((other for other in keys if other in space), key)


class CsidhSecrets(Secrets):
    """The keys lie in the space that `crosscheck` would take."""

    ops = ("action",)
    advice = "give --key-space if it takes other keys, or run `isokat crosscheck`"

    def __init__(self, bound: Bound, key_space: Any = None) -> None:
        super().__init__(bound, key_space)
        self._csidh = cast(CsidhInterface, bound.interface).scheme
        parameters = self._csidh.parameters
        hello = CsidhBinding(Library([]), bound, {}, parameters.name, 1, None).hello({})
        self._encoding = cast(CsidhEncoding, encoding_for(parameters, hello["encoding"]))
        declared = hello["key_space"] if key_space is None else key_space
        space = parameters.keys
        if declared is not None:
            space = read_key_space(declared, len(parameters.primes))
        self._space = space.within(2 ** (self._encoding.secret.bits - 1) - 1)
        if self._space.size() < 2:
            raise InputError("the key space has only one key, so there is nothing to compare")

    def _specimens(self, pairs: Sequence[tuple[int, Sequence[int]]]) -> list[Specimen]:
        curve, secret = self._encoding.curve, self._encoding.secret
        return [
            Specimen.giving(
                Call({"in": curve.encode(A), "priv": secret.encode(key)}, {"out": curve.length}),
                out=curve.encode(B),
            )
            for (A, key), B in zip(pairs, self._csidh.actions(pairs), strict=True)
        ]

    def _curves(self, stream: Stream, n: int) -> list[int]:
        """Return independent curves, other than the start curve."""
        start, primes = self._csidh.parameters.start, len(self._space.ranges)
        reach = 1 if primes >= _PRIMES_FOR_A_SHORT_WALK else 5
        curves: list[int] = []
        while left := n - len(curves):
            walks = [[stream.between(-reach, reach) for _ in range(primes)] for _ in range(left)]
            curves += [A for A in self._csidh.actions((start, x) for x in walks) if start != A]
        return curves

    def _on_fresh_curves(self, name: str, key: Sequence[int]) -> SecretClass:
        return SecretClass(
            name, lambda stream, n: self._specimens([(A, key) for A in self._curves(stream, n)])
        )

    def _on(self, A: int, keys: dict[str, list[int]]) -> list[SecretClass]:
        specimens = self._specimens([(A, key) for key in keys.values()])
        return [*map(SecretClass.fixed, keys, specimens)]

    def _ordinary(self, stream: Stream) -> list[int]:
        keys = (self._space.uniform(stream) for _ in range(64))
        return next((key for key in keys if any(key)), self._space.smallest())

    def comparisons(self, function: Function, stream: Stream, calls: int) -> Iterator[Comparison]:
        space, rising = self._space, range(len(self._space.ranges))
        # The zero key is kept for last, so that a leak at it alone can be marked.
        keys = {"one step, at the smallest prime": one_step(space, rising)}
        for sign, word in (-1, "negative"), (1, "positive"):
            for order, end in (rising[::-1], "largest"), (rising, "smallest"):
                key = extreme_key(space, sign, order)
                if any(key) and key not in keys.values():
                    where = f", at each batch's {end} primes" if space.batches else ""
                    keys[f"the most {word} key{where}"] = key
        keys["one step, at the largest prime"] = one_step(space, rising[::-1])
        covering = (key for key in islice(covering_keys(space), calls // 2) if any(key))
        new = [key for key in covering if key not in keys.values()]
        keys |= {f"covering key {k + 1}": key for k, key in enumerate(new)}
        keys |= {f"random key {k + 1}": self._ordinary(stream) for k in range(calls // 8)}
        classes = [self._on_fresh_curves(*pair) for pair in keys.items()]
        yield Comparison(
            "a fresh curve in each call", classes[:2], calls, classes[2:], may_be_refused=True
        )

        # Points that follow from the curve leak only when the curve stays the same.
        keys = {f"random key {k + 1}": self._ordinary(stream) for k in range(4 + calls // 8)}
        classes = self._on(self._curves(stream, 1)[0], keys)
        yield Comparison(
            "one random curve", classes[:2], calls // 4, classes[2:], may_be_refused=True
        )

        least = space.smallest()
        keys = {"a random key": self._ordinary(stream)}
        keys["the smallest key" if any(least) else "the zero key"] = least
        classes = self._on(self._csidh.parameters.start, keys)
        yield Comparison("the start curve", classes, calls // 8, is_degenerate=True)
