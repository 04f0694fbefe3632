"""SQIsign's C functions, for `--library`."""

import re
from bisect import bisect_left
from functools import cached_property

from isokat.kat.crosscheck.library.signatures import SignatureBinding
from isokat.kat.library.calling import Function, Placement
from isokat.kat.library.interface import Bound
from isokat.kat.library.signatures import SignatureInterface, Sizes
from isokat.parameters.families.sqisign import SETS
from isokat.protocols.sqisign import format

_LEVEL = re.compile(r"(?:lvl|level|sqisign|nist|(?<![a-z])l)_?(1|3|5|iii|i|v)(?![a-z\d])")
_ROMAN = {"i": "1", "iii": "3", "v": "5"}


class SqisignInterface(SignatureInterface):
    """A name states its set by the prime, as p324_3 does, or by the level."""

    own_words = "sqisign[a-z]*"

    @cached_property
    def sizes(self) -> Sizes:
        parameters = self.scheme.parameters
        secret = format.secret_bytes(parameters)
        return Sizes(parameters.public_bytes, secret, parameters.signature_bytes, is_exact=True)

    def is_for_set(self, words: str) -> bool | None:
        named = [s.name for s in SETS if f"p{s.f}" in words] + ["sqisign-toy"] * ("toy" in words)
        named = named or [f"sqisign-{_ROMAN.get(n, n)}" for n in _LEVEL.findall(words)[-1:]]
        return self.scheme.parameters.name in named if named else None

    def review(self, bound: Bound) -> None:
        """Name an earlier version by the sizes of its keys, if no function gave a right answer."""
        super().review(bound)
        if any(function.example for function in bound.with_role("open", "verify", "sign")):
            return
        for function in (x for x in bound.tried if x.role != "sign"):
            older = self._older_version(function, bound)
            function.host.close()
            if older:
                bound.notes.append(f"{function.name} has the keys of {older}; this set is 3.0.")
                bound.unchecked.append((None, "it is not SQIsign 3.0"))
                return

    def _older_version(self, function: Function, bound: Bound) -> str | None:
        call = self.samples(function, bound)[0].call
        if not (returned := function.attempt(call)):
            return None
        if function.role == "keypair":
            return format.older_version(
                public=returned.written["pk"], secret=returned.written["sk"]
            )

        def holds_the_key(size: int) -> bool:
            inputs = {**call.inputs, "pk": call.inputs["pk"].ljust(size, b"\0")[:size]}
            return bool(function.attempt(call._replace(inputs=inputs), Placement(["pk"], 1)))

        sizes = range(2 * self.sizes.public)
        return format.older_version(public=bisect_left(sizes, True, key=holds_the_key))


class SqisignBinding(SignatureBinding):
    interface = SqisignInterface
