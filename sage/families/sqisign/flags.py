"""What the flags of SQIsign's cases mean. A cause names the rules that may refuse the case."""

from isokat.kat import forgeries, zero_bytes
from isokat.kat.flags import (
    FIELD_FLAGS,
    MESSAGE_LENGTH,
    OFFICIAL_BYTES,
    Bug,
    Flag,
    Flags,
    forged,
    invalid,
)

_FROM_ONE = "refusing a hint's index 0, or searching for it from 1 and not from 128"
_ANY_CURVE_RULE = r"^R([4-9]|1[0-3]):"
_BRANCHES = {
    "Content": "The coefficients of a small ideal have a common factor, which is divided out.",
    "ZeroCoefficients": "Four zero coefficients are drawn, and must be drawn again.",
    "NonResidue": "A square is drawn before Tonelli and Shanks's non-square.",
    "EasyRoot": "Tonelli and Shanks's root needs no power of the non-square.",
    "SmallestKey": "The secret ideal is the smallest of its class.",
    "FixedMultiplier": "The norm equation takes the multiplier 2 + i or 4 + 3i.",
    "DrawnMultiplier": "The norm equation draws its multiplier.",
    "WideRange": "The norm equation draws its multiplier from a range wider than L.",
    "Five": "The norm equation divides its shortest vector by a power of 5.",
    "SplitCommitment": "The commitment's ideal has a Gaussian factor, which is dropped.",
    "SplitChallenge": "c1 is even, so the challenge's ideal is multiplied by (1 + i) / 2.",
    "BeyondLLL": "An LLL-reduced basis of the dual lattice need not give its minima.",
    "ManyDraws": "The first rho has a norm that is not prime to the auxiliary degree.",
    "SplitAuxiliary": "The auxiliary ideal has a Gaussian factor, which must be kept.",
}

FLAGS: Flags = {
    **FIELD_FLAGS,
    **forgeries.flags("^R13:"),
    zero_bytes.FLAG: zero_bytes.MEANING,
    "RealOrImaginary": Flag(Bug.EDGE_CASE, "A part of the square, or of its root, is zero."),
    "Extreme": Flag(Bug.EDGE_CASE, "A value is the smallest or the largest there can be."),
    "MessageLength": MESSAGE_LENGTH,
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
    "Message": forged("The signature is that of another message.", "^R13:"),
    "OtherKey": forged("The signature is another key's.", _ANY_CURVE_RULE),
    "WrongLength": invalid("Bytes are missing or left over.", "^R1:"),
    "Unreduced": invalid("A part of a curve is p or more.", "^R2: .* not reduced"),
    "Singular": invalid("A curve is singular.", "singular"),
    "Ordinary": invalid("A curve is not supersingular.", "^R[4-68]:"),
    "OtherCurve": forged("A curve is supersingular, and the wrong one.", _ANY_CURVE_RULE),
    "EndlessSearch": invalid("No index passes the search for 0, which must give up.", "^R4:"),
    "SmallSeed": invalid("The hint's seed has order 2.", "^R5:"),
    "Hint": invalid("A hint gives no basis, or another one.", _ANY_CURVE_RULE),
    "Challenge": forged("c is changed, and nothing else.", _ANY_CURVE_RULE),
    "MatrixRange": invalid("An entry is 2^(e+2) or more.", "^R3: an entry"),
    "MatrixSign": forged("The matrix is the larger of M and -M.", "^R3: .*sign"),
    "Matrix": invalid("The kernel is degenerate.", r"^R([7-9]|1[01]):"),
    "NotIsotropic": invalid("The kernel of a step is not isotropic.", "^R10:"),
    "ThetaZero": invalid("A step meets a coordinate that is 0.", "^R10:"),
    "NotSplit": invalid("The kernel is isotropic, and leads to no product.", "^R11:"),
    "SplitPosition": forged("The chain ends on a product, in another position.", "^R11:"),
    "SwappedFactors": forged("The chain is right, and E_com is its second factor.", "^R13:"),
    "WrongChallenge": forged("The right response to a c that is the hash but for a bit.", "^R13:"),
    "ZeroCommitment": forged(
        "c is the hash of A_com = 0, and the chain fails. It needs no secret.", r"^R([7-9]|1[01]):"
    ),
    "FlippedBit": forged("One bit of a valid key or signature is flipped.", "."),
    OFFICIAL_BYTES: Flag(
        Bug.CONVENTION, "The official algorithm's bytes. A sound signer may sample in its own way."
    ),
    **{name: Flag(Bug.EDGE_CASE, meaning) for name, meaning in _BRANCHES.items()},
    "NoGamma": Flag(
        Bug.EDGE_CASE,
        "No draw gives an element of the auxiliary norm, so signing fails with this root.",
        "no element of the wanted norm",
        may_accept="going on where the official search for gamma gives up",
    ),
}
