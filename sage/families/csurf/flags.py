"""What the flags of CSURF's cases mean."""

from isokat.kat import lone_primes, zero_bytes
from isokat.kat.flags import EXCHANGE, FIELD_FLAGS, Bug, Flag, Flags, invalid

FLAGS: Flags = {
    **FIELD_FLAGS,
    zero_bytes.FLAG: zero_bytes.MEANING,
    lone_primes.FLAG: lone_primes.MEANING,
    "SingleStep": Flag(
        Bug.CONVENTION, "One isogeny: fixes the sign, the order of the primes and the model."
    ),
    "RootChoice": Flag(Bug.CONVENTION, "Only one of the square or fourth roots is right."),
    "Remainder": Flag(
        Bug.EDGE_CASE, "An odd negative exponent, which steps of degree 4 or 9 do not use up."
    ),
    "NoStepAtTwo": Flag(
        Bug.EDGE_CASE, "The exponent at 2 is 0, and the curve is not the start curve."
    ),
    "Extreme": Flag(Bug.EDGE_CASE, "Exponents are at their bounds."),
    "LargeExponent": Flag(
        Bug.KEY_RANGE,
        "Beyond the set's bound. A program may refuse it, but never clamp it.",
        may_refuse="refusing an exponent beyond the set's usual bound",
    ),
    "Exchange": EXCHANGE,
    "Algorithm": Flag(Bug.BASIC, "Names a method. Both give the same curve."),
    "WrongLength": invalid(
        "The key does not have one exponent for each prime, counting 2.", "wrong key length"
    ),
    "Unreduced": invalid("The coefficient is p or more.", "unreduced"),
    "WrongLevel": invalid(
        "a^2 + 4 is not a square, so the curve has one point of order 2.", "not on the surface"
    ),
    "Ordinary": invalid(
        "The curve has three points of order 2, and is not supersingular.", "ordinary"
    ),
    "Singular": invalid("The state is no elliptic curve.", "singular"),
}
