"""SIKE adds the mistakes of decapsulation to those of SIDH."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from hashlib import shake_256

from isokat.base.errors import IsokatError
from isokat.families.sidh.crosscheck import SidhRules
from isokat.families.sike.trace import Decryption, decrypt
from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis, FaultModel, first_fit
from isokat.kat.crosscheck.trials import Observation, Trial, rejects
from isokat.kat.wire import Json
from isokat.parameters.families.sike import SikeParameters
from isokat.protocols.drbg import NistGenerator
from isokat.protocols.sike import SIKE

Hashed = Callable[[Decryption, bytes], bytes]
"""What a program hashes for a ciphertext that fails."""


def _unchecked(found: Decryption, ct: bytes) -> bytes:
    return found.m + ct


def _mask_of_one(found: Decryption, ct: bytes) -> bytes:
    return bytes(m & 0xFE | s & 1 for m, s in zip(found.m, found.s, strict=True)) + ct


_UNCHECKED = Cause(
    "no-reencryption", "A damaged ciphertext is decrypted and used, where H(s || ct) is due."
)
_RECOMPUTED = Cause(
    "rejection-from-recomputed-c0",
    "The rejection secret hashes the recomputed c0, not the one received.",
)
_MASK = Cause(
    "mask-of-one", "The conditional move has a mask of 1, and takes one bit of each byte of s."
)
_MISTAKES: Sequence[tuple[Cause, Hashed]] = (
    (_UNCHECKED, _unchecked),
    (_RECOMPUTED, lambda found, ct: found.s + found.c0 + ct[len(found.c0) :]),
    (_MASK, _mask_of_one),
)
_PARTIAL = Cause(
    "partial-comparison", "Some damaged ciphertexts are used: not all of c0 is compared."
)
_REJECTIONS = Cause(
    "rejections-fail",
    "Honest ciphertexts pass and rejections fail: look at the comparison, and at H(s || ct).",
)


class SikeRules(SidhRules):
    """A ciphertext that does not even decode may be refused, in place of the rejection secret."""

    scheme: SIKE
    parameters: SikeParameters

    protocol = ("keygen", "encapsulate", "decapsulate")

    def request_members(self, trial: Trial) -> Json:
        """`drawn` has s and the scalar's bytes, so that no adapter needs NIST's generator."""
        if trial.op != "keygen" or not trial.valid:
            return {}
        generator = NistGenerator(bytes.fromhex(trial.input["seed"]))
        lengths = self.parameters.message_bytes, self.parameters.key_bytes
        return {"drawn": [generator.take(length).hex() for length in lengths]}

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        own = [o for o in evidence if o.trial.op == "decapsulate" and o.trial.valid]
        rejections = [o for o in own if "Rejection" in o.trial.flags]
        honest = [o for o in own if "Rejection" not in o.trial.flags]
        if honest and not any(o.failed for o in honest):
            yield from self._rejection_diagnoses(rejections)
            evidence = [o for o in evidence if o.trial.op != "decapsulate"]
        yield from super().diagnoses(evidence)

    def _rejection_diagnoses(self, rejections: Sequence[Observation]) -> Iterator[Diagnosis]:
        wrong = [o for o in rejections if o.failed]
        decrypted = cache(partial(decrypt, self.scheme))

        def agrees(hashed: Hashed, observation: Observation) -> bool | None:
            if (given := observation.trial.plain) and not rejects(observation.reply):
                with suppress(IsokatError):
                    found = decrypted(given["sk"], given["ct"])
                    ss = shake_256(hashed(found, given["ct"])).hexdigest(len(found.s))
                    if not observation.trial.differences(observation.reply, {"output": {"ss": ss}}):
                        return True
                    return False if found.is_exact else None
            return None

        models = [FaultModel([cause], partial(agrees, hashed)) for cause, hashed in _MISTAKES]
        models.append(FaultModel([_PARTIAL], lambda o: agrees(_unchecked, o) if o.failed else None))
        found = first_fit(models, rejections, self.parameters.p)
        yield from found
        if wrong and not found:
            yield Diagnosis(_REJECTIONS, wrong)
