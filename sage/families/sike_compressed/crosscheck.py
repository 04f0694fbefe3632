"""Compressed SIKE's mistakes."""

from isokat.families.sike.crosscheck import SikeRules
from isokat.kat.crosscheck.mistakes import Mistake


class CompressedSikeRules(SikeRules):
    """Those of SIKE, without the mistakes of keys."""

    def mistakes(self) -> list[Mistake]:
        """Return none: SIDH's are about uncompressed keys. Those of decapsulation apply."""
        return []
