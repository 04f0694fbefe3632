"""What the flags of SIDH's cases mean."""

from types import MappingProxyType

from isokat.kat import zero_bytes
from isokat.kat.layers import FIELD_CAUSES, FIELD_FLAGS

FLAGS = MappingProxyType(
    {
        **FIELD_FLAGS,
        zero_bytes.FLAG: zero_bytes.MEANING,
        "Exceptional": "x is 0 or infinity, or its image is: a formula may give (0 : 0).",
        "SingleStep": "One isogeny on a general curve: fixes its model and its curve constants.",
        "WrongKernel": "The kernel point does not have the stated order.",
        "OverOrigin": "The kernel contains (0, 0). A program may give this result, or refuse.",
        "Generators": "The secret is 0 or 1: the key shows the start curve and the generators.",
        "LadderEdge": "The top bit alone, or all bits: the ladder must read each bit, and no more.",
        "BeyondMask": "A scalar below l^e that needs one bit more than SIKE's mask leaves.",
        "OutOfRange": "A secret scalar is l^e or more. It must be refused, and never cut short.",
        "Exchange": "One of the four halves of a key exchange.",
        "Algorithm": "Names the plain or the CRT agreement. Both give the same secret.",
        "WrongLength": "The bytes are too few or too many.",
        "Unreduced": "A coordinate has p added, or is p.",
        "SwappedHalves": "The real and imaginary parts of each coordinate are exchanged.",
        "ZeroPoint": "One x-coordinate is 0, from which no curve follows.",
        "Singular": "The three points lie on A = 2 or A = -2.",
        "Ordinary": "The three points lie on a curve that is not supersingular.",
        "WrongTwist": "The three points lie on the quadratic twist of a valid curve.",
        "Dependent": "Both points have full order, and they do not span the torsion.",
        "WrongOrder": "A point has too small an order, or the key belongs to the other side.",
    }
)

CAUSES = MappingProxyType(
    {
        **FIELD_CAUSES,
        "OutOfRange": "secret out of range",
        "ZeroPoint": "x = 0|determine no curve",
        "Singular": "singular curve",
        "Ordinary": "ordinary curve",
        "WrongTwist": "wrong twist",
        "Dependent": "dependent points",
        "WrongOrder": "wrong order",
    }
)
