"""Sets for the signature of Yoo et al.: an SIDH set, a number of rounds and a hash length."""

from dataclasses import dataclass
from math import gcd
from typing import Any, ClassVar

from isokat.base.errors import InputError, LimitError, brief
from isokat.base.integers import as_between
from isokat.fields.encoding import byte_length
from isokat.parameters.definition import Definition
from isokat.parameters.families import sidh

MAX_ROUNDS = 512
MAX_HASH_BYTES = 256


@dataclass(frozen=True, repr=False)
class YooParameters(sidh.SidhParameters):
    """`hash_bytes` is the length of a response's hash. A cheat passes with odds of 2^-rounds."""

    family: ClassVar[str] = "yoo"
    scheme: ClassVar[str] = "Yoo et al.'s signature"
    rounds: int
    hash_bytes: int

    @property
    def secret_bytes(self) -> int:
        """The length of a secret key, which is below 3^e3."""
        return byte_length(3**self.e3 - 1)

    def summary(self) -> str:
        return f"{super().summary()}, {self.rounds} rounds"

    def entries(self) -> dict[str, Any]:
        return super().entries() | {"rounds": self.rounds, "hash_bytes": self.hash_bytes}


# 248 is the count of Gorrie's slides. yoo-p434 scales it by the size of p, to a whole byte.
SETS = tuple(
    YooParameters(f"yoo-{size}", e2, e3, 1, 6, *sidh.stored_bases(f"sidh-{size}"), rounds, length)
    for size, e2, e3, rounds, length in (
        ("p434", 216, 137, 144, 32),
        ("p751", 372, 239, 248, 32),
        ("toy", 4, 3, 64, 8),
    )
)


def read_rounds(given: Any) -> int:
    """Validate a number of rounds."""
    return as_between(given, "rounds", 1, MAX_ROUNDS, LimitError)


def require_compressible(cofactor: int) -> None:
    """Refuse a set whose bases do not span all the 2- and 3-power torsion, as compression needs."""
    if gcd(cofactor, 6) > 1:
        raise InputError(f"compression needs a cofactor prime to 6, not {brief(cofactor)}")


def from_definition(definition: Definition) -> YooParameters:
    """Validate and build the set that a table describes."""
    definition.allow((*sidh.KEYS, "rounds", "hash_bytes"))
    rounds = read_rounds(definition.integer("rounds", 256))
    length = as_between(definition.integer("hash_bytes", 32), "hash_bytes", 1, MAX_HASH_BYTES)
    shared = sidh.read_shared_keys(definition, (3,))
    require_compressible(shared["cofactor"])
    return YooParameters(**shared, rounds=rounds, hash_bytes=length)
