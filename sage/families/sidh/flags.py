"""What the flags of SIDH's cases mean."""

from isokat.kat import zero_bytes
from isokat.kat.flags import FIELD_FLAGS, WRONG_KERNEL, Bug, Flag, Flags, invalid

FLAGS: Flags = {
    **FIELD_FLAGS,
    zero_bytes.FLAG: zero_bytes.MEANING,
    "Exceptional": Flag(
        Bug.EDGE_CASE,
        "x is 0 or infinity, or its image is: a formula may give (0 : 0).",
        may_refuse="refusing the point (0, 0) or infinity",
    ),
    "SingleStep": Flag(
        Bug.CONVENTION, "One isogeny on a general curve: fixes its model and its curve constants."
    ),
    "WrongKernel": WRONG_KERNEL,
    "OverOrigin": Flag(
        Bug.EDGE_CASE,
        "The kernel contains (0, 0). A program may give this result, or refuse.",
        may_refuse="refusing a kernel that contains (0, 0)",
    ),
    "Generators": Flag(
        Bug.CONVENTION, "The secret is 0 or 1: the key shows the start curve and the generators."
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
    "OutOfRange": invalid(
        "A secret scalar is l^e or more. It must be refused, and never cut short.",
        "secret out of range",
    ),
    "Exchange": Flag(Bug.BASIC, "One of the four halves of a key exchange."),
    "Algorithm": Flag(
        Bug.BASIC, "Names the plain or the CRT agreement. Both give the same secret."
    ),
    "WrongLength": invalid("The bytes are too few or too many.", "wrong (key )?length"),
    "Unreduced": invalid("A coordinate has p added, or is p.", "unreduced|not (semi-)?reduced"),
    "SwappedHalves": Flag(
        Bug.ENCODING, "The real and imaginary parts of each coordinate are exchanged."
    ),
    "ZeroPoint": invalid(
        "One x-coordinate is 0, from which no curve follows.", "x = 0|determine no curve"
    ),
    "Singular": invalid("The three points lie on A = 2 or A = -2.", "singular curve"),
    "Ordinary": invalid(
        "The three points lie on a curve that is not supersingular.", "ordinary curve"
    ),
    "WrongTwist": invalid(
        "The three points lie on the quadratic twist of a valid curve.", "wrong twist"
    ),
    "Dependent": invalid(
        "Both points have full order, and they do not span the torsion.", "dependent points"
    ),
    "WrongOrder": invalid(
        "A point has too small an order, or the key belongs to the other side.", "wrong order"
    ),
}
