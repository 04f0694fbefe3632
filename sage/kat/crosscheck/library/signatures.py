"""NIST's signature interface, and the detached forms of PQClean and liboqs."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from isokat.kat.crosscheck.library.binding import Binding
from isokat.kat.crosscheck.library.host import CallError, given, length, output
from isokat.kat.crosscheck.library.symbols import Suite, source_name, suites_by_stem
from isokat.kat.crosscheck.rules import rules_class
from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.trials import Outcome, Trial
from isokat.kat.wire import Json

MAX_SECRET_BYTES = 2**16
"""The room for a secret key, whose format is the library's own."""

MAX_SIGNATURE_BYTES = 2**19
"""The room for a signature, where the set does not fix its length."""

_LENGTH_BYTES = 8
_PATTERNS = {
    "keypair": "keypair",
    "open": "open",
    "verify": "verify",
    "signature": "signature",
    "sign": "(?<!crypto_)sign",
}


class Lengths(NamedTuple):
    """The bytes of a public key, and of a signature if all have one length."""

    public: int
    signature: int | None


class SignatureBinding(Binding):
    """Our signatures go to its verifiers, and its own signatures to our verifier.

    A signed message `sm` is the signature, and then the message.
    """

    scheme: Any

    interface = "crypto_sign_keypair, crypto_sign or crypto_sign_open"
    roles = {
        "keypair": "keygen",
        **dict.fromkeys(("sign", "signature"), "sign"),
        **dict.fromkeys(("open", "verify"), "verify"),
    }

    @property
    def lengths(self) -> Lengths:
        """The set's lengths."""
        raise NotImplementedError

    def is_for_set(self, stem: str) -> bool | None:
        return None

    def find(self, symbols: Sequence[str]) -> Mapping[str, Suite]:
        """`crypto_sign` is the stem of the others. Inner functions have no keypair or open."""
        suites = suites_by_stem(symbols, _PATTERNS)
        for symbol in symbols:
            if (stem := source_name(symbol)) in suites and "crypto_sign" in stem:
                suites[stem].setdefault("sign", symbol)
        for stem, suite in suites.items():
            if stem.startswith("OQS_") and "sign" in suite:
                suite["signature"] = suite.pop("sign")
        standard = {
            stem: suite for stem, suite in suites.items() if re.search("crypto_sign|^OQS_SIG", stem)
        }
        return standard or {
            stem: suite
            for stem, suite in suites.items()
            if {"keypair", "open"} & {*suite} and "kem" not in stem.lower()
        }

    def can_check(self, suite: Suite, role: str) -> bool:
        has_signer = "sign" in suite or "signature" in suite
        if self.roles[role] == "sign" and "keypair" not in suite:
            self.remark(f"{suite[role]} is not checked: no keypair function makes its secrets.")
            return False
        if role == "keypair" and not has_signer and not self._can_judge_keys:
            self.remark(f"{suite[role]} is not checked: no function signs with its secrets.")
            return False
        return True

    @property
    def _can_judge_keys(self) -> bool:
        return rules_class(self.scheme.parameters).signs_in_its_own_way

    def signers(self) -> Iterator[Session]:
        for suite in self.suites:
            roles = [
                role for s, role in self.targets if s is suite and role in ("sign", "signature")
            ]
            for role in roles or ["keypair"] * ((suite, "keypair") in self.targets):
                self.suite, self.role = suite, role
                yield self

    def offers(self, op: str) -> bool:
        return super().offers(op) and not (op == "sign" and self.role == "keypair")

    def obstacle(self, trial: Trial) -> Outcome | None:
        """The secrets and the seeds of stored cases are in our own format."""
        fits = trial.op == "verify" and len(trial.input["public"]) == 2 * self.lengths.public
        return None if fits else Outcome.INEXPRESSIBLE

    def answer(self, trial: Trial) -> Json:
        if trial.op == "verify":
            valid = self._verify(*_values(trial, "public", "message", "signature"))
            return {"output": {"valid": valid}}
        self.start(trial)
        if trial.op == "sign":
            return {"output": {"signature": self._sign(*_values(trial, "secret", "message")).hex()}}
        buffers = output("pk", self.lengths.public), output("sk", MAX_SECRET_BYTES)
        keys = self.succeed("keypair", *buffers).outputs
        public, secret = keys["pk"], keys["sk"]
        if not self._can_judge_keys and not self.scheme.verify(
            public, b"", self._sign(secret, b"")
        ):
            raise CallError("error", f"{self.suite[self.role]} signs wrongly with this key")
        return {"output": {"public": public.hex(), "secret": secret.hex()}}

    def _verify(self, public: bytes, message: bytes, signature: bytes) -> bool:
        pk = given("pk", public)
        if self.role == "verify":
            sig, m = (
                (given("sig", signature), length(signature)),
                (given("m", message), length(message)),
            )
            is_pqclean = "crypto_sign" in self.suite["verify"]  # liboqs and SQIsign put m first
            return not self.call("verify", *(sig + m if is_pqclean else m + sig), pk).status
        sm = signature + message
        outputs = output("m", len(sm)), output("mlen", _LENGTH_BYTES)
        opened = self.call("open", *outputs, given("sm", sm), length(sm), pk)
        if opened.status:
            return False
        size = int.from_bytes(opened.outputs["mlen"], sys.byteorder)
        found = opened.outputs["m"][:size]
        if (found, size) == (message, len(message)):
            return True
        if self.scheme.verify(public, message, signature):
            raise CallError(Outcome.GARBLED, f"{self.suite['open']} gives a wrong m or mlen")
        if sm.endswith(found) and self.scheme.verify(public, found, sm[: len(sm) - len(found)]):
            raise CallError(Outcome.INEXPRESSIBLE, "sm is valid when it is split elsewhere")
        return True

    def _sign(self, secret: bytes, message: bytes) -> bytes:
        name, tail = ("sm", message) if self.role == "sign" else ("sig", b"")
        room = (self.lengths.signature or MAX_SIGNATURE_BYTES) + len(tail)
        outputs = output(name, room), output("its length", _LENGTH_BYTES)
        inputs = given("m", message), length(message), given("sk", secret)
        written = self.succeed(self.role, *outputs, *inputs).outputs
        if (size := int.from_bytes(written["its length"], sys.byteorder)) > room:
            claim = f"gives {name} the length {size}, where {room} is the most"
            raise CallError(Outcome.GARBLED, f"{self.suite[self.role]} {claim}")
        signed = written[name][:size]
        if not signed.endswith(tail):
            raise CallError(
                "error", f"the sm of {self.suite['sign']} does not end with the message"
            )
        return signed[: len(signed) - len(tail)]


def _values(trial: Trial, *names: str) -> list[bytes]:
    return [bytes.fromhex(trial.input[name]) for name in names]
