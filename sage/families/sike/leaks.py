"""The secrets that `isokat leaks` compares, for SIKE.

A library may branch on a ciphertext, or on the public key inside a secret key, to validate or
decompress it. So the classes of one comparison share those, or draw them alike.
"""

from collections.abc import Iterator, Mapping
from typing import Any, cast

from isokat.base.byte_strings import flipped
from isokat.base.randomness import Stream
from isokat.families.sike.library import KemInterface
from isokat.kat.leaks.classes import Comparison, SecretClass, Secrets
from isokat.kat.library.calling import Function
from isokat.kat.library.interface import Bound, Specimen

_KeyBytes = Mapping[str, bytes]


def _numbers(noun: str, bits: int, stream: Stream, calls: int) -> dict[str, int]:
    """Return values that an honest user may draw. The first two differ most."""
    a, b, *others = (stream.below(2**bits) for _ in range(calls + 4))
    return {
        f"a {noun} with few ones": a & b,
        f"a {noun} with many ones": a | b,
        f"a {noun} whose top 8 bits are zero": others.pop() >> 8,
        f"a {noun} whose low 8 bits are zero": others.pop() >> 8 << 8,
        **{f"random {noun} {k + 1}": n for k, n in enumerate(others)},
    }


def _degenerate(noun: str, bits: int, stream: Stream) -> dict[str, int]:
    return {
        f"a random {noun}": stream.below(2**bits),
        f"the {noun} 0": 0,
        f"a {noun} of all ones": 2**bits - 1,
    }


class SikeSecrets(Secrets):
    """The scalar and s of a key, the message, and whether a ciphertext is accepted."""

    ops = ("keygen", "encapsulate", "decapsulate")

    def __init__(self, bound: Bound, key_space: Any = None) -> None:
        super().__init__(bound, key_space)
        self._calls = cast(KemInterface, bound.interface)
        self._sike, self._sizes = self._calls.scheme, self._calls.scheme.parameters

    def _keys(self, scalars: Mapping[str, int], stream: Stream) -> dict[str, _KeyBytes]:
        return {
            name: self._calls.key_pair(
                stream.take(self._sizes.message_bytes)
                + self._sike.steps.static_scalar(n).to_bytes(self._sizes.key_bytes, "little")
            )
            for name, n in scalars.items()
        }

    def _random_keys(self, stream: Stream) -> _KeyBytes:
        return self._keys({"": stream.below(2**self._sizes.key_bits)}, stream)[""]

    def comparisons(self, function: Function, stream: Stream, calls: int) -> Iterator[Comparison]:
        if function.role == "decapsulate":
            return self._decapsulation(stream, calls)
        return self._drawing(function, stream, calls)

    def _opening(self, sk: bytes, ct: bytes) -> Specimen:
        call = self._calls.call("decapsulate", {"sk": sk, "ct": ct})
        return Specimen.giving(call, ss=self._sike.decapsulate(sk, ct))

    def _fresh_openings(self, name: str, keys: _KeyBytes, index: int | None) -> SecretClass:
        """Return a class of new ciphertexts, with a changed byte if there is an `index`.

        Only the key shows a change in c1, which is masked and so looks random either way.
        """

        def draw(stream: Stream, n: int) -> list[Specimen]:
            messages = [stream.take(self._sizes.message_bytes) for _ in range(n)]
            sent = self._sike.encapsulations((keys["pk"], m) for m in messages)
            changed = (ct if index is None else flipped(ct, 8 * index) for ct, _ in sent)
            return [self._opening(keys["sk"], ct) for ct in changed]

        return SecretClass(name, draw)

    def _decapsulation(self, stream: Stream, calls: int) -> Iterator[Comparison]:
        own, bits, size = self._random_keys(stream), self._sizes.key_bits, self._sizes.message_bytes
        ct = self._sike.encapsulate(own["pk"], stream.take(size)).ct

        def under(scalars: Mapping[str, int], ct: bytes) -> list[SecretClass]:
            """Each key holds the same pk, on which a rejection's answer does not depend."""
            return [
                SecretClass.fixed(name, self._opening(x["sk"].replace(x["pk"], own["pk"]), ct))
                for name, x in self._keys(scalars, stream).items()
            ]

        classes = under(_numbers("scalar", bits, stream, calls), ct)
        yield Comparison("one ciphertext, made for another key", classes[:2], calls, classes[2:])

        classes = [
            self._fresh_openings("an honest ciphertext", own, None),
            self._fresh_openings("its last byte changed", own, len(ct) - 1),
            self._fresh_openings("the first byte of its c1 changed", own, len(ct) - size),
        ]
        public = "one key, and a fresh ciphertext in each call"
        yield Comparison(public, classes[:2], calls, classes[2:])

        damaged = flipped(ct, 0)
        opening = self._opening(own["sk"], damaged)
        classes = [SecretClass.fixed("the key for which it was made", opening)]
        classes += under(_numbers("scalar", bits, stream, calls // 8), damaged)
        public = "one ciphertext whose first byte is changed"
        yield Comparison(public, classes[:2], calls // 4, classes[2:])

        classes = under(_degenerate("scalar", bits, stream), ct)
        yield Comparison("one ciphertext", classes, calls // 4, is_degenerate=True)

    def _drawing(self, function: Function, stream: Stream, calls: int) -> Iterator[Comparison]:
        """Key generation and encapsulation take their secrets from `randombytes`."""
        pk, size = self._random_keys(stream)["pk"], self._sizes.message_bytes
        is_keygen = function.role == "keygen"
        noun, bits = ("scalar", self._sizes.key_bits) if is_keygen else ("message", 8 * size)
        public = "no public input" if is_keygen else "one public key"

        def specimen(n: int) -> Specimen:
            if is_keygen:
                keys = self._keys({"": n}, stream)[""]
                drawn = b"".join(self._calls.secret_parts(keys["sk"]))
                return Specimen.giving(self._calls.call("keygen", {}, drawn), **keys)
            m = n.to_bytes(size, "little")
            ct, ss = self._sike.encapsulate(pk, m)
            return Specimen.giving(self._calls.call("encapsulate", {"pk": pk}, m), ct=ct, ss=ss)

        def classes_of(numbers: Mapping[str, int]) -> list[SecretClass]:
            return [SecretClass.fixed(name, specimen(n)) for name, n in numbers.items()]

        trial = specimen(stream.below(2**bits))
        if not ((returned := function.attempt(trial.call)) and trial.is_met_by(returned)):
            any_right = self._calls.samples(function, self.bound)[0]
            own = SecretClass.fixed(f"a {noun} that it draws", any_right)
            yield Comparison(public, [own], calls, is_drawn=True)
            return
        classes = classes_of(_numbers(noun, bits, stream, calls))
        yield Comparison(public, classes[:2], calls, classes[2:])
        classes = classes_of(_degenerate(noun, bits, stream))
        yield Comparison(public, classes, calls // 4, is_degenerate=True)
