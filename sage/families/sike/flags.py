"""What the flags of SIKE's cases mean."""

from dataclasses import replace

from isokat.families.sidh import flags
from isokat.kat import forgeries
from isokat.kat.flags import Bug, Flag, Flags, forged

FLAGS: Flags = {
    **flags.FLAGS,
    **{
        name: flag
        for name, flag in forgeries.flags("^rejected").items()
        if name != forgeries.LONG_MESSAGE
    },
    "Unreduced": replace(
        flags.FLAGS["Unreduced"], may_refuse="refusing an unreduced ciphertext outright"
    ),
    "NistRecord": Flag(
        Bug.BASIC, "From one of the first records of the file that NIST's seed gives."
    ),
    "Randomness": Flag(
        Bug.STATE, "Differs from its neighbour in one bit of randomness, so its output differs."
    ),
    "Rejection": forged("The ciphertext fails, and the answer is exactly H(s || ct).", "^rejected"),
    "SameMessage": forged(
        "The ciphertext decrypts to m and its key is valid, and a part of that key is not "
        "the one that m gives. Re-encryption must compare all of it.",
        "re-encryption",
    ),
    "OneByte": forged(
        "One byte of c0 is changed, and the rest is masked so that it still decrypts to m. "
        "Re-encryption must compare every byte.",
        "^rejected",
    ),
}
