"""What the flags of SIDH's cases mean."""

from types import MappingProxyType

from isokat.kat import zero_bytes
from isokat.kat.flags import FIELD_FLAGS, Bug, Flag

FLAGS = MappingProxyType(
    {
        **FIELD_FLAGS,
        zero_bytes.FLAG: zero_bytes.MEANING,
        "Exceptional": Flag(
            Bug.EDGE_CASE,
            "x is 0 or infinity, or its image is: a formula may give (0 : 0).",
            may_refuse="refusing the point (0, 0) or infinity",
        ),
        "SingleStep": Flag(
            Bug.CONVENTION,
            "One isogeny on a general curve: fixes its model and its curve constants.",
        ),
        "WrongKernel": Flag(
            Bug.VALIDATION,
            "The kernel point does not have the stated order.",
            cause="not have order",
        ),
        "OverOrigin": Flag(
            Bug.EDGE_CASE,
            "The kernel contains (0, 0). A program may give this result, or refuse.",
            may_refuse="refusing a kernel that contains (0, 0)",
        ),
        "Generators": Flag(
            Bug.CONVENTION,
            "The secret is 0 or 1: the key shows the start curve and the generators.",
        ),
        "LadderEdge": Flag(
            Bug.ARITHMETIC,
            "The top bit alone, or all bits: the ladder must read each bit, and no more.",
        ),
        "BeyondMask": Flag(
            Bug.KEY_RANGE,
            "A scalar below l^e that needs one bit more than SIKE's mask leaves.",
            may_refuse="refusing a scalar longer than SIKE's mask",
        ),
        "OutOfRange": Flag(
            Bug.VALIDATION,
            "A secret scalar is l^e or more. It must be refused, and never cut short.",
            cause="secret out of range",
        ),
        "Exchange": Flag(Bug.BASIC, "One of the four halves of a key exchange."),
        "Algorithm": Flag(
            Bug.BASIC, "Names the plain or the CRT agreement. Both give the same secret."
        ),
        "WrongLength": Flag(
            Bug.VALIDATION, "The bytes are too few or too many.", cause="wrong (key )?length"
        ),
        "Unreduced": Flag(
            Bug.VALIDATION,
            "A coordinate has p added, or is p.",
            cause="unreduced|not (semi-)?reduced",
        ),
        "SwappedHalves": Flag(
            Bug.ENCODING, "The real and imaginary parts of each coordinate are exchanged."
        ),
        "ZeroPoint": Flag(
            Bug.VALIDATION,
            "One x-coordinate is 0, from which no curve follows.",
            cause="x = 0|determine no curve",
        ),
        "Singular": Flag(
            Bug.VALIDATION, "The three points lie on A = 2 or A = -2.", cause="singular curve"
        ),
        "Ordinary": Flag(
            Bug.VALIDATION,
            "The three points lie on a curve that is not supersingular.",
            cause="ordinary curve",
        ),
        "WrongTwist": Flag(
            Bug.VALIDATION,
            "The three points lie on the quadratic twist of a valid curve.",
            cause="wrong twist",
        ),
        "Dependent": Flag(
            Bug.VALIDATION,
            "Both points have full order, and they do not span the torsion.",
            cause="dependent points",
        ),
        "WrongOrder": Flag(
            Bug.VALIDATION,
            "A point has too small an order, or the key belongs to the other side.",
            cause="wrong order",
        ),
    }
)
