"""What the flags of compressed SIKE's cases mean."""

from isokat.families.sike import flags as plain
from isokat.kat.flags import LONG_SEARCH, Bug, Flag, Flags, invalid

_AS_IN_SIKE = (
    "NistRecord Randomness Rejection Exchange WrongLength Unreduced SameMessage OneByte ZeroByte "
    "NearMiss Twin AfterValid"
)


FLAGS: Flags = {
    **{name: plain.FLAGS[name] for name in _AS_IN_SIKE.split()},
    "PastTheTable": Flag(
        Bug.ENCODING, "The ciphertext's index is above 16, where it counts every r."
    ),
    "ChosenSign": Flag(
        Bug.CONVENTION,
        "The first odd coordinate is 1 modulo 4. Other programs may negate all four.",
    ),
    "OtherSign": Flag(
        Bug.CONVENTION, "An honest ciphertext with its four coordinates negated, which is accepted."
    ),
    "LongSearch": LONG_SEARCH,
    "OversizedIndex": invalid(
        "A byte that names a basis point is far beyond any table.",
        "wrong basis",
        may_refuse="refusing a ciphertext with an oversized index outright",
    ),
    "WrongIndex": invalid(
        "A byte that names a basis point is not the one that the curve gives.", "wrong basis"
    ),
    "Dependent": invalid("The coordinates are not those of a basis.", "dependent points"),
    "NoBasis": invalid(
        "The curve is singular or ordinary, or has A = 0.",
        "no (entangled )?basis|ordinary|on the twist|degenerate",
    ),
}
