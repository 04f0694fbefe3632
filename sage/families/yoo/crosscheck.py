"""The names for what a verifier of the signature lets through, and the mistakes of its keys."""

from collections.abc import Hashable, Iterator, Sequence
from math import log2

from isokat.families.yoo.cases.samples import is_small
from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.mistakes import element_mistakes, fit
from isokat.kat.crosscheck.rules import ACCEPTANCES, FORGED
from isokat.kat.crosscheck.signer_rules import SignerFacts, SignerRules, security_bits
from isokat.kat.crosscheck.trials import Observation, Trial

_ELEMENTS = ("elements", "inverses", "A", "x", "basis", "public", "A1", "j2", "psi_S")
_SEED_BYTES = 32
_KEY_OPERATIONS = ("batch_invert", "basis", "coordinates", "keygen", "commit")


class YooRules(SignerRules):
    """Every signature has one encoding, so there are no policies."""

    take_public_keys = ("compress_key", "decompress_key")
    acceptances = {
        "WrongLength": ACCEPTANCES["WrongLength"],
        **FORGED,
        "OutOfRange": Cause("accepts-unreduced", "Values beyond their range are accepted."),
        "WrongOrder": Cause("accepts-wrong-order", "A kernel of the wrong order is accepted."),
    }

    def has_invalid_public_key(self, trial: Trial) -> bool:
        return trial.op in self.take_public_keys

    @property
    def facts(self) -> SignerFacts:
        """A round commits to one of 2^e2 kernels, of which several may lead to one curve."""
        parameters = self.scheme.parameters
        bits = min(parameters.e2, parameters.p.bit_length() // 2)
        return SignerFacts(
            key_seed_bytes=_SEED_BYTES,
            sign_seed_bytes=_SEED_BYTES,
            security_bits=security_bits(parameters.e3 * log2(3)),
            commitment_bits=max(bits - 16, bits / 4),
            signatures=8 if is_small(self.scheme) else 3,
        )

    def commitments(self, public: bytes, message: bytes, signature: bytes) -> Sequence[Hashable]:
        self.scheme.require_valid(public, message, signature)
        rounds, _ = self.scheme.transform.format.decode(signature)
        return [each.commitment for each in rounds]

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        of_keys = [o for o in evidence if o.trial.op in _KEY_OPERATIONS]
        return fit(self, of_keys, element_mistakes(self.parameters.p, 2, _ELEMENTS))
