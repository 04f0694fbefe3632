"""What the flags of the x-line's cases mean."""

from isokat.kat import zero_bytes
from isokat.kat.flags import FIELD_FLAGS, Bug, Flag, Flags, invalid

FLAGS: Flags = {
    **FIELD_FLAGS,
    zero_bytes.FLAG: zero_bytes.MEANING,
    "TwoZeros": Flag(Bug.ARITHMETIC, "An operand or the result is p, the second form of zero."),
    "SubscalarBound": Flag(
        Bug.ARITHMETIC, "a and b lie next to a corner of their range: the longest or shortest."
    ),
    "RoundingEdge": Flag(
        Bug.ARITHMETIC, "A quotient is as near a tie as can be; inexact rounding moves (a, b)."
    ),
    "LongScalar": Flag(
        Bug.KEY_RANGE,
        "m is negative or longer than a secret key. A program may refuse it.",
        may_refuse="refusing a scalar that is negative or longer than a key",
    ),
    "LongSubscalar": Flag(
        Bug.ARITHMETIC, "a or b has its top bit set, which a chain one bit short drops."
    ),
    "NegativeSubscalar": Flag(
        Bug.CONVENTION, "a or b is negative, which changes the starting difference."
    ),
    "ZeroSubscalar": Flag(Bug.EDGE_CASE, "a or b is 0."),
    "EqualSubscalars": Flag(
        Bug.EDGE_CASE, "a = b, or they share a large factor: AK and PRAC end in a long ladder."
    ),
    "Eigenvalue": Flag(
        Bug.CONVENTION, "Fixes psi's eigenvalue and its sign, on the curve or on the twist."
    ),
    "Twist": Flag(Bug.CONVENTION, "x lies on the twist, where `endo` is not multiplication by m."),
    "MixedOrder": Flag(
        Bug.CONVENTION, "The point's order is even, so the low bits of a and b show in the result."
    ),
    "Exceptional": Flag(
        Bug.EDGE_CASE,
        "The input or the result is infinity or has order 2 or 4, or m is 0, 1 or -1 modulo"
        " the order. The plain addition may give (0 : 0). A program may refuse it.",
        may_refuse="refusing an exceptional point or scalar",
    ),
    "Algorithm": Flag(Bug.BASIC, "Names a chain or a method. All give the same result."),
    "Exchange": Flag(Bug.BASIC, "One of the four steps of a key exchange."),
    "LowOrder": invalid(
        "The key or the result has order dividing 4. We refuse it, and a program need not.",
        "low order",
        may_accept="accepting a key of low order",
    ),
    "WrongLength": invalid("The key is empty, or a byte short or long.", "wrong (key )?length"),
    "Unreduced": invalid(
        "A coordinate is p or more, though it is valid modulo p.", "unreduced|not (semi-)?reduced"
    ),
    "OffCurve": invalid(
        "The point is not on the stated curve, or not in its subgroup of order N.",
        "not lie on|even order",
    ),
    "NoRepresentative": invalid(
        "The point is not in the image of Elligator 2.", "no representative"
    ),
}
