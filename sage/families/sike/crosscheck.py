"""SIKE adds the mistakes of decapsulation to those of SIDH."""

from hashlib import shake_256

from isokat.base.errors import InvalidKeyError, RefusedError
from isokat.families.sidh.crosscheck import SidhRules
from isokat.kat.crosscheck.diagnosis import Cause
from isokat.kat.crosscheck.mistakes import Mistake, Truth
from isokat.kat.table import Values
from isokat.parameters.families.sike import SikeParameters
from isokat.protocols.sike import SIKE, masked

_UNCHECKED = Cause(
    "no-reencryption", "A damaged ciphertext is decrypted and used, where H(s || ct) is due."
)


class SikeRules(SidhRules):
    """A ciphertext that does not even decode may be refused, in place of the rejection secret."""

    scheme: SIKE
    parameters: SikeParameters

    protocol = ("keygen", "encapsulate", "decapsulate")

    def mistakes(self) -> list[Mistake]:
        return [Mistake([_UNCHECKED], self._without_reencryption), *super().mistakes()]

    def _without_reencryption(self, truth: Truth, op: str, given: Values) -> Values:
        if op != "decapsulate":
            return truth(op, given)
        sk, ct, size = given["sk"], given["ct"], self.parameters.message_bytes
        if len(sk) != self.parameters.lengths["sk"]:
            raise InvalidKeyError("wrong length")
        scalar = int.from_bytes(sk[size : size + self.parameters.key_bytes], "little")
        try:
            j = truth("shared_secret", {"side": "b", "secret": [scalar], "public": ct[:-size]})
        except RefusedError:
            return truth(op, given)
        return {"ss": shake_256(masked(ct[-size:], j["shared"]) + ct).digest(size)}
