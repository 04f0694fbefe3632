"""What the flags of SQIsign's cases mean. A cause names the rules that may refuse the case."""

from types import MappingProxyType

from isokat.kat import forgeries, zero_bytes
from isokat.kat.flags import FIELD_FLAGS, Bug, Flag

_FROM_ONE = "refusing a hint's index 0, or searching for it from 1 and not from 128"
_ANY_CURVE_RULE = r"^R([4-9]|1[0-3]):"

FLAGS = MappingProxyType(
    {
        **FIELD_FLAGS,
        **forgeries.flags("^R13:"),
        zero_bytes.FLAG: zero_bytes.MEANING,
        "RealOrImaginary": Flag(Bug.EDGE_CASE, "A part of the square, or of its root, is zero."),
        "Extreme": Flag(Bug.EDGE_CASE, "A value is the smallest or the largest there can be."),
        "MessageLength": Flag(
            Bug.EDGE_CASE, "The message is empty or long, or ends at the edge of a block of SHAKE."
        ),
        "Alias": Flag(
            Bug.EDGE_CASE, "Another of the 64 matrices that are valid for the same signature."
        ),
        "OtherHint": Flag(Bug.CONVENTION, "A usable hint that no signer would write."),
        "HintFlag": Flag(Bug.CONVENTION, "A usable hint with the flag 1, though A is no square."),
        "HintZero": Flag(
            Bug.CONVENTION,
            "A hint has the index 0, which stands for a search from 128. Implementations differ.",
            may_refuse=_FROM_ONE,
            may_accept=_FROM_ONE,
        ),
        "OtherModel": Flag(Bug.CONVENTION, "A_pk or A_aux is not canonical, and need not be."),
        "BaseCurve": Flag(Bug.EDGE_CASE, "A = 0 has the fixed basis. Its hint is only hashed."),
        "Message": Flag(Bug.FORGERY, "The signature is that of another message.", cause="^R13:"),
        "OtherKey": Flag(Bug.FORGERY, "The signature is another key's.", cause=_ANY_CURVE_RULE),
        "WrongLength": Flag(Bug.VALIDATION, "Bytes are missing or left over.", cause="^R1:"),
        "Unreduced": Flag(
            Bug.VALIDATION, "A part of a curve is p or more.", cause="^R2: .* not reduced"
        ),
        "Singular": Flag(Bug.VALIDATION, "A curve is singular.", cause="singular"),
        "Ordinary": Flag(Bug.VALIDATION, "A curve is not supersingular.", cause="^R[4-68]:"),
        "OtherCurve": Flag(
            Bug.FORGERY, "A curve is supersingular, and the wrong one.", cause=_ANY_CURVE_RULE
        ),
        "EndlessSearch": Flag(
            Bug.VALIDATION, "No index passes the search for 0, which must give up.", cause="^R4:"
        ),
        "SmallSeed": Flag(Bug.VALIDATION, "The hint's seed has order 2.", cause="^R5:"),
        "Hint": Flag(
            Bug.VALIDATION, "A hint gives no basis, or another one.", cause=_ANY_CURVE_RULE
        ),
        "Challenge": Flag(Bug.FORGERY, "c is changed, and nothing else.", cause=_ANY_CURVE_RULE),
        "MatrixRange": Flag(Bug.VALIDATION, "An entry is 2^(e+2) or more.", cause="^R3: an entry"),
        "MatrixSign": Flag(
            Bug.FORGERY, "The matrix is the larger of M and -M.", cause="^R3: .*sign"
        ),
        "Matrix": Flag(Bug.VALIDATION, "The kernel is degenerate.", cause=r"^R([7-9]|1[01]):"),
        "NotIsotropic": Flag(
            Bug.VALIDATION, "The kernel of a step is not isotropic.", cause="^R10:"
        ),
        "ThetaZero": Flag(Bug.VALIDATION, "A step meets a coordinate that is 0.", cause="^R10:"),
        "NotSplit": Flag(
            Bug.VALIDATION, "The kernel is isotropic, and leads to no product.", cause="^R11:"
        ),
        "SplitPosition": Flag(
            Bug.FORGERY, "The chain ends on a product, in another position.", cause="^R11:"
        ),
        "SwappedFactors": Flag(
            Bug.FORGERY, "The chain is right, and E_com is its second factor.", cause="^R13:"
        ),
        "WrongChallenge": Flag(
            Bug.FORGERY, "The right response to a c that is the hash but for a bit.", cause="^R13:"
        ),
        "ZeroCommitment": Flag(
            Bug.FORGERY,
            "c is the hash of A_com = 0, and the chain fails. It needs no secret.",
            cause=r"^R([7-9]|1[01]):",
        ),
        "FlippedBit": Flag(
            Bug.FORGERY, "One bit of a valid key or signature is flipped.", cause="."
        ),
    }
)
