"""What the flags of extended SIDH's cases mean."""

from isokat.families.sidh import flags as sidh
from isokat.kat.flags import Flags, invalid

FLAGS: Flags = {
    **sidh.FLAGS,
    "NotInvertible": invalid(
        "The recipe needs an inverse that does not exist.", "the recipe needs"
    ),
}
