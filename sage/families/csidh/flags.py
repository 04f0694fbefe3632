"""What the flags of CSIDH's cases mean."""

from isokat.kat import lone_primes, zero_bytes
from isokat.kat.flags import EXCHANGE, FIELD_FLAGS, WRONG_KERNEL, Bug, Flag, Flags, invalid

FLAGS: Flags = {
    **FIELD_FLAGS,
    zero_bytes.FLAG: zero_bytes.MEANING,
    lone_primes.FLAG: lone_primes.MEANING,
    "Exceptional": Flag(
        Bug.EDGE_CASE, "x is 0 or infinity, or the multiple is: the plain ladder may give (0 : 0)."
    ),
    "WrongKernel": WRONG_KERNEL,
    "SingleStep": Flag(
        Bug.CONVENTION, "One isogeny: fixes the sign, the order of the primes and each degree."
    ),
    "MissingTorsion": Flag(
        Bug.EDGE_CASE, "A sampled point often lacks this torsion; such a step must not count."
    ),
    "EmptyWalk": Flag(
        Bug.EDGE_CASE, "The zero key returns its input, also in code that uses dummy steps."
    ),
    "ThroughZero": Flag(
        Bug.EDGE_CASE, "The walk starts at, passes or ends at A = 0, where sampling can break."
    ),
    "LargeExponent": Flag(
        Bug.KEY_RANGE,
        "Beyond the usual bound. A program may refuse it, but never clamp it.",
        may_refuse="refusing an exponent beyond the set's usual bound",
    ),
    "Extreme": Flag(Bug.EDGE_CASE, "Every exponent is at its bound, with mixed signs."),
    "BatchBound": Flag(
        Bug.KEY_RANGE,
        "Each exponent is small, and their sum passes highctidh's first batch bound.",
        may_refuse="refusing a key beyond a batch's bound",
    ),
    "Parity": Flag(
        Bug.KEY_RANGE,
        "Dummy-free code with an odd bound cannot take this key: it may refuse, not err.",
        may_refuse="refusing the zero key, as dummy-free code may",
    ),
    "Lane": Flag(
        Bug.STATE, "One of a run of different walks, which code with lanes must keep apart."
    ),
    "Negated": Flag(
        Bug.CONVENTION,
        "The negative of the previous key: on the floor, the twist, with the same j.",
    ),
    "Relation": Flag(
        Bug.CONVENTION, "The key is a relation in the class group, or a known class of small order."
    ),
    "Exchange": EXCHANGE,
    "Algorithm": Flag(Bug.BASIC, "Names a paper's method. All methods give the same curve."),
    "Dummy": Flag(
        Bug.EDGE_CASE,
        "Constant-time code fills this key up with dummy steps, which must change nothing.",
    ),
    "SpareSteps": Flag(
        Bug.EDGE_CASE, "Dummy-free code fills this key up with real steps, which must cancel."
    ),
    "BatchEnd": Flag(
        Bug.EDGE_CASE,
        "CTIDH's Matryoshka isogeny at the least or the greatest degree of each batch.",
    ),
    "OutOfRange": invalid(
        "The key is outside the named algorithm's space: beyond a bound, or of wrong parity.",
        "key out of bounds|wrong parity",
    ),
    "WrongLength": invalid(
        "The key does not have one exponent for each prime.", "wrong (key )?length"
    ),
    "BaseCurve": Flag(
        Bug.EDGE_CASE, "A = 0 is valid on the floor. Some libraries refuse it by policy."
    ),
    "Special": Flag(
        Bug.EDGE_CASE, "A valid curve that looks unusual: small, a negative, or with j = 1728."
    ),
    "Singular": invalid(
        "A = 2 or p - 2. Half of its points pass a one-point test, so repeat it.", "singular curve"
    ),
    "Ordinary": invalid("The curve is not supersingular.", "ordinary curve"),
    "SmallOrder": invalid(
        "The curve is ordinary, yet p + 1 kills its point with x = 2.", "ordinary curve"
    ),
    "Unreduced": invalid(
        "A is outside [0, p), though it is a valid key modulo p.", "unreduced|not (semi-)?reduced"
    ),
    "Scaled": Flag(
        Bug.ENCODING, "A valid key times 2^(64 words) mod p: Montgomery's representation of it."
    ),
    "WrongLevel": invalid(
        "Supersingular, but on the floor for a surface set, or the reverse.", "wrong level"
    ),
    "OtherOrbit": invalid(
        "On the surface with A + 2 a square: the other coefficient of a valid curve.", "wrong orbit"
    ),
}
