"""What a flag says of a test case, and the flags that several families share."""

from dataclasses import dataclass
from enum import StrEnum
from types import MappingProxyType

from isokat.kat.wire import Json


class Bug(StrEnum):
    """The kind of bug that a flag's cases find. The values are the `bugType` of a vector file."""

    BASIC = "basic"
    ARITHMETIC = "arithmetic"
    CONVENTION = "convention"
    ENCODING = "encoding"
    EDGE_CASE = "edge_case"
    KEY_RANGE = "key_range"
    STATE = "state"
    VALIDATION = "validation"
    FORGERY = "forgery"


@dataclass(frozen=True)
class Flag:
    """If the flag names a fault of the input, our refusal matches the pattern `cause`.

    `may_refuse` allows a program to refuse a valid case, and `may_accept` to accept an invalid one.
    Each is the policy's wording in a report.
    """

    finds: Bug
    meaning: str
    cause: str = ""
    may_refuse: str = ""
    may_accept: str = ""

    def to_json(self) -> Json:
        """Return the flag's entry in a file's `flags`."""
        policies = {"mayRefuse": bool(self.may_refuse), "mayAccept": bool(self.may_accept)}
        return {"bugType": str(self.finds), **policies}


FIELD_FLAGS = MappingProxyType(
    {
        "Carry": Flag(
            Bug.ARITHMETIC,
            "Operands at which a carry, a final subtraction or a comparison can go wrong.",
        ),
        "ZeroInverse": Flag(
            Bug.ARITHMETIC, "The inverse of 0 is defined as 0, which is what Fermat's power gives."
        ),
        "NonSquare": Flag(
            Bug.VALIDATION,
            "The element has no square root, and must be refused.",
            cause="not a square",
        ),
    }
)
