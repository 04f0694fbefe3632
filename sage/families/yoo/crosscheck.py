"""The names for what a verifier of the signature lets through, and the mistakes of its keys."""

from collections.abc import Iterator, Sequence

from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.mistakes import element_mistakes, fit
from isokat.kat.crosscheck.rules import ACCEPTANCES, FORGED, Rules
from isokat.kat.crosscheck.trials import Observation, Trial

_ELEMENTS = ("elements", "inverses", "A", "x", "basis", "public", "A1", "j2", "psi_S")
_KEY_OPERATIONS = ("batch_invert", "basis", "coordinates", "keygen", "commit")


class YooRules(Rules):
    """Every signature has one encoding, so there are no policies."""

    protocol = ("keygen", "sign", "verify")
    take_public_keys = ("compress_key", "decompress_key")
    acceptances = {
        "WrongLength": ACCEPTANCES["WrongLength"],
        **FORGED,
        "OutOfRange": Cause("accepts-unreduced", "Values beyond their range are accepted."),
        "WrongOrder": Cause("accepts-wrong-order", "A kernel of the wrong order is accepted."),
    }

    def has_invalid_public_key(self, trial: Trial) -> bool:
        return trial.op in self.take_public_keys

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        of_keys = [o for o in evidence if o.trial.op in _KEY_OPERATIONS]
        return fit(self, of_keys, element_mistakes(self.parameters.p, 2, _ELEMENTS))
