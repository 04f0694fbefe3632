"""Compressed SIKE, in which a ciphertext has two right forms."""

from collections.abc import Iterator

from isokat.families.sike.crosscheck import SikeRules
from isokat.kat.crosscheck.mistakes import Mistake
from isokat.kat.crosscheck.trials import Trial
from isokat.kat.table import Values


class CompressedSikeRules(SikeRules):
    """Nothing determines the sign of a ciphertext's coordinates, so either passes."""

    two_forms = ("encapsulate",)

    def alternatives(self, trial: Trial) -> Iterator[Values]:
        if trial.op == "encapsulate" and trial.plain is not None:
            ct = bytes.fromhex(trial.expected["output"]["ct"])
            yield self.scheme.other_sign(ct, trial.plain["m"])._asdict()

    def mistakes(self) -> list[Mistake]:
        """Return none: SIDH's are about uncompressed keys. Those of decapsulation apply."""
        return []
