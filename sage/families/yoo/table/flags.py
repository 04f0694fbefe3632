"""What the flags of the signature's cases mean."""

from types import MappingProxyType

from isokat.kat import zero_bytes

FLAGS = MappingProxyType(
    {
        zero_bytes.FLAG: zero_bytes.MEANING,
        "ZeroInBatch": "A zero has no inverse. It is reported by position and spoils no other.",
        "LongSearch": "The basis is found only after unusually many candidates.",
        "NoBasis": "The curve is singular or ordinary. The search must end, with a refusal.",
        "SecondForm": "The first coordinate is not a unit, so the second is the divisor.",
        "Extreme": "A scalar is 0, 1, its top bit alone, or the largest.",
        "Compressed": "The signature is in the compressed form.",
        "Control": "A valid case beside the invalid ones, which refusing everything would fail.",
        "Slow": "A whole signature of full size, stored as its SHA-256 digest.",
        "FlippedBit": "One bit of a valid signature is flipped. Every bit must be checked.",
        "WrongLength": "Bytes are missing or left over, or there are no rounds.",
        "WholeDigest": "Every bit of the digest counts, those of its last byte too.",
        "OtherMessage": "The signature is that of another message.",
        "OtherKey": "The signature is that of another key, though the rounds may fit this one.",
        "WrongRound": "One round fails its test. In a signature, every hash is consistent.",
        "UnhashedResponse": "The response passes its round's test, but is not the hashed one.",
        "OutOfRange": "A value has the group's order or p added, and is right modulo that.",
        "WrongOrder": "The kernel point does not have order 3^e3.",
        "NotCanonical": "Another encoding of the same point or key, which must be refused.",
        "InvalidKey": "The key has the wrong length or range, or its points are not a basis.",
    }
)

_KEY_FAULTS = "unreduced|wrong length|degenerate|singular curve|ordinary|wrong twist|wrong order"

CAUSES = MappingProxyType(
    {
        "NoBasis": "no basis",
        "FlippedBit": ".",
        "WrongLength": "wrong length|ends before|bytes follow|whole header|rounds, not|bytes, not",
        "WholeDigest": "digest picks|^$",
        "OtherMessage": "digest picks",
        "OtherKey": "digest picks|does not lead",
        "WrongRound": "does not lead|E1 is singular|E1 has no basis|not have order",
        "UnhashedResponse": "digest picks",
        "OutOfRange": "out of range|not below|not reduced|unreduced",
        "WrongOrder": "not have order",
        "NotCanonical": "not canonical|wrong sign",
        "InvalidKey": f"{_KEY_FAULTS}|dependent|out of range",
    }
)
