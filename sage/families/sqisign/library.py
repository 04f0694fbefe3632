"""SQIsign behind NIST's interface, for `crosscheck --library`."""

import re

from isokat.kat.crosscheck.library.signatures import Lengths, SignatureBinding
from isokat.parameters.families.sqisign import SETS

_LEVEL = re.compile(r"(?:lvl|level|sqisign|nist|(?<![a-z])l)_?(1|3|5|iii|i|v)(?![a-z\d])")
_ROMAN = {"i": "1", "iii": "3", "v": "5"}


class SqisignBinding(SignatureBinding):
    """A name states its set by the prime, as p324_3 does, or by the level."""

    @property
    def lengths(self) -> Lengths:
        parameters = self.scheme.parameters
        return Lengths(parameters.public_bytes, parameters.signature_bytes)

    def is_for_set(self, stem: str) -> bool | None:
        stem = stem.lower()
        named = [s.name for s in SETS if f"p{s.f}" in stem] + ["sqisign-toy"] * ("toy" in stem)
        named = named or [f"sqisign-{_ROMAN.get(n, n)}" for n in _LEVEL.findall(stem)[-1:]]
        return self.scheme.parameters.name in named if named else None
