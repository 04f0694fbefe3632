"""The flags of dCTIDH's test cases."""

from isokat.kat import zero_bytes
from isokat.kat.flags import FIELD_FLAGS, Bug, Flag, Flags, invalid

SECRET_FAULTS: Flags = {
    "SecretLength": Flag(
        Bug.ENCODING, "The secret key does not have two bytes a slot.", cause="wrong length"
    ),
    "BadIndex": Flag(
        Bug.KEY_RANGE,
        "An index of the secret key lies outside its batch, or does not ascend.",
        cause="bad index",
    ),
    "BadDirection": Flag(
        Bug.KEY_RANGE, "A direction is above 2, or is 0 in a hardened key.", cause="bad direction"
    ),
}

FLAGS: Flags = {
    **FIELD_FLAGS,
    **SECRET_FAULTS,
    zero_bytes.FLAG: zero_bytes.MEANING,
    "Infinity": Flag(Bug.EDGE_CASE, "A point or a result is the point at infinity."),
    "Signs": Flag(
        Bug.CONVENTION, "The authors' dCTIDH program applies other signs than this key states."
    ),
    "SlotEnds": Flag(
        Bug.EDGE_CASE,
        "Every slot holds its smallest prime, or its largest: the ends of a Matryoshka's mask.",
    ),
    "Dummy": Flag(Bug.EDGE_CASE, "Every slot is a dummy, so the curve must not move."),
    "BaseCurve": Flag(
        Bug.EDGE_CASE,
        "The public key is the start curve A = 0, where Elligator takes x = u and -u.",
        may_refuse="refusing the valid curve A = 0",
    ),
    "OtherSeed": Flag(
        Bug.EDGE_CASE, "The seed is good, and not the least. It gives the same shared secret."
    ),
    "UnbatchedPrime": Flag(
        Bug.EDGE_CASE, "A point of the seed lacks a prime that is in no batch. The seed is good."
    ),
    "WrongLength": Flag(Bug.ENCODING, "The public key has the wrong length.", cause="wrong length"),
    "Unreduced": invalid("The stored coefficient is p or more.", "not reduced"),
    "Singular": invalid("A is 2 or -2.", "singular curve: A"),
    "Ordinary": invalid("The curve is not supersingular.", "ordinary"),
    "Surface": invalid(
        "The curve is supersingular and its seed is good, but A^2 - 4 is a square.", "surface"
    ),
    "BadSeed": invalid(
        "The seed is 0 or 1, or a point of it lacks the whole power of a batched prime.", "bad seed"
    ),
}


SENT_ONCE = ("WrongLength", "Unreduced", "Surface", "BadSeed", *SECRET_FAULTS)
