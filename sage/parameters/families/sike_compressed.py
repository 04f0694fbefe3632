"""Compressed SIKE sets: SIKE's primes with other generators, and the sides exchanged."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from isokat.base.errors import InputError
from isokat.base.integers import as_between
from isokat.fields.encoding import byte_length
from isokat.parameters.definition import Definition
from isokat.parameters.families import sidh, sike
from isokat.parameters.families.yoo import require_compressible

# The format has no basis for A = 0, which a walk must therefore be too long to meet.
LEAST_SIDE_BITS = 32


@dataclass(frozen=True, repr=False)
class SikeCompressedParameters(sike.SikeParameters):
    """The ephemeral scalar is 3 times a number of `ephemeral_bits`."""

    family: ClassVar[str] = "sike_compressed"
    scheme: ClassVar[str] = "Compressed SIKE"
    ephemeral_bits: int

    @property
    def key_bits(self) -> int:
        """The bits of the static scalar, which is on side a here, and even."""
        return self.e2

    @property
    def ratio_bytes(self) -> int:
        """The length of a coordinate modulo 3^e3."""
        return byte_length(3**self.e3)

    @property
    def lengths(self) -> dict[str, int]:
        element, m = 2 * self.field_bytes, self.message_bytes
        pk, c0 = 3 * self.ratio_bytes + element + 3, 4 * self.key_bytes + element + 2
        return {"pk": pk, "sk": m + self.key_bytes + pk + element, "ct": c0 + m, "ss": m}

    def entries(self) -> dict[str, Any]:
        return super().entries() | {"ephemeral_bits": self.ephemeral_bits}


def _built_in(plain: sike.SikeParameters, bits: int) -> SikeCompressedParameters:
    name = f"{plain.name}-compressed"
    a, b = sidh.stored_bases(name, "sike_compressed_bases.json")
    return SikeCompressedParameters(name, plain.e2, plain.e3, 1, 6, a, b, plain.message_bytes, bits)


SETS = tuple(map(_built_in, sike.SETS, (215, 250, 299, 376)))


def from_definition(definition: Definition) -> SikeCompressedParameters:
    """Validate and build the set that a table describes."""
    definition.allow((*sidh.KEYS, "message_bytes", "ephemeral_bits"))
    shared = {key: value for key, value in definition.table.items() if key != "ephemeral_bits"}
    plain = sike.from_definition(Definition(shared))
    require_compressible(plain.cofactor)
    if min(plain.e2, plain.key_bits) < LEAST_SIDE_BITS:
        raise InputError(f"compressed SIKE needs 2^e2 and 3^e3 of at least 2^{LEAST_SIDE_BITS}")
    most = plain.key_bits - 2
    bits = as_between(definition.integer("ephemeral_bits", most), "ephemeral_bits", 1, most)
    return SikeCompressedParameters(**asdict(plain), ephemeral_bits=bits)
