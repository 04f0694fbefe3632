"""SIKE sets: an SIDH set, and the length of a message."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from isokat.base.integers import as_between
from isokat.parameters.definition import Definition
from isokat.parameters.families import sidh

MAX_MESSAGE_BYTES = 1024


@dataclass(frozen=True, repr=False)
class SikeParameters(sidh.SidhParameters):
    """`message_bytes` is the length of s, of m and of the shared secret."""

    family: ClassVar[str] = "sike"
    scheme: ClassVar[str] = "SIKE"
    message_bytes: int

    @cached_property
    def key_bits(self) -> int:
        """The bits of the static scalar: floor(log2(3^e3))."""
        return self.side("b").order.bit_length() - 1

    @property
    def key_bytes(self) -> int:
        """The length of the static scalar."""
        return (self.key_bits + 7) // 8

    @property
    def lengths(self) -> dict[str, int]:
        """The bytes of pk, sk, ct and ss."""
        pk, m = 6 * self.field_bytes, self.message_bytes
        return {"pk": pk, "sk": m + self.key_bytes + pk, "ct": pk + m, "ss": m}

    def secret_count(self, side: str) -> int:
        """SIKE's scalars have whole bits.

        :meta private:
        """
        return 1 << self.side(side).order.bit_length() - 1

    def entries(self) -> dict[str, Any]:
        return super().entries() | {"message_bytes": self.message_bytes}


SETS = tuple(
    SikeParameters(f"sike-p{bits}", e2, e3, 1, 6, *sidh.stored_bases(f"sidh-p{bits}"), length)
    for bits, e2, e3, length in (
        (434, 216, 137, 16),
        (503, 250, 159, 24),
        (610, 305, 192, 24),
        (751, 372, 239, 32),
    )
)


def from_definition(definition: Definition) -> SikeParameters:
    """Validate and build the set that a table describes."""
    definition.allow((*sidh.KEYS, "message_bytes"))
    length = definition.integer("message_bytes", 16)
    as_between(length, "message_bytes", 1, MAX_MESSAGE_BYTES)
    return SikeParameters(**sidh.read_shared_keys(definition, (3,)), message_bytes=length)
