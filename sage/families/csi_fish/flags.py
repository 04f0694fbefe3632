"""What the flags of CSI-FiSh's cases mean."""

from types import MappingProxyType

from isokat.kat import forgeries, zero_bytes
from isokat.kat.flags import Bug, Flag

# Other challenges open other nodes, so a forged Merkle signature may also have the wrong length.
_MISMATCH = "does not match|wrong length: the signature"


FLAGS = MappingProxyType(
    {
        **forgeries.flags("the (digest|root) does not match"),
        zero_bytes.FLAG: zero_bytes.MEANING,
        "Slow": Flag(Bug.BASIC, "It takes an action for each round or curve."),
        "Rejection": Flag(Bug.EDGE_CASE, "The first candidate is h or more, so the counter runs."),
        "MessageLength": Flag(
            Bug.EDGE_CASE, "The message is empty or long, or ends at the edge of a block of SHAKE."
        ),
        "SingleStep": Flag(Bug.CONVENTION, "One isogeny of degree 3: fixes the sign of n."),
        "WrongLength": Flag(Bug.VALIDATION, "An input has the wrong length.", cause="wrong length"),
        "OutOfRange": Flag(
            Bug.VALIDATION,
            "A response is in the right class, and outside [h, 2h).",
            cause="out of the range",
        ),
        "Unreduced": Flag(Bug.VALIDATION, "A curve is given as A + p.", cause="unreduced"),
        "Singular": Flag(Bug.VALIDATION, "A curve has A = 2.", cause="singular"),
        "Ordinary": Flag(Bug.VALIDATION, "A curve is not supersingular.", cause="ordinary"),
        "DamagedKey": Flag(
            Bug.VALIDATION,
            "A node of the secret key is not the hash of its children.",
            cause="damaged",
            may_accept="signing with a tree that is not checked",
        ),
        "OtherMessage": Flag(Bug.FORGERY, "It signs another message.", cause=_MISMATCH),
        "OtherKey": Flag(Bug.FORGERY, "The key is valid, and not the signer's.", cause=_MISMATCH),
        "FlippedBit": Flag(Bug.FORGERY, "One bit of a hash is flipped.", cause=_MISMATCH),
        "WrongRound": Flag(Bug.FORGERY, "One round reaches a wrong curve.", cause=_MISMATCH),
        "RepeatedIndex": Flag(
            Bug.FORGERY,
            "Rounds that challenge one curve disagree, and one of them is right.",
            cause="earlier round",
        ),
    }
)


SENT_ONCE = (*forgeries.SENT_ONCE, "OtherMessage", "OtherKey", "WrongRound", "RepeatedIndex")
