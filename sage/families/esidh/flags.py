"""What the flags of extended SIDH's cases mean."""

from isokat.families.sidh import flags as sidh
from isokat.kat.flags import Bug, Flag

FLAGS = {
    **sidh.FLAGS,
    "NotInvertible": Flag(
        Bug.VALIDATION, "The recipe needs an inverse that does not exist.", cause="the recipe needs"
    ),
}
