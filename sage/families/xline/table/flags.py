"""What the flags of the x-line's cases mean."""

from types import MappingProxyType

from isokat.kat import zero_bytes
from isokat.kat.layers import FIELD_CAUSES, FIELD_FLAGS

FLAGS = MappingProxyType(
    {
        **FIELD_FLAGS,
        zero_bytes.FLAG: zero_bytes.MEANING,
        "TwoZeros": "An operand or the result is p, the second form of zero.",
        "SubscalarBound": "a and b lie next to a corner of their range: the longest or shortest.",
        "RoundingEdge": "A quotient is as near a tie as can be; inexact rounding moves (a, b).",
        "LongScalar": "m is negative or longer than a secret key. Refusing it is a policy.",
        "LongSubscalar": "a or b has its top bit set, which a chain one bit short drops.",
        "NegativeSubscalar": "a or b is negative, which changes the starting difference.",
        "ZeroSubscalar": "a or b is 0.",
        "EqualSubscalars": "a = b, or they share a large factor: AK and PRAC end in a long ladder.",
        "Eigenvalue": "Fixes psi's eigenvalue and its sign, on the curve or on the twist.",
        "Twist": "x lies on the twist, where `endo` is not multiplication by m.",
        "MixedOrder": "The point's order is even, so the low bits of a and b show in the result.",
        "Exceptional": (
            "The input or the result is infinity or has order 2 or 4, or m is 0, 1 or -1 modulo "
            "the order. The plain addition may give (0 : 0). Refusing it is a policy."
        ),
        "Algorithm": "Names a chain or a method. All give the same result.",
        "Exchange": "One of the four steps of a key exchange.",
        "LowOrder": "The key or the result has order dividing 4. Refusing it is our policy.",
        "WrongLength": "The key is empty, or a byte short or long.",
        "Unreduced": "A coordinate is p or more, though it is valid modulo p.",
        "OffCurve": "The point is not on the stated curve, or not in its subgroup of order N.",
        "NoRepresentative": "The point is not in the image of Elligator 2.",
    }
)

CAUSES = MappingProxyType(
    {
        **{flag: FIELD_CAUSES[flag] for flag in ("NonSquare", "WrongLength", "Unreduced")},
        "LowOrder": "low order",
        "OffCurve": "not lie on|even order",
        "NoRepresentative": "no representative",
    }
)
