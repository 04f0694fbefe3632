"""What the flags of CSI-FiSh's cases mean."""

from isokat.kat import forgeries, zero_bytes
from isokat.kat.flags import MESSAGE_LENGTH, Bug, Flag, Flags, forged, invalid

# Other challenges open other nodes, so a forged Merkle signature may also have the wrong length.
_MISMATCH = "does not match|wrong length: the signature"


FLAGS: Flags = {
    **forgeries.flags("the (digest|root) does not match"),
    zero_bytes.FLAG: zero_bytes.MEANING,
    "Slow": Flag(Bug.BASIC, "It takes an action for each round or curve."),
    "Rejection": Flag(Bug.EDGE_CASE, "The first candidate is h or more, so the counter runs."),
    "MessageLength": MESSAGE_LENGTH,
    "SingleStep": Flag(Bug.CONVENTION, "One isogeny of degree 3: fixes the sign of n."),
    "WrongLength": invalid("An input has the wrong length.", "wrong length"),
    "OutOfRange": invalid(
        "A response is in the right class, and outside [h, 2h).", "out of the range"
    ),
    "Unreduced": invalid("A curve is given as A + p.", "unreduced"),
    "Singular": invalid("A curve has A = 2.", "singular"),
    "Ordinary": invalid("A curve is not supersingular.", "ordinary"),
    "DamagedKey": invalid(
        "A node of the secret key is not the hash of its children.",
        "damaged",
        may_accept="signing with a tree that is not checked",
    ),
    "OtherMessage": forged("It signs another message.", _MISMATCH),
    "OtherKey": forged("The key is valid, and not the signer's.", _MISMATCH),
    "FlippedBit": forged("One bit of a hash is flipped.", _MISMATCH),
    "WrongRound": forged("One round reaches a wrong curve.", _MISMATCH),
    "RepeatedIndex": forged(
        "Rounds that challenge one curve disagree, and one of them is right.", "earlier round"
    ),
}


SENT_ONCE = (*forgeries.SENT_ONCE, "OtherMessage", "OtherKey", "WrongRound", "RepeatedIndex")
