"""The keys that `isokat leaks` compares, for dCTIDH."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, cast

from isokat.base.randomness import Stream
from isokat.curves.dctidh_layout import Choice
from isokat.families.dctidh.library import DctidhInterface
from isokat.kat.leaks.classes import Comparison, SecretClass, Secrets
from isokat.kat.library.calling import Function, Returned
from isokat.kat.library.interface import Bound, Specimen
from isokat.protocols.dctidh.keys import encode_public, encode_secret, random_key


class DctidhSecrets(Secrets):
    """The action is deterministic, so one call with each of several keys is enough."""

    ops = ("public_key", "shared_secret")
    left_out = {"public_key": "it samples by rejection, and searches for the public key's seed"}

    def __init__(self, bound: Bound, key_space: Any = None) -> None:
        super().__init__(bound, key_space)
        self._calls = cast(DctidhInterface, bound.interface)
        self._readings = ["authors", "stated"]
        self._shared = cache(self._calls.scheme.shared_secret)

    def _class(self, name: str, key: Sequence[Choice], public: bytes) -> SecretClass:
        secret = encode_secret(key, self._calls.scheme.parameters)

        def is_right(returned: Returned) -> bool:
            """Either reading of the signs will do, as for `crosscheck`."""
            shared = (self._shared(secret, public, signs=signs) for signs in self._readings)
            return returned.outputs["ss"] in shared

        call = self._calls.call("derive", pk=public, sk=secret)
        return SecretClass.fixed(name, Specimen(call, is_right))

    def comparisons(self, function: Function, stream: Stream, calls: int) -> Iterator[Comparison]:
        dctidh = self._calls.scheme
        parameters, layout = dctidh.parameters, dctidh.parameters.layout
        idle = [Choice(slot.lo, int(parameters.hardened)) for slot in layout.slots]
        keys = {
            "the smallest primes, and the fewest steps": [idle[0]._replace(sign=1), *idle[1:]],
            "the largest primes, all negative": [Choice(x.hi, -1) for x in layout.slots],
            "the largest primes, all positive": [Choice(x.hi, 1) for x in layout.slots],
            "the smallest primes, all negative": [Choice(x.lo, -1) for x in layout.slots],
            **{f"random key {k + 1}": random_key(layout, stream) for k in range(1 + calls // 8)},
        }
        public = dctidh.public_key(dctidh.random_secret(stream.take(16)))
        classes = [self._class(name, key, public) for name, key in keys.items()]
        yield Comparison("one public key", classes[:2], calls, classes[2:])

        if not parameters.hardened:
            start = encode_public(0, parameters.base_seed, parameters)
            keys = {"a random key": random_key(layout, stream), "the zero key": idle}
            classes = [self._class(name, key, start) for name, key in keys.items()]
            yield Comparison("the start curve", classes, calls // 32, is_degenerate=True)
