"""What the flags of the signature's cases mean."""

from types import MappingProxyType

from isokat.kat import forgeries, zero_bytes
from isokat.kat.flags import Bug, Flag

FLAGS = MappingProxyType(
    {
        **forgeries.flags("digest picks|does not lead"),
        zero_bytes.FLAG: zero_bytes.MEANING,
        "ZeroInBatch": Flag(
            Bug.ARITHMETIC, "A zero has no inverse. It is reported by position and spoils no other."
        ),
        "LongSearch": Flag(
            Bug.EDGE_CASE, "The basis is found only after unusually many candidates."
        ),
        "NoBasis": Flag(
            Bug.VALIDATION,
            "The curve is singular or ordinary. The search must end, with a refusal.",
            cause="no basis",
        ),
        "SecondForm": Flag(
            Bug.CONVENTION, "The first coordinate is not a unit, so the second is the divisor."
        ),
        "Extreme": Flag(Bug.EDGE_CASE, "A scalar is 0, 1, its top bit alone, or the largest."),
        "Compressed": Flag(Bug.BASIC, "The signature is in the compressed form."),
        "Control": Flag(
            Bug.BASIC, "A valid case beside the invalid ones, which refusing everything would fail."
        ),
        "Slow": Flag(Bug.BASIC, "A whole signature of full size, stored as its SHA-256 digest."),
        "FlippedBit": Flag(
            Bug.FORGERY,
            "One bit of a valid signature is flipped. Every bit must be checked.",
            cause=".",
        ),
        "WrongLength": Flag(
            Bug.VALIDATION,
            "Bytes are missing or left over, or there are no rounds.",
            cause="wrong length|ends before|bytes follow|whole header|rounds, not|bytes, not",
        ),
        "WholeDigest": Flag(
            Bug.FORGERY,
            "Every bit of the digest counts, those of its last byte too.",
            cause="digest picks|^$",
        ),
        "OtherMessage": Flag(
            Bug.FORGERY, "The signature is that of another message.", cause="digest picks"
        ),
        "OtherKey": Flag(
            Bug.FORGERY,
            "The signature is that of another key, though the rounds may fit this one.",
            cause="digest picks|does not lead",
        ),
        "WrongRound": Flag(
            Bug.FORGERY,
            "One round fails its test. In a signature, every hash is consistent.",
            cause="does not lead|E1 is singular|E1 has no basis|not have order",
        ),
        "UnhashedResponse": Flag(
            Bug.FORGERY,
            "The response passes its round's test, but is not the hashed one.",
            cause="digest picks",
        ),
        "OutOfRange": Flag(
            Bug.VALIDATION,
            "A value has the group's order or p added, and is right modulo that.",
            cause="out of range|not below|not reduced|unreduced",
        ),
        "WrongOrder": Flag(
            Bug.VALIDATION, "The kernel point does not have order 3^e3.", cause="not have order"
        ),
        "NotCanonical": Flag(
            Bug.FORGERY,
            "Another encoding of the same point or key, which must be refused.",
            cause="not canonical|wrong sign",
        ),
        "InvalidKey": Flag(
            Bug.VALIDATION,
            "The key has the wrong length or range, or its points are not a basis.",
            cause="unreduced|wrong length|degenerate|singular curve|ordinary|wrong twist|wrong "
            "order|dependent|out of range",
        ),
    }
)
