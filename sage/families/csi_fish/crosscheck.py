"""The names for what a verifier of CSI-FiSh lets through, and the mistakes of its layers."""

from collections.abc import Hashable, Iterator, Sequence
from math import log2
from typing import Any

from isokat.families.csi_fish.cases.samples import is_toy, seed_bytes
from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.mistakes import Mistake, element_mistakes, fit
from isokat.kat.crosscheck.rules import ACCEPTANCES, FORGED
from isokat.kat.crosscheck.signer_rules import SignerFacts, SignerRules, security_bits
from isokat.kat.crosscheck.trials import Observation
from isokat.protocols.csi_fish.format import SEED_BYTES

_NEGATED = Mistake(
    [Cause("inverse-action", "The class n acts as -n does.")],
    lambda truth, op, given: truth(op, {**given, "n": -given["n"]}),
)


class CsiFishRules(SignerRules):
    """A verifier must be strict: the authors' leniency makes their signatures malleable."""

    take_public_keys = ("class_action",)
    acceptances = {
        **ACCEPTANCES,
        "OutOfRange": Cause("malleable-response", "A response outside [h, 2h) is accepted."),
        **FORGED,
        "RepeatedIndex": Cause(
            "accepts-disagreeing-rounds", "Rounds that challenge one curve need not agree."
        ),
    }

    @property
    def facts(self) -> SignerFacts:
        """A key has `curves` classes, and a round commits to one."""
        fish, bits = self.scheme, log2(self.scheme.class_number)
        return SignerFacts(
            key_seed_bytes=seed_bytes(fish),
            sign_seed_bytes=SEED_BYTES * fish.parameters.t,
            security_bits=security_bits(bits * fish.parameters.curves),
            commitment_bits=bits - 1,
            signatures=8 if is_toy(fish) else 3,
            has_slow_keys=not is_toy(fish) and fish.parameters.curves > 4,
        )

    def commitments(self, public: bytes, message: bytes, signature: bytes) -> Sequence[Hashable]:
        noted: dict[str, Any] = {}
        self.scheme.require_valid(public, message, signature, note=noted.__setitem__)
        return [min(B, -B % self.parameters.p) for B in noted["commitments"]]  # a twist leaks too

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        actions = [o for o in evidence if o.trial.op == "class_action"]
        return fit(self, actions, [_NEGATED, *element_mistakes(self.parameters.p, 1, ("A",))])
