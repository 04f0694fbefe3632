"""What the flags of compressed SIKE's cases mean."""

from types import MappingProxyType

from isokat.families.sike import flags as plain
from isokat.kat.flags import Bug, Flag

_AS_IN_SIKE = (
    "NistRecord Randomness Rejection Exchange WrongLength Unreduced SameMessage OneByte ZeroByte "
    "NearMiss Twin AfterValid"
)


FLAGS = MappingProxyType(
    {
        **{name: plain.FLAGS[name] for name in _AS_IN_SIKE.split()},
        "PastTheTable": Flag(
            Bug.ENCODING, "The ciphertext's index is above 16, where it counts every r."
        ),
        "ChosenSign": Flag(
            Bug.CONVENTION,
            "The first odd coordinate is 1 modulo 4. Other programs may negate all four.",
        ),
        "OtherSign": Flag(
            Bug.CONVENTION,
            "An honest ciphertext with its four coordinates negated, which is accepted.",
        ),
        "LongSearch": Flag(
            Bug.EDGE_CASE, "The basis is found only after unusually many candidates."
        ),
        "OversizedIndex": Flag(
            Bug.VALIDATION,
            "A byte that names a basis point is far beyond any table.",
            cause="wrong basis",
            may_refuse="refusing a ciphertext with an oversized index outright",
        ),
        "WrongIndex": Flag(
            Bug.VALIDATION,
            "A byte that names a basis point is not the one that the curve gives.",
            cause="wrong basis",
        ),
        "Dependent": Flag(
            Bug.VALIDATION, "The coordinates are not those of a basis.", cause="dependent points"
        ),
        "NoBasis": Flag(
            Bug.VALIDATION,
            "The curve is singular or ordinary, or has A = 0.",
            cause="no (entangled )?basis|ordinary|on the twist|degenerate",
        ),
    }
)
