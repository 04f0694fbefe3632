"""The names for the forgeries that a verifier of signatures lets through."""

from types import MappingProxyType

from isokat.kat.crosscheck.diagnosis import Cause
from isokat.kat.forgeries import LONG_MESSAGE, NEAR_MISS

FORGED = MappingProxyType(
    {
        "FlippedBit": Cause("accepts-flipped-bit", "Signatures with a flipped bit are accepted."),
        "OtherMessage": Cause("accepts-other-message", "Another message's signature is accepted."),
        "OtherKey": Cause("accepts-other-key", "Another key's signature is accepted."),
        "WrongRound": Cause("accepts-wrong-round", "A round that fails its test is accepted."),
        NEAR_MISS: Cause("partial-comparison", "A comparison takes nearly equal values for equal."),
        LONG_MESSAGE: Cause(
            "ignores-message-end", "A long message is accepted whose end is not the signed one."
        ),
    }
)
