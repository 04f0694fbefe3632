"""What the flags of CSIDH's cases mean."""

from types import MappingProxyType

from isokat.kat import zero_bytes
from isokat.kat.layers import FIELD_CAUSES, FIELD_FLAGS

FLAGS = MappingProxyType(
    {
        **FIELD_FLAGS,
        zero_bytes.FLAG: zero_bytes.MEANING,
        "Exceptional": "x is 0 or infinity, or the multiple is: the plain ladder may give (0 : 0).",
        "WrongKernel": "The kernel point does not have the stated order.",
        "SingleStep": "One isogeny: fixes the sign, the order of the primes and each degree.",
        "MissingTorsion": "A sampled point often lacks this torsion; such a step must not count.",
        "EmptyWalk": "The zero key returns its input, also in code that uses dummy steps.",
        "ThroughZero": "The walk starts at, passes or ends at A = 0, where sampling can break.",
        "LargeExponent": "Beyond the usual bound. A program may refuse it, but never clamp it.",
        "Extreme": "Every exponent is at its bound, with mixed signs.",
        "BatchBound": "Each exponent is small, and their sum passes highctidh's first batch bound.",
        "Parity": "Dummy-free code with an odd bound cannot take this key: it may refuse, not err.",
        "Lane": "One of a run of different walks, which code with lanes must keep apart.",
        "Negated": "The negative of the previous key: on the floor, the twist, with the same j.",
        "Relation": "The key is a relation in the class group, or a known class of small order.",
        "Exchange": "One of the four actions of a key exchange.",
        "Algorithm": "Names a paper's method. All methods give the same curve.",
        "Dummy": (
            "Constant-time code fills this key up with dummy steps, which must change nothing."
        ),
        "WrongLength": "The key does not have one exponent for each prime.",
        "BaseCurve": "A = 0 is valid on the floor. Some libraries refuse it by policy.",
        "Special": "A valid curve that looks unusual: small, a negative, or with j = 1728.",
        "Singular": "A = 2 or p - 2. Half of its points pass a one-point test, so repeat it.",
        "Ordinary": "The curve is not supersingular.",
        "SmallOrder": "The curve is ordinary, yet p + 1 kills its point with x = 2.",
        "Unreduced": "A is outside [0, p), though it is a valid key modulo p.",
        "Scaled": "A valid key times 2^(64 words) mod p: Montgomery's representation of it.",
        "WrongLevel": "Supersingular, but on the floor for a surface set, or the reverse.",
        "OtherOrbit": "On the surface with A + 2 a square: the other coefficient of a valid curve.",
    }
)

CAUSES = MappingProxyType(
    {
        **FIELD_CAUSES,
        "Singular": "singular curve",
        "Ordinary": "ordinary curve",
        "SmallOrder": "ordinary curve",
        "WrongLevel": "wrong level",
        "OtherOrbit": "wrong orbit",
    }
)
