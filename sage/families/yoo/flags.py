"""What the flags of the signature's cases mean."""

from isokat.kat import forgeries, zero_bytes
from isokat.kat.flags import LONG_SEARCH, Bug, Flag, Flags, forged, invalid

FLAGS: Flags = {
    **forgeries.flags("digest picks|does not lead"),
    zero_bytes.FLAG: zero_bytes.MEANING,
    "ZeroInBatch": Flag(
        Bug.ARITHMETIC, "A zero has no inverse. It is reported by position and spoils no other."
    ),
    "LongSearch": LONG_SEARCH,
    "NoBasis": invalid(
        "The curve is singular or ordinary. The search must end, with a refusal.", "no basis"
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
    "FlippedBit": forged(
        "One bit of a valid signature is flipped. Every bit must be checked.", "."
    ),
    "WrongLength": invalid(
        "Bytes are missing or left over, or there are no rounds.",
        "wrong length|ends before|bytes follow|whole header|rounds, not|bytes, not",
    ),
    "WholeDigest": forged(
        "Every bit of the digest counts, those of its last byte too.", "digest picks|^$"
    ),
    "OtherMessage": forged("The signature is that of another message.", "digest picks"),
    "OtherKey": forged(
        "The signature is that of another key, though the rounds may fit this one.",
        "digest picks|does not lead",
    ),
    "WrongRound": forged(
        "One round fails its test. In a signature, every hash is consistent.",
        "does not lead|E1 is singular|E1 has no basis|not have order",
    ),
    "UnhashedResponse": forged(
        "The response passes its round's test, but is not the hashed one.", "digest picks"
    ),
    "OutOfRange": invalid(
        "A value has the group's order or p added, and is right modulo that.",
        "out of range|not below|not reduced|unreduced",
    ),
    "WrongOrder": invalid("The kernel point does not have order 3^e3.", "not have order"),
    "NotCanonical": forged(
        "Another encoding of the same point or key, which must be refused.",
        "not canonical|wrong sign",
    ),
    "InvalidKey": invalid(
        "The key has the wrong length or range, or its points are not a basis.",
        "unreduced|wrong length|degenerate|singular curve|ordinary|wrong twist|wrong "
        "order|dependent|out of range",
    ),
}
