"""What a flag says of a test case, and the flags that several families share."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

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


Flags = Mapping[str, Flag]


def invalid(meaning: str, cause: str, **policy: str) -> Flag:
    """Return the flag of an input that validation must refuse."""
    return Flag(Bug.VALIDATION, meaning, cause, **policy)


def forged(meaning: str, cause: str) -> Flag:
    """Return the flag of a forgery."""
    return Flag(Bug.FORGERY, meaning, cause)


FIELD_FLAGS: Flags = {
    "Carry": Flag(
        Bug.ARITHMETIC,
        "Operands at which a carry, a final subtraction or a comparison can go wrong.",
    ),
    "ZeroInverse": Flag(
        Bug.ARITHMETIC, "The inverse of 0 is defined as 0, which is what Fermat's power gives."
    ),
    "NonSquare": invalid("The element has no square root, and must be refused.", "not a square"),
}
OFFICIAL_BYTES = "OfficialBytes"
"""The flag of a signer's bytes that a sound one need not give."""

WRONG_KERNEL = invalid("The kernel point does not have the stated order.", "not have order")
EXCHANGE = Flag(Bug.BASIC, "One of the four actions of a key exchange.")
LONG_SEARCH = Flag(Bug.EDGE_CASE, "The basis is found only after unusually many candidates.")
MESSAGE_LENGTH = Flag(
    Bug.EDGE_CASE, "The message is empty or long, or ends at the edge of a block of SHAKE."
)
