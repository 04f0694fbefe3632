"""What the flags of CSURF's cases mean."""

from types import MappingProxyType

from isokat.kat import zero_bytes
from isokat.kat.flags import FIELD_FLAGS, Bug, Flag

FLAGS = MappingProxyType(
    {
        **FIELD_FLAGS,
        zero_bytes.FLAG: zero_bytes.MEANING,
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
        "Exchange": Flag(Bug.BASIC, "One of the four actions of a key exchange."),
        "Algorithm": Flag(Bug.BASIC, "Names a method. Both give the same curve."),
        "WrongLength": Flag(
            Bug.VALIDATION,
            "The key does not have one exponent for each prime, counting 2.",
            cause="wrong key length",
        ),
        "Unreduced": Flag(Bug.VALIDATION, "The coefficient is p or more.", cause="unreduced"),
        "WrongLevel": Flag(
            Bug.VALIDATION,
            "a^2 + 4 is not a square, so the curve has one point of order 2.",
            cause="not on the surface",
        ),
        "Ordinary": Flag(
            Bug.VALIDATION,
            "The curve has three points of order 2, and is not supersingular.",
            cause="ordinary",
        ),
        "Singular": Flag(Bug.VALIDATION, "The state is no elliptic curve.", cause="singular"),
    }
)
